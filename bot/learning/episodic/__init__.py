"""This package is a bot's episodic memory. It says what a stored event holds, and draws on the stored episodes."""
