"""Effectiveness that notices when the world changes, shelves what it knew, and takes it back when that world returns.

This is the memory management of the Darwinist brain (Bellas, Becerra and Duro, section 3) around a semantic memory.
The last few episodes are its short-term memory and the shelf is its long-term memory. One use says little, so where
the brain counts misses, this weighs evidence. docs/memory.md gives the method.
"""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from memory.checks import Floats, State, number, saved, saved_array, saved_list, whole
from memory.contexts.evidence import BINS, log_odds, observations, odds_by_start, profile_of
from memory.effectiveness import AT_ONCE, Effectiveness, Use
from memory.estimators import Estimator
from memory.events import Event
from memory.semantic import STATE_KEYS

RECENT = 16  # episodes: how far back a change can be dated
SHELF = 8  # contexts; the one unused for longest is forgotten
LOOK_SECONDS = 12.0  # of use from one look for a change to the next, when the work is spread
CHANGES_KEPT = 100
LONGEST_EPISODE = 4096  # uses given to add()


@dataclass(frozen=True)
class ContextSettings:
    """When a change is believed, and what a new context starts from."""

    alarm: Annotated[float, "The log odds for a change at which it is believed."] = 4.5
    same: Annotated[float, "The log odds for sameness at which a shelved context is taken to be back."] = 0.25
    seed_seconds: Annotated[float, "A new context inherits each old rule with at most this much evidence."] = 0.5

    def __post_init__(self) -> None:
        for name in "alarm", "same", "seed_seconds":
            number(name, getattr(self, name), 0)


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
    observed: Floats


@dataclass
class _Context:
    number: int
    knowledge: Effectiveness
    profile: Floats

    def absorb(self, episodes: Iterable[_Episode]) -> None:
        for episode in episodes:
            self.profile = self.profile + profile_of(episode.observed, self.knowledge.options)
            self.knowledge.add_later(episode.uses)


class ContextualEffectiveness(Effectiveness):
    """An Effectiveness that answers from the present context alone. It looks for a change at each `end_episode()`.

    Feed it each hit as a use of its own where you can, since the size of a hit shows a change soonest.
    With `watch` off, it stays in its context and keeps its shelf. It also restores a plain Effectiveness's state.
    With `spread`, looking for a change is left to calls of `catch_up()`.
    """

    def __init__(
        self,
        options: int,
        feed: Callable[[Event], Use | list[Use] | None],
        settings: Estimator | None = None,
        contexts: ContextSettings | None = None,
        *,
        watch: bool = True,
        spread: bool = False,
    ) -> None:
        super().__init__(options, feed, settings, spread=spread)
        self.contexts, self._watch = contexts or ContextSettings(), watch
        self._unwatched = 0.0  # the seconds of use since the last look for a change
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

    def _close_episode(self) -> list[Use]:
        uses = super()._close_episode()
        self._added += uses
        return uses

    def end_episode(self) -> None:
        self._settle()
        observed = observations([*self._added, *self.open_uses])
        super().end_episode()
        self.episodes += 1
        self._recent.append(_Episode(list(self._added), observed))
        self._unwatched += sum(use.seconds for use in self._added) * self._watch
        self._added.clear()
        if not self._spread:
            self._settle()
            if self._watch:
                self._look_for_change()

    def catch_up(self) -> bool:
        """Does one piece of what `spread` has left, and says whether the context has changed."""
        if len(self._recent) > RECENT:
            self._settle()
        elif self._watch and self._unwatched >= LOOK_SECONDS:
            context = self.context
            self._look_for_change()
            return self.context != context
        else:
            self._settled.knowledge.learn_waiting(AT_ONCE)
        return False

    def _settle(self) -> None:
        if len(self._recent) > RECENT:
            self._settled.absorb([self._recent.pop(0)])

    def _look_for_change(self) -> None:
        """Try each recent episode as the first of another context, new or shelved."""
        self._unwatched = 0.0
        observed = [episode.observed for episode in self._recent]
        odds = odds_by_start(self._settled.profile, observed, [context.profile for context in self._shelf])
        if odds.max() > self.contexts.alarm:
            start = int(odds.max(axis=0).argmax())
            recalled = self._take_from_shelf(observed[start:])
            if recalled or odds[0, start] > self.contexts.alarm:
                self._switch(start, recalled)
        elif self._shelf and not self._settled.profile.any() and (recalled := self._take_from_shelf(observed)):
            self._switch(0, recalled)  # a young context was a shelved one after all

    def _take_from_shelf(self, observed: list[Floats]) -> _Context | None:
        """Cross-prediction: the shelved context that is most clearly no different from these episodes."""
        profile = profile_of(np.concatenate(observed), self.options)
        used = profile.any(axis=(0, 2))
        alike = [-float(log_odds(each.profile[:, used], profile[:, used])[0]) for each in self._shelf]
        return self._shelf.pop(alike.index(max(alike))) if alike and max(alike) > self.contexts.same else None

    def _switch(self, start: int, recalled: _Context | None) -> None:
        old = self._settled
        old.absorb(self._recent[:start])
        self._recent = self._recent[start:]
        if old.profile.any():
            self._shelf = [*self._shelf, old][-SHELF:]
        self._settled = recalled or self._seeded_from(old.knowledge)
        super().restore(self._settled.knowledge.state())
        for episode in self._recent:
            self.add_later(episode.uses)
        self.changes.append(Change(self.episodes, self.episodes - len(self._recent), self.context, bool(recalled)))

    def _seeded_from(self, old: Effectiveness) -> _Context:
        """Much survives most changes, so the old rules are the first guess, held lightly enough to be tried again."""
        context = self._empty_context(self._next_number)
        self._next_number += 1
        for rule in old.rules():
            seconds = min(rule.seconds, self.contexts.seed_seconds)
            context.knowledge.add(Use(rule.option, (rule.low + rule.high) / 2, seconds, rule.value * seconds))
        return context

    def _empty_context(self, numbered: int) -> _Context:
        knowledge = Effectiveness(self.options, self._feed, self.settings)
        return _Context(numbered, knowledge, np.zeros((2, self.options, BINS)))

    def state(self) -> State:
        return {
            **super().state(),
            "episodes": self.episodes,
            "next_number": self._next_number,
            "unwatched": self._unwatched,
            "changes": np.array(self.changes, np.int64).reshape(-1, 4),
            "contexts": [
                {"number": context.number, "knowledge": context.knowledge.state(), "profile": context.profile.copy()}
                for context in (*self._shelf, self._settled)
            ],
            "recent": [{"uses": _table(each.uses), "observed": each.observed.copy()} for each in self._recent],
            "added": _table(self._added),
        }

    def restore(self, state: State) -> None:
        if isinstance(state, dict) and set(state) == set(STATE_KEYS):
            state = self._first_context(state)
        shape = self._settled.profile.shape
        contexts = []
        for each in saved_list(state, "contexts", SHELF + 1):
            contexts.append(self._empty_context(whole("a saved context's number", saved(each, "number"))))
            contexts[-1].knowledge.restore(saved(each, "knowledge"))
            contexts[-1].profile = saved_array(each, "profile", shape, 0)
        if not contexts:
            raise ValueError("the saved state has no context")
        recent = [
            _Episode(self._saved_uses(each, "uses"), saved_array(each, "observed", (None, 4), 0))
            for each in saved_list(state, "recent", RECENT + 1)
        ]
        if any((episode.observed[:, :3] >= shape).any() for episode in recent):
            raise ValueError("a saved observation lies outside the profile")
        added = self._saved_uses(state, "added")
        changes = saved_array(state, "changes", (None, 4), 0, dtype=np.int64).tolist()
        counts = [whole(f"the saved {key}", saved(state, key)) for key in ("episodes", "next_number")]
        unwatched = number("the saved seconds since the last look", state.get("unwatched", 0.0), 0)
        super().restore({key: saved(state, key) for key in STATE_KEYS})
        self._unwatched = unwatched
        *self._shelf, self._settled = contexts
        self.episodes, self._next_number = counts
        self._recent, self._added = recent, deque(added, LONGEST_EPISODE)
        self.changes = deque((Change(a, b, c, bool(returned)) for a, b, c, returned in changes), CHANGES_KEPT)

    def _first_context(self, knowledge: State) -> State:
        """The state of a memory that has this knowledge, and has yet to see what its context is like."""
        state = ContextualEffectiveness(self.options, self._feed, self.settings).state()
        state["contexts"][0]["knowledge"] = knowledge
        return state | knowledge

    def _saved_uses(self, state: State, key: str) -> list[Use]:
        return [self._checked(Use(*row)) for row in saved_array(state, key, (None, 4)).tolist()]


def _table(uses: Iterable[Use]) -> Floats:
    return np.array(list(uses), np.float64).reshape(-1, 4)
