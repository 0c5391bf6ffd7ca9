"""Plays one run between two bots, in this process."""

import base64
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from arena import Arena
from bot import Player, Settings
from gamebots_client import Recorder
from mapdata import BUNDLED, Level, load_map
from membot.bots.naming import BotLike, find_bot, make_bot, player_name, recording_header
from membot.errors import describe
from membot.matches.plan import Progress, Run, RunPlan
from memory import states_of, to_bytes

if TYPE_CHECKING:
    from membot.matches.on_server import ServerAddress

DEFAULT_PLAN = RunPlan(BUNDLED[0])


def play_duel(
    bot: BotLike,
    opponent: BotLike = "advancebot",
    plan: RunPlan = DEFAULT_PLAN,
    *,
    settings: Settings | None = None,
    record: str | Path | None = None,
    level: Level | None = None,
    server: "ServerAddress | None" = None,
    progress: Progress = lambda run: None,
) -> Run:
    """Play `plan` in lockstep in the arena, or on `server`. A `level` stands in for loading the plan's map.

    Names and classes are made with the plan's seeds and `settings`. A Bot object plays as it is, and holds what it
    learned afterwards. An exception in play comes back as a crashed run, so look at `status`. Nothing can rescue
    this process from a bot that never returns; `compare` calls this in processes that it can end.
    """
    bot, opponent = (find_bot(each) if isinstance(each, str) else each for each in (bot, opponent))
    play = _series(server) if server else partial(_lockstep, level or load_map(plan.map, plan.seed))
    run = Run(plan.seed, plan.map, plan.side, "game" if server else "arena")

    def follow(so_far: Run) -> None:
        nonlocal run
        run = so_far
        progress(run)

    try:
        with ExitStack() as stack:
            ours = make_bot(bot, seed=plan.bot_seed, settings=settings)
            theirs = make_bot(opponent, seed=plan.opponent_seed, settings=settings)
            name, other_name = player_name(bot), player_name(opponent)
            recorder = None
            if record:
                header = recording_header(bot, ours, name) | ({} if server else {"server": "arena"})
                clock = time.monotonic if server else lambda: run.game_seconds
                recorder = stack.enter_context(Recorder(Path(record), header, clock))
                if ours is bot and ours.memories:  # it may know something already
                    recorder.note("memory", base64.b64encode(to_bytes(name, states_of(ours.memories))).decode())
            password = server.password if server else None
            player = Player(ours, name, password, recorder)
            rival = Player(theirs, f"other_{name}" if other_name == name else other_name, password)
            run = play(plan, player, rival, follow)
            player.flush()
            rival.flush()
            run.knowledge, run.opponent_knowledge = ours.knowledge(), theirs.knowledge()
            run.detected = [int(change["trial"]) for change in run.knowledge.get("changes", ())]
    except (Exception, SystemExit) as error:
        run.status, run.detail = "crashed", describe(error)
    return run


def _series(server: "ServerAddress") -> "partial[Run]":
    from membot.matches.on_server import play_run

    return partial(play_run, server)


def _lockstep(level: Level, plan: RunPlan, player: Player, opponent: Player, progress: Progress) -> Run:
    run = Run(plan.seed, level.name, plan.side)
    arena = Arena(level, seed=plan.seed)
    for joiner in (opponent, player) if plan.side else (player, opponent):
        arena.attach(joiner.receive)
    if 1 in plan.damage:
        arena.scale_damage(plan.damage[1])
    start, last_death = arena.time, 0.0
    while len(run.outcomes) < plan.trials:
        progress(run)
        arena.step()
        run.game_seconds = now = arena.time - start
        if len(player.outcomes) > len(run.outcomes):
            last_death = now
            for outcome in player.outcomes[len(run.outcomes) : plan.trials]:
                run.outcomes.append(outcome)
                run.trial_ends.append(round(now, 2))
                if (factors := plan.damage.get(len(run.outcomes) + 1)) is not None:
                    arena.scale_damage(factors)
        elif now - last_death >= plan.stall_seconds:
            run.status, run.detail = "stalled", f"Nobody died for {plan.stall_seconds:g} game seconds."
            break
    run.game_seconds = round(run.game_seconds, 2)
    return run
