"""This package is `membot doctor`, which tests a server step by step and says which setting cures each failure."""
