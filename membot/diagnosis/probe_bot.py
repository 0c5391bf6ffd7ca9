"""The bot that the doctor sends in: it does one simple task at a time, and notes what comes of it."""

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
    """Does its `task` on every tick, and carries on with it after a death, since others may be playing."""

    def __init__(self) -> None:
        super().__init__()
        self.task: Task = self.stand
        self.first_time: float | None = None
        self.latest: Tick | None = None
        self.distance = 0.0  # run while it was told to
        self.picked_up: list[KnownItem] = []
        self.changed_to = ""
        self.fired = ""
        self._asked_for = ""
        self._trigger = TriggerControl()
        self._sought: KnownItem | None = None
        self._sought_since = 0.0

    def decide(self, tick: Tick) -> list[Command]:
        self.first_time = tick.time if self.first_time is None else self.first_time
        self.latest = tick
        return self.task(tick)

    def learn(self, event: Event) -> None:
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
        return []

    def run(self, tick: Tick) -> list[Command]:
        """To the nearest item, which the next check needs anyway; failing that, ahead and around."""
        return self.collect(tick) or [commands.Move(_ahead(tick, turn=int(tick.time) / 4))]

    def collect(self, tick: Tick) -> list[Command]:
        if self._sought and (tick.navigator.failed or tick.time > self._sought_since + _ITEM_SECONDS):
            tick.items.give_up(self._sought, tick.time)
        if not self._sought or not self._wanted(self._sought, tick):
            self._sought, _ = tick.items.best(lambda item, length: self._wanted(item, tick) / (1 + length), tick.time)
            self._sought_since = tick.time
        return tick.navigator.go_to(self._sought.location) if self._sought else []

    def _wanted(self, item: KnownItem, tick: Tick) -> bool:
        """The server lets nobody take what they cannot use."""
        me, pickup = tick.batch.me, item.pickup
        spare = pickup.kind in (PickupKind.AMMO, PickupKind.ADRENALINE)
        spare |= pickup.kind is PickupKind.HEALTH and pickup.cap > tick.health
        usable = spare or (me is not None and is_useful(pickup, tick.inventory, me))
        return usable and tick.items.may_take(item) and tick.items.may_be_there(item, tick.time)

    def change_weapon(self, tick: Tick) -> list[Command]:
        other = next((key for key in tick.inventory.ids if key != tick.weapon), None)
        return self._ask_for(other, tick) if other else []

    def fire(self, tick: Tick) -> list[Command]:
        weapon = tick.guns[0].weapon
        return [commands.Shoot(location=_ahead(tick))] if weapon == tick.weapon else self._ask_for(weapon, tick)

    def cease_fire(self, tick: Tick) -> list[Command]:
        return [commands.StopShoot()]

    def _ask_for(self, weapon: str, tick: Tick) -> list[Command]:
        self._asked_for = weapon
        change = self._trigger.work(tick, Gun(weapon), tick.inventory)
        return [commands.Stop(), *change] if change else []


def _ahead(tick: Tick, turn: float | None = None) -> Vec:
    """A point on the level: the way the body faces, or at that fraction of a turn from the x axis."""
    if turn is None:
        turn = tick.batch.me.rotation[1] / FULL_TURN if tick.batch.me else 0.0
    x, y, z = tick.location
    return x + 500 * math.cos(turn * math.tau), y + 500 * math.sin(turn * math.tau), z
