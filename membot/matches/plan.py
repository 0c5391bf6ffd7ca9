"""What a run is asked to be, and what came of it, whoever plays it."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NotRequired, TypedDict, TypeVar, get_args

from arena import STOCK
from gamebots_client import ServerKind
from mapdata.games import Game
from membot.errors import UsageError

Status = Literal["finished", "stalled", "crashed", "hung"]
Role = Literal["bot", "opponent"]
ROLES: tuple[Role, Role] = ("bot", "opponent")
Joiner = TypeVar("Joiner")
DEFAULT_TEAM_SIZE, LARGEST_TEAM, MOST_PLAYERS = 3, 8, 16


SCHEDULE_KEYS = ("world", "against", "map")


@dataclass(frozen=True)
class Stage:
    """The trials of a run from one scheduled change to the next. They are counted from 1."""

    first: int
    last: int
    world: str = STOCK
    damage: Mapping[str, float] = field(default_factory=dict)
    """The factors by which the world's damage is multiplied."""
    against: str = ""
    """The opponent, or nothing for the one that the run began with."""
    map: str = ""
    """The map, or nothing for the one that the run began on."""


@dataclass(frozen=True)
class RunPlan:
    """One run. `plan_runs` makes them in pairs; a script may write its own."""

    map: str
    """A bundled name or a file. On a live server, one of its maps, or "" for the one that is loaded."""
    seed: int = 0
    """The arena's seed."""
    side: int = 0
    """0 if the bot joins before its opponent and is red, 1 if it joins after and is blue."""
    bot_seed: int = 1
    opponent_seed: int = 2
    trials: int = 25
    damage: Mapping[int, Mapping[str, float]] = field(default_factory=dict)
    """By trial, counted from 1: the damage factors that replace all earlier ones as that trial starts."""
    stall_seconds: float = 600.0
    """The run has stalled after this much game time without the end of a trial."""
    game: Game = "deathmatch"
    team_size: int = 1
    """In a team game, how many copies of its bot each side has."""
    world: str = STOCK
    """The name from which, with `seed`, the figures of weapons and items are drawn. `stock` has the game's own."""
    schedule: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    """By trial: the `world`, the opponent (`against`) or the `map` from that trial on, as in {26: {"world": "B"}}."""

    def stages(self) -> list[Stage]:
        """Returns the run's stages, of which there is one unless `schedule` or `damage` has a change."""
        if unknown := [key for change in self.schedule.values() for key in change if key not in SCHEDULE_KEYS]:
            raise UsageError(f"A schedule cannot change `{unknown[0]}`. Choose from {', '.join(SCHEDULE_KEYS)}.")
        firsts = sorted(trial for trial in {1, *self.schedule, *self.damage} if 1 <= trial <= self.trials)
        stages, stage = [], Stage(0, 0, self.world)
        for first, following in zip(firsts, [*firsts[1:], self.trials + 1], strict=False):
            changes: dict[str, Any] = {"damage": self.damage.get(first, stage.damage), **self.schedule.get(first, {})}
            stages.append(stage := replace(stage, first=first, last=following - 1, **changes))
        return stages

    @property
    def needs_arena(self) -> bool:
        """Whether it asks for anything that a live server cannot be made to do."""
        return self.world.lower() != STOCK or bool(self.schedule) or any(self.damage.values())

    def restarted_at(self, trial: int) -> "RunPlan":
        """Returns the plan of the new match that a change of opponent or map starts, which has a seed of its own."""
        return self if trial == 1 else replace(self, seed=_derive(self.seed, trial, "stage"))

    @property
    def deed(self) -> str:
        """What somebody did if a trial has ended."""
        return "captured a flag" if self.game == "capture-the-flag" else "died"

    def in_join_order(self, players: Iterable[Joiner]) -> list[Joiner]:
        """`players`, given by seat, in the order in which they join."""
        return list(players)[:: -1 if self.side else 1]

    def seed_of(self, seat: int) -> int:
        seed = (self.bot_seed, self.opponent_seed)[seat % 2]
        return _derive(seed, seat, "seat") if seat > 1 else seed

    def team_of(self, seat: int) -> int | None:
        return None if self.game == "deathmatch" else (seat + self.side) % 2


def role_of(seat: int) -> Role:
    """A run's players are numbered by seat, from 0. Where there are two sides, they take the seats in turn."""
    return ROLES[seat % 2]


def team_size_for(game: Game, given: int | None) -> int:
    """The size of each side. Raises UsageError unless the two fit together."""
    if game not in get_args(Game):
        raise UsageError(f"There is no game {game!r}. Choose from {', '.join(get_args(Game))}.")
    if game == "deathmatch" and given not in (None, 1):
        raise UsageError("A deathmatch has no teams. Choose the game team-deathmatch or capture-the-flag.")
    if given is not None and not (isinstance(given, int) and 1 <= given <= LARGEST_TEAM):
        raise UsageError(f"A team has from 1 to {LARGEST_TEAM} players, not {given!r}.")
    return given or (1 if game == "deathmatch" else DEFAULT_TEAM_SIZE)


class TrialDetail(TypedDict):
    """What a trial came to, besides its outcome."""

    dealt: int
    """The damage that the bot, or its team, did to enemies, as HIT and DAM report it."""
    taken: int
    """The damage that it took, from any cause."""
    weapon: str
    """The key of the weapon that ended the trial, or the game's name for another cause, such as `Fell` or `Capture`."""
    memory_sizes: dict[str, int]
    """How much each of the bot's memories held as the trial ended."""
    opponent_memory_sizes: dict[str, int]
    opponent_dealt: NotRequired[int]
    opponent_taken: NotRequired[int]
    measures: NotRequired[dict[str, float]]
    """The mean of the values that the bot, or its team, gave to `measure` under each name."""
    opponent_measures: NotRequired[dict[str, float]]


class Conditions(TypedDict):
    """The settings that the arena gave one side, and how promptly it played."""

    skill: float
    accuracy: float
    lead: bool
    vision_time: float
    delay: float | None
    """The median game seconds from a batch to its answer, or None if it never answered."""


class StageRecord(TypedDict):
    """What one stage of a run was like. The figures are those of the weapons and items on its map."""

    first: int
    world: str
    map: str
    opponent: str
    damage: dict[str, float]
    """By weapon, the factor by which its damage differed from the game's."""
    amounts: dict[str, int]
    """By pickup, the points, rounds or seconds that it gave."""
    return_seconds: dict[str, float]
    learned: dict[Role, dict[str, Any]]
    """For each side, the `weapons` and `items` of its `knowledge()` as the stage ended."""


@dataclass
class Run:
    """A series of trials, seen from the bot's side."""

    seed: int
    map: str
    side: int
    server: ServerKind = "arena"
    status: Status = "finished"
    detail: str = ""
    """Why the run did not finish."""
    outcomes: list[int] = field(default_factory=list)
    """For each trial, +1 if the bot's side won it and -1 if the other did. In a free-for-all, the bot's frags."""
    trial_ends: list[float] = field(default_factory=list)
    """For each trial, the game seconds from the start of the run to its end."""
    game_seconds: float = 0.0
    knowledge: dict[str, Any] = field(default_factory=dict)
    """The bot's `knowledge()` at the end."""
    opponent_knowledge: dict[str, Any] = field(default_factory=dict)
    detected: list[int] = field(default_factory=list)
    """For each change in the world that the bot detected, the number of trials that had ended."""
    recording: str | None = None
    """The recording's path within the results folder."""
    viewer: str | None = None
    """Likewise, a page that plays the recording."""
    forfeited_by: Role | None = None
    """The side that crashed, hung or left. None if neither did, or if the failure was not a side's own."""
    trial_details: list[TrialDetail] = field(default_factory=list)
    """One for each trial. Runs stored in version 1 have none."""
    conditions: dict[Role, Conditions] = field(default_factory=dict)
    """Each side's, in a run that a program took part in."""
    unfair: str = ""
    """How the two sides' conditions differed, if they did."""
    output: dict[Role, str] = field(default_factory=dict)
    """The end of what each program printed."""
    free_for_all: bool = False
    trials_before_failure: int | None = None
    """In a free-for-all, where a bot that fails keeps no outcome: how many trials had ended when it did."""
    last_opponent: str = ""
    """The label of the opponent as the run ended, if a schedule had changed it."""
    stages: list[StageRecord] = field(default_factory=list)
    """One for each stage that was begun, if the run had another world than the stock one, or a schedule."""

    @property
    def score(self) -> int:
        return sum(self.outcomes)

    def culprit(self, bot: str, opponent: str) -> str:
        """Returns the label of the side that forfeited, given those that the run began with."""
        return bot if self.forfeited_by == "bot" else self.last_opponent or opponent


Progress = Callable[[Run], None]
"""Called with the run so far, several times a second while it is played. Silence means that it hangs."""


def plan_runs(runs: int, maps: Sequence[str], seed: int = 0, **shared: Any) -> list[RunPlan]:
    """Runs in pairs, which share a map and seeds and swap sides. `shared` holds other fields of RunPlan.

    A bot's seed goes with its role. If it went with the side, a bot against itself would play one match twice,
    and score 0 whatever was wrong with the comparison.
    """
    return [
        RunPlan(
            map=maps[pair % len(maps)],
            seed=_derive(seed, pair, "arena"),
            side=side,
            bot_seed=_derive(seed, pair, "bot"),
            opponent_seed=_derive(seed, pair, "opponent"),
            **shared,
        )
        for pair, side in (divmod(index, 2) for index in range(runs))
    ]


def _derive(seed: int, pair: int, role: str) -> int:
    """Hashed, so that comparisons with neighbouring seeds share no runs."""
    return int.from_bytes(hashlib.sha256(f"{seed} {pair} {role}".encode()).digest()[:4]) >> 1
