"""When to leave a fight: procedural memory's values, with the prospect of the best item added to collecting."""

import math
import random

from bot.decision import AnyBehaviour, Behaviour, Why
from bot.knowledge import Entries, Policy
from bot.learning.errands import Errand
from bot.learning.parts import Learner
from bot.learning.procedural import Procedural, Reward, exchange
from bot.learning.state import THREATENED, FightCoding
from bot.tick import Event, Tick
from memory import Choice
from memory.procedural import ReplayFalcon, ReplaySettings

Stance = tuple[AnyBehaviour, Why]

_ALWAYS_COLLECTS = Why("with no procedural memory, it always collects")


def always_collect(tick: Tick, errand: Errand) -> Stance:
    """The collector's rule."""
    return Behaviour.COLLECT_ITEMS if errand.item else Behaviour.ENGAGE, _ALWAYS_COLLECTS


class FightMemory(Procedural):
    """It replays only every so many steps, and not in the busy tick of a kill."""

    def __init__(self, settings: ReplaySettings) -> None:
        super().__init__(FightCoding(), settings, Reward(exchange))

    def learn(self, event: Event) -> None:
        self._steps.add(event)


class Fighting(Learner):
    """Chooses anew when the errand changes or a step has had its time. With no rules and no prospect, it engages."""

    def __init__(self, procedural: Procedural, rng: random.Random, explore: bool) -> None:
        self._procedural, self._rng, self._explore = procedural, rng, explore
        self._stance: Stance = Behaviour.ENGAGE, Why()
        self._item: object = None
        self._chosen_at = -math.inf

    def choose(self, tick: Tick, errand: Errand) -> Stance:
        if (
            errand.item is not self._item
            or not 0 <= tick.time - self._chosen_at < self._procedural.coding.step_seconds / 2
        ):
            self._stance, self._item, self._chosen_at = self._weigh(tick, errand), errand.item, tick.time
        return self._stance

    def _weigh(self, tick: Tick, errand: Errand) -> Stance:
        memory, coding = self._procedural.memory, self._procedural.coding
        values, cue = self._procedural.values(tick), coding.cue(tick)
        if errand.item:
            values[Behaviour.COLLECT_ITEMS] += errand.prospect
        else:
            del values[Behaviour.COLLECT_ITEMS]
        scores = dict(values)
        if self._explore and isinstance(memory, ReplayFalcon):
            errors = dict(zip(coding.behaviours, memory.errors(cue), strict=True))
            for behaviour in scores:
                scores[behaviour] += self._rng.gauss(0, memory.settings.exploration * errors[behaviour])
        best = max(scores, key=scores.__getitem__)
        choice = Choice(coding.behaviours.index(best), None, values[best], values[best] < max(values.values()))
        why = self._procedural.why(cue, choice)
        if why.value is None and not choice.explored:
            why = Why("no rule covers this yet")
        return best, why

    def knowledge(self) -> Entries:
        """In each state of a fight, the best way to stay in it, and the prospect at which an item wins."""
        memory, coding, policy = self._procedural.memory, self._procedural.coding, []
        rules, threatened = memory.rules(), coding.features.index(THREATENED)
        for state in sorted({rule.low for rule in rules if rule.low[threatened]}):
            values = dict(zip(coding.behaviours, memory.values(state), strict=True))
            best = max((Behaviour.ENGAGE, Behaviour.ESCAPE), key=values.__getitem__)
            bar, when = values[best] - values[Behaviour.COLLECT_ITEMS], coding.describe(state, state)
            steps = sum(rule.visits for rule in rules if rule.low == state)
            if bar > 0:
                policy.append(Policy(f"{when}, and an item's prospect is over {bar:.2f}", "collect items", steps))
                policy.append(Policy(f"{when}, and no prospect is over {bar:.2f}", best.label, steps))
            else:
                policy.append(Policy(when, "collect items", steps))
        return {"policy": policy}
