"""One module a command. `NAME.py` defines `NAME(config)`, and imports what is heavy inside it.

Its flags are the keys of `membot/config/NAME.py`, and those that `SHARED_FLAGS` names: `preset` and `overwrite`.
"""
