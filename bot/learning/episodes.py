"""Events as episodic memory keeps them: the paper's Figure 3, with what consolidation needs added."""

from collections.abc import Callable
from typing import Any, NamedTuple

from bot.decision import Behaviour
from bot.gun import Gun
from bot.learning.numbering import Numbering
from bot.tick import Event
from mapdata.catalogue import PICKUPS, WEAPONS
from memory import EpisodicMemory, EpisodicSettings, Memory
from memory.consolidation import Listener

NONE = -1
GUN_SLOTS = 2 * (len(WEAPONS) + 10)  # room for ten weapons from mods
ITEMS = 2 * len(PICKUPS)
MAPS = 1000
_GRID = 200
_DISTANCE_STEP = 50


class Trace(NamedTuple):
    """Coarse enough for events to recur. NONE stands for nothing, nobody, or not in sight."""

    map: float
    x: float
    y: float
    z: float
    health: float
    armour: float
    amplified: float
    distance: float
    enemy_gun: float  # only while it is seen firing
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


class _Notice(NamedTuple):
    call: Callable[[], None]

    def observe(self, event: object) -> None:
        pass

    def end_episode(self) -> None:
        self.call()


class Episodes:
    """An episode runs from one kill or death to the next. As it closes it is consolidated into `semantic`."""

    def __init__(self, paper: bool = False) -> None:
        self.memory = EpisodicMemory(Trace._fields, EpisodicSettings.paper() if paper else EpisodicSettings())
        self.maps = Numbering(MAPS)
        self.weapons = Numbering(GUN_SLOTS // 2, WEAPONS)
        self.items = Numbering(ITEMS, PICKUPS)

    @property
    def memories(self) -> dict[str, Memory]:
        return {"episodic": self.memory, "map names": self.maps, "weapon names": self.weapons, "item names": self.items}

    def feed(self, semantic: Listener) -> None:
        self.memory.semantic.append(semantic)

    def after_consolidation(self, call: Callable[[], None]) -> None:
        """An episode also closes when it grows too long, so a trial's end is not the only time that memories change."""
        self.feed(_Notice(call))

    def gun_number(self, gun: Gun | None) -> int:
        return 2 * self.weapons.number(gun.weapon) + gun.alt if gun else NONE

    def gun(self, number: float) -> Gun:
        return Gun(self.weapons.name(number // 2), bool(number % 2))

    def store(self, event: Event) -> None:
        self.memory.store(self.trace(event))
        if event.ends_trial:
            self.memory.close(event.outcome)

    def trace(self, event: Event) -> Trace:
        tick, enemy = event.before, event.before.enemy
        x, y, z = tick.location
        gun = event.gun if event.firing or event.gun_damage else None
        return Trace(
            self.maps.number(tick.map),
            _round(x, _GRID),
            _round(y, _GRID),
            _round(z, _GRID),
            _round(tick.health, 10),
            _round(tick.armour, 25),
            tick.amplified,
            NONE if tick.distance is None else _round(tick.distance, _DISTANCE_STEP),
            self.gun_number(enemy.gun if enemy and enemy.firing else None),
            event.enemy_gun_damage,
            NONE if event.behaviour is None else int(event.behaviour),
            self.gun_number(gun),
            _round(event.gun_distance, _DISTANCE_STEP) if gun else NONE,
            round(event.seconds, 2),
            event.firing,
            event.gun_damage,
            event.taken + event.absorbed,
            self.items.number(event.picked_up[0].pickup.key) if event.picked_up else NONE,
            event.healed + (max(event.after.armour - tick.armour, 0) if event.after else 0),
            event.outcome,
        )

    def summaries(self) -> list[dict[str, Any]]:
        """The stored episodes, oldest first."""
        return [self._summary(episode) for episode in self.memory.episodes()]

    def _summary(self, episode: int) -> dict[str, Any]:
        traces = [Trace._make(event) for event in self.memory.playback(episode)]
        behaviours = [Behaviour(int(trace.behaviour)).label for trace in traces if trace.behaviour != NONE]
        guns = dict.fromkeys(self.gun(trace.gun).label for trace in traces if trace.gun != NONE)
        parts = [
            f"on {self.maps.name(traces[0].map) or 'an unnamed map'}",
            behaviours and f"mostly {max(behaviours, key=behaviours.count)}",
            guns and f"fired {', '.join(guns)}",
            f"dealt {sum(trace.gun_damage for trace in traces):.0f}, took {sum(trace.taken for trace in traces):.0f}",
        ]
        return {
            "episode": episode,
            "events": len(traces),
            "seconds": round(sum(trace.seconds for trace in traces), 1),
            "outcome": int(traces[-1].outcome),
            "summary": "; ".join(str(part) for part in parts if part),
        }


def _round(value: float, step: int) -> int:
    return round(value / step) * step
