"""This module defines a player, who lasts for the whole match, and a pawn, which is one life of that player."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple, Protocol

from msgspec import Struct

from arena.equipment.armour import Armour
from arena.equipment.loadout import Loadout
from arena.world.geometry import along
from arena.world.physics import Body
from gamebots_client import Message, Vec
from mapdata.angles import heading
from mapdata.body import EYE_HEIGHT, RUN_SPEED

PAWN_CLASS = "GameBots2004.GBxPawn"
NO_TEAM = 255
STOCK_ROTATION_RATE = (3072, 60_000, 2048)  # pitch, yaw and roll, in rotation units per game second


class Sound(Struct, gc=False):
    """A `Sound` is something that a pawn has heard, and that its next batch will report."""

    word: str  # HRN, or HRP for a pickup
    source: str
    source_class: str
    location: Vec


class Ray(NamedTuple):
    """A `Ray` is one of the rays that a bot has added with ADDRAY. Its yaw is relative to the bot's own."""

    pitch: float
    yaw: float
    length: float
    fast: bool = False
    hits_bodies: bool = False
    follows_floor: bool = False


@dataclass(slots=True)
class Combo:
    """A `Combo` is an active adrenaline combo, with the times at which it next drains adrenaline and next heals."""

    id: str
    drain_interval: float  # seconds for each point of adrenaline
    drains_at: float
    heals_at: float | None


class Observer(Protocol):
    """An `Observer` gets a copy of what a player is told, as a connection to the observer port does."""

    def read_lines(self, lines: list[str]) -> None:
        """Take the `lines` that were written for the followed player."""

    def read_action(self, action: Message) -> None:
        """Take an `action` of the followed player, such as a jump, of which the player itself is not told."""


@dataclass(slots=True, eq=False)
class Contestant:
    """A `Contestant` is a player in the match, with the settings and scores that last from one life to the next."""

    id: str
    name: str
    out: list[str]  # the lines that are waiting to be sent to the player
    guests: list[list[str]] = field(default_factory=list)  # the waiting lines of each `GuestConnection` that it owns
    built_in: bool = False
    human: bool = False  # a `Person` drives it, and the server neither turns it nor aims for it
    team: int = NO_TEAM
    skill: float = 7.0
    accuracy: float = 1.0
    leads: bool = False
    auto_spawn: bool = True
    asks_to_spawn: bool = False  # it has asked for ManualSpawn, which a fair match does not grant
    auto_pickup: bool = True
    invulnerable: bool = False
    run_speed: float = RUN_SPEED
    rotation_rate: tuple[int, int, int] = STOCK_ROTATION_RATE
    drawing: dict[str, bool] = field(default_factory=dict)  # CONF's display switches, which the arena only reports back

    vision_time: float = 0.25
    synchronous: bool = True
    sees_nav_points: bool = True
    auto_trace: bool = False
    rays: dict[str, Ray] = field(default_factory=dict)
    next_batch: float = 0.0
    next_update: float = 0.0
    batches_since_scores: int = 0
    idle: bool = False  # The client is in this process and would ignore a UPD that came alone, so none is written.

    pawn: Pawn | None = None
    next_spawn: float = 0.0
    score: int = 0
    deaths: int = 0
    spree: int = 0
    adrenaline: int = 0

    observers: list[Observer] = field(default_factory=list)
    shared: int = 0  # how many lines of `out` the observers have been given

    def take(self) -> list[str]:
        """Return the lines that have gathered in `out` and empty it, after giving the observers their copy."""
        if self.observers:
            self.share()
        lines, self.shared = self.out.copy(), 0
        self.out.clear()
        return lines

    def share(self) -> None:
        """Give the observers the lines of `out` that they have not had yet."""
        lines, self.shared = self.out[self.shared :], len(self.out)
        for observer in self.observers:
            observer.read_lines(lines)

    def announce(self, action: Message) -> None:
        """Tell the observers of something that the player has done, such as pressing a trigger."""
        self.share()
        for observer in self.observers:
            observer.read_action(action)

    def is_mate_of(self, other: Contestant) -> bool:
        """Return whether `other` is another player on the same team."""
        return self.team == other.team != NO_TEAM and self is not other


@dataclass(slots=True, eq=False)
class Pawn:
    """A `Pawn` is one life of a player: its body, health and weapons, and its orders to move, look and shoot.

    The name is the Unreal engine's. Fields that end in `_at` or `_until` are times on the game's clock.
    """

    player: Contestant
    body: Body
    gun: Loadout
    yaw: float
    speed: float
    pitch: float = 0.0
    alive: bool = True
    health: int = 100
    armour: Armour = field(default_factory=Armour)
    amplified_until: float = 0.0
    combo: Combo | None = None
    protected_until: float = 0.0
    hurt_at: float = -inf
    last_hit_by: Contestant | None = None
    asked_for: bool = False  # its player has sent the RESPAWN that it would have waited for under ManualSpawn

    # Moving
    route: list[Vec] = field(default_factory=list)  # the legs still to run
    leg_deadline: float | None = None  # None until the leg has begun
    legs_keep_focus: bool | None = None  # None until the first leg has begun
    running_ahead: bool = False  # it runs the way that it faces, as CMOVE asks
    wish: tuple[float, float] = (0.0, 0.0)  # the horizontal unit vector along which it tries to run, or zero
    stops_on_landing: bool = False
    # The second half of a double jump or dodge: its time, and the jump's speed or the dodge's direction.
    second_leap: tuple[float, float | tuple[float, float]] | None = None
    dodged_at: float = -inf
    hit_wall_at: float = -inf
    bumped_at: float = -inf

    # Looking and aiming
    focus: Pawn | Vec | None = None  # what it keeps facing, in place of `focal_point`
    focal_point: Vec = (0.0, 0.0, 0.0)
    look_point: Vec = (0.0, 0.0, 0.0)  # where it looks after a move, and shoots when it has no target
    target: Pawn | Vec | None = None
    enemy: Pawn | None = None  # the player that SHOOT named as its target
    spread: float = 0.0
    fired_at: float = -inf
    bundles_rockets: bool = False  # a person pressed fire while loading, so the rockets fly together
    beam: tuple[float, float] | None = None  # the beam's yaw relative to the pawn's, and the yaw that it sweeps towards

    # Senses
    motion: tuple[str, str, str] = ("", "", "")  # its location, rotation and velocity, as the lines give them
    motion_step: int = -1  # the step at which `motion` was written
    in_sight: list[Pawn] = field(default_factory=list)
    looked_at: float = -inf
    sounds: dict[tuple[str, str], Sound] = field(default_factory=dict)  # waiting for the next batch
    deaf_until: dict[tuple[str, str], float] = field(default_factory=dict)  # when each sound can be heard again

    @property
    def eye(self) -> Vec:
        """This is the point from which the pawn sees and shoots."""
        x, y, z = self.body.location
        return x, y, z + EYE_HEIGHT - self.body.crouch

    @property
    def view(self) -> Vec:
        """This is the unit vector along which the pawn looks."""
        return heading(self.pitch, self.yaw)

    def look_at(self, focus: Pawn | Vec, *, keep: bool) -> None:
        """Turn towards something. Unless `keep` is set, the next leg of a move turns the pawn away again."""
        self.focal_point = self.look_point = focus.body.location if isinstance(focus, Pawn) else focus
        self.focus = focus if keep else None

    def look_along(self, pitch: float, yaw: float) -> None:
        """Turn towards a point 500 uu away in this direction, as the real server does for a rotation."""
        self.look_at(along(self.body.location, heading(pitch, yaw), 500), keep=False)
