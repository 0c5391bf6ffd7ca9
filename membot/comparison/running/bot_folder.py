"""A folder of bots, such as a class hands in. Each file is tried in a worker, so that none can stop the others."""

import ast
import base64
import pickle
import sys
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from bot import Settings
from membot.bots.digest import digest_of
from membot.bots.sources import bot_classes
from membot.comparison.running.contestants import Contestant, enter
from membot.comparison.running.jobs import Unloadable
from membot.comparison.running.process import Worker, WorkerLostError
from membot.comparison.running.worker import Parent
from membot.errors import UsageError, describe
from membot.imports import PACKAGES

MOST_FILES = 500


def enter_folder(folder: Path, prefix: str, settings: Settings, hang_seconds: float) -> list[Contestant]:
    """Every Bot class in the folder and those under it, labelled `prefix` + `file.py:Class`.

    A file that gives no bot is entered to forfeit, unless it is a helper: another file imports it, or it shares a
    subfolder with a bot.
    """
    files = _python_files(folder)
    found: dict[Path, list[Contestant]] = {}
    with closing(Worker()) as worker:
        for file in files:
            label = prefix + file.relative_to(folder).as_posix()
            found[file] = _try_file(worker, file, label, settings, hang_seconds)
    loaded = [file for file in files if any(not isinstance(each.specs[0], Unloadable) for each in found[file])]
    with_bots = {file.relative_to(folder).parts[0] for file in loaded}
    imported = {(file.parent, name) for file in files for name in _imports(file)}

    def is_helper(file: Path) -> bool:
        first, *rest = file.relative_to(folder).parts
        return bool(rest and first in with_bots) or (file.parent, file.stem) in imported or (folder, first) in imported

    return [contestant for file in files if file in loaded or not is_helper(file) for contestant in found[file]]


def _python_files(folder: Path) -> list[Path]:
    """Hidden files, what archivers and Python leave behind, and virtual environments are passed over."""
    files = []
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith((".", "__")) or (entry / "pyvenv.cfg").exists():
            continue
        if entry.is_dir() and not entry.is_symlink():
            files += _python_files(entry)
        elif entry.suffix.lower() == ".py":
            files.append(entry)
        if len(files) > MOST_FILES:
            raise UsageError(f"{folder} holds over {MOST_FILES} Python files. Give a folder that holds only the bots.")
    return files


def _imports(file: Path) -> set[str]:
    """The top-level names that a file imports, other than Python's, ours and its own."""
    names = []
    with suppress(SyntaxError, ValueError, OSError, RecursionError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module:
                names.append(node.module)
    return {name.partition(".")[0] for name in names} - {*PACKAGES, *sys.stdlib_module_names, file.stem}


def _try_file(worker: Worker, file: Path, label: str, settings: Settings, hang_seconds: float) -> list[Contestant]:
    try:
        return list(pickle.loads(base64.b64decode(worker.call(_load, file, label, settings, hang_seconds))))
    except WorkerLostError as lost:
        what = f"took over {hang_seconds:g} s" if lost.hung else f"ended its process with status {lost.status}"
        return [_unloadable(file, label, f"Loading {label} {what}.{lost.place}")]


def _load(parent: Parent, file: Path, label: str, settings: Settings, hang_seconds: float) -> str:
    parent.expect_within(hang_seconds)
    try:
        names = bot_classes(file.absolute())
        if not names:
            raise UsageError(f"{label} has no subclass of Bot. Define one as `class MyBot(membot.Bot):`.")
        found = [replace(enter(f"{file}:{name}", settings), label=f"{label}:{name}") for name in names]
    except Exception as error:
        found = [_unloadable(file, label, str(error) if isinstance(error, UsageError) else describe(error))]
    return base64.b64encode(pickle.dumps(found)).decode()


def _unloadable(file: Path, label: str, cause: str) -> Contestant:
    content = file.read_bytes() if file.is_file() else b""
    return Contestant(label, None, f"file {digest_of(content)}, which does not load", [Unloadable(cause)])
