"""This module notices if a user's code changes MemBot's own, which its opponent and the arena also use."""

import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

_SHARED_PACKAGES = ("arena", "bot", "gamebots_client", "mapdata", "memory")


class CodeState:
    """A `CodeState` remembers the names in our modules and classes, and the entries of their public tables."""

    def __init__(self) -> None:
        self._kept = [(title, live, _copy(live)) for title, live in _namespaces_and_tables()]

    def first_change(self) -> str | None:
        """Return the name of something that has been replaced, altered or removed since. Additions do not count."""
        for title, live, kept in self._kept:
            if not isinstance(kept, dict):
                if live != kept:
                    return title
            elif changed := [key for key, value in kept.items() if live.get(key, self) is not value]:
                return f"{title}.{changed[0]}" if isinstance(changed[0], str) else title
        return None


@cache
def code_state() -> CodeState:
    """Return this process's one `CodeState`. The first call makes it, and must come before any user's code runs."""
    return CodeState()


def _copy(live: Any) -> Any:
    if isinstance(live, list | set):
        return live.copy()
    return {key: value for key, value in live.items() if not (isinstance(key, str) and key.startswith("__"))}


def _namespaces_and_tables() -> Iterator[tuple[str, Any]]:
    for title, module in list(sys.modules.items()):
        if title.partition(".")[0] in _SHARED_PACKAGES:
            yield title, vars(module)
            for name, value in vars(module).items():
                if isinstance(value, type) and value.__module__ == title:
                    yield f"{title}.{name}", vars(value)
                elif isinstance(value, dict | list | set) and name.isupper() and not name.startswith("_"):
                    yield f"{title}.{name}", value
