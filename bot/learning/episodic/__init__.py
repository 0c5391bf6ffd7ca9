"""A bot's episodic memory: what an event holds, and what is recalled from the stored episodes."""
