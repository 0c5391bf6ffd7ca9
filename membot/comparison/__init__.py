"""This package compares bots: it plays the runs, saves them, tests the differences and writes the report."""
