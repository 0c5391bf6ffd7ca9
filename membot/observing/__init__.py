"""This package follows a person or a bot through a server's observer port, and infers that player's behaviours."""
