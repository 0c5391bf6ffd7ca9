"""This module names the elements of a vector, so that a saved state can be restored by name and not by position."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from memory.checks import count

Elements: TypeAlias = int | Sequence[str] | Mapping[str, Any]
"""Elements are given as a count, as a list of names, or as a dictionary of names with definitions in JSON values."""


class Names:
    """`Names` describes the elements of a vector.

    Named elements may be added or reordered between a save and a restore.
    """

    def __init__(self, what: str, elements: Elements) -> None:
        self.what = what
        self.definitions: dict[str, Any] | None = None
        if isinstance(elements, Mapping):
            self.definitions = dict(elements)
        elif isinstance(elements, list | tuple):
            self.definitions = dict.fromkeys(elements)
            if len(self.definitions) < len(elements):
                raise ValueError(f"the names of the {what} must differ: {elements}")
        self.size = count(what, elements if self.definitions is None else len(self.definitions))

    def state(self) -> dict[str, Any] | None:
        """Return the names with their definitions, for saving, or None if the elements have no names."""
        return None if self.definitions is None else dict(self.definitions)

    def arrangement(self, saved: object) -> "Arrangement":
        """Return where each element is among the `saved` ones.

        If those have no names, the order is taken as the same.
        """
        if saved is None:
            return Arrangement(range(self.size), self.size)
        if not isinstance(saved, dict):
            raise ValueError(f"the saved names of the {self.what} are damaged")
        ours = self.definitions or {}
        if lost := [name for name in saved if name not in ours]:
            raise ValueError(f"it has {self.what} that are not in use here ({', '.join(lost)}), and would lose them")
        for name, definition in saved.items():
            if _as_saved(definition) != _as_saved(ours[name]):
                raise ValueError(f"{name!r} meant {definition} when it was saved, and now means {ours[name]}")
        order = list(saved)
        return Arrangement([order.index(name) if name in saved else None for name in ours], len(saved))


def joined(*vectors: Names) -> Elements:
    """Return the elements of some vectors laid end to end. They keep their names only if all have distinct names."""
    size = sum(vector.size for vector in vectors)
    named = {name: definition for vector in vectors for name, definition in (vector.definitions or {}).items()}
    return named if len(named) == size else size


def _as_saved(definition: object) -> object:
    return json.loads(json.dumps(definition, default=repr))


class Arrangement:
    """An `Arrangement` gives each element's position among the `saved` number of elements, or None for a new one."""

    def __init__(self, positions: Sequence[int | None], saved: int) -> None:
        self.positions, self.saved = list(positions), saved

    @classmethod
    def same(cls, size: int) -> "Arrangement":
        """Return the arrangement of `size` elements that are exactly the saved ones."""
        return cls(range(size), size)

    @property
    def new(self) -> list[int]:
        """Return the present positions of the elements that were not saved."""
        return [index for index, position in enumerate(self.positions) if position is None]

    @property
    def unchanged(self) -> bool:
        """Return whether the elements are exactly the saved ones, in their order."""
        return self.positions == list(range(self.saved))

    def __add__(self, other: "Arrangement") -> "Arrangement":
        """Return the arrangement of two vectors laid end to end."""
        shifted = [None if position is None else self.saved + position for position in other.positions]
        return Arrangement([*self.positions, *shifted], self.saved + other.saved)

    def apply(self, array: NDArray[Any], fill: float = 0.0) -> NDArray[Any]:
        """Reorder the last axis of a saved array into the present order. New elements get the value `fill`."""
        arranged = np.ascontiguousarray(array[..., [position or 0 for position in self.positions]])
        arranged[..., self.new] = fill
        return arranged
