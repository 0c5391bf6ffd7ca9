"""The wire: the commands that the two ports obey, and the lines that they send."""
