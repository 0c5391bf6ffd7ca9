"""This module holds a semantic memory that notices when the world changes, and recalls a world that returns.

This is the memory management of the Darwinist brain (Bellas, Becerra and Duro, section 3) around a semantic memory.
The last few episodes are its short-term memory and the shelved contexts are its long-term memory. One use says little,
so where the brain counts wrong predictions, this memory adds up log odds. docs/memory.md gives the method.
"""

import copy
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from memory.checks import Floats, State, count, number, saved, saved_array, saved_list, whole
from memory.contexts.evidence import BINS, log_odds, observations, odds_by_start, profile_of, smoothing
from memory.contexts.upgrade import MOST_RECENT_SAVED, upgraded
from memory.effectiveness import SHORTEST_SECONDS, Effectiveness, EffectivenessSettings, Use, checked_uses
from memory.events import Event
from memory.values.coarse import Layer
from memory.values.memory import ValueMemory, layers_for

RECENT = 10  # episodes: how far back a change can be dated
SHELF = 8  # contexts; the one unused for longest is forgotten
CHANGES_KEPT = 100
LONGEST_EPISODE = 4096  # uses
_SWEEPS_AT_A_CHANGE = 3
_OWN_KEYS = ("episodes", "next_number", "changes", "contexts", "recent", "uses", "samples")


@dataclass(frozen=True)
class ContextSettings:
    """`ContextSettings` say how much evidence it takes to believe in a change, or in an earlier context's return."""

    alarm: Annotated[float, "A change of context is believed once its log odds exceed this."] = 4.5
    same: Annotated[float, "An earlier context is recalled if the log odds that it is the same exceed this."] = 0.25

    def __post_init__(self) -> None:
        for name in "alarm", "same":
            number(name, getattr(self, name), 0)


class Change(NamedTuple):
    """A `Change` records that the memory has moved to another context.

    Attributes:
        episode: How many episodes had ended when the memory noticed the change.
        since: How many episodes had ended when, by its estimate, the change happened.
        context: The number of the context that began. Contexts are numbered from 0, in the order of their discovery.
        returned: Whether that context had been met before.
    """

    episode: int
    since: int
    context: int
    returned: bool

    @property
    def summary(self) -> str:
        """This is the change in words, such as "context 0 has returned, from episode 51 on"."""
        found = f"context {self.context} {'has returned' if self.returned else 'is new'}"
        return f"{found}, from episode {self.since + 1} on"


class _Episode(NamedTuple):
    samples: Floats  # one row for each that was learned: its rule, and then its Use
    observed: Floats


@dataclass
class _Context:
    number: int
    slot: int  # its value in the first trait of the network's options
    profile: Floats


class ContextualEffectiveness(Effectiveness):
    """A `ContextualEffectiveness` is an `Effectiveness` that keeps what it learns apart for each context.

    A context is a stretch of time in which the options' effects stay the same. The memory looks for a change at each
    `end_episode()`, and answers for the present context. The context is one more trait of the network's options, so
    each context has rules of its own. It also restores the state of a plain `Effectiveness`.

    The size of a single hit shows a change soonest. So feed it each hit as a use of its own where you can, or else give
    `kinds` and call `notice`.

    Args:
        options: The number of options, or the sizes of their traits.
        feed: A function that returns what an event teaches: a `Use`, a list of them, or None.
        settings: The settings of the value memory.
        contexts: How much evidence a change takes.
        watch: Whether to look for changes. If not, the memory stays in its context and keeps the shelved ones.
        layers: The coarse layers that hold in every context, and so carry knowledge into a new one.
        varying: The coarse layers that are learned anew for each context.
        proportional: Whether the layers multiply, as suits effects that cannot be negative, instead of adding.
        kinds: The number of kinds of hit. If it is given, only the hits that `notice` takes count as evidence.
        confounds: The chance of each factor by which a hit's size may differ with no change of context.
    """

    def __init__(
        self,
        options: int | Sequence[int],
        feed: Callable[[Event], Use | list[Use] | None],
        settings: EffectivenessSettings | None = None,
        contexts: ContextSettings | None = None,
        *,
        watch: bool = True,
        layers: Sequence[Layer] | None = None,
        varying: Sequence[Layer] | None = None,
        proportional: bool = False,
        kinds: int | None = None,
        confounds: Mapping[float, float] | None = None,
    ) -> None:
        self._varying = varying
        super().__init__(options, feed, settings, layers=layers, proportional=proportional)
        self.contexts, self._watch = contexts or ContextSettings(), watch
        self._kinds, self._by_uses = self.options if kinds is None else count("kinds", kinds), kinds is None
        self._smooth = smoothing(confounds or {})
        self.episodes = 0
        self.changes: deque[Change] = deque(maxlen=CHANGES_KEPT)
        self._present = _Context(0, 0, self._no_profile())  # its profile lacks the recent episodes
        self._shelf: list[_Context] = []
        self._recent: list[_Episode] = []
        self._uses: deque[Use] = deque(maxlen=LONGEST_EPISODE)  # of the open episode, as they were fed
        self._samples: deque[tuple[float, ...]] = deque(maxlen=LONGEST_EPISODE)  # the same, as they were learned
        self._next_number = 1

    def _network(self, traits: Sequence[int], layers: Sequence[Layer] | None, proportional: bool) -> ValueMemory:
        shared = layers_for([(), (0,)], range(len(traits)), self.settings) if layers is None else layers
        varying = [layer for layer in shared if layer.traits] if self._varying is None else self._varying
        layers = [layer._replace(traits=tuple(trait + 1 for trait in layer.traits)) for layer in shared]
        layers += [layer._replace(traits=(0, *(trait + 1 for trait in layer.traits))) for layer in varying]
        layers.sort(key=lambda layer: len(layer.features))  # the coarser are fitted first
        return super()._network([SHELF + 1, *traits], layers, proportional)

    def _no_profile(self) -> Floats:
        return np.zeros((2, self._kinds, BINS))

    @property
    def _first_option(self) -> int:
        return self._present.slot * self.options

    @property
    def context(self) -> int:
        """This is the number of the present context."""
        return self._present.number

    @property
    def shelved(self) -> dict[int, Effectiveness]:
        """This holds what is known of each other context, by its number, as read-only views of this memory."""
        views: dict[int, Effectiveness] = {}
        for context in self._shelf:
            views[context.number] = view = copy.copy(self)
            view._present = context
        return views

    def _merge(self, use: Use) -> None:
        if self._by_uses:
            self._uses.append(use)
        super()._merge(use)

    def add(self, use: Use) -> int:
        rule = super().add(use)
        if self._by_uses:
            self._uses.extend(checked_uses(use, self.options))
        return rule

    def notice(self, kind: int, size: float) -> None:
        """Take one hit of the open episode as evidence about the context.

        Args:
            kind: The kind of hit, from 0 to below `kinds`. Sizes are compared only within a kind.
            size: The effect of that one hit, in any unit.
        """
        self._uses.extend(checked_uses(Use(kind, 0, 0, size), self._kinds))

    def _learn(self, use: Use) -> int:
        rule = super()._learn(use)
        self._samples.append((rule, *use))
        return rule

    def end_episode(self) -> None:
        super().end_episode()
        self.episodes += 1
        observed = observations(self._uses)
        self._recent.append(_Episode(_table(self._samples, 5), observed))
        self._uses.clear()
        self._samples.clear()
        self._settle(len(self._recent) - RECENT)
        if self._watch and len(observed):
            self._look_for_change()

    def _settle(self, episodes: int) -> None:
        """Add this many of the oldest recent episodes to the present context's profile, for good."""
        for _ in range(episodes):
            self._present.profile = self._present.profile + profile_of(self._recent.pop(0).observed, self._kinds)

    def _look_for_change(self) -> None:
        """Try each recent episode as the first of another context, new or shelved."""
        observed = [episode.observed for episode in self._recent]
        odds = odds_by_start(
            self._present.profile, observed, [context.profile for context in self._shelf], self._smooth
        )
        if odds.max() > self.contexts.alarm:
            start = int(odds.max(axis=0).argmax())
            recalled = self._take_from_shelf(observed[start:])
            if recalled or odds[0, start] > self.contexts.alarm:
                self._switch(start, recalled)
        elif self._shelf and not self._present.profile.any() and (recalled := self._take_from_shelf(observed)):
            self._switch(0, recalled)  # a young context was a shelved one after all

    def _take_from_shelf(self, observed: list[Floats]) -> _Context | None:
        """Remove and return the shelved context that predicts these episodes best, if one predicts them well enough."""
        profile = profile_of(np.concatenate(observed), self._kinds)
        used = profile.any(axis=(0, 2))
        alike = [-float(log_odds(each.profile[:, used], profile[:, used], (), self._smooth)[0]) for each in self._shelf]
        return self._shelf.pop(alike.index(max(alike))) if alike and max(alike) > self.contexts.same else None

    def _switch(self, start: int, recalled: _Context | None) -> None:
        """Move the samples of the recent episodes, from `start` on, to a recalled context or a new one."""
        self._settle(start)
        network, samples = self.network, np.concatenate([episode.samples for episode in self._recent])
        rules = samples[:, 0].astype(np.intp)
        held = network.rule_options[rules] == self._first_option + samples[:, 1]  # unless the rule has been forgotten
        network.revise(rules[held], -samples[held, 4], -samples[held, 3].clip(SHORTEST_SECONDS))
        if self._present.profile.any():
            self._shelf = [*self._shelf, self._present][-SHELF:]
        slots = [context.slot for context in [*self._shelf, recalled] if context]
        network.weaken(np.isin(network.rule_options // self.options, slots))
        self._present = recalled or _Context(self._next_number, min({*range(SHELF + 1)} - {*slots}), self._no_profile())
        self._next_number += not recalled
        for episode in self._recent:
            for sample in episode.samples:
                sample[0] = super()._learn(Use(*sample[1:].tolist()))
        network.fit(_SWEEPS_AT_A_CHANGE)
        self.changes.append(Change(self.episodes, self.episodes - len(self._recent), self.context, bool(recalled)))

    def state(self) -> State:
        contexts = *self._shelf, self._present
        return {
            **super().state(),
            "episodes": self.episodes,
            "next_number": self._next_number,
            "changes": np.array(self.changes, np.int64).reshape(-1, 4),
            "contexts": [
                {"number": each.number, "slot": each.slot, "profile": each.profile.copy()} for each in contexts
            ],
            "recent": [{"samples": each.samples.copy(), "observed": each.observed.copy()} for each in self._recent],
            "uses": _table(self._uses, 4),
            "samples": _table(self._samples, 5),
        }

    def restore(self, state: State) -> None:
        twin = copy.copy(self)  # so that a refusal changes nothing
        twin.network = copy.copy(self.network)
        if not (isinstance(state, dict) and "values" in state and "contexts" in state):
            state = upgraded(state, twin.network, self.options, self._no_profile())
        twin._load(state)
        vars(self).update(vars(twin))

    def _load(self, state: State) -> None:
        super().restore({key: value for key, value in state.items() if key not in _OWN_KEYS})
        shape = self._present.profile.shape
        contexts = [
            _Context(
                whole("a saved context's number", saved(each, "number")),
                whole("a saved context's slot", saved(each, "slot"), 0, SHELF),
                saved_array(each, "profile", shape, 0),
            )
            for each in saved_list(state, "contexts", SHELF + 1)
        ]
        if not contexts:
            raise ValueError("the saved state has no context")
        *self._shelf, self._present = contexts
        self._recent = [
            _Episode(self._saved_samples(each), saved_array(each, "observed", (None, 4), 0))
            for each in saved_list(state, "recent", MOST_RECENT_SAVED)
        ]
        if any((episode.observed[:, :3] >= shape).any() for episode in self._recent):
            raise ValueError("a saved observation lies outside the profile")
        uses = checked_uses([Use(*row) for row in saved_array(state, "uses", (None, 4)).tolist()], self._kinds)
        self._uses = deque(uses, LONGEST_EPISODE)
        self._samples = deque(map(tuple, self._saved_samples(state).tolist()), LONGEST_EPISODE)
        self.episodes, self._next_number = (whole(f"the saved {key}", saved(state, key)) for key in _OWN_KEYS[:2])
        changes = saved_array(state, "changes", (None, 4), 0, dtype=np.int64).tolist()
        self.changes = deque((Change(a, b, c, bool(returned)) for a, b, c, returned in changes), CHANGES_KEPT)

    def _saved_samples(self, state: State) -> Floats:
        samples = saved_array(state, "samples", (None, 5))
        for rule, *use in samples.tolist():
            whole("a saved sample's rule", rule, 0, len(self.network) - 1)
            checked_uses(Use(*use), self.options)
        return samples


def _table(rows: Sequence[Sequence[float]], width: int) -> Floats:
    return np.array(list(rows), np.float64).reshape(-1, width)
