"""Plays one run between two bots, from this process."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

import structlog

from bot import Bot, Player
from bot.knowledge import read_knowledge
from gamebots_client import Recorder, RecordingWriteError
from mapdata import BUNDLED, Level
from membot.bots.sources import Program
from membot.bots.spec import BotLike, BotSpec, SettingsLike, bot_spec
from membot.errors import FailureError, UsageError, describe, is_mistake
from membot.logs import ensure_logging
from membot.maps.opening import open_map
from membot.matches.blame import Blame
from membot.matches.lockstep import Lockstep
from membot.matches.loop import RunLoop, World
from membot.matches.plan import ROLES, Progress, Role, Run, RunPlan
from membot.matches.programs.link import ProgramError
from membot.matches.programs.player import ProgramPlayer
from membot.matches.programs.real_time import RealTime, unfairness
from membot.matches.scorecard import Scorecard
from membot.replay.starting_state import record_starting_state
from memory import states_of, to_bytes

if TYPE_CHECKING:
    from membot.matches.on_server import ServerAddress

DEFAULT_PLAN = RunPlan(BUNDLED[0])

log = structlog.get_logger()


def play_duel(
    bot: BotLike,
    opponent: BotLike = "advancebot",
    plan: RunPlan = DEFAULT_PLAN,
    *,
    settings: SettingsLike = None,
    record: str | Path | None = None,
    level: Level | None = None,
    server: "ServerAddress | None" = None,
    progress: Progress = lambda run: None,
    learned: Callable[[Role, bytes], None] | None = None,
    speed: float = 1.0,
    hang_seconds: float = 30.0,
    blame_file: Path | None = None,
) -> Run:
    """Play `plan` in the arena, or on `server`. A `level` stands in for loading the plan's map.

    Names and classes are made with the plan's seeds and `settings`. A Bot object plays as it is, and holds what it
    learned afterwards. `learned` is given each side's memories at the end, as the contents of a memory file.

    The arena goes in lockstep, unless a side is a program (`exec:COMMAND`). It then goes at `speed` times the game's
    own, and a program that is silent for `hang_seconds` has hung.

    A side's failure comes back in the run, so look at `status` and `forfeited_by`. A wrong plan, a lost server and a
    recording that cannot be written raise. Nothing can rescue this process from a bot that never returns; `compare`
    calls this in processes that it can end, and learns from `blame_file` which side it was.
    """
    specs = [bot_spec(bot, settings), bot_spec(opponent, settings)]
    where = server or level or open_map(plan.map, plan.seed)
    with closing(Blame(blame_file)) as blame:
        duel = _Duel(specs, plan, where, progress, blame)
        try:
            with ExitStack() as stack:
                duel.make_players(stack, hang_seconds)
                if record:
                    duel.record(stack, Path(record))
                duel.play(stack, speed)
        except (Exception, SystemExit) as error:
            duel.note_failure(error)
        return duel.conclude(learned)


class _Duel:
    """The stages of `play_duel`. Side 0 is the bot, and side 1 its opponent."""

    def __init__(
        self, specs: Sequence[BotSpec], plan: RunPlan, where: "Level | ServerAddress", progress: Progress, blame: Blame
    ) -> None:
        self._specs, self._plan, self._where, self._progress, self._blame = specs, plan, where, progress, blame
        self._players: list[Player | ProgramPlayer] = []
        self._world: World | None = None
        programs = [spec.source for spec in specs if isinstance(spec.source, Program)]
        for program in programs:
            program.words("", 0)  # a mistake in the command is the user's, and no forfeit
        if isinstance(where, Level):
            self._run = Run(plan.seed, where.name, plan.side)
        elif programs:
            raise UsageError("A program plays in an arena of its own. Leave out the server, or the `exec:` bot.")
        else:
            self._run = Run(plan.seed, plan.map, plan.side, "game")

    def make_players(self, stack: ExitStack, hang_seconds: float) -> None:
        password = None if isinstance(self._where, Level) else self._where.password
        seeds = self._plan.bot_seed, self._plan.opponent_seed
        for side, spec in enumerate(self._specs):
            if isinstance(spec.source, Program):
                self._players.append(program := ProgramPlayer(spec.source, hang_seconds))
                stack.callback(program.link.close)
            else:
                name = f"other_{spec.name}" if side and spec.name == self._specs[0].name else spec.name
                with self._blame.on(side):
                    self._players.append(Player(spec.make(seeds[side]), name, password))

    def record(self, stack: ExitStack, path: Path) -> None:
        spec, player, in_arena = self._specs[0], self._players[0], isinstance(self._where, Level)
        header = spec.header(player.bot, spec.name) | ({"server": "arena"} if in_arena else {})
        clock = (lambda: self._run.game_seconds) if in_arena else time.monotonic
        player.recorder = recorder = stack.enter_context(Recorder(path, header, clock))
        with self._blame.on(0):
            record_starting_state(recorder, player.bot, spec.name)

    def play(self, stack: ExitStack, speed: float) -> None:
        self._world = world = stack.enter_context(closing(self._make_world(speed)))
        RunLoop(self._plan, world, Scorecard(*self._players), self._run).play(self._progress)
        for side, player in enumerate(self._players):
            with self._blame.on(side):
                player.flush()

    def _make_world(self, speed: float) -> World:
        where, plan, blame = self._where, self._plan, self._blame
        bots = [player for player in self._players if isinstance(player, Player)]
        if not isinstance(where, Level):
            from membot.matches.on_server import ControlledServer

            return ControlledServer(where, plan, bots, self._run, self._report, blame)
        if len(bots) < len(self._players):
            return RealTime(where, plan, self._players, blame, speed, self._report)
        return Lockstep(where, plan, bots, blame)

    def _report(self) -> None:
        self._progress(self._run)

    def note_failure(self, error: BaseException) -> None:
        """Raises the error again if it says nothing about the run."""
        run, culprit = self._run, self._blame.who_raised(error)
        for_the_user = culprit is None and (isinstance(error, FailureError) or is_mistake(error))
        if for_the_user or isinstance(error, RecordingWriteError):
            raise error
        run.forfeited_by = culprit
        if isinstance(error, ProgramError):
            run.status, run.detail = error.status, str(error)
        else:
            run.status, run.detail = "crashed", describe(error)

    def conclude(self, learned: Callable[[Role, bytes], None] | None) -> Run:
        run = self._run
        run.game_seconds = round(run.game_seconds, 2)
        if isinstance(self._world, RealTime):
            run.conditions = self._world.conditions()
            run.unfair = unfairness(run.conditions)
        for side, (role, player) in enumerate(zip(ROLES, self._players, strict=False)):
            if isinstance(player, ProgramPlayer):
                run.output[role] = player.link.process.output
            elif role != run.forfeited_by:
                self._note_knowledge(side, player.bot)
                if learned and player.bot.memories and (data := self._memory_file(side, player.bot)):
                    learned(role, data)
        return run

    def _note_knowledge(self, side: int, bot: Bot) -> None:
        """The trials have been played, so a `knowledge()` that fails costs only itself."""
        try:
            with self._blame.on(side):
                knowledge = dict(bot.knowledge() or {})
        except (Exception, SystemExit) as error:
            self._warn("knowledge_failed", side, error)
            return
        if side:
            self._run.opponent_knowledge = knowledge
        else:
            self._run.knowledge = knowledge
            self._run.detected = [change.trial for change in read_knowledge(knowledge).changes]

    def _memory_file(self, side: int, bot: Bot) -> bytes | None:
        try:
            with self._blame.on(side):
                return to_bytes(self._specs[side].name, states_of(bot.memories))
        except Exception as error:
            self._warn("memories_not_saved", side, error)
            return None

    def _warn(self, event: str, side: int, error: BaseException) -> None:
        ensure_logging("console", "info")
        log.warning(event, bot=self._specs[side].label, cause=describe(error))
