"""Another model of semantic memory in membot++: an exemplar model, which keeps its latest samples as they are.

membot compare membot++ membot++,guns=examples/own_part.py:Exemplars --against veteran
"""

import math
from collections import defaultdict, deque

from bot.body.gun_choice import Selection, fighting_distance, select_best
from bot.decision import AimName
from bot.learning.parts import Expectation
from membot import Bot, Event, Gun, Part, Tick

AIMS: tuple[AimName, ...] = ("lock", "lead")
WIDTH = 400  # samples at about this much more or less distance still count
HOPE = 40  # the damage that an untried gun is taken to do in its first second


class Exemplars(Part):
    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self.samples: dict[tuple[Gun, str], deque[tuple[float, float, int]]] = defaultdict(lambda: deque(maxlen=60))

    def learn(self, event: Event) -> None:
        if event.gun and (event.firing or event.gun_damage):
            sample = event.gun_distance, event.seconds * event.firing, event.gun_damage
            self.samples[event.gun, event.aim].append(sample)

    def recall(self, gun: Gun, aim: AimName, distance: float) -> float:
        """Returns the damage a second of the similar samples."""
        seconds, damage = 1.0, float(HOPE)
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
