"""This module defines `Body`, which turns a decision into one tick's commands for moving, looking and firing."""

import random

from bot.base import BotError
from bot.body.behaviours import MOVEMENTS
from bot.body.deadlock import DeadlockBreaker
from bot.body.flag_running import FLAG_MOVEMENTS
from bot.body.gun_choice import Selection, TableChoice
from bot.body.teamwork import Reporter
from bot.body.trigger import TriggerControl
from bot.decision import Behaviour, Decision, OwnBehaviour, Reasons, name_of
from bot.gun import SHIELD_GUN
from bot.navigation import Face
from bot.tick import Tick
from gamebots_client import Command, Vec, commands
from mapdata.angles import heading

FRESH_TRAIL = 1.5  # a sighting or sound within this many seconds is taken to show where an attacker is


class Body:
    """A `Body` carries out a bot's decisions for one connection."""

    def __init__(self, rng: random.Random) -> None:
        self.deadlock = DeadlockBreaker(rng)
        self.crouch_wanted = False  # whether the bot has asked to crouch in this life
        self._movements = {
            behaviour: movement(rng) for behaviour, movement in (*MOVEMENTS.items(), *FLAG_MOVEMENTS.items())
        }
        self.reporter = Reporter()
        self.trigger = TriggerControl()
        self._table = TableChoice()
        self._gun = SHIELD_GUN
        self._by_table: Selection | None = None  # the body's own choice, if the decision left the gun to it

    def act(self, tick: Tick, decision: Decision) -> list[Command]:
        """Return the commands that carry out a decision on this tick."""
        if decision.gun and decision.gun in tick.guns:
            self._gun, self._by_table = decision.gun, None
        else:
            self._by_table = self._table.select(tick)
            self._gun = self._by_table.gun
        face = _face(tick, decision)
        moves = (decision.dodge and _dodge(tick, decision.dodge, face)) or self._move(tick, decision, face)
        firing = self.trigger.work(tick, self._gun, tick.inventory, decision.aim)
        if tick.team:
            firing += self.reporter.report(tick, tick.team)
        if not decision.also:
            return moves + firing
        # A dodge turns the view straight ahead, so it is sent before the aim.
        dodges = [order for order in decision.also if type(order) is commands.Dodge]
        return [*moves, *dodges, *firing, *(order for order in decision.also if order not in dodges)]

    def reasons(self, decision: Decision) -> Reasons:
        """Return what to record about the decision that was last carried out, with the gun that was really used."""
        why = self._by_table.explain(decision.why) if self._by_table else decision.why
        return Reasons(decision.behaviour.label, self._gun.label, why, name_of(decision.aim))

    def stand_up(self, tick: Tick, orders: list[Command]) -> list[Command]:
        """Return the command that undoes a crouch that the bot did not ask for, if there is one.

        The game's own AI may order a crouch when an enemy dies.
        """
        for order in orders:
            if type(order) is commands.SetCrouch:
                self.crouch_wanted = order.crouch
                return []
        crouched = tick.batch.me is not None and tick.batch.me.crouched
        return [commands.SetCrouch(False)] if crouched and not self.crouch_wanted else []

    def _move(self, tick: Tick, decision: Decision, face: Face) -> list[Command]:
        behaviour = decision.behaviour
        if isinstance(behaviour, OwnBehaviour):
            moves = _own_moves(behaviour, tick, face)
        else:
            moves = self._movements[behaviour].move(tick, decision, self._gun, face)
        if moves is None:
            moves = self._movements[Behaviour.RUN_AROUND].move(tick, Decision(Behaviour.RUN_AROUND), self._gun, face)
        return moves or []


def _face(tick: Tick, decision: Decision) -> Face:
    """Return what to look at. A MOVE that faces a player also locks the aim on it, so other aims face a location."""
    if isinstance(decision.aim, tuple):
        return decision.aim
    if tick.enemy:
        return tick.enemy.location if decision.aim == "lead" else tick.enemy.id
    return decision.face or _attacker(tick)


def _own_moves(behaviour: OwnBehaviour, tick: Tick, face: Face) -> list[Command] | None:
    moves = behaviour.move(tick, face)
    if moves is None:
        return None
    if not isinstance(moves, list | tuple) or not all(isinstance(order, Command) for order in moves):
        raise BotError(f"the behaviour {behaviour.label!r} must return a list of commands or None, not {moves!r}")
    return list(moves)


def _dodge(tick: Tick, direction: Vec | bool, face: Face) -> list[Command]:
    """Return the commands for a dodge in `direction`, or an empty list if it is not safe.

    If `direction` is True, the dodge leaves the path of the next projectile, or else crosses the enemy's line of fire.
    """
    navigator = tick.navigator
    if isinstance(direction, tuple):
        return navigator.dodge(direction, face)
    if threats := tick.threats:
        x, y, _ = threats[0].away
    elif tick.enemy:
        x, y = tick.location[1] - tick.enemy.location[1], tick.enemy.location[0] - tick.location[0]
    else:
        return []
    return navigator.dodge((x, y, 0.0), face) or navigator.dodge((-x, -y, 0.0), face)


def _attacker(tick: Tick) -> Vec | None:
    """Return where to look for an unseen attacker: where it was just seen or heard, or else behind the bot."""
    if not tick.hurt or tick.batch.me is None:
        return None
    if tick.last_enemy and tick.time - tick.last_enemy.time < FRESH_TRAIL:
        return tick.last_enemy.location
    (x, y, z), (dx, dy, _) = tick.location, heading(0, tick.batch.me.rotation[1])
    return x - 1000 * dx, y - 1000 * dy, z
