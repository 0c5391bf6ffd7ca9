"""Turns the bots that a comparison was given, and its sweep, into labelled contestants."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bot import Settings
from membot.bots.digest import digest_of
from membot.bots.spec import BotLike, BotSpec, bot_spec
from membot.comparison.analysis.results import SweepPoint
from membot.comparison.running.jobs import Unloadable
from membot.errors import UsageError

MOST_SWEPT_BOTS = 200
_MEMORY_KEY = re.compile(r",\s*memory\s*=\s*(.*?)\s*(?=,\s*[\w.-]+\s*=|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Contestant:
    label: str
    text: str | None
    """What names it on a command line, if anything does."""
    digest: str
    specs: Sequence[BotSpec | Unloadable]
    """One, or one for each of its starting memories, which the runs take in turn."""
    point: SweepPoint | None = None

    def for_run(self, index: int) -> BotSpec | Unloadable:
        return self.specs[index % len(self.specs)]


def enter(bot: BotLike, settings: Settings, label: str | None = None) -> Contestant:
    """A mistake in the bot's file shows now, and not once in every run."""
    key = _MEMORY_KEY.search(bot) if isinstance(bot, str) and not bot.lower().startswith("exec:") else None
    if not key or not (files := _memory_files(key[1])):
        spec = bot_spec(bot, settings, label)
        return _entered(spec.label, spec.text, [spec])
    before, after = key.string[: key.start(1)], key.string[key.end(1) :]
    specs = [bot_spec(f"{before}{file}{after}", settings, label) for file in files]
    text = specs[0].text and specs[0].text.replace(files[0], key[1], 1)
    return _entered(specs[0].label.replace(files[0], key[1], 1), text, specs)


def _entered(label: str, text: str | None, specs: list[BotSpec], point: SweepPoint | None = None) -> Contestant:
    digests = [spec.digest for spec in specs]
    digest = digests[0] if len(specs) == 1 else f"{len(specs)} memories, {digest_of(repr(digests).encode())}"
    return Contestant(label, text, digest, specs, point)


def _memory_files(given: str) -> list[str]:
    """The files of a folder or a pattern, in the order of their runs. For anything else, none."""
    path = Path(given).expanduser()
    if given and path.is_dir():
        files = [str(file) for file in path.glob("[!.]*.memory")]
        kinds = sorted({re.sub(r"-\d+(?=(\.opponent)?\.memory$)", "-*", file) for file in files})
        if len(kinds) > 1:
            raise UsageError(f"{given} holds the memories of several bots. Choose, as in memory={kinds[0]}")
    elif "*" in path.name:
        files = [str(file) for file in path.parent.glob(path.name)]
        if ".opponent" not in path.name:
            files = [file for file in files if not file.endswith(".opponent.memory")]
    else:
        return []
    if not files:
        raise UsageError(f"There are no memory files in {given}. `--save-memories` writes them to OUT/memories.")
    return sorted(files, key=lambda file: (len(file), file))


def swept(contestants: list[Contestant], sweep: Mapping[str, Sequence[str]]) -> list[Contestant]:
    """Each contestant with every combination of the sweep's values."""
    if not sweep:
        return contestants
    if (total := len(contestants) * math.prod(map(len, sweep.values()))) > MOST_SWEPT_BOTS:
        raise UsageError(f"This sweep makes {total:,} bots, and the most is {MOST_SWEPT_BOTS}. Sweep fewer values.")
    grid = [dict(zip(sweep, values, strict=True)) for values in itertools.product(*sweep.values())]
    return [_with_keys(contestant, keys) for contestant in contestants for keys in grid]


def _with_keys(contestant: Contestant, keys: dict[str, str]) -> Contestant:
    for key in keys:
        if re.search(rf",\s*{re.escape(key)}\s*=", contestant.text or "", re.IGNORECASE):
            raise UsageError(f"{contestant.label} sets `{key}`, and so does --sweep. Keep one.")
    label = contestant.label + "".join(f",{key}={value}" for key, value in keys.items())
    point = SweepPoint(contestant.label, keys)
    specs = [spec.with_keys(keys) for spec in contestant.specs if isinstance(spec, BotSpec)]
    if not specs:
        return Contestant(label, None, contestant.digest, contestant.specs, point)
    return _entered(label, None, specs, point)
