"""This module learns when items return, from how long after it was taken each was seen there or still gone."""

import math
from collections.abc import Mapping

import numpy as np

from bot.knowledge import Entries, Finding
from bot.learning.episodic.numbering import ITEM_SLOTS, Numbering
from bot.learning.parts import Learner
from bot.senses.items import KnownItem
from bot.tick import Event
from memory import Channel, Memory, one_hot
from memory.checks import Floats
from memory.semantic import DEFAULT_FORGETTING, Facts, Sample, alternatives

LONGEST_WAIT = 200.0  # seconds
_STEP = 0.5
_WAITS = np.arange(0, LONGEST_WAIT + _STEP, _STEP)
_LATE_MISS = 0.4  # the weight of an item still gone after its time, which the enemy may have taken again unheard
_INFORMATIVE = 1.25  # a look within this factor of the wait is worth keeping
_ALIKE = 2.0  # seconds; kinds whose waits differ by less are not listed apart
_LIKE_THE_OTHERS = 0.2  # the weight of the guess that a kind comes back when most do


class Waits(Facts):
    """`Waits` is a semantic memory of looks. A category is a kind of item, a wait, and whether the item was back."""

    _one_hot = ("kind",)

    def __init__(self) -> None:
        wait, there = Channel(1, rho=1.0, name="wait"), Channel(1, rho=1.0, name="there")
        super().__init__([alternatives("kind", ITEM_SLOTS), wait, there], DEFAULT_FORGETTING)

    def note(self, kind: int, wait: float, there: bool) -> None:
        step = math.ceil(wait / _STEP) if there else math.floor(wait / _STEP)
        self.learn(Sample([one_hot(kind, ITEM_SLOTS), [step * _STEP / LONGEST_WAIT], [float(there)]]))

    def looks(self, kind: int | None) -> Floats:
        """Return the evidence for one kind, or for all if it is None, by [gone or there, step of the wait]."""
        weights, table = self.art.weights, np.zeros((2, len(_WAITS)))
        steps = np.rint(weights("wait")[:, 0] * (len(_WAITS) - 1)).astype(np.intp)
        evidence = np.multiply(self.evidence, 1 if kind is None else weights("kind")[:, kind])
        np.add.at(table, (weights("there")[:, 0].astype(np.intp), steps), evidence)
        return table


def _best_wait(looks: Floats, usual: float | None) -> float | None:
    """Return the middle of the waits that the fewest looks contradict, or None until an item has been seen back."""
    gone, there = looks
    seen_back = np.count_nonzero(there)
    if usual is None and not seen_back:
        return None
    against = (there.cumsum() - there) + _LATE_MISS * gone[::-1].cumsum()[::-1]
    if usual is not None:
        against += _LIKE_THE_OTHERS * (abs(_WAITS - usual) > _STEP / 2)
    fitting = _WAITS[against <= against[against.argmin()] + 1e-9]
    if not seen_back:  # all that is known is that it takes longer
        return float(min(fitting.mean(), 1.3 * fitting[0]))
    return float(fitting[len(fitting) // 2])


class ReturnTimes(Learner):
    """`ReturnTimes` follows each item that the bot took or heard taken, until it is seen again."""

    def __init__(self, names: Numbering) -> None:
        self.memory = Waits()
        self._names = names
        self._followed: dict[str, tuple[KnownItem, float, float]] = {}  # when it was taken, and last seen gone
        self._waits: dict[str | None, float | None] = {}

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"item returns": self.memory}

    def refresh(self) -> None:
        self._waits.clear()

    def weaken(self, share: float) -> None:
        """Leave every earlier look with this share of its weight."""
        self.memory.evidence = [share * each for each in self.memory.evidence]
        self.refresh()

    def learn(self, event: Event) -> None:
        tick = event.after or event.before
        known, followed = tick.items.known, self._followed
        for name, (item, taken, gone) in list(followed.items()):
            if known.get(name) is not item:  # of an earlier connection
                del followed[name]
            elif item.seen_at > taken or tick.time > taken + LONGEST_WAIT:
                del followed[name]
                self._note(item, gone - taken, item.seen_at - taken)
            elif item.missing_at > gone:
                followed[name] = item, taken, item.missing_at
        heard = [known[noise.source] for noise in tick.batch.pickup_noises if noise.source in known]
        for item in (*event.picked_up, *heard):
            if not item.dropped and item.seen_at == item.taken_at:
                followed.setdefault(item.id, (item, item.taken_at, item.taken_at))

    def _note(self, item: KnownItem, still_gone: float, back: float) -> None:
        """Learn the last look at which an item was gone and the first at which it was back, if they are news."""
        key = item.pickup.key
        believed = self.wait(key)
        if believed is not None:
            still_gone *= still_gone > believed / _INFORMATIVE
            back *= back < believed * _INFORMATIVE or still_gone > 0
        looks = [(wait, there) for wait, there in ((still_gone, False), (back, True)) if 0 < wait < LONGEST_WAIT]
        for wait, there in looks:
            self.memory.note(self._names.number(key), wait, there)
        if believed is None or any((wait < believed) == there for wait, there in looks):
            usual = self._waits.pop(None, None)
            self._waits.pop(key, None)
            if self.wait(None) != usual:
                self.refresh()

    def wait(self, key: str | None) -> float | None:
        """Return the seconds that a kind of item, or else most kinds, take to come back; or None if that is unknown."""
        if key not in self._waits:
            looks = self.memory.looks(None if key is None else self._names.number(key))
            self._waits[key] = _best_wait(looks, None if key is None else self.wait(None))
        return self._waits[key]

    def back_at(self, item: KnownItem) -> float:
        """Return the game time from which an item should be there: past if it is there now, and infinite if unknown."""
        if item.missing_at < item.seen_at or item.missing_at == -math.inf:
            return -math.inf
        wait = self.wait(item.pickup.key)
        return math.inf if wait is None else item.back_at(wait)

    def seen_waits(self) -> dict[str, float | None]:
        """Return the wait of each kind of item that has been seen to come back."""
        return {key: self.wait(key) for kind, key in enumerate(self._names.names) if self.memory.looks(kind)[1].any()}

    def knowledge(self) -> Entries:
        usual, findings, others = self.wait(None) or 0.0, [], 0
        for number, key in enumerate(self._names.names):
            times = round(self.memory.looks(number)[1].sum())
            if times and abs((wait := self.wait(key) or 0.0) - usual) > _ALIKE:
                findings.append(Finding("items", f"{key.replace('_', ' ')} comes back after {wait:.0f} s", times))
            else:
                others += times
        if others:
            findings.insert(0, Finding("items", f"most items come back after {usual:.0f} s", others))
        return {"findings": findings}
