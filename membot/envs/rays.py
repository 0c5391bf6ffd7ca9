"""This module makes the observation `"rays"`: the distances to walls, and the things in view, in the body's frame.

The distances come from the server's AutoTrace. Its rays are asked for once on each connection, turn with the body, and
are reported in every batch. So they use none of the few bytes of commands that a server reads in a tick.
"""

import math
from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from bot import Tick
from bot.senses.enemies import NO_TEAM
from bot.senses.flags import Flags
from bot.senses.threats import is_own
from gamebots_client import Command, Vec, commands
from gamebots_client import messages as m
from gamebots_client.wire import ORIGIN
from mapdata.angles import RADIANS_PER_ROT
from mapdata.body import RUN_SPEED
from mapdata.catalogue import PickupKind, pickup_by_class
from mapdata.games import Game
from membot.envs.observations import CONDITION_SIZE, WEAPONS_SIZE, Observations, condition, weapons

Thing = TypeVar("Thing", bound=m.Player | m.Projectile | m.Item)

WALL_RAYS, WALL_REACH = 16, 2000.0
FLOOR_RAYS, FLOOR_REACH = 4, 400.0
_FLOOR_SLOPE = -0.25  # such a ray meets level ground about 180 units away
_RAYS_A_TICK = 10  # which keeps within bot.senses.sight.MOST_UNANSWERED_BYTES

PLAYERS, PROJECTILES, ITEMS = 3, 4, 6
_FARTHEST, _HIGHEST = 3000.0, 500.0
_FAST_BODY, _FAST_PROJECTILE = 2 * RUN_SPEED, 3000.0
_NEARLY_AHEAD = math.radians(15)
_KINDS = tuple(PickupKind)

_BODY_SIZE = CONDITION_SIZE + 4 + WEAPONS_SIZE
_PLACE_SIZE = 5
_PLAYER_SIZE, _PROJECTILE_SIZE, _ITEM_SIZE = _PLACE_SIZE + 8, _PLACE_SIZE + 3, _PLACE_SIZE + len(_KINDS)
_FLAGS_SIZE = 2 * (_PLACE_SIZE + 1) + 1


def _fan(name: str, count: int, slope: float, reach: float) -> dict[str, commands.AddRay]:
    """Return the commands for evenly spaced rays, by id, clockwise from straight ahead. Rays pass through players."""
    rays = {}
    for number in range(count):
        angle = math.tau * number / count
        direction = 100 * math.cos(angle), 100 * math.sin(angle), 100 * slope  # long, as the wire has two decimals
        rays[f"{name}{number}"] = commands.AddRay(f"{name}{number}", direction, reach)
    return rays


_RAYS = _fan("W", WALL_RAYS, 0.0, WALL_REACH) | _fan("F", FLOOR_RAYS, _FLOOR_SLOPE, FLOOR_REACH)


class RayObservations(Observations):
    """A `RayObservations` gives a vector of numbers from -1 to 1. docs/envs.md lists what each one means."""

    def __init__(self, game: Game) -> None:
        self._for_flags = game == "capture-the-flag"
        in_view = PLAYERS * _PLAYER_SIZE + PROJECTILES * _PROJECTILE_SIZE + ITEMS * _ITEM_SIZE
        self.space = Box(-1, 1, (len(_RAYS) + _BODY_SIZE + in_view + self._for_flags * _FLAGS_SIZE,), np.float32)

    def requests(self, tick: Tick) -> list[Command]:
        """Return the commands that add some of the rays that the server does not yet report."""
        reported = _reported_rays(tick)
        if reported.keys() >= _RAYS.keys():
            return []
        missing = [ray for name, ray in _RAYS.items() if name not in reported]
        return [commands.Configure(auto_trace=True), *missing[:_RAYS_A_TICK]]

    def observe(self, tick: Tick) -> NDArray[np.float32]:
        """Return the observation of a tick. A ray that was not reported counts as clear."""
        me, reported = tick.batch.me, _reported_rays(tick)
        assert me
        frame = _Frame(me)
        values = [_clear_share(reported.get(name)) for name in _RAYS]
        values += [*condition(tick), *frame.vector(me.velocity, _FAST_BODY), me.shooting, *weapons(tick)]
        shots = [shot for shot in tick.batch.projectiles if not is_own(shot, me)]
        values += frame.nearest(tick.players, frame.player, PLAYERS, _PLAYER_SIZE)
        values += frame.nearest(shots, frame.projectile, PROJECTILES, _PROJECTILE_SIZE)
        values += frame.nearest(tick.batch.items, frame.item, ITEMS, _ITEM_SIZE)
        if self._for_flags:
            values += frame.flags(tick.flags)
        return np.array(values, np.float32).clip(-1, 1)


def _reported_rays(tick: Tick) -> dict[str, m.AutoTraceRay]:
    """Return the latest report of each ray, by id."""
    return {each.id: each for each in tick.messages if type(each) is m.AutoTraceRay}


def _clear_share(ray: m.AutoTraceRay | None) -> float:
    """Return the share of a ray's length that lies before the first surface."""
    if ray is None or not ray.result:  # the HitLocation of a miss is left over from another ray
        return 1.0
    return math.dist(ray.start, ray.hit_location) / (math.dist(ray.start, ray.end) or math.inf)


class _Frame:
    """A `_Frame` describes things as one body sees them: x is ahead, y is to its right and z is up."""

    def __init__(self, me: m.Self) -> None:
        self._me, self._yaw = me, me.rotation[1] * RADIANS_PER_ROT
        self._cos, self._sin = math.cos(self._yaw), math.sin(self._yaw)

    def vector(self, vector: Vec, scale: float) -> Vec:
        """Return a vector of the world in this frame, divided by `scale`."""
        x, y, z = vector
        return (x * self._cos + y * self._sin) / scale, (y * self._cos - x * self._sin) / scale, z / scale

    def place(self, location: Vec) -> list[float]:
        """Return 1, which marks a slot as filled, the cosine and sine of the bearing, the distance and the height."""
        (x, y, z), (here_x, here_y, here_z) = location, self._me.location
        distance = math.hypot(x - here_x, y - here_y)
        ahead, right, _ = self.vector((x - here_x, y - here_y, 0.0), distance or 1.0)
        return [1.0, ahead, right, distance / _FARTHEST, (z - here_z) / _HIGHEST]

    def nearest(
        self, things: Iterable[Thing], describe: Callable[[Thing], list[float]], slots: int, size: int
    ) -> list[float]:
        """Describe the nearest things first, in `slots` of `size` numbers each. Unused slots are zeros."""
        here = self._me.location
        chosen = sorted(things, key=lambda thing: math.dist(thing.location or ORIGIN, here))[:slots]
        return [value for thing in chosen for value in describe(thing)] + [0.0] * (size * (slots - len(chosen)))

    def player(self, player: m.Player) -> list[float]:
        place = _, ahead, right, _, _ = self.place(player.location or ORIGIN)
        facing = (player.rotation[1] if player.rotation else 0) * RADIANS_PER_ROT - self._yaw
        return [
            *place,
            *self.vector(player.velocity or ORIGIN, _FAST_BODY),
            math.cos(facing),
            math.sin(facing),
            math.atan2(right, ahead) / _NEARLY_AHEAD,  # the bearing again, finely enough to aim by
            bool(player.firing),
            player.team == self._me.team != NO_TEAM,
        ]

    def projectile(self, projectile: m.Projectile) -> list[float]:
        return [*self.place(projectile.location), *self.vector(projectile.velocity, _FAST_PROJECTILE)]

    def item(self, item: m.Item) -> list[float]:
        pickup = pickup_by_class(item.type)
        return self.place(item.location) + [pickup is not None and pickup.kind is kind for kind in _KINDS]

    def flags(self, flags: Flags | None) -> list[float]:
        """Return each flag's last known place and whether it is away, and then whether the body carries theirs."""
        if flags is None:
            return [0.0] * _FLAGS_SIZE
        values = []
        for flag in flags.ours, flags.theirs:
            values += [*(self.place(flag.location) if flag.location else [0.0] * _PLACE_SIZE), flag.state != "home"]
        return [*values, flags.carrying]
