"""Feeds recordings through the code that plays live: to summarise them, check a bot, or train its memories."""
