"""This module plays one run from start to end, whatever its game and however many bots play in it."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from copy import deepcopy
from itertools import combinations, groupby
from typing import TYPE_CHECKING, Any, NamedTuple

import structlog

from bot import Bot, MatchSettings, Player
from bot.knowledge import read_knowledge
from gamebots_client import Recorder, RecordingWriteError
from mapdata import Level
from membot.bots.program import CannotStartError
from membot.bots.spec import BotSpec
from membot.errors import FailureError, UsageError, describe, is_mistake
from membot.logs import ensure_logging
from membot.matches.blame import Blame, ForfeitError
from membot.matches.claims import claim
from membot.matches.fairness import refuse_other_settings, warn_if_overruled
from membot.matches.guest import Guest
from membot.matches.lockstep import Lockstep
from membot.matches.loop import RunLoop, Venue
from membot.matches.measures import Measures
from membot.matches.plan import ROLES, Conditions, Progress, Role, Run, RunPlan, Stage
from membot.matches.programs.real_time import RealTime, unfairness
from membot.matches.scorecard import FreeForAllScorecard, Scoring, clear_counts, scorecard_for
from membot.matches.snapshots import Snapshots
from membot.matches.stages import learned_of_world, record_of
from membot.replay.starting_state import record_starting_state
from membot.replay.users_player import make_player
from memory import states_of, to_bytes

if TYPE_CHECKING:
    from membot.matches.on_server import ServerAddress

MakeRecorder = Callable[[Mapping[str, Any], Callable[[], float]], Recorder]
"""A `MakeRecorder` is a function that makes a recorder from its header and clock, such as `partial(Recorder, path)`."""

log = structlog.get_logger()


class Pace(NamedTuple):
    """A `Pace` says how a run keeps to the clock when a program or a person plays in it.

    Attributes:
        speed: How many times faster than the real game the run goes.
        hang_seconds: The seconds by the clock after which a program that neither reads nor writes has hung.
    """

    speed: float
    hang_seconds: float


class Seat(NamedTuple):
    """A `Seat` is one player of a run: its bot, and its name on the scoreboard."""

    spec: BotSpec
    name: str


class Contest:
    """A `Contest` plays one run. Call `play`, and then `results`.

    A change of opponent or map starts a new match, to which the bots connect again. Each bot keeps its memories, even
    an opponent that is left out of a match.

    Args:
        seats: The players for each `against` of the plan's stages. The key "" has those with which the run begins.
        plan: The seeds, the game and the number of trials.
        shared: The settings that every player has.
        where: A live server, or the level for each `map` of the plan's stages, with the first under the key "".
        progress: A function that is called often with the run so far.
        blame: The record of whose code is running.
        snapshots: A request for copies of the memories during the run.
        free_for_all: Whether every bot plays for itself. Otherwise two sides take the seats in turn.

    Attributes:
        run: The run so far, as the side in seat 0 sees it.
        culprit: The seat of the player that crashed or hung, if one did.
        error: The exception that ended the run, if one did.
        on_bot_made: A function that is called with each new bot's seat and player, before it joins.
    """

    def __init__(
        self,
        seats: Mapping[str, Sequence[Seat]],
        plan: RunPlan,
        shared: MatchSettings,
        where: "Mapping[str, Level] | ServerAddress",
        progress: Progress,
        blame: Blame,
        snapshots: Snapshots | None = None,
        *,
        free_for_all: bool = False,
    ) -> None:
        self._snapshots, self._snapshots_taken = snapshots, 0
        self.culprit: int | None = None
        self.error: BaseException | None = None
        self.on_bot_made: Callable[[int, Player], None] = lambda seat, player: None
        self._all_seats, self._seats, self._plan, self._where = seats, seats[""], plan, where
        self._shared, self._progress, self._blame = shared, progress, blame
        self._players: list[Player | Guest] = []  # by seat, in the latest match
        self._made: dict[tuple[int, str], Player] = {}  # by seat and label
        self._conditions: dict[int, Conditions] = {}
        self._measures: dict[int, Measures] = {}  # by the first seat of each side
        self._learned: list[list[dict[str, Any]]] = []  # by stage and seat
        self._cards: list[tuple[Scoring, int]] = []  # by match, each with the number of trials before that match
        self._guests: dict[int, list[Guest]] = {}  # by seat
        guests = [spec.guest for each in seats.values() for spec, _ in each if spec.guest]
        if isinstance(where, Mapping):
            self.run = Run(plan.seed, where[""].name, plan.side, free_for_all=free_for_all)
        elif guests:
            raise UsageError(f"{guests[0].noun} plays in an arena of its own. Leave out the server, or that player.")
        else:
            self.run = Run(plan.seed, plan.map, plan.side, "game", free_for_all=free_for_all)
        for guest in guests:
            guest.check()

    def play(self, records: Mapping[int, MakeRecorder], pace: Pace) -> None:
        """Play the run, and record the seats that `records` names. A player's failure ends the run for all."""
        try:
            with ExitStack() as whole_run:
                for stages in self._matches():
                    with ExitStack() as match:
                        self._seat_players(stages[0], whole_run, match, pace.hang_seconds)
                        for seat, make_recorder in () if self._cards else records.items():
                            self._record(whole_run, seat, make_recorder)
                        venue = match.enter_context(closing(self._make_venue(stages[0], pace.speed)))
                        match.callback(self._note_conditions, venue)
                        self._play_stages(stages, venue, self._new_scorecard())
                        for seat, player in enumerate(self._players):
                            with self._blame.on(seat):
                                player.flush()
                        self._take_snapshots(wait=0)
                    if self.run.status != "finished":
                        break
        except (Exception, SystemExit) as error:
            self._note_failure(error)
        self.run.game_seconds = round(self.run.game_seconds, 2)

    def results(self, learned: Callable[[int, bytes], None] | None = None) -> list[Run]:
        """Return the run as the side in seat 0 saw it, or in a free-for-all as each bot saw it.

        `learned` is called with each side's first seat and the content of its memory file, if it has memories.
        """
        seats, for_all = range(len(self._seats)), self.run.free_for_all
        runs = [self._run_seen_by(seat) for seat in seats] if for_all else [self.run]
        for side in dict.fromkeys(map(self._side_of, seats)):
            run, role = (runs[side], ROLES[0]) if for_all else (self.run, ROLES[side])
            own = [seat for seat in seats if self._side_of(seat) == side]
            if self.culprit in own:
                run.forfeited_by = role
            if (memory := self._describe(run, role, own, memory=learned is not None)) and learned:
                learned(side, memory)
        return runs

    def _side_of(self, seat: int) -> int:
        """Return the first seat of the side that a seat belongs to."""
        return seat if self.run.free_for_all else seat % 2

    def _run_seen_by(self, seat: int) -> Run:
        """Return a copy of a free-for-all's run that has the frags and details of the bot in that seat."""
        run, played = deepcopy(self.run), len(self.run.outcomes)
        for card, earlier in self._cards:
            assert isinstance(card, FreeForAllScorecard)
            run.outcomes[earlier:] = card.frags[seat][: played - earlier]
            run.trial_details[earlier:] = card.details[seat][: played - earlier]
        return run

    def _describe(self, run: Run, role: Role, seats: Sequence[int], *, memory: bool) -> bytes | None:
        """Add to `run` what is known of the side in `seats`. With `memory`, return that side's memory file."""
        seat = self.culprit if self.culprit in seats else seats[0]
        if seat is None or seat >= len(self._players):
            return None
        if ours := self._conditions.get(seat):
            run.conditions[role] = ours
            others = (theirs for other, theirs in self._conditions.items() if other not in seats)
            run.unfair = run.unfair or next(filter(None, (unfairness(ours, theirs) for theirs in others)), "")
        for index, detail in enumerate(run.trial_details) if seats[0] in self._measures else ():
            if measures := self._measures[seats[0]].of_trial(index):
                detail["measures" if role == "bot" else "opponent_measures"] = measures
        for stage, learned in zip(run.stages, self._learned, strict=False):
            stage["learned"][role] = learned[seat]
        if seat in self._guests:
            run.output[role] = "".join(guest.output for guest in self._guests[seat])
        if isinstance(player := self._players[seat], Player) and seat != self.culprit:
            self._note_knowledge(run, role, seat)
            return self._memory_file(seat, player.bot) if memory and player.bot.memories else None
        return None

    def _matches(self) -> Iterator[list[Stage]]:
        """Yield the stages of each match. A match lasts for as long as the players and the map stay the same."""

        def setting(stage: Stage) -> tuple[object, ...]:
            level = self._where[stage.map].name if isinstance(self._where, Mapping) else ""
            return level, *(spec.label for spec, _ in self._all_seats[stage.against])

        return (list(stages) for _, stages in groupby(self._plan.stages(), setting))

    def _seat_players(self, stage: Stage, whole_run: ExitStack, match: ExitStack, hang_seconds: float) -> None:
        """Fill the seats for a new match. A bot is made once for the run, and a guest is started for each match."""
        self._seats, self._players = self._all_seats[stage.against], []
        self.run.last_opponent = stage.against
        self._report()
        for seat, (spec, name) in enumerate(self._seats):
            if spec.guest:
                guest = match.enter_context(closing(spec.guest.player(name, self._plan.team_of(seat), hang_seconds)))
                self._players.append(guest)
                self._guests.setdefault(seat, []).append(guest)
            elif player := self._made.get((seat, spec.label)):
                player.begin_connection()
                clear_counts(player)
                self._players.append(player)
            else:
                self._made[seat, spec.label] = self._make_player(seat, spec, name, whole_run)

    def _make_player(self, seat: int, spec: BotSpec, name: str, whole_run: ExitStack) -> Player:
        plan, where = self._plan, self._where
        password = None if isinstance(where, Mapping) else where.password
        with self._blame.on(seat):
            player = make_player(spec, plan.seed_of(seat), name, password, team=plan.team_of(seat))
        self._players.append(player)
        whole_run.enter_context(claim(player.bot))
        self._measures.setdefault(self._side_of(seat), Measures(self.run)).listen(player)
        whole_run.callback(setattr, player.bot, "on_measure", None)
        if isinstance(where, Mapping):
            warn_if_overruled(spec, self._shared)
        else:
            refuse_other_settings(player.bot, spec.label, self._shared)
        self.on_bot_made(seat, player)
        return player

    def _new_scorecard(self) -> Scoring:
        players = self._players
        card = FreeForAllScorecard(players) if self.run.free_for_all else scorecard_for(self._plan, players)
        self._cards.append((card, len(self.run.outcomes)))
        return card

    def _play_stages(self, stages: Sequence[Stage], venue: Venue, card: Scoring) -> None:
        run, plan = self.run, self._plan
        loop = RunLoop(plan, venue, card, run, stages[-1].last)
        for stage in stages:
            if plan.needs_arena and isinstance(self._where, Mapping):
                opponent = "" if run.free_for_all else self._seats[1].spec.label
                run.stages.append(record_of(stage, plan.seed, self._where[stage.map], opponent))
            try:
                loop.play(self._between_steps if self._snapshots else self._progress, stage.last)
            except (Exception, SystemExit):
                loop.count_ended_trials(venue.endings if isinstance(venue, Lockstep) else None)
                raise
            self._report()
            if run.status != "finished":
                return
            if run.stages:
                self._learned.append([learned_of_world(self._knowledge(seat)) for seat in range(len(self._players))])

    def _between_steps(self, run: Run) -> None:
        self._progress(run)
        self._take_snapshots(wait=2 * self._shared.vision_time)  # a bot learns of a trial's end with its next batch

    def _take_snapshots(self, wait: float) -> None:
        """Save the memories for each wanted trial that ended at least `wait` game seconds ago."""
        run, wanted = self.run, self._snapshots
        while wanted and (trial := (self._snapshots_taken + 1) * wanted.every) <= len(run.outcomes):
            if wait and run.game_seconds < run.trial_ends[trial - 1] + wait:
                return
            self._snapshots_taken += 1
            for seat in wanted.seats:
                player = self._players[seat]
                if isinstance(player, Player) and player.bot.memories and (file := self._memory_file(seat, player.bot)):
                    wanted.save(seat, trial, file)

    def _note_conditions(self, venue: Venue) -> None:
        """Keep the conditions of the first real-time match that was unfair, or else those of the latest one."""
        kept = self._conditions.values()
        if isinstance(venue, RealTime) and not any(unfairness(*sides) for sides in combinations(kept, 2)):
            self._conditions = venue.conditions()

    def _record(self, stack: ExitStack, seat: int, make_recorder: MakeRecorder) -> None:
        (spec, name), player, in_arena = self._seats[seat], self._players[seat], isinstance(self._where, Mapping)
        header = player.header(spec, name) if isinstance(player, Guest) else spec.header(player.bot, name)
        if in_arena:
            header["server"] = "arena"
        if self.run.free_for_all:
            header["free_for_all"] = True
        clock = (lambda: self.run.game_seconds) if in_arena else time.monotonic
        player.recorder = recorder = stack.enter_context(make_recorder(header, clock))
        with self._blame.on(seat):
            record_starting_state(recorder, player.bot, spec.name)

    def _make_venue(self, stage: Stage, speed: float) -> Venue:
        where, plan, blame = self._where, self._plan.restarted_at(stage.first), self._blame
        bots = [player for player in self._players if isinstance(player, Player)]
        if not isinstance(where, Mapping):
            from membot.matches.on_server import ControlledServer

            return ControlledServer(where, plan, bots, self._shared, self.run, self._report, blame)
        if len(bots) < len(self._players):
            arena: Lockstep = RealTime(where[stage.map], plan, self._players, blame, self._shared, speed, self._report)
        else:
            arena = Lockstep(where[stage.map], plan, bots, blame, shared=self._shared)
        arena.earlier_trials = len(self.run.outcomes)
        return arena

    def _report(self) -> None:
        self._progress(self.run)

    def _note_failure(self, error: BaseException) -> None:
        """Record why the run failed. An error that is not the run's own, such as a user's mistake, is raised again."""
        run, self.culprit, self.error = self.run, self._blame.who_raised(error), error
        for_the_user = self.culprit is None and (isinstance(error, FailureError) or is_mistake(error))
        if for_the_user or isinstance(error, RecordingWriteError | CannotStartError):
            raise error
        if isinstance(error, ForfeitError):
            run.status, run.detail = error.status, str(error)
        else:
            run.status, run.detail = "crashed", describe(error)

    def _knowledge(self, seat: int) -> dict[str, Any]:
        """Return a bot's `knowledge()`. If that fails, log it and return nothing, since the trials are still valid."""
        try:
            with self._blame.on(seat):
                return dict(self._players[seat].bot.knowledge() or {})
        except (Exception, SystemExit) as error:
            self._warn("knowledge_failed", seat, error)
            return {}

    def _note_knowledge(self, run: Run, role: Role, seat: int) -> None:
        if role == "opponent":
            run.opponent_knowledge = self._knowledge(seat)
        else:
            run.knowledge = self._knowledge(seat)
            run.detected = [change.trial for change in read_knowledge(run.knowledge).changes]

    def _memory_file(self, seat: int, bot: Bot) -> bytes | None:
        try:
            with self._blame.on(seat):
                return to_bytes(self._seats[seat].spec.name, states_of(bot.memories))
        except Exception as error:
            self._warn("memories_not_saved", seat, error)
            return None

    def _warn(self, event: str, seat: int, error: BaseException) -> None:
        ensure_logging("console", "info")
        log.warning(event, bot=self._seats[seat].spec.label, cause=describe(error))
