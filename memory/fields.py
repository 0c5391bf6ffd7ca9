"""The fields of an event, and the values that a cue may give for them."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from memory.checks import number

Value = float | str | None


class Words(Protocol):
    """The names behind a field's numbers."""

    def find(self, name: Any) -> float | None:
        """The number of a name, or None if it has none."""

    def name(self, number: float) -> str: ...


@dataclass(frozen=True)
class Field:
    """One value of an event. Two values match by 1 - their difference / `scale`, which is eq. 3 for one channel.

    Without a `scale`, it is the range of the values stored. A scale of 1 suits whole numbers that stand for things.
    In an `optional` field the memory's `absent` value stands for nothing, and matches only itself.
    """

    name: str
    scale: float | None = None
    optional: bool = False
    words: Words | None = None

    def __post_init__(self) -> None:
        if self.scale is not None:
            number(f"the scale of {self.name!r}", self.scale, 1e-12)


class Near(NamedTuple):
    """In a cue: a value that differs from `value` by at most `within`, and the nearer the better."""

    value: float
    within: float


class Between(NamedTuple):
    """In a cue: any value from `low` to `high`. With neither, any value that is not absent."""

    low: float = -math.inf
    high: float = math.inf
