"""This package has the parts of the learning bots. Each connects a memory from the package `memory` to the game."""
