"""What a run is asked to be, and what came of it, whoever plays it."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict, TypeVar, get_args

from gamebots_client import ServerKind
from mapdata.games import Game
from membot.errors import UsageError

Status = Literal["finished", "stalled", "crashed", "hung"]
Role = Literal["bot", "opponent"]
ROLES: tuple[Role, Role] = ("bot", "opponent")
Joiner = TypeVar("Joiner")
DEFAULT_TEAM_SIZE, LARGEST_TEAM, MOST_PLAYERS = 3, 8, 16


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


class Conditions(TypedDict):
    """The settings that the arena gave one side, and how promptly it played."""

    skill: float
    accuracy: float
    lead: bool
    vision_time: float
    delay: float | None
    """The median game seconds from a batch to its answer, or None if it never answered."""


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

    @property
    def score(self) -> int:
        return sum(self.outcomes)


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
