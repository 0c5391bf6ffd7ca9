"""This module manages the folder that a comparison is saved in, run by run, and resumed from."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock
import msgspec
import structlog

from membot.bots.digest import digest_of
from membot.comparison.running.inputs import Inputs, present_digest
from membot.comparison.running.jobs import PlayedRun
from membot.errors import FailureError, UsageError
from membot.files import numbered_paths
from membot.matches.plan import LARGEST_TEAM, Run
from membot.matches.snapshots import SNAPSHOT_PATTERN
from memory.files import explain, write_atomically, writing

SETUP_VERSION = 3
SETUP = "setup.json"
RESULTS, TRIALS, REPORT = "results.json", "trials.csv", "report.html"
_RUN_FILES = {
    "run": "runs/{}.json",
    "recording": "recordings/{}.rec.gz",
    **{
        f"seat {seat}": f"recordings/{'opponents/' * (seat % 2)}{{}}.player{seat // 2 + 1}.rec.gz"
        for seat in range(1, 2 * LARGEST_TEAM)
    },
    "viewer": "viewers/{}.html",
    "bot memory": "memories/{}.memory",
    "opponent memory": "memories/{}.opponent.memory",
    "bot output": "output/{}.log",
    "opponent output": "output/{}.opponent.log",
}
_SNAPSHOT_FOLDERS = {"bot memory": "memories/growth/{}", "opponent memory": "memories/growth/{}.opponent"}
_CURE = "Give another --out, or --overwrite to discard them."


class Setup(msgspec.Struct):
    """A `Setup` is the content of setup.json, which says what comparison a folder belongs to.

    Attributes:
        version: The version of the folder's format.
        setup: Everything that decides the outcomes.
        matches: For each match, the text with which the names of its files begin.
        outputs: The digest of each output as it was last written.
        inputs: The files that users' bots have read.
        until_decided: Whether the scores have ever decided how many runs were played here.
        outputs_source: The digest of what the outputs were last made from, if all of them were written.
    """

    version: int
    setup: dict[str, Any]
    matches: list[str] = []
    outputs: dict[str, str] = {}
    inputs: Inputs = msgspec.field(default_factory=Inputs)
    until_decided: bool = False
    outputs_source: str = ""


class _Written(msgspec.Struct):
    """This is what a run's file holds besides the run.

    Attributes:
        digests: The digests of the run's other files, as they were written. Earlier releases kept none.
    """

    digests: dict[str, str] | None = None


def read_setup(folder: Path) -> Setup | None:
    """Read a folder's setup.json. Return None if that file is missing or damaged."""
    try:
        saved = json.loads((folder / SETUP).read_bytes())
        newer = saved["version"] > SETUP_VERSION
        if saved["version"] == 1:  # that version listed the runs, and not the matches
            saved["matches"] = list(dict.fromkeys(str(name).rpartition("-")[0] for name in saved["runs"]))
        if not newer:
            return msgspec.convert(saved, Setup)
    except (FileNotFoundError, ValueError, KeyError, TypeError, msgspec.ValidationError):
        return None
    raise UsageError(f"{folder} holds results from a newer MemBot. Upgrade, or give another --out.")


def read_run(folder: Path, name: str, trials: int) -> Run | None:
    """Read the run that is saved under `name`. Return None if it has not been saved."""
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
    """Raise `ValueError` if a run that was read from a file contradicts itself or the number of `trials`."""
    played = len(run.outcomes)
    if len(run.trial_ends) != played or len(run.trial_details) not in (0, played):
        raise ValueError(f"it has {played} outcomes, and another number of trial_ends or trial_details")
    if played > trials or (run.status == "finished" and played < trials):
        raise ValueError(f"it has {played} outcomes, in a run of {trials} trials")
    if not set(run.outcomes) <= ({1, 0, -1} if run.free_for_all else {1, -1}):
        raise ValueError("an outcome is neither 1 nor -1")


class Folder:
    """A `Folder` is the results folder of one comparison. Use it inside `with folder.opened(...)`.

    Args:
        path: Where the folder is.
        setup: Everything that decides the outcomes.
        matches: For each match, the text with which the names of its files begin.
        inputs: The files that users' bots name, and those that they read as they were loaded.
        until_decided: Whether the scores decide how many runs this command plays.
    """

    def __init__(
        self, path: Path, setup: Mapping[str, Any], matches: list[str], inputs: Inputs, until_decided: bool
    ) -> None:
        self.path = path
        self._saved = Setup(SETUP_VERSION, json.loads(json.dumps(setup)), matches, {}, inputs, until_decided)
        self._setup_on_disk = b""

    @property
    def inputs(self) -> Inputs:
        """These are the files that users' bots have read. What is added here is saved with the next run."""
        return self._saved.inputs

    @property
    def until_decided(self) -> bool:
        """This is true if the scores have decided how many runs were played, in this command or an earlier one."""
        return self._saved.until_decided

    @contextmanager
    def opened(self, overwrite: bool, needed: Collection[Path] = ()) -> Iterator[None]:
        """Lock the folder for the block, and make sure that whatever is in it belongs to this comparison.

        `needed` lists the comparison's own input files, which `overwrite` must not delete.
        """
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
                self._discard(needed)
            self._check()
            yield
        finally:
            lock.release()

    def saved_runs(self, names: Collection[str], trials: int) -> dict[str, Run]:
        """Return those of the named runs that need not be played again. A run that crashed or hung is tried again.

        A forfeit in a free-for-all is kept, since all the other bots would have to play again too.
        """
        runs = {name: run for name in names if (run := read_run(self.path, name, trials))}
        ended = ("finished", "stalled")
        return {
            name: run for name, run in runs.items() if run.status in ended or (run.free_for_all and run.forfeited_by)
        }

    def save(self, played: PlayedRun) -> None:
        """Save a run with its files. The run's own file is written last, so if it is there, all the others are."""
        run, paths = played.run, {kind: pattern.format(played.name) for kind, pattern in _RUN_FILES.items()}
        contents = {paths[kind]: content for kind, content in played.files.items()}
        contents |= {paths[f"seat {seat}"]: content for seat, content in played.views.items()}
        contents |= {paths[f"{role} output"]: text.encode() for role, text in run.output.items()}
        for (kind, file), content in played.snapshots.items():
            contents[f"{_SNAPSHOT_FOLDERS[kind].format(played.name)}/{file}"] = content
        self._write_setup()
        self.forget(played.name)  # there may have been an earlier try
        for name, content in contents.items():
            self.write(name, content)
        run.output = {role: paths[f"{role} output"] for role in run.output}
        run.recording = paths["recording"] if "recording" in played.files else None
        run.viewer = paths["viewer"] if "viewer" in played.files else None
        digests = {name: digest_of(content) for name, content in contents.items()}
        self.write(paths["run"], msgspec.json.encode(vars(run) | {"digests": digests}))

    def forget(self, name: str) -> None:
        """Delete a run with its files. A file that has changed since it was written is kept under another name."""
        own, *others = (pattern.format(name) for pattern in _RUN_FILES.values())
        others += [file.relative_to(self.path).as_posix() for file in self._snapshots(name)]
        try:
            digests = msgspec.json.decode((self.path / own).read_bytes(), type=_Written).digests
        except (OSError, msgspec.DecodeError):
            digests = {}
        for other in others:
            if digests is not None:
                self._remove(other, digests.get(other))
            elif (file := self.path / other).exists():  # the run's own file was written just after it
                newer = file.stat().st_mtime > (self.path / own).stat().st_mtime + 2
                self._remove(other, None if newer else present_digest(str(file)))
        (self.path / own).unlink(missing_ok=True)

    def _snapshots(self, run: str) -> list[Path]:
        """Return the memory files that were saved during a run, or during all runs if `run` is `*`."""
        patterns = (f"{folder.format(run)}/*.memory" for folder in _SNAPSHOT_FOLDERS.values())
        files = {file for pattern in patterns for file in self.path.glob(pattern)}
        return sorted(file for file in files if re.fullmatch(SNAPSHOT_PATTERN, file.name))

    def keep_edited(self, name: str) -> None:
        """Rename a file that the user has changed, so that it is not overwritten."""
        file = self.path / name
        stem, dot, suffix = file.name.partition(".")
        copy = next(path for path in numbered_paths(f"{file.parent / stem}-edited", dot + suffix) if not path.exists())
        with writing(copy):
            file.rename(copy)
        structlog.get_logger().warning("kept a changed file under another name", file=str(copy))

    def _remove(self, name: str, digest: str | None) -> None:
        """Delete a file if it has that digest, and otherwise keep it under another name."""
        if (file := self.path / name).is_file():
            if present_digest(str(file)) == digest:
                file.unlink()
            else:
                self.keep_edited(name)

    @property
    def outputs(self) -> Mapping[str, str]:
        """This has the digest of each output as it was last written."""
        return self._saved.outputs

    @property
    def outputs_source(self) -> str:
        """This is the digest of what the outputs were last made from. It is empty unless all of them were written."""
        return self._saved.outputs_source

    def remove_figures_but(self, names: Collection[str]) -> None:
        """Delete the figures that were written earlier and are not among `names`, since they are out of date."""
        for name in [name for name in self.outputs if re.fullmatch(r"figures/[\w-]+\.\w+", name) and name not in names]:
            self._remove(name, self._saved.outputs.pop(name))

    def note_outputs(self, digests: Mapping[str, str], source: str) -> None:
        """Record the digests of the outputs that have been written, and of what they were made from."""
        self._saved.outputs |= digests
        self._saved.outputs_source = source
        self._write_setup()

    def write(self, name: str, content: bytes) -> None:
        """Write a file in the folder, either whole or not at all."""
        target = self.path / name
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(target, content)
        except OSError as error:
            raise FailureError(
                f"Cannot write {target}: {explain(error)}. Then give the same command with --out {self.path}. "
                "The runs saved so far are kept."
            ) from None

    def _write_setup(self) -> None:
        content = msgspec.json.format(msgspec.json.encode(self._saved, order="deterministic"), indent=1)
        if content != self._setup_on_disk:
            self.write(SETUP, content)
            self._setup_on_disk = content

    def _existing(self, earlier: Setup | None = None) -> list[Path]:
        """List the existing files that this comparison would write or an earlier one wrote, with setup.json first."""
        earlier = earlier or self._saved
        outputs = [name for name in earlier.outputs if re.fullmatch(r"(figures/)?[\w-]+\.\w+", name)]
        files = [self.path / name for name in dict.fromkeys([SETUP, RESULTS, TRIALS, REPORT, *outputs])]
        wanted = {*self._saved.matches, *earlier.matches}
        folders = dict.fromkeys(pattern.rpartition("/")[0] for pattern in _RUN_FILES.values())
        for file in [*(file for folder in folders for file in (self.path / folder).glob("*")), *self._snapshots("*")]:
            if (run := _run_of(file.relative_to(self.path).as_posix())) and run.rpartition("-")[0] in wanted:
                files.append(file)
        return [file for file in files if file.exists()]

    def _check(self) -> None:
        """Take over the saved setup if it is this comparison's, and otherwise raise `UsageError`."""
        saved = read_setup(self.path)
        if saved is None:
            if existing := self._existing():
                raise UsageError(
                    f"{self.path} holds files such as {existing[-1].name} that would be replaced, "
                    f"and no readable {SETUP} that says what they are. {_CURE}"
                )
            self._write_setup()
            return
        if saved.version < SETUP_VERSION:
            raise UsageError(
                f"{self.path} holds results that an earlier MemBot played, which this one cannot add to. "
                f"membot.open_results reads them. {_CURE}"
            )
        was, now = saved.setup, self._saved.setup
        changed = [key for key in was | now if was.get(key) != now.get(key)]
        changes = [f"{key} was {was.get(key)}, is now {now.get(key)}" for key in changed]
        if changes := changes or saved.inputs.changes(self.inputs):
            raise UsageError("\n  ".join([f"{self.path} holds results from other settings:", *changes]) + f"\n{_CURE}")
        self._saved.outputs, self._saved.inputs = saved.outputs, saved.inputs
        self._saved.outputs_source = saved.outputs_source
        self._saved.until_decided |= saved.until_decided

    def _discard(self, needed: Collection[Path]) -> None:
        """Delete what a comparison wrote and nobody has changed. The setup goes last, in case this is interrupted."""
        earlier = read_setup(self.path)
        files = self._existing(earlier)
        if own := sorted({file.resolve() for file in files} & {path.resolve() for path in needed}):
            raise UsageError(f"--overwrite would delete {own[0]}, which this comparison reads. Give another --out.")
        for file in reversed(files):
            name = file.relative_to(self.path).as_posix()
            if run := _run_of(name):
                self.forget(run)
            elif name != SETUP:
                self._remove(name, earlier.outputs.get(name) if earlier else None)
        (self.path / SETUP).unlink(missing_ok=True)


def _run_of(name: str) -> str | None:
    """Return the name of the run that a file in a results folder belongs to, or None if it belongs to none."""
    forms = [f"{re.escape(folder)}/{SNAPSHOT_PATTERN}" for folder in _SNAPSHOT_FOLDERS.values()]
    patterns = (form.replace(r"\{\}", r"([^/]+-\d{3,})") for form in [*forms, *map(re.escape, _RUN_FILES.values())])
    return next((found[1] for pattern in patterns if (found := re.fullmatch(pattern, name))), None)


def fresh_folder() -> Path:
    """Make the first of the folders results, results-2, ... that does not exist yet, and return it."""
    paths = numbered_paths("results")
    while True:
        with suppress(FileExistsError):
            (path := next(paths)).mkdir()
            return path
