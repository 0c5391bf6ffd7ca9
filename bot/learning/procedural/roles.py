"""Roles in capture the flag: a flag behaviour, or playing as in a duel. Chance or procedural memory chooses."""

import math
import random
from collections.abc import Callable
from functools import partial

from bot.base import Bot
from bot.decision import AnyBehaviour, Behaviour, Decision, FlagBehaviour, OwnBehaviour, Why
from bot.learning.parts import Tactics
from bot.learning.procedural.choice import LearnedChoice
from bot.learning.procedural.rewards import Reward, died
from bot.learning.state import ARMED, Feature, State, StateCoding, flag
from bot.senses.flags import Flags
from bot.tick import FULL_HEALTH, Event, Tick
from memory.procedural import ReplaySettings

TAKE, BRING_HOME, DEFEND = FlagBehaviour


def _no_moves(tick: Tick, face: object) -> None:
    return None


FIGHT = OwnBehaviour("fight and collect", _no_moves)
"""The role that leaves the behaviour to the bot's tactics for a duel."""

SETTINGS = ReplaySettings(discount=0.9, exploration=0.25, borrow=8.0, steps=1024, replay_every=1)
_TAKING = 0.5  # a capture is 1
_CARRYING = 1.0  # all the way from base to base
_ADVANCING = 1.0  # all the way towards a flag that the team lacks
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
    coarse = (THEIR_FLAG, OUR_FLAG)
    behaviours = (FIGHT, *FlagBehaviour)
    step_seconds = 15.0  # time enough to cross a map

    def allowed(self, tick: Tick) -> tuple[AnyBehaviour, ...]:
        return FIGHT, BRING_HOME if tick.flags and tick.flags.carrying else TAKE, DEFEND


CODING = RoleCoding()


def by_chance(rng: random.Random, tick: Tick) -> Role:
    """Draws one of the roles that are open."""
    return rng.choice(CODING.allowed(tick)), Why("chance", exploring=True)


class KeptRole:
    """Asks `choose` for a role, and keeps that until a flag changes hands, the bot dies or a step has passed."""

    def __init__(self, choose: Callable[[Tick], Role]) -> None:
        self._choose = choose
        self._role: Role = FIGHT, Why()
        self._state: State = ()
        self._began = -math.inf

    def __call__(self, tick: Tick) -> Role:
        state = CODING.state(tick)
        if state != self._state or tick.behaviour is None or not 0 <= tick.time - self._began < CODING.step_seconds:
            self._role, self._state, self._began = self._choose(tick), state, tick.time
        return self._role


class RoleTactics:
    """Adds roles to the tactics of a duel, which decide without flags and in the role `FIGHT`."""

    def __init__(self, tactics: Tactics, choose_role: Callable[[Tick], Role]) -> None:
        self._tactics, self._role = tactics, KeptRole(choose_role)

    def choose(self, tick: Tick) -> Decision:
        decision = self._tactics.choose(tick)
        if tick.flags is None:
            return decision
        role, why = self._role(tick)
        return decision if role == FIGHT else decision._replace(behaviour=role, why=why, item=None)


def flag_reward(event: Event) -> float:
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
    for_flags += _ADVANCING * _advanced(event, before)
    return captured + for_flags + _ARMING * armed + at_carrier * event.dealt / FULL_HEALTH


def _advanced(event: Event, flags: Flags) -> float:
    """Returns how much nearer the bot has come to a flag that its team lacks, as a share of the way between the bases.

    Without this, a team that has never reached their base would find guarding its own the best that it can do.
    """
    ours, theirs = flags.ours, flags.theirs
    if ours.state == "home":
        goal = None if theirs.state == "held" else theirs.location or theirs.base
    else:
        goal = ours.location if ours.state == "dropped" else theirs.base  # for which its carrier is bound
    if flags.carrying or not (event.after and ours.base and theirs.base and goal) or ours.base == theirs.base:
        return 0.0
    nearer = math.dist(event.before.location, goal) - math.dist(event.after.location, goal)
    return nearer / math.dist(ours.base, theirs.base)


def _carried(before: Flags, after: Flags) -> float:
    """How much nearer to its base the bot has brought their flag, as a share of the distance between the bases."""
    home, away, start, end = after.ours.base, after.theirs.base, before.theirs.location, after.theirs.location
    if not (before.carrying and after.carrying and home and away and start and end) or home == away:
        return 0.0
    return (math.dist(start, home) - math.dist(end, home)) / math.dist(away, home)


class LearnedRoles(LearnedChoice):
    """Holds the value of each role. It knows a role by its behaviour, whoever chose that."""

    def __init__(self, bot: Bot) -> None:
        settings = bot.settings.tuned("roles", SETTINGS)
        super().__init__("roles", CODING, Reward(flag_reward, final=died), bot.rng, settings)
        self.role = KeptRole(partial(self.choose_now, rng=bot.rng))
        self._taken: AnyBehaviour = FIGHT

    def taken(self, event: Event) -> AnyBehaviour | None:
        if not isinstance(event.behaviour, OwnBehaviour | None):  # a dodge belongs to the role that it interrupts
            self._taken = FIGHT if isinstance(event.behaviour, Behaviour) else event.behaviour
        return self._taken if self._taken in CODING.allowed(event.before) else None

    def learn(self, event: Event) -> None:
        if event.before.flags and event.behaviour is not None:
            super().learn(event)
