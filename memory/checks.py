"""Checks on arguments and on saved states. Every refusal is a ValueError that names what is wrong."""

import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

State = dict[str, Any]
Floats = NDArray[np.float64]

LARGEST_COUNT = 2**53


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """The value as a finite float in [low, high]."""
    try:
        if low <= value <= high and math.isfinite(value):
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    bounds = "" if (low, high) == (-math.inf, math.inf) else f" in [{low:g}, {high:g}]"
    raise ValueError(f"{name} must be a finite number{bounds}, not {value!r}")


def whole(name: str, value: Any, low: int = 0, high: int = LARGEST_COUNT) -> int:
    """The value as an int in [low, high]. A float such as 3.0 passes, because events are played back as floats."""
    try:
        if low <= value <= high and value == int(value):
            return int(value)
    except (TypeError, ValueError):
        pass
    bounds = f"of at least {low}" if high == LARGEST_COUNT else f"from {low} to {high}"
    raise ValueError(f"{name} must be a whole number {bounds}, not {value!r}")


def count(name: str, value: Any) -> int:
    """A size or a capacity: an int of at least 1."""
    try:
        return whole(name, operator.index(value), 1)
    except TypeError:
        raise ValueError(f"{name} must be an int, not {value!r}") from None


def subset(name: str, allowed: Iterable[int] | None, total: int) -> Sequence[int]:
    """The allowed numbers among 0 .. total - 1, in order. None allows all."""
    if allowed is None:
        return range(total)
    listed = tuple(allowed)
    try:
        return _subset(name, total, *listed)
    except TypeError:
        raise ValueError(f"allowed must list each {name} by its number, not {list(listed)!r}") from None


@lru_cache(maxsize=256, typed=True)  # callers give the same few again and again
def _subset(name: str, total: int, *listed: int) -> Sequence[int]:
    if not listed or isinstance(listed[0], bool | np.bool_):
        raise ValueError(f"allowed must list at least one {name} by its number, not {list(listed)!r}")
    return tuple(sorted({whole(f"an allowed {name}", each, 0, total - 1) for each in listed}))


def saved(state: Any, key: str) -> Any:
    """One entry of a saved state."""
    if not isinstance(state, Mapping) or key not in state:
        raise ValueError(f"the saved state has no {key!r}")
    return state[key]


def saved_only(state: Any, keys: Iterable[str]) -> None:
    """Refuse a state that holds more than these entries, since the next save would lose the rest."""
    if isinstance(state, Mapping) and (more := sorted(set(state) - set(keys))):
        raise ValueError(f"the saved state holds more than this memory keeps ({', '.join(more)})")


def saved_list(state: State, key: str, most: int) -> list[Any]:
    """A saved list of at most that many entries."""
    found = saved(state, key)
    if not isinstance(found, list) or len(found) > most:
        raise ValueError(f"the saved {key!r} is not a list of at most {most} entries")
    return found


def saved_same(state: Any, key: str, expected: object) -> None:
    """Refuse a state that was saved by a memory of another shape."""
    found = saved(state, key)
    if repr(found) != repr(expected):  # by repr, since == is no yes or no when an array stands in the wrong place
        raise ValueError(f"the state was saved with {key} {found!r}, but this memory has {expected!r}")


def saved_array(
    state: Any,
    key: str,
    shape: tuple[int | None, ...],
    low: float = -math.inf,
    high: float = math.inf,
    dtype: type[np.generic] = np.float64,
) -> NDArray[Any]:
    """A copy of a saved array with finite values in [low, high]. None in the shape allows any length."""
    found = saved(state, key)
    if not isinstance(found, np.ndarray) or found.dtype != dtype:
        raise ValueError(f"the saved {key!r} is not an array of {dtype.__name__}")
    if found.ndim != len(shape) or any(want not in (None, got) for want, got in zip(shape, found.shape, strict=True)):
        raise ValueError(f"the saved {key!r} has shape {found.shape}, not {shape}")
    if not (np.isfinite(found) & (found >= low) & (found <= high)).all():
        raise ValueError(f"the saved {key!r} holds a value that is not a finite number in [{low:g}, {high:g}]")
    return found.copy()
