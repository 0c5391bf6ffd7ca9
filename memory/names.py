"""Names for the elements of a vector, so that a saved state is restored by name and not by position."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from memory.checks import count

Elements: TypeAlias = int | Sequence[str] | Mapping[str, Any]
"""A number of nameless elements; their names; or each name with a definition, made of JSON values."""


class Names:
    """The elements of a vector. Between a save and a restore, named ones may be added or reordered."""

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
        return None if self.definitions is None else dict(self.definitions)

    def arrangement(self, saved: object) -> "Arrangement":
        """Where each of these elements is among the saved ones. Nameless ones are taken to be in order."""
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
    """The elements of some vectors laid end to end. They have names only if all do, and no two share one."""
    size = sum(vector.size for vector in vectors)
    named = {name: definition for vector in vectors for name, definition in (vector.definitions or {}).items()}
    return named if len(named) == size else size


def _as_saved(definition: object) -> object:
    return json.loads(json.dumps(definition, default=repr))


class Arrangement:
    """For each element, its position among the `saved` ones, or None if it is new."""

    def __init__(self, positions: Sequence[int | None], saved: int) -> None:
        self.positions, self.saved = list(positions), saved

    @classmethod
    def same(cls, size: int) -> "Arrangement":
        return cls(range(size), size)

    @property
    def new(self) -> list[int]:
        return [index for index, position in enumerate(self.positions) if position is None]

    @property
    def unchanged(self) -> bool:
        """Whether the elements are exactly the saved ones, in their order."""
        return self.positions == list(range(self.saved))

    def __add__(self, other: "Arrangement") -> "Arrangement":
        """That of two vectors laid end to end."""
        shifted = [None if position is None else self.saved + position for position in other.positions]
        return Arrangement([*self.positions, *shifted], self.saved + other.saved)

    def apply(self, array: NDArray[Any], fill: float = 0.0) -> NDArray[Any]:
        """An array whose last axis is in the saved order, in the present one. New elements get `fill`."""
        arranged = np.ascontiguousarray(array[..., [position or 0 for position in self.positions]])
        arranged[..., self.new] = fill
        return arranged
