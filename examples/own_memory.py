"""This bot has a semantic memory of its own.

    membot compare examples/own_memory.py:RangeFinder

It learns at which distance its fights go best, and then keeps to that distance. It stores its events in an episodic
memory, which plays each episode back to the semantic memory as the episode closes.
"""

from collections.abc import Sequence
from typing import Any

from membot import Behaviour, Bot, Decision, Event, Settings, Tick, Why
from memory import Channel, EpisodicMemory, Fact, Sample, SemanticMemory

FARTHEST = 3000  # a channel takes values from 0 to 1
EXPLORE = 0.2


def exchange(event: Sequence[float]) -> Sample:
    """Turn one played-back event into a sample: at this distance, the bot gained this lead in damage."""
    distance, seconds, lead = event
    return Sample([[min(distance / FARTHEST, 1)]], weight=seconds, amount=lead)


def middle(fact: Fact) -> float:
    return FARTHEST * fact.pattern["distance"].centre[0]


def worth(fact: Fact) -> float:
    """Return the lead in damage for each second. The extra seconds keep one lucky hit from counting for much."""
    return fact.total / (fact.evidence + 5)


class RangeFinder(Bot):
    def __init__(self, seed: int, settings: Settings) -> None:
        super().__init__(seed, settings)
        self.ranges = SemanticMemory([Channel(1, rho=0.9, name="distance")], exchange)
        self.fights = EpisodicMemory(("distance", "seconds", "lead"), semantic=[self.ranges])
        self.memories = {"ranges": self.ranges, "fights": self.fights}  # what --memory keeps
        self.plan: Decision | None = None

    def decide(self, tick: Tick) -> Behaviour | Decision:
        if not tick.threatened:
            return Behaviour.COLLECT_ITEMS
        self.plan = self.plan or self.choose_range()
        return self.plan

    def choose_range(self) -> Decision:
        best = max(self.ranges.facts(), key=worth, default=None)
        if best is None or self.rng.random() < EXPLORE:
            return Decision(Behaviour.ENGAGE, distance=self.rng.uniform(200, 1500), why=Why(exploring=True))
        return Decision(Behaviour.ENGAGE, distance=middle(best), why=Why("the best range so far", worth(best)))

    def learn(self, event: Event) -> None:
        if event.before.distance is not None:
            lead = event.dealt - event.taken - event.absorbed
            self.fights.store((round(event.before.distance, -2), round(event.seconds, 2), lead))
        if event.ends_episode:
            self.fights.close(event.outcome)
            self.plan = None

    def knowledge(self) -> dict[str, Any]:
        facts = sorted(self.ranges.facts(), key=middle)
        return {"facts": [f"at about {middle(fact):.0f} units: {worth(fact):+.1f} a second" for fact in facts]}
