"""Who plays whom in a comparison, and under what file names."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from os import PathLike, fspath
from pathlib import Path

from bot import BUILT_IN, Settings
from membot.bots.spec import BotLike
from membot.comparison.running.bot_folder import enter_folder
from membot.comparison.running.contestants import Contestant, Sweep, check_sweep, enter
from membot.comparison.running.process import Worker
from membot.config.compare import CompareConfig
from membot.errors import UsageError
from membot.matches.plan import MOST_PLAYERS

Given = BotLike | PathLike[str]
"""A bot, or a folder of them."""
Bots = Sequence[Given] | Mapping[str, Given]
_LONGEST_STEM = 48
THE_OTHERS = Contestant("the others", None, "", ())
"""Each bot's opponent in a free-for-all."""


@dataclass(frozen=True, eq=False)
class Fixture:
    """A match that is to be played."""

    name: str
    """How the names of its runs' files begin."""
    bot: Contestant
    opponent: Contestant

    @property
    def sides(self) -> tuple[str, str]:
        return self.bot.label, self.opponent.label


@dataclass
class Lineup:
    fixtures: list[Fixture] = field(default_factory=list)
    texts: dict[str, list[str]] = field(default_factory=dict)
    """For `bots` and `against`, each as it was given, or its label if it came from Python."""
    from_python: list[str] = field(default_factory=list)


def line_up(
    worker: Worker, options: CompareConfig, settings: Settings, bots: Bots | None, against: Bots | None
) -> Lineup:
    """`bots` and `against` stand in for the configuration's, which can only be text."""
    all_meet = options.round_robin or options.free_for_all
    if against is None:
        against = () if all_meet and "against" not in options.model_fields_set else options.against
    lineup = Lineup()
    bots = options.bots if bots is None else bots
    check_sweep(len(bots), options.sweep)
    ours = _enter_all(worker, lineup, "bots", bots, settings, options.sweep, options.hang_seconds)
    theirs = _enter_all(worker, lineup, "against", against, settings, {}, options.hang_seconds)
    check_sweep(len({each.point.bot for each in ours if each.point}), options.sweep)
    if not ours or not (theirs or all_meet):
        raise UsageError(f"Name at least one {'opponent' if ours else 'bot'}.")
    if all_meet:
        known = {(each.label, each.digest) for each in ours}
        ours, theirs = ours + [each for each in theirs if (each.label, each.digest) not in known], []
        if options.free_for_all:
            if not 2 <= len(ours) <= MOST_PLAYERS:
                raise UsageError(f"A free-for-all takes 2 to {MOST_PLAYERS} bots, not {len(ours)}. Name that many.")
            theirs = [THE_OTHERS]
        elif len(ours) < 2:
            raise UsageError("A round robin needs two bots or more, as in: compare --round-robin advancebot rlbot")
    _refuse_repeats(ours, theirs)
    pairs = list(combinations(ours, 2) if options.round_robin else product(ours, theirs))
    names, others = _stems(ours), _stems(theirs or ours)
    for bot, opponent in pairs:
        name = names[bot.label] + ("" if len(theirs) == 1 else f"-vs-{others[opponent.label]}")
        lineup.fixtures.append(Fixture(name, bot, opponent))
    return lineup


def _enter_all(
    worker: Worker, lineup: Lineup, key: str, given: Bots, settings: Settings, sweep: Sweep, hang_seconds: float
) -> list[Contestant]:
    items = given.items() if isinstance(given, Mapping) else [(None, bot) for bot in given]
    labelled = [(label, fspath(bot) if isinstance(bot, PathLike) else bot) for label, bot in items]
    folders = [bot for _, bot in labelled if _is_folder(bot)]
    entered, texts = [], lineup.texts.setdefault(key, [])
    for label, bot in labelled:
        if isinstance(bot, str) and bot in folders:
            if label not in (None, bot):
                raise UsageError(f"The bots in {bot} are labelled by their files. Give the folder in a list.")
            prefix = f"{Path(bot).as_posix()}/" if len(folders) > 1 else ""
            if not (found := enter_folder(worker, Path(bot).expanduser(), prefix, settings, sweep, hang_seconds)):
                raise UsageError(f"The folder {bot} holds no .py files. Give a folder of bots, or a bot.")
            entered += found
            texts.append(bot)
        else:
            entered += enter(worker, bot, settings, label, sweep)
            last = entered[-1]
            texts.append(last.text or (last.point.bot if last.point else last.label))
            lineup.from_python += [] if last.text else [texts[-1]]
    return entered


def _is_folder(bot: object) -> bool:
    """A built-in name wins over a folder of that name, which can be given as ./NAME."""
    if not isinstance(bot, str) or not bot.strip() or bot.lower() in BUILT_IN:
        return False
    try:
        return Path(bot).expanduser().is_dir()
    except (OSError, RuntimeError):  # such as a command too long for a file's name
        return False


def _refuse_repeats(ours: list[Contestant], theirs: list[Contestant]) -> None:
    for group in (ours, theirs):
        if repeated := [label for label, times in Counter(each.label for each in group).items() if times > 1]:
            raise UsageError(
                f"{repeated[0]} is named twice. Name it once, or give each a label of its own; "
                "to play it against itself, use --against."
            )


def _stems(contestants: list[Contestant]) -> dict[str, str]:
    """By label, names that every file system takes and keeps apart. A class's file is named only if it has to be."""

    def plain(text: str) -> str:
        return re.sub(r"[^a-z0-9+]+", "_", re.sub(r"^exec:|\{\w+\}|\.py\b", "", text.lower())).strip("_") or "bot"

    labels = [each.label for each in contestants]
    short = [plain(label.rpartition(".py:")[2])[:_LONGEST_STEM] for label in labels]
    stems = [
        stem if short.count(stem) == 1 else plain(label)[-_LONGEST_STEM:]
        for label, stem in zip(labels, short, strict=True)
    ]
    return {
        label: stem if stems.count(stem) == 1 else f"{stem}-{number}"
        for number, (label, stem) in enumerate(zip(labels, stems, strict=True), start=1)
    }
