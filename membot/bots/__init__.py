"""Naming a bot, and making it."""
