"""This module has `RunPlan`, which says what a run is to be, and `Run`, which says what happened in it."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NotRequired, TypedDict, TypeVar, get_args

from arena import STOCK
from gamebots_client import ServerKind
from mapdata.games import Game
from membot.errors import UsageError

Status = Literal["finished", "stalled", "crashed", "hung"]
"""A `Status` says how a run ended.

It is "finished" if all its trials were played, and "stalled" if one trial lasted too long. It is "crashed" if a player
raised an exception, left or lost its process, and "hung" if a player stopped answering.
"""
Role = Literal["bot", "opponent"]
"""A `Role` names one of a run's two sides: the "bot" that is being scored, or its "opponent"."""
ROLES: tuple[Role, Role] = ("bot", "opponent")
Joiner = TypeVar("Joiner")
DEFAULT_TEAM_SIZE, LARGEST_TEAM, MOST_PLAYERS = 3, 8, 16


SCHEDULE_KEYS = ("world", "against", "map")


@dataclass(frozen=True)
class Stage:
    """A `Stage` is the trials of a run from one scheduled change to the next.

    Attributes:
        first: The stage's first trial, counted from 1.
        last: The stage's last trial.
        world: The name of its world.
        damage: The factor by which that world's damage is multiplied, by weapon.
        against: Its opponent. This is empty for the one with which the run began.
        map: Its map. This is empty for the one on which the run began.
    """

    first: int
    last: int
    world: str = STOCK
    damage: Mapping[str, float] = field(default_factory=dict)
    against: str = ""
    map: str = ""


@dataclass(frozen=True)
class RunPlan:
    """A `RunPlan` describes one run that is to be played. Write your own, or make them in pairs with `plan_runs`.

    Attributes:
        map: The name of a bundled map, or a map's file. On a live server it is one of the server's maps, or "" for the
            one that is loaded.
        seed: The arena's seed.
        side: This is 0 if the bot joins before its opponent and is red, and 1 if it joins after and is blue.
        bot_seed: The seed with which the bot is made.
        opponent_seed: The seed with which the opponent is made.
        trials: The number of trials. A trial ends at a death, or in capture the flag at a capture.
        damage: The factors by which weapons' damage is multiplied from a trial on, as in `{26: {"rocket_launcher":
            0.2}}`. Trials count from 1, and each entry replaces all earlier factors.
        stall_seconds: The game seconds without the end of a trial after which the run has stalled, and is ended.
        game: The game type: "deathmatch", "team-deathmatch" or "capture-the-flag".
        team_size: The number of copies of its bot that each side has in a team game.
        world: The name from which, with `seed`, the figures of weapons and items are drawn. The world "stock" has the
            game's own figures.
        schedule: The `world`, the opponent (`against`) or the `map` from a trial on, as in `{26: {"world": "B"}}`.
    """

    map: str
    seed: int = 0
    side: int = 0
    bot_seed: int = 1
    opponent_seed: int = 2
    trials: int = 25
    damage: Mapping[int, Mapping[str, float]] = field(default_factory=dict)
    stall_seconds: float = 600.0
    game: Game = "deathmatch"
    team_size: int = 1
    world: str = STOCK
    schedule: Mapping[int, Mapping[str, str]] = field(default_factory=dict)

    def stages(self) -> list[Stage]:
        """Return the run's stages. There is only one unless `schedule` or `damage` has a change."""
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
        """This is true if the plan has another world, a schedule or scaled damage, which a live server cannot give."""
        return self.world.lower() != STOCK or bool(self.schedule) or any(self.damage.values())

    def restarted_at(self, trial: int) -> "RunPlan":
        """Return the plan of the new match that a change of opponent or map starts at `trial`. It has its own seed."""
        return self if trial == 1 else replace(self, seed=_derive(self.seed, trial, "stage"))

    @property
    def trial_ending_words(self) -> str:
        """These words say what somebody does to end a trial, for messages: "died" or "captured a flag"."""
        return "captured a flag" if self.game == "capture-the-flag" else "died"

    def in_join_order(self, players: Iterable[Joiner]) -> list[Joiner]:
        """Return `players`, which are given by seat, in the order in which they join the match."""
        return list(players)[:: -1 if self.side else 1]

    def seed_of(self, seat: int) -> int:
        """Return the seed of the bot in `seat`. Seat 0 is the bot's and seat 1 its opponent's; others get new seeds."""
        seed = (self.bot_seed, self.opponent_seed)[seat % 2]
        return _derive(seed, seat, "seat") if seat > 1 else seed

    def team_of(self, seat: int) -> int | None:
        """Return the team of the player in `seat`: 0 for red, 1 for blue, or None in a deathmatch."""
        return None if self.game == "deathmatch" else (seat + self.side) % 2


def role_of(seat: int) -> Role:
    """Return the side that a seat belongs to. Seats are numbered from 0, and the two sides take them in turn."""
    return ROLES[seat % 2]


def team_size_for(game: Game, given: int | None) -> int:
    """Return the number of players on each side, or raise `UsageError` if the `given` number does not fit the game."""
    if game not in get_args(Game):
        raise UsageError(f"There is no game {game!r}. Choose from {', '.join(get_args(Game))}.")
    if game == "deathmatch" and given not in (None, 1):
        raise UsageError("A deathmatch has no teams. Choose the game team-deathmatch or capture-the-flag.")
    if given is not None and not (isinstance(given, int) and 1 <= given <= LARGEST_TEAM):
        raise UsageError(f"A team has from 1 to {LARGEST_TEAM} players, not {given!r}.")
    return given or (1 if game == "deathmatch" else DEFAULT_TEAM_SIZE)


class TrialDetail(TypedDict):
    """A `TrialDetail` is a dictionary of what happened in one trial, apart from its outcome.

    Attributes:
        dealt: The points of damage that the bot, or its team, did to enemies, as the server's HIT lines report them.
        taken: The points of damage that the bot, or its team, took from any cause.
        weapon: The key of the weapon that ended the trial, or the name of another cause, such as `Fell` or `Capture`.
        memory_sizes: The size of each of the bot's memories as the trial ended, by the memory's name.
        opponent_memory_sizes: The size of each of the opponent's memories as the trial ended.
        opponent_dealt: The points of damage that the opponent's side did. This key is absent in a free-for-all.
        opponent_taken: The points of damage that the opponent's side took. This key is absent in a free-for-all.
        measures: The mean of the values that the bot, or its team, gave to `Bot.measure` under each name. This key is
            absent if it measured nothing.
        opponent_measures: The mean of the values that the opponent's side measured under each name, if it measured any.
    """

    dealt: int
    taken: int
    weapon: str
    memory_sizes: dict[str, int]
    opponent_memory_sizes: dict[str, int]
    opponent_dealt: NotRequired[int]
    opponent_taken: NotRequired[int]
    measures: NotRequired[dict[str, float]]
    opponent_measures: NotRequired[dict[str, float]]


class Conditions(TypedDict):
    """A `Conditions` is a dictionary of the settings that the arena gave one side, and how promptly it played.

    Attributes:
        skill: The skill with which the server aims for the side, from 0 to 7.
        accuracy: The accuracy with which the server aims for it, from 0 to 1.
        lead: Whether the server aims its projectiles ahead of a moving target.
        vision_time: The game seconds between two of its batches.
        delay: The median game seconds from a batch to its answer, or None if it never answered.
    """

    skill: float
    accuracy: float
    lead: bool
    vision_time: float
    delay: float | None


class StageRecord(TypedDict):
    """A `StageRecord` is a dictionary of what one stage of a run was like, for the weapons and items on its map.

    Attributes:
        first: The stage's first trial, counted from 1.
        world: The name of its world.
        map: The name of its map.
        opponent: The label of its opponent. This is empty in a free-for-all.
        damage: The factor by which each weapon's damage differed from the game's.
        amounts: The points, rounds or seconds that each kind of pickup gave.
        return_seconds: The game seconds that each kind of pickup took to return.
        learned: For "bot" and "opponent", the `weapons` and `items` of that side's `knowledge()` as the stage ended.
    """

    first: int
    world: str
    map: str
    opponent: str
    damage: dict[str, float]
    amounts: dict[str, int]
    return_seconds: dict[str, float]
    learned: dict[Role, dict[str, Any]]


@dataclass
class Run:
    """A `Run` is a series of trials that has been played, as the bot's side saw it.

    Attributes:
        seed: The arena's seed.
        map: The name of the map on which the run began.
        side: This is 0 if the bot joined before its opponent and was red, and 1 if it joined after and was blue.
        server: This is "arena" if the run was played in MemBot's arena, and "game" if on the real game's server.
        status: How the run ended: "finished", "stalled", "crashed" or "hung".
        detail: The reason why the run did not finish, such as a traceback. It is empty if the run finished.
        outcomes: For each trial, +1 if the bot's side won it and -1 if the other side did. In a free-for-all it is the
            bot's frags in that trial: 1, 0 or -1.
        trial_ends: For each trial, the game seconds from the start of the run to the end of that trial.
        game_seconds: The length of the whole run, in game seconds.
        knowledge: What the bot's `knowledge()` returned at the end.
        opponent_knowledge: What the opponent's `knowledge()` returned at the end.
        detected: For each change in the world that the bot detected, the number of trials that had ended by then.
        recording: The path of the run's recording within the results folder, if it was recorded.
        viewer: The path of a page that plays the recording, within the results folder, if one was made.
        forfeited_by: The side that crashed, hung or left: "bot" or "opponent". It is None if neither did, or if the
            failure was not a side's own.
        trial_details: The damage, the weapon and the measures of each trial. Runs saved by MemBot 0.1.0 have none.
        conditions: Each side's settings and delay, in a run that a program or a person took part in.
        unfair: The reason why the run was not fair. It is empty for a fair run.
        output: The end of what each side printed, if it is a program. Once the run is saved in a results folder, this
            has the path of the file that holds that text.
        free_for_all: Whether the run was part of a free-for-all.
        trials_before_failure: The number of trials that had ended when a free-for-all failed for this bot, which then
            keeps none of their outcomes. It is otherwise None.
        last_opponent: The label of the opponent as the run ended, if a schedule had changed it.
        stages: A record of each stage that was begun, if the run had a schedule, scaled damage or another world than
            the stock one.
    """

    seed: int
    map: str
    side: int
    server: ServerKind = "arena"
    status: Status = "finished"
    detail: str = ""
    outcomes: list[int] = field(default_factory=list)
    trial_ends: list[float] = field(default_factory=list)
    game_seconds: float = 0.0
    knowledge: dict[str, Any] = field(default_factory=dict)
    opponent_knowledge: dict[str, Any] = field(default_factory=dict)
    detected: list[int] = field(default_factory=list)
    recording: str | None = None
    viewer: str | None = None
    forfeited_by: Role | None = None
    trial_details: list[TrialDetail] = field(default_factory=list)
    conditions: dict[Role, Conditions] = field(default_factory=dict)
    unfair: str = ""
    output: dict[Role, str] = field(default_factory=dict)
    free_for_all: bool = False
    trials_before_failure: int | None = None
    last_opponent: str = ""
    stages: list[StageRecord] = field(default_factory=list)

    @property
    def score(self) -> int:
        """This is the sum of the outcomes. It leaves out forfeited trials, which `Pairing.scores` counts."""
        return sum(self.outcomes)

    def culprit(self, bot: str, opponent: str) -> str:
        """Return the label of the side that forfeited, given the labels of the `bot` and of its first `opponent`."""
        return bot if self.forfeited_by == "bot" else self.last_opponent or opponent


Progress = Callable[[Run], None]
"""A `Progress` is a function that is called with the run so far, several times a second unless the run has hung."""


def plan_runs(runs: int, maps: Sequence[str], seed: int = 0, **shared: Any) -> list[RunPlan]:
    """Plan runs in pairs. The two runs of a pair share a map and seeds, and swap sides.

    A bot's seed goes with its role, and not with its side. Otherwise a bot that played itself would play the same match
    twice, and score 0 whatever was wrong with the comparison.

    Args:
        runs: The number of runs.
        maps: The maps, which the pairs take in turn.
        seed: The seed from which all the runs' seeds are derived.
        **shared: Other fields of `RunPlan`, which all the runs share, such as `trials=50`.

    Returns:
        A plan for each run, which `play_duel` can play.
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
    """Derive a seed by hashing, so that comparisons with neighbouring seeds share no runs."""
    return int.from_bytes(hashlib.sha256(f"{seed} {pair} {role}".encode()).digest()[:4]) >> 1
