"""This module defines the fields of an event, and the ranges that a cue may give for them."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from memory.checks import number

Value = float | str | None


class Words(Protocol):
    """`Words` translates between the numbers that a field stores and the names that they stand for."""

    def find(self, name: Any) -> float | None:
        """Return the number that stands for `name`, or None if there is none."""

    def name(self, number: float) -> str:
        """Return the name that `number` stands for."""


@dataclass(frozen=True)
class Field:
    """A `Field` describes one value of an event, and how two such values are compared.

    Two values match by 1 - difference / `scale`, which is the match function of eq. 3 for a channel with one input.

    Attributes:
        name: The name by which cues and results refer to the field.
        scale: The difference, in the field's own units, at which two values do not match at all. With None, it is the
            range of the stored values. A scale of 1 suits whole numbers that stand for things.
        optional: Whether the field may hold the memory's `absent` value, which stands for no value and matches only
            itself.
        words: The names that the field's numbers stand for, if any. Cues and results then use the names.
    """

    name: str
    scale: float | None = None
    optional: bool = False
    words: Words | None = None

    def __post_init__(self) -> None:
        if self.scale is not None:
            number(f"the scale of {self.name!r}", self.scale, 1e-12)


class Near(NamedTuple):
    """`Near` is a value in a cue that matches the numbers close to it. The closer a number is, the better it matches.

    Attributes:
        value: The number that matches best.
        within: The greatest difference that still matches, in the field's own units.
    """

    value: float
    within: float


class Between(NamedTuple):
    """`Between` is a value in a cue that matches all the numbers in a range equally well.

    With neither end given, it matches any value that is not absent.

    Attributes:
        low: The lowest number that matches.
        high: The highest number that matches.
    """

    low: float = -math.inf
    high: float = math.inf
