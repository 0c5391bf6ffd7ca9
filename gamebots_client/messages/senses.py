"""What a batch holds. NAV, INV, MOV and PLR are in the export too, with other keys."""

from msgspec import field

from gamebots_client.wire import ORIGIN, Message, Ref, Rot, Vec


class BatchStart(Message, tag="BEG", frozen=True):
    time: float


class BatchEnd(Message, tag="END", frozen=True):
    time: float


class Score(Message, tag="PLS", frozen=True):
    """Comes in one batch of five."""

    id: Ref
    score: int = 0
    deaths: int = 0


class TeamScore(Message, tag="TES", frozen=True):
    id: Ref = ""
    team: int = 255
    score: int = 0


class Self(Message, tag="SLF", frozen=True):
    """Our own body. `bot_id` is our player id; `weapon` is the id of a carried weapon, not its class."""

    location: Vec
    health: int = 0  # the observer port leaves it out for a dead player
    id: Ref = ""
    bot_id: Ref = ""
    vehicle: bool = False
    rotation: Rot = (0, 0, 0)
    velocity: Vec = ORIGIN
    name: str = ""
    team: int = 255
    weapon: Ref = ""
    shooting: bool = False
    armor: int = 0
    small_armor: int = 0
    adrenaline: int = 0
    crouched: bool = False
    walking: bool = False
    floor_location: Vec = ORIGIN
    floor_normal: Vec = ORIGIN
    combo: Ref = ""
    u_damage_time: float = 0.0
    primary_ammo: int = 0
    secondary_ammo: int = 0
    alt_firing: bool | None = None


class Player(Message, tag="PLR", frozen=True):
    """A living player in sight. `weapon` is a class; `firing` is 0, 1 (primary) or 2 (alternate)."""

    id: Ref
    spectator: bool = False
    rotation: Rot | None = None
    location: Vec | None = None
    velocity: Vec | None = None
    name: str = ""
    team: int = 255
    crouched: bool | None = None
    weapon: Ref | None = None
    firing: int | None = None
    jmx: str | None = None


class Item(Message, tag="INV", frozen=True):
    """In a batch, a pickup that can be taken now. In the export, one that may or may not be there."""

    id: Ref
    location: Vec
    type: Ref
    amount: int = 0
    visible: bool = False
    dropped: bool = False
    nav_point_id: Ref | None = None


class Mover(Message, tag="MOV", frozen=True):
    """A lift or a door."""

    id: Ref
    location: Vec
    visible: bool | None = None
    damage_trig: bool = False
    type: Ref = ""
    is_moving: bool = False
    velocity: Vec = ORIGIN
    move_time: float = 0.0
    open_time: float = 0.0
    state: str = ""
    base_pos: Vec | None = None
    base_rot: Rot | None = None
    delay_time: float | None = None
    nav_point_marker: Ref | None = None


class Projectile(Message, tag="PRJ", frozen=True):
    id: Ref
    location: Vec
    impact_time: float = 0.0
    direction: Vec = ORIGIN
    speed: float = 0.0
    velocity: Vec = ORIGIN
    origin: Vec = ORIGIN
    damage_radius: float = 0.0
    type: Ref = ""


class NavPoint(Message, tag="NAV", frozen=True):
    """In a batch, only item spots (`item_spawned`) and lift centres."""

    id: Ref
    location: Vec | None = None
    visible: bool | None = None
    dom_point: bool | None = None
    dom_point_controller: int | None = None
    inv_spot: bool | None = None
    item: Ref | None = None
    item_class: Ref | None = None
    item_spawned: bool | None = None
    player_start: bool | None = None
    team_number: int | None = None
    door: bool | None = None
    mover: Ref | None = None
    lift_center: bool | None = None
    lift_offset: Vec | None = None
    lift_exit: bool | None = None
    lift_jump_exit: bool | None = None
    no_double_jump: bool | None = None
    ai_marker: bool | None = field(default=None, name="AIMarker")
    rotation: Rot | None = None
    roaming_spot: bool | None = None
    sniping_spot: bool | None = None
    prefered_weapon: Ref | None = None
    jump_spot: bool | None = None
    jump_dest: bool | None = None
    jump_pad: bool | None = None
    teleporter: bool | None = None


class Bomb(Message, tag="BOM", frozen=True):
    id: Ref = ""
    state: str = ""
    visible: bool = False
    location: Vec | None = None
    holder: Ref | None = None


class Flag(Message, tag="FLG", frozen=True):
    """A team's flag. Its `state` is `home`, `held` or `dropped`, in any letter case."""

    id: Ref = ""
    team: int = 255
    state: str = ""
    visible: bool | None = None
    location: Vec | None = None
    holder: Ref | None = None


class Noise(Message, tag="HRN", frozen=True):
    """`rotation` is in the world's frame. The source may be our own body.

    The observer port sends it between batches, and with no `distance`.
    """

    rotation: Rot
    distance: float | None = None
    source: Ref = ""
    type: Ref = ""


class PickupNoise(Message, tag="HRP", frozen=True):
    """A sound from a pickup of class `type`."""

    rotation: Rot
    distance: float | None = None
    source: Ref = ""
    type: Ref = ""


class AutoTraceRay(Message, tag="ATR", frozen=True):
    id: str = ""
    start: Vec = field(default=ORIGIN, name="From")
    end: Vec = field(default=ORIGIN, name="To")
    fast_trace: bool = False
    floor_correction: bool = False
    result: bool = False
    hit_normal: Vec = ORIGIN
    hit_location: Vec = ORIGIN
    trace_actors: bool = False
    hit_id: Ref = ""


class Update(Message, tag="UPD", frozen=True):
    """Our position between batches. Not every server sends it."""

    loc: Vec
    rot: Rot = (0, 0, 0)
    vel: Vec = ORIGIN
