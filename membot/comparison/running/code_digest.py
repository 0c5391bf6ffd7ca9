"""A digest of our code that decides outcomes, since a checkout can change without a new version number."""

import re
from functools import cache
from pathlib import Path

from membot.bots.digest import digest_of
from membot.imports import PACKAGES, ROOT

# What only asks for runs or shows them. All else counts, so that a new module is covered without being listed.
_ONLY_SHOWS = ("cli", "comparison/analysis", "comparison/report", "diagnosis", "envs", "knowledge", "viewer")
# Parsing every file would take half a second. Strings that are values are matched too, and kept, as they may hold a #.
_PROSE = re.compile(
    r"""
    \n[ ]*"{3}(?:[^"\\]++|\\.|"(?!""))*+"{3}(?=[ ]*\n\s*+(?:[\w@\#(]|\Z))  # a docstring: a string on lines of its own
    | \#[^\n]*
    | (?P<value>(?P<quote>"{3}|'{3}|"|')(?:[^"'\\]++|\\.|(?!(?P=quote))["'])*+(?P=quote))
    """,
    re.VERBOSE | re.DOTALL,
)


@cache
def code_digest(root: Path = ROOT) -> str:
    """Comments, docstrings and blank lines make no difference."""
    left_out = tuple(f"membot/{folder}/" for folder in _ONLY_SHOWS)
    files = {
        file.relative_to(root).as_posix(): file
        for package in PACKAGES
        for file in (root / package).rglob("*")
        if file.suffix in (".py", ".yaml", ".json")
    }
    meanings = [(name, _meaning(files[name])) for name in sorted(files) if not name.startswith(left_out)]
    return digest_of(repr(meanings).encode())


def _meaning(file: Path) -> str:
    text = file.read_text(encoding="utf-8")
    if file.suffix != ".py":
        return re.sub(r"\s*(^|\s)#.*", "", text, flags=re.MULTILINE).strip()
    code = _PROSE.sub(r"\g<value>", f"\n{text}\n")
    return "\n".join(filter(None, map(str.rstrip, code.splitlines())))
