"""This module watches which files a user's code reads and writes, and which modules it imports."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any

from membot.bots.user_files import is_library
from membot.errors import is_our_file

Stamp = tuple[int, int] | None
"""A `Stamp` is a file's size and its time of last change, or None if the file does not exist."""

_SYSTEM_FOLDERS = ("/dev/", "/etc/", "/proc/", "/run/", "/sys/", "/usr/lib/", "/usr/share/")
_QUOTES_SOURCE = ("tokenize", "linecache")  # these modules read files for tracebacks


@dataclass
class Footprint:
    """A `Footprint` lists the files and modules that one isolated task used. Its paths are absolute.

    Attributes:
        read: The stamp of each file as it was first opened, unless the task had written it, and of each folder that was
            listed.
        written: The files that the task wrote.
        libraries: The modules that it imported from Python's library and from installed packages.
    """

    read: dict[str, Stamp] = field(default_factory=dict)
    written: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)


def stamp(path: str) -> Stamp:
    """Return a file's present stamp."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns


class Watcher:
    """A `Watcher` follows Python's audit events for the rest of this process's life. It ignores files in `scratch`."""

    def __init__(self, scratch: Path | None = None) -> None:
        self._ignored = (*_SYSTEM_FOLDERS, *([f"{scratch}{os.sep}"] if scratch else []))
        self._read: dict[str, Stamp] = {}
        self._written: set[str] = set()
        self._databases: set[str] = set()
        self._modules = set(sys.modules)
        sys.addaudithook(self._note_event)

    def footprint(self) -> Footprint:
        """Return what this process has read, written and imported since the watcher was made."""
        written = self._written | {path for path in self._databases if stamp(path) != self._read.get(path)}
        new = {name: module for name, module in list(sys.modules.items()) if name not in self._modules}
        libraries = [name for name, module in new.items() if is_library(getattr(module, "__file__", None) or "")]
        return Footprint(dict(self._read), sorted(filter(stamp, written)), libraries)

    def _note_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if sys._getframe(1).f_globals.get("__name__") not in _QUOTES_SOURCE:
                flags = arguments[2]
                reads = not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL | os.O_APPEND)
                self._note(arguments[0], reads, writes=bool(flags & (os.O_WRONLY | os.O_RDWR)))
        elif event == "os.rename":
            self._note(arguments[1], reads=False, writes=True)
        elif event == "sqlite3.connect":
            self._databases.update(filter(None, [self._note(arguments[0], reads=True, writes=False)]))
        elif event in ("os.listdir", "os.scandir") and _asked_by_user(sys._getframe(1)):
            self._note(arguments[0] or ".", reads=True, writes=False)

    def _note(self, given: Any, reads: bool, writes: bool) -> str | None:
        with suppress(TypeError, OSError):  # such as a file descriptor
            path = os.path.abspath(os.fsdecode(given))  # noqa: PTH100 (a link must stay, since it may be moved)
            if not (path.startswith(self._ignored) or "__pycache__" in path or is_library(path) or is_our_file(path)):
                if reads and path not in self._written:
                    self._read.setdefault(path, stamp(path))
                if writes:
                    self._written.add(path)
                return path
        return None


def _asked_by_user(frame: FrameType | None) -> bool:
    """Return whether the user's code made this call, directly or through Python's library, and not by an import."""
    while frame and (module := str(frame.f_globals.get("__name__"))).partition(".")[0] in sys.stdlib_module_names:
        if "importlib" in module:
            return False
        frame = frame.f_back
    return frame is not None and not (is_library(frame.f_code.co_filename) or is_our_file(frame.f_code.co_filename))
