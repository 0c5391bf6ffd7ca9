"""This module finds the data files that a user's bot names in its code or keys, even if it is not seen to open them."""

import ast
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from membot.bots.user_files import SourceFile

_NOT_DATA = (".py", ".html", ".log", ".pdf", ".png", ".svg")  # code has its own digest, and the rest are outputs
# Compiled libraries read these formats without Python's `open`, so the reading cannot be observed.
_READ_UNSEEN = (".gguf", ".h5", ".hdf5", ".keras", ".onnx", ".pb", ".safetensors", ".tflite", ".ubj")
_MOST_IN_A_FOLDER = 1000


def texts_in(file: SourceFile) -> Iterator[str]:
    """Yield the string constants in a file, other than those under `if __name__ == "__main__"`."""
    with suppress(SyntaxError, ValueError, RecursionError):
        for statement in ast.parse(file.source).body:
            if not (isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test)):
                constants = (node.value for node in ast.walk(statement) if isinstance(node, ast.Constant))
                yield from (value for value in constants if isinstance(value, str))


def named_files(texts: Iterable[str], keys: Iterable[str], folders: Iterable[Path]) -> set[Path]:
    """Return the files that the texts or keys name, in the working folder, in `folders` or in a folder that they name.

    A text may be the name of an environment variable that holds the path. A key may name a whole folder. Files in
    the formats that only compiled libraries read are taken to be named if they lie in any of those folders.
    """
    keys = set(filter(_could_be_path, keys))
    texts = {*texts, *keys}
    names = set(
        filter(
            _could_be_path, texts | {os.environ[text] for text in texts if _could_be_path(text) and text in os.environ}
        )
    )
    bases = {Path.cwd(), *folders}
    inner = {path for path in _joined(bases, names) if os.path.isdir(path)}  # noqa: PTH112 (it never raises)
    found = {*_joined(bases | inner, names)}
    found |= {path for folder in bases | inner for path in folder.glob("*") if path.suffix.lower() in _READ_UNSEEN}
    for folder in inner & {*_joined(bases, keys)}:
        found |= {*islice(folder.rglob("*"), _MOST_IN_A_FOLDER)}
    return {path for path in found if os.path.isfile(path) and _is_data(path)}  # noqa: PTH113


def _could_be_path(text: str) -> bool:
    return len(text) < 260 and text.isprintable() and any(map(str.isalnum, text))


def _joined(folders: Iterable[Path], names: set[str]) -> Iterator[Path]:
    return (Path(os.path.normpath(folder / name)) for folder in folders for name in names)


def _is_data(path: Path) -> bool:
    """Return whether a file can be a bot's input. The files beside a setup.json are a comparison's results."""
    return (
        path.suffix not in _NOT_DATA and "__pycache__" not in path.parts and not path.with_name("setup.json").exists()
    )
