"""The items of a map, dropped weapons, and what taking one gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import dist, hypot, inf
from typing import TYPE_CHECKING, NamedTuple

from arena.combat.loadout import GRENADES
from arena.combat.weapons import WEAPONS
from arena.ports import batches
from arena.rules import HALF_HEIGHT, INSTANT, RADIUS
from arena.world import item_sight, perception
from arena.world.contestant import Pawn
from gamebots_client import Vec, encode
from gamebots_client import messages as m
from mapdata.catalogue import PICKUPS, Pickup, PickupKind

if TYPE_CHECKING:
    from arena.match import Match

_DROPPED_SECONDS = 8.0
_CELL = 128.0  # of the grid by which a body finds the items near it
_TIMES = {"health_keg": (30, 60), "shield": (30, 30), "super_shield": (30, 60), "udamage": (30, 90)}  # first, again
_USUAL_TIMES = (0, 30)
_SIZES: dict[object, tuple[int, int]] = {
    "health_vial": (24, 23),
    "health_keg": (42, 23),
    PickupKind.AMMO: (22, 16),
    PickupKind.WEAPON: (36, 30),
}  # radius, half height
_USUAL_SIZE = (32, 23)
_FARTHEST_TOUCH = 100.0


def nominal_amount(pickup: Pickup) -> int:
    """The Amount that the server reports: grenades for the assault rifle's ammunition, 0 for the amplifier."""
    if pickup.kind is PickupKind.AMMO and (grenades := WEAPONS[pickup.weapon or ""].facts.secondary_ammo):
        return grenades.pickup
    return 0 if pickup.kind is PickupKind.AMPLIFIER else pickup.amount


class BatchLines(NamedTuple):
    item: str
    empty_spot: str  # its navigation point
    full_spot: str


@dataclass(eq=False)
class Item:
    id: str
    pickup: Pickup
    location: Vec
    point: str | None = None  # its navigation point; None if it was dropped
    rounds: tuple[int, int] | None = None  # in a dropped weapon
    appears_at: float = 0.0
    fades_at: float = inf

    @cached_property
    def lines(self) -> BatchLines:
        gone, there = (encode(m.NavPoint(self.point or "", visible=True, item_spawned=s)) for s in (False, True))
        return BatchLines(encode(self.message(in_batch=True)), gone, there)

    def message(self, *, in_batch: bool) -> m.Item:
        amount = self.rounds[0] if self.rounds else nominal_amount(self.pickup)
        point = None if in_batch else self.point
        return m.Item(self.id, self.location, self.pickup.pickup_class, amount, in_batch, bool(self.rounds), point)

    def touches(self, centre: Vec) -> bool:
        radius, half_height = _SIZES.get(self.pickup.key) or _SIZES.get(self.pickup.kind, _USUAL_SIZE)
        x, y, z = self.location
        return hypot(x - centre[0], y - centre[1]) < radius + RADIUS and abs(z - centre[2]) < half_height + HALF_HEIGHT


class Pickups:
    def __init__(self, match: Match) -> None:
        self._match = match
        self.placed = [Item(item.id, PICKUPS[item.key], item.location, item.point) for item in match.level.items]
        self.dropped: list[Item] = []
        self._near: dict[tuple[float, float], list[Item]] = {}
        reach = batches.SPOT_SENSE  # farther than any item can be touched from
        for item in self.placed:
            x, y, _ = item.location
            for column in range(int((x - reach) // _CELL), int((x + reach) // _CELL) + 1):
                for row in range(int((y - reach) // _CELL), int((y + reach) // _CELL) + 1):
                    self._near.setdefault((column, row), []).append(item)
        self.in_sight_of = {
            cell: [(*self.placed[index].location, beams, self.placed[index]) for index, beams in found]
            for cell, found in item_sight.candidates(match.level.space, tuple(i.location for i in self.placed)).items()
        }
        self.reset()

    def near(self, centre: Vec) -> Sequence[Item]:
        return self._near.get((centre[0] // _CELL, centre[1] // _CELL), ())

    def reset(self) -> None:
        self.dropped.clear()
        for item in self.placed:
            item.appears_at = self._match.time + _TIMES.get(item.pickup.key, _USUAL_TIMES)[0] - INSTANT

    def drop(self, pawn: Pawn) -> None:
        """A dying player leaves the weapon in hand on the floor below."""
        match, facts, rounds = self._match, pawn.gun.weapon.facts, pawn.gun.rounds()
        floor = match.physics.floor_under(pawn.body.location)
        if any(rounds) and not facts.melee and floor is not None:
            x, y, _ = pawn.body.location
            name = match.new_id(f"{facts.pickup_class.partition('.')[2]}id")
            fades_at = match.time + _DROPPED_SECONDS
            self.dropped.append(Item(name, PICKUPS[facts.key], (x, y, floor + 30), None, rounds, fades_at=fades_at))

    def collect(self) -> None:
        """Give each item to a body that touches it; chance settles a tie."""
        match, dropped = self._match, self.dropped
        now = match.time
        while dropped and dropped[0].fades_at <= now:
            del dropped[0]
        touches = []
        for pawn in match.pawns:
            x, y, _ = centre = pawn.body.location
            for item in self._near.get((x // _CELL, y // _CELL), ()):
                if item.appears_at <= now and dist(item.location, centre) < _FARTHEST_TOUCH and item.touches(centre):
                    touches.append((pawn, item))
            for item in dropped:
                if dist(item.location, centre) < _FARTHEST_TOUCH and item.touches(centre):
                    touches.append((pawn, item))
        if len(touches) > 1:
            match.rng.shuffle(touches)
        for pawn, item in touches:
            if item.appears_at <= now and pawn.player.auto_pickup:
                self.take(pawn, item)

    def take(self, pawn: Pawn, item: Item) -> None:
        match, pickup = self._match, item.pickup
        stays = match.rules.weapon_stay and pickup.kind is PickupKind.WEAPON and not item.rounds
        if (stays and pickup.key in pawn.gun.carried) or not give(match, pawn, item):
            return
        perception.sound(match, "taken", item.id, pickup.pickup_class, item.location, "HRP")
        if item.rounds:
            item.appears_at = inf
            self.dropped.remove(item)
        elif not stays:
            item.appears_at = match.time + _TIMES.get(pickup.key, _USUAL_TIMES)[1] - INSTANT


def give(match: Match, pawn: Pawn, item: Item) -> bool:
    """Hand over an item and tell the player, unless the pawn cannot use it."""
    pickup, player, inventory_id = item.pickup, pawn.player, ""
    if pickup.kind is PickupKind.WEAPON:
        inventory_id = _give_weapon(pawn, item)
    elif pickup.kind is PickupKind.AMMO:
        facts = WEAPONS[pickup.weapon or ""].facts
        first = facts.key not in pawn.gun.ammo
        if not _give_ammo(pawn, facts.key, pickup.amount, nominal_amount(pickup)):
            return False
        if facts.key not in pawn.gun.carried:
            inventory_id = f"{match.level.name}.{facts.ammo.ammo_class.partition('.')[2]}"
            if first:
                player.out.append(encode(m.InventoryAdded(inventory_id, facts.ammo.ammo_class, pickup.pickup_class)))
    elif pickup.kind is PickupKind.HEALTH:
        if pickup.key == "health_pack" and pawn.health >= pickup.cap:
            return False
        pawn.health = max(pawn.health, min(pickup.cap, pawn.health + pickup.amount))
    elif pickup.kind is PickupKind.ARMOUR:
        pawn.armour.add(pickup.amount)
    elif pickup.kind is PickupKind.AMPLIFIER:
        pawn.amplified_until = match.time + pickup.amount
    else:
        player.adrenaline = min(pickup.cap, player.adrenaline + pickup.amount)
    amount, second = item.rounds or (nominal_amount(pickup), 0 if pickup.kind is PickupKind.WEAPON else None)
    dropped = bool(item.rounds) and item.fades_at < inf
    player.out.append(
        encode(m.PickedUp(pickup.pickup_class, item.id, inventory_id, item.location, amount, dropped, second))
    )
    return True


def _give_weapon(pawn: Pawn, item: Item) -> str:
    gun, weapon = pawn.gun, WEAPONS[item.pickup.key]
    facts = weapon.facts
    if facts.key not in gun.carried:
        gun.carried.append(facts.key)
        pawn.player.out.append(encode(m.InventoryAdded(gun.id_of(weapon), facts.weapon_class, facts.pickup_class)))
    elif facts.secondary_ammo:
        gun.dual = True
    rounds = item.rounds or (facts.ammo.initial, facts.secondary_ammo.initial if facts.secondary_ammo else 0)
    _give_ammo(pawn, facts.key, *rounds)
    return gun.id_of(weapon)


def _give_ammo(pawn: Pawn, key: str, rounds: int, grenades: int) -> bool:
    ammo, facts = pawn.gun.ammo, WEAPONS[key].facts
    before = dict(ammo)
    ammo[key] = min(facts.ammo.max, ammo.get(key, 0) + rounds)
    if facts.secondary_ammo:
        ammo[GRENADES] = min(facts.secondary_ammo.max, ammo.get(GRENADES, 0) + grenades)
    return ammo != before
