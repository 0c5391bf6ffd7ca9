"""Playing on a live server: the service behind `membot play`, and the checks behind `membot doctor`."""
