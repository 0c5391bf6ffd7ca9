"""This module tracks where the map's items are, and which of them may be there now."""

import math
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from bot.navigation import Navigator
from bot.senses.arsenal import Arsenal
from bot.senses.inventory import Inventory
from gamebots_client import Batch, Export, Vec
from gamebots_client import messages as m
from mapdata.catalogue import Pickup, PickupKind
from mapdata.graph import NavGraph

# The game's own respawn times are for scripts. A learner must measure them.
RETURN_SECONDS = {"health_keg": 60.0, "super_shield": 60.0, "udamage": 90.0}
USUAL_RETURN_SECONDS = 30.0
_RETURN_SLACK = 1.0  # a pickup is dated by a batch, so its time may be this many seconds off
_BACK_AFTER_TAKING = 30.0  # seconds; most items do come back then, and for the rest the next look corrects it
_BACK_AFTER_MISSING = 15.0  # seconds; this is for an item that was taken at an unknown time
_SOUND_DELAY = 2.0  # the sound of a pickup comes with the next batch, at most this many seconds later
_DROPPED_LIFE = 8.0  # seconds after its last sighting at which a dropped item is forgotten
_TOUCHING = 60.0
_MOST_ITEMS = 5000
_STARTS_KEPT = 256
_WEAPON, _ARMOUR, _HEALTH = PickupKind.WEAPON, PickupKind.ARMOUR, PickupKind.HEALTH  # enums are slow to look up


@dataclass(slots=True)
class KnownItem:
    """A `KnownItem` is one item on the map, with what the bot has observed of it.

    The object is updated as the match goes on. Its times are in game seconds, and are minus infinity until the thing in
    question has happened.

    Attributes:
        id: The server's id for the item.
        pickup: The kind of item, with its `key`, `label`, `kind` and `amount`, and the `weapon` that it gives or loads.
        location: Where the item lies.
        point: The id of the nearest navigation point, or None if the map has no navigation graph.
        dropped: Whether a player dropped it. Such an item does not come back once it is taken.
        seen_at: When it was last known to be there.
        taken_at: When the bot last took it, or heard it being taken.
        missing_since: When it was first found to be gone, after it was last there.
        missing_at: When it was last known to be gone.
        due: When it is worth another look. This is a guess that is the same for every kind of item: 30 seconds after it
            was taken, or 15 seconds after it was found to be gone.
    """

    id: str
    pickup: Pickup
    location: Vec
    point: str | None
    dropped: bool = False
    seen_at: float = -math.inf
    taken_at: float = -math.inf
    missing_since: float = -math.inf
    missing_at: float = -math.inf
    due: float = -math.inf

    def back_at(self, period: float) -> float:
        """Estimate the game time at which the item, which is gone, will be back.

        Args:
            period: The seconds that the item takes to come back after it is taken.

        Returns:
            The middle of the times that fit the observations, or infinity for a dropped item.
        """
        if self.dropped:
            return math.inf
        earliest, latest = self.seen_at + period, self.missing_since + period
        if self.missing_at > latest + _RETURN_SLACK:  # it has been back, and was taken again
            earliest, latest = earliest + period, self.missing_at + period
        return ((earliest if earliest > self.missing_at else self.missing_at) + latest) / 2


class Items:
    """`Items` tracks every item on the map, and estimates which are there now. A bot finds it in `tick.items`.

    An estimate is needed because the server shows only the items in view, never says that one has left view, and lists
    items in its export that are not there. In the methods, `now` is the game time, which is usually `tick.time`.

    Args:
        export: The description of the map that the server sent in its handshake.
        arsenal: The server's weapons and pickups.
        navigator: The navigator, which measures the paths to the items.

    Attributes:
        known: Every item, by its id.
        weapon_stay: Whether the server leaves a map's weapons in place when they are picked up.
    """

    def __init__(self, export: Export, arsenal: Arsenal, navigator: Navigator) -> None:
        self.known: dict[str, KnownItem] = {}
        self.weapon_stay = export.game.weapon_stay
        self._carried: Container[str] = ()
        self._arsenal = arsenal
        self._navigator = navigator
        self._by_spot: dict[str, KnownItem] = {}
        self._dropped: dict[str, KnownItem] = {}
        self._fixed_trips = lru_cache(_STARTS_KEPT)(self._trips_to_fixed)
        self._shunned: dict[str, float] = {}
        self._time = self._time_before = -math.inf  # the times of the latest two ticks
        self._due_before: dict[str, float] = {}  # each item's `due` at the previous tick, if it has changed since
        for item in export.items:
            if not item.dropped:
                self._add(item.id, item.type, item.location, item.nav_point_id)
        for spot in export.nav_points:  # these are the only source if the server's INV block is switched off
            if spot.item and spot.item_class and spot.location and spot.id not in self._by_spot:
                self._add(spot.item, spot.item_class, spot.location, spot.id)

    def _add(
        self, item_id: str, pickup_class: str, location: Vec, spot: str | None = None, *, dropped: bool = False
    ) -> KnownItem | None:
        pickup = self._arsenal.pickup(pickup_class)
        if pickup is None or len(self.known) >= _MOST_ITEMS:
            return None
        graph = self._navigator.graph
        point = graph.points.get(spot or "") or graph.nearest(location)
        item = self.known[item_id] = KnownItem(item_id, pickup, location, point.id if point else None, dropped)
        if not dropped:
            self._fixed_trips.cache_clear()
        if spot:
            self._by_spot[spot] = item
        return item

    def observe(self, batch: Batch, carried: Container[str]) -> None:
        """Update the items from `batch`. `carried` holds the keys of the bot's weapons. Working memory calls this."""
        now, self._carried = batch.time, carried
        self._begin_changes()
        self._time = now
        for spot in batch.nav_points:
            if spot.item_spawned is not None and (item := self._by_spot.get(spot.id)):
                if spot.item_spawned:
                    self._see(item, now)
                else:
                    self._miss(item, now, _BACK_AFTER_MISSING)
        for seen in batch.items:
            if item := self.known.get(seen.id) or self._add(seen.id, seen.type, seen.location, dropped=seen.dropped):
                self._see(item, now)
                if seen.type != item.pickup.pickup_class:
                    self._reclassify(item, seen.type, now)
                if seen.dropped:
                    self._note_dropped(item, seen.location)
        for noise in batch.pickup_noises:  # an item makes a sound only when it is taken
            if (item := self.known.get(noise.source)) and item.seen_at < now and now - item.taken_at > _SOUND_DELAY:
                self._mark_taken(item, self._time_before if self._time_before > now - _SOUND_DELAY else now)

    def _note_dropped(self, item: KnownItem, location: Vec) -> None:
        if not item.dropped:
            self._fixed_trips.cache_clear()
        item.dropped, item.location, self._dropped[item.id] = True, location, item

    def take(self, picked: m.PickedUp, now: float) -> KnownItem | None:
        """Record the pickup that the message `picked` reports, and return the item if it is known.

        Working memory calls this, with the game time in `now`.
        """
        self._begin_changes()
        if item := self.known.get(picked.id):
            self._reclassify(item, picked.type, now)
            self._mark_taken(item, now)
        return item

    def _reclassify(self, item: KnownItem, pickup_class: str, now: float) -> None:
        """Change an item's kind. A wildcard base keeps its id, but offers a different item each time."""
        if pickup := self._arsenal.pickup(pickup_class):
            item.pickup = pickup
        else:
            self.give_up(item, now)

    def _mark_taken(self, item: KnownItem, now: float) -> None:
        if self._stays(item):
            self._see(item, now)
        else:
            item.seen_at = item.taken_at = item.missing_since = now
            item.missing_at = max(item.missing_at, now)
            self._set_due(item, math.inf if item.dropped else now + _BACK_AFTER_TAKING)

    def _stays(self, item: KnownItem) -> bool:
        return self.weapon_stay and item.pickup.kind is _WEAPON and not item.dropped

    def may_take(self, item: KnownItem) -> bool:
        """Return whether the bot can take `item`. With weapon stay, a map's weapon that it carries gives nothing."""
        return not (self._stays(item) and item.pickup.weapon in self._carried)

    def visit(self, item: KnownItem, location: Vec, now: float) -> None:
        """Mark `item` as gone if the bot's `location` touches it, and it was neither seen nor picked up `now`."""
        if math.dist(item.location, location) < _TOUCHING and item.seen_at < now and not self._stays(item):
            self._miss(item, now, _BACK_AFTER_MISSING)

    def give_up(self, item: KnownItem, now: float) -> None:
        """Ignore `item` for 30 seconds from `now`, because it cannot be reached or taken though it may be in view."""
        self._shunned[item.id] = now + _BACK_AFTER_TAKING

    def _see(self, item: KnownItem, now: float) -> None:
        if item.due > self._time_before:
            self._set_due(item, -math.inf)
        item.seen_at = now

    def _miss(self, item: KnownItem, now: float, wait: float) -> None:
        if item.missing_since < item.seen_at or item.missing_at == -math.inf:
            item.missing_since = now
        item.missing_at = now
        if item.due <= now:
            self._set_due(item, math.inf if item.dropped else now + wait)

    def _begin_changes(self) -> None:
        if self._time_before != self._time:
            self._time_before = self._time
            self._due_before.clear()

    def _set_due(self, item: KnownItem, due: float) -> None:
        self._due_before.setdefault(item.id, item.due)
        item.due = due

    def may_be_there(self, item: KnownItem, now: float) -> bool:
        """Return whether `item` may be there at `now`: it is not known to be gone, or is due for another look.

        An item that the bot has given up on does not count. Given the time of `event.before`, the method answers as it
        would have at that tick.
        """
        due = self._due_before.get(item.id, item.due) if now == self._time_before else item.due
        return due <= now and self._shunned.get(item.id, now) <= now

    def expected_return(self, item: KnownItem) -> float:
        """Return the game time from which `item` should be there. The time is in the past if it is there now.

        The answer is exact if the item was taken within hearing. Otherwise it is the middle of the times that fit the
        observations. It uses the game's own respawn times, so a learner in a fair match must not call it.
        """
        if item.missing_at < item.seen_at or item.missing_at == -math.inf:
            return item.seen_at
        return item.back_at(RETURN_SECONDS.get(item.pickup.key, USUAL_RETURN_SECONDS))

    def forget_faded(self, now: float) -> None:
        """Forget the dropped items that have been out of sight for so long that they must be gone by `now`."""
        for item in [item for item in self._dropped.values() if item.seen_at + _DROPPED_LIFE < now]:
            item.due = math.inf
            del self.known[item.id], self._dropped[item.id]
            self._shunned.pop(item.id, None)

    def trips(self) -> list[tuple[KnownItem, float]]:
        """Return each item that the bot has a path to, with the length of that path in Unreal units.

        If the map has no navigation graph, the length is that of the straight line.
        """
        graph, start = self._navigator.graph, self._navigator.start_point()
        if start is None:
            here = self._navigator.location
            return [(item, math.dist(here, item.location)) for item in self.known.values() if item.point is None]
        dropped = _trips(self._dropped.values(), graph.distances(start)) if self._dropped else []
        return self._fixed_trips(graph, start) + dropped

    def open_trips(self, now: float) -> list[tuple[KnownItem, float]]:
        """Return the `trips` to the items that the bot may take and is not ignoring `now`, even if they are gone."""
        trips, shunned = self.trips(), self._shunned
        if shunned or self.weapon_stay:
            return [trip for trip in trips if shunned.get(trip[0].id, now) <= now and self.may_take(trip[0])]
        return trips

    def _trips_to_fixed(self, graph: NavGraph, start: str) -> list[tuple[KnownItem, float]]:
        return _trips([item for item in self.known.values() if not item.dropped], graph.distances(start))

    def nearest(
        self, wanted: Callable[[Pickup], bool], now: float, kept: KnownItem | None = None, nearer: float = 1.0
    ) -> KnownItem | None:
        """Return the wanted item with the shortest path among those that may be there, or None.

        Args:
            wanted: A function that says whether a kind of pickup is wanted.
            now: The game time.
            kept: The item that the bot is already going to, if any.
            nearer: The factor by which the path to `kept` is multiplied. A value below 1 keeps the choice from flipping
                back and forth.
        """
        nearest, least = None, math.inf
        for item, length in self.trips():
            if item is kept:
                length *= nearer
            if length < least and self.may_be_there(item, now) and wanted(item.pickup) and self.may_take(item):
                nearest, least = item, length
        return nearest

    def best(
        self,
        score: Callable[[KnownItem, float], float],
        now: float,
        kept: KnownItem | None = None,
        keep: float = 1.2,
        *,
        missing_too: bool = False,
    ) -> tuple[KnownItem | None, float]:
        """Return the item with the highest score among those that may be there.

        Args:
            score: A function `score(item, path_length)`. Only scores above 0 count.
            now: The game time.
            kept: The item that the bot is already going to, if any.
            keep: The factor by which the score of `kept` is multiplied, so that the choice does not flip back and
                forth.
            missing_too: Whether to score the items that are gone as well. This suits a score that knows when they come
                back.

        Returns:
            The item and its score, or `(None, 0.0)` if no item scores above 0.
        """
        best, most = None, 0.0
        for item, length in self.open_trips(now):
            if missing_too or self.may_be_there(item, now):
                worth = score(item, length) * keep if item is kept else score(item, length)
                if worth > most:
                    best, most = item, worth
        return best, most


def _trips(items: Iterable[KnownItem], distances: Mapping[str, float]) -> list[tuple[KnownItem, float]]:
    return [(item, distances[item.point]) for item in items if item.point and item.point in distances]


def is_useful(pickup: Pickup, inventory: Inventory, me: m.Self) -> bool:
    """Return whether a pickup is a weapon that the bot lacks, or ammunition, health or armour that it is short of."""
    kind, weapon = pickup.kind, pickup.weapon
    if weapon:
        return inventory.short_of(weapon) if weapon in inventory.weapons else kind is _WEAPON
    if kind is _ARMOUR:
        # The small shield only refills its own part.
        return me.armor < pickup.cap and (pickup.key != "shield" or me.small_armor < pickup.amount)
    return kind is _HEALTH and me.health < 100
