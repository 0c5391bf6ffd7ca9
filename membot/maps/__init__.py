"""This package opens maps as the commands take them, and checks, describes and draws one for `membot map`."""
