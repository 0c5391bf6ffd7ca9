"""The messages that only the observer port sends."""

from gamebots_client.wire import ORIGIN, Message, Ref, Rot, Vec


class HelloObserver(Message, tag="HELLO_OBSERVER", frozen=True):
    """The observer port's greeting."""


class UnknownPlayer(Message, tag="UNKNOWN PLAYER", frozen=True):
    """The answer to INIT when nobody has that id or name."""


class CannotFollow(Message, tag="ERROR", frozen=True):
    """The answer to INIT when the player is one of the game's own bots."""


class PlayerLost(Message, tag="LOST CHILD", frozen=True):
    """The followed player has left the match. The connection stays open."""


class Carried(Message, tag="MYINV", frozen=True):
    """One thing that the followed player carries. A batch lists them all."""

    id: Ref
    type: Ref
    current_ammo: int | None = None  # of a weapon
    current_alt_ammo: int | None = None
    amount: int | None = None  # of ammunition or armour


class StartedShooting(Message, tag="SHOOT", frozen=True):
    """A person has pressed a trigger, or a bot has sent SHOOT. The weapon need not have fired."""

    alt: bool = False


class StoppedShooting(Message, tag="STOPSHOOT", frozen=True):
    """A trigger has been released. For a bot, `alt` is always false."""

    alt: bool = False


class Jumped(Message, tag="JUMP", frozen=True):
    """A person has pressed the key, or a bot has sent JUMP. The body need not have left the ground."""

    double_jump: bool = False


class ComboAsked(Message, tag="COMBO", frozen=True):
    type: Ref = ""


class AdrenalineGained(Message, tag="ADG", frozen=True):
    amount: int = 0


class DominationPoint(Message, tag="DOM", frozen=True):
    id: Ref
    location: Vec = ORIGIN
    visible: bool = False
    controller: int = 255


class Vehicle(Message, tag="VEH", frozen=True):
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


# The markers round the lists that answer SELF, SEE, SPECIAL and ALL. The other lists have the export's markers.


class CarriedStart(Message, tag="SMYINV", frozen=True):
    pass


class CarriedEnd(Message, tag="EMYINV", frozen=True):
    pass


class ProjectilesStart(Message, tag="SPRJ", frozen=True):
    pass


class ProjectilesEnd(Message, tag="EPRJ", frozen=True):
    pass


class VehiclesStart(Message, tag="SVEH", frozen=True):
    pass


class VehiclesEnd(Message, tag="EVEH", frozen=True):
    pass


class FlagsStart(Message, tag="SFLG", frozen=True):
    pass


class FlagsEnd(Message, tag="EFLG", frozen=True):
    pass


class BombsStart(Message, tag="SBOM", frozen=True):
    pass


class BombsEnd(Message, tag="EBOM", frozen=True):
    pass


class DominationPointsStart(Message, tag="SDOM", frozen=True):
    pass


class DominationPointsEnd(Message, tag="EDOM", frozen=True):
    pass
