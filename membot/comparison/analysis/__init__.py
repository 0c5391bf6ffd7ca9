"""Statistics, ratings and verdicts."""
