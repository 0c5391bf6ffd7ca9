"""This module chooses a bot's role in capture the flag, by chance or by procedural memory.

A role is either one of the flag behaviours, or playing as in a duel.
"""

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
"""This role leaves the behaviour to the bot's tactics for a duel."""

SETTINGS = ReplaySettings(discount=0.9, exploration=0.25, borrow=8.0, steps=1024, replay_every=1)
# These are the rewards for each part of the game. A capture gives 1.
_TAKING = 0.5  # for picking up the other team's flag
_CARRYING = 1.0  # for carrying it all the way from base to base
_ADVANCING = 1.0  # for going as far as that towards a flag that the team lacks
_RECOVERING = 0.5  # for killing the carrier of the team's flag, and for returning that flag
_ARMING = 0.3  # for the first weapon of a life

_TOUCHING = 250.0  # if a dropped flag goes home from within this distance, the bot is taken to have returned it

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
    """`RoleCoding` describes a state by both flags and by whether the bot is armed. Its options are the roles."""

    watched = (THEIR_FLAG, OUR_FLAG)
    unwatched = (ARMED,)
    coarse = (THEIR_FLAG, OUR_FLAG)
    behaviours = (FIGHT, *FlagBehaviour)
    step_seconds = 15.0  # time enough to cross a map

    def allowed(self, tick: Tick) -> tuple[AnyBehaviour, ...]:
        return FIGHT, BRING_HOME if tick.flags and tick.flags.carrying else TAKE, DEFEND


CODING = RoleCoding()


def by_chance(rng: random.Random, tick: Tick) -> Role:
    """Draw one of the roles that are open."""
    return rng.choice(CODING.allowed(tick)), Why("It chooses by chance.", exploring=True)


class KeptRole:
    """A `KeptRole` asks `choose` for a role, and keeps it until a flag changes hands, the bot dies or a step ends."""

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
    """`RoleTactics` adds roles to a duel's tactics, which still decide in the role `FIGHT` and without flags."""

    def __init__(self, tactics: Tactics, choose_role: Callable[[Tick], Role]) -> None:
        self._tactics, self._role = tactics, KeptRole(choose_role)

    def choose(self, tick: Tick) -> Decision:
        decision = self._tactics.choose(tick)
        if tick.flags is None:
            return decision
        role, why = self._role(tick)
        return decision if role == FIGHT else decision._replace(behaviour=role, why=why, item=None)


def flag_reward(event: Event) -> float:
    """Return the reward for the bot's own part in capture the flag.

    The teams' scores are not used, because they would mostly pay the bot for what others did.
    """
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
    """Return how much nearer the bot has come to a flag that its team lacks, as a share of the bases' distance.

    Without this, a team that has never reached the other base would find guarding its own the best that it can do.
    """
    ours, theirs = flags.ours, flags.theirs
    if ours.state == "home":
        goal = None if theirs.state == "held" else theirs.location or theirs.base
    else:
        goal = ours.location if ours.state == "dropped" else theirs.base  # where its carrier is going
    if flags.carrying or not (event.after and ours.base and theirs.base and goal) or ours.base == theirs.base:
        return 0.0
    nearer = math.dist(event.before.location, goal) - math.dist(event.after.location, goal)
    return nearer / math.dist(ours.base, theirs.base)


def _carried(before: Flags, after: Flags) -> float:
    """Return how much nearer to its base the bot has brought the other flag, as a share of the bases' distance."""
    home, away, start, end = after.ours.base, after.theirs.base, before.theirs.location, after.theirs.location
    if not (before.carrying and after.carrying and home and away and start and end) or home == away:
        return 0.0
    return (math.dist(start, home) - math.dist(end, home)) / math.dist(away, home)


class LearnedRoles(LearnedChoice):
    """`LearnedRoles` learns the Q-value of each role. It recognises a role by its behaviour, whoever chose that."""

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
