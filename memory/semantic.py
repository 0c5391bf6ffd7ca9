"""Semantic memory (section III-C): a fusion ART for each kind of knowledge, fed by played-back events."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from memory.art import FusionART, Span, check_one_hot
from memory.channels import Channel, Pattern, one_hot
from memory.checks import State, count, number, saved, saved_array, saved_only, whole
from memory.events import Event
from memory.forgetting import Forgetting

DEFAULT_FORGETTING = Forgetting(capacity=2048)
STATE_KEYS = ("art", "evidence", "totals")


class Sample(NamedTuple):
    """What an event teaches: a pattern, its weight as evidence, and an amount to add to its category's total."""

    inputs: Pattern
    weight: float = 1.0
    amount: float = 0.0


class Fact(NamedTuple):
    """A category: its pattern by channel name, and the sums of the weights and the amounts that it has taken."""

    category: int
    pattern: dict[str, Span]
    evidence: float
    total: float


class Facts:
    """A network whose categories keep their evidence. Each kind of semantic memory is built on one."""

    _one_hot: tuple[str, ...] = ()  # the channels that name one of several alternatives

    def __init__(self, channels: Sequence[Channel], forgetting: Forgetting) -> None:
        self.art = FusionART(channels, forgetting)
        self.evidence: list[float] = []  # the sum of the samples' weights in each category
        self.totals: list[float] = []  # the sum of the samples' amounts in each category

    def __len__(self) -> int:
        return len(self.art)

    def learn(self, sample: Sample) -> int:
        """Learn one sample and return its category. A large amount makes the category harder to forget."""
        weight, amount = number("a sample's weight", sample.weight, 0), number("a sample's amount", sample.amount)
        category = self.art.learn(sample.inputs, reward=amount)
        if self.art.visits(category) == 1:
            self.evidence[category : category + 1] = self.totals[category : category + 1] = [0.0]
        self.evidence[category] += weight
        self.totals[category] += amount
        return category

    def recall(self, cue: Pattern, *, rho: Sequence[float] | None = None) -> Fact | None:
        """The fact that best completes some of the channels, if any passes vigilance. Never learns."""
        found = self.art.recall(cue, rho=rho)
        return None if found is None else self._fact(found.category)

    def facts(self, cue: Pattern | None = None) -> list[Fact]:
        """The facts that resonate with a cue, or all of them, with the best supported first."""
        categories = range(len(self)) if cue is None else self.art.resonant(cue)[0].tolist()
        return sorted(map(self._fact, categories), key=lambda fact: -fact.evidence)

    def end_episode(self) -> None:
        """A kind that looks at more than one event finishes its work here."""

    def _fact(self, category: int) -> Fact:
        return Fact(category, self.art.read(category), self.evidence[category], self.totals[category])

    def state(self) -> State:
        return {"art": self.art.state(), "evidence": np.array(self.evidence), "totals": np.array(self.totals)}

    def restore(self, state: State) -> None:
        saved_only(state, STATE_KEYS)
        art = FusionART(self.art.channels, self.art.confidence.forgetting)
        art.restore(saved(state, "art"))
        for channel in self._one_hot:
            check_one_hot(art, channel)
        evidence, totals = saved_array(state, "evidence", (len(art),), 0), saved_array(state, "totals", (len(art),))
        self.art, self.evidence, self.totals = art, evidence.tolist(), totals.tolist()


class SemanticMemory(Facts):
    """A kind of your own: its channels, and a feed that gives an event's sample, or None if it teaches nothing."""

    def __init__(
        self,
        channels: Sequence[Channel],
        feed: Callable[[Event], Sample | None],
        forgetting: Forgetting = DEFAULT_FORGETTING,
    ) -> None:
        super().__init__(channels, forgetting)
        self._feed = feed

    def observe(self, event: Event) -> None:
        if (sample := self._feed(event)) is not None:
            self.learn(sample)


class Place(NamedTuple):
    """A region in which an object was met, and how often."""

    object: int
    span: Span
    evidence: float


class Places(Facts):
    """Objects and their places. The feed gives an object's number and a place in [0, 1] on each axis, or None.

    The sides of one region add up to at most (1 - vigilance) * dimensions.
    """

    _one_hot = ("object",)

    def __init__(
        self,
        objects: int,
        feed: Callable[[Event], tuple[float, Sequence[float]] | None],
        *,
        dimensions: int = 3,
        vigilance: float = 0.97,
        forgetting: Forgetting = DEFAULT_FORGETTING,
    ) -> None:
        channels = [alternatives("object", objects), Channel(dimensions, rho=vigilance, name="place")]
        super().__init__(channels, forgetting)
        self.objects, self._feed = objects, feed

    def observe(self, event: Event) -> None:
        if (met := self._feed(event)) is not None:
            self.learn(Sample([code_of("an object", met[0], self.objects), met[1]]))

    def where(self, thing: int) -> list[Place]:
        """Where an object was met, the commonest place first."""
        return self._places([code_of("an object", thing, self.objects), None])

    def what(self, place: Sequence[float]) -> list[Place]:
        """What was met at or near a place, the commonest first."""
        return self._places([None, place])

    def _places(self, cue: Pattern) -> list[Place]:
        return [Place(named(fact, "object"), fact.pattern["place"], fact.evidence) for fact in self.facts(cue)]


class Succession(Facts):
    """Which kind of event follows which. The feed gives an event's kind, or None for an event of no interest.

    A run of one kind counts once, and nothing follows the last event of an episode.
    """

    _one_hot = ("earlier", "later")

    def __init__(
        self, kinds: int, feed: Callable[[Event], float | None], *, forgetting: Forgetting = DEFAULT_FORGETTING
    ) -> None:
        super().__init__([alternatives("earlier", kinds), alternatives("later", kinds)], forgetting)
        self.kinds, self._feed = kinds, feed
        self._last: float | None = None

    def observe(self, event: Event) -> None:
        kind = self._feed(event)
        if kind is None or kind == self._last:
            return
        later = code_of("a kind", kind, self.kinds)
        if self._last is not None:
            self.learn(Sample([one_hot(int(self._last), self.kinds), later]))
        self._last = kind

    def end_episode(self) -> None:
        self._last = None

    def after(self, kind: int) -> dict[int, float]:
        """The kinds that have followed this one, each with its share of the times, the commonest first."""
        facts = self.facts([code_of("a kind", kind, self.kinds), None])
        times = sum(fact.evidence for fact in facts)
        return {named(fact, "later"): fact.evidence / times for fact in facts if fact.evidence}


def alternatives(name: str, size: int) -> Channel:
    """A one-hot channel that never merges two of its alternatives."""
    return Channel(count(f"the number of alternatives for {name!r}", size), rho=1.0, name=name, complement=False)


def code_of(name: str, index: float, size: int) -> list[float]:
    """The checked one-hot code of an alternative."""
    return one_hot(whole(name, index, 0, size - 1), size)


def named(fact: Fact, channel: str) -> int:
    """The alternative that a fact holds in a one-hot channel."""
    return fact.pattern[channel].low.index(1.0)
