"""When to get out of a projectile's way: a procedural memory whose reward is the damage taken until it has passed."""

import math
import random
from bisect import bisect
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bot.body.evading import EVADE, most_urgent
from bot.decision import Why
from bot.knowledge import Entries, Policy, Rule
from bot.learning.parts import Learner
from bot.learning.state import Feature, State, StateCoding
from bot.tick import FULL_HEALTH, Event, Tick
from gamebots_client import Batch
from memory import Memory
from memory.procedural import ReplayFalcon, ReplaySettings

SETTINGS = ReplaySettings(state_vigilance=1, coarse_vigilance=1, borrow=10, exploration=0.7, steps=512, replay_every=4)
_ACTIONS = ["carry on", EVADE.label]
_LONGEST_WARNING, _WIDEST_MISS = 1.2, 400.0
_AFTERMATH = 0.3  # seconds; a hit is reported with the next batch
_DETOUR = 0.03  # what an evasion costs in lost way, as a share of full health


MISS = Feature(
    "miss",
    {"hit": "a projectile is on target", "near": "a projectile will pass near", "wide": "a projectile will pass wide"},
    lambda tick, edges: bisect(edges, threat.miss) if (threat := most_urgent(tick)) else len(edges),
    (110, 240),
)
WARNING = Feature(
    "warning",
    {"none": "it is all but here", "short": "it is a moment away", "long": "it is still far"},
    lambda tick, edges: bisect(edges, threat.seconds) if (threat := most_urgent(tick)) else len(edges),
    (0.2, 0.55),
)


class _ThreatCoding(StateCoding):
    watched = (MISS, WARNING)
    coarse = (MISS,)


class _Danger(NamedTuple):
    state: State
    passes_at: float


@dataclass(slots=True)
class _Attempt:
    danger: _Danger
    action: int
    reward: float


class Dodging(Learner):
    """It learns from events alone, and knows an evasion by its behaviour. With no rules it carries on, or explores."""

    def __init__(self, settings: ReplaySettings, rng: random.Random, explore: bool) -> None:
        self._coding = coding = _ThreatCoding()
        self.memory = ReplayFalcon(coding.feature_names, _ACTIONS, settings, coarse=coding.coarse_names)
        self._rng, self._explore = rng, explore
        self._attempts: list[_Attempt] = []
        self._why: Why | None = None
        self._until = -math.inf
        self._weighed: tuple[Batch, _Danger | None] | None = None

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"dodging": self.memory}

    def _danger(self, tick: Tick) -> _Danger | None:
        """What calls for a choice. A wide miss does not, while the bot is evading: that is why it is wide."""
        if not tick.batch.projectiles:
            return None
        if self._weighed is None or self._weighed[0] is not tick.batch:
            threat, widest = most_urgent(tick), MISS.thresholds[-1] if tick.behaviour == EVADE else _WIDEST_MISS
            if threat and threat.seconds < _LONGEST_WARNING and threat.miss < widest:
                self._weighed = tick.batch, _Danger(self._coding.cue(tick), tick.time + threat.seconds)
            else:
                self._weighed = tick.batch, None
        return self._weighed[1]

    def choose(self, tick: Tick) -> Why | None:
        """The reasons for evading, which lasts until the projectile has passed; or None, to carry on."""
        danger = self._danger(tick)
        if danger is None:
            return self._why if tick.time < self._until and tick.behaviour == EVADE and tick.threats else None
        choice = self.memory.choose(danger.state, self._rng, explore=self._explore)
        if not choice.action or (choice.explored and not self._explore):
            return None
        fine, coarse = self.memory.grounds(danger.state, choice)
        if rule := fine or coarse:
            text = f"IF {self._coding.describe(rule.low, rule.high)} THEN {EVADE.label} ({rule.visits} tried)"
            self._why = Why(text, round(choice.value, 3), choice.explored)
        else:
            self._why = Why("chance: no rule covers this projectile yet", exploring=True)
        self._until = danger.passes_at
        return self._why

    def learn(self, event: Event) -> None:
        if event.behaviour is not None and event.seconds and (danger := self._danger(event.before)):
            evaded = event.behaviour == EVADE
            self._attempts.append(_Attempt(danger, int(evaded), -_DETOUR * evaded))
        if not self._attempts:
            return
        now, loss = event.after.time if event.after else math.inf, min((event.taken + event.absorbed) / FULL_HEALTH, 1)
        attempts, self._attempts = self._attempts, []
        for attempt in attempts:
            attempt.reward -= loss
            if now < attempt.danger.passes_at + _AFTERMATH:
                self._attempts.append(attempt)
            else:
                self.memory.learn(attempt.danger.state, attempt.action, attempt.reward, None)

    def knowledge(self) -> Entries:
        rules, describe = sorted(self.memory.rules(), key=lambda rule: -rule.visits), self._coding.describe
        best = {state: int(np.argmax(self.memory.values(state))) for state in sorted({rule.low for rule in rules})}
        policy = []
        for (_, action), group in groupby(best, lambda state: (state[0], best[state])):
            states = list(group)
            visits = sum(rule.visits for rule in rules if rule.low in states)
            policy.append(Policy(describe(states[0], states[-1]), _ACTIONS[action], visits))
        listed = [Rule(describe(r.low, r.high), _ACTIONS[r.action], round(r.value, 3), r.visits) for r in rules]
        return {"rules": listed, "policy": policy}
