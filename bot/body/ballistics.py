"""This module describes how each stock gun's shots travel. It has no damage figures, so learners may use all of it."""

import math
from typing import NamedTuple

from bot.gun import Gun
from gamebots_client import Vec


class Ballistics(NamedTuple):
    """`Ballistics` describes the flight of one gun's shots, in Unreal units and game seconds.

    Attributes:
        interval: The time between two shots.
        speed: The speed at launch. It is infinite for bullets and beams, which arrive at once.
        splash: Whether a shot that lands at the enemy's feet hurts it.
        arc_speed: For a lobbed shot, the speed that the server assumes when it works out the arc. It is 0 for a
            straight shot.
        toss: The upward speed that the launch adds.
        acceleration: The rate at which the shot speeds up in flight.
        top_speed: The speed at which it stops accelerating.
        inherits_speed: Whether the shooter's forward speed is added to the shot's.
    """

    interval: float
    speed: float = math.inf
    splash: bool = False
    arc_speed: float = 0.0
    toss: float = 0.0
    acceleration: float = 0.0
    top_speed: float = math.inf
    inherits_speed: bool = False

    def flight_seconds(self, distance: float) -> float:
        """Return the time that a shot takes to cover a distance along its launch direction."""
        if not self.acceleration:
            return distance / self.speed
        speeding_up = (self.top_speed - self.speed) / self.acceleration
        beyond = distance - speeding_up * (self.speed + self.top_speed) / 2
        if beyond > 0:
            return speeding_up + beyond / self.top_speed
        return (math.sqrt(self.speed**2 + 2 * self.acceleration * distance) - self.speed) / self.acceleration

    def sight_point(self, target: Vec, seconds: float, gravity: float) -> Vec:
        """Return the point to launch a shot towards, so that it has dropped onto `target` after `seconds`."""
        if not self.arc_speed:
            return target
        return target[0], target[1], target[2] + (gravity * seconds / 2 - self.toss) * seconds

    def location_to_send(self, eye: Vec, sight_point: Vec, gravity: float) -> Vec:
        """Return the Location for SHOOT that makes the server launch a shot towards `sight_point`.

        The server raises a lobbed shot by itself, but ignores the toss and may assume a wrong speed. So the Location
        lies on the arc that the server assumes, which is not always the true arc.
        """
        if not self.arc_speed:
            return sight_point
        x, y, z = sight_point
        return x, y, z - gravity * (math.dist(eye, sight_point) / self.arc_speed) ** 2 / 2


BALLISTICS: dict[Gun, Ballistics] = {
    Gun("assault_rifle"): Ballistics(0.16),
    Gun("assault_rifle", True): Ballistics(0.8125, 1600, arc_speed=1000, inherits_speed=True),  # it bounces off floors
    Gun("bio_rifle"): Ballistics(0.33, 2000, splash=True, arc_speed=2000),
    Gun("bio_rifle", True): Ballistics(0.33, 1550, splash=True, arc_speed=2000),  # with four or five globs loaded
    Gun("shock_rifle"): Ballistics(0.7),
    Gun("shock_rifle", True): Ballistics(0.6, 1150, splash=True),
    Gun("link_gun"): Ballistics(0.2, 1000, acceleration=3000, top_speed=4000),
    Gun("link_gun", True): Ballistics(0.12),
    Gun("minigun"): Ballistics(1 / 15),
    Gun("minigun", True): Ballistics(0.2),
    Gun("flak_cannon"): Ballistics(0.8947, 2500),
    Gun("flak_cannon", True): Ballistics(1.11, 1200, splash=True, arc_speed=1200, toss=225),
    Gun("rocket_launcher"): Ballistics(0.9, 1350, splash=True),
    Gun("rocket_launcher", True): Ballistics(0.95, 1350, splash=True),
    Gun("lightning_gun"): Ballistics(1.6),
    Gun("classic_sniper_rifle"): Ballistics(1.33),
}
"""The shield gun is left out, since it strikes along the facing whatever the aim."""
