"""The stages of one run, whatever its game and however many play."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import structlog

from bot import Bot, MatchSettings, Observer, Player
from bot.knowledge import read_knowledge
from gamebots_client import Recorder, RecordingWriteError
from mapdata import Level
from membot.bots.program import CannotStartError, Program
from membot.bots.spec import BotSpec
from membot.errors import FailureError, UsageError, describe, is_mistake
from membot.logs import ensure_logging
from membot.matches.blame import Blame, ForfeitError
from membot.matches.claims import claim
from membot.matches.fairness import refuse_other_settings, warn_if_overruled
from membot.matches.lockstep import Lockstep
from membot.matches.loop import RunLoop, World
from membot.matches.plan import Conditions, Progress, Role, Run, RunPlan
from membot.matches.programs.player import ProgramPlayer
from membot.matches.programs.real_time import RealTime, unfairness
from membot.matches.scorecard import Scoring
from membot.replay.starting_state import record_starting_state
from membot.replay.users_player import make_player
from memory import states_of, to_bytes

if TYPE_CHECKING:
    from membot.matches.on_server import ServerAddress

Card = TypeVar("Card", bound=Scoring)

log = structlog.get_logger()


class Pace(NamedTuple):
    """For a run with a program: times real time, and the wall seconds of silence after which it has hung."""

    speed: float
    hang_seconds: float


class Contest:
    """One run, in which every player has the `shared` settings. `specs` and `names` are by seat.

    Call `play`, and then `describe` for each side.
    """

    def __init__(
        self,
        specs: Sequence[BotSpec],
        names: Sequence[str],
        plan: RunPlan,
        shared: MatchSettings,
        where: "Level | ServerAddress",
        progress: Progress,
        blame: Blame,
    ) -> None:
        self.culprit: int | None = None  # the seat that crashed or hung
        self._specs, self._names, self._plan, self._where = specs, names, plan, where
        self._shared, self._progress, self._blame = shared, progress, blame
        self._players: list[Player | ProgramPlayer] = []
        self._conditions: dict[int, Conditions] = {}
        programs = [spec.source for spec in specs if isinstance(spec.source, Program)]
        if isinstance(where, Level):
            self.run = Run(plan.seed, where.name, plan.side)
        elif programs:
            raise UsageError("A program plays in an arena of its own. Leave out the server, or the `exec:` bot.")
        else:
            self.run = Run(plan.seed, plan.map, plan.side, "game")
        for program in programs:
            program.check()  # a mistake in the command is the user's, and no forfeit

    def play(
        self, scoring: Callable[[Sequence[Observer]], Card], records: Mapping[int, Path], pace: Pace
    ) -> Card | None:
        """Fills `run`, which also tells of a player's failure. Returns the scorecard, if play began."""
        world = card = None
        try:
            with ExitStack() as stack:
                self._make_players(stack, pace.hang_seconds)
                for seat, path in records.items():
                    self._record(stack, seat, path)
                world = stack.enter_context(closing(self._make_world(pace.speed)))
                card = scoring(self._players)
                self._play_trials(world, card)
                for seat, player in enumerate(self._players):
                    with self._blame.on(seat):
                        player.flush()
        except (Exception, SystemExit) as error:
            self._note_failure(error)
        self.run.game_seconds = round(self.run.game_seconds, 2)
        if isinstance(world, RealTime):
            self._conditions = world.conditions()
        return card

    def describe(self, run: Run, role: Role, seats: Sequence[int], *, memory: bool) -> bytes | None:
        """Adds to `run` what is known of the side in `seats`. Returns its memory file, if that is wanted."""
        seat = self.culprit if self.culprit in seats else seats[0]
        if seat is None or seat >= len(self._players):
            return None
        if ours := self._conditions.get(seat):
            run.conditions[role] = ours
            others = (theirs for other, theirs in self._conditions.items() if other not in seats)
            run.unfair = run.unfair or next(filter(None, (unfairness(ours, theirs) for theirs in others)), "")
        if isinstance(player := self._players[seat], ProgramPlayer):
            run.output[role] = player.link.process.output
        elif seat != self.culprit:
            self._note_knowledge(run, role, seat, player.bot)
            return self._memory_file(seat, player.bot) if memory and player.bot.memories else None
        return None

    def _make_players(self, stack: ExitStack, hang_seconds: float) -> None:
        plan, where = self._plan, self._where
        password = None if isinstance(where, Level) else where.password
        for seat, (spec, name) in enumerate(zip(self._specs, self._names, strict=True)):
            team = plan.team_of(seat)
            if isinstance(spec.source, Program):
                self._players.append(program := ProgramPlayer(spec.source, team, hang_seconds))
                stack.callback(program.link.close)
                continue
            with self._blame.on(seat):
                self._players.append(player := make_player(spec, plan.seed_of(seat), name, password, team=team))
            stack.enter_context(claim(player.bot))
            if isinstance(where, Level):
                warn_if_overruled(spec, self._shared)
            else:
                refuse_other_settings(player.bot, spec.label, self._shared)

    def _play_trials(self, world: World, card: Scoring) -> None:
        loop = RunLoop(self._plan, world, card, self.run)
        try:
            loop.play(self._progress)
        except (Exception, SystemExit):
            loop.settle(world.endings if isinstance(world, Lockstep) else None)
            raise

    def _record(self, stack: ExitStack, seat: int, path: Path) -> None:
        spec, player, in_arena = self._specs[seat], self._players[seat], isinstance(self._where, Level)
        header = spec.header(player.bot, self._names[seat]) | ({"server": "arena"} if in_arena else {})
        if self.run.free_for_all:
            header["free_for_all"] = True
        clock = (lambda: self.run.game_seconds) if in_arena else time.monotonic
        player.recorder = recorder = stack.enter_context(Recorder(path, header, clock))
        with self._blame.on(seat):
            record_starting_state(recorder, player.bot, spec.name)

    def _make_world(self, speed: float) -> World:
        where, plan, blame = self._where, self._plan, self._blame
        bots = [player for player in self._players if isinstance(player, Player)]
        if not isinstance(where, Level):
            from membot.matches.on_server import ControlledServer

            return ControlledServer(where, plan, bots, self._shared, self.run, self._report, blame)
        if len(bots) < len(self._players):
            return RealTime(where, plan, self._players, blame, self._shared, speed, self._report)
        return Lockstep(where, plan, bots, blame, shared=self._shared)

    def _report(self) -> None:
        self._progress(self.run)

    def _note_failure(self, error: BaseException) -> None:
        """Raises the error again if it says nothing about the run."""
        run, self.culprit = self.run, self._blame.who_raised(error)
        for_the_user = self.culprit is None and (isinstance(error, FailureError) or is_mistake(error))
        if for_the_user or isinstance(error, RecordingWriteError | CannotStartError):
            raise error
        if isinstance(error, ForfeitError):
            run.status, run.detail = error.status, str(error)
        else:
            run.status, run.detail = "crashed", describe(error)

    def _note_knowledge(self, run: Run, role: Role, seat: int, bot: Bot) -> None:
        """The trials have been played, so a `knowledge()` that fails costs only itself."""
        try:
            with self._blame.on(seat):
                knowledge = dict(bot.knowledge() or {})
        except (Exception, SystemExit) as error:
            self._warn("knowledge_failed", seat, error)
            return
        if role == "opponent":
            run.opponent_knowledge = knowledge
        else:
            run.knowledge = knowledge
            run.detected = [change.trial for change in read_knowledge(knowledge).changes]

    def _memory_file(self, seat: int, bot: Bot) -> bytes | None:
        try:
            with self._blame.on(seat):
                return to_bytes(self._specs[seat].name, states_of(bot.memories))
        except Exception as error:
            self._warn("memories_not_saved", seat, error)
            return None

    def _warn(self, event: str, seat: int, error: BaseException) -> None:
        ensure_logging("console", "info")
        log.warning(event, bot=self._specs[seat].label, cause=describe(error))
