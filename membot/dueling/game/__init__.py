"""This package is the first-person game in which a person plays against a bot, in the browser."""
