"""Roles in capture the flag: a flag behaviour, or playing as in a duel. Chance or procedural memory chooses."""

import math
import random
from collections.abc import Callable, Mapping
from functools import cached_property

from msgspec.structs import replace

from bot.decision import AnyBehaviour, Behaviour, Decision, FlagBehaviour, OwnBehaviour, Why
from bot.knowledge import Entries, Policy, Rule
from bot.learning.parts import Learner, Tactics
from bot.learning.procedural import Procedural, Reward, died
from bot.learning.state import ARMED, Feature, State, StateCoding, flag
from bot.senses.flags import Flags
from bot.tick import FULL_HEALTH, Event, Tick
from memory import Memory
from memory import State as SavedState
from memory.procedural import ReplaySettings

TAKE, BRING_HOME, DEFEND = FlagBehaviour


def _no_moves(tick: Tick, face: object) -> None:
    return None


FIGHT = OwnBehaviour("fight and collect", _no_moves)
"""The role that leaves the behaviour to the bot's tactics for a duel."""

SETTINGS = ReplaySettings(discount=0.96, exploration=0.25, borrow=20.0, steps=1024, replay_every=1)
_TAKING = 0.5  # a capture is 1
_CARRYING = 1.0  # all the way from base to base
_RECOVERING = 0.5
_ARMING = 0.3  # a life's first weapon
_TOUCHING = 250.0  # a dropped flag that goes home from this near was sent by the bot

Role = tuple[AnyBehaviour, Why]


def _their_flag(tick: Tick, _: object) -> int:
    return tick.flags.carrying + (tick.flags.theirs.state == "held") if tick.flags else 0


THEIR_FLAG = Feature(
    "their flag",
    {"free": "their flag is there to take", "mate": "a mate has their flag", "carrying": "it has their flag"},
    _their_flag,
)
OUR_FLAG = flag(
    "our flag away",
    "our flag is at home",
    "our flag is away",
    lambda tick: tick.flags is not None and tick.flags.ours.state != "home",
)


class RoleCoding(StateCoding):
    """What a role is chosen on, and the roles that are open."""

    watched = (THEIR_FLAG, OUR_FLAG)
    unwatched = (ARMED,)
    coarse = (THEIR_FLAG,)
    behaviours = (FIGHT, *FlagBehaviour)
    step_seconds = 15.0  # time enough to cross a map

    def allowed(self, tick: Tick) -> tuple[AnyBehaviour, ...]:
        return FIGHT, BRING_HOME if tick.flags and tick.flags.carrying else TAKE, DEFEND


CODING = RoleCoding()


def by_chance(rng: random.Random, tick: Tick) -> Role:
    """Draws one of the roles that are open."""
    return rng.choice(CODING.allowed(tick)), Why("chance", exploring=True)


class RoleTactics:
    """Keeps to a role until a flag changes hands, the bot dies or a step has passed. Without flags, it is `tactics`.

    In any role, `tactics` says where to look, and may dodge.
    """

    def __init__(self, tactics: Tactics, choose_role: Callable[[Tick], Role]) -> None:
        self._tactics, self._choose_role = tactics, choose_role
        self._role: Role = FIGHT, Why()
        self._state: State = ()
        self._began = -math.inf

    def choose(self, tick: Tick) -> Decision:
        decision = self._tactics.choose(tick)
        if tick.flags is None:
            return decision
        state = CODING.state(tick)
        if state != self._state or tick.behaviour is None or not 0 <= tick.time - self._began < CODING.step_seconds:
            self._role, self._state, self._began = self._choose_role(tick), state, tick.time
        role, why = self._role
        if role == FIGHT or isinstance(decision.behaviour, OwnBehaviour):
            return decision
        return decision._replace(behaviour=role, why=why, item=None)


def deeds(event: Event) -> float:
    """The bot's own part in the game of flags. The teams' scores would mostly pay it for what others did."""
    before, after = event.before.flags, event.after and event.after.flags
    if not (before and after):
        return 0.0
    captured = before.carrying and after.theirs.state == "home"
    took = after.carrying and not before.carrying
    stopped = event.kills > 0 and before.ours.state == "held" and after.ours.state == "dropped"
    lay = before.ours.location if before.ours.state == "dropped" and after.ours.state == "home" else None
    returned = lay is not None and math.dist(lay, event.before.location) < _TOUCHING
    enemy = event.before.enemy
    at_carrier = enemy is not None and before.ours.state == "held" and enemy.id == before.ours.holder
    armed = event.after is not None and event.after.armed and not event.before.armed
    for_flags = _TAKING * took + _CARRYING * _carried(before, after) + _RECOVERING * (stopped + returned)
    return captured + for_flags + _ARMING * armed + at_carrier * event.dealt / FULL_HEALTH


def _carried(before: Flags, after: Flags) -> float:
    """How much nearer to its base the bot has brought their flag, as a share of the distance between the bases."""
    home, away, start, end = after.ours.base, after.theirs.base, before.theirs.location, after.theirs.location
    if not (before.carrying and after.carrying and home and away and start and end) or home == away:
        return 0.0
    return (math.dist(start, home) - math.dist(end, home)) / math.dist(away, home)


class LearnedRoles(Learner):
    """The value of each role, in a procedural memory that is not made until the bot meets a flag."""

    def __init__(self, settings: ReplaySettings, rng: random.Random, explore: bool) -> None:
        self._rng, self._explore = rng, explore
        self._memory = _OnDemand(settings)
        self._role: AnyBehaviour = FIGHT

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"roles": self._memory}

    def choose(self, tick: Tick) -> Role:
        procedural, cue = self._memory.procedural, CODING.cue(tick)
        procedural.exploring = self._explore
        choice = procedural.memory.choose(cue, self._rng, procedural.actions(tick), explore=self._explore)
        return CODING.behaviours[choice.action], procedural.why(cue, choice)

    def learn(self, event: Event) -> None:
        behaviour = event.behaviour
        if event.before.flags is None or behaviour is None:
            return
        if not isinstance(behaviour, OwnBehaviour):  # a dodge belongs to the role that it interrupts
            self._role = FIGHT if isinstance(behaviour, Behaviour) else behaviour
        role = self._role if self._role in CODING.allowed(event.before) else None
        self._memory.procedural.learn(replace(event, behaviour=role))

    def knowledge(self) -> Entries:
        if not self._memory.made:
            return {}
        rules = [each for each in self._memory.procedural.knowledge()["rules"] if isinstance(each, Rule)]
        best = {rule.condition: rule for rule in sorted(rules, key=lambda rule: rule.value)}
        return {"rules": rules, "policy": [Policy(rule.condition, rule.then, rule.visits) for rule in best.values()]}


class _OnDemand:
    """Saves an empty state until it is first used."""

    def __init__(self, settings: ReplaySettings) -> None:
        self._settings = settings

    @cached_property
    def procedural(self) -> Procedural:
        return Procedural(CODING, self._settings, Reward(deeds, final=died))

    @property
    def made(self) -> bool:
        return "procedural" in vars(self)

    def state(self) -> SavedState:
        return self.procedural.memory.state() if self.made else {}

    def restore(self, state: SavedState) -> None:
        if state == {}:
            vars(self).pop("procedural", None)
        else:
            self.procedural.memory.restore(state)
