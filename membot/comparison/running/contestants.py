"""This module turns a bot that a comparison was given, and its sweep, into labelled contestants.

A user's file is run only in a worker, so that nothing that it does can affect the comparison's own process.
"""

import base64
import itertools
import math
import os
import pickle
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bot import Settings
from membot.bots.digest import digest_of
from membot.bots.guests import GuestSource
from membot.bots.spec import BotLike, BotSpec, bot_spec
from membot.comparison.analysis.results import SweepPoint
from membot.comparison.running.footprint import Watcher
from membot.comparison.running.inputs import Inputs, inputs_at_load
from membot.comparison.running.jobs import Unloadable
from membot.comparison.running.process import Worker, WorkerLostError
from membot.comparison.running.worker import Isolation, Parent
from membot.errors import FailureError, UsageError

MOST_SWEPT_BOTS = 200

Sweep = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Contestant:
    """A `Contestant` is one bot or opponent of a comparison, checked and ready to be sent to a worker.

    Attributes:
        label: Its name in the results.
        text: The text that names it on a command line, without the keys of a sweep. It is None if no text does.
        digest: A text that changes with its code, its keys and its starting memories.
        specs: Its spec, or one for each of its starting memories, which the runs take in turn.
        point: How a sweep made it, if one did.
        inputs: The files that it names, and those that it read as it was loaded.
        libraries: The modules that it imported as it was loaded.
        memory_folder: Whether its starting memories were given as a folder or a pattern.
    """

    label: str
    text: str | None
    digest: str
    specs: Sequence[BotSpec | Unloadable]
    point: SweepPoint | None = None
    inputs: Inputs = field(default_factory=Inputs)
    libraries: tuple[str, ...] = ()
    memory_folder: bool = False

    @property
    def guest(self) -> GuestSource | None:
        """This is the contestant's source if it is a program, which plays outside the worker's process."""
        return self.specs[0].guest

    @property
    def memory_files(self) -> list[Path]:
        """These are the files of its starting memories."""
        return [spec.memory for spec in self.specs if isinstance(spec, BotSpec) and spec.memory]

    def for_run(self, index: int) -> BotSpec | Unloadable:
        """Return the spec with which it plays a run. `index` counts from 0."""
        return self.specs[index % len(self.specs)]


def enter(worker: Worker, bot: BotLike, settings: Settings, label: str | None, sweep: Sweep) -> list[Contestant]:
    """Return a contestant for each combination of the sweep's values. A mistake in the bot's file is raised now."""
    given: str | BotSpec
    if isinstance(bot, str) and _names_a_file(bot):
        given = bot
    elif not (given := bot_spec(bot, settings, label)).user_code and not _names_a_file(repr(sweep)):
        return swept(given, sweep)
    try:
        return entered_in_worker(worker, _enter, given, settings, label, sweep)
    except WorkerLostError as lost:
        name = given if isinstance(given, str) else given.label
        raise FailureError(f"Loading {name} ended its process with status {lost.status}.{lost.place}") from None


def entered_in_worker(worker: Worker, function: Callable[..., list[Contestant]], *arguments: Any) -> list[Contestant]:
    """Call `function(parent, *arguments)` in an isolated process, and return the contestants that it makes.

    The files that it read and the modules that it imported are added to each of them.
    """
    packed = worker.call(_watch, function, pickle.dumps(arguments), isolation=Isolation())
    return list(pickle.loads(base64.b64decode(packed)))


def check_sweep(bots: int, sweep: Sweep) -> None:
    """Raise `UsageError` if sweeping so many bots would make more than `MOST_SWEPT_BOTS`."""
    if sweep and (total := bots * math.prod(map(len, sweep.values()))) > MOST_SWEPT_BOTS:
        raise UsageError(f"This sweep makes {total:,} bots, and the most is {MOST_SWEPT_BOTS}. Sweep fewer values.")


def swept(spec: BotSpec, sweep: Sweep, home: Path | None = None) -> list[Contestant]:
    """Return a contestant for each combination of the sweep's values. Paths are relative to `home`, if it is given."""
    for key in sweep:
        if re.search(rf",\s*{re.escape(key)}\s*=", spec.text or "", re.IGNORECASE):
            raise UsageError(f"{spec.label} sets `{key}`, and so does --sweep. Keep one.")
    if not sweep:
        return [_contestant(spec)]
    contestants = []
    for keys in grid(sweep):
        if home:
            os.chdir(home)  # the bot's file may have changed the working folder
        contestant, point = _contestant(spec.with_keys(keys)), SweepPoint(spec.label, keys)
        contestants.append(replace(contestant, label=swept_label(spec.label, keys), text=spec.text, point=point))
    return contestants


def grid(sweep: Sweep) -> list[dict[str, str]]:
    """Return every combination of the sweep's values."""
    return [dict(zip(sweep, values, strict=True)) for values in itertools.product(*sweep.values())]


def swept_label(label: str, keys: Mapping[str, str]) -> str:
    """Return the label of the bot that a sweep makes with these keys, as in `membot,procedural.rate=0.1`."""
    return label + "".join(f",{key}={value}" for key, value in keys.items())


def _names_a_file(text: str) -> bool:
    return ".py:" in text.lower() and not text.strip().lower().startswith("exec:")


def _watch(parent: Parent, function: Callable[..., list[Contestant]], arguments: bytes) -> str:
    home, watcher = Path.cwd(), Watcher()
    contestants = function(parent, *pickle.loads(arguments))
    footprint = watcher.footprint()
    os.chdir(home)
    memories = [path for contestant in contestants for path in contestant.memory_files]
    for number, contestant in enumerate(contestants):
        if isinstance(spec := contestant.specs[0], BotSpec):
            inputs, libraries = inputs_at_load(spec, memories, footprint), tuple(footprint.libraries)
            contestants[number] = replace(contestant, inputs=inputs, libraries=libraries)
    return base64.b64encode(pickle.dumps(contestants)).decode()


def _enter(parent: Parent, bot: str | BotSpec, settings: Settings, label: str | None, sweep: Sweep) -> list[Contestant]:
    home = Path.cwd()
    return swept(bot_spec(bot, settings, label), sweep, home)


def _contestant(spec: BotSpec) -> Contestant:
    files = _memory_files(spec.memory) if spec.memory else []
    specs = [spec.starting_from(file) for file in files] or [spec]
    for each in specs if files and not spec.user_code else ():
        each.make()  # so that a wrong memory file is reported before play
    digests = [each.digest for each in specs]
    digest = digests[0] if len(specs) == 1 else f"{len(specs)} memories, {digest_of(repr(digests).encode())}"
    return Contestant(spec.label, spec.text, digest, specs, memory_folder=bool(files))


def _memory_files(path: Path) -> list[Path]:
    """Return the memory files of a folder or a pattern, in the order of their runs. Any other path gives none."""
    if path.is_dir():
        files = [str(file) for file in path.glob("[!.]*.memory")]
        kinds = sorted({re.sub(r"-\d+(?=(\.opponent)?\.memory$)", "-*", file) for file in files})
        if len(kinds) > 1:
            raise UsageError(f"{path} holds the memories of several bots. Choose, as in memory={kinds[0]}")
    elif "*" in path.name:
        files = [str(file) for file in path.parent.glob(path.name)]
        if ".opponent" not in path.name:
            files = [file for file in files if not file.endswith(".opponent.memory")]
    else:
        return []
    if not files:
        raise UsageError(f"There are no memory files in {path}. `--save-memories` writes them to OUT/memories.")
    return [Path(file) for file in sorted(files, key=lambda file: (len(file), file))]
