"""The parts that the learners are composed of, each of which fits a memory to the game."""
