"""Greetings and the export that describes the map."""

from msgspec import field

from gamebots_client.wire import Message, Ref, Rot, Vec


class HelloBot(Message, tag="HELLO_BOT", frozen=True):
    """The bot port's greeting."""

    server_full: bool | None = None


class HelloControl(Message, tag="HELLO_CONTROL_SERVER", frozen=True):
    """The control port's greeting."""


class PasswordNeeded(Message, tag="PASSWORD", frozen=True):
    """The answer to READY when the server has a password."""

    blocked_by_ip: str = field(default="", name="BlockedByIP")


class PasswordAccepted(Message, tag="PASSWDOK", frozen=True):
    """The export follows with no second READY."""


class PasswordRejected(Message, tag="PASSWDWRONG", frozen=True):
    """The server closes the socket next."""


class HandshakeStart(Message, tag="SHS", frozen=True):
    """Opens the export."""


class HandshakeEnd(Message, tag="EHS", frozen=True):
    """Closes the export. Any block before it may be switched off."""


class GameInfo(Message, tag="NFO", frozen=True):
    """Also comes after every pause and resumption."""

    gametype: str = ""
    weapon_stay: bool = False
    game_paused: bool = False
    bots_paused: bool = False
    level: str = ""
    frag_limit: int | None = None
    time_limit: int | None = None
    goal_team_score: int | None = None
    max_teams: int | None = None
    max_team_size: int | None = None
    red_base_location: Vec | None = None
    blue_base_location: Vec | None = None
    first_dom_point_location: Vec | None = None
    second_dom_point_location: Vec | None = None
    factory_location: Vec | None = None
    factory_radius: float | None = None
    disperser_location: Vec | None = None
    disperser_radius: float | None = None
    factory_adrenaline_count: float | None = None
    factory_spawn_type: Ref | None = None


class MutatorsStart(Message, tag="SMUT", frozen=True):
    pass


class Mutator(Message, tag="MUT", frozen=True):
    id: Ref = ""
    name: str = ""


class MutatorsEnd(Message, tag="EMUT", frozen=True):
    pass


class ItemClassesStart(Message, tag="SITC", frozen=True):
    pass


class ItemClassesEnd(Message, tag="EITC", frozen=True):
    pass


class NavPointsStart(Message, tag="SNAV", frozen=True):
    pass


class LinksStart(Message, tag="SNGP", frozen=True):
    pass


class NavLink(Message, tag="INGP", frozen=True):
    """A one-way link from the NAV before it to the point `id`."""

    id: Ref
    flags: int = 0
    collision_r: int = 0
    collision_h: int = 0
    force_double_jump: bool | None = None
    calculated_gravity_z: float | None = None
    needed_jump: Vec | None = None
    never_impact_jump: bool | None = None
    no_low_grav: bool | None = None
    only_translocator: bool | None = None
    transloc_target_tag: str | None = None
    transloc_z_offset: float | None = None


class LinksEnd(Message, tag="ENGP", frozen=True):
    pass


class NavPointsEnd(Message, tag="ENAV", frozen=True):
    pass


class MoversStart(Message, tag="SMOV", frozen=True):
    pass


class MoversEnd(Message, tag="EMOV", frozen=True):
    pass


class ItemsStart(Message, tag="SINV", frozen=True):
    pass


class ItemsEnd(Message, tag="EINV", frozen=True):
    pass


class PlayersStart(Message, tag="SPLR", frozen=True):
    pass


class PlayersEnd(Message, tag="EPLR", frozen=True):
    pass


class Configured(Message, tag="CONFCH", frozen=True):
    """The answer to CONF, and the first answer to INIT."""

    id: Ref = ""
    bot_id: Ref = ""
    manual_spawn: bool = False
    auto_trace: bool = False
    invulnerable: bool = False
    name: str = ""
    speed_multiplier: float = 0.0
    rotation_rate: Rot = (0, 0, 0)
    vision_time: float = 0.0
    loc_update_multiplier: int = 0
    show_debug: bool = False
    show_focal_point: bool = False
    draw_trace_lines: bool = False
    synchronous_off: bool = False
    auto_pickup_off: bool = False
    sync_navpoints: bool = False
    vision_fov: float = field(default=0.0, name="VisionFOV")


class Initialised(Message, tag="INITED", frozen=True):
    """Our player id and the constants of our body."""

    bot_id: Ref
    health_start: int = 0
    health_full: int = 0
    health_max: int = 0
    adrenaline_start: int = 0
    adrenaline_max: int = 0
    shield_strength_start: int = 0
    shield_strength_max: int = 0
    max_multi_jump: int = 0
    damage_scaling: float = 0.0
    ground_speed: float = 0.0
    water_speed: float = 0.0
    air_speed: float = 0.0
    ladder_speed: float = 0.0
    accel_rate: float = 0.0
    jump_z: float = 0.0
    multi_jump_boost: int = 0
    max_fall_speed: float = 0.0
    dodge_speed_factor: float = 0.0
    dodge_speed_z: float = 0.0
    air_control: float = 0.0
