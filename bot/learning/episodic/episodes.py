"""This module turns a bot's events into those of episodic memory: the paper's Figure 3, with some more fields."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from bot.gun import Gun
from bot.knowledge import Entries, EpisodeSummary
from bot.learning.episodic.enemy_armour import EnemyArmour
from bot.learning.episodic.enemy_fire import EnemyFire
from bot.learning.episodic.findings import findings_in
from bot.learning.episodic.numbering import GunLabels, ItemLabels, Vocabulary
from bot.learning.episodic.times import EventTimes
from bot.learning.parts import Learner
from bot.tick import Event, Tick
from gamebots_client import Vec
from memory import EpisodicMemory, EpisodicSettings, Field, Memory, Near, Recalled
from memory.consolidation import Listener

NONE = -1
LONG_AGO = 30.0  # seconds; a longer time is stored as this
_GRID = 200
_DISTANCE_STEP = 50


class Trace(NamedTuple):
    """A `Trace` is one event as episodic memory stores it. Its fields are those that a cue for `recall` can name.

    Every value is a number. Places are rounded to 200 Unreal units and distances to 50. The value -1 stands for
    nothing, nobody or not in sight, and recall gives it as None. An episode that was saved before a field existed has
    -1 there. Recall takes and gives maps, guns, items and behaviours by their names.

    Attributes:
        map: The number of the map.
        x: The first coordinate of the bot's place as the event began.
        y: The second coordinate of that place.
        z: The height of that place.
        health: The bot's health, to the nearest 10 points.
        armour: The bot's armour, to the nearest 25 points.
        amplified: 1 if the bot had the damage amplifier, and otherwise 0.
        distance: The distance to the enemy in sight.
        enemy_gun: The number of the enemy's gun, while that is in use or its shots land.
        enemy_gun_damage: The health and armour that `enemy_gun` took from the bot.
        behaviour: The number of the behaviour in force.
        gun: The number of the bot's gun, while that is in use or its shots land.
        gun_distance: The distance to the enemy when `gun` was last in use.
        seconds: The length of the event in game seconds.
        firing: 1 if `gun` was in use against an enemy in sight, and otherwise 0.
        gun_damage: The damage that `gun` did, as the server reported it.
        taken: The health and armour that the bot lost, by any cause.
        item: The number of the kind of item that the bot picked up.
        gain: The health and armour that the bot gained.
        outcome: The bot's kills less its deaths.
        enemy_firing: 1 if `enemy_gun` was in use, and otherwise 0.
        enemy_gun_distance: The distance to the enemy when `enemy_gun` was last in use.
        enemy_x: The first coordinate of the place where the living enemy was last seen or heard.
        enemy_y: The second coordinate of that place.
        enemy_z: The height of that place.
        enemy_age: The seconds since the enemy was seen or heard there, up to 30.
        since_contact: The seconds since an enemy was last in sight or died, up to 30.
        enemy_died: 1 if that last contact was the enemy's death, and otherwise 0.
        sign_x: In an event in which the enemy comes into sight, the first coordinate of its sign, which is the place
            where it had last been seen or heard.
        sign_y: The second coordinate of that sign.
        sign_age: The seconds since that sign, or 30 if there was none.
        led: 1 if `gun` was aimed at a place, and 0 if the server aimed it.
        gun_stopped: An estimate of the further damage by `gun` that the enemy's armour stopped.
    """

    map: float
    x: float
    y: float
    z: float
    health: float
    armour: float
    amplified: float
    distance: float
    enemy_gun: float
    enemy_gun_damage: float
    behaviour: float
    gun: float
    gun_distance: float
    seconds: float
    firing: float
    gun_damage: float
    taken: float
    item: float
    gain: float
    outcome: float
    enemy_firing: float = NONE
    enemy_gun_distance: float = NONE
    enemy_x: float = NONE
    enemy_y: float = NONE
    enemy_z: float = NONE
    enemy_age: float = NONE
    since_contact: float = NONE
    enemy_died: float = NONE
    sign_x: float = NONE
    sign_y: float = NONE
    sign_age: float = NONE
    led: float = NONE
    gun_stopped: float = NONE


_SCALES = {  # the difference at which two values no longer match at all; 1 for any other field
    **dict.fromkeys(["x", "y", "enemy_x", "enemy_y", "sign_x", "sign_y"], 4000),
    **dict.fromkeys(["z", "enemy_z"], 2000),
    **dict.fromkeys(["distance", "gun_distance", "enemy_gun_distance"], 3000),
    **dict.fromkeys(["health", "armour"], 200),
    **dict.fromkeys(["gun_damage", "gun_stopped", "enemy_gun_damage", "taken", "gain"], 100),
    **dict.fromkeys(["enemy_age", "since_contact"], 20),
    "sign_age": 8,
}
_ALWAYS_THERE = ("x", "y", "z", "health", "armour", "amplified", "seconds", "firing", "outcome")
_AMOUNTS = ("gun_damage", "enemy_gun_damage", "taken", "gain")


def trace_reader(*fields: str) -> Callable[[Sequence[float]], tuple[float, ...]]:
    """Return a function that gives these fields of a played-back event."""
    return itemgetter(*map(Trace._fields.index, fields))


def trace_fields(names: Vocabulary) -> list[Field]:
    """Return the fields of a `Trace`, each of which says how its values are matched and named."""
    guns = GunLabels(names.guns)
    words: dict[str, Any] = {"map": names.maps, "behaviour": names.behaviours, "item": ItemLabels(names.items)}
    words |= {"gun": guns, "enemy_gun": guns}
    return [
        Field(name, _SCALES.get(name, 1), name not in _ALWAYS_THERE + _AMOUNTS, words.get(name))
        for name in Trace._fields
    ]


class Episodes(Learner):
    """`Episodes` is a bot's episodic memory. An episode runs from one kill or death to the next.

    A bot of your own makes it with no arguments, saves its `memories`, and gives it each event in `learn`. Each event
    is stored as a `Trace`.

    Args:
        names: The numberings of maps, guns, items and behaviours, if other memories share them.
        settings: The settings of the `EpisodicMemory` that holds the episodes.
        semantic: The semantic memories to which each episode is played back.
    """

    def __init__(
        self,
        names: Vocabulary | None = None,
        settings: EpisodicSettings | None = None,
        semantic: Iterable[Listener] = (),
    ) -> None:
        self.names = names or Vocabulary()
        self.memory = EpisodicMemory(trace_fields(self.names), settings, semantic, absent=NONE)
        self.recall, self.recall_all = self.memory.recall, self.memory.recall_all
        self.recall_latest, self.recall_events = self.memory.recall_latest, self.memory.recall_events
        self.times = EventTimes(self.memory)
        self._own_names = {} if names else self.names.memories
        self._enemy_fire, self._enemy_armour = EnemyFire(), EnemyArmour()
        self._hidden: Tick | None = None  # the tick before, if no enemy was in sight at it

    @property
    def memories(self) -> dict[str, Memory]:
        return {"episodic": self.memory, **self._own_names}

    def here(self, tick: Tick, within: float = 400) -> dict[str, Any]:
        """Return a cue for the events on the map and floor of `tick` that lie `within` so many units of its place."""
        x, y, z = tick.location
        return {"map": tick.map, "x": Near(x, within), "y": Near(y, within), "z": Near(z, _GRID)}

    def last_time_here(self, tick: Tick, within: float = 400, **more: Any) -> Recalled | None:
        """Recall the last time, in an earlier episode, that the bot was `within` so many units of its place at `tick`.

        `more` gives any further fields that the event must match. The answer is None if there was no such time.
        """
        return self.recall_latest(self.here(tick, within) | more)

    def learn(self, event: Event) -> None:
        self.memory.store(self._trace(event))
        self.times.note(event.before)
        if event.ends_episode:
            self.memory.close(event.outcome)

    def refresh(self) -> None:
        self._enemy_armour = EnemyArmour()

    def _trace(self, event: Event) -> tuple[float, ...]:
        """Return the values of the event's `Trace`, in the order of its fields."""
        tick, enemy = event.before, event.before.last_enemy
        x, y, z = _on_grid(tick.location)
        enemy_x, enemy_y, enemy_z = _on_grid(enemy.location) if enemy else (NONE, NONE, NONE)
        stopped = self._enemy_armour.stopped(event)
        gun = event.gun if event.firing or event.gun_damage or stopped else None
        enemy_gun, enemy_firing, enemy_gun_distance, enemy_gun_damage = self._enemy_fire.follow(event)
        return (
            self.names.maps.number(tick.map),
            x,
            y,
            z,
            _round(tick.health, 10),
            _round(tick.armour, 25),
            tick.amplified,
            NONE if tick.distance is None else _round(tick.distance, _DISTANCE_STEP),
            self._gun_number(enemy_gun),
            enemy_gun_damage,
            NONE if event.behaviour is None else self.names.behaviours.number(event.behaviour.label),
            self._gun_number(gun),
            _round(event.gun_distance, _DISTANCE_STEP) if gun else NONE,
            round(100 * event.seconds) / 100,
            event.firing,
            event.gun_damage,
            event.taken + event.absorbed,
            self.names.items.number(event.picked_up[0].pickup.key) if event.picked_up else NONE,
            event.healed + (max(event.after.armour - tick.armour, 0) if event.after else 0),
            event.outcome,
            enemy_firing,
            _round(enemy_gun_distance, _DISTANCE_STEP) if enemy_gun else NONE,
            enemy_x,
            enemy_y,
            enemy_z,
            _ago(tick.time - enemy.time) if enemy else NONE,
            _ago(tick.since_contact),
            tick.enemy_died,
            *self._sign(event),
            event.aim != "lock" if gun else NONE,
            round(stopped) if gun else NONE,
        )

    def _sign(self, event: Event) -> tuple[float, float, float]:
        """Return the fields `sign_x`, `sign_y` and `sign_age`. It must be given each event in turn."""
        tick, hidden = event.before, self._hidden
        self._hidden = tick if event.after and not tick.enemy else None
        if not (tick.enemy and hidden):
            return NONE, NONE, NONE
        if (sign := hidden.last_enemy) is None:
            return NONE, NONE, LONG_AGO
        return *_on_grid(sign.location)[:2], _ago(tick.time - sign.time)

    def _gun_number(self, gun: Gun | None) -> int:
        return self.names.guns.gun_number(gun) if gun else NONE

    def knowledge(self) -> Entries:
        """Return a summary of each stored episode, oldest first, and what they say of items and the enemy."""
        summaries = [self._summary(episode) for episode in self.memory.episodes()]
        return {"episodes": summaries, "recalled": findings_in(self.memory)}

    def _summary(self, episode: int) -> EpisodeSummary:
        table, names = self.memory.table(episode), self.names
        fields = dict(zip(Trace._fields, table.T, strict=True))
        total = dict(zip(Trace._fields, table.sum(axis=0).tolist(), strict=True))
        behaviours = Counter(fields["behaviour"].tolist())
        del behaviours[NONE]
        guns = [names.guns.gun(gun).label for gun in dict.fromkeys(fields["gun"].tolist()) if gun != NONE]
        parts = [
            f"on {names.maps.name(fields['map'][0]) or 'an unnamed map'}",
            behaviours and f"mostly {names.behaviours.name(max(behaviours, key=behaviours.__getitem__))}",
            guns and f"fired {', '.join(guns)}",
            f"dealt {total['gun_damage']:.0f}, took {total['taken']:.0f}",
        ]
        return EpisodeSummary(
            episode=episode,
            events=len(table),
            seconds=round(total["seconds"], 1),
            outcome=int(fields["outcome"][-1]),
            summary="; ".join(str(part) for part in parts if part),
        )


def _round(value: float, step: int) -> int:
    return round(value / step) * step


def _on_grid(place: Vec) -> tuple[int, int, int]:
    x, y, z = place
    return _round(x, _GRID), _round(y, _GRID), _round(z, _GRID)


def _ago(seconds: float) -> float:
    if seconds < LONG_AGO:
        return round(4 * seconds) / 4 if seconds > 0 else 0.0
    return NONE if seconds == math.inf else LONG_AGO
