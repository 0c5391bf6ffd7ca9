"""This package holds the state of a match: its moving parts, players, items and shots, and what each player senses."""
