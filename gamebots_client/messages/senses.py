"""These messages make up a batch, which is all that a bot senses at one moment.

`NavPoint`, `Item`, `Mover` and `Player` are in the export too, with other fields.
"""

from msgspec import field

from gamebots_client.wire import ORIGIN, Message, Ref, Rot, Vec


class BatchStart(Message, tag="BEG", frozen=True):
    """`BEG` marks the start of a batch, which is all that a bot senses at one moment.

    Attributes:
        time: The game's clock, in game seconds.
    """

    time: float


class BatchEnd(Message, tag="END", frozen=True):
    """`END` marks the end of a batch.

    Attributes:
        time: The game's clock, in game seconds. It is the same as at the start of the batch.
    """

    time: float


class Score(Message, tag="PLS", frozen=True):
    """`PLS` gives one player's score. A bot gets one for every player, itself included, in every fifth batch.

    Attributes:
        id: The player's id.
        score: The player's points. In a deathmatch a kill adds one, and a death that no enemy caused takes one away.
        deaths: How many times the player has died.
    """

    id: Ref
    score: int = 0
    deaths: int = 0


class TeamScore(Message, tag="TES", frozen=True):
    """`TES` gives one team's score. A bot gets one for each team in every fifth batch of a team game.

    Attributes:
        id: The team's number, as text.
        team: The team: 0 for red or 1 for blue.
        score: The team's points, which are its captures in capture the flag.
    """

    id: Ref = ""
    team: int = 255
    score: int = 0


class Self(Message, tag="SLF", frozen=True):
    """`SLF` describes the bot's own body. On the observer port it describes the body of the followed player.

    Attributes:
        location: Where the centre of the body is, in uu.
        health: The health, which is 100 at a spawn and at most 199. It is 0 for a dead player on the observer port.
        id: The id of this message, which is not a player's id. Use `bot_id`.
        bot_id: The bot's player id.
        vehicle: Whether the bot is in a vehicle.
        rotation: Which way the bot looks, in rotation units. A pitch above 32768 looks down.
        velocity: The body's velocity, in uu per game second.
        name: The bot's name.
        team: The team: 0 for red, 1 for blue, or 255 for none.
        weapon: The id, not the class, of the weapon in hand. It is empty if there is none.
        shooting: Whether the bot is firing.
        armor: All of the bot's armour, which is at most 150.
        small_armor: The part of `armor` that came from small shields.
        adrenaline: The bot's adrenaline, which pays for a `Combo`.
        crouched: Whether the bot is crouching.
        walking: Whether the bot walks instead of running.
        floor_location: The point on the floor straight below the bot, in uu.
        floor_normal: The unit vector that points straight out of the floor at that point.
        combo: The adrenaline combo that is active, or an empty string if there is none.
        u_damage_time: The game time at which the bot's damage amplifier runs out, in game seconds.
        primary_ammo: The rounds left for the primary fire mode of the weapon in hand.
        secondary_ammo: The rounds left for its alternate fire mode. Only the assault rifle keeps these apart from
            `primary_ammo`.
        alt_firing: Whether the bot is firing in the alternate mode. It is None if the bot holds no weapon.
    """

    location: Vec
    health: int = 0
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
    """`PLR` describes another player. A bot's batch has one for each living player in sight.

    No message says that a player has gone out of sight, and none gives another player's health. A bot's export lists
    every other player, with only `id`, `spectator`, `name` and `team`. The control port reports every player, in sight
    or not.

    Attributes:
        id: The player's id, which stays the same from one life to the next.
        spectator: Whether the player only watches the match.
        rotation: Which way the player looks, in rotation units. A pitch above 32768 looks down.
        location: Where the centre of the player's body is, in uu.
        velocity: The player's velocity, in uu per game second.
        name: The player's name, which need not be unique.
        team: The team: 0 for red, 1 for blue, or 255 for none.
        crouched: Whether the player is crouching.
        weapon: The class of the weapon in hand, such as `XWeapons.FlakCannon`. On the control port it is None for a
            dead player.
        firing: 0 if the player is not firing, 1 for the primary fire mode, and 2 for the alternate one.
        jmx: The address for Java's management tools that the player gave in its `Init`, if any.
    """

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
    """`INV` describes a pickup, such as a weapon or a health pack.

    A batch has one for each pickup that is in sight, within 5000 uu, and there to be taken. The export lists every
    pickup of the map, whether or not it is there at the moment.

    Attributes:
        id: The pickup's id, which need not say what kind of item it is.
        location: Where the pickup is, in uu.
        type: The pickup's class, such as `XWeapons.FlakCannonPickup`.
        amount: The health, armour, adrenaline or rounds that the pickup holds.
        visible: Whether the pickup is in sight. It is false in the export.
        dropped: Whether a player dropped the item, in which case it soon vanishes and does not respawn.
        nav_point_id: The id of the navigation point at the pickup. Only the export gives it.
    """

    id: Ref
    location: Vec
    type: Ref
    amount: int = 0
    visible: bool = False
    dropped: bool = False
    nav_point_id: Ref | None = None


class Mover(Message, tag="MOV", frozen=True):
    """`MOV` describes a moving part of the map, such as a lift or a door.

    A batch has one for each mover that is in sight or close by. Only the export has the fields from `base_pos` on.

    Attributes:
        id: The mover's id.
        location: Where the mover is now, in uu.
        visible: Whether the mover is in sight.
        damage_trig: Whether the mover is started by shooting it.
        type: The mover's class.
        is_moving: Whether the mover is moving now.
        velocity: The mover's velocity, in uu per game second.
        move_time: The game seconds that the mover takes from one stop to the next.
        open_time: The game seconds for which it stays open, or raised, before it returns.
        state: The engine's name for the mover's state, which says what starts it.
        base_pos: Where the mover rests, in uu.
        base_rot: The mover's rotation at rest, in rotation units.
        delay_time: The game seconds that pass between the mover's being started and its moving.
        nav_point_marker: The id of the navigation point that belongs to the mover.
    """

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
    """`PRJ` describes a projectile that is in sight and within 5000 uu. It may be one of the bot's own.

    Attributes:
        id: The projectile's id, which stays the same throughout its flight.
        location: Where the projectile is, in uu.
        impact_time: Its distance from the bot divided by `speed`, in game seconds, wherever it is heading.
        direction: A unit vector for its heading. To predict its path, use `velocity`.
        speed: The nominal speed of its class, in uu per game second.
        velocity: Its velocity now, in uu per game second.
        origin: Where its shooter is now, in uu, even if out of sight. It is zero once the shooter's body is gone.
        damage_radius: The radius of its explosion, in uu.
        type: The projectile's class, such as `XWeapons.RocketProj`.
    """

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
    """`NAV` describes a navigation point, which is a node of the map's navigation graph.

    The export lists every point. A batch has only the item spots and lift centres that are in sight or close by, and
    the control points of double domination. A field is None if it does not apply to the kind of point.

    Attributes:
        id: The point's id.
        location: Where the point is, in uu. A batch gives it only for a lift centre.
        visible: Whether the point is in sight.
        dom_point: Whether this is a control point of double domination.
        dom_point_controller: The team that holds the control point, or 255 if neither does.
        inv_spot: Whether this is an item spot, at which a pickup spawns.
        item: The id of that pickup.
        item_class: The class of that pickup.
        item_spawned: Whether the pickup is there now. False is the only direct sign that an item has been taken.
        player_start: Whether players spawn here.
        team_number: The team whose players spawn here.
        door: Whether the point is in a doorway.
        mover: The id of the door or lift that the point belongs to.
        lift_center: Whether the point is on a lift, and moves with it.
        lift_offset: The vector from the lift's location to this point, in uu.
        lift_exit: Whether players get on or off a lift here.
        lift_jump_exit: Whether this exit is reached by jumping from the rising lift.
        no_double_jump: Whether that jump should be a single one.
        ai_marker: Whether the map's author marked the point as a place for the game's own bots to wait at.
        rotation: Which way a bot should face at that mark, in rotation units.
        roaming_spot: Whether the mark is one to visit while roaming.
        sniping_spot: Whether the mark is one to snipe from.
        prefered_weapon: The class of the weapon to use at the mark. The spelling is the server's.
        jump_spot: Whether the point takes a special jump or the translocator to reach.
        jump_dest: Whether the point is the destination of a jump.
        jump_pad: Whether the point is a jump pad, which throws a player who steps on it.
        teleporter: Whether the point is a teleporter.
    """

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
    """`BOM` describes the ball in a game of bombing run.

    Attributes:
        id: The ball's id.
        state: Whether the ball is `home`, `held` or `dropped`, in any letter case.
        visible: Whether the ball is in sight.
        location: Where the ball is, in uu, if it is in sight.
        holder: The id of the player who carries it, if it is in sight.
    """

    id: Ref = ""
    state: str = ""
    visible: bool = False
    location: Vec | None = None
    holder: Ref | None = None


class Flag(Message, tag="FLG", frozen=True):
    """`FLG` describes one team's flag in capture the flag. Every batch has both flags.

    No message announces that a flag was taken, dropped, returned or captured. Tell these from changes of `state`.

    Attributes:
        id: The flag's id.
        team: The team that owns the flag: 0 for red or 1 for blue.
        state: Whether the flag is `home`, `held` or `dropped`, in any letter case. This is always known.
        visible: Whether the flag, or its carrier, is in sight. The control port leaves it out.
        location: Where the flag is, in uu. A bot is told only while the flag is in sight.
        holder: The carrier's id, or an empty string if nobody holds it. A bot is told only while the flag is in sight.
    """

    id: Ref = ""
    team: int = 255
    state: str = ""
    visible: bool | None = None
    location: Vec | None = None
    holder: Ref | None = None


class Noise(Message, tag="HRN", frozen=True):
    """`HRN` describes a sound that the bot has heard since the last batch. Walls do not block sounds.

    The observer port sends it between batches, and with no `distance`.

    Attributes:
        rotation: The direction from the bot to the sound, in rotation units. It is relative to the map's axes, not to
            the bot's facing.
        distance: How far away the sound was, in uu.
        source: The id of what made the sound. For a body this is a player's id, which may be the bot's own.
        type: The class of what made the sound.
    """

    rotation: Rot
    distance: float | None = None
    source: Ref = ""
    type: Ref = ""


class PickupNoise(Message, tag="HRP", frozen=True):
    """`HRP` describes a sound that a pickup has made since the last batch, as it does when it is taken.

    Attributes:
        rotation: The direction from the bot to the sound, in rotation units. It is relative to the map's axes, not to
            the bot's facing.
        distance: How far away the sound was, in uu.
        source: The pickup's id.
        type: The pickup's class.
    """

    rotation: Rot
    distance: float | None = None
    source: Ref = ""
    type: Ref = ""


class AutoTraceRay(Message, tag="ATR", frozen=True):
    """`ATR` reports one of the rays that were added with `AddRay`. Every batch has them while `auto_trace` is on.

    Attributes:
        id: The id that the ray was given.
        start: Where the ray starts, in uu.
        end: Where the ray would end if nothing blocked it, in uu.
        fast_trace: Whether the ray tells only if it is blocked. Its `hit_normal` and `hit_location` then mean nothing.
        floor_correction: Whether the ray is tilted to follow the slope of the floor.
        result: True if the ray is blocked.
        hit_normal: The unit vector that points straight out of the surface that the ray hit.
        hit_location: Where the ray hit, in uu.
        trace_actors: Whether players and other objects block the ray, as walls do.
        hit_id: The id of what the ray hit, or an empty string if it hit nothing.
    """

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
    """`UPD` gives the bot's position between batches, usually every 0.05 game seconds. Not every server sends it.

    Attributes:
        loc: Where the centre of the body is, in uu.
        rot: Which way the bot looks, in rotation units.
        vel: The body's velocity, in uu per game second.
    """

    loc: Vec
    rot: Rot = (0, 0, 0)
    vel: Vec = ORIGIN
