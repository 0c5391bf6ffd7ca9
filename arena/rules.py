"""The settings of a match, and the constants that several parts of the arena share."""

from dataclasses import dataclass

from mapdata.games import Game

RULES_VERSION = 3  # goes up with every change that can move a result

STEP = 0.05  # game seconds
INSTANT = 1e-6  # two times that are closer than this are the same
GAME_SECONDS_PER_SECOND = 1.1

MASS = 100.0  # of a body
CONE_DEGREES = 85.0  # in which a bot sees everything but players
ALL_ROUND = 300.0  # anything nearer counts as inside that cone


@dataclass(frozen=True, slots=True)
class FairPlay:
    """The aim and vision rate that a fair match gives every player, whatever INIT or CONF asks for.

    Such a match also closes the game's other ways to an advantage. A player cannot choose where or when it spawns,
    change its team, or ask where unseen players are or which items have been taken.
    """

    skill: float
    accuracy: float
    lead: bool
    vision_time: float


@dataclass(frozen=True, slots=True)
class Rules:
    """The defaults suit an unattended series: the match never ends, and nobody can cheat."""

    password: str | None = None
    max_players: int = 16
    weapon_stay: bool | None = None  # None: as the game ships, which is on in the team games
    goal_score: int = 0  # 0: no limit
    time_limit: int = 0  # minutes; 0: no limit
    allow_cheats: bool = False  # the commands that would give one bot an advantage, such as ADDINV
    game: Game = "deathmatch"
    fair_play: FairPlay | None = None  # None: each player gets what it asks for, as in the game

    def __post_init__(self) -> None:
        if self.weapon_stay is None:
            object.__setattr__(self, "weapon_stay", self.game != "deathmatch")
