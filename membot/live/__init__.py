"""This package keeps a bot playing on a live server for `membot play`, and saves its memories as it goes."""
