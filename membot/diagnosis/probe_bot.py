"""This module defines the bot that `membot doctor` sends into the match."""

import math
from collections.abc import Callable

from bot import Bot, Event, Gun, KnownItem, Tick
from bot.body.trigger import TriggerControl
from bot.senses.items import is_useful
from gamebots_client import Command, Vec, commands
from gamebots_client.wire import FULL_TURN
from mapdata.catalogue import PickupKind

_ITEM_SECONDS = 8.0  # to spend on one item

Task = Callable[[Tick], list[Command]]


class ProbeBot(Bot):
    """A `ProbeBot` does one simple task at a time, and notes the results.

    It carries on with the task after a death, since others may be playing.

    Attributes:
        task: The method that gives the commands on every tick.
        latest: The latest tick.
        distance: The units that it has covered during the task `run`.
        picked_up: The items that it has taken.
        changed_to: The weapon that it asked for and then held, or an empty string.
        fired: The weapon that it has fired, or an empty string.
    """

    def __init__(self) -> None:
        super().__init__()
        self.task: Task = self.stand
        self.latest: Tick | None = None
        self.distance = 0.0
        self.picked_up: list[KnownItem] = []
        self.changed_to = ""
        self.fired = ""
        self._asked_for = ""
        self._trigger = TriggerControl()
        self._sought: KnownItem | None = None
        self._sought_since = 0.0

    def decide(self, tick: Tick) -> list[Command]:
        """Return the commands of the present task."""
        self.latest = tick
        return self.task(tick)

    def learn(self, event: Event) -> None:
        """Note whether the bot moved, took an item, changed its weapon or fired."""
        self.picked_up += event.picked_up
        before, after = event.before, event.after
        if after is None or before.batch.me is None or after.batch.me is None:
            return
        if self.task == self.run and not event.taken:  # a hit pushes the body
            self.distance += math.dist(before.location[:2], after.location[:2])
        if before.weapon != after.weapon == self._asked_for:
            self.changed_to = self._asked_for
        spent = before.weapon == after.weapon and after.batch.me.primary_ammo < before.batch.me.primary_ammo
        endless = after.weapon != "assault_rifle" and after.batch.me.shooting  # as with InstaGib
        if self.task == self.fire and (spent or endless):
            self.fired = after.weapon or "its weapon"

    def stand(self, tick: Tick) -> list[Command]:
        """Do nothing."""
        return []

    def run(self, tick: Tick) -> list[Command]:
        """Run to the nearest item, which the next check needs anyway. If there is none, run in changing directions."""
        return self.collect(tick) or [commands.Move(_ahead(tick, turn=int(tick.time) / 4))]

    def collect(self, tick: Tick) -> list[Command]:
        """Go to the nearest item that the bot can take, and give up on one that takes too long."""
        if self._sought and (tick.navigator.failed or tick.time > self._sought_since + _ITEM_SECONDS):
            tick.items.give_up(self._sought, tick.time)
        if not self._sought or not self._wanted(self._sought, tick):
            self._sought, _ = tick.items.best(lambda item, length: self._wanted(item, tick) / (1 + length), tick.time)
            self._sought_since = tick.time
        return tick.navigator.go_to(self._sought.location) if self._sought else []

    def _wanted(self, item: KnownItem, tick: Tick) -> bool:
        """Return whether the bot can take an item now. The server lets nobody take what they cannot use."""
        me, pickup = tick.batch.me, item.pickup
        spare = pickup.kind in (PickupKind.AMMO, PickupKind.ADRENALINE)
        spare |= pickup.kind is PickupKind.HEALTH and pickup.cap > tick.health
        usable = spare or (me is not None and is_useful(pickup, tick.inventory, me))
        return usable and tick.items.may_take(item) and tick.items.may_be_there(item, tick.time)

    def change_weapon(self, tick: Tick) -> list[Command]:
        """Ask for any weapon other than the one in hand."""
        other = next((key for key in tick.inventory.ids if key != tick.weapon), None)
        return self._ask_for(other, tick) if other else []

    def fire(self, tick: Tick) -> list[Command]:
        """Take up a weapon that can fire, and shoot straight ahead."""
        weapon = tick.guns[0].weapon
        return [commands.Shoot(location=_ahead(tick))] if weapon == tick.weapon else self._ask_for(weapon, tick)

    def cease_fire(self, tick: Tick) -> list[Command]:
        """Stop shooting."""
        return [commands.StopShoot()]

    def _ask_for(self, weapon: str, tick: Tick) -> list[Command]:
        self._asked_for = weapon
        change = self._trigger.work(tick, Gun(weapon), tick.inventory)
        return [commands.Stop(), *change] if change else []


def _ahead(tick: Tick, turn: float | None = None) -> Vec:
    """Return a point at the body's height: where it faces, or at the fraction `turn` of a circle from the x axis."""
    if turn is None:
        turn = tick.batch.me.rotation[1] / FULL_TURN if tick.batch.me else 0.0
    x, y, z = tick.location
    return x + 500 * math.cos(turn * math.tau), y + 500 * math.sin(turn * math.tau), z
