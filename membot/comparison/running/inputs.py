"""This module tracks the files that users' bots read, which decide a bot's play as much as its code does."""

import hashlib
import os
import re
import sys
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import msgspec

from membot.bots.digest import digest_of
from membot.bots.named_files import named_files
from membot.bots.spec import BotSpec
from membot.comparison.running.footprint import Footprint, Stamp, stamp
from membot.errors import FailureError

MISSING, CHANGING = "missing", "changing"  # these stand in place of a digest


class Inputs(msgspec.Struct):
    """An `Inputs` lists the files that the bots of a comparison, or of one run, have used.

    Its paths are relative to the working folder.

    Attributes:
        read: The digest of each file that they opened, and of the names in each folder that they listed.
        written: The files that they wrote.
        named: The digest of each file that their code or keys name, since a compiled library can read one unnoticed.
        code: The paths of their Python files, since those decide which other files they find.
    """

    read: dict[str, str] = {}
    written: set[str] = set()
    named: dict[str, str] = {}
    code: set[str] = set()

    @classmethod
    def of(cls, footprint: Footprint) -> "Inputs":
        """Return the inputs of a task that had this footprint."""
        read = {relative(path): digest_as_at(path, then) for path, then in footprint.read.items()}
        return cls(read, set(map(relative, footprint.written)))

    def __or__(self, other: "Inputs") -> "Inputs":
        return Inputs(
            other.read | self.read, self.written | other.written, other.named | self.named, self.code | other.code
        )

    def changes(self, now: "Inputs") -> list[str]:
        """Say which files have changed since. `now` has what the bots name today, and read as they are loaded."""
        changed = {path for path, digest in self.read.items() if digest != present_digest(path)}
        changed |= now.read.keys() - self.read.keys()
        changed |= {path for path in self.named | now.named if self.named.get(path) != now.named.get(path)}
        changed -= {path for path in changed if self._is_output(path) and self.read.get(path) != CHANGING}
        changes = [f"{path}, which a bot reads, has changed" for path in sorted(changed)]
        if not changes and self.read and self.code != now.code:
            return [f"the bots read {min(self.read)}, and their files or the working folder have moved"]
        return changes

    def add_run(self, run: "Inputs") -> str:
        """Add the files that a run used. If it read one that any run has written, return why that makes it unfair.

        Raise `FailureError` if something else has changed a file, since the runs would then be those of two different
        bots.
        """
        self.written |= run.written
        found = {path for path, digest in run.read.items() if digest != MISSING}
        carried = sorted(path for path in found & self.written if not _is_cache(path))
        for path, digest in run.read.items():
            if not self._is_output(path) and (digest == CHANGING or self.read.get(path, digest) != digest):
                raise FailureError(
                    f"{path}, which a bot reads, changed during the comparison. "
                    "Put it back to go on, or compare a copy that stays as it is."
                )
        self.read = run.read | self.read
        if not carried:
            return ""
        return f"A bot read {carried[0]}, which the runs also write, so one run reaches another."

    def _is_output(self, path: str) -> bool:
        """Return whether the bots write this file, or write in this folder."""
        return path in self.written or any(Path(each).parent == Path(path) for each in self.written)


def inputs_at_load(spec: BotSpec, memories: Iterable[Path], footprint: Footprint) -> Inputs:
    """Return the files that a contestant names or read as it was loaded, except those that its own digest covers."""
    sources = spec.user_code
    code = {file.path for source in sources for file in source.files.values()}
    covered = {os.path.normpath(path) for path in (*code, *memories)}
    read = {path: then for path, then in footprint.read.items() if path not in covered}
    texts = [text for source in sources for text in source.texts()]
    keys = [str(value) for value in spec.keywords.values() if isinstance(value, str | Path)]
    named = {relative(path): present_digest(str(path)) for path in named_files(texts, keys, {p.parent for p in code})}
    inputs = Inputs.of(replace(footprint, read=read))
    return Inputs(inputs.read, inputs.written, named | _installed(footprint.libraries), set(map(relative, code)))


def _installed(modules: Iterable[str]) -> dict[str, str]:
    """Return a digest of the files of each installed package that these modules belong to."""
    if not (packages := {name.partition(".")[0] for name in modules} - sys.stdlib_module_names):
        return {}
    from importlib import metadata

    found = {}
    for distribution in metadata.distributions():
        lines = [line for line in (distribution.read_text("RECORD") or "").splitlines() if ".py," in line]
        if own := sorted(line for line in lines if re.split(r"[/.]", line, maxsplit=1)[0] in packages):
            found[f"the package {distribution.name}"] = digest_of(repr(own).encode())
    return found


def _is_cache(path: str) -> bool:
    """Return whether a file is in a folder where libraries keep what they have downloaded or compiled."""
    return not {".cache", "Caches", "AppData"}.isdisjoint(Path(path).parts)


def relative(path: str | Path) -> str:
    """Return a path relative to the working folder, with forward slashes."""
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # it is on another drive
        return Path(path).as_posix()


def present_digest(path: str) -> str:
    """Return the digest of a file as it is now, or of the names in a folder."""
    return digest_as_at(path, stamp(path))


def digest_as_at(path: str, then: Stamp) -> str:
    """Return the digest of a file that had the stamp `then`, or of the names in a folder.

    The result is `MISSING` if the file did not exist, and `CHANGING` if it has changed since it had that stamp.
    """
    if then is None:
        return MISSING
    try:
        if Path(path).is_dir():
            return digest_of(repr(sorted(each.name for each in Path(path).iterdir() if _is_data(each))).encode())
        if not Path(path).is_file():  # such as a pipe, which must not be read
            return MISSING if stamp(path) else CHANGING
        return _file_digest(Path(path).absolute(), *then) if stamp(path) == tuple(then) else CHANGING
    except OSError:
        return MISSING


@lru_cache(maxsize=4096)  # every run is likely to read the same files, which may be large
def _file_digest(path: Path, size: int, changed: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


def _is_data(entry: Path) -> bool:
    """Return whether an entry of a folder counts as data. Hidden files, Python's caches and results folders do not."""
    return not entry.name.startswith((".", "__")) and not (entry / "setup.json").exists()
