"""The weapons and pickups of a deathmatch, as any player knows them.

There are no damage figures here. They live in the arena, out of a learner's reach.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class Trigger(Enum):
    """How a fire mode is worked."""

    HOLD = "hold"  # fires again and again while the trigger is held
    RELEASE = "release"  # loads while the trigger is held, and fires when it is let go
    NONE = "none"  # no attack: a shield or a zoom


class PickupKind(Enum):
    WEAPON = "weapon"
    AMMO = "ammo"
    HEALTH = "health"
    ARMOUR = "armour"
    AMPLIFIER = "amplifier"
    ADRENALINE = "adrenaline"


@dataclass(frozen=True, slots=True)
class Ammo:
    ammo_class: str
    initial: int  # comes with the weapon
    max: int
    pickup: int  # in one ammo pickup


@dataclass(frozen=True, slots=True)
class FireMode:
    trigger: Trigger
    damage_type: str | None = None
    projectile_class: str | None = None
    ammo_per_shot: int = 1


@dataclass(frozen=True, slots=True)
class Weapon:
    key: str
    label: str
    weapon_class: str
    pickup_class: str
    ammo_pickup_class: str | None
    ammo: Ammo
    modes: tuple[FireMode, FireMode]  # primary, then alternate: index it with SHOOT's Alt
    secondary_ammo: Ammo | None = None  # only the assault rifle has a second pool
    melee: bool = False


@dataclass(frozen=True, slots=True)
class Pickup:
    """Anything that lies on a map."""

    key: str
    pickup_class: str
    kind: PickupKind
    amount: int  # points, rounds, or the amplifier's seconds
    cap: int  # it fills up to this
    weapon: str | None = None  # the weapon's key, for weapons and ammo

    @property
    def label(self) -> str:
        return self.key.replace("_", " ")


def _mode(
    damage_type: str, projectile: str | None = None, trigger: Trigger = Trigger.HOLD, ammo_per_shot: int = 1
) -> FireMode:
    return FireMode(trigger, f"XWeapons.DamType{damage_type}", projectile and f"XWeapons.{projectile}", ammo_per_shot)


def _weapon(
    key: str,
    name: str,
    ammo_name: str,
    ammo: tuple[int, int, int],
    modes: tuple[FireMode, FireMode],
    secondary_ammo: Ammo | None = None,
    package: str = "XWeapons",
    melee: bool = False,
) -> Weapon:
    pool = Ammo(f"{package}.{ammo_name}Ammo", *ammo)
    ammo_pickup_class = f"{pool.ammo_class}Pickup" if pool.pickup else None
    label, weapon_class = key.replace("_", " "), f"{package}.{name}"
    return Weapon(
        key, label, weapon_class, f"{weapon_class}Pickup", ammo_pickup_class, pool, modes, secondary_ammo, melee
    )


_ZOOM = FireMode(Trigger.NONE, ammo_per_shot=0)

WEAPONS: dict[str, Weapon] = {
    weapon.key: weapon
    for weapon in (
        _weapon(
            "shield_gun",
            "ShieldGun",
            "Shield",
            (100, 100, 0),
            (_mode("ShieldImpact", trigger=Trigger.RELEASE, ammo_per_shot=0), FireMode(Trigger.NONE, ammo_per_shot=15)),
            melee=True,
        ),
        _weapon(
            "assault_rifle",
            "AssaultRifle",
            "Assault",
            (100, 200, 50),
            (_mode("AssaultBullet"), _mode("AssaultGrenade", "Grenade", Trigger.RELEASE)),
            secondary_ammo=Ammo("XWeapons.GrenadeAmmo", 4, 8, 4),
        ),
        _weapon(
            "bio_rifle",
            "BioRifle",
            "Bio",
            (20, 50, 20),
            (_mode("BioGlob", "BioGlob"), _mode("BioGlob", "BioGlob", Trigger.RELEASE)),
        ),
        _weapon(
            "shock_rifle",
            "ShockRifle",
            "Shock",
            (20, 50, 10),
            (_mode("ShockBeam"), _mode("ShockBall", "ShockProjectile")),
        ),
        _weapon(
            "link_gun",
            "LinkGun",
            "Link",
            (70, 220, 50),
            (_mode("LinkPlasma", "LinkProjectile", ammo_per_shot=2), _mode("LinkShaft")),
        ),
        _weapon("minigun", "Minigun", "Minigun", (150, 300, 50), (_mode("MinigunBullet"), _mode("MinigunAlt"))),
        _weapon(
            "flak_cannon",
            "FlakCannon",
            "Flak",
            (15, 35, 10),
            (_mode("FlakChunk", "FlakChunk"), _mode("FlakShell", "FlakShell")),
        ),
        _weapon(
            "rocket_launcher",
            "RocketLauncher",
            "Rocket",
            (12, 30, 9),
            (_mode("Rocket", "RocketProj"), _mode("Rocket", "RocketProj", Trigger.RELEASE)),
        ),
        _weapon("lightning_gun", "SniperRifle", "Sniper", (15, 40, 10), (_mode("SniperShot"), _ZOOM)),
        _weapon(
            "classic_sniper_rifle",
            "ClassicSniperRifle",
            "ClassicSniper",
            (15, 35, 10),
            (FireMode(Trigger.HOLD, "UTClassic.DamTypeClassicSniper"), _ZOOM),
            package="UTClassic",
        ),
    )
}
STARTING_WEAPONS = ("assault_rifle", "shield_gun")
GUNS: tuple[tuple[str, bool], ...] = tuple(
    (key, alt)
    for key, weapon in WEAPONS.items()
    for alt in (False, True)
    if weapon.modes[alt].trigger is not Trigger.NONE
)
"""Every fire mode that attacks: its weapon's key, and whether it is the alternate one."""

PICKUPS: dict[str, Pickup] = {
    pickup.key: pickup
    for pickup in (
        *(
            Pickup(w.key, w.pickup_class, PickupKind.WEAPON, w.ammo.initial, w.ammo.max, w.key)
            for w in WEAPONS.values()
        ),
        *(
            Pickup(f"{w.key}_ammo", w.ammo_pickup_class, PickupKind.AMMO, w.ammo.pickup, w.ammo.max, w.key)
            for w in WEAPONS.values()
            if w.ammo_pickup_class
        ),
        Pickup("health_pack", "XPickups.HealthPack", PickupKind.HEALTH, 25, 100),
        Pickup("health_vial", "XPickups.MiniHealthPack", PickupKind.HEALTH, 5, 199),
        Pickup("health_keg", "XPickups.SuperHealthPack", PickupKind.HEALTH, 100, 199),
        Pickup("shield", "XPickups.ShieldPack", PickupKind.ARMOUR, 50, 150),
        Pickup("super_shield", "XPickups.SuperShieldPack", PickupKind.ARMOUR, 100, 150),
        Pickup("udamage", "XPickups.UDamagePack", PickupKind.AMPLIFIER, 30, 30),
        Pickup("adrenaline", "XPickups.AdrenalinePickup", PickupKind.ADRENALINE, 2, 100),
    )
}

_WEAPON_BY_CLASS = {weapon.weapon_class.lower(): weapon for weapon in WEAPONS.values()}
_PICKUP_BY_CLASS = {pickup.pickup_class.lower(): pickup for pickup in PICKUPS.values()}
_MODE_BY_DAMAGE_TYPE = {
    mode.damage_type.lower(): (weapon, alt)
    for weapon in WEAPONS.values()
    for alt, mode in ((True, weapon.modes[1]), (False, weapon.modes[0]))
    if mode.damage_type
} | {
    "xweapons.damtypeshockcombo": (WEAPONS["shock_rifle"], False),
    "xweapons.damtyperockethoming": (WEAPONS["rocket_launcher"], False),
    "xweapons.damtypesniperheadshot": (WEAPONS["lightning_gun"], False),
    "utclassic.damtypeclassicheadshot": (WEAPONS["classic_sniper_rifle"], False),
}


def weapon_by_class(weapon_class: str) -> Weapon | None:
    """The weapon that PLR Weapon, AIN Type or CWP Type names, or None if it is not a stock one."""
    return _WEAPON_BY_CLASS.get(weapon_class.lower())


def pickup_by_class(pickup_class: str) -> Pickup | None:
    """The pickup that INV Type, IPK Type or NAV ItemClass names, or None if it is not a stock one."""
    return _PICKUP_BY_CLASS.get(pickup_class.lower())


def mode_by_damage_type(damage_type: str) -> tuple[Weapon, bool] | None:
    """The weapon behind a DamageType, and whether it was the alternate mode.

    Both modes of the bio rifle share a type, as do both of the rocket launcher: those count as primary.
    """
    return _MODE_BY_DAMAGE_TYPE.get(damage_type.lower())
