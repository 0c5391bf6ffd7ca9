"""This module checks that a memory is repeatable, is restored exactly, and refuses a damaged state."""

import copy
import random
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

import numpy as np

from memory import Memory, from_bytes, states_of, to_bytes

Checked = TypeVar("Checked", bound=Memory)
Step = Callable[[Checked, random.Random], object]


def check_memory(make: Callable[[], Checked], step: Step[Checked], *, steps: int = 40, damage: bool = True) -> None:
    """Check that a memory is repeatable, is saved and restored exactly, and refuses damage. Call it from a test.

    Args:
        make: A function that returns a new, empty memory.
        step: A function `step(memory, rng)` that teaches the memory something drawn from `rng`, and returns what the
            memory then answers, as values or arrays.
        steps: The number of steps in each check.
        damage: Whether to try damaged states too. `restore` must refuse each with a ValueError and leave the memory
            unchanged, or else the memory must go on working.

    Raises:
        AssertionError: A check fails. The message says which.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    first, second = make(), make()
    empty = saved({"it": first})
    same(_run(first, step, steps), _run(second, step, steps), "two new memories answer differently to the same steps")
    same(saved({"it": first}), saved({"it": second}), "two memories that took the same steps have different states")
    require(saved({"it": first}) != empty, "its state is the same after the steps, so a file would keep nothing")
    for taken in 0, 3, steps:
        _check_restore(make, step, taken, steps)
    if damage:
        _check_damage(first, step)


def _check_restore(make: Callable[[], Checked], step: Step[Checked], taken: int, steps: int) -> None:
    memory, twin = make(), make()
    _run(memory, step, taken)
    _run(twin, step, 5, seed=9)
    snapshot, data = memory.state(), saved({"it": memory})
    expected = _run(memory, step, steps, seed=1)
    same(to_bytes("", {"it": snapshot}), data, "later learning changed a state that had been taken; copy its parts")
    twin.restore(from_bytes(data).states["it"])
    same(_run(twin, step, steps, seed=1), expected, f"restored after {taken} steps, it answers differently")
    same(saved({"it": twin}), saved({"it": memory}), f"restored after {taken} steps, it comes to another state")


def _check_damage(memory: Checked, step: Step[Checked]) -> None:
    good, before = copy.deepcopy(memory.state()), saved({"it": memory})
    for state in spoiled(good):
        try:
            try:
                memory.restore(copy.deepcopy(state))
            except ValueError:
                same(saved({"it": memory}), before, "it refused a damaged state, but did not stay as it was")
                continue
            _run(memory, step, 1)
        except AssertionError:
            raise
        except Exception as error:
            raise AssertionError(f"a damaged state led to {error!r}; refuse it in restore with ValueError") from error
        memory.restore(copy.deepcopy(good))


def spoiled(value: Any) -> Iterator[Any]:
    """Yield damaged copies of a state, in each of which one entry is missing or wrong."""
    yield from (None, "text", -1, 1e300, float("nan"), [], {}, np.zeros(3))
    if isinstance(value, dict):
        for key, entry in value.items():
            yield {other: each for other, each in value.items() if other != key}
            yield from (value | {key: bad} for bad in spoiled(entry))
    elif isinstance(value, list) and value:
        yield from ([bad, *value[1:]] for bad in spoiled(value[0]))
    elif isinstance(value, np.ndarray) and value.ndim:
        yield from (value[1:], value[None], value * 0, value * np.nan, value.tolist())
        yield from (value + shift for shift in (-(10**6), 10**6) if value.dtype.itemsize >= 4)


def _run(memory: Checked, step: Step[Checked], steps: int, seed: int = 0) -> list[object]:
    rng = random.Random(seed)
    return [copy.deepcopy(step(memory, rng)) for _ in range(steps)]


def saved(memories: Mapping[str, Memory]) -> bytes:
    """Return the contents of a memory file that holds these memories."""
    try:
        return to_bytes("", states_of(memories))
    except TypeError as error:
        raise AssertionError(f"it cannot be saved: {error}") from error


def require(holds: bool, fault: str) -> None:
    """Raise AssertionError with the message `fault`, unless the condition `holds`."""
    if not holds:
        raise AssertionError(fault)


def same(found: object, expected: object, fault: str) -> None:
    """Raise AssertionError with the message `fault`, unless the two values are equal. They may hold arrays."""
    try:
        np.testing.assert_equal(found, expected)
    except AssertionError:
        raise AssertionError(fault) from None
