"""Plays one run between two bots, or between two teams of their copies, from this process."""

from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gamebots_client import Recorder
from mapdata import BUNDLED, Level
from membot.bots.sources import MadeBot
from membot.bots.spec import BotLike, BotSpec, SettingsLike, bot_spec
from membot.errors import UsageError
from membot.matches.blame import Blame
from membot.matches.contest import Contest, Pace, Seat
from membot.matches.fairness import shared_settings
from membot.matches.plan import ROLES, Progress, Role, Run, RunPlan, role_of, team_size_for
from membot.matches.scorecard import scorecard_for
from membot.matches.snapshots import Snapshots
from membot.matches.stages import levels_for

if TYPE_CHECKING:
    from membot.matches.on_server import ServerAddress

DEFAULT_PLAN = RunPlan(BUNDLED[0])


def play_duel(
    bot: BotLike,
    opponent: BotLike = "advancebot",
    plan: RunPlan = DEFAULT_PLAN,
    *,
    settings: SettingsLike = None,
    record: str | Path | Mapping[int, Path] | None = None,
    level: Level | None = None,
    server: "ServerAddress | None" = None,
    progress: Progress = lambda run: None,
    learned: Callable[[Role, bytes], None] | None = None,
    speed: float = 1.0,
    hang_seconds: float = 30.0,
    blame_file: Path | None = None,
    opponents: Mapping[str, BotLike] | None = None,
    levels: Mapping[str, Level] | None = None,
    snapshots: Snapshots | None = None,
) -> Run:
    """Play `plan` in the arena, or on `server`. A `level` stands in for loading the plan's map.

    Names and classes are made with the plan's seeds and `settings`. A Bot object plays as it is, and holds what it
    learned afterwards; one that is already playing is refused. `learned` is given each side's memories at the end, as
    the contents of a memory file. `snapshots` asks for the same along the way; the bot has seat 0, and its opponent 1.

    The arena imposes one skill, accuracy, leading and vision time on both sides: those of `settings`, or else the
    defaults, or for two Bot objects their own. On a server, a bot that asks for others is refused.

    The plan's `schedule` may name other opponents and maps. `opponents` and `levels` say what those names stand for,
    if they are not a bot's text or a map's name or file.

    In a team game each side has `plan.team_size` copies of its bot, which learn apart. The recording, the knowledge
    and the memories are those of the first. `record` may also give a file for each seat, which the sides take in turn.

    The arena goes in lockstep, unless a side is a program (`exec:COMMAND`). It then goes at `speed` times the game's
    own, and a program that neither reads nor writes for `hang_seconds` has hung.

    A side that fails or leaves forfeits, so look at the run's `status` and `forfeited_by`. A wrong plan, a program
    that cannot start, a lost server and a recording that cannot be written raise. Nothing can rescue this process
    from a bot that never returns; `compare` calls this in processes that it can end, and learns from `blame_file`
    which side it was.
    """
    ours, theirs = bot_spec(bot, settings), bot_spec(opponent, settings)
    named = {"": theirs, theirs.label: theirs, **(opponents or {})}
    others = {stage.against: bot_spec(named.get(stage.against, stage.against), settings) for stage in plan.stages()}
    others, size = others | {"": theirs}, team_size_for(plan.game, plan.team_size)
    specs = [ours, *others.values()]
    if size > 1 and any(isinstance(spec.source, MadeBot) for spec in specs):
        raise UsageError("Each player of a team is a bot of its own, so give a class or a function that makes one.")
    players = {key: seats_for(ours, other, size) for key, other in others.items()}
    where = server or levels_for(plan, {"": level, **(levels or {})} if level else levels or {})
    with closing(Blame(blame_file)) as blame:
        contest = Contest(players, plan, shared_settings(specs, settings), where, progress, blame, snapshots)
        files = record if isinstance(record, Mapping) else {0: Path(record)} if record else {}
        records = {seat: partial(Recorder, file) for seat, file in files.items()}
        contest.play(lambda players: scorecard_for(plan, players), records, Pace(speed, hang_seconds))
        run = contest.run
        run.forfeited_by = None if contest.culprit is None else role_of(contest.culprit)
        for role in ROLES:
            seats = [seat for seat in range(2 * size) if role_of(seat) == role]
            if (memory := contest.describe(run, role, seats, memory=learned is not None)) and learned:
                learned(role, memory)
    return run


def seats_for(bot: BotSpec, opponent: BotSpec, size: int) -> list[Seat]:
    """Returns the players of two sides of that size, which take the seats in turn."""
    sides = [Seat(bot, bot.name), Seat(opponent, f"other_{bot.name}" if opponent.name == bot.name else opponent.name)]
    return sides if size == 1 else [Seat(spec, f"{name}_{n + 1}") for n in range(size) for spec, name in sides]
