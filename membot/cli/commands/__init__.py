"""This package has one module for each command. `NAME.py` defines the function `NAME(config)`.

The function's docstring is the command's help. It imports heavy modules inside its body, so that `--help` stays quick.
Its flags are the keys of the section `NAME` of `Config`, and those that the module's `SHARED_FLAGS` names, which may be
`preset` and `overwrite`.
"""
