"""This module defines the input channels of a fusion ART network (the paper's F1), and checks and codes inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from memory.checks import Floats, count, number

Vector = Sequence[float] | Floats
Pattern = Sequence[Vector | None] | Mapping[str, Vector | None]
"""A pattern has one vector for each channel, in order or by name. A cue may give None for a channel, or omit it."""

_MOST_REMEMBERED = 64


@dataclass(frozen=True)
class Channel:
    """A `Channel` is one input field of a fusion ART network, with its parameters (Wang et al. 2012, section III-A).

    Attributes:
        size: The number of inputs, each of which is from 0 to 1.
        alpha: The choice parameter of eq. 1, which is 0 or more. A larger value favours small categories over large
            ones more strongly.
        beta: The learning rate of eq. 4, from 0 to 1. At 1, the winning category grows at once to cover the sample.
        gamma: The contribution of the channel to the choice function of eq. 1, from 0 to 1. At 0, it does not affect
            which category wins.
        rho: The vigilance of eq. 3, from 0 to 1. A higher value gives more and smaller categories. With complement
            coding, the sides of a category's box add up to at most `(1 - rho) * size`.
        name: The name by which patterns and results refer to the channel. If it is empty, the channel's position is
            used.
        complement: Whether to use complement coding, which appends 1 - x for each input x so that a category can hold a
            range. Turn it off for a one-hot code, whose norm is constant already.
    """

    size: int
    alpha: float = 0.1
    beta: float = 1.0
    gamma: float = 1.0
    rho: float = 0.9
    name: str = ""
    complement: bool = True

    def __post_init__(self) -> None:
        owner = f"channel {self.name!r}" if self.name else "a channel"
        count(f"the size of {owner}", self.size)
        number(f"alpha of {owner}", self.alpha, 0)
        for parameter in ("beta", "gamma", "rho"):
            number(f"{parameter} of {owner}", getattr(self, parameter), 0, 1)

    @property
    def width(self) -> int:
        """Return the number of weights that a category has in this channel."""
        return 2 * self.size if self.complement else self.size


def one_hot(index: int, size: int) -> list[float]:
    """Return the code for one of several alternatives: a list of `size` numbers, with 1 at `index` and 0 elsewhere."""
    code = [0.0] * size
    code[index] = 1.0
    return code


class Fields:
    """`Fields` lays the channels of one network end to end in a single activity vector."""

    def __init__(self, channels: Sequence[Channel]) -> None:
        self.channels = tuple(channels)
        if not self.channels:
            raise ValueError("a network needs at least one channel")
        self.names = [channel.name or str(k) for k, channel in enumerate(self.channels)]
        if len(set(self.names)) < len(self.names):
            raise ValueError(f"the channels' names must differ: {self.names}")
        edges = [0, *accumulate(channel.width for channel in self.channels)]
        self.width = edges[-1]
        self.rows = [slice(start, stop) for start, stop in pairwise(edges)]
        self._passed: dict[Sequence[float], Sequence[float]] = {}  # the checked values, since callers give the same few
        self._blanks = [[0.0] * channel.width for channel in self.channels]
        self._positions = {key: k for k, name in enumerate(self.names) for key in (k, name)}

    def index(self, channel: int | str) -> int:
        """Return the position of a channel that is given by name or by position."""
        try:
            return self._positions[channel]
        except (KeyError, TypeError):
            raise ValueError(f"there is no channel {channel!r}; the channels are {self.names}") from None

    def activity(self, pattern: Pattern, *, blanks: bool) -> tuple[Floats, list[float]]:
        """Return a pattern's activity vector x, and its norm |x| in each channel.

        With `blanks`, a channel may be left out. It is then all zeros, so it passes eq. 3 and adds nothing to eq. 1.
        """
        activity: list[float] = []
        norms, given = [], False
        for k, vector in enumerate(self._in_order(pattern)):
            if blanks and vector is None:
                code = self._blanks[k]
            else:
                code, given = self.code(k, vector), True
            activity += code
            norms.append(sum(code))
        if not given:
            raise ValueError(f"a cue needs at least one of the channels {self.names}")
        return np.array(activity, dtype=float), norms

    def _in_order(self, pattern: Pattern) -> Sequence[Vector | None]:
        if not isinstance(pattern, list) and isinstance(pattern, Mapping):  # the first test is far quicker
            vectors: list[Vector | None] = [None] * len(self.names)
            for name, vector in pattern.items():
                vectors[self.index(name)] = vector
            return vectors
        if len(pattern) != len(self.names):
            raise ValueError(f"expected one vector for each of the channels {self.names}, got {len(pattern)}")
        return pattern

    def code(self, k: int, vector: Vector | None) -> list[float]:
        """Check the input of channel `k`, and return it followed by its complement if the channel uses one."""
        channel = self.channels[k]
        values = vector.tolist() if isinstance(vector, np.ndarray) else vector
        try:
            good = [float(value) for value in values if 0.0 <= value <= 1.0]  # type: ignore[union-attr]
            given = len(values)  # type: ignore[arg-type]
        except (TypeError, ValueError):
            raise ValueError(
                f"channel {self.names[k]!r} needs a flat sequence of {channel.size} numbers, not {vector!r}"
            ) from None
        if given != channel.size:
            raise ValueError(f"channel {self.names[k]!r} takes {channel.size} values, not {given}")
        if len(good) != given:
            raise ValueError(f"channel {self.names[k]!r} takes values in [0, 1], not {values}; scale the input")
        return good + [1.0 - value for value in good] if channel.complement else good

    def per_channel(self, name: str, values: Sequence[float]) -> Sequence[float]:
        """Check and return the vigilances or contributions that replace the channels' own during one call."""
        try:
            return self._passed[values]
        except (KeyError, TypeError):
            pass
        if not hasattr(values, "__len__") or len(values) != len(self.names):
            raise ValueError(f"{name} needs one value for each of the channels {self.names}, not {values!r}")
        checked = tuple([number(name, value, 0, 1) for value in values])
        if len(self._passed) < _MOST_REMEMBERED:
            self._passed[checked] = checked
        return checked
