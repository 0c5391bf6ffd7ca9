"""These messages make up the handshake: the greetings, the password exchange and the export.

The export is the server's description of the match and the map. Each of its lists comes between two marker messages.
"""

from msgspec import field

from gamebots_client.wire import Message, Ref, Rot, Vec


class HelloBot(Message, tag="HELLO_BOT", frozen=True):
    """`HELLO_BOT` is the greeting with which the bot port opens a connection.

    Attributes:
        server_full: True if the server has no room for another player. It then closes the connection.
    """

    server_full: bool | None = None


class HelloControl(Message, tag="HELLO_CONTROL_SERVER", frozen=True):
    """`HELLO_CONTROL_SERVER` is the greeting with which the control port opens a connection."""


class PasswordNeeded(Message, tag="PASSWORD", frozen=True):
    """`PASSWORD` answers `Ready` when the server has a password. Reply with the `Password` command.

    Attributes:
        blocked_by_ip: The network address from which the password was set.
    """

    blocked_by_ip: str = field(default="", name="BlockedByIP")


class PasswordAccepted(Message, tag="PASSWDOK", frozen=True):
    """`PASSWDOK` says that the password was right. The export follows at once, with no second `Ready`."""


class PasswordRejected(Message, tag="PASSWDWRONG", frozen=True):
    """`PASSWDWRONG` says that the password was wrong. The server then closes the connection."""


class HandshakeStart(Message, tag="SHS", frozen=True):
    """`SHS` marks the start of the export, which is the server's description of the match and the map."""


class HandshakeEnd(Message, tag="EHS", frozen=True):
    """`EHS` marks the end of the export. It is always sent, while a server may leave out any of the lists."""


class GameInfo(Message, tag="NFO", frozen=True):
    """`NFO` describes the match. It is part of the export, and comes again whenever a pause begins or ends.

    The fields from `frag_limit` on are None in the game types that do not use them.

    Attributes:
        gametype: The game type, such as `BotDeathMatch`, `BotTeamGame` or `BotCTFGame`.
        weapon_stay: Whether a weapon stays on the map when a player picks it up.
        game_paused: Whether the whole game is paused.
        bots_paused: Whether the bots are paused.
        level: The name of the map.
        frag_limit: The score that wins a deathmatch, or 0 if there is no limit.
        time_limit: In a deathmatch, the length of the match in minutes, or 0 if there is no limit. In a team game, the
            seconds that remain.
        goal_team_score: The score that wins a team game.
        max_teams: The number of teams.
        max_team_size: The intended limit on a team's players. The server does not enforce it.
        red_base_location: Where the red flag's base is in capture the flag, in uu.
        blue_base_location: Where the blue flag's base is in capture the flag, in uu.
        first_dom_point_location: Where the first control point is in double domination, in uu.
        second_dom_point_location: Where the second control point is in double domination, in uu.
        factory_location: Where the factory is, in uu. Only the game type `BotScenario` has one. It trades an item for a
            bot's adrenaline.
        factory_radius: How near a bot must be to use the factory, in uu.
        disperser_location: Where the disperser of `BotScenario` is, in uu. It acts on players who carry the damage
            amplifier.
        disperser_radius: How far the disperser reaches, in uu.
        factory_adrenaline_count: The adrenaline that one use of the factory costs.
        factory_spawn_type: The class of the pickup that the factory makes.
    """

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
    """`SMUT` marks the start of the list of `Mutator` messages."""


class Mutator(Message, tag="MUT", frozen=True):
    """`MUT` names one of the server's mutators, which are add-ons that change the rules of the game.

    Attributes:
        id: The mutator's id.
        name: The mutator's name. MemBot's arena identifies itself by one named `MemBotArena`.
    """

    id: Ref = ""
    name: str = ""


class MutatorsEnd(Message, tag="EMUT", frozen=True):
    """`EMUT` marks the end of the list of `Mutator` messages."""


class ItemClassesStart(Message, tag="SITC", frozen=True):
    """`SITC` marks the start of the list of `ItemClass` messages."""


class ItemClassesEnd(Message, tag="EITC", frozen=True):
    """`EITC` marks the end of the list of `ItemClass` messages."""


class NavPointsStart(Message, tag="SNAV", frozen=True):
    """`SNAV` marks the start of the list of `NavPoint` messages, each of which is followed by its links."""


class LinksStart(Message, tag="SNGP", frozen=True):
    """`SNGP` marks the start of the `NavLink` messages that leave the latest `NavPoint`."""


class NavLink(Message, tag="INGP", frozen=True):
    """`INGP` describes a one-way link of the navigation graph, which leaves the `NavPoint` that was sent before it.

    The fields from `force_double_jump` on are sent only for a link that ends at the destination of a jump.

    Attributes:
        id: The id of the navigation point at which the link ends. That point may not have been sent yet.
        flags: The sum of the bits that describe the link: 1 walk, 2 fly, 4 swim, 8 jump or drop, 16 door, 32 lift,
            teleporter or jump pad, 64 ladder, 128 forbidden by the map's author, 256 added by the map's author, and 512
            for players only.
        collision_r: The radius of the widest body that fits, in uu. A player's is 25.
        collision_h: The half-height of the tallest body that fits, in uu. A player's is 44.
        force_double_jump: Whether the link always needs a double jump.
        calculated_gravity_z: The gravity for which `needed_jump` was worked out, in uu per game second squared.
        needed_jump: The velocity at take-off that the link needs, in uu per game second. A link may have one although
            its jump bit is not set.
        never_impact_jump: Whether the game's own bots must not boost this jump with the shield gun.
        no_low_grav: Whether the link is not to be used in low gravity.
        only_translocator: Whether the link can be crossed only with the translocator, which a deathmatch lacks.
        transloc_target_tag: The tag of the object at which to throw the translocator's beacon.
        transloc_z_offset: How far above its target to aim the beacon, in uu.
    """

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
    """`ENGP` marks the end of one navigation point's `NavLink` messages."""


class NavPointsEnd(Message, tag="ENAV", frozen=True):
    """`ENAV` marks the end of the list of `NavPoint` messages."""


class MoversStart(Message, tag="SMOV", frozen=True):
    """`SMOV` marks the start of the list of `Mover` messages."""


class MoversEnd(Message, tag="EMOV", frozen=True):
    """`EMOV` marks the end of the list of `Mover` messages."""


class ItemsStart(Message, tag="SINV", frozen=True):
    """`SINV` marks the start of the list of `Item` messages."""


class ItemsEnd(Message, tag="EINV", frozen=True):
    """`EINV` marks the end of the list of `Item` messages."""


class PlayersStart(Message, tag="SPLR", frozen=True):
    """`SPLR` marks the start of the list of `Player` messages."""


class PlayersEnd(Message, tag="EPLR", frozen=True):
    """`EPLR` marks the end of the list of `Player` messages."""


class Configured(Message, tag="CONFCH", frozen=True):
    """`CONFCH` reports the bot's settings. It answers `Configure`, and is also the first answer to `Init`.

    Attributes:
        id: The bot's player id with `_CONFCH` appended.
        bot_id: The bot's player id.
        manual_spawn: Whether the bot stays dead until it sends `Respawn`.
        auto_trace: Whether each batch reports the rays that were added with `AddRay`.
        invulnerable: Whether the bot takes no damage.
        name: The bot's name.
        speed_multiplier: The factor by which the bot's running speed is multiplied.
        rotation_rate: How fast the bot turns in pitch, yaw and roll, in rotation units per game second.
        vision_time: The game seconds between two batches.
        loc_update_multiplier: How many `Update` messages the server aims to send for each batch.
        show_debug: Whether the game shows debugging information about the bot.
        show_focal_point: Whether the game draws a marker at the point that the bot looks at.
        draw_trace_lines: Whether the game draws the bot's rays.
        synchronous_off: Whether batches are switched off.
        auto_pickup_off: Whether the bot must send `Pick` to take an item that it touches.
        sync_navpoints: Whether batches include navigation points.
        vision_fov: The width of the bot's view cone, in degrees.
    """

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
    """`INITED` answers `Init` with the bot's player id and the constants of its body.

    Attributes:
        bot_id: The bot's player id, which stays the same from one life to the next.
        health_start: The health with which the bot spawns.
        health_full: The most health that ordinary health packs give.
        health_max: The most health that the bot can have.
        adrenaline_start: The adrenaline with which the bot starts.
        adrenaline_max: The most adrenaline that the bot can have.
        shield_strength_start: The armour with which the bot spawns.
        shield_strength_max: The most armour that the bot can have.
        max_multi_jump: How many more times the bot can jump while it is in the air.
        damage_scaling: The factor by which the damage that the bot deals is multiplied.
        ground_speed: The top running speed, in uu per game second.
        water_speed: The top swimming speed, in uu per game second.
        air_speed: The top flying speed, in uu per game second.
        ladder_speed: The top speed on a ladder, in uu per game second.
        accel_rate: The acceleration on the ground, in uu per game second squared.
        jump_z: The upward speed at the start of a jump, in uu per game second.
        multi_jump_boost: The upward speed that a jump in the air has beyond `jump_z`, in uu per game second.
        max_fall_speed: The highest speed at which a landing does no damage, in uu per game second.
        dodge_speed_factor: The horizontal speed of a dodge, as a multiple of `ground_speed`.
        dodge_speed_z: The upward speed at the start of a dodge, in uu per game second.
        air_control: The fraction of `accel_rate` with which the bot can steer in the air.
    """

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
