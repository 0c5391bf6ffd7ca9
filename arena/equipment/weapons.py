"""This module says what each weapon does, in the figures of Unreal Tournament 2004 (v3369).

Times are in game seconds, distances in uu, and angles in rotation units.
"""

from dataclasses import dataclass
from enum import Enum, auto

from mapdata import catalogue

GRENADES = "grenades"  # the key of the ammunition for the assault rifle's alternate mode


class Delivery(Enum):
    """A `Delivery` is the way in which a fire mode acts."""

    BULLET = auto()
    BEAM = auto()
    PROJECTILE = auto()
    IMPACT = auto()  # the shield gun's blow
    SHIELD = auto()
    ZOOM = auto()


class AtWall(Enum):
    """An `AtWall` is what a projectile does when it meets a wall, a floor or a ceiling."""

    BURSTS = auto()
    BOUNCES = auto()  # a grenade
    RICOCHETS = auto()  # a flak chunk
    STICKS = auto()  # a bio glob


@dataclass(frozen=True, slots=True)
class Flight:
    """A `Flight` describes how a fire mode's projectile flies.

    Attributes:
        speed: Its speed at launch.
        lifetime: How long it lasts if it hits nothing.
        splash_radius: The radius of its explosion, or 0 if it does not explode.
        at_wall: What it does when it meets a surface.
        falls: Whether gravity pulls it.
        toss_z: The upward speed that is added at launch.
        acceleration: How fast it gains speed.
        max_speed: The speed at which it stops accelerating.
        radius: Its own radius, for hitting bodies.
        aim_speed: The speed that the aim model assumes, or 0 if that is the true one.
        aims_at_feet: Whether skilled bots aim it at the floor under their target.
        chunks: How many chunks of flak its explosion throws.
    """

    speed: float
    lifetime: float
    splash_radius: float = 0.0
    at_wall: AtWall = AtWall.BURSTS
    falls: bool = False
    toss_z: float = 0.0
    acceleration: float = 0.0
    max_speed: float = 0.0
    radius: float = 0.0
    aim_speed: float = 0.0
    aims_at_feet: bool = False
    chunks: int = 0


@dataclass(frozen=True, slots=True)
class Load:
    """A `Load` describes a fire mode that loads rounds while its trigger is held, and fires them together.

    Attributes:
        most: The most rounds that it loads.
        seconds_each: The time that each further round takes to load.
        fires_itself_after: The time after which it fires although the trigger is still held.
    """

    most: int
    seconds_each: float
    fires_itself_after: float = float("inf")


@dataclass(frozen=True, slots=True)
class Mode:
    """A `Mode` holds the figures of one of a weapon's two fire modes.

    Attributes:
        delivery: How the mode acts.
        interval: The time between two shots.
        damage: The damage of one hit, or the least if it varies.
        damage_max: The most damage of one hit, or 0 if it does not vary.
        momentum: The push that a hit gives its victim.
        aim_error: The base error of the aim model, in yaw.
        range: How far a bullet, beam or blow reaches.
        spread: How widely shots scatter. For bullets it is the longest offset that is added to the unit aim vector, and
            for projectiles it is an angle.
        widest_spread: The limit of a spread that grows with each shot, or 0 if it does not grow.
        wind_up: The time from pulling the trigger to the first shot.
        pellets: How many projectiles one shot has.
        flight: How its projectile flies, if it has one.
        load: How it loads several rounds, if it does.
    """

    delivery: Delivery
    interval: float
    damage: int = 0
    damage_max: int = 0
    momentum: float = 0.0
    aim_error: float = 600.0
    range: float = 10_000.0
    spread: float = 0.0
    widest_spread: float = 0.0
    wind_up: float = 0.0
    pellets: int = 1
    flight: Flight | None = None
    load: Load | None = None


@dataclass(frozen=True, slots=True)
class Weapon:
    """A `Weapon` holds the arena's figures for one weapon.

    Attributes:
        facts: What any player knows about it, from the catalogue.
        id_suffix: What follows the map's name in the id of a carried one.
        modes: Its primary and its alternate fire mode.
        pools: The key of each mode's ammunition.
        ai_rating: How highly the game's own AI rates it.
        put_down: The time that it takes to put away.
        bring_up: The time that it takes to raise. A bot can fire meanwhile, but a person cannot.
        min_reload_share: The share of a shot's interval that must pass before it can be put away.
    """

    facts: catalogue.Weapon
    id_suffix: str
    modes: tuple[Mode, Mode]
    pools: tuple[str, str]
    ai_rating: float
    put_down: float = 0.33
    bring_up: float = 0.33
    min_reload_share: float = 0.5


_BULLET, _PROJECTILE = Delivery.BULLET, Delivery.PROJECTILE
_GRENADE = Flight(1600, 14, 220, AtWall.BOUNCES, falls=True, aim_speed=1000, aims_at_feet=True)
_GLOB = Flight(2000, 20, 120, AtWall.STICKS, falls=True, radius=2, aims_at_feet=True)
_SHOCK_BALL = Flight(1150, 10, 150, radius=10)
_PLASMA = Flight(1000, 3, acceleration=3000, max_speed=4000)
_CHUNK = Flight(2500, 2.7, at_wall=AtWall.RICOCHETS)
_SHELL = Flight(1200, 6, 220, falls=True, toss_z=225, aims_at_feet=True, chunks=6)
_ROCKET = Flight(1350, 8, 220, aims_at_feet=True)
_ZOOM = Mode(Delivery.ZOOM, 0.1)


def _weapon(key: str, primary: Mode, alternate: Mode, ai_rating: float, **switching: float) -> Weapon:
    facts = catalogue.WEAPONS[key]
    suffix, pools = "." + facts.weapon_class.partition(".")[2], (key, GRENADES if facts.secondary_ammo else key)
    return Weapon(facts, suffix, (primary, alternate), pools, ai_rating, **switching)


WEAPONS: dict[str, Weapon] = {
    weapon.facts.key: weapon
    for weapon in (
        _weapon(
            "shield_gun",
            Mode(Delivery.IMPACT, 0.6, 40, 150, momentum=65_000, aim_error=0, range=112),
            Mode(Delivery.SHIELD, 1.0),
            ai_rating=0.35,
        ),
        _weapon(
            "assault_rifle",
            Mode(_BULLET, 0.16, 7, aim_error=800, spread=0.02, widest_spread=0.12),
            Mode(_PROJECTILE, 0.8125, 70, momentum=75_000, flight=_GRENADE),
            ai_rating=0.4,
        ),
        _weapon(
            "bio_rifle",
            Mode(_PROJECTILE, 0.33, 39, momentum=40_000, flight=_GLOB),
            Mode(_PROJECTILE, 0.33, 39, momentum=40_000, flight=_GLOB, load=Load(10, 0.25)),
            ai_rating=0.55,
        ),
        _weapon(
            "shock_rifle",
            Mode(_BULLET, 0.7, 45, momentum=60_000, aim_error=700, range=17_000),
            Mode(_PROJECTILE, 0.6, 45, momentum=70_000, flight=_SHOCK_BALL),
            ai_rating=0.63,
        ),
        _weapon(
            "link_gun",
            Mode(_PROJECTILE, 0.2, 30, flight=_PLASMA),
            Mode(Delivery.BEAM, 0.12, 9, momentum=2000, range=1125),  # 1100 from a point 25 ahead of the eye
            ai_rating=0.68,
        ),
        _weapon(
            "minigun",
            Mode(_BULLET, 1 / 15, 7, 8, aim_error=900, spread=0.08, wind_up=0.27),
            Mode(_BULLET, 0.2, 14, 16, aim_error=900, spread=0.03, wind_up=0.15),
            ai_rating=0.71,
        ),
        _weapon(
            "flak_cannon",
            Mode(_PROJECTILE, 0.8947, 13, momentum=10_000, spread=1400, pellets=9, flight=_CHUNK),
            Mode(_PROJECTILE, 1.11, 90, momentum=75_000, flight=_SHELL),
            ai_rating=0.75,
        ),
        _weapon(
            "rocket_launcher",
            Mode(_PROJECTILE, 0.9, 90, momentum=50_000, flight=_ROCKET),
            Mode(_PROJECTILE, 0.95, 90, momentum=50_000, spread=1000, flight=_ROCKET, load=Load(3, 0.95, 2.3)),
            ai_rating=0.78,
        ),
        _weapon(
            "lightning_gun",
            Mode(_BULLET, 1.6, 70, momentum=1, aim_error=850, range=17_000),
            _ZOOM,
            ai_rating=0.69,
            bring_up=0.36,
            min_reload_share=0.25,
        ),
        _weapon(
            "classic_sniper_rifle",
            Mode(_BULLET, 1.33, 60, momentum=1, aim_error=850, range=17_000),
            _ZOOM,
            ai_rating=0.69,
            put_down=0.58,
            bring_up=0.6,
        ),
    )
}
