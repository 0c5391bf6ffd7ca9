"""This module learns when to leave a projectile's path, from the damage that is taken until it has passed."""

import math
from bisect import bisect
from dataclasses import dataclass
from typing import Any

from bot.base import Bot
from bot.body.evading import EVADE, most_urgent
from bot.decision import Why
from bot.learning.procedural.choice import LearnedChoice
from bot.learning.state import AnyFeature, Feature, Measure, State, StateCoding
from bot.senses.threats import Threat
from bot.tick import FULL_HEALTH, Event, Tick
from memory import ReplaySettings

SETTINGS = ReplaySettings(state_vigilance=0.8, borrow=20, exploration=0.5, steps=1, replay_every=2)
UNUSED = ("discount", "steps", "batch")  # these settings have no effect, since every attempt is a terminal step
CARRY_ON = "carry on"
_LONGEST_WARNING, _WIDEST_MISS = 1.2, 400.0  # the features' ranges; a projectile beyond them is ignored
_MISS_WHILE_EVADING = 240.0  # during an evasion a wider miss is ignored, since the evasion has made it wide
_REPORT_DELAY = 0.3  # seconds; a hit is reported with the next batch
_EVASION_COST = 0.03  # what an evasion costs in lost progress, as a share of full health


def _miss(tick: Tick) -> float:
    return threat.miss if (threat := most_urgent(tick)) else math.inf


def _warning(tick: Tick) -> float:
    return threat.seconds if (threat := most_urgent(tick)) else math.inf


class ThreatCoding(StateCoding):
    """`ThreatCoding` describes a state by how near the most urgent projectile will pass, and how soon."""

    watched = ()
    unwatched: tuple[AnyFeature, ...] = (
        Measure("a projectile's miss", _miss, 0, _WIDEST_MISS),
        Measure("a projectile's time to arrive", _warning, 0, _LONGEST_WARNING, "s"),
    )
    coarse = unwatched
    behaviours = (CARRY_ON, EVADE)

    def allowed(self, tick: Tick) -> tuple[Any, ...]:
        return self.behaviours


class _LevelledThreatCoding(ThreatCoding):
    """This coding has the features that version 2 of the memory file had."""

    unwatched = (
        Feature(
            "miss",
            {
                "hit": "a projectile is on target",
                "near": "a projectile will pass near",
                "wide": "a projectile will pass wide",
            },
            lambda tick, edges: bisect(edges, _miss(tick)),
            (110, 240),
        ),
        Feature(
            "warning",
            {"none": "it is all but here", "short": "it is a moment away", "long": "it is still far"},
            lambda tick, edges: bisect(edges, _warning(tick)),
            (0.2, 0.55),
        ),
    )
    coarse = unwatched[:1]


@dataclass(slots=True)
class _Attempt:
    """An `_Attempt` is one tick's choice to evade or to carry on, with the reward that has followed it so far."""

    state: State
    evaded: bool
    passes_at: float
    reward: float


def _loss(event: Event) -> float:
    """Return the reward for an event, which is minus the health and armour lost, as a share of full health."""
    return -min((event.taken + event.absorbed) / FULL_HEALTH, 1)


def _danger(tick: Tick) -> Threat | None:
    """Return the projectile that calls for a choice, or None if there is none."""
    threat = most_urgent(tick) if tick.batch.projectiles else None
    widest = _MISS_WHILE_EVADING if tick.behaviour == EVADE else _WIDEST_MISS
    return threat if threat and threat.seconds < _LONGEST_WARNING and threat.miss < widest else None


class LearnedDodging(LearnedChoice):
    """`LearnedDodging` learns the Q-values of evading a projectile and of carrying on.

    It recognises an evasion by the behaviour in an event, so it learns whoever made the choice.
    """

    def __init__(self, bot: Bot) -> None:
        settings = bot.settings.tuned("dodging", SETTINGS)
        super().__init__("dodging", ThreatCoding(), _loss, bot.rng, settings, older=_LevelledThreatCoding())
        self._attempts: list[_Attempt] = []
        self._reasons: Why | None = None
        self._until = -math.inf

    def dodge(self, tick: Tick) -> Why | None:
        """Return the reasons for evading, or None to carry on. An evasion lasts until the projectile has passed."""
        if (threat := _danger(tick)) is None:
            return self._reasons if tick.time < self._until and tick.behaviour == EVADE and tick.threats else None
        option, why = self.choose_now(tick, self.rng)
        if option == CARRY_ON or (why.value is None and not self.exploring):
            return None
        self._reasons, self._until = why, tick.time + threat.seconds
        return why

    def learn(self, event: Event) -> None:
        """Count each tick in danger as one attempt, and charge it for all damage until its projectile has passed."""
        tick = event.before
        if event.behaviour is not None and event.seconds and (threat := _danger(tick)):
            evaded = event.behaviour == EVADE
            self._attempts.append(
                _Attempt(self.coding.cue(tick), evaded, tick.time + threat.seconds, -_EVASION_COST * evaded)
            )
        attempts, self._attempts = self._attempts, []
        for attempt in attempts:
            attempt.reward += _loss(event)
            if event.after and event.after.time < attempt.passes_at + _REPORT_DELAY:
                self._attempts.append(attempt)
            else:
                self.memory.learn(attempt.state, int(attempt.evaded), attempt.reward, None)
