"""Observing a person or a bot through the observer port."""
