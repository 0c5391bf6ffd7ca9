"""This module has the settings of a match, and the constants that several parts of the arena share."""

from dataclasses import dataclass

from mapdata.games import Game

RULES_VERSION = 3
"""This is the version of the arena's rules. It goes up with every change that can alter a match's result."""

STEP = 0.05
"""This is the length of one step of the arena, in game seconds."""
INSTANT = 1e-6  # two times that are closer than this are the same
GAME_SECONDS_PER_SECOND = 1.1

MASS = 100.0  # a body's mass, by which a hit's momentum is divided to give its push
CONE_DEGREES = 85.0  # the width of the view cone, in which a bot sees everything but players
ALL_ROUND = 300.0  # in uu; anything nearer counts as inside the view cone


@dataclass(frozen=True, slots=True)
class FairPlay:
    """`FairPlay` gives every player the same aim and the same rate of batches, whatever it asks for.

    A match with it also closes the game's other ways to an advantage. A player cannot choose where or when it spawns,
    change its team, or ask where unseen players are or which items have been taken.

    Attributes:
        skill: How well the server aims for every bot, from 0 to 7.
        accuracy: A number from 0 to 1 that is added to the skill in working out the aim error.
        lead: Whether the server aims projectiles ahead of a moving target.
        vision_time: The game seconds between two batches.
    """

    skill: float
    accuracy: float
    lead: bool
    vision_time: float


@dataclass(frozen=True, slots=True)
class Rules:
    """`Rules` holds the settings of a match.

    The defaults suit an unattended series: the match never ends, and nobody can cheat.

    Attributes:
        password: The password that clients must give, or None if they need none.
        max_players: The most connections that the bot port takes at once.
        weapon_stay: Whether a weapon stays on the map when a player picks it up. None gives the game's default, which
            is on in the team games and off in a deathmatch.
        goal_score: The score at which a player or team wins the match, or 0 for no limit.
        time_limit: The length of the match in real minutes, or 0 for no limit. At the normal speed a real minute is 66
            game seconds. A tied match goes on until somebody leads.
        allow_cheats: Whether to obey the commands that would give one bot an advantage, such as `ADDINV`.
        game: The game type: `deathmatch`, `team-deathmatch` or `capture-the-flag`.
        fair_play: The aim and the rate of batches that every player gets. With None, each gets what it asks for, as in
            the real game.
    """

    password: str | None = None
    max_players: int = 16
    weapon_stay: bool | None = None
    goal_score: int = 0
    time_limit: int = 0
    allow_cheats: bool = False
    game: Game = "deathmatch"
    fair_play: FairPlay | None = None

    def __post_init__(self) -> None:
        if self.weapon_stay is None:
            object.__setattr__(self, "weapon_stay", self.game != "deathmatch")
