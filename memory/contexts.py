"""Effectiveness that notices when the world changes, shelves what it knew, and takes it back when that world returns.

This is the memory management of the Darwinist brain (Bellas, Becerra and Duro, section 3) around a semantic memory.
The last few episodes are its short-term memory and the shelf is its long-term memory. One use says little, so where
the brain counts misses, this weighs evidence. docs/darwin.md gives the method.
"""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from memory.checks import Floats, State, saved, saved_array, whole
from memory.darwin.model import saved_list
from memory.effectiveness import Effectiveness, EffectivenessSettings, Use
from memory.events import Event

RECENT = 16  # episodes: how far back a change can be dated
SHELF = 8  # contexts; the one unused for longest is forgotten
CHANGES_KEPT = 100
LONGEST_EPISODE = 4096  # uses given to add()

ALARM = 6.0  # the log odds for a change at which it is believed
SAME = 3.0  # the log odds at which a young context is taken for a shelved one after all
FAMILIAR = 1.0  # the log odds, before any evidence, for a return rather than a new context
SEED_SECONDS = 0.5  # a new context inherits each old rule with at most this much evidence

# A profile has one feature for the size of each option's hits, and one for how often it hits in each band of the
# condition. An episode gives each feature at most one value, a logarithm, since the uses of one episode go together.
BANDS = 5
LEAST_SECONDS = 0.75  # of use in a band, for its hits to be worth counting
CHANCE = np.array([0.5] + [0.1] * BANDS)  # that a change of context moves the feature
SHIFT = 1.0  # the standard deviation of such a move
SCATTER = np.array([0.3] + [0.6] * BANDS)  # between episodes, as assumed before it has been seen
SCATTER_EPISODES = 4  # the weight of that assumption
DRIFT = np.array([0.1] + [0.2] * BANDS)  # how far a feature wanders with no change of context


class Change(NamedTuple):
    """After `episode` episodes, the memory concluded that those after the first `since` belong to `context`."""

    episode: int
    since: int
    context: int  # numbered from 0 in order of discovery
    returned: bool  # whether it was met before

    @property
    def summary(self) -> str:
        found = f"context {self.context} {'has returned' if self.returned else 'is new'}"
        return f"{found}, from episode {self.since + 1} on"


class _Episode(NamedTuple):
    uses: list[Use]  # as they were learned
    profile: Floats


@dataclass
class _Context:
    number: int
    knowledge: Effectiveness
    profile: Floats  # count, sum and sum of squares, indexed [moment, option, feature]

    def absorb(self, episodes: Iterable[_Episode]) -> None:
        for episode in episodes:
            self.profile = self.profile + episode.profile
            for use in episode.uses:
                self.knowledge.add(use)


class ContextualEffectiveness(Effectiveness):
    """An Effectiveness that answers from the present context alone. It looks for a change at each `end_episode()`.

    Feed it each hit as a use of its own where you can, since the size of a hit shows a change soonest.
    """

    def __init__(
        self,
        options: int,
        feed: Callable[[Event], Use | list[Use] | None],
        settings: EffectivenessSettings | None = None,
    ) -> None:
        super().__init__(options, feed, settings)
        self.episodes = 0
        self.changes: deque[Change] = deque(maxlen=CHANGES_KEPT)
        self._settled = self._empty_context(0)  # the present context, short of the recent episodes
        self._shelf: list[_Context] = []
        self._recent: list[_Episode] = []
        self._added: deque[Use] = deque(maxlen=LONGEST_EPISODE)
        self._next_number = 1

    @property
    def context(self) -> int:
        """The number of the present context."""
        return self._settled.number

    @property
    def shelved(self) -> dict[int, Effectiveness]:
        """What is known of each other context, by its number."""
        return {context.number: context.knowledge for context in self._shelf}

    def add(self, use: Use) -> int:
        category = super().add(use)
        self._added.append(self._checked(use))
        return category

    def end_episode(self) -> None:
        profile = _profile_of([*self._added, *(use for band in self._episode.values() for use in band)], self.options)
        super().end_episode()
        self.episodes += 1
        self._recent.append(_Episode(list(self._added), profile))
        self._added.clear()
        if len(self._recent) > RECENT:
            self._settled.absorb([self._recent.pop(0)])
        self._look_for_change()

    def _look_for_change(self) -> None:
        """Try each recent episode as the first of another context, new or shelved."""
        after = np.cumsum([episode.profile for episode in reversed(self._recent)], axis=0)[::-1]
        before = self._settled.profile + after[0] - after
        differs = log_odds_of_difference(before, after)
        # Cross-prediction: a shelved context gains whatever odds there are that the episodes are like its own.
        alike = [FAMILIAR - log_odds_of_difference(context.profile, after) for context in self._shelf]
        odds = differs + np.array([np.zeros(len(after)), *alike])
        if not self._settled.profile.any():
            odds[1:, 0] += ALARM - SAME
        rival, start = np.unravel_index(odds.argmax(), odds.shape)
        if odds[rival, start] > ALARM:
            self._switch(int(start), self._shelf.pop(rival - 1) if rival else None)

    def _switch(self, start: int, recalled: _Context | None) -> None:
        old = self._settled
        old.absorb(self._recent[:start])
        self._recent = self._recent[start:]
        if old.profile.any():
            self._shelf = [*self._shelf, old][-SHELF:]
        self._settled = recalled or self._seeded_from(old.knowledge)
        super().restore(self._settled.knowledge.state())
        for episode in self._recent:
            for use in episode.uses:
                super().add(use)
        self.changes.append(Change(self.episodes, self.episodes - len(self._recent), self.context, bool(recalled)))

    def _seeded_from(self, old: Effectiveness) -> _Context:
        """Much survives most changes, so the old rules are the first guess, held lightly enough to be tried again."""
        context = self._empty_context(self._next_number)
        self._next_number += 1
        for rule in old.rules():
            seconds = min(rule.seconds, SEED_SECONDS)
            context.knowledge.add(Use(rule.option, (rule.low + rule.high) / 2, seconds, rule.value * seconds))
        return context

    def _empty_context(self, number: int) -> _Context:
        knowledge = Effectiveness(self.options, lambda _: None, self.settings)
        return _Context(number, knowledge, _profile_of([], self.options))

    def state(self) -> State:
        return {
            **super().state(),
            "episodes": self.episodes,
            "next_number": self._next_number,
            "changes": np.array(self.changes, np.int64).reshape(-1, 4),
            "contexts": [
                {"number": context.number, "knowledge": context.knowledge.state(), "profile": context.profile.copy()}
                for context in (*self._shelf, self._settled)
            ],
            "recent": [{"uses": _table(each.uses), "profile": each.profile.copy()} for each in self._recent],
            "added": _table(self._added),
        }

    def restore(self, state: State) -> None:
        shape = self._settled.profile.shape
        contexts = []
        for each in saved_list(state, "contexts", SHELF + 1):
            contexts.append(self._empty_context(whole("a saved context's number", saved(each, "number"))))
            contexts[-1].knowledge.restore(saved(each, "knowledge"))
            contexts[-1].profile = saved_array(each, "profile", shape)
        if not contexts:
            raise ValueError("the saved state has no context")
        recent = [
            _Episode(self._saved_uses(each, "uses"), saved_array(each, "profile", shape))
            for each in saved_list(state, "recent", RECENT)
        ]
        added = self._saved_uses(state, "added")
        changes = saved_array(state, "changes", (None, 4), 0, dtype=np.int64).tolist()
        counts = [whole(f"the saved {key}", saved(state, key)) for key in ("episodes", "next_number")]
        super().restore(state)
        *self._shelf, self._settled = contexts
        self.episodes, self._next_number = counts
        self._recent, self._added = recent, deque(added, LONGEST_EPISODE)
        self.changes = deque((Change(a, b, c, bool(returned)) for a, b, c, returned in changes), CHANGES_KEPT)

    def _saved_uses(self, state: State, key: str) -> list[Use]:
        return [self._checked(Use(*row)) for row in saved_array(state, key, (None, 4)).tolist()]


def _table(uses: Iterable[Use]) -> Floats:
    return np.array(list(uses), np.float64).reshape(-1, 4)


def _profile_of(uses: Iterable[Use], options: int) -> Floats:
    """One episode's profile. A hit is a use with a positive effect."""
    sizes: defaultdict[int, list[float]] = defaultdict(list)
    hits, seconds = np.zeros((2, options, BANDS))
    for use in uses:
        cell = int(use.option), min(int(use.condition * BANDS), BANDS - 1)
        seconds[cell] += use.seconds
        if use.effect > 0:
            hits[cell] += 1
            sizes[cell[0]].append(math.log(use.effect))
    seen, values = np.zeros((2, options, 1 + BANDS))
    for option, logs in sizes.items():
        seen[option, 0], values[option, 0] = 1, sum(logs) / len(logs)
    seen[:, 1:] = seconds >= LEAST_SECONDS
    values[:, 1:] = np.log((hits + 0.5) / np.maximum(seconds, LEAST_SECONDS))
    profile: Floats = seen * np.array([seen, values, values**2])
    return profile


def log_odds_of_difference(one: Floats, other: Floats) -> Floats:
    """The log Bayes factor for two profiles' coming from different contexts. Leading axes hold several pairs.

    Each feature gets a two-sample t comparison with a pooled variance. One that either side lacks counts for nothing.
    """
    (n1, sum1, squares1), (n2, sum2, squares2) = np.moveaxis(one, -3, 0), np.moveaxis(other, -3, 0)
    shared = (n1 > 0) & (n2 > 0)
    n1, n2 = np.maximum(n1, 1), np.maximum(n2, 1)
    within = np.maximum(squares1 - sum1**2 / n1 + squares2 - sum2**2 / n2, 0)
    scatter = (within + SCATTER_EPISODES * SCATTER**2) / (n1 + n2 - 2 + SCATTER_EPISODES)
    noise = scatter * (1 / n1 + 1 / n2) + DRIFT**2
    # The fewer episodes on the thinner side, the heavier the tails: one freak episode cannot raise an alarm.
    freedom = 2 + 2 * np.minimum(n1, n2)
    gap = (sum1 / n1 - sum2 / n2) ** 2

    def log_density(variance: Floats) -> Floats:
        density: Floats = -0.5 * (np.log(variance) + (freedom + 1) * np.log1p(gap / variance / freedom))
        return density

    moved = log_density(noise + SHIFT**2) - log_density(noise)
    odds: Floats = (np.logaddexp(np.log1p(-CHANCE), np.log(CHANCE) + moved) * shared).sum(axis=(-2, -1))
    return odds
