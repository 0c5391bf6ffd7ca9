"""The input fields of a fusion ART network (F1): their parameters, and the checking and coding of their inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from memory.checks import Floats, count, number

Vector = Sequence[float] | Floats
Pattern = Sequence[Vector | None] | Mapping[str, Vector | None]
"""One vector a channel, in order or by the channels' names. A cue leaves a channel blank with None or by omission."""

_MOST_REMEMBERED = 64


@dataclass(frozen=True)
class Channel:
    """One input field of `size` values in [0, 1].

    alpha is the choice parameter and gamma the contribution (eq. 1), rho the vigilance (eq. 3), and beta the learning
    rate (eq. 4). Turn `complement` off for a one-hot code, whose norm is constant already.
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
        """The number of weights that a category has in this channel."""
        return 2 * self.size if self.complement else self.size


def one_hot(index: int, size: int) -> list[float]:
    """The code for one of `size` alternatives."""
    code = [0.0] * size
    code[index] = 1.0
    return code


class Fields:
    """The channels of one network, laid end to end in a single activity vector."""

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
        self._passed: dict[Sequence[float], Sequence[float]] = {}  # callers give the same few again and again
        self._blanks = [[0.0] * channel.width for channel in self.channels]
        self._positions = {key: k for k, name in enumerate(self.names) for key in (k, name)}

    def index(self, channel: int | str) -> int:
        """The position of a channel that is given by name or by position."""
        try:
            return self._positions[channel]
        except (KeyError, TypeError):
            raise ValueError(f"there is no channel {channel!r}; the channels are {self.names}") from None

    def activity(self, pattern: Pattern, *, blanks: bool) -> tuple[Floats, list[float]]:
        """The activity vector x, and |x| in each channel. A blank channel is all zeros: it passes eq. 3, and adds
        nothing to eq. 1."""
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
        """The activity of channel k: the input and, if the channel asks for it, its complement."""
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
        """A checked vigilance or contribution that stands in for the channels' own during one call."""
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
