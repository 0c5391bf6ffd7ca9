"""This module plays one run in this process, between two sides or among the bots of a free-for-all."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gamebots_client import Recorder
from mapdata import Level
from membot.bots.sources import MadeBot
from membot.bots.spec import BotSpec, SettingsLike
from membot.errors import UsageError
from membot.matches.blame import Blame
from membot.matches.contest import Contest, Pace, Seat
from membot.matches.fairness import shared_settings
from membot.matches.plan import Progress, Run, RunPlan, team_size_for
from membot.matches.snapshots import Snapshots

if TYPE_CHECKING:
    from membot.matches.on_server import ServerAddress


def play_run(
    bots: Sequence[BotSpec],
    plan: RunPlan,
    where: "Mapping[str, Level] | ServerAddress",
    pace: Pace,
    *,
    free_for_all: bool = False,
    later_opponents: Mapping[str, BotSpec] | None = None,
    settings: SettingsLike = None,
    records: Mapping[int, Path] | None = None,
    progress: Progress = lambda run: None,
    learned: Callable[[int, bytes], None] | None = None,
    blame_file: Path | None = None,
    snapshots: Snapshots | None = None,
) -> list[Run]:
    """Play one run to its end, or until a player fails. Both `play_duel` and `compare` play their runs with this.

    Args:
        bots: The bot and its opponent, or all the bots of a free-for-all.
        plan: The seeds, the game and the number of trials.
        where: A live server, or the level for each map of the plan's stages, with the first under the key "".
        pace: How a run with a program keeps to the clock.
        free_for_all: Whether every bot plays for itself.
        later_opponents: The bot for each `against` of the plan's schedule.
        settings: The settings that all players share. By default they are the bots' own.
        records: The file to record to, for each seat that is to be recorded.
        progress: A function that is called often with the run so far.
        learned: A function that is called at the end with each side's first seat and the content of its memory file.
        blame_file: A file from which another process can learn whose code was running, should this one hang or die.
        snapshots: A request for copies of the memories during the run.

    Returns:
        The run as the first bot saw it, or in a free-for-all as each bot saw it.
    """
    later = later_opponents or {}
    specs, size = [*bots, *later.values()], team_size_for(plan.game, plan.team_size)
    if size > 1 and any(isinstance(spec.source, MadeBot) for spec in specs):
        raise UsageError("Each player of a team is a bot of its own, so give a class or a function that makes one.")
    seats = {"": _seats_for_all(bots) if free_for_all else seats_for(bots[0], bots[1], size)}
    seats |= {name: seats_for(bots[0], opponent, size) for name, opponent in later.items()}
    shared = shared_settings(specs, settings)
    with closing(Blame(blame_file)) as blame:
        contest = Contest(seats, plan, shared, where, progress, blame, snapshots, free_for_all=free_for_all)
        contest.play({seat: partial(Recorder, file) for seat, file in (records or {}).items()}, pace)
        return contest.results(learned)


def seats_for(bot: BotSpec, opponent: BotSpec, size: int) -> list[Seat]:
    """Return the seats of two sides that have `size` players each. The sides take the seats in turn."""
    sides = [Seat(bot, bot.name), Seat(opponent, f"other_{bot.name}" if opponent.name == bot.name else opponent.name)]
    return sides if size == 1 else [Seat(spec, f"{name}_{n + 1}") for n in range(size) for spec, name in sides]


def _seats_for_all(bots: Sequence[BotSpec]) -> list[Seat]:
    """Return the seats of a free-for-all. Bots that share a name are numbered."""
    names = [bot.name for bot in bots]
    return [Seat(bot, f"{bot.name}_{n + 1}" if names.count(bot.name) > 1 else bot.name) for n, bot in enumerate(bots)]
