"""A player, who lasts for the match, and a pawn, which is one life of that player."""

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
STOCK_ROTATION_RATE = (3072, 60_000, 2048)  # pitch, yaw and roll, in rot a second


class Sound(Struct, gc=False):
    word: str  # HRN, or HRP for a pickup
    source: str
    source_class: str
    location: Vec


class Ray(NamedTuple):
    pitch: float
    yaw: float
    length: float
    fast: bool = False
    hits_bodies: bool = False
    follows_floor: bool = False


@dataclass(slots=True)
class Combo:
    id: str
    drain_interval: float  # seconds for each point of adrenaline
    drains_at: float
    heals_at: float | None


class Reader(Protocol):
    """Something that follows a player beside the player's own connection, as one to the observer port does."""

    def read_lines(self, lines: list[str]) -> None:
        """Takes lines that were written for the player."""

    def read_action(self, action: Message) -> None:
        """Takes something that the player has done, of which the player itself is not told."""


@dataclass(slots=True, eq=False)
class Contestant:
    id: str
    name: str
    out: list[str]  # lines waiting to be sent to it
    guests: list[list[str]] = field(default_factory=list)  # likewise for each control connection of its own program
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
    drawing: dict[str, bool] = field(default_factory=dict)  # CONF's switches for a screen, which are only echoed

    vision_time: float = 0.25
    synchronous: bool = True
    sees_nav_points: bool = True
    auto_trace: bool = False
    rays: dict[str, Ray] = field(default_factory=dict)
    next_batch: float = 0.0
    next_update: float = 0.0
    batches_since_scores: int = 0
    idle: bool = False  # its client is in this process and would drop a lone UPD unread, so none is written

    pawn: Pawn | None = None
    next_spawn: float = 0.0
    score: int = 0
    deaths: int = 0
    spree: int = 0
    adrenaline: int = 0

    readers: list[Reader] = field(default_factory=list)
    shared: int = 0  # how many lines of `out` they have had

    def take(self) -> list[str]:
        """Returns the lines that have gathered in `out`, and empties it once the readers have had them."""
        if self.readers:
            self.share()
        lines, self.shared = self.out.copy(), 0
        self.out.clear()
        return lines

    def share(self) -> None:
        """Gives the readers the lines of `out` that they have not had."""
        lines, self.shared = self.out[self.shared :], len(self.out)
        for reader in self.readers:
            reader.read_lines(lines)

    def announce(self, action: Message) -> None:
        """Tells the readers of something that the player has done, such as pressing a trigger."""
        self.share()
        for reader in self.readers:
            reader.read_action(action)

    def is_mate_of(self, other: Contestant) -> bool:
        return self.team == other.team != NO_TEAM and self is not other


@dataclass(slots=True, eq=False)
class Pawn:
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
    running_ahead: bool = False  # CMOVE
    wish: tuple[float, float] = (0.0, 0.0)
    stops_on_landing: bool = False
    second_leap: tuple[float, float | tuple[float, float]] | None = None  # when; a jump's speed or a dodge's direction
    dodged_at: float = -inf
    hit_wall_at: float = -inf
    bumped_at: float = -inf

    # Looking and aiming
    focus: Pawn | Vec | None = None  # overrides `focal_point`
    focal_point: Vec = (0.0, 0.0, 0.0)
    look_point: Vec = (0.0, 0.0, 0.0)  # where it looks after a move, and shoots when it has no target
    target: Pawn | Vec | None = None
    enemy: Pawn | None = None  # locked by SHOOT
    spread: float = 0.0
    fired_at: float = -inf
    bundles_rockets: bool = False  # a person has pressed fire while loading, so the volley flies as one
    beam: tuple[float, float] | None = None  # its yaw from the facing, and the yaw that it sweeps towards

    # Senses
    motion: tuple[str, str, str] = ("", "", "")  # its location, rotation and velocity, as the lines give them
    motion_step: int = -1  # the step of those
    in_sight: list[Pawn] = field(default_factory=list)
    looked_at: float = -inf
    sounds: dict[tuple[str, str], Sound] = field(default_factory=dict)  # waiting for the next batch
    deaf_until: dict[tuple[str, str], float] = field(default_factory=dict)

    @property
    def eye(self) -> Vec:
        x, y, z = self.body.location
        return x, y, z + EYE_HEIGHT - self.body.crouch

    @property
    def view(self) -> Vec:
        return heading(self.pitch, self.yaw)

    def look_at(self, focus: Pawn | Vec, *, keep: bool) -> None:
        """Turn towards something. Unless `keep` is set, the next leg of a move turns the pawn away again."""
        self.focal_point = self.look_point = focus.body.location if isinstance(focus, Pawn) else focus
        self.focus = focus if keep else None

    def look_along(self, pitch: float, yaw: float) -> None:
        self.look_at(along(self.body.location, heading(pitch, yaw), 500), keep=False)
