"""What changes a match from step to step: moving, taking items and spawning."""
