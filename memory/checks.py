"""This module checks arguments and saved states. Each check raises a ValueError that says what is wrong."""

import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

State = dict[str, Any]
"""A `State` is a snapshot of one memory: a dictionary of JSON values and NumPy arrays, which may be nested."""
Floats = NDArray[np.float64]

LARGEST_COUNT = 2**53


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """Return `value` as a float, checking that it is finite and from `low` to `high`. `name` is for the message."""
    try:
        if low <= value <= high and math.isfinite(value):
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    bounds = "" if (low, high) == (-math.inf, math.inf) else f" in [{low:g}, {high:g}]"
    raise ValueError(f"{name} must be a finite number{bounds}, not {value!r}")


def whole(name: str, value: Any, low: int = 0, high: int = LARGEST_COUNT) -> int:
    """Return `value` as an int, checking that it is from `low` to `high`.

    A float such as 3.0 is accepted, because events are played back as floats.
    """
    try:
        if low <= value <= high and value == int(value):
            return int(value)
    except (TypeError, ValueError):
        pass
    bounds = f"of at least {low}" if high == LARGEST_COUNT else f"from {low} to {high}"
    raise ValueError(f"{name} must be a whole number {bounds}, not {value!r}")


def count(name: str, value: Any) -> int:
    """Return a size or a capacity as an int, checking that it is an integer of at least 1."""
    try:
        return whole(name, operator.index(value), 1)
    except TypeError:
        raise ValueError(f"{name} must be an int, not {value!r}") from None


def subset(name: str, allowed: Iterable[int] | None, total: int) -> Sequence[int]:
    """Return the `allowed` numbers in order, checking that each is from 0 to `total` - 1. None allows them all."""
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
    """Return one entry of a saved state, checking that it is there."""
    if not isinstance(state, Mapping) or key not in state:
        raise ValueError(f"the saved state has no {key!r}")
    return state[key]


def saved_only(state: Any, keys: Iterable[str]) -> None:
    """Refuse a state that holds entries other than `keys`, since the next save would lose them."""
    if isinstance(state, Mapping) and (more := sorted(set(state) - set(keys))):
        raise ValueError(f"the saved state holds more than this memory keeps ({', '.join(more)})")


def saved_list(state: State, key: str, most: int) -> list[Any]:
    """Return a list from a saved state, checking that it has at most `most` entries."""
    found = saved(state, key)
    if not isinstance(found, list) or len(found) > most:
        raise ValueError(f"the saved {key!r} is not a list of at most {most} entries")
    return found


def saved_same(state: Any, key: str, expected: object) -> None:
    """Refuse a state whose entry `key` is not as `expected`, because a memory of another shape saved it."""
    found = saved(state, key)
    if repr(found) != repr(expected):  # == would give no single truth value if a damaged state had an array here
        raise ValueError(f"the state was saved with {key} {found!r}, but this memory has {expected!r}")


def saved_array(
    state: Any,
    key: str,
    shape: tuple[int | None, ...],
    low: float = -math.inf,
    high: float = math.inf,
    dtype: type[np.generic] = np.float64,
) -> NDArray[Any]:
    """Return a copy of an array from a saved state, checking its type, its shape and the range of its values.

    A None in `shape` allows any length along that axis.
    """
    found = saved(state, key)
    if not isinstance(found, np.ndarray) or found.dtype != dtype:
        raise ValueError(f"the saved {key!r} is not an array of {dtype.__name__}")
    if found.ndim != len(shape) or any(want not in (None, got) for want, got in zip(shape, found.shape, strict=True)):
        raise ValueError(f"the saved {key!r} has shape {found.shape}, not {shape}")
    if not (np.isfinite(found) & (found >= low) & (found <= high)).all():
        raise ValueError(f"the saved {key!r} holds a value that is not a finite number in [{low:g}, {high:g}]")
    return found.copy()
