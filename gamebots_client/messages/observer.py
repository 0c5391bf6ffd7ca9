"""These messages are sent only by the observer port, on which a client follows one player."""

from gamebots_client.wire import ORIGIN, Message, Ref, Rot, Vec


class HelloObserver(Message, tag="HELLO_OBSERVER", frozen=True):
    """`HELLO_OBSERVER` is the greeting with which the observer port opens a connection."""


class UnknownPlayer(Message, tag="UNKNOWN PLAYER", frozen=True):
    """`UNKNOWN PLAYER` answers `Follow` when no player has the id or name that was asked for."""


class CannotFollow(Message, tag="ERROR", frozen=True):
    """`ERROR` answers `Follow` when the player is one of the game's own bots, which cannot be observed."""


class PlayerLost(Message, tag="LOST CHILD", frozen=True):
    """`LOST CHILD` says that the followed player has left the match. The connection stays open."""


class Carried(Message, tag="MYINV", frozen=True):
    """`MYINV` describes one thing that the followed player carries. Each batch lists them all.

    Attributes:
        id: The id of the carried object.
        type: Its class, such as `XWeapons.FlakCannon`.
        current_ammo: For a weapon, the rounds left for the primary fire mode.
        current_alt_ammo: For a weapon, the rounds left for the alternate fire mode.
        amount: For ammunition or armour, how much of it is left.
    """

    id: Ref
    type: Ref
    current_ammo: int | None = None
    current_alt_ammo: int | None = None
    amount: int | None = None


class StartedShooting(Message, tag="SHOOT", frozen=True):
    """`SHOOT` says that the followed player has pressed a trigger. The weapon need not have fired.

    Attributes:
        alt: Whether it is the trigger of the alternate fire mode.
    """

    alt: bool = False


class StoppedShooting(Message, tag="STOPSHOOT", frozen=True):
    """`STOPSHOOT` says that the followed player has released a trigger.

    Attributes:
        alt: Whether it is the trigger of the alternate fire mode. For a bot this is always false.
    """

    alt: bool = False


class Jumped(Message, tag="JUMP", frozen=True):
    """`JUMP` says that the followed player has tried to jump. The body need not have left the ground.

    Attributes:
        double_jump: Whether the player tried a double jump.
    """

    double_jump: bool = False


class ComboAsked(Message, tag="COMBO", frozen=True):
    """`COMBO` says that the followed player has tried to start an adrenaline combo.

    Attributes:
        type: The combo's class, such as `XGame.ComboSpeed`.
    """

    type: Ref = ""


class AdrenalineGained(Message, tag="ADG", frozen=True):
    """`ADG` says that the followed player has gained adrenaline.

    Attributes:
        amount: The adrenaline that was gained.
    """

    amount: int = 0


class DominationPoint(Message, tag="DOM", frozen=True):
    """`DOM` describes a control point of double domination that the followed player can see.

    Attributes:
        id: The point's id.
        location: Where the point is, in uu.
        visible: Whether the point is in sight.
        controller: The team that holds the point, or 255 if neither does.
    """

    id: Ref
    location: Vec = ORIGIN
    visible: bool = False
    controller: int = 255


class Vehicle(Message, tag="VEH", frozen=True):
    """`VEH` describes a vehicle that the followed player can see.

    Attributes:
        id: The vehicle's id.
        location: Where the vehicle is, in uu.
        rotation: Which way it faces, in rotation units.
        velocity: Its velocity, in uu per game second.
        health: Its health.
        armor: Its armour.
        driver: The driver's id, or an empty string if it has none.
        team: The team that it belongs to, or 255 for none.
        team_locked: Whether only that team may enter it.
        type: The vehicle's class.
    """

    id: Ref
    location: Vec = ORIGIN
    rotation: Rot = (0, 0, 0)
    velocity: Vec = ORIGIN
    health: int = 0
    armor: int = 0
    driver: Ref = ""
    team: int = 255
    team_locked: bool = False
    type: Ref = ""


# These markers enclose the lists that answer SELF, SEE, SPECIAL and ALL. The other lists in those answers have the same
# markers as in the export.


class CarriedStart(Message, tag="SMYINV", frozen=True):
    """`SMYINV` marks the start of a list of `Carried` messages that an observer asked for."""


class CarriedEnd(Message, tag="EMYINV", frozen=True):
    """`EMYINV` marks the end of a list of `Carried` messages that an observer asked for."""


class ProjectilesStart(Message, tag="SPRJ", frozen=True):
    """`SPRJ` marks the start of a list of `Projectile` messages that an observer asked for."""


class ProjectilesEnd(Message, tag="EPRJ", frozen=True):
    """`EPRJ` marks the end of a list of `Projectile` messages that an observer asked for."""


class VehiclesStart(Message, tag="SVEH", frozen=True):
    """`SVEH` marks the start of a list of `Vehicle` messages that an observer asked for."""


class VehiclesEnd(Message, tag="EVEH", frozen=True):
    """`EVEH` marks the end of a list of `Vehicle` messages that an observer asked for."""


class FlagsStart(Message, tag="SFLG", frozen=True):
    """`SFLG` marks the start of a list of `Flag` messages that an observer asked for."""


class FlagsEnd(Message, tag="EFLG", frozen=True):
    """`EFLG` marks the end of a list of `Flag` messages that an observer asked for."""


class BombsStart(Message, tag="SBOM", frozen=True):
    """`SBOM` marks the start of a list of `Bomb` messages that an observer asked for."""


class BombsEnd(Message, tag="EBOM", frozen=True):
    """`EBOM` marks the end of a list of `Bomb` messages that an observer asked for."""


class DominationPointsStart(Message, tag="SDOM", frozen=True):
    """`SDOM` marks the start of a list of `DominationPoint` messages that an observer asked for."""


class DominationPointsEnd(Message, tag="EDOM", frozen=True):
    """`EDOM` marks the end of a list of `DominationPoint` messages that an observer asked for."""
