"""`membot duel` plays one run in this process, so that it can be debugged, watched, or played by a person."""
