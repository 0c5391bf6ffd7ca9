"""`play_duel` plays one run between two bots, or between two teams of their copies, in this process."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from mapdata import BUNDLED, Level
from membot.bots.spec import BotLike, SettingsLike, bot_spec
from membot.matches.contest import Pace
from membot.matches.plan import Progress, Role, Run, RunPlan, role_of
from membot.matches.run import play_run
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
) -> Run:
    """Play one run between two bots in this process, in the arena or on a live server.

    The arena plays in lockstep: it waits for each bot's answer and otherwise goes as fast as it can, so the same plan
    gives the same run. If a side is a program (`exec:COMMAND`), the arena keeps to the clock instead.

    In a team game each side has `plan.team_size` copies of its bot, which learn separately. The recording, the
    knowledge and the memories that you get are those of the first copy.

    A side that crashes or leaves forfeits the run, and no exception is raised for that. Nothing can interrupt a bot
    that never returns from `decide`; use `compare` for such bots, since it plays in processes that it can end.

    Args:
        bot: The bot from whose side the run is scored. A name or a class is made into a new bot with the plan's seed.
            A `Bot` object plays as it is, and keeps what it learned. One that is already playing is refused.
        opponent: The other bot, given in the same way.
        plan: The map, the seeds, the game and the number of trials. Its `schedule` names later opponents and maps as
            the command line does.
        settings: The settings with which the bots are made. The arena imposes their skill, accuracy, leading and vision
            time on both sides. By default those are the usual ones, or for two `Bot` objects their own. A live server
            cannot impose them, so there a bot that asks for others is refused.
        record: The file to which the bot's view of the run is recorded. A dictionary gives a file for each seat. Seats
            are numbered from 0, and the bot's side has the even ones.
        level: A map that is loaded already, to be used in place of `plan.map`.
        server: The address of a live server to play on, in place of the arena.
        progress: A function that is called with the run so far, several times a second.
        learned: A function that is called at the end for each side that has memories, with "bot" or "opponent" and
            the content of a memory file.
        speed: How many times faster than the real game the arena goes if a side is a program.
        hang_seconds: The seconds by the clock after which a program that neither reads nor writes has hung.

    Returns:
        The run as `bot` saw it. Its `status` and `forfeited_by` say whether a side failed.

    Raises:
        UsageError: If the plan or a bot is wrong, or a program cannot be started.
        FailureError: If the live server is lost.
        RecordingWriteError: If a recording cannot be written.
    """
    ours, theirs = bot_spec(bot, settings), bot_spec(opponent, settings)
    later = [stage.against for stage in plan.stages() if stage.against]
    (run,) = play_run(
        [ours, theirs],
        plan,
        server or levels_for(plan, level),
        Pace(speed, hang_seconds),
        later_opponents={name: theirs if name == theirs.label else bot_spec(name, settings) for name in later},
        settings=settings,
        records=record if isinstance(record, Mapping) else {0: Path(record)} if record else {},
        progress=progress,
        learned=(lambda seat, content: learned(role_of(seat), content)) if learned else None,
    )
    return run
