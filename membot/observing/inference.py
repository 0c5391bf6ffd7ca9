"""This module infers an observed player's behaviours from its movement, by goal recognition.

At each tick the player has one goal: an item, engaging the enemy, escaping from it, or none. Each tick's movement gives
each goal a score, chiefly by how much it shortened the path to that item or to the enemy. Giving a goal up has a cost.
The Viterbi algorithm finds the sequence of goals with the highest total, so a tick is judged by what follows it too.

The scores were fitted to built-in bots in the arena, and to no person.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from bot import Behaviour, Event, Tick
from bot.senses.items import is_useful
from bot.tick import FULL_HEALTH
from gamebots_client import Vec

_SHORTEST_STRIDE = 160.0  # units a second; slower movement counts as less progress
_ON_COURSE = 0.8  # the least progress towards an item of a player who is going there
_AWAY = -0.5  # the progress below which a player is going away from it
_ARRIVED = 150.0  # a player whose path to an item is shorter than this has arrived
_TRAIL_SECONDS = 4.0  # an enemy may be chased or fled from for this long after it was last seen
_CONTACT_SECONDS = 1.0
_SCORED_SECONDS = 0.25  # the scores below are for a tick of this length

_OFF_COURSE, _GOING_AWAY, _NOT_USEFUL, _NOT_THERE = -0.7, -1.2, -0.5, -0.5
_FIGHT, _FIGHT_APPROACH = -0.45, 0.7  # each pair is a score, and what is added for full progress
_CHASE, _CHASE_APPROACH = -1.1, 1.4
_ESCAPE, _ESCAPE_RETREAT = -1.3, 1.0
_ESCAPE_WOUNDED, _ESCAPE_UNTHREATENED = 2.5, -2.2
_RUN_AROUND, _NOTHING_TO_COLLECT = -0.9, 0.8
_GIVING_UP_AN_ITEM, _GIVING_UP_ANOTHER_GOAL = 5.2, 2.3

Goal = str | Behaviour
"""A goal is an item's id, or a behaviour other than collecting."""


class _Stretch(NamedTuple):
    """A `_Stretch` is the last goal of a sequence, linked to the earlier ones, which many sequences can share."""

    first_tick: int
    behaviour: Behaviour | None
    earlier: "_Stretch | None"


class _Fit(NamedTuple):
    """A `_Fit` says how well one tick suits a goal, and what it would cost to give the goal up after that tick."""

    score: float
    giving_up: float


class BehaviourInference:
    """A `BehaviourInference` takes an observed player's events in order, and infers its behaviour at each tick."""

    def __init__(self) -> None:
        self._ticks = 0
        self._tick: Tick | None = None
        self._goals: dict[Goal, tuple[float, _Stretch]] = {}  # the best sequence that ends in each, and its total
        self._free: tuple[float, _Stretch | None] = 0.0, None  # the best that has given its last goal up
        self._lengths: dict[str, float] = {}  # of the paths to the items, from where the last event ended

    def add(self, event: Event) -> None:
        """Take the next event."""
        if event.before is self._tick:  # a kill by a shot that outlived the player
            return
        self._tick = event.before
        if event.after and not event.before.flags:  # the four behaviours do not describe play for flags
            self._advance(dict(self._fits(event, event.after)))
        else:  # a life ends with the goal that it had, and the next begins with none
            last = self._best() if self._goals else _Stretch(self._ticks, None, self._best())
            self._goals, self._free, self._lengths = {}, (0.0, last), {}
        self._ticks += 1

    def behaviours(self) -> list[Behaviour | None]:
        """Return the behaviour at each tick so far. It is None in capture the flag, and in a life of a single tick."""
        found: list[Behaviour | None] = [None] * self._ticks
        stretch, end = self._best(), self._ticks
        while stretch:
            found[stretch.first_tick : end] = [stretch.behaviour] * (end - stretch.first_tick)
            end, stretch = stretch.first_tick, stretch.earlier
        return found

    def _best(self) -> _Stretch | None:
        return max(self._goals.values(), key=lambda sequence: sequence[0])[1] if self._goals else self._free[1]

    def _advance(self, fits: dict[Goal, _Fit]) -> None:
        """Do one step of the Viterbi algorithm: each goal either goes on, or follows the best that was given up."""
        (free_total, free_stretch), goals = self._free, {}
        self._free = -math.inf, None
        for goal, fit in fits.items():
            kept = self._goals.get(goal)
            if kept is None or kept[0] < free_total:
                behaviour = Behaviour.COLLECT_ITEMS if isinstance(goal, str) else goal
                kept = free_total, _Stretch(self._ticks, behaviour, free_stretch)
            total, stretch = goals[goal] = kept[0] + fit.score, kept[1]
            if total - fit.giving_up > self._free[0]:
                self._free = total - fit.giving_up, stretch
        self._goals = goals

    def _fits(self, event: Event, after: Tick) -> Iterator[tuple[Goal, _Fit]]:
        tick, weight = event.before, event.seconds / _SCORED_SECONDS
        stride = max(math.dist(tick.location, after.location), _SHORTEST_STRIDE * event.seconds, 1.0)
        settled = _in_contact(tick) == _in_contact(after)  # a player who meets or loses an enemy chooses anew
        for item_id, score, arrived in self._item_scores(event, after, stride):
            yield item_id, _Fit(score * weight, _GIVING_UP_AN_ITEM * (settled and not arrived))
        for behaviour, score in _other_scores(tick, after.location, stride):
            yield behaviour, _Fit(score * weight, _GIVING_UP_ANOTHER_GOAL * settled)

    def _item_scores(self, event: Event, after: Tick, stride: float) -> Iterator[tuple[str, float, bool]]:
        """Yield each known item's id, its score, and whether the player has arrived at it."""
        tick, lengths, self._lengths = event.before, self._lengths, {}
        path_length, me = tick.navigator.path_length, tick.batch.me
        assert me is not None
        for item in tick.items.known.values():
            before = lengths[item.id] if item.id in lengths else path_length(item.location, tick.location)
            left = self._lengths[item.id] = path_length(item.location, after.location)
            arrived = left < _ARRIVED or any(taken is item for taken in event.picked_up)
            progress = 1.0 if arrived else _progress(before, left, stride)
            score = 0.0 if progress >= _ON_COURSE else _OFF_COURSE if progress >= _AWAY else _GOING_AWAY
            score += _NOT_USEFUL * (not is_useful(item.pickup, tick.inventory, me))
            yield item.id, score + _NOT_THERE * (not tick.items.may_be_there(item, tick.time)), arrived


def _other_scores(tick: Tick, destination: Vec, stride: float) -> Iterator[tuple[Behaviour, float]]:
    """Yield the scores of running around and, if an enemy is about, of engaging and escaping."""
    yield Behaviour.RUN_AROUND, _RUN_AROUND + _NOTHING_TO_COLLECT * (tick.item is None)
    if tick.unseen_for >= _TRAIL_SECONDS and not tick.hurt:
        return
    approach = 0.0
    if enemy := tick.last_enemy:
        before, left = (tick.navigator.path_length(enemy.location, place) for place in (tick.location, destination))
        approach = _progress(before, left, stride)
    yield Behaviour.ENGAGE, _FIGHT + _FIGHT_APPROACH * approach if tick.enemy else _CHASE + _CHASE_APPROACH * approach
    wounded = max(1 - tick.health / FULL_HEALTH, 0.0) ** 2
    escape = _ESCAPE - _ESCAPE_RETREAT * approach + _ESCAPE_WOUNDED * wounded
    yield Behaviour.ESCAPE, escape + _ESCAPE_UNTHREATENED * (not tick.threatened)


def _progress(before: float, after: float, stride: float) -> float:
    """Return how much of a stride went into shortening a path, from -1 to 1. It is 0 if there is no path."""
    return min(max((before - after) / stride, -1.0), 1.0) if math.isfinite(before - after) else 0.0


def _in_contact(tick: Tick) -> bool:
    return tick.hurt or tick.unseen_for < _CONTACT_SECONDS
