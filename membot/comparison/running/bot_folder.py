"""This module enters a folder of bots in a comparison, such as the folder that a class of students hands in.

Each file is loaded in a process of its own, so that none can stop another.
"""

from dataclasses import replace
from pathlib import Path

from bot import Settings
from membot.bots.digest import digest_of
from membot.bots.sources import BotFile, bot_classes
from membot.bots.spec import BotSpec
from membot.bots.user_files import UserFiles
from membot.comparison.analysis.results import SweepPoint
from membot.comparison.running.contestants import Contestant, Sweep, entered_in_worker, grid, swept, swept_label
from membot.comparison.running.inputs import relative
from membot.comparison.running.jobs import Unloadable
from membot.comparison.running.process import Worker, WorkerLostError
from membot.comparison.running.worker import Parent
from membot.errors import UsageError, describe

MOST_FILES = 500


def enter_folder(
    worker: Worker, folder: Path, prefix: str, settings: Settings, sweep: Sweep, hang_seconds: float
) -> list[Contestant]:
    """Return a contestant for each `Bot` class in the folder or under it, labelled `prefix` + `file.py:Class`.

    A file that gives no bot is entered too, and forfeits, unless it is a helper module that an entry imports.
    """
    found = {
        file: _try_file(worker, file, prefix + file.relative_to(folder).as_posix(), settings, sweep, hang_seconds)
        for file in _python_files(folder)
    }
    imports = {file: _imported_by(file) for file in found}
    loaded = [file for file, entries in found.items() if isinstance(entries[0].specs[0], BotSpec)]
    unimported = [file for file in found if not any(relative(file) in each for each in imports.values())]
    helpers = {path for file in (*loaded, *unimported) for path in imports[file]}
    # A bot that computes a module's name could import any file beside it. Such a file is a helper only if it runs.
    possible = {path for file in loaded for entry in found[file] for path in entry.inputs.code}

    def is_helper(file: Path) -> bool:
        first = found[file][0].specs[0]
        if isinstance(first, BotSpec):
            return False
        return relative(file) in helpers or (first.runs and relative(file) in possible)

    return [entry for file, entries in found.items() if not is_helper(file) for entry in entries]


def _python_files(folder: Path) -> list[Path]:
    """List a folder's Python files, without hidden files, caches, archivers' folders and virtual environments."""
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


def _imported_by(file: Path) -> set[str]:
    """Return the other files that a file imports by name, directly or indirectly. No code is run."""
    if not file.is_file():
        return set()
    files = UserFiles(BotFile.read(file.absolute(), "").files, file.absolute().parent)
    files.read_imports(computed=False)
    return {relative(each.path) for each in files.files.values()} - {relative(file)}


def _try_file(
    worker: Worker, file: Path, label: str, settings: Settings, sweep: Sweep, hang_seconds: float
) -> list[Contestant]:
    try:
        return entered_in_worker(worker, _load, file.absolute(), label, settings, sweep, hang_seconds)
    except WorkerLostError as lost:
        what = f"took over {hang_seconds:g} s" if lost.hung else f"ended its process with status {lost.status}"
        return _forfeiting(file, label, sweep, Unloadable(f"Loading {label} {what}.{lost.place}"))


def _load(
    parent: Parent, file: Path, label: str, settings: Settings, sweep: Sweep, hang_seconds: float
) -> list[Contestant]:
    home = Path.cwd()
    parent.expect_within(hang_seconds)
    try:
        specs = [BotSpec(BotFile.read(file, name), f"{label}:{name}", None, settings) for name in bot_classes(file)]
        entries = [entry for spec in specs for entry in swept(spec, {})]
    except Exception as error:
        cause = str(error) if isinstance(error, UsageError) else describe(error)
        return _forfeiting(file, label, sweep, Unloadable(cause))
    if not entries:
        cause = f"{label} has no subclass of Bot, and no entry imports it. Define one as `class MyBot(membot.Bot):`."
        return _forfeiting(file, label, sweep, Unloadable(cause, runs=True))
    parent.expect_within(hang_seconds * len(grid(sweep)))
    return [entry for spec in specs for entry in swept(spec, sweep, home)] if sweep else entries


def _forfeiting(file: Path, label: str, sweep: Sweep, unloadable: Unloadable) -> list[Contestant]:
    """Return the contestants for a file that does not load: one, or one for each point of the sweep."""
    content = file.read_bytes() if file.is_file() else b""
    entry = Contestant(label, None, f"file {digest_of(content)}, which does not load", [unloadable])
    points = [SweepPoint(label, keys) for keys in grid(sweep) if keys]
    return [replace(entry, label=swept_label(label, point.keys), point=point) for point in points] or [entry]
