"""This module lets bodies pick up items and throw weapons."""

from math import dist, inf

from arena.equipment.weapons import GRENADES, WEAPONS
from arena.world import perception
from arena.world.contestant import Pawn
from arena.world.geometry import along, dot
from arena.world.items import Item, nominal_amount
from arena.world.match import Match
from gamebots_client import encode
from gamebots_client import messages as m
from mapdata.angles import heading
from mapdata.body import RADIUS
from mapdata.catalogue import PickupKind

_FARTHEST_TOUCH = 100.0
_THROW_SPEED, _THROW_SECONDS = 500.0, 0.5


def collect(match: Match) -> None:
    """Give each item to a body that touches it. If several do, one is chosen at random."""
    items, now = match.items, match.time
    touches = []
    for pawn in match.pawns:
        centre = pawn.body.location
        for item in items.near(centre):
            if item.appears_at <= now and dist(item.location, centre) < _FARTHEST_TOUCH and item.touches(centre):
                touches.append((pawn, item))
        for item in items.loose:
            if dist(item.location, centre) < _FARTHEST_TOUCH and item.touches(centre):
                touches.append((pawn, item))
    if not touches:
        return
    match.rng.shuffle(touches)
    for pawn, item in touches:
        if item.appears_at <= now and pawn.player.auto_pickup:
            take(match, pawn, item)


def take(match: Match, pawn: Pawn, item: Item) -> None:
    """Let a pawn pick up an item if it can use it, and remove the item unless it is a weapon that stays."""
    pickup = item.pickup
    stays = match.rules.weapon_stay and pickup.kind is PickupKind.WEAPON and (item.thrown or not item.rounds)
    if (stays and pickup.key in pawn.gun.carried) or not give(match, pawn, item):
        return
    perception.sound(match, "taken", item.id, pickup.pickup_class, item.location, "HRP")
    if item.rounds or not stays:
        match.items.remove(item, match.time, match.world)


def throw(match: Match, pawn: Pawn) -> None:
    """Throw the weapon in hand, as THROW does. It lands ahead of the body, or short of a wall."""
    gun, centre = pawn.gun, pawn.body.location
    if not gun.can_throw(match.time):
        return
    facts, rounds, weapon_id = gun.weapon.facts, gun.rounds(), gun.id_of(gun.weapon)
    ahead = heading(0, pawn.yaw)
    reach = _THROW_SECONDS * (_THROW_SPEED + dot(pawn.body.velocity, ahead))
    if hit := match.physics.trace(centre, along(centre, ahead, reach)):
        reach = max(0.0, reach * hit[0] - RADIUS)
    if floor := match.physics.landing(along(centre, ahead, reach)):
        match.items.drop(match.new_item_id(facts.pickup_class), facts.key, floor, rounds, match.time, thrown=True)
    gun.throw(match.rng, match.time)
    pawn.player.out.append(encode(m.WeaponThrown(weapon_id)))


def give(match: Match, pawn: Pawn, item: Item) -> bool:
    """Give an item's contents to a pawn and tell its player. Return False if the pawn cannot use the item."""
    pickup, player, inventory_id = item.pickup, pawn.player, ""
    amount, reported = match.world.amount(pickup, pickup.amount), match.world.amount(pickup, nominal_amount(pickup))
    if pickup.kind is PickupKind.WEAPON:
        inventory_id = _give_weapon(pawn, item, amount)
    elif pickup.kind is PickupKind.AMMO:
        facts = WEAPONS[pickup.weapon or ""].facts
        first = facts.key not in pawn.gun.ammo
        if not _give_ammo(pawn, facts.key, amount, reported):
            return False
        if facts.key not in pawn.gun.carried:
            inventory_id = f"{match.level.name}.{facts.ammo.ammo_class.partition('.')[2]}"
            if first:
                player.out.append(encode(m.InventoryAdded(inventory_id, facts.ammo.ammo_class, pickup.pickup_class)))
    elif pickup.kind is PickupKind.HEALTH:
        if (pickup.key == "health_pack" or match.team_scores) and pawn.health >= pickup.cap:
            return False
        pawn.health = max(pawn.health, min(pickup.cap, pawn.health + amount))
    elif pickup.kind is PickupKind.ARMOUR:
        before = pawn.armour.total
        pawn.armour.add(amount, small=pickup.key == "shield")
        # In a team game, an item that would add nothing is not taken.
        if match.team_scores and pawn.armour.total == before:
            return False
    elif pickup.kind is PickupKind.AMPLIFIER:
        pawn.amplified_until = match.time + amount
    else:
        player.adrenaline = min(pickup.cap, player.adrenaline + amount)
    amount, second = item.rounds or (reported, 0 if pickup.kind is PickupKind.WEAPON else None)
    dropped = bool(item.rounds) and item.fades_at < inf
    player.out.append(
        encode(m.PickedUp(pickup.pickup_class, item.id, inventory_id, item.location, amount, dropped, second))
    )
    return True


def _give_weapon(pawn: Pawn, item: Item, amount: int) -> str:
    gun, weapon = pawn.gun, WEAPONS[item.pickup.key]
    facts = weapon.facts
    if facts.key not in gun.carried:
        gun.carried.append(facts.key)
        pawn.player.out.append(encode(m.InventoryAdded(gun.id_of(weapon), facts.weapon_class, facts.pickup_class)))
    elif facts.secondary_ammo:
        gun.dual = True
    rounds = item.rounds or (amount, facts.secondary_ammo.initial if facts.secondary_ammo else 0)
    _give_ammo(pawn, facts.key, *rounds)
    return gun.id_of(weapon)


def _give_ammo(pawn: Pawn, key: str, rounds: int, grenades: int) -> bool:
    ammo, facts = pawn.gun.ammo, WEAPONS[key].facts
    before = dict(ammo)
    ammo[key] = min(facts.ammo.max, ammo.get(key, 0) + rounds)
    if facts.secondary_ammo:
        ammo[GRENADES] = min(facts.secondary_ammo.max, ammo.get(GRENADES, 0) + grenades)
    return ammo != before
