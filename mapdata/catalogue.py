"""This is the catalogue of the game's weapons and pickups, with the facts that any player knows.

It has no damage figures. Those are in the arena, where a learning bot cannot read them.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class Trigger(Enum):
    """A `Trigger` says how a fire mode responds to its trigger.

    Attributes:
        HOLD: The mode fires again and again while the trigger is held.
        RELEASE: The mode charges while the trigger is held, and fires when it is released.
        NONE: The mode does not attack. It is a shield or a zoom.
    """

    HOLD = "hold"
    RELEASE = "release"
    NONE = "none"


class PickupKind(Enum):
    """A `PickupKind` says what a pickup gives.

    Attributes:
        WEAPON: It gives a weapon with some ammunition.
        AMMO: It gives ammunition for one weapon.
        HEALTH: It gives health.
        ARMOUR: It gives armour, which absorbs damage.
        AMPLIFIER: It doubles the damage that the player deals, for a while.
        ADRENALINE: It gives adrenaline, which pays for combos.
    """

    WEAPON = "weapon"
    AMMO = "ammo"
    HEALTH = "health"
    ARMOUR = "armour"
    AMPLIFIER = "amplifier"
    ADRENALINE = "adrenaline"


@dataclass(frozen=True, slots=True)
class Ammo:
    """`Ammo` describes one kind of ammunition.

    Attributes:
        ammo_class: The game's class for it, such as `XWeapons.FlakAmmo`.
        initial: The rounds that come with the weapon.
        max: The most rounds that a player can carry.
        pickup: The rounds in one ammunition pickup.
    """

    ammo_class: str
    initial: int
    max: int
    pickup: int


@dataclass(frozen=True, slots=True)
class FireMode:
    """A `FireMode` is one of the two ways in which a weapon can be used.

    Attributes:
        trigger: How the mode responds to its trigger.
        damage_type: The class by which messages name its damage, or None if it deals none.
        projectile_class: The class of its projectile, or None if it has none.
        ammo_per_shot: The rounds that one shot uses.
    """

    trigger: Trigger
    damage_type: str | None = None
    projectile_class: str | None = None
    ammo_per_shot: int = 1


@dataclass(frozen=True, slots=True)
class Weapon:
    """A `Weapon` holds what any player knows about one weapon.

    Attributes:
        key: MemBot's name for it, such as `flak_cannon`.
        label: Its name in prose, such as `flak cannon`.
        weapon_class: The game's class for the weapon, such as `XWeapons.FlakCannon`.
        pickup_class: The game's class for the pickup that gives it.
        ammo_pickup_class: The game's class for its ammunition pickup, or None if it has none.
        ammo: Its ammunition.
        modes: Its primary and its alternate fire mode. `modes[alt]` gives the mode for a Boolean `alt`.
        secondary_ammo: The separate ammunition of its alternate mode. Only the assault rifle has any.
        melee: Whether it works only at arm's length, as the shield gun does.
    """

    key: str
    label: str
    weapon_class: str
    pickup_class: str
    ammo_pickup_class: str | None
    ammo: Ammo
    modes: tuple[FireMode, FireMode]
    secondary_ammo: Ammo | None = None
    melee: bool = False


@dataclass(frozen=True, slots=True)
class Pickup:
    """A `Pickup` is a kind of item that can lie on a map.

    Attributes:
        key: MemBot's name for it, such as `health_pack` or `flak_cannon_ammo`.
        pickup_class: The game's class for it, such as `XPickups.HealthPack`.
        kind: What it gives.
        amount: The points or rounds that it gives, or the game seconds for which the amplifier lasts.
        cap: The total beyond which it adds nothing.
        weapon: For a weapon or ammunition, the weapon's key. Otherwise it is None.
    """

    key: str
    pickup_class: str
    kind: PickupKind
    amount: int
    cap: int
    weapon: str | None = None

    @property
    def label(self) -> str:
        """This is the pickup's name in prose, such as `health pack`."""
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
"""This table holds every weapon, by its key."""
STARTING_WEAPONS = ("assault_rifle", "shield_gun")
"""These are the keys of the weapons with which a player spawns. The first is the one in hand."""
GUNS: tuple[tuple[str, bool], ...] = tuple(
    (key, alt)
    for key, weapon in WEAPONS.items()
    for alt in (False, True)
    if weapon.modes[alt].trigger is not Trigger.NONE
)
"""These are all the fire modes that attack, each as its weapon's key and whether it is the alternate mode."""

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
"""This table holds every kind of pickup, by its key."""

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
    """Return the weapon of a `weapon_class` in any letter case, or None if the catalogue lacks it.

    The messages `Player`, `InventoryAdded` and `WeaponChanged` name weapons by their class.
    """
    return _WEAPON_BY_CLASS.get(weapon_class.lower())


def pickup_by_class(pickup_class: str) -> Pickup | None:
    """Return the pickup of a `pickup_class` in any letter case, or None if the catalogue lacks it.

    The messages `Item`, `PickedUp` and `NavPoint` name pickups by their class.
    """
    return _PICKUP_BY_CLASS.get(pickup_class.lower())


def mode_by_damage_type(damage_type: str) -> tuple[Weapon, bool] | None:
    """Return the weapon that deals a `damage_type` and whether its alternate mode does, or None if no weapon does.

    The bio rifle's two modes share one type, as do the rocket launcher's. Those count as primary.
    """
    return _MODE_BY_DAMAGE_TYPE.get(damage_type.lower())
