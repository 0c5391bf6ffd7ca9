"""Semantic memory (section III-C) has one fusion ART network for each kind of knowledge, fed by played-back events."""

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
    """A `Sample` is what one event teaches a semantic memory.

    Attributes:
        inputs: The pattern to learn, with one vector of numbers from 0 to 1 for each channel.
        weight: How much the sample adds to its category's `evidence`, such as 1 for a count or the seconds that it
            lasted.
        amount: How much it adds to its category's `total`, such as the damage done.
    """

    inputs: Pattern
    weight: float = 1.0
    amount: float = 0.0


class Fact(NamedTuple):
    """A `Fact` is one category of a semantic memory.

    Attributes:
        category: The number of the category.
        pattern: The range that it covers in each channel, by the channel's name.
        evidence: The sum of the weights of its samples.
        total: The sum of the amounts of its samples. Divided by `evidence`, this gives a mean or a rate.
    """

    category: int
    pattern: dict[str, Span]
    evidence: float
    total: float


class Facts:
    """`Facts` is the base of the semantic memories: a fusion ART network that keeps the evidence for each category.

    Args:
        channels: The network's input channels.
        forgetting: The network's capacity, and how fast its confidence in unused categories decays.

    Attributes:
        art: The network.
        evidence: The sum of the samples' weights in each category.
        totals: The sum of the samples' amounts in each category.
    """

    _one_hot: tuple[str, ...] = ()  # the channels that name one of several alternatives

    def __init__(self, channels: Sequence[Channel], forgetting: Forgetting) -> None:
        self.art = FusionART(channels, forgetting)
        self.evidence: list[float] = []
        self.totals: list[float] = []

    def __len__(self) -> int:
        return len(self.art)

    def learn(self, sample: Sample) -> int:
        """Learn one `sample`, and return its category's number. A large amount makes the category harder to forget."""
        weight, amount = number("a sample's weight", sample.weight, 0), number("a sample's amount", sample.amount)
        category = self.art.learn(sample.inputs, reward=amount)
        if self.art.visits(category) == 1:
            self.evidence[category : category + 1] = self.totals[category : category + 1] = [0.0]
        self.evidence[category] += weight
        self.totals[category] += amount
        return category

    def recall(self, cue: Pattern, *, rho: Sequence[float] | None = None) -> Fact | None:
        """Return the fact that best completes a cue, or None if none passes the vigilance test. This never learns.

        Args:
            cue: A pattern in which some channels may be None or left out.
            rho: A vigilance for each channel, which replaces the channels' own in this call.
        """
        found = self.art.recall(cue, rho=rho)
        return None if found is None else self._fact(found.category)

    def facts(self, cue: Pattern | None = None) -> list[Fact]:
        """Return the facts that resonate with `cue`, or all of them without one, with the best supported first."""
        categories = range(len(self)) if cue is None else self.art.resonant(cue)[0].tolist()
        return sorted(map(self._fact, categories), key=lambda fact: -fact.evidence)

    def end_episode(self) -> None:
        """Finish a played-back episode. Only a memory that relates several events has anything to do here."""

    def _fact(self, category: int) -> Fact:
        return Fact(category, self.art.read(category), self.evidence[category], self.totals[category])

    def state(self) -> State:
        """Return a snapshot of the categories and their evidence, which later learning does not change."""
        return {"art": self.art.state(), "evidence": np.array(self.evidence), "totals": np.array(self.totals)}

    def restore(self, state: State) -> None:
        """Replace the facts by those of a saved `state`, or raise ValueError and stay unchanged."""
        saved_only(state, STATE_KEYS)
        art = FusionART(self.art.channels, self.art.confidence.forgetting)
        art.restore(saved(state, "art"))
        for channel in self._one_hot:
            check_one_hot(art, channel)
        evidence, totals = saved_array(state, "evidence", (len(art),), 0), saved_array(state, "totals", (len(art),))
        self.art, self.evidence, self.totals = art, evidence.tolist(), totals.tolist()


class SemanticMemory(Facts):
    """A `SemanticMemory` generalises events into facts of a kind that you define (Wang et al. 2012, section III-C).

    Similar samples share one category of a fusion ART network. Connect the memory to an `EpisodicMemory` to have it
    learn from each episode, or call `learn` yourself.

    Args:
        channels: The network's input channels.
        feed: A function that returns the `Sample` that a played-back event teaches, or None if it teaches nothing.
        forgetting: The network's capacity, and how fast its confidence in unused categories decays.
    """

    def __init__(
        self,
        channels: Sequence[Channel],
        feed: Callable[[Event], Sample | None],
        forgetting: Forgetting = DEFAULT_FORGETTING,
    ) -> None:
        super().__init__(channels, forgetting)
        self._feed = feed

    def observe(self, event: Event) -> None:
        """Learn the sample that the feed makes of a played-back `event`, if it makes one."""
        if (sample := self._feed(event)) is not None:
            self.learn(sample)


class Place(NamedTuple):
    """A `Place` is a region in which an object was met.

    Attributes:
        object: The number of the object.
        span: The region, as a box with coordinates from 0 to 1.
        evidence: The number of times that the object was met there.
    """

    object: int
    span: Span
    evidence: float


class Places(Facts):
    """`Places` is a semantic memory of where objects are found (Wang et al. 2012, section III-C).

    It is a fusion ART network with one channel for the object and one for the place.

    Args:
        objects: The number of objects, which are numbered from 0.
        feed: A function that returns the number of the object that a played-back event shows and its place, or None.
            Each coordinate of the place is from 0 to 1.
        dimensions: The number of coordinates of a place.
        vigilance: The vigilance of the place channel. The sides of one region add up to at most `(1 - vigilance) *
            dimensions`.
        forgetting: The network's capacity, and how fast its confidence in unused categories decays.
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
        """Learn the object and place that the feed finds in a played-back `event`, if it finds any."""
        if (met := self._feed(event)) is not None:
            self.learn(Sample([code_of("an object", met[0], self.objects), met[1]]))

    def where(self, thing: int) -> list[Place]:
        """Return the regions in which the object with the number `thing` was met, the most frequent first."""
        return self._places([code_of("an object", thing, self.objects), None])

    def what(self, place: Sequence[float]) -> list[Place]:
        """Return the objects that were met at or near `place`, each with its region, the most frequent first."""
        return self._places([None, place])

    def _places(self, cue: Pattern) -> list[Place]:
        return [Place(named(fact, "object"), fact.pattern["place"], fact.evidence) for fact in self.facts(cue)]


class Succession(Facts):
    """`Succession` is a semantic memory of which kind of event follows which (Wang et al. 2012, section III-C).

    It counts the transitions between kinds in a fusion ART network. Consecutive events of one kind count once, and
    nothing follows the last event of an episode.

    Args:
        kinds: The number of kinds, which are numbered from 0.
        feed: A function that returns the kind of a played-back event, or None for an event of no interest.
        forgetting: The network's capacity, and how fast its confidence in unused categories decays.
    """

    _one_hot = ("earlier", "later")

    def __init__(
        self, kinds: int, feed: Callable[[Event], float | None], *, forgetting: Forgetting = DEFAULT_FORGETTING
    ) -> None:
        super().__init__([alternatives("earlier", kinds), alternatives("later", kinds)], forgetting)
        self.kinds, self._feed = kinds, feed
        self._last: float | None = None

    def observe(self, event: Event) -> None:
        """Count the transition from the previous kind to that of a played-back `event`, if the two differ."""
        kind = self._feed(event)
        if kind is None or kind == self._last:
            return
        later = code_of("a kind", kind, self.kinds)
        if self._last is not None:
            self.learn(Sample([one_hot(int(self._last), self.kinds), later]))
        self._last = kind

    def end_episode(self) -> None:
        """Forget the previous kind, so that no transition is counted from one episode to the next."""
        self._last = None

    def after(self, kind: int) -> dict[int, float]:
        """Return each kind that has followed `kind`, with its share of the transitions, most frequent first."""
        facts = self.facts([code_of("a kind", kind, self.kinds), None])
        times = sum(fact.evidence for fact in facts)
        return {named(fact, "later"): fact.evidence / times for fact in facts if fact.evidence}


def alternatives(name: str, size: int) -> Channel:
    """Return a one-hot channel for `size` alternatives, in which a category never mixes two of them."""
    return Channel(count(f"the number of alternatives for {name!r}", size), rho=1.0, name=name, complement=False)


def code_of(name: str, index: float, size: int) -> list[float]:
    """Return the one-hot code of an alternative, checking that `index` is valid. `name` is for the message."""
    return one_hot(whole(name, index, 0, size - 1), size)


def named(fact: Fact, channel: str) -> int:
    """Return the number of the alternative that a fact holds in a one-hot channel."""
    return fact.pattern[channel].low.index(1.0)
