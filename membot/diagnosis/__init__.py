"""`membot doctor`: tries a server step by step, and says which setting cures what fails."""
