"""Maps as the commands take them, and what `membot map` says and draws of one."""
