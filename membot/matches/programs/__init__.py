"""Programs as contestants: `exec:COMMAND`."""
