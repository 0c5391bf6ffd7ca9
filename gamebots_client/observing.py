"""These are the commands that only the observer port takes. They choose a player to follow and what is sent about it.

The observer port also takes `Ready`, `Password`, `Ping`, `Quit`, `GetNavPoints`, `GetItems` and `GetItemClasses` from
`gamebots_client.commands`, and `GetPlayers` from `gamebots_client.control`.
"""

from msgspec import field

from gamebots_client.wire import Command, Ref


class Follow(Command, tag="INIT", frozen=True):
    """`INIT` follows the first player who has the given id or name. One `Self` answers it, and then batches begin.

    Attributes:
        id: The player's id, in any letter case.
        name: The player's name, in any letter case.
    """

    id: Ref | None = None
    name: str | None = None


class StopFollowing(Command, tag="DISC", frozen=True):
    """`DISC` stops following the player, and leaves the connection open."""


class Configure(Command, tag="CONF", frozen=True):
    """`CONF` sets how often batches come and what they hold. At first everything is sent. No answer comes.

    Attributes:
        update_time: The game seconds between two batches. The default is 1.
        game: Whether batches hold `GameInfo`.
        body: Whether batches hold `Self` and `Carried`.
        see: Whether batches hold what the player sees: `Player`, `Item`, `NavPoint`, `Mover`, `Projectile` and
            `Vehicle`.
        special: Whether batches hold the game's objectives: `Flag`, `Bomb` and `DominationPoint`.
        all: One value for all of `game`, `body`, `see` and `special`.
        events: Whether events are sent. Without them, `Projectile` and `Vehicle` are not sent either.
    """

    update_time: float | None = None
    game: bool | None = None
    body: bool | None = field(default=None, name="Self")
    see: bool | None = None
    special: bool | None = None
    all: bool | None = None
    events: bool | None = field(default=None, name="Async")


class GetGame(Command, tag="GAME", frozen=True):
    """`GAME` asks for the `GameInfo` at once."""


class GetSelf(Command, tag="SELF", frozen=True):
    """`SELF` asks at once for the followed player's `Self` and for what the player carries."""


class GetSeen(Command, tag="SEE", frozen=True):
    """`SEE` asks at once for what the followed player sees."""


class GetSpecial(Command, tag="SPECIAL", frozen=True):
    """`SPECIAL` asks at once for the game's objectives: flags, the ball and control points."""


class GetAll(Command, tag="ALL", frozen=True):
    """`ALL` asks at once for all that `GetSelf`, `GetSeen` and `GetSpecial` give."""
