"""This package plays recordings back through the code that plays live, to summarise them, check a bot or train one."""
