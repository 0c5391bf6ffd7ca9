"""When to get out of a projectile's way: a procedural memory whose reward is the damage taken until it has passed."""

import math
import random
from bisect import bisect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bot.body.evading import DODGE, SIDESTEP, most_urgent
from bot.decision import Decision, Why
from bot.knowledge import Entries, Policy, Rule
from bot.learning.parts import Learner
from bot.learning.state import Feature, State, StateCoding
from bot.tick import FULL_HEALTH, Event, Tick
from memory import Memory
from memory.procedural import ReplayFalcon, ReplaySettings

SETTINGS = ReplaySettings(state_vigilance=1, coarse_vigilance=1, borrow=20, exploration=0.7, steps=512, replay_every=4)
_EVASIONS = (None, SIDESTEP, DODGE)
_ACTIONS = ["carry on", SIDESTEP.label, DODGE.label]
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
        self._evasion: Decision | None = None
        self._until = -math.inf

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"dodging": self.memory}

    def _danger(self, tick: Tick) -> _Danger | None:
        """What calls for a choice. A wide miss does not, while the bot is evading: that is why it is wide."""
        threat = most_urgent(tick) if tick.batch.projectiles else None
        if threat is None or threat.seconds > _LONGEST_WARNING or threat.miss > _WIDEST_MISS:
            return None
        if threat.miss >= MISS.thresholds[-1] and tick.behaviour in (SIDESTEP, DODGE):
            return None
        return _Danger(self._coding.cue(tick), tick.time + threat.seconds)

    def choose(self, tick: Tick) -> Decision | None:
        """An evasion, which lasts until the projectile has passed; or None, to carry on."""
        danger = self._danger(tick)
        if danger is None:
            under_way = tick.time < self._until and tick.behaviour in (SIDESTEP, DODGE) and tick.threats
            return self._evasion if under_way else None
        choice = self.memory.choose(danger.state, self._rng, explore=self._explore)
        behaviour = _EVASIONS[choice.action]
        fine, coarse = self.memory.grounds(danger.state, choice)
        rule = fine or coarse
        if behaviour is None or (choice.explored and not self._explore):
            return None
        if rule is None:
            why = Why("chance: no rule covers this projectile yet", exploring=True)
        else:
            text = f"IF {self._coding.describe(rule.low, rule.high)} THEN {behaviour.label} ({rule.visits} seen)"
            why = Why(text, round(choice.value, 3), choice.explored)
        self._evasion, self._until = Decision(SIDESTEP, why=why), danger.passes_at - 0.1
        return Decision(behaviour, why=why)

    def learn(self, event: Event) -> None:
        if event.behaviour is not None and event.seconds and (danger := self._danger(event.before)):
            action = _EVASIONS.index(event.behaviour) if event.behaviour in _EVASIONS else 0
            self._attempts.append(_Attempt(danger, action, -_DETOUR * bool(action)))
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
        policy = []
        for state in sorted({rule.low for rule in rules}):
            values, visits = self.memory.values(state), sum(rule.visits for rule in rules if rule.low == state)
            policy.append(Policy(describe(state, state), _ACTIONS[values.index(max(values))], visits))
        listed = [Rule(describe(r.low, r.high), _ACTIONS[r.action], round(r.value, 3), r.visits) for r in rules]
        return {"rules": listed, "policy": policy}
