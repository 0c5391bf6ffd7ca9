"""Commands for the bot port. A field left as None is not sent. The server never reports a mistake."""

from msgspec import field
from msgspec.structs import force_setattr

from gamebots_client.wire import FULL_TURN, Command, Ref, Rot, Vec

_LEAST_AIM = 0.01  # the smallest number that two decimals can carry


class Ready(Command, tag="READY", frozen=True):
    """Asks for the export."""


class Password(Command, tag="PASSWORD", frozen=True):
    password: str


class Init(Command, tag="INIT", frozen=True):
    """Joins the match. The server takes a skill or accuracy of 0 for the best, so the least above 0 is sent."""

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
    """Always answered by CONFCH."""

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
    """Answered even while dead or paused."""


class Quit(Command, tag="QUIT", frozen=True):
    pass


class Respawn(Command, tag="RESPAWN", frozen=True):
    """Kills a living bot first."""

    start_location: Vec | None = None
    start_rotation: Rot | None = None


class Move(Command, tag="MOVE", frozen=True):
    """Runs in a straight line. With no focus given, the bot turns to face the way it runs."""

    first_location: Vec
    second_location: Vec | None = None
    focus_target: Ref | None = None
    focus_location: Vec | None = None


class MoveAhead(Command, tag="CMOVE", frozen=True):
    """Runs along the present yaw until stopped."""


class Stop(Command, tag="STOP", frozen=True):
    """Firing goes on."""


class TurnTo(Command, tag="TURNTO", frozen=True):
    """The server takes a rotation of 0,0,0 as absent, and faces the world's origin, so a full turn is sent for it."""

    target: Ref | None = None
    rotation: Rot | None = None
    location: Vec | None = None

    def __post_init__(self) -> None:
        if self.rotation and not any(map(round, self.rotation)):
            force_setattr(self, "rotation", (0, FULL_TURN, 0))


class Rotate(Command, tag="ROTATE", frozen=True):
    amount: int
    axis: str | None = None


class Jump(Command, tag="JUMP", frozen=True):
    double_jump: bool | None = None
    delay: float | None = None
    force: float | None = None


class Dodge(Command, tag="DODGE", frozen=True):
    """`direction` is relative to the facing: x forward, y right."""

    direction: Vec
    double: bool | None = None
    wall: bool | None = None
    focus_point: Vec | None = None


class SetWalk(Command, tag="SETWALK", frozen=True):
    walk: bool


class SetCrouch(Command, tag="SETCROUCH", frozen=True):
    crouch: bool


class Shoot(Command, tag="SHOOT", frozen=True):
    """Holds the trigger. Lost if the weapon is between shots, so send it every batch, after MOVE."""

    target: Ref | None = None
    location: Vec | None = None
    alt: bool | None = None


class StopShoot(Command, tag="STOPSHOOT", frozen=True):
    pass


class ChangeWeapon(Command, tag="CHANGEWEAPON", frozen=True):
    """Takes a carried weapon's id or `best`, and always stops the fire."""

    id: Ref


class ThrowWeapon(Command, tag="THROW", frozen=True):
    pass


class Pick(Command, tag="PICK", frozen=True):
    id: Ref


class Combo(Command, tag="COMBO", frozen=True):
    type: str


class Use(Command, tag="USE", frozen=True):
    pass


class Say(Command, tag="MESSAGE", frozen=True):
    """Goes nowhere in a deathmatch unless `everyone` or `id` is given."""

    text: str
    id: Ref | None = None
    everyone: bool | None = field(default=None, name="Global")
    fade_out: float | None = None
    team_index: int | None = None


class SetName(Command, tag="SETNAME", frozen=True):
    name: str


class ChangeTeam(Command, tag="CHANGETEAM", frozen=True):
    team: int


class GetNavPoints(Command, tag="GETNAVS", frozen=True):
    pass


class GetItems(Command, tag="GETINVS", frozen=True):
    pass


class GetItemClasses(Command, tag="GETITC", frozen=True):
    type: str | None = None


class GetPath(Command, tag="GETPATH", frozen=True):
    """The answer stops after 16 points."""

    id: str | None = None
    target: Ref | None = None
    location: Vec | None = None


class CheckReach(Command, tag="CHECKREACH", frozen=True):
    id: str | None = None
    target: Ref | None = None
    location: Vec | None = None


class Trace(Command, tag="TRACE", frozen=True):
    end: Vec = field(name="To")
    id: str | None = None
    start: Vec | None = field(default=None, name="From")
    trace_actors: bool | None = None


class FastTrace(Command, tag="FTRACE", frozen=True):
    end: Vec = field(name="To")
    id: str | None = None
    start: Vec | None = field(default=None, name="From")


class AddRay(Command, tag="ADDRAY", frozen=True):
    id: str
    direction: Vec | None = None
    length: float | None = None
    fast_trace: bool | None = None
    trace_actors: bool | None = None
    floor_correction: bool | None = None


class RemoveRay(Command, tag="REMOVERAY", frozen=True):
    id: str
