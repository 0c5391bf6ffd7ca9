"""What the server reports between batches."""

from msgspec import field

from gamebots_client.wire import ORIGIN, Message, Ref, Rot, Vec


class Spawned(Message, tag="SPW", frozen=True):
    """A new body, with nothing carried over."""


class Damaged(Message, tag="DAM", frozen=True):
    """`instigator` is given only when the attacker is within the view cone."""

    damage: int
    damage_type: Ref = ""
    flaming: bool = False
    caused_by_world: bool = False
    direct_damage: bool = False
    bullet_hit: bool = False
    vehicle_hit: bool = False
    instigator: Ref | None = None


class Hit(Message, tag="HIT", frozen=True):
    """We hurt `id`, which may be ourselves. Missing for the killing blow on a human or a built-in bot."""

    id: Ref
    damage: int
    damage_type: Ref = ""
    weapon_name: str = ""
    flaming: bool = False
    direct_damage: bool = False
    bullet_hit: bool = False
    vehicle_hit: bool = False


class Died(Message, tag="DIE", frozen=True):
    """Our own death. `killer` is empty if the world did it."""

    killer: Ref = ""
    damage_type: Ref = ""
    death_string: str = ""
    flaming: bool = False
    caused_by_world: bool = False
    direct_damage: bool = False
    bullet_hit: bool = False
    vehicle_hit: bool = False


class Killed(Message, tag="KIL", frozen=True):
    """The death of another player, `id`, anywhere on the map."""

    id: Ref
    killed_pawn: str = ""
    killer: Ref = ""
    damage_type: Ref | None = None
    death_string: str | None = None
    flaming: bool | None = None
    caused_by_world: bool | None = None
    direct_damage: bool | None = None
    bullet_hit: bool | None = None
    vehicle_hit: bool | None = None


class InventoryAdded(Message, tag="AIN", frozen=True):
    """A first weapon of its class, or ammunition for one that we lack. Only the observer port describes the weapon."""

    id: Ref
    type: Ref
    pickup_type: Ref = ""
    sniping: bool | None = None
    melee: bool | None = None
    primary_initial_ammo: int | None = None
    max_primary_ammo: int | None = None
    secondary_initial_ammo: int | None = None
    max_secondary_ammo: int | None = None


class PickedUp(Message, tag="IPK", frozen=True):
    """`amount` is nominal, not what was gained."""

    type: Ref
    id: Ref = ""
    inventory_id: Ref = ""
    location: Vec = ORIGIN
    amount: int = 0
    dropped: bool = False
    amount_sec: int | None = None


class WeaponPutAway(Message, tag="WUP", frozen=True):
    id: Ref
    primary_ammo: int
    inventory_type: Ref = ""
    secondary_ammo: int | None = None


class WeaponChanged(Message, tag="CWP", frozen=True):
    id: Ref
    primary_ammo: int = 0
    secondary_ammo: int = 0
    type: Ref = ""


class InventoryLost(Message, tag="LIN", frozen=True):
    id: Ref = ""


class WeaponThrown(Message, tag="THROWN", frozen=True):
    id: Ref = ""


class Joined(Message, tag="JOIN", frozen=True):
    id: Ref
    name: str = ""


class Left(Message, tag="LEFT", frozen=True):
    id: Ref
    name: str = ""


class TeamChanged(Message, tag="TEAMCHANGE", frozen=True):
    id: Ref | None = None
    success: bool = False
    desired_team: int = 0


class HitWall(Message, tag="WAL", frozen=True):
    id: Ref = ""
    normal: Vec = ORIGIN
    location: Vec = ORIGIN


class Bumped(Message, tag="BMP", frozen=True):
    id: Ref = ""
    location: Vec = ORIGIN


class Touched(Message, tag="TCH", frozen=True):
    id: Ref = ""
    location: Vec = ORIGIN
    rotation: Rot = (0, 0, 0)


class Triggered(Message, tag="TRG", frozen=True):
    actor: Ref = ""
    event_instigator: Ref = ""


class AtLedge(Message, tag="FAL", frozen=True):
    fell: bool = False
    location: Vec = ORIGIN


class Landed(Message, tag="LAND", frozen=True):
    hit_normal: Vec = ORIGIN


class VolumeChanged(Message, tag="VCH", frozen=True):
    id: Ref = ""
    zone_velocity: Vec = ORIGIN
    zone_gravity: Vec = ORIGIN
    ground_friction: float = 0.0
    fluid_friction: float = 0.0
    terminal_velocity: float = 0.0
    water_volume: bool = False
    pain_causing: bool = False
    destructive: bool = False
    damage_per_sec: float = 0.0
    damage_type: Ref = ""
    no_inventory: bool = False
    move_projectiles: bool = False
    neutral_zone: bool = False


class ZoneChanged(Message, tag="ZCB", frozen=True):
    id: Ref = ""


class Chat(Message, tag="VMS", frozen=True):
    id: Ref = ""
    name: str = ""
    control_server: bool = False
    text: str = ""


class TeamChat(Message, tag="VMT", frozen=True):
    """Private messages too, whose text starts with `Private:`."""

    id: Ref = ""
    name: str = ""
    control_server: bool = False
    text: str = ""


class ControlMessage(Message, tag="CTRLMSG", frozen=True):
    type: str = ""
    ps1: str | None = field(default=None, name="PS1")
    ps2: str | None = field(default=None, name="PS2")
    ps3: str | None = field(default=None, name="PS3")
    pi1: int | None = field(default=None, name="PI1")
    pi2: int | None = field(default=None, name="PI2")
    pi3: int | None = field(default=None, name="PI3")
    pf1: float | None = field(default=None, name="PF1")
    pf2: float | None = field(default=None, name="PF2")
    pf3: float | None = field(default=None, name="PF3")
    pb1: bool | None = field(default=None, name="PB1")
    pb2: bool | None = field(default=None, name="PB2")
    pb3: bool | None = field(default=None, name="PB3")


class Paused(Message, tag="PAUSED", frozen=True):
    pass


class Resumed(Message, tag="RESUMED", frozen=True):
    pass


class GameRestart(Message, tag="GAMERESTART", frozen=True):
    """Comes twice: `started` before everyone dies and returns, `finished` after."""

    started: bool | None = None
    finished: bool | None = None


class MapChange(Message, tag="MAPCHANGE", frozen=True):
    map_name: str = ""


class Finished(Message, tag="FIN", frozen=True):
    """The match is over, or we were removed. The socket may stay open, and the last KIL may follow."""


class VehicleEntered(Message, tag="ENTERED", frozen=True):
    id: Ref = ""
    type: Ref = ""
    location: Vec = ORIGIN


class VehicleLocked(Message, tag="LOCKED", frozen=True):
    id: Ref = ""
    type: Ref = ""
    location: Vec = ORIGIN


class Soaked(Message, tag="SOAKED", frozen=True):
    problem: str = ""


class PlayerInput(Message, tag="PLI", frozen=True):
    id: Ref = ""
    key: int = 0
    dialog_id: str | None = None


class KeyEvent(Message, tag="KEYEVENT", frozen=True):
    player_id: Ref = ""
    player_name: str = ""
    key: str = ""
    action: str = ""
    view_target: Ref | None = None


class Selected(Message, tag="SEL", frozen=True):
    player_id: Ref = ""
    player_name: str = ""
    object_id: Ref = ""
    object_location: Vec | None = None
    object_hit_location: Vec | None = None
