"""These messages report events, which the server sends between batches as they happen."""

from msgspec import field

from gamebots_client.wire import ORIGIN, Message, Ref, Rot, Vec


class Spawned(Message, tag="SPW", frozen=True):
    """`SPW` says that the bot has a new body. Nothing that the last body carried is kept."""


class Damaged(Message, tag="DAM", frozen=True):
    """`DAM` says that the bot has been hit. It does not say from which direction.

    Attributes:
        damage: The health lost, after armour took its share. It can be 0, or more than the bot had left.
        damage_type: The class of the damage, which tells the weapon, such as `XWeapons.DamTypeRocket`.
        flaming: Whether this class of damage sets its victim on fire.
        caused_by_world: Whether this class of damage comes from the map, as that of a fall or of lava does.
        direct_damage: Whether the game marks this class of damage as direct.
        bullet_hit: Whether this class of damage is dealt by bullets.
        vehicle_hit: Whether this class of damage is dealt by a vehicle's impact.
        instigator: The attacker's id. It is None unless the attacker is within the bot's view cone or nearer than 300
            uu, whether or not a wall is between them.
    """

    damage: int
    damage_type: Ref = ""
    flaming: bool = False
    caused_by_world: bool = False
    direct_damage: bool = False
    bullet_hit: bool = False
    vehicle_hit: bool = False
    instigator: Ref | None = None


class Hit(Message, tag="HIT", frozen=True):
    """`HIT` says that the bot has hurt a player, whether or not it can see that player.

    The server sends none for the killing blow on a person or on one of the game's own bots.

    Attributes:
        id: The victim's id, which is the bot's own if it hurt itself.
        damage: The health that the victim lost, after armour took its share.
        damage_type: The class of the damage, which tells the weapon, such as `XWeapons.DamTypeRocket`.
        weapon_name: The server leaves this empty. Tell the weapon from `damage_type`.
        flaming: Whether this class of damage sets its victim on fire.
        direct_damage: Whether the game marks this class of damage as direct.
        bullet_hit: Whether this class of damage is dealt by bullets.
        vehicle_hit: Whether this class of damage is dealt by a vehicle's impact.
    """

    id: Ref
    damage: int
    damage_type: Ref = ""
    weapon_name: str = ""
    flaming: bool = False
    direct_damage: bool = False
    bullet_hit: bool = False
    vehicle_hit: bool = False


class Died(Message, tag="DIE", frozen=True):
    """`DIE` says that the bot has died. It gets no batches until it spawns again.

    Attributes:
        killer: The killer's id. It is the bot's own after a suicide, and empty if no player caused the death.
        damage_type: The class of the damage, which tells the weapon, such as `XWeapons.DamTypeRocket`.
        death_string: The game's announcement of the death, with `%o` in place of the victim and `%k` of the killer.
        flaming: Whether this class of damage sets its victim on fire.
        caused_by_world: Whether this class of damage comes from the map, as that of a fall or of lava does.
        direct_damage: Whether the game marks this class of damage as direct.
        bullet_hit: Whether this class of damage is dealt by bullets.
        vehicle_hit: Whether this class of damage is dealt by a vehicle's impact.
    """

    killer: Ref = ""
    damage_type: Ref = ""
    death_string: str = ""
    flaming: bool = False
    caused_by_world: bool = False
    direct_damage: bool = False
    bullet_hit: bool = False
    vehicle_hit: bool = False


class Killed(Message, tag="KIL", frozen=True):
    """`KIL` says that another player has died, anywhere on the map.

    The fields from `damage_type` on are None unless the bot could see the victim.

    Attributes:
        id: The victim's id.
        killed_pawn: The engine's name for the victim's body. It is not a player's id.
        killer: The killer's id. It is the victim's own after a suicide, and empty if no player caused the death.
        damage_type: The class of the damage, which tells the weapon, such as `XWeapons.DamTypeRocket`.
        death_string: The game's announcement of the death, with `%o` in place of the victim and `%k` of the killer.
        flaming: Whether this class of damage sets its victim on fire.
        caused_by_world: Whether this class of damage comes from the map, as that of a fall or of lava does.
        direct_damage: Whether the game marks this class of damage as direct.
        bullet_hit: Whether this class of damage is dealt by bullets.
        vehicle_hit: Whether this class of damage is dealt by a vehicle's impact.
    """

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
    """`AIN` says that the bot has gained its first weapon of a class, or ammunition for a weapon that it lacks.

    It comes just before the `PickedUp` of the same item. Only the observer port sends the fields from `sniping` on.

    Attributes:
        id: The id of the carried object. For a weapon, this is what `ChangeWeapon` takes.
        type: The class of the carried object, such as `XWeapons.FlakCannon`.
        pickup_type: The class of the pickup that gives it, such as `XWeapons.FlakCannonPickup`.
        sniping: Whether the weapon is meant for long range.
        melee: Whether the weapon is meant for close combat.
        primary_initial_ammo: The rounds that the weapon comes with for its primary fire mode.
        max_primary_ammo: The most rounds that a player can carry for the primary fire mode.
        secondary_initial_ammo: The rounds that the weapon comes with for its alternate fire mode.
        max_secondary_ammo: The most rounds that a player can carry for the alternate fire mode.
    """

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
    """`IPK` says that the bot has picked up an item. It also comes for each weapon that the bot spawns with.

    Attributes:
        type: The pickup's class, such as `XPickups.HealthPack`.
        id: The pickup's id. For a starting weapon it matches no item on the map.
        inventory_id: The id of the carried object that the pickup gave, or an empty string if there is none.
        location: Where the pickup lay, in uu.
        amount: The health, armour, adrenaline or rounds that the pickup holds. A bot near its limit gains less.
        dropped: Whether a player had dropped the item.
        amount_sec: The rounds that a weapon pickup holds for the alternate fire mode.
    """

    type: Ref
    id: Ref = ""
    inventory_id: Ref = ""
    location: Vec = ORIGIN
    amount: int = 0
    dropped: bool = False
    amount_sec: int | None = None


class WeaponPutAway(Message, tag="WUP", frozen=True):
    """`WUP` gives the exact ammunition of the weapon that the bot is putting away.

    It comes only in answer to a `ChangeWeapon` that names a weapon's id.

    Attributes:
        id: The id of the carried weapon.
        primary_ammo: The rounds left for the primary fire mode.
        inventory_type: The weapon's class.
        secondary_ammo: The rounds left for the alternate fire mode. Only the assault rifle keeps these apart from
            `primary_ammo`.
    """

    id: Ref
    primary_ammo: int
    inventory_type: Ref = ""
    secondary_ammo: int | None = None


class WeaponChanged(Message, tag="CWP", frozen=True):
    """`CWP` says that the bot now holds another weapon, whether or not it asked for the change.

    Attributes:
        id: The id of the carried weapon that is now in hand.
        primary_ammo: The rounds left for the primary fire mode.
        secondary_ammo: The rounds left for the alternate fire mode. Only the assault rifle keeps these apart from
            `primary_ammo`.
        type: The weapon's class.
    """

    id: Ref
    primary_ammo: int = 0
    secondary_ammo: int = 0
    type: Ref = ""


class InventoryLost(Message, tag="LIN", frozen=True):
    """`LIN` says that the bot has given something that it carried to another player.

    Attributes:
        id: The id of the carried object.
    """

    id: Ref = ""


class WeaponThrown(Message, tag="THROWN", frozen=True):
    """`THROWN` answers `ThrowWeapon`, and says that the bot has thrown away the weapon that it held.

    Attributes:
        id: The id that the weapon had while it was carried.
    """

    id: Ref = ""


class Joined(Message, tag="JOIN", frozen=True):
    """`JOIN` says that another player has joined the match.

    Attributes:
        id: The player's id.
        name: The player's name, which need not be unique.
    """

    id: Ref
    name: str = ""


class Left(Message, tag="LEFT", frozen=True):
    """`LEFT` says that a player has left the match.

    Attributes:
        id: The player's id.
        name: The player's name, which need not be unique.
    """

    id: Ref
    name: str = ""


class TeamChanged(Message, tag="TEAMCHANGE", frozen=True):
    """`TEAMCHANGE` answers `ChangeTeam`.

    Attributes:
        id: The id of the player who was to change teams, if the server names one.
        success: Whether the change was made. Asking for the player's present team fails.
        desired_team: The team that was asked for.
    """

    id: Ref | None = None
    success: bool = False
    desired_team: int = 0


class HitWall(Message, tag="WAL", frozen=True):
    """`WAL` says that the bot has run into a wall. It comes at most once in 0.5 game seconds.

    Attributes:
        id: The id of the object that the wall belongs to.
        normal: The unit vector that points straight out of the wall.
        location: Where the bot hit the wall, in uu.
    """

    id: Ref = ""
    normal: Vec = ORIGIN
    location: Vec = ORIGIN


class Bumped(Message, tag="BMP", frozen=True):
    """`BMP` says that the bot has run into a player or another solid object. It comes at most once in 0.5 game seconds.

    Attributes:
        id: The id of the other object.
        location: Where the other object is, in uu.
    """

    id: Ref = ""
    location: Vec = ORIGIN


class Touched(Message, tag="TCH", frozen=True):
    """`TCH` says that the bot has touched an object that does not block it, such as a trigger.

    Attributes:
        id: The id of the other object.
        location: Where the other object is, in uu.
        rotation: Which way the other object faces, in rotation units.
    """

    id: Ref = ""
    location: Vec = ORIGIN
    rotation: Rot = (0, 0, 0)


class Triggered(Message, tag="TRG", frozen=True):
    """`TRG` says that one of the map's triggers has sent an event to the bot.

    Attributes:
        actor: The id of the trigger.
        event_instigator: The id of the player who set it off.
    """

    actor: Ref = ""
    event_instigator: Ref = ""


class AtLedge(Message, tag="FAL", frozen=True):
    """`FAL` says that the bot has reached a ledge.

    Attributes:
        fell: Whether the bot has gone over it. A bot that is walking stops at the ledge instead.
        location: Where the bot is, in uu.
    """

    fell: bool = False
    location: Vec = ORIGIN


class Landed(Message, tag="LAND", frozen=True):
    """`LAND` says that the bot has landed after a jump or a fall.

    Attributes:
        hit_normal: The unit vector that points straight out of the floor on which it landed.
    """

    hit_normal: Vec = ORIGIN


class VolumeChanged(Message, tag="VCH", frozen=True):
    """`VCH` says that the bot has entered another physics volume, which is a region such as water or lava.

    Attributes:
        id: The volume's id.
        zone_velocity: The velocity of the volume's current, in uu per game second.
        zone_gravity: The acceleration of gravity in the volume, in uu per game second squared.
        ground_friction: The engine's coefficient of friction for a body on the ground.
        fluid_friction: The engine's coefficient of friction for a body that moves through the volume's fluid.
        terminal_velocity: The highest speed of a fall, in uu per game second.
        water_volume: Whether the volume is water, in which a body swims.
        pain_causing: Whether the volume hurts a body that is in it.
        destructive: Whether the volume destroys most objects that enter it.
        damage_per_sec: The damage that the volume deals in each game second.
        damage_type: The class of that damage.
        no_inventory: Whether items that are dropped in the volume vanish.
        move_projectiles: Whether the current moves projectiles too.
        neutral_zone: Whether players in the volume are safe from damage.
    """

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
    """`ZCB` says that the bot has entered another zone, which is one of the parts into which a map is divided.

    Attributes:
        id: The zone's id.
    """

    id: Ref = ""


class Chat(Message, tag="VMS", frozen=True):
    """`VMS` carries a chat message that was sent to everyone.

    Attributes:
        id: The sender's id.
        name: The sender's name.
        control_server: Whether the message was sent from the control port.
        text: What was said. The server replaces each brace with an underscore.
    """

    id: Ref = ""
    name: str = ""
    control_server: bool = False
    text: str = ""


class TeamChat(Message, tag="VMT", frozen=True):
    """`VMT` carries a chat message that was sent to the bot's team, or to the bot alone.

    Attributes:
        id: The sender's id.
        name: The sender's name.
        control_server: Whether the message was sent from the control port.
        text: What was said. A message to the bot alone starts with `Private:`.
    """

    id: Ref = ""
    name: str = ""
    control_server: bool = False
    text: str = ""


class ControlMessage(Message, tag="CTRLMSG", frozen=True):
    """`CTRLMSG` carries values that a program on the control port has sent. The game gives them no meaning.

    Attributes:
        type: The sender's name for this kind of message.
        ps1: The first text value.
        ps2: The second text value.
        ps3: The third text value.
        pi1: The first integer value.
        pi2: The second integer value.
        pi3: The third integer value.
        pf1: The first floating-point value.
        pf2: The second floating-point value.
        pf3: The third floating-point value.
        pb1: The first Boolean value.
        pb2: The second Boolean value.
        pb3: The third Boolean value.
    """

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
    """`PAUSED` says that the game, or its bots, have been paused. A `GameInfo` follows and says which."""


class Resumed(Message, tag="RESUMED", frozen=True):
    """`RESUMED` says that a pause has ended. A `GameInfo` follows."""


class GameRestart(Message, tag="GAMERESTART", frozen=True):
    """`GAMERESTART` comes at the start and at the end of a restart, during which every player dies and respawns.

    Attributes:
        started: True in the first of the two messages.
        finished: True in the second of the two messages.
    """

    started: bool | None = None
    finished: bool | None = None


class MapChange(Message, tag="MAPCHANGE", frozen=True):
    """`MAPCHANGE` says that the control port has asked for another map. `Finished` follows.

    Attributes:
        map_name: The name of the map that will be loaded.
    """

    map_name: str = ""


class Finished(Message, tag="FIN", frozen=True):
    """`FIN` says that the match is over, that the map is changing, or that the bot has been removed.

    It gives no reason, and may come twice. The connection may stay open, and the `Killed` or `Died` of the winning kill
    may follow it.
    """


class VehicleEntered(Message, tag="ENTERED", frozen=True):
    """`ENTERED` says that the bot has entered a vehicle.

    Attributes:
        id: The vehicle's id.
        type: The vehicle's class.
        location: Where the vehicle is, in uu.
    """

    id: Ref = ""
    type: Ref = ""
    location: Vec = ORIGIN


class VehicleLocked(Message, tag="LOCKED", frozen=True):
    """`LOCKED` says that the bot tried to enter a vehicle and was refused.

    Attributes:
        id: The vehicle's id.
        type: The vehicle's class.
        location: Where the vehicle is, in uu.
    """

    id: Ref = ""
    type: Ref = ""
    location: Vec = ORIGIN


class Soaked(Message, tag="SOAKED", frozen=True):
    """`SOAKED` says that the game's own AI code has reported a problem with the bot.

    Attributes:
        problem: The game's description of the problem.
    """

    problem: str = ""


class PlayerInput(Message, tag="PLI", frozen=True):
    """`PLI` says that a person has pressed one of the keys that answer a bot's on-screen dialog.

    Attributes:
        id: The person's player id.
        key: The number of the key.
        dialog_id: The id of the dialog that the person is being shown, if there is one.
    """

    id: Ref = ""
    key: int = 0
    dialog_id: str | None = None


class KeyEvent(Message, tag="KEYEVENT", frozen=True):
    """`KEYEVENT` tells the control and observer ports that a person has pressed or released a key on the keyboard.

    Attributes:
        player_id: The person's player id.
        player_name: The person's name.
        key: The name of the key, which does not say what the key is bound to.
        action: What happened to the key, such as a press or a release.
        view_target: The id of the object that the person's camera follows, if there is one.
    """

    player_id: Ref = ""
    player_name: str = ""
    key: str = ""
    action: str = ""
    view_target: Ref | None = None


class Selected(Message, tag="SEL", frozen=True):
    """`SEL` tells the control port that a person has selected an object with the mouse.

    Attributes:
        player_id: The person's player id.
        player_name: The person's name.
        object_id: The id of the selected object.
        object_location: Where that object is, in uu.
        object_hit_location: The point on the object that the person pointed at, in uu.
    """

    player_id: Ref = ""
    player_name: str = ""
    object_id: Ref = ""
    object_location: Vec | None = None
    object_hit_location: Vec | None = None
