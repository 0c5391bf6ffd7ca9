"""What carries out a decision: the behaviours, the trigger and the default choice of gun."""
