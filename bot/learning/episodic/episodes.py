"""Events as episodic memory keeps them: the paper's Figure 3, with what consolidation needs added."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from bot.gun import Gun
from bot.knowledge import Entries, EpisodeSummary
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
    """One event, in coarse steps. NONE stands for nothing, nobody, or not in sight.

    Fields are saved by name. In episodes that are older than a field, it is NONE.
    """

    map: float
    x: float
    y: float
    z: float
    health: float
    armour: float
    amplified: float
    distance: float
    enemy_gun: float  # while it is in use, or its shots land
    enemy_gun_damage: float
    behaviour: float
    gun: float
    gun_distance: float
    seconds: float
    firing: float
    gun_damage: float
    taken: float  # health and armour
    item: float  # picked up
    gain: float  # health and armour
    outcome: float
    enemy_firing: float = NONE  # like `firing`
    enemy_gun_distance: float = NONE
    enemy_x: float = NONE  # where the living enemy was last seen or heard
    enemy_y: float = NONE
    enemy_z: float = NONE
    enemy_age: float = NONE  # the seconds since then
    since_contact: float = NONE  # the seconds since an enemy was last in sight or died
    enemy_died: float = NONE  # 1 if that was its death
    sign_x: float = NONE  # as the enemy comes into sight: where it was last seen or heard until then
    sign_y: float = NONE
    sign_age: float = NONE  # the seconds since then, or LONG_AGO if there was no sign
    led: float = NONE  # 1 if `gun` was aimed at a place, and 0 if it was locked on


_SCALES = {  # the difference at which two values no longer match at all; 1 for any other field
    **dict.fromkeys(["x", "y", "enemy_x", "enemy_y", "sign_x", "sign_y"], 4000),
    **dict.fromkeys(["z", "enemy_z"], 2000),
    **dict.fromkeys(["distance", "gun_distance", "enemy_gun_distance"], 3000),
    **dict.fromkeys(["health", "armour"], 200),
    **dict.fromkeys(["gun_damage", "enemy_gun_damage", "taken", "gain"], 100),
    **dict.fromkeys(["enemy_age", "since_contact"], 20),
    "sign_age": 8,
}
_ALWAYS_THERE = ("x", "y", "z", "health", "armour", "amplified", "seconds", "firing", "outcome")
_AMOUNTS = ("gun_damage", "enemy_gun_damage", "taken", "gain")


def trace_reader(*fields: str) -> Callable[[Sequence[float]], tuple[float, ...]]:
    """Returns a function that gives these fields of a played-back event."""
    return itemgetter(*map(Trace._fields.index, fields))


def trace_fields(names: Vocabulary) -> list[Field]:
    """How each value of a `Trace` is matched and read."""
    guns = GunLabels(names.guns)
    words: dict[str, Any] = {"map": names.maps, "behaviour": names.behaviours, "item": ItemLabels(names.items)}
    words |= {"gun": guns, "enemy_gun": guns}
    return [
        Field(name, _SCALES.get(name, 1), name not in _ALWAYS_THERE + _AMOUNTS, words.get(name))
        for name in Trace._fields
    ]


class Episodes(Learner):
    """A bot's episodic memory. An episode runs from one kill or death to the next.

    A bot of your own makes it with no arguments, saves its `memories`, and gives it each event in `learn`.
    Each episode is played back to the `semantic` memories as it closes.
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
        self._enemy_fire = EnemyFire()
        self._hidden: Tick | None = None  # the tick before, if no enemy was in sight at it

    @property
    def memories(self) -> dict[str, Memory]:
        return {"episodic": self.memory, **self._own_names}

    def here(self, tick: Tick, within: float = 400) -> dict[str, Any]:
        """The cue for this map and place, on about this floor."""
        x, y, z = tick.location
        return {"map": tick.map, "x": Near(x, within), "y": Near(y, within), "z": Near(z, _GRID)}

    def last_time_here(self, tick: Tick, within: float = 400, **more: Any) -> Recalled | None:
        """The last time that the bot was near here in an earlier episode, with any further fields as in `more`."""
        return self.recall_latest(self.here(tick, within) | more)

    def learn(self, event: Event) -> None:
        self.memory.store(self._trace(event))
        self.times.note(event.before)
        if event.ends_episode:
            self.memory.close(event.outcome)

    def _trace(self, event: Event) -> tuple[float, ...]:
        """The values of a `Trace`."""
        tick, enemy = event.before, event.before.last_enemy
        x, y, z = _on_grid(tick.location)
        enemy_x, enemy_y, enemy_z = _on_grid(enemy.location) if enemy else (NONE, NONE, NONE)
        gun = event.gun if event.firing or event.gun_damage else None
        enemy_gun, enemy_firing, enemy_gun_distance = self._enemy_fire.follow(event)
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
            event.enemy_gun_damage,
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
        )

    def _sign(self, event: Event) -> tuple[float, float, float]:
        """Returns the fields `sign_x`, `sign_y` and `sign_age`. It must be given each event in turn."""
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
        """The stored episodes, oldest first, and what they say of items and the enemy."""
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
