"""This package writes and reads recordings, which hold the lines that passed between a client and a server."""
