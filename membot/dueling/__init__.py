"""`membot duel`: one run in this process, which can be debugged, watched, or played by a person."""
