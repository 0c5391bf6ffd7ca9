"""This module measures how a player moves and shoots.

It uses only the server's batches, and never commands or key presses, so that the figures mean the same for a bot and
for a person.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, field

from bot import Tick
from bot.senses.enemies import Enemies
from gamebots_client import Message
from gamebots_client import messages as m
from gamebots_client.wire import FULL_TURN
from mapdata.angles import turn
from mapdata.body import HALF_HEIGHT, JUMP_SPEED, RUN_SPEED
from mapdata.catalogue import mode_by_damage_type

_LONGEST_GAP = 1.0  # two batches that are more game seconds apart than this are not compared
_MOVING = 50.0  # a player who is faster than this over the ground, in units a second, is moving
_IN_THE_AIR = 4.0  # a gap this large between the feet and the floor is more than a slope explains
_DODGE_SPEED = 1.5 * RUN_SPEED
# A take-off within this margin of the dodge speed is a dodge. After a hit the margin is narrower, because a hit may
# throw the body about as fast.
_DODGE_MARGIN, _DODGE_MARGIN_IF_HIT = 110.0, 15.0
_FASTEST_JUMP = 1.3 * JUMP_SPEED  # upwards; a jump pad throws harder
_LEAST_RISE = 30.0  # at the batch after a jump, the body still rises faster than this, in units a second
_PUSHED_SECONDS = 0.3  # a take-off this soon after a hit is put down to the hit
_FLAK = "flak_cannon"  # one shot of this weapon may hit with many chunks, which count as one hit


@dataclass
class Accuracy:
    """An `Accuracy` counts one weapon's shots and hits.

    Attributes:
        shots: The number of shots, counted by the ammunition spent.
        hits: How many of them hit an enemy. Splash damage counts as a hit.
    """

    shots: int = 0
    hits: int = 0


@dataclass
class Style:
    """A `Style` says how a player moved and shot. To compare two players, divide the counts by `seconds`.

    Attributes:
        seconds: The game seconds alive over which the rest was measured.
        moving_seconds: The game seconds at more than 50 units a second over the ground.
        jumps: The number of jumps. A double jump counts as one.
        dodges: The number of dodges.
        turned_degrees: The degrees turned, to the left and the right together.
        accuracy: The shots and hits of each weapon, with the most fired first.
    """

    seconds: float = 0.0
    moving_seconds: float = 0.0
    jumps: int = 0
    dodges: int = 0
    turned_degrees: float = 0.0
    accuracy: dict[str, Accuracy] = field(default_factory=dict)


class StyleMeter:
    """A `StyleMeter` measures a `Style` from one player's ticks and the messages between them, given in order."""

    def __init__(self) -> None:
        self._style = Style()
        self._accuracy: dict[str, Accuracy] = defaultdict(Accuracy)
        self._last: Tick | None = None
        self._hits: dict[str, int] = {}  # since the last tick, by weapon key
        self._hurt = self._wounded = False  # since the last tick: the player, and an enemy
        self._pushed_until = -math.inf
        self._flying = False  # since a take-off that has been counted or explained

    @property
    def style(self) -> Style:
        """Return the style as it has been measured so far."""
        style = self._style
        fired = sorted(self._accuracy.items(), key=lambda pair: -pair[1].shots)
        accuracy = {label: Accuracy(use.shots, min(use.hits, use.shots)) for label, use in fired if use.shots}
        seconds = round(style.seconds, 2), round(style.moving_seconds, 2)
        return Style(*seconds, style.jumps, style.dodges, round(style.turned_degrees), accuracy)

    def interrupt(self) -> None:
        """Note that the next tick does not follow from the last, as after a death or on a new connection."""
        self._last, self._hits, self._flying = None, {}, False

    def notice(self, message: Message, enemies: Enemies) -> None:
        """Take a message. `enemies` is the player's knowledge of who is an enemy."""
        if type(message) is m.Hit and enemies.is_enemy(message.id):
            self._wounded = True
            if source := mode_by_damage_type(message.damage_type):
                key = source[0].key
                self._hits[key] = 1 if key == _FLAK else self._hits.get(key, 0) + 1
        elif type(message) is m.Killed and message.killer == enemies.me and not self._wounded:
            if self._last and (held := self._last.weapon):  # the blow that kills a person or a game's bot sends no HIT
                self._hits[held] = 1
        elif type(message) is m.Damaged:
            self._hurt = True
        elif type(message) is m.Landed:
            self._flying = False
        elif type(message) is m.Spawned:
            self.interrupt()

    def observe(self, tick: Tick, hits_are_reported: bool) -> None:
        """Take a tick. Its shots are left out unless the server would have reported their hits."""
        last, hits = self._last, self._hits
        if self._hurt:
            self._pushed_until = tick.time + _PUSHED_SECONDS
        self._last, self._hits, self._hurt, self._wounded = tick, {}, False, False
        if last and last.batch.me and tick.batch.me and 0 < tick.time - last.time <= _LONGEST_GAP:
            self._move(last.batch.me, tick.batch.me, tick.time - last.time, pushed=tick.time < self._pushed_until)
            if hits_are_reported and (hits or tick.inventory is not last.inventory):
                self._shoot(last, tick, hits)

    def _move(self, before: m.Self, me: m.Self, seconds: float, *, pushed: bool) -> None:
        style, (x, y, rise) = self._style, me.velocity
        speed = math.hypot(x, y)
        style.seconds += seconds
        style.moving_seconds += seconds * (speed > _MOVING)
        style.turned_degrees += abs(turn(before.rotation[1], me.rotation[1])) * 360 / FULL_TURN
        if me.location[2] - HALF_HEIGHT - me.floor_location[2] < _IN_THE_AIR or not rise:
            self._flying = False
        elif not self._flying:
            self._flying = True
            if abs(speed - _DODGE_SPEED) < (_DODGE_MARGIN_IF_HIT if pushed else _DODGE_MARGIN) and rise < JUMP_SPEED:
                style.dodges += 1
            elif _LEAST_RISE < rise < _FASTEST_JUMP and speed < _DODGE_SPEED and not pushed:
                style.jumps += 1

    def _shoot(self, last: Tick, tick: Tick, hits: dict[str, int]) -> None:
        before, after, me = last.inventory, tick.inventory, tick.batch.me
        for key, weapon in after.weapons.items():
            spent = before.ammo.get(key, 0) - after.ammo.get(key, 0)
            if weapon.melee or spent < 0 or not (spent or key in hits or weapon.secondary_ammo):
                continue  # ammunition that was picked up hides how much was spent
            grenades = max(before.second_ammo.get(key, 0) - after.second_ammo.get(key, 0), 0)
            alt = bool(me and me.alt_firing) and not weapon.secondary_ammo
            use = self._accuracy[weapon.label]
            use.shots += math.ceil(spent / (weapon.modes[alt].ammo_per_shot or 1)) + grenades
            use.hits += hits.get(key, 0)
