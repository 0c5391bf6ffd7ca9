"""This module implements fusion ART, by equations 1-4 of Wang et al. (2012), for all categories at once."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from memory.channels import Channel, Fields, Pattern, Vector
from memory.checks import Floats, State, number, saved, saved_array, saved_same, whole
from memory.forgetting import Confidence, Forgetting
from memory.names import Arrangement

MATCH_TOLERANCE = 1e-9  # without it, rounding makes an input fail vigilance 1 against its own category
SMALLEST_DIVISOR = 1e-300  # eq. 1 is 0/0 when alpha is 0 and a category's weights have fallen to 0
SCREEN_FROM = 300  # from this many categories, it pays to test the strictest channel before the others
SCREEN_UNTIL = 200_000  # multiplications; above about this many, BLAS starts threads, which are slow on a busy machine


class Span(NamedTuple):
    """A `Span` is the range of inputs that a category covers in one channel. It is a box with one side for each input.

    Attributes:
        low: The lowest value of each input, from 0 to 1.
        high: The highest value of each input, from 0 to 1.
    """

    low: tuple[float, ...]
    high: tuple[float, ...]

    @property
    def centre(self) -> tuple[float, ...]:
        """Return the middle of the box, with one value for each input."""
        return tuple((low + high) / 2 for low, high in zip(self.low, self.high, strict=True))


class Recall(NamedTuple):
    """A `Recall` is the answer of a `FusionART` network to a cue.

    Attributes:
        category: The number of the category that won.
        choice: The value of its choice function (eq. 1). A higher value means a better fit to the cue.
        pattern: The range that the category covers in every channel, by the channel's name. It includes the channels
            that the cue left blank.
    """

    category: int
    choice: float
    pattern: dict[str, Span]


class FusionART:
    """A `FusionART` network clusters patterns of several channels, one sample at a time.

    Fusion ART is the multi-channel form of fuzzy adaptive resonance theory (Wang et al. 2012, section III-A). Each
    cluster is called a category, and covers a box of inputs in each channel. A sample is learned in these steps:

    - The choice function scores how well each category fits the sample (eq. 1).
    - A category resonates if its match with the sample reaches the vigilance in every channel (eq. 3).
    - The resonant category with the highest score wins (eq. 2), and its box grows towards the sample (eq. 4).
    - If no category resonates, a new one is made from the sample.

    A pattern is one vector of numbers from 0 to 1 for each channel, either as a list in the channels' order or as a
    dictionary by their names. A cue is a pattern in which some channels may be None or left out.

    Categories are numbered from 0, and `len(network)` counts them. When the network is full, a new category takes the
    number of the one with the least confidence. No other number changes.

    Args:
        channels: The network's input channels, each with its size and parameters.
        forgetting: The network's capacity, and how fast its confidence in unused categories decays. The default holds
            100,000 categories.

    Attributes:
        channels: The channels, in order.
        confidence: The confidence in each category, from 0 to 1, indexed by the category's number.
        changes: The number of times that weights have been set. While it stays the same, every cue has the same winner.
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
        # multiplied by a vector, this gives its norm in each channel
        self._norms = np.repeat(np.eye(len(widths)), widths, axis=1)
        # Each category is a column, so that each operation runs along a contiguous row. Spare columns follow.
        self._weights: Floats = np.empty((self._fields.width, 0))
        self._divisors: Floats = np.empty((len(widths), 0))  # alpha + |w|
        self._visits: list[int] = []
        self.changes = 0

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
        """Learn one sample, and return the number of the category that took it.

        Args:
            inputs: The pattern, with a vector for every channel.
            rho: A vigilance for each channel, which replaces the channels' own in this call.
            gamma: A contribution for each channel, which replaces the channels' own in this call.
            reward: The reward that came with the sample. A large one, positive or negative, makes the category harder
                to forget.

        Raises:
            ValueError: A vector is missing, has the wrong length, or has a value outside 0 to 1.
        """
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
        """Count one more sample for a category and raise its confidence, without changing its weights.

        This is all that `learn` does for a sample that the category wins and already covers.

        Args:
            category: The number of the category.
            reward: The reward that came with the sample, as for `learn`.
        """
        self._visits[category] += 1
        self.confidence.use(category, reward)

    def resonant(
        self, cue: Pattern, *, rho: Sequence[float] | None = None, gamma: Sequence[float] | None = None
    ) -> tuple[NDArray[np.intp], Floats]:
        """Find all the categories that pass the vigilance test (eq. 3) for a cue. This never learns.

        Args:
            cue: A pattern in which some channels may be blank. Only the given channels are tested.
            rho: A vigilance for each channel, which replaces the channels' own in this call.
            gamma: A contribution for each channel, which replaces the channels' own in this call.

        Returns:
            An array of the categories' numbers, and an array of the values of their choice functions (eq. 1).
        """
        return self._compete(*self._fields.activity(cue, blanks=True), rho, gamma)

    def winner(self, cue: Pattern) -> int | None:
        """Return the number of the category that `recall` would read out for `cue`, or None if none resonates."""
        passing, choices = self.resonant(cue)
        return passing.item(choices.argmax()) if len(passing) else None  # eq. 2

    def recall(
        self, cue: Pattern, *, rho: Sequence[float] | None = None, gamma: Sequence[float] | None = None
    ) -> Recall | None:
        """Complete a pattern from some of its channels, by reading out the category that wins. This never learns.

        Args:
            cue: A pattern in which some channels may be blank.
            rho: A vigilance for each channel, which replaces the channels' own in this call.
            gamma: A contribution for each channel, which replaces the channels' own in this call.

        Returns:
            The winning category with its whole pattern, or None if no category passes the vigilance test.
        """
        passing, choices = self.resonant(cue, rho=rho, gamma=gamma)
        if not len(passing):
            return None
        best = choices.argmax()  # eq. 2
        return Recall(int(passing[best]), float(choices[best]), self.read(int(passing[best])))

    def read(self, category: int) -> dict[str, Span]:
        """Return the range that `category` covers in each channel, by the channel's name.

        This is the paper's activity readout. A channel without complement coding gives its weights as both ends of the
        range.
        """
        column = self._weights[:, self._checked(category)].tolist()
        pattern = {}
        for name, channel, rows in zip(self._fields.names, self.channels, self._fields.rows, strict=True):
            low, rest = tuple(column[rows][: channel.size]), column[rows][channel.size :]
            high = tuple(max(least, 1 - w) for least, w in zip(low, rest, strict=True)) if rest else low
            pattern[name] = Span(low, high)
        return pattern

    def weights(self, channel: int | str) -> Floats:
        """Return a read-only view of the weights of one `channel`, with a row for each category.

        The channel is given by its name or position. With complement coding, a row holds the lowest inputs and then 1
        minus the highest.
        """
        view = self._weights[self._fields.rows[self._fields.index(channel)], : len(self)].T
        view.flags.writeable = False
        return view

    def columns(self, channel: int | str) -> tuple[Floats, Floats]:
        """Return what the choice function (eq. 1) uses of one `channel`, for code that runs many competitions at once.

        Returns:
            The weights, with a column for each category, and each category's divisor alpha + |w|. Both are views of
            the network's own arrays, and must not be written to.
        """
        k, size = self._fields.index(channel), len(self._visits)
        return self._weights[self._fields.rows[k], :size], self._divisors[k, :size]

    def first_weights(self, channel: int | str) -> Floats:
        """Return every category's weight for the first input of `channel`, as a view that must not be written to."""
        return self._weights[self._fields.rows[self._fields.index(channel)].start, : len(self._visits)]

    def visits(self, category: int) -> int:
        """Return the number of samples that `category` has taken, including the one that created it."""
        return self._visits[self._checked(category)]

    def write(self, category: int, channel: int | str, vector: Vector) -> None:
        """Overwrite what a category holds in one channel. Learning cannot do this, since eq. 4 only lowers weights.

        Args:
            category: The number of the category.
            channel: The name or position of the channel.
            vector: The input that the category is to hold, with values from 0 to 1.
        """
        k, category = self._fields.index(channel), self._checked(category)
        self._weights[self._fields.rows[k], category] = code = self._fields.code(k, vector)
        self._divisors[k, category] = self._alpha.item(k) + sum(code)
        self.changes += 1

    def write_all(self, channel: int | str, activities: Floats) -> None:
        """Overwrite the weights of every category in one channel.

        Args:
            channel: The name or position of the channel.
            activities: The new weights, with a row for each category. They must already be complement coded, if the
                channel is.
        """
        k, size = self._fields.index(channel), len(self._visits)
        self._weights[self._fields.rows[k], :size] = activities.T
        self._divisors[k, :size] = self._alpha[k] + np.add.reduce(activities, axis=1)
        self.changes += 1

    def _compete(
        self, x: Floats, norms: list[float], rho: Sequence[float] | None, gamma: Sequence[float] | None
    ) -> tuple[NDArray[np.intp], Floats]:
        """Return the categories that pass eq. 3, and the values of their choice functions (eq. 1).

        The best of these is the category on which the paper's loop of choice and mismatch reset would end.
        """
        vigilances = self._rho if rho is None else self._fields.per_channel("rho", rho)
        contributions = self._gamma if gamma is None else np.array(self._fields.per_channel("gamma", gamma))
        # The overlap |x ^ w| that each channel needs in order to pass eq. 3.
        needed = [norm * (each - MATCH_TOLERANCE) for norm, each in zip(norms, vigilances, strict=True)]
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
        """Return the categories that pass eq. 3 in the strictest channels alone, or None if most of them do.

        Of equally strict channels it takes the narrowest first, which is the quickest to test. It goes on to further
        channels only while testing them all at once would be much work.
        """
        tests = zip(rho, needed, self.channels, strict=True)
        strictness = [(each if least > 0 else 0, -channel.size) for each, least, channel in tests]
        k, *others = sorted(range(len(strictness)), key=strictness.__getitem__, reverse=True)
        rows, size = self._fields.rows[k], len(self._visits)
        overlaps = np.add.reduce(np.minimum(self._weights[rows, :size], column[rows]))
        passing: NDArray[np.intp] = (overlaps >= needed[k]).nonzero()[0]
        for k in others:
            if len(passing) * self._norms.size < SCREEN_UNTIL:
                break
            rows = self._fields.rows[k]
            passing = passing[np.add.reduce(np.minimum(self._weights[rows, passing], column[rows])) >= needed[k]]
        return passing if 2 * len(passing) < size else None

    def _recruit(self, x: Floats, reward: float) -> int:
        category = self.confidence.recruit(reward)
        if category == self._weights.shape[1]:
            spare = min(category + 16, self.confidence.forgetting.capacity - category)
            self._weights, self._divisors = (
                np.concatenate([each, np.zeros((len(each), spare))], axis=1) for each in (self._weights, self._divisors)
            )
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
        """Return a snapshot of the categories, which later learning does not change."""
        return {
            "channels": self._layout([channel.size for channel in self.channels]),
            "weights": self._weights[:, : len(self)].T.copy(),
            "visits": np.array(self._visits, dtype=np.int64),
            "confidence": self.confidence.state(),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Return a network that holds a saved `state`, for reading it without the parameters that it was made with.

        The channels get their saved names and sizes, and the default parameters.
        """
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
        """Replace the network's categories by saved ones.

        Args:
            state: A snapshot that `state()` returned.
            arrangements: For each channel, where its inputs are among the saved ones. An input that is new gets weights
                of 0. By default, the inputs are taken to be the same.

        Raises:
            ValueError: The state is damaged, or was saved with other channels. The network is then unchanged.
        """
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
    """Raise ValueError unless every category holds exactly one of the alternatives of a one-hot channel."""
    weights = art.weights(channel)
    if not ((weights.max(axis=1) == 1) & (weights.sum(axis=1) == 1)).all():
        raise ValueError(f"a saved category does not hold exactly one {channel}")
