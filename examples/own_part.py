"""This example puts another model of semantic memory into membot++, as its part `guns`.

    membot compare membot++ membot++,guns=examples/own_part.py:Exemplars --against veteran

It is an exemplar model. It forms no categories, but keeps the latest samples of each gun's fire as they are. To judge
a gun, it takes their mean damage, with more weight on those that were fired at a similar distance.
"""

import math
from collections import defaultdict, deque

from bot.body.gun_choice import Selection, fighting_distance, select_best
from bot.decision import AimName
from bot.learning.parts import Expectation
from membot import Bot, Event, Gun, Part, Tick

AIMS: tuple[AimName, ...] = ("lock", "lead")
WIDTH = 400  # a sample's weight falls by a factor of e for each so many units of difference in distance
PRIOR_DAMAGE = 40  # an optimistic guess for one second of any gun's fire, so that every gun gets tried


class Exemplars(Part):
    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self.samples: dict[tuple[Gun, str], deque[tuple[float, float, int]]] = defaultdict(lambda: deque(maxlen=60))

    def learn(self, event: Event) -> None:
        if event.gun and (event.firing or event.gun_damage):
            sample = event.gun_distance, event.seconds * event.firing, event.gun_damage
            self.samples[event.gun, event.aim].append(sample)

    def recall(self, gun: Gun, aim: AimName, distance: float) -> float:
        """Return the mean damage a second of this gun's samples, weighted by how similar their distances are."""
        seconds, damage = 1.0, float(PRIOR_DAMAGE)
        for at, time, dealt in self.samples[gun, aim]:
            similarity = math.exp(-abs(at - distance) / WIDTH)
            seconds, damage = seconds + similarity * time, damage + similarity * dealt
        return damage / seconds

    def choose_gun(self, tick: Tick, expected: Expectation | None) -> tuple[Selection, AimName]:
        distance = fighting_distance(tick)
        best = {gun: max((self.recall(gun, aim, distance), aim) for aim in AIMS) for gun in tick.guns}
        selection = select_best({gun: value for gun, (value, _) in best.items()}, tick, "memory")
        return selection, best[selection.gun][1]

    def firepower(self, guns: tuple[Gun, ...], optimistic: bool) -> float:
        return max(self.recall(gun, aim, 800) for gun in guns for aim in AIMS)
