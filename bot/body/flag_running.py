"""This module carries out the three behaviours of capture the flag, which every bot shares."""

import math
import random

from bot.body.behaviours import CollectItems, Engage, Movement
from bot.decision import Behaviour, Decision, FlagBehaviour
from bot.gun import Gun
from bot.navigation import Face
from bot.senses.flags import Flags
from bot.tick import Tick
from gamebots_client import Command, Vec

_DETOUR = 500.0  # the extra distance that a useful item on the way is worth
_DETOUR_FOR_A_GUN = 1500.0  # that distance for a bot that has only its starting weapons
_GUARDED = 1000.0  # the distance from a base that counts as guarding it
_WAITING = 450.0  # a carrier stays this near its base while its own flag is away
_ARRIVED = 100.0
_CLOSE_ESCORT = 400.0
_FRESH_SIGHTING = 2.0
_CHASING = 250.0  # the distance to keep from the enemy who carries the bot's flag
_NEAREST_ITEM = Decision(Behaviour.COLLECT_ITEMS)


class FlagMovement(Movement):
    """A `FlagMovement` is the base of the three flag behaviours. In a game without flags, each runs around."""

    def __init__(self, rng: random.Random) -> None:
        super().__init__(rng)
        self._collect, self._engage = CollectItems(rng), Engage(rng)
        self._post: Vec | None = None

    def move(self, tick: Tick, decision: Decision, gun: Gun, face: Face) -> list[Command] | None:
        return self._play(tick, tick.flags, decision, gun, face) if tick.flags else None

    def _play(self, tick: Tick, flags: Flags, decision: Decision, gun: Gun, face: Face) -> list[Command] | None:
        raise NotImplementedError

    def _travel(self, tick: Tick, goal: Vec | None, gun: Gun, face: Face) -> list[Command] | None:
        """Go to `goal`, by way of a useful item if that is only a little longer."""
        if goal is None:
            return None
        length, detour = tick.navigator.path_length, _DETOUR if tick.armed else _DETOUR_FOR_A_GUN
        if (item := tick.item) and (direct := length(goal)) > detour:
            to_item = length(item.location)
            if to_item < direct and to_item + length(goal, item.location) < direct + detour:
                return self._collect.move(tick, _NEAREST_ITEM, gun, face)
        return tick.navigator.go_to(goal, face)

    def _patrol(self, tick: Tick, base: Vec, reach: float, face: Face) -> list[Command]:
        """Run from one point near `base` to another, since a player who stands still is easy to hit."""
        navigator, post = tick.navigator, self._post
        if post is None or navigator.failed or math.dist(post, tick.location) < _ARRIVED:
            near = [name for name, length in navigator.distances(base).items() if length < reach]
            post = self._post = navigator.graph.points[self._rng.choice(near)].location if near else base
        return navigator.go_to(post, face)


class TakeFlag(FlagMovement):
    """`TakeFlag` goes for the other team's flag, or escorts the team-mate who carries it."""

    def _play(self, tick: Tick, flags: Flags, decision: Decision, gun: Gun, face: Face) -> list[Command] | None:
        flag = flags.theirs
        if flags.carrying:
            return None
        if flag.state == "held" and flag.location and math.dist(flag.location, tick.location) < _CLOSE_ESCORT:
            return self._engage.move(tick, decision, gun, face)
        return self._travel(tick, flag.location or flag.base, gun, face)


class BringFlagHome(FlagMovement):
    """`BringFlagHome` runs to the bot's base, and waits near it until the team's own flag is there."""

    def _play(self, tick: Tick, flags: Flags, decision: Decision, gun: Gun, face: Face) -> list[Command] | None:
        ours = flags.ours
        if ours.state == "dropped" and ours.location and math.dist(ours.location, tick.location) < _GUARDED:
            return tick.navigator.go_to(ours.location, face)
        if ours.base and ours.state != "home" and math.dist(ours.base, tick.location) < _GUARDED:
            return self._patrol(tick, ours.base, _WAITING, face)
        return self._travel(tick, ours.base, gun, face)


class DefendFlag(FlagMovement):
    """`DefendFlag` guards the team's flag at its base, chases its carrier, or goes to where it was dropped."""

    def _play(self, tick: Tick, flags: Flags, decision: Decision, gun: Gun, face: Face) -> list[Command] | None:
        ours, their_base = flags.ours, flags.theirs.base
        if ours.state == "home":
            return self._guard(tick, ours.base, decision, gun, face) if ours.base else None
        if ours.state == "held" and tick.enemy and tick.enemy.id == ours.holder:
            return self._engage.move(tick, decision._replace(distance=decision.distance or _CHASING), gun, face)
        if ours.location and (ours.state == "dropped" or tick.time - ours.time < _FRESH_SIGHTING):
            return tick.navigator.go_to(ours.location, face)
        if their_base and math.dist(their_base, tick.location) < _GUARDED:  # where a carrier is bound to come
            return self._guard(tick, their_base, decision, gun, face)
        return self._travel(tick, their_base, gun, face)

    def _guard(self, tick: Tick, base: Vec, decision: Decision, gun: Gun, face: Face) -> list[Command] | None:
        if math.dist(base, tick.location) > 2 * _GUARDED:
            return self._travel(tick, base, gun, face)
        if tick.enemy and math.dist(base, tick.location) < _GUARDED:
            return self._engage.move(tick, decision, gun, face)
        if tick.item and math.dist(base, tick.item.location) < _GUARDED:
            return self._collect.move(tick, _NEAREST_ITEM, gun, face)
        return self._patrol(tick, base, _GUARDED, face)


FLAG_MOVEMENTS: dict[FlagBehaviour, type[Movement]] = {
    FlagBehaviour.TAKE_FLAG: TakeFlag,
    FlagBehaviour.BRING_FLAG_HOME: BringFlagHome,
    FlagBehaviour.DEFEND_FLAG: DefendFlag,
}
