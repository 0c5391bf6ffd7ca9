"""The state of a match: the level in motion, the players, their items and shots, and what each can sense."""
