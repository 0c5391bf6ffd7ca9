"""The folder that a comparison is saved in, run by run, and resumed from."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock
import msgspec

from membot.comparison.running.jobs import JobResult
from membot.errors import FailureError, UsageError
from membot.files import numbered_paths
from membot.matches.plan import Run
from memory.files import write_atomically

SETUP_VERSION = 2
SETUP = "setup.json"
RESULTS, TRIALS, REPORT = "results.json", "trials.csv", "report.html"
_RUN_FILES = {
    "run": "runs/{}.json",
    "recording": "recordings/{}.rec.gz",
    "viewer": "viewers/{}.html",
    "bot memory": "memories/{}.memory",
    "opponent memory": "memories/{}.opponent.memory",
    "bot output": "output/{}.log",
    "opponent output": "output/{}.opponent.log",
}
_CURE = "Give another --out, or --overwrite to discard them."


class Setup(msgspec.Struct):
    """The content of setup.json."""

    version: int
    setup: dict[str, Any]
    """What decides the outcomes."""
    matches: list[str] = []
    """How the names of each match's files begin."""
    outputs: dict[str, str] = {}
    """The digest of each output as it was last written."""


def read_setup(folder: Path) -> Setup | None:
    """None if the file is missing or damaged."""
    try:
        saved = json.loads((folder / SETUP).read_bytes())
        newer = saved["version"] > SETUP_VERSION
        if saved["version"] == 1:  # it named every run
            saved["matches"] = list(dict.fromkeys(str(name).rpartition("-")[0] for name in saved["runs"]))
        if not newer:
            return msgspec.convert(saved, Setup)
    except (FileNotFoundError, ValueError, KeyError, TypeError, msgspec.ValidationError):
        return None
    raise UsageError(f"{folder} holds results from a newer MemBot. Upgrade, or give another --out.")


def read_run(folder: Path, name: str, trials: int) -> Run | None:
    """None if that run has not been saved."""
    file = folder / _RUN_FILES["run"].format(name)
    try:
        run = msgspec.json.decode(file.read_bytes(), type=Run)
        check_run(run, trials)
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, ValueError) as error:
        raise UsageError(f"{file} is damaged ({error}). Delete it, and compare will play that run again.") from None
    return run


def check_run(run: Run, trials: int) -> None:
    played = len(run.outcomes)
    if len(run.trial_ends) != played or len(run.trial_details) not in (0, played):
        raise ValueError(f"it has {played} outcomes, and another number of trial_ends or trial_details")
    if played > trials or (run.status == "finished" and played < trials):
        raise ValueError(f"it has {played} outcomes, in a run of {trials} trials")
    if not set(run.outcomes) <= ({1, 0, -1} if run.free_for_all else {1, -1}):
        raise ValueError("an outcome is neither 1 nor -1")


class Folder:
    """`setup` says what decides the outcomes, and `matches` how the runs' files are named."""

    def __init__(self, path: Path, setup: Mapping[str, Any], matches: list[str]) -> None:
        self.path = path
        self._saved = Setup(SETUP_VERSION, json.loads(json.dumps(setup)), matches)

    @contextmanager
    def opened(self, overwrite: bool) -> Iterator[None]:
        """Holds the folder, having made sure that whatever is in it belongs to this comparison."""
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
            yield
        finally:
            lock.release()

    def saved_runs(self, names: Collection[str], trials: int) -> dict[str, Run]:
        """Those of the named runs that need not be played again. One that crashed or hung gets another try.

        A forfeit in a free-for-all stands, since the other bots would have to play again too.
        """
        runs = {name: run for name in names if (run := read_run(self.path, name, trials))}
        ended = ("finished", "stalled")
        return {
            name: run for name, run in runs.items() if run.status in ended or (run.free_for_all and run.forfeited_by)
        }

    def save(self, played: JobResult) -> None:
        """The run's own file comes last, so that its presence means that all of the run is there."""
        run, paths = played.run, {kind: pattern.format(played.name) for kind, pattern in _RUN_FILES.items()}
        for kind, content in played.files.items():
            self.write(paths[kind], content)
        for role, text in run.output.items():
            self.write(paths[f"{role} output"], text.encode())
        run.output = {role: paths[f"{role} output"] for role in run.output}
        run.recording = paths["recording"] if "recording" in played.files else None
        run.viewer = paths["viewer"] if "viewer" in played.files else None
        self.write(paths["run"], msgspec.json.encode(run))

    def forget(self, name: str) -> None:
        """Deletes a run."""
        for pattern in _RUN_FILES.values():
            (self.path / pattern.format(name)).unlink(missing_ok=True)

    @property
    def outputs(self) -> Mapping[str, str]:
        """The digest of each output as it was last written."""
        return self._saved.outputs

    def note_outputs(self, digests: Mapping[str, str]) -> None:
        if not digests.items() <= self._saved.outputs.items():
            self._saved.outputs |= digests
            self._write_setup()

    def write(self, name: str, content: bytes) -> None:
        """Writes a file whole or not at all."""
        target = self.path / name
        try:
            target.parent.mkdir(exist_ok=True)
            write_atomically(target, content)
        except OSError as error:
            cure = "Close any program that has it open" if isinstance(error, PermissionError) else "Free some space"
            raise FailureError(
                f"Cannot write {target}: {error.strerror}. {cure}, and give the same command with --out {self.path}. "
                "The runs saved so far are kept."
            ) from None

    def _write_setup(self) -> None:
        self.write(SETUP, msgspec.json.format(msgspec.json.encode(self._saved), indent=1))

    def _existing(self, earlier: Setup | None = None) -> list[Path]:
        """The files that this comparison would write and that an earlier one wrote, the setup first."""
        earlier = earlier or self._saved
        outputs = [name for name in earlier.outputs if re.fullmatch(r"(figures/)?[\w-]+\.\w+", name)]
        files = [self.path / name for name in dict.fromkeys([SETUP, RESULTS, TRIALS, REPORT, *outputs])]
        wanted = {*self._saved.matches, *earlier.matches}
        for pattern in _RUN_FILES.values():
            folder, _, suffix = pattern.partition("/{}")
            for file in (self.path / folder).glob(f"*{suffix}"):
                if (name := re.fullmatch(r"(.+)-\d{3,}", file.name.removesuffix(suffix))) and name[1] in wanted:
                    files.append(file)
        return [file for file in files if file.exists()]

    def _check(self) -> None:
        saved = read_setup(self.path)
        if saved is None:
            if existing := self._existing():
                raise UsageError(
                    f"{self.path} holds files such as {existing[-1].name} that would be replaced, "
                    f"and no sound {SETUP} that says what they are. {_CURE}"
                )
            self._write_setup()
            return
        if saved.version < SETUP_VERSION:
            raise UsageError(
                f"{self.path} holds results that an earlier MemBot played, which this one cannot add to. "
                f"membot.open_results reads them. {_CURE}"
            )
        was, now = saved.setup, self._saved.setup
        if changed := [key for key in was | now if was.get(key) != now.get(key)]:
            changes = [f"{key} was {was.get(key)}, is now {now.get(key)}" for key in changed]
            raise UsageError("\n  ".join([f"{self.path} holds results from other settings:", *changes]) + f"\n{_CURE}")
        self._saved.outputs = saved.outputs

    def _discard(self) -> None:
        """Deletes what comparisons write, and nothing else. The setup goes last, in case this is interrupted."""
        for file in reversed(self._existing(read_setup(self.path))):
            file.unlink()


def fresh_folder() -> Path:
    """Makes the first of results, results-2, ... that does not exist."""
    paths = numbered_paths("results")
    while True:
        with suppress(FileExistsError):
            (path := next(paths)).mkdir()
            return path
