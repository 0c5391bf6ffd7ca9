"""The folder that a comparison is saved in, run by run, and resumed from."""

import itertools
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock
import msgspec

from membot.comparison.analysis.results import FORMAT_VERSION
from membot.comparison.running.pool import JobResult
from membot.errors import UsageError
from membot.matches.plan import Run

SETUP = "setup.json"
RESULTS, TRIALS, REPORT = OUTPUTS = ("results.json", "trials.csv", "report.html")
_RUN_FILES = ("runs/{}.json", "recordings/{}.rec.gz", "viewers/{}.html")
_CURE = "Give another --out, or --overwrite to discard them."


class Folder:
    """`setup` says what decides the outcomes, and `names` which runs are wanted. More runs may be added later."""

    def __init__(self, path: Path, setup: Mapping[str, Any], names: list[str]) -> None:
        self.path = path
        self._setup = json.loads(json.dumps(setup))
        self._names = names

    @contextmanager
    def opened(self, overwrite: bool) -> Iterator[None]:
        """Hold the folder, having made sure that whatever is in it belongs to this comparison."""
        if self.path.exists() and not self.path.is_dir():
            raise UsageError(f"{self.path} is a file. Give --out a folder.")
        self.path.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.path / ".lock", timeout=0)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise UsageError(f"Another comparison is writing to {self.path}. Wait, or give another --out.") from None
        try:
            if overwrite:
                self._discard()
            self._check()
            content = {"version": FORMAT_VERSION, "setup": self._setup, "runs": self._names}
            self.write(SETUP, json.dumps(content, indent=1).encode())
            yield
        finally:
            lock.release()

    def saved_runs(self) -> dict[str, Run]:
        """The runs that need not be played again. One that crashed or hung gets another try."""
        runs = {}
        for name in self._names:
            file = self.path / _RUN_FILES[0].format(name)
            if file.exists():
                try:
                    runs[name] = msgspec.json.decode(file.read_bytes(), type=Run)
                except msgspec.DecodeError as error:
                    raise UsageError(f"{file} is damaged ({error}). Delete it to play that run again.") from None
        return {name: run for name, run in runs.items() if run.status in ("finished", "stalled")}

    def save(self, played: JobResult) -> None:
        """The run's own file comes last, so that its presence means that all of the run is there."""
        result, recording, page = (pattern.format(played.name) for pattern in _RUN_FILES)
        if played.recording:
            self.write(recording, played.recording)
            played.run.recording = recording
        if played.page:
            self.write(page, played.page)
            played.run.viewer = page
        for output in OUTPUTS:  # they are out of date now
            (self.path / output).unlink(missing_ok=True)
        self.write(result, msgspec.json.encode(played.run))

    def write(self, name: str, content: bytes) -> None:
        """Write a file whole or not at all."""
        target = self.path / name
        target.parent.mkdir(exist_ok=True)
        partial = self.path / ".partial"
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)

    def _read_setup(self) -> tuple[dict[str, Any], list[str]] | None:
        try:
            saved = json.loads((self.path / SETUP).read_bytes())
            if saved["version"] > FORMAT_VERSION:
                raise UsageError(f"{self.path} holds results from a newer MemBot. Upgrade, or give another --out.")
            return dict(saved["setup"]), [Path(name).name for name in saved["runs"]]
        except UsageError:
            raise
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None

    def _existing(self, names: list[str]) -> list[Path]:
        files = [SETUP, *OUTPUTS, *(pattern.format(name) for name in names for pattern in _RUN_FILES)]
        return [self.path / file for file in files if (self.path / file).exists()]

    def _check(self) -> None:
        saved = self._read_setup()
        if saved is None:
            if existing := self._existing(self._names):
                raise UsageError(
                    f"{self.path} holds files such as {existing[0].name} that would be replaced, "
                    f"and no {SETUP} that says what they are. {_CURE}"
                )
            return
        setup, names = saved
        changes = [
            f"{key} was {setup.get(key)}, is now {self._setup.get(key)}"
            for key in setup | self._setup
            if setup.get(key) != self._setup.get(key)
        ]
        if not changes and not set(names) <= set(self._names):
            changes = [f"it was started with {len(names)} runs in all, and now has only {len(self._names)}"]
        if changes:
            raise UsageError("\n  ".join([f"{self.path} holds results from other settings:", *changes]) + f"\n{_CURE}")

    def _discard(self) -> None:
        """Delete what comparisons write, and nothing else. The setup goes last, in case this is interrupted."""
        saved = self._read_setup()
        for file in reversed(self._existing(list({*self._names, *(saved[1] if saved else [])}))):
            file.unlink()


def fresh_folder() -> Path:
    """Make the first of results, results-2, ... that does not exist."""
    for number in itertools.count(1):
        path = Path("results" if number == 1 else f"results-{number}")
        try:
            path.mkdir()
        except FileExistsError:
            continue
        break
    return path
