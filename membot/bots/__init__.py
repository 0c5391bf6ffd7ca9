"""This package turns what a user gives as a bot, such as a name or `file.py:Class`, into a `Bot` that can play."""
