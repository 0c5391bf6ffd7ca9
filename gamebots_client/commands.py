"""These are the commands that a bot sends to the bot port.

A field that is left as None is not sent, so the server's default applies. The server never reports a mistake: it
ignores a command that it cannot use, such as a movement while the bot is dead. Moving, looking and firing each go on
until another command replaces them.

Units are as in `gamebots_client.messages`: distances are in Unreal units (uu), 65536 rotation units make a full turn,
and times are in game seconds.
"""

from msgspec import field
from msgspec.structs import force_setattr

from gamebots_client.wire import FULL_TURN, Command, Ref, Rot, Vec

_LEAST_AIM = 0.01  # the smallest number that two decimals can carry


class Ready(Command, tag="READY", frozen=True):
    """`READY` asks for the export, which is the server's description of the match and the map."""


class Password(Command, tag="PASSWORD", frozen=True):
    """`PASSWORD` answers the server's request for its password.

    Attributes:
        password: The password, in printable ASCII without braces.
    """

    password: str


class Init(Command, tag="INIT", frozen=True):
    """`INIT` joins the match. The server answers with `Configured` and `Initialised`, and then spawns the bot.

    The server takes a skill or an accuracy of 0 to mean the best. So a value below 0.01 is raised to 0.01, which is the
    worst that can be sent.

    Attributes:
        name: The bot's name, which the server does not make unique.
        team: The team to join in a team game: 0 for red, which is the default, or 1 for blue. Any number from 2 to 254
            asks for the smaller team.
        skin: The name of the character model that the bot wears.
        class_name: The UnrealScript class of the bot's controller, for a server with add-ons.
        desired_skill: How well the server aims for the bot, from 0 to 7. The default is 7.
        desired_accuracy: A number from 0 to 1 that is added to the skill in working out the aim error. The default is
            1.
        should_lead_target: Whether the server aims projectiles ahead of a moving target. By default it does not.
        manual_spawn: Whether the bot has no body, at first and after each death, until it sends `Respawn`.
        auto_pickup_off: Whether the bot must send `Pick` to take an item that it touches.
        auto_trace: Whether each batch reports the bot's rays. If it has none, the server adds three.
        jmx: An address for Java's management tools, which the server only passes on to other clients.
        location: Where to spawn the first time, in uu.
        rotation: Which way to face on spawning the first time, in rotation units.
    """

    name: str | None = None
    team: int | None = None
    skin: str | None = None
    class_name: str | None = None
    desired_skill: float | None = None
    desired_accuracy: float | None = None
    should_lead_target: bool | None = None
    manual_spawn: bool | None = None
    auto_pickup_off: bool | None = None
    auto_trace: bool | None = None
    jmx: str | None = None
    location: Vec | None = None
    rotation: Rot | None = None

    def __post_init__(self) -> None:
        for name in "desired_skill", "desired_accuracy":
            if (value := getattr(self, name)) is not None and value < _LEAST_AIM:
                force_setattr(self, name, _LEAST_AIM)


class Configure(Command, tag="CONF", frozen=True):
    """`CONF` changes the bot's settings. The server always answers with `Configured`.

    A value that is out of range is ignored.

    Attributes:
        name: The bot's new name.
        auto_trace: Whether each batch reports the rays that were added with `AddRay`.
        draw_trace_lines: Whether the game draws the bot's rays.
        manual_spawn: Whether the bot stays dead until it sends `Respawn`.
        show_focal_point: Whether the game draws a marker at the point that the bot looks at.
        show_debug: Whether the game shows debugging information about the bot.
        speed_multiplier: The factor by which the bot's running speed is multiplied, from 0.1 to 2.
        rotation_rate: How fast the bot turns in pitch, yaw and roll, in rotation units per game second.
        invulnerable: Whether the bot takes no damage. The server must allow cheats.
        vision_time: The game seconds between two batches, from 0.05 to 2. The default is 0.25.
        synchronous_off: Whether to switch batches off. Events still arrive.
        sync_nav_points_off: Whether to leave navigation points out of batches.
        auto_pickup_off: Whether the bot must send `Pick` to take an item that it touches.
    """

    name: str | None = None
    auto_trace: bool | None = None
    draw_trace_lines: bool | None = None
    manual_spawn: bool | None = None
    show_focal_point: bool | None = None
    show_debug: bool | None = None
    speed_multiplier: float | None = None
    rotation_rate: Rot | None = None
    invulnerable: bool | None = None
    vision_time: float | None = None
    synchronous_off: bool | None = None
    sync_nav_points_off: bool | None = None
    auto_pickup_off: bool | None = None


class Ping(Command, tag="PING", frozen=True):
    """`PING` asks for a `Pong`, which the server sends even while the bot is dead or the game is paused."""


class Quit(Command, tag="QUIT", frozen=True):
    """`QUIT` removes the bot from the match and closes the connection."""


class Respawn(Command, tag="RESPAWN", frozen=True):
    """`RESPAWN` gives the bot a new body. A bot that is alive is killed first, which costs it a point.

    Attributes:
        start_location: Where to spawn, in uu. By default the server chooses one of the map's starts.
        start_rotation: Which way to face, in rotation units.
    """

    start_location: Vec | None = None
    start_rotation: Rot | None = None


class Move(Command, tag="MOVE", frozen=True):
    """`MOVE` makes the bot run in a straight line, and replaces any earlier move.

    The server neither finds a path nor jumps, and does not say when the bot has arrived. With no focus, the bot turns
    to face the way it runs, which spoils its aim.

    Attributes:
        first_location: Where to run to, in uu.
        second_location: Where to run on to from there, in uu.
        focus_target: The id of a player or object to keep facing. It must be in line of sight when the command is sent.
        focus_location: A point to keep facing, in uu. It is ignored if `focus_target` is given.
    """

    first_location: Vec
    second_location: Vec | None = None
    focus_target: Ref | None = None
    focus_location: Vec | None = None


class MoveAhead(Command, tag="CMOVE", frozen=True):
    """`CMOVE` makes the bot run the way it faces until `Stop` or `Move`. `TurnTo` and `Rotate` steer it."""


class Stop(Command, tag="STOP", frozen=True):
    """`STOP` makes the bot stand still, after landing if it is in the air. It does not stop the bot's fire."""


class TurnTo(Command, tag="TURNTO", frozen=True):
    """`TURNTO` turns the bot to face something. The first of the three fields that is given is used.

    Attributes:
        target: The id of a player or object to keep facing. It must be in line of sight when the command is sent.
        rotation: The direction to face, in rotation units. The server takes (0, 0, 0) for no value, and would face the
            map's origin, so a yaw of one full turn is sent in its place.
        location: A point to face, in uu.
    """

    target: Ref | None = None
    rotation: Rot | None = None
    location: Vec | None = None

    def __post_init__(self) -> None:
        if self.rotation and not any(map(round, self.rotation)):
            force_setattr(self, "rotation", (0, FULL_TURN, 0))


class Rotate(Command, tag="ROTATE", frozen=True):
    """`ROTATE` turns the bot by an angle, and makes it stop tracking whatever it was facing.

    Attributes:
        amount: The angle to add, in rotation units.
        axis: `Vertical` to change the pitch. By default the yaw changes.
    """

    amount: int
    axis: str | None = None


class Jump(Command, tag="JUMP", frozen=True):
    """`JUMP` makes the bot jump, keeping its horizontal velocity. It is ignored while the bot is in the air.

    Attributes:
        double_jump: Whether to jump a second time in the air.
        delay: The game seconds between the two jumps. The default is 0.5.
        force: The upward speed, in uu per game second. For a single jump the default and limit is 340. For a double
            jump it is the sum of both, and the default and limit is 755.
    """

    double_jump: bool | None = None
    delay: float | None = None
    force: float | None = None


class Dodge(Command, tag="DODGE", frozen=True):
    """`DODGE` makes the bot leap quickly in a direction. The server allows one dodge in each game second.

    Attributes:
        direction: The direction relative to the bot's facing: x is forward and y is to the right.
        double: Whether to leap again in the air, 0.4 game seconds later.
        wall: Whether to push off a wall, which must be within 32 uu on the opposite side.
        focus_point: A point to face during the dodge, in uu. By default the bot looks straight ahead.
    """

    direction: Vec
    double: bool | None = None
    wall: bool | None = None
    focus_point: Vec | None = None


class SetWalk(Command, tag="SETWALK", frozen=True):
    """`SETWALK` chooses between walking and running. A bot walks at 40% of its running speed, and stops at ledges.

    Attributes:
        walk: True to walk, or False to run.
    """

    walk: bool


class SetCrouch(Command, tag="SETCROUCH", frozen=True):
    """`SETCROUCH` makes the bot crouch or stand up.

    Attributes:
        crouch: True to crouch, or False to stand up.
    """

    crouch: bool


class Shoot(Command, tag="SHOOT", frozen=True):
    """`SHOOT` holds the trigger until `StopShoot`, a change of weapon, the end of the ammunition or the bot's death.

    The command is lost if the weapon is between two shots, so send it again in every batch. It also turns the bot to
    its target, so send it after `Move`. The fire goes on when the target goes out of sight.

    Attributes:
        target: The id of a player or projectile for the server to aim at. It must be in line of sight when the command
            is sent.
        location: A point to aim at, in uu, if there is no `target` or it is not in line of sight.
        alt: Whether to use the weapon's alternate fire mode.
    """

    target: Ref | None = None
    location: Vec | None = None
    alt: bool | None = None


class StopShoot(Command, tag="STOPSHOOT", frozen=True):
    """`STOPSHOOT` releases the trigger. A fire mode that charges while the trigger is held fires now."""


class ChangeWeapon(Command, tag="CHANGEWEAPON", frozen=True):
    """`CHANGEWEAPON` takes another weapon in hand. It stops the bot's fire, even if that weapon is already held.

    Attributes:
        id: The id, not the class, of a carried weapon, as `InventoryAdded` gives it. `best` lets the server choose.
    """

    id: Ref


class ThrowWeapon(Command, tag="THROW", frozen=True):
    """`THROW` throws away the weapon in hand, if the server allows that. `WeaponThrown` answers it."""


class Pick(Command, tag="PICK", frozen=True):
    """`PICK` takes an item that the bot is touching. It is needed only while `auto_pickup_off` is set.

    Attributes:
        id: The pickup's id.
    """

    id: Ref


class Combo(Command, tag="COMBO", frozen=True):
    """`COMBO` starts an adrenaline combo, which is a temporary power that needs 100 adrenaline.

    Attributes:
        type: The combo's class, such as `XGame.ComboSpeed`.
    """

    type: str


class Use(Command, tag="USE", frozen=True):
    """`USE` works the factory in the game type `BotScenario`. `Used` answers it."""


class Say(Command, tag="MESSAGE", frozen=True):
    """`MESSAGE` sends a chat message. In a deathmatch it reaches nobody unless `everyone` or `id` is given.

    Attributes:
        text: What to say. Braces and line ends are dropped, and characters outside ASCII become question marks.
        id: The id of the one player who is to get the message.
        everyone: Whether every player is to get it.
        fade_out: The seconds for which the game also shows the text above the bot.
        team_index: The team that is to get it, if neither `everyone` nor `id` is given. The default is 0, which is red,
            whatever the bot's own team is.
    """

    text: str
    id: Ref | None = None
    everyone: bool | None = field(default=None, name="Global")
    fade_out: float | None = None
    team_index: int | None = None


class SetName(Command, tag="SETNAME", frozen=True):
    """`SETNAME` changes the bot's name.

    Attributes:
        name: The new name.
    """

    name: str


class ChangeTeam(Command, tag="CHANGETEAM", frozen=True):
    """`CHANGETEAM` moves the bot to another team, without killing or moving it. `TeamChanged` answers it.

    Attributes:
        team: The new team: 0 for red or 1 for blue.
    """

    team: int


class GetNavPoints(Command, tag="GETNAVS", frozen=True):
    """`GETNAVS` asks for the navigation points and their links, as the export lists them."""


class GetItems(Command, tag="GETINVS", frozen=True):
    """`GETINVS` asks for the map's pickups, as the export lists them."""


class GetItemClasses(Command, tag="GETITC", frozen=True):
    """`GETITC` asks for `ItemClass` messages, which describe classes of item.

    Attributes:
        type: The pickup class to describe. The bot port needs one, while the observer port describes every class of the
            map.
    """

    type: str | None = None


class GetPath(Command, tag="GETPATH", frozen=True):
    """`GETPATH` asks the server for a path. It answers with `PathStart`, at most 16 of `PathStep`, and `PathEnd`.

    Attributes:
        id: Any text by which to recognise the answer.
        target: The id of the navigation point to reach.
        location: The point to reach, in uu, if there is no `target`.
    """

    id: str | None = None
    target: Ref | None = None
    location: Vec | None = None


class CheckReach(Command, tag="CHECKREACH", frozen=True):
    """`CHECKREACH` asks whether the bot can run straight to a place. `Reachability` answers it if the bot is alive.

    Attributes:
        id: Any text by which to recognise the answer.
        target: The id of the player or object to reach.
        location: The point to reach, in uu, if there is no `target`.
    """

    id: str | None = None
    target: Ref | None = None
    location: Vec | None = None


class Trace(Command, tag="TRACE", frozen=True):
    """`TRACE` casts a ray between any two points of the map. `TraceResult` says what the ray hit.

    Attributes:
        end: Where the ray ends, in uu.
        id: Any text by which to recognise the answer.
        start: Where the ray starts, in uu. By default it starts at the centre of the bot's body.
        trace_actors: Whether players and other objects block the ray, as walls do.
    """

    end: Vec = field(name="To")
    id: str | None = None
    start: Vec | None = field(default=None, name="From")
    trace_actors: bool | None = None


class FastTrace(Command, tag="FTRACE", frozen=True):
    """`FTRACE` asks whether walls or floors block a ray. `FastTraceResult` answers it if the bot is alive.

    Attributes:
        end: Where the ray ends, in uu.
        id: Any text by which to recognise the answer.
        start: Where the ray starts, in uu. By default it starts at the centre of the bot's body.
    """

    end: Vec = field(name="To")
    id: str | None = None
    start: Vec | None = field(default=None, name="From")


class AddRay(Command, tag="ADDRAY", frozen=True):
    """`ADDRAY` attaches a ray to the bot's body. While `auto_trace` is on, each batch has an `AutoTraceRay` for it.

    Attributes:
        id: The ray's name. It replaces a ray of the same name, and `Default` replaces all rays with the standard three.
        direction: The direction relative to the bot's facing: x is forward, y is to the right and z is up.
        length: The ray's length, in uu. The default is 0.
        fast_trace: Whether to report only if the ray is blocked, and not where.
        trace_actors: Whether players and other objects block the ray, as walls do.
        floor_correction: Whether the ray is tilted to follow the slope of the floor.
    """

    id: str
    direction: Vec | None = None
    length: float | None = None
    fast_trace: bool | None = None
    trace_actors: bool | None = None
    floor_correction: bool | None = None


class RemoveRay(Command, tag="REMOVERAY", frozen=True):
    """`REMOVERAY` removes a ray that was added with `AddRay`.

    Attributes:
        id: The ray's name, or `All` to remove every ray.
    """

    id: str
