"""This module tracks the map's items and dropped weapons: where each lies, and when it is there."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor, hypot, inf
from random import Random

from arena.equipment.figures import WorldFigures
from arena.equipment.weapons import WEAPONS
from arena.rules import INSTANT
from arena.world.item_sight import item_sight
from gamebots_client import Vec, encode
from gamebots_client import messages as m
from mapdata.body import HALF_HEIGHT, RADIUS
from mapdata.catalogue import PICKUPS, Pickup, PickupKind
from mapdata.level import WILDCARD_KEYS, Level

_DROPPED_SECONDS = 8.0
_CELL = 128.0  # the width of a square of the grid by which a body finds the items near it
# When these items first appear. The others are there from the start.
_FIRST_SECONDS = {"health_keg": 30, "shield": 30, "super_shield": 30, "udamage": 30}
_FIRST_WILDCARD = 30
_SIZES: dict[object, tuple[int, int]] = {
    "health_vial": (24, 23),
    "health_keg": (42, 23),
    PickupKind.AMMO: (22, 16),
    PickupKind.WEAPON: (36, 30),
}  # radius, half height
_USUAL_SIZE = (32, 23)
SPOT_SENSE = 120.0  # an item spot this near is known without looking


def nominal_amount(pickup: Pickup) -> int:
    """Return the Amount that the server reports for a pickup.

    It is the number of grenades for the assault rifle's ammunition, and 0 for the damage amplifier.
    """
    if pickup.kind is PickupKind.AMMO and (grenades := WEAPONS[pickup.weapon or ""].facts.secondary_ammo):
        return grenades.pickup
    return 0 if pickup.kind is PickupKind.AMPLIFIER else pickup.amount


BatchLines = tuple[str, str, str]  # INV, and the NAV of its spot when empty and when full


@dataclass(eq=False, slots=True)
class Item:
    """An `Item` is a pickup in a match, with the times at which it appears and, if it was dropped, vanishes."""

    id: str
    pickup: Pickup
    location: Vec
    point: str | None = None  # its navigation point; None if it has none
    rounds: tuple[int, int] | None = None  # the ammunition of a dropped weapon's two modes
    appears_at: float = 0.0
    fades_at: float = inf
    thrown: bool = False
    lines: BatchLines | None = None  # its lines for a batch, which are kept once it has been seen

    def write_lines(self) -> BatchLines:
        """Encode the item's lines for a batch, keep them in `lines`, and return them."""
        gone, there = (encode(m.NavPoint(self.point or "", visible=True, item_spawned=s)) for s in (False, True))
        self.lines = encode(self.message(in_batch=True)), gone, there
        return self.lines

    def become(self, pickup: Pickup) -> None:
        """Turn a wildcard into another kind of pickup."""
        self.pickup, self.lines = pickup, None

    def message(self, *, in_batch: bool) -> m.Item:
        """Return the item's INV message, for a batch or for the export."""
        amount = self.rounds[0] if self.rounds else nominal_amount(self.pickup)
        point = None if in_batch else self.point
        return m.Item(self.id, self.location, self.pickup.pickup_class, amount, in_batch, bool(self.rounds), point)

    def touches(self, centre: Vec) -> bool:
        """Return whether a body with its centre at this point touches the item."""
        radius, half_height = _SIZES.get(self.pickup.key) or _SIZES.get(self.pickup.kind, _USUAL_SIZE)
        x, y, z = self.location
        return hypot(x - centre[0], y - centre[1]) < radius + RADIUS and abs(z - centre[2]) < half_height + HALF_HEIGHT


class Items:
    """`Items` holds the pickups of one match: those `placed` by the map, and the `loose` ones that appeared in play."""

    def __init__(self, level: Level, rng: Random) -> None:
        self.placed = [Item(item.id, PICKUPS[item.key], item.location, item.point or None) for item in level.items]
        self.loose: list[Item] = []  # dropped, thrown, or made by SPAWNACTOR
        self._next_fade = inf
        self._rng = rng
        self._wildcards = [item for item, given in zip(self.placed, level.items, strict=True) if given.wildcard]
        self._changing: list[Item] = []  # the wildcards that are waiting to respawn as a random kind
        self._near: dict[tuple[int, int], list[Item]] = {}
        reach = SPOT_SENSE  # farther than any item can be touched from
        for item in self.placed:
            x, y, _ = item.location
            for column in range(int((x - reach) // _CELL), int((x + reach) // _CELL) + 1):
                for row in range(int((y - reach) // _CELL), int((y + reach) // _CELL) + 1):
                    self._near.setdefault((column, row), []).append(item)
        self.sight = item_sight(level.space, tuple(item.location for item in self.placed))
        self.reset(0.0)

    def near(self, centre: Vec) -> Sequence[Item]:
        """Return the map's items that may be within `SPOT_SENSE` of a point, and perhaps some that are farther."""
        return self._near.get((floor(centre[0] / _CELL), floor(centre[1] / _CELL)), ())

    def reset(self, now: float) -> None:
        """Remove the loose items, and schedule the map's items as at the start of a match."""
        self.loose.clear()
        for item in self.placed:
            item.appears_at = now + _FIRST_SECONDS.get(item.pickup.key, 0) - INSTANT
        self._changing = list(self._wildcards)
        for item in self._wildcards:
            item.appears_at = now + _FIRST_WILDCARD - INSTANT

    def advance(self, now: float) -> None:
        """Remove the dropped weapons whose time is up, and draw the kind of each wildcard that respawns."""
        if self._next_fade <= now:
            self.loose = [item for item in self.loose if item.fades_at > now]
            self._next_fade = min((item.fades_at for item in self.loose), default=inf)
        if self._changing:
            for item in [item for item in self._changing if item.appears_at <= now]:
                item.become(PICKUPS[self._rng.choice(WILDCARD_KEYS)])
                self._changing.remove(item)

    def drop(
        self, name: str, key: str, place: Vec, rounds: tuple[int, int], now: float, *, thrown: bool = False
    ) -> None:
        """Leave a weapon on the floor for a while."""
        x, y, z = place
        self.loose.append(Item(name, PICKUPS[key], (x, y, z + 30), None, rounds, 0.0, now + _DROPPED_SECONDS, thrown))
        self._next_fade = min(self._next_fade, now + _DROPPED_SECONDS)

    def remove(self, item: Item, now: float, world: WorldFigures) -> None:
        """Take an item away, for good if it is a dropped weapon, and otherwise until it respawns."""
        if item.rounds:
            item.appears_at = inf
            self.loose.remove(item)
        else:
            item.appears_at = now + world.return_seconds(item.pickup) - INSTANT
            if item in self._wildcards:
                self._changing.append(item)
