"""This module works out who plays whom in a comparison, and under what file names."""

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
from membot.comparison.running.jobs import run_name
from membot.comparison.running.process import Worker
from membot.config.compare import CompareConfig
from membot.errors import UsageError
from membot.files import expand_home
from membot.matches.plan import MOST_PLAYERS

Given = BotLike | PathLike[str]
"""A `Given` is a bot in any form that `compare` takes, or a folder of bots."""
Bots = Sequence[Given] | Mapping[str, Given]
_LONGEST_STEM = 48
_THE_OTHERS = "the others"  # what results call a bot's opponents in a free-for-all


@dataclass(frozen=True, eq=False)
class Fixture:
    """A `Fixture` is a group of contestants that play runs together.

    Attributes:
        contestants: A bot and its opponent, or all the bots of a free-for-all.
        matches: The labels of the bot and the opponent of each match that the runs are scored for, by the name with
            which that match's files begin. A free-for-all has a match for each bot, and any other fixture has one.
    """

    contestants: Sequence[Contestant]
    matches: Mapping[str, tuple[str, str]]

    def run_names(self, index: int) -> tuple[str, ...]:
        """Return the name under which a run is saved for each match. `index` counts from 0."""
        return tuple(run_name(match, index) for match in self.matches)


@dataclass
class Lineup:
    """A `Lineup` says who plays whom in a comparison.

    Attributes:
        bots: The contestants that are being compared.
        opponents: The contestants that they play against. There are none if the bots play each other.
        fixtures: The groups that play together.
        texts: For `bots` and `against`, the text by which each was given, or its label if it came from Python.
        from_python: The labels of the contestants that no text names.
    """

    bots: list[Contestant] = field(default_factory=list)
    opponents: list[Contestant] = field(default_factory=list)
    fixtures: list[Fixture] = field(default_factory=list)
    texts: dict[str, list[str]] = field(default_factory=dict)
    from_python: list[str] = field(default_factory=list)


def line_up(
    worker: Worker, options: CompareConfig, settings: Settings, bots: Bots | None, against: Bots | None
) -> Lineup:
    """Load the bots and the opponents, and pair them.

    `bots` and `against` take the place of the configuration's, which can only be text.
    """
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
    if options.free_for_all and not 2 <= len(ours) <= MOST_PLAYERS:
        raise UsageError(f"A free-for-all takes 2 to {MOST_PLAYERS} bots, not {len(ours)}. Name that many.")
    if options.round_robin and len(ours) < 2:
        raise UsageError("A round robin needs two bots or more, as in: compare --round-robin advancebot rlbot")
    _refuse_repeats(ours, theirs)
    lineup.bots, lineup.opponents, lineup.fixtures = ours, theirs, _fixtures(ours, theirs, options.free_for_all)
    return lineup


def _fixtures(bots: list[Contestant], opponents: list[Contestant], free_for_all: bool) -> list[Fixture]:
    """Pair each bot with each opponent. With no opponents, the bots meet all at once or else two by two."""
    names, others = _stems(bots), _stems(opponents or bots)
    if free_for_all:
        return [Fixture(bots, {names[bot.label]: (bot.label, _THE_OTHERS) for bot in bots})]
    fixtures = []
    for bot, opponent in product(bots, opponents) if opponents else combinations(bots, 2):
        name = names[bot.label] + ("" if len(opponents) == 1 else f"-vs-{others[opponent.label]}")
        fixtures.append(Fixture((bot, opponent), {name: (bot.label, opponent.label)}))
    return fixtures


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
            if not (found := enter_folder(worker, expand_home(bot), prefix, settings, sweep, hang_seconds)):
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
    """Return whether this names a folder. A built-in bot's name never does; such a folder can be given as ./NAME."""
    if not isinstance(bot, str) or not bot.strip() or bot.lower() in BUILT_IN:
        return False
    try:
        return expand_home(bot).is_dir()
    except OSError:  # such as a command too long for a file's name
        return False


def _refuse_repeats(ours: list[Contestant], theirs: list[Contestant]) -> None:
    for group in (ours, theirs):
        if repeated := [label for label, times in Counter(each.label for each in group).items() if times > 1]:
            raise UsageError(
                f"{repeated[0]} is named twice. Name it once, or give each a label of its own; "
                "to play it against itself, use --against."
            )


def _stems(contestants: list[Contestant]) -> dict[str, str]:
    """Return a file name for each label, such that every file system accepts the names and keeps them apart.

    A class's name stands without that of its file, unless two classes have the same name.
    """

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
