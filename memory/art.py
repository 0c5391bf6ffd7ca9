"""Fusion ART: equations 1-4 of Wang, Subagdja, Tan and Tan (2012), for all categories at once."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from memory.channels import Channel, Fields, Pattern, Vector
from memory.checks import Floats, State, number, saved, saved_array, saved_same, whole
from memory.forgetting import Confidence, Forgetting
from memory.names import Arrangement

MATCH_TOLERANCE = 1e-9  # without it, rounding makes an input fail vigilance 1 against its own category
SMALLEST_DIVISOR = 1e-300  # eq. 1 is 0/0 when alpha is 0 and a category's weights have worn away
SCREEN_FROM = 300  # from this many categories, it pays to test the strictest channel before the others


class Span(NamedTuple):
    """The inputs that a category has taken in one channel: a box from `low` to `high`."""

    low: tuple[float, ...]
    high: tuple[float, ...]

    @property
    def centre(self) -> tuple[float, ...]:
        return tuple((low + high) / 2 for low, high in zip(self.low, self.high, strict=True))


class Recall(NamedTuple):
    """The category that won, its value in eq. 1, and the completed pattern by channel name."""

    category: int
    choice: float
    pattern: dict[str, Span]


class FusionART:
    """A network that clusters patterns of several channels, one sample at a time.

    Categories are numbered from 0. When the network is full, a new category takes the number of the one with the
    least confidence; no other number changes.
    """

    def __init__(self, channels: Sequence[Channel], forgetting: Forgetting | None = None) -> None:
        self._fields = Fields(channels)
        self.channels = self._fields.channels
        self.confidence = Confidence(forgetting or Forgetting())
        self._rho = [channel.rho for channel in self.channels]
        self._gamma = np.array([channel.gamma for channel in self.channels], dtype=float)
        self._alpha = np.array([max(channel.alpha, SMALLEST_DIVISOR) for channel in self.channels])
        widths = [channel.width for channel in self.channels]
        self._beta = np.repeat([float(channel.beta) for channel in self.channels], widths)
        self._fast = all(channel.beta == 1 for channel in self.channels)
        self._norms = np.repeat(np.eye(len(widths)), widths, axis=1)  # times a vector: its |.| in each channel
        # One column a category, so that each operation runs along a contiguous row. Spare columns follow.
        self._weights: Floats = np.empty((self._fields.width, 0))
        self._divisors: Floats = np.empty((len(widths), 0))  # alpha + |w|
        self._visits: list[int] = []
        self.changes = 0  # how often weights have been set: while it stays the same, so does every cue's winner

    def __len__(self) -> int:
        return len(self._visits)

    def learn(
        self,
        inputs: Pattern,
        *,
        rho: Sequence[float] | None = None,
        gamma: Sequence[float] | None = None,
        reward: float = 0.0,
    ) -> int:
        """Learn one sample and return the category that took it. A reward makes that category harder to forget."""
        reward = number("reward", reward)
        x, norms = self._fields.activity(inputs, blanks=False)
        passing, choices = self._compete(x, norms, rho, gamma)
        if not len(passing):
            return self._recruit(x, reward)
        winner = passing.item(choices.argmax())  # eq. 2; the lowest number wins a tie
        old = self._weights[:, winner]
        shared = np.minimum(x, old)
        new = shared if self._fast else (1 - self._beta) * old + self._beta * shared  # eq. 4
        if new.tobytes() != old.tobytes():
            self._set_weights(winner, new)
        self.reinforce(winner, reward)
        return winner

    def reinforce(self, category: int, reward: float = 0.0) -> None:
        """Count a sample that this category is known to win and to cover. It is all that `learn` would do."""
        self._visits[category] += 1
        self.confidence.use(category, reward)

    def resonant(
        self, cue: Pattern, *, rho: Sequence[float] | None = None, gamma: Sequence[float] | None = None
    ) -> tuple[NDArray[np.intp], Floats]:
        """All categories that pass vigilance in the cue's channels, and their values in eq. 1. Never learns."""
        return self._compete(*self._fields.activity(cue, blanks=True), rho, gamma)

    def winner(self, cue: Pattern) -> int | None:
        """The number of the category that `recall` would read out."""
        passing, choices = self.resonant(cue)
        return passing.item(choices.argmax()) if len(passing) else None  # eq. 2

    def winners(
        self, channel: str, cues: Floats, least: float | Floats, groups: NDArray[np.intp], count: int
    ) -> NDArray[np.intp]:
        """Holds a competition within each of `count` groups of categories, for many cues of one channel at once.

        `cues` has one activity vector a row, and `groups` the group of each category. A category takes part if its
        overlap with the cue is at least `least` (the numerator of eq. 3), or if it contains the cue. Returns the
        winners by cue and group, with -1 where none took part. Never learns.
        """
        k, size = self._fields.index(channel), len(self._visits)
        weights, divisors = self._weights[self._fields.rows[k], :size], self._divisors[k, :size]
        overlaps = np.add.reduce(np.minimum(weights, cues[:, :, None]), axis=1)
        cue, category = (overlaps >= np.minimum(least, divisors - self._alpha[k]) - MATCH_TOLERANCE).nonzero()  # eq. 3
        order = (-overlaps[cue, category] / divisors[category]).argsort(kind="stable")[::-1]  # eq. 1, the best last
        category, winners = category[order], np.full((len(cues), count), -1, np.intp)
        winners[cue[order], groups[category]] = category  # eq. 2: of several for one place, the last stays
        return winners

    def recall(
        self, cue: Pattern, *, rho: Sequence[float] | None = None, gamma: Sequence[float] | None = None
    ) -> Recall | None:
        """Complete a pattern from any subset of its channels; None if nothing passes vigilance. Never learns."""
        passing, choices = self.resonant(cue, rho=rho, gamma=gamma)
        if not len(passing):
            return None
        best = choices.argmax()  # eq. 2
        return Recall(int(passing[best]), float(choices[best]), self.read(int(passing[best])))

    def read(self, category: int) -> dict[str, Span]:
        """Activity readout, by channel name. A channel with no complement gives its weights as both ends."""
        column = self._weights[:, self._checked(category)].tolist()
        pattern = {}
        for name, channel, rows in zip(self._fields.names, self.channels, self._fields.rows, strict=True):
            low, rest = tuple(column[rows][: channel.size]), column[rows][channel.size :]
            high = tuple(max(least, 1 - w) for least, w in zip(low, rest, strict=True)) if rest else low
            pattern[name] = Span(low, high)
        return pattern

    def weights(self, channel: int | str) -> Floats:
        """A read-only view of one channel's weights, one row a category."""
        view = self._weights[self._fields.rows[self._fields.index(channel)], : len(self)].T
        view.flags.writeable = False
        return view

    def visits(self, category: int) -> int:
        """How many samples a category has taken; 1 if the last sample recruited it."""
        return self._visits[self._checked(category)]

    def write(self, category: int, channel: int | str, vector: Vector) -> None:
        """Replace what a category holds in one channel. Eq. 4 alone can only lower a weight."""
        k, category = self._fields.index(channel), self._checked(category)
        column = self._weights[:, category].copy()
        column[self._fields.rows[k]] = self._fields.code(k, vector)
        self._set_weights(category, column)

    def write_all(self, channel: int | str, activities: Floats) -> None:
        """Replaces the weights of every category in one channel, with one row of `activities` for each."""
        k, size = self._fields.index(channel), len(self._visits)
        self._weights[self._fields.rows[k], :size] = activities.T
        self._divisors[k, :size] = self._alpha[k] + activities.sum(axis=1)
        self.changes += 1

    def _compete(
        self, x: Floats, norms: list[float], rho: Sequence[float] | None, gamma: Sequence[float] | None
    ) -> tuple[NDArray[np.intp], Floats]:
        """The best choice among the categories that pass vigilance is the one that the paper's reset loop ends on."""
        vigilances = self._rho if rho is None else self._fields.per_channel("rho", rho)
        contributions = self._gamma if gamma is None else np.array(self._fields.per_channel("gamma", gamma))
        needed = [norm * (each - MATCH_TOLERANCE) for norm, each in zip(norms, vigilances, strict=True)]  # of |x ^ w|
        size, vigilant, column = len(self._visits), max(needed) > 0, x[:, None]
        candidates = self._screen(column, vigilances, needed) if vigilant and size >= SCREEN_FROM else None
        if candidates is None:
            weights, divisors = self._weights[:, :size], self._divisors[:, :size]
        else:
            weights, divisors = self._weights.take(candidates, axis=1), self._divisors.take(candidates, axis=1)
        overlaps = self._norms.dot(np.minimum(weights, column))  # |x ^ w|, by channel and category
        choices: Floats = contributions.dot(overlaps / divisors)  # eq. 1
        if not vigilant:
            return np.arange(size), choices
        tested = [k for k, least in enumerate(needed) if least > 0]
        if len(tested) == 1:
            passing = (overlaps[tested[0]] >= needed[tested[0]]).nonzero()[0]  # eq. 3
        else:
            passing = np.logical_and.reduce(overlaps >= np.array(needed)[:, None]).nonzero()[0]
        return passing if candidates is None else candidates[passing], choices[passing]

    def _screen(self, column: Floats, rho: Sequence[float], needed: list[float]) -> NDArray[np.intp] | None:
        """The categories that pass eq. 3 in the strictest channel alone, unless most of them do.

        Of equally strict channels it takes the narrowest, which is the quickest to test.
        """
        tests = zip(rho, needed, self.channels, strict=True)
        strictness = [(each if least > 0 else 0, -channel.size) for each, least, channel in tests]
        k = strictness.index(max(strictness))
        rows, size = self._fields.rows[k], len(self._visits)
        overlaps = np.add.reduce(np.minimum(self._weights[rows, :size], column[rows]))
        passing: NDArray[np.intp] = (overlaps >= needed[k]).nonzero()[0]
        return passing if 2 * len(passing) < size else None

    def _recruit(self, x: Floats, reward: float) -> int:
        category = self.confidence.recruit(reward)
        if category == self._weights.shape[1]:
            spare = ((0, 0), (0, min(category + 16, self.confidence.forgetting.capacity - category)))
            self._weights, self._divisors = np.pad(self._weights, spare), np.pad(self._divisors, spare)
        self._visits[category : category + 1] = [1]
        self._set_weights(category, x)  # a new category copies its input, whatever beta is
        return category

    def _set_weights(self, category: int, weights: Floats) -> None:
        self.changes += 1
        self._weights[:, category] = weights
        self._divisors[:, category] = self._alpha + self._norms.dot(weights)

    def _checked(self, category: int) -> int:
        if type(category) is int and 0 <= category < len(self._visits):
            return category
        return whole("a category", category, 0, len(self) - 1)

    def _layout(self, sizes: Sequence[int]) -> list[list[object]]:
        named = zip(self._fields.names, self.channels, sizes, strict=True)
        return [[name, int(size), int(size) * (1 + channel.complement)] for name, channel, size in named]

    def state(self) -> State:
        return {
            "channels": self._layout([channel.size for channel in self.channels]),
            "weights": self._weights[:, : len(self)].T.copy(),
            "visits": np.array(self._visits, dtype=np.int64),
            "confidence": self.confidence.state(),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        """A network that holds a saved state, for reading it without the parameters that it was made with."""
        rows, columns = saved_array(state, "weights", (None, None)).shape
        try:
            layout = [
                (name, whole("a size", size, 1, columns), width) for name, size, width in saved(state, "channels")
            ]
            channels = [Channel(size, name=name, complement=width > size) for name, size, width in layout]
        except TypeError:
            raise ValueError("the saved channels are damaged") from None
        art = cls(channels, Forgetting(capacity=rows + 1))
        art.restore(state)
        return art

    def restore(self, state: State, arrangements: Sequence[Arrangement] = ()) -> None:
        """`arrangements` says, for each channel, where its elements are in the state. New ones get weights of 0."""
        arrangements = arrangements or [Arrangement.same(channel.size) for channel in self.channels]
        saved_same(state, "channels", self._layout([each.saved for each in arrangements]))
        columns = Arrangement.same(0)
        for channel, each in zip(self.channels, arrangements, strict=True):
            columns += each + each if channel.complement else each
        weights = columns.apply(saved_array(state, "weights", (None, columns.saved), 0, 1))
        visits = saved_array(state, "visits", (len(weights),), 1, dtype=np.int64)
        self.confidence = self.confidence.restored(saved(state, "confidence"), len(weights))
        self._visits = visits.tolist()
        self._weights = np.empty((self._fields.width, len(weights)))
        self._divisors = np.empty((len(self.channels), len(weights)))
        for category, row in enumerate(weights):  # one at a time, so that |w| is rounded as it was in learning
            self._set_weights(category, row)


def check_one_hot(art: FusionART, channel: str) -> None:
    """Refuse a restored network in which a category does not name exactly one of the channel's alternatives."""
    weights = art.weights(channel)
    if not ((weights.max(axis=1) == 1) & (weights.sum(axis=1) == 1)).all():
        raise ValueError(f"a saved category does not hold exactly one {channel}")
