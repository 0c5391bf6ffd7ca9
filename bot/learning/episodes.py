"""Events as episodic memory keeps them: the paper's Figure 3, with what consolidation needs added."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot.gun import Gun
from bot.knowledge import Entries, EpisodeSummary
from bot.learning.numbering import Vocabulary
from bot.learning.parts import Learner
from bot.tick import Event
from memory import EpisodicMemory, EpisodicSettings, Memory
from memory.consolidation import Listener

NONE = -1
_GRID = 200
_DISTANCE_STEP = 50


class Trace(NamedTuple):
    """Coarse enough for events to recur. NONE stands for nothing, nobody, or not in sight.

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


class Episodes(Learner):
    """A bot's episodic memory. An episode runs from one kill or death to the next, and is then played to `semantic`."""

    def __init__(self, names: Vocabulary, settings: EpisodicSettings, semantic: Iterable[Listener] = ()) -> None:
        self.names = names
        self.memory = EpisodicMemory(Trace._fields, settings, semantic, absent=NONE)

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"episodic": self.memory}

    def learn(self, event: Event) -> None:
        self.memory.store(self.trace(event))
        if event.ends_trial:
            self.memory.close(event.outcome)

    def trace(self, event: Event) -> Trace:
        tick, enemy = event.before, event.before.enemy
        x, y, z = tick.location
        gun = event.gun if event.firing or event.gun_damage else None
        return Trace(
            self.names.maps.number(tick.map),
            _round(x, _GRID),
            _round(y, _GRID),
            _round(z, _GRID),
            _round(tick.health, 10),
            _round(tick.armour, 25),
            tick.amplified,
            NONE if tick.distance is None else _round(tick.distance, _DISTANCE_STEP),
            self._gun_number(enemy.gun if enemy and enemy.firing else None),
            event.enemy_gun_damage,
            NONE if event.behaviour is None else self.names.behaviours.number(event.behaviour.label),
            self._gun_number(gun),
            _round(event.gun_distance, _DISTANCE_STEP) if gun else NONE,
            round(event.seconds, 2),
            event.firing,
            event.gun_damage,
            event.taken + event.absorbed,
            self.names.items.number(event.picked_up[0].pickup.key) if event.picked_up else NONE,
            event.healed + (max(event.after.armour - tick.armour, 0) if event.after else 0),
            event.outcome,
        )

    def _gun_number(self, gun: Gun | None) -> int:
        return self.names.guns.gun_number(gun) if gun else NONE

    def knowledge(self) -> Entries:
        """The stored episodes, oldest first."""
        return {"episodes": [self._summary(episode) for episode in self.memory.episodes()]}

    def _summary(self, episode: int) -> EpisodeSummary:
        traces = [Trace._make(event) for event in self.memory.playback(episode)]
        behaviours = [self.names.behaviours.name(trace.behaviour) for trace in traces if trace.behaviour != NONE]
        guns = dict.fromkeys(self.names.guns.gun(trace.gun).label for trace in traces if trace.gun != NONE)
        parts = [
            f"on {self.names.maps.name(traces[0].map) or 'an unnamed map'}",
            behaviours and f"mostly {max(behaviours, key=behaviours.count)}",
            guns and f"fired {', '.join(guns)}",
            f"dealt {sum(trace.gun_damage for trace in traces):.0f}, took {sum(trace.taken for trace in traces):.0f}",
        ]
        return EpisodeSummary(
            episode=episode,
            events=len(traces),
            seconds=round(sum(trace.seconds for trace in traces), 1),
            outcome=int(traces[-1].outcome),
            summary="; ".join(str(part) for part in parts if part),
        )


def _round(value: float, step: int) -> int:
    return round(value / step) * step
