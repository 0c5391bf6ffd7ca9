"""Comparisons of bots: playing the runs, saving them, judging them and reporting on them."""
