"""Planning one run, and playing it in the arena or on a server."""
