"""This module records the states of the global random generators, Python's and NumPy's, for a bot that uses them.

A seed would not be enough, since the opponent or the caller's own code may draw from the same generators in between. So
the calls into the bot are numbered, with 0 for the call that makes it. If a call draws from a generator, a note in the
recording gives what is new in that generator's state since the bot last used it. A bot that draws only from its own
`rng` gets no notes.
"""

import ctypes
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

import msgspec
import numpy as np

from gamebots_client import Recorder, Recording, RecordingError
from gamebots_client.recordings import notes

_WORDS = 624
_RAW = "raw"  # a part of a state that only shows whether it has changed, and is never noted
_State = dict[str, Any]
"""A generator's state is kept in parts, because the largest part seldom changes and need not be noted again."""


class _Note(msgspec.Struct):
    call: int
    changes: dict[str, _State]  # by the generator's name


class GeneratorWriter:
    """A `GeneratorWriter` writes each note after its call, since only then is it known whether the bot drew."""

    def __init__(self) -> None:
        self._calls = 0
        self._left: dict[str, _State] = {}  # as the bot last left each generator that it uses
        self._latest: dict[str, _State] = {}
        self._unwritten: list[_Note] = []

    @contextmanager
    def call(self, recorder: Recorder | None) -> Iterator[None]:
        """Wrap one call into the bot. If there is no recorder yet, its note is written after a later call."""
        before = _get_states(self._latest)
        yield
        self._latest, changes = _get_states(before), {}
        for name, after in self._latest.items():
            if after != before.get(name, after):
                left, self._left[name] = self._left.get(name, {}), after
                keys = (key for key, part in before[name].items() if key not in left or left[key] != part)
                if new := {key: before[name][key] for key in keys if key != _RAW}:
                    changes[name] = new
        if changes:
            self._unwritten.append(_Note(self._calls, changes))
        self._calls += 1
        while recorder and self._unwritten:
            recorder.note(notes.GENERATORS, msgspec.to_builtins(self._unwritten.pop(0)))


class GeneratorReader:
    """A `GeneratorReader` reads the notes ahead, and gives a rerun bot the states that the recorded bot found."""

    def __init__(self, recording: Recording) -> None:
        self._path = recording.path
        self._notes = (entry.value for entry in copy(recording) if entry.kind == notes.GENERATORS)
        self._calls = 0
        self._next = self._read()

    @contextmanager
    def call(self, recorder: Recorder | None) -> Iterator[None]:
        """Wrap one call into the bot, and first set the generators if the recording has a note for this call."""
        if self._next and self._next.call == self._calls:
            changes = self._next.changes
            try:
                _set_states({name: state | changes.get(name, {}) for name, state in _get_states().items()})
            except (ValueError, TypeError, OverflowError, IndexError):
                raise self._damaged() from None
            self._next = self._read()
        self._calls += 1
        yield

    def _read(self) -> _Note | None:
        try:
            return msgspec.convert(next(self._notes, None), _Note | None)
        except msgspec.ValidationError:
            raise self._damaged() from None

    def _damaged(self) -> RecordingError:
        return RecordingError(f"a {notes.GENERATORS} note of {self._path} is damaged, so the match cannot be rerun")


@contextmanager
def keeping_generators() -> Iterator[None]:
    """Restore the global generators at the end of the block, so that a rerun does not disturb its caller's draws."""
    states = _get_states()
    try:
        yield
    finally:
        _set_states(states)


def _get_states(earlier: dict[str, _State] | None = None) -> dict[str, _State]:
    """Return the state of each global generator, by its name.

    Each is a Mersenne Twister, whose state is 624 words, a position among them, and perhaps a spare normal variate.
    Asking NumPy takes longer than a simple bot's whole tick, so an `earlier` answer is reused if it must still hold.
    """
    _, words, normal = random.getstate()
    states: dict[str, _State] = {"random": {"words": words[:-1], "position": words[-1], "normal": normal}}
    twister = np.random.get_bit_generator()  # type: ignore[attr-defined]
    if isinstance(twister, np.random.MT19937):  # unless the user has put another in its place
        raw = ctypes.string_at(twister.ctypes.state_address, 4 * (_WORDS + 1))  # the words and the position
        known = (earlier or {}).get("numpy")
        if known is None or known[_RAW] != raw or known["normal"] is not None:
            _, key, position, has_normal, normal = np.random.get_state()
            words = np.asarray(key).tolist()
            known = {_RAW: raw, "words": words, "position": position, "normal": normal if has_normal else None}
        states["numpy"] = known
    return states


def _set_states(states: dict[str, _State]) -> None:
    for name, state in states.items():
        words, position, normal = state["words"], state["position"], state["normal"]
        if not 0 <= position <= len(words) == _WORDS:  # NumPy does not check this
            raise ValueError("not a state")
        if name == "random":
            random.setstate((random.Random.VERSION, (*words, position), normal))
        else:
            np.random.set_state(("MT19937", words, position, normal is not None, normal or 0.0))


def seed_global_generators(seed: int) -> None:
    """Seed the generators of Python, NumPy and PyTorch, so that a bot that uses them plays the same in any process."""
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)
