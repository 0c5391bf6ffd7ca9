"""This package is the arena's side of the protocol: the commands that its ports obey, and the lines that they send."""
