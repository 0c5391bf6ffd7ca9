"""This module takes a digest of the code that decides outcomes, since a checkout can change within one version."""

import ast
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from membot.bots.digest import digest_of
from membot.imports import PACKAGES, ROOT
from memory.files import write_atomically

# These folders only ask for runs or show them. All others count, so a new module is covered without being listed.
_FOLDERS_LEFT_OUT = ("cli", "comparison/analysis", "comparison/report", "diagnosis", "envs", "knowledge", "viewer")
_HAS_DOCSTRINGS = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


@cache
def code_digest(root: Path = ROOT) -> str:
    """Return the digest of MemBot's code and data. Comments, docstrings and layout make no difference to it.

    Parsing all the code takes most of a second, so the answer is kept beside Python's own cache until a file changes.
    """
    left_out = tuple(f"membot/{folder}/" for folder in _FOLDERS_LEFT_OUT)
    files = {
        file.relative_to(root).as_posix(): file
        for package in PACKAGES
        for file in (root / package).rglob("*")
        if file.suffix in (".py", ".yaml", ".json")
    }
    names = [name for name in sorted(files) if not name.startswith(left_out)]
    content = digest_of(b"\0".join(part for name in names for part in (name.encode(), files[name].read_bytes())))
    kept = root / "membot" / "__pycache__" / f"code-digest.{sys.implementation.cache_tag}"
    with suppress(OSError):
        if (words := kept.read_text(encoding="ascii", errors="replace").split())[:-1] == [content]:
            return words[1]
    digest = digest_of(repr([(name, _without_comments(files[name])) for name in names]).encode())
    with suppress(OSError):  # the installation may be read-only
        kept.parent.mkdir(exist_ok=True)
        write_atomically(kept, f"{content} {digest}".encode())
    return digest


def _without_comments(file: Path) -> str:
    """Return a file's text without its comments and docstrings, and for Python in a standard layout."""
    text = file.read_text(encoding="utf-8")
    if file.suffix != ".py":
        return re.sub(r"\s*(^|\s)#.*", "", text, flags=re.MULTILINE).strip()
    tree = ast.parse(text)
    _drop_docstrings(tree)
    return ast.unparse(tree)


def _drop_docstrings(node: ast.AST) -> None:
    if isinstance(node, _HAS_DOCSTRINGS):
        node.body = [
            each for each in node.body if not (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
        ]
        for each in node.body:
            _drop_docstrings(each)
