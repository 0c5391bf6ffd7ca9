"""This module lets a keyboard and a mouse drive a body, by the game's rules for human players."""

from math import hypot, inf
from typing import Literal

from arena.play import spawning
from arena.play.person_weapons import WeaponControls
from arena.rules import INSTANT
from arena.world import perception
from arena.world.contestant import PAWN_CLASS, Contestant, Pawn
from arena.world.geometry import along, clamp
from arena.world.match import Match
from arena.world.physics import CROUCH, DODGE_SPEED, DODGE_SPEED_Z
from gamebots_client import messages as m
from mapdata.angles import heading
from mapdata.body import HALF_HEIGHT, JUMP_SPEED, RADIUS

Key = Literal["forward", "right", "back", "left", "jump", "crouch", "walk", "fire", "alt"]

DOUBLE_JUMP_SPEED = 365.0
# A person respawns this many seconds after a death: at the soonest by pressing fire, and at the latest unasked.
SOONEST_RESPAWN, LATEST_RESPAWN = 1.0, 5.0

_YAWS: dict[Key, int] = {"forward": 0, "right": 16384, "back": 32768, "left": 49152}  # relative to the view
_STEEPEST_VIEW = 16384.0
_NEAR_APEX = 100.0  # a double jump needs a vertical speed within this
_DOUBLE_TAP_SECONDS = 0.25
_DODGE_REST_SECONDS, _SPEED_KEPT_ON_LANDING = 0.35, 0.1
_WALL_DODGE_REACH = RADIUS + 32.0
_FAR = 1e6  # a point so far along the view lies in the same direction after a step's movement


class Person:
    """A `Person` drives a human player's body from keys and mouse movements.

    Call `press`, `release` and `look` as the input arrives, and `act` before each step of the match. A key that is
    pressed and released between two steps counts as held for one step.
    """

    def __init__(self, match: Match, player: Contestant) -> None:
        self.player = player
        player.rotation_rate = 0, 0, 0  # so that the server does not turn the body; only the mouse does
        self.weapon_controls = WeaponControls()
        self._match = match
        self._held: set[Key] = set()
        self._pressed: set[Key] = set()  # since the last step
        self._view: tuple[float, float] | None = None
        self._view_at_shot: tuple[float, float] | None = None
        self._last_tap: tuple[Key, float] | None = None
        self._double_tap: Key | None = None
        self._pawn: Pawn | None = None  # the player's pawn at the last step
        self._died_at = inf
        self._may_double_jump = True
        self._dodges_again_at = 0.0  # infinite during a dodge

    def look(self, pitch: float, yaw: float) -> None:
        """Turn the view at once to this pitch and yaw, in rotation units."""
        self._view = clamp(pitch, _STEEPEST_VIEW), yaw % 65536

    def press(self, key: Key, at: float) -> None:
        """Press a key. `at` is in game seconds from any origin, and times a double tap more finely than steps can."""
        if key in self._held:
            return
        self._held.add(key)
        self._pressed.add(key)
        if key in ("fire", "alt"):
            self._view_at_shot = self._view
        elif key in _YAWS:
            last, self._last_tap = self._last_tap, (key, at)
            if last and last[0] == key and at - last[1] <= _DOUBLE_TAP_SECONDS:
                self._double_tap, self._last_tap = key, None

    def release(self, key: Key) -> None:
        """Release a key."""
        self._held.discard(key)

    def release_all(self) -> None:
        """Release every key that is held."""
        self._held.clear()

    def act(self) -> None:
        """Turn the input since the last step into the body's orders for the next one."""
        pawn, keys = self.player.pawn, self._held | self._pressed
        if pawn is None:
            self._await_respawn()
        else:
            if pawn is not self._pawn:
                self._begin_life()
            self._turn(pawn)
            self._move(pawn, keys)
            self.weapon_controls.act(pawn, "fire" in keys, "alt" in keys, self._match.time)
        self._pawn, self._pressed, self._view_at_shot, self._double_tap = pawn, set(), None, None

    def _await_respawn(self) -> None:
        now, self._view = self._match.time, None  # a new body faces the way that its start does
        if self._pawn:
            self._died_at, self.player.next_spawn = now, now + LATEST_RESPAWN
        if "fire" in self._pressed and now - self._died_at >= SOONEST_RESPAWN - INSTANT:
            self._held.discard("fire")  # the click that asks to respawn must not fire
            spawning.spawn(self._match, self.player)

    def _begin_life(self) -> None:
        self._may_double_jump, self._dodges_again_at = True, 0.0

    def _turn(self, pawn: Pawn) -> None:
        """Point the body along the view. A shot follows the view at the click, even if the mouse moved since."""
        pawn.pitch, pawn.yaw = self._view_at_shot or self._view or (pawn.pitch, pawn.yaw)
        pawn.look_point = along(pawn.eye, pawn.view, _FAR)
        pawn.beam = None  # a person's beam follows the view, and does not sweep

    def _move(self, pawn: Pawn, keys: set[Key]) -> None:
        body = pawn.body
        if body.on_ground:
            self._may_double_jump = True
            if self._dodges_again_at == inf:
                vx, vy, vz = body.velocity
                body.velocity = vx * _SPEED_KEPT_ON_LANDING, vy * _SPEED_KEPT_ON_LANDING, vz
                self._dodges_again_at = self._match.time + _DODGE_REST_SECONDS
        body.crouch = CROUCH if "crouch" in keys and body.on_ground else 0.0
        body.walking = "walk" in keys
        pawn.wish = _wish(pawn.yaw, keys)
        if "crouch" in keys:
            return
        if self._double_tap and self._match.time >= self._dodges_again_at - INSTANT:
            self._dodge(pawn, pawn.yaw + _YAWS[self._double_tap])
        elif "jump" in self._pressed:
            self._jump(pawn)

    def _jump(self, pawn: Pawn) -> None:
        body, double = pawn.body, not pawn.body.on_ground
        if not double:
            body.jump(JUMP_SPEED + self._match.physics.floor_speed(body))
        elif self._may_double_jump and abs(body.velocity[2]) < _NEAR_APEX:
            self._may_double_jump = False
            body.jump(DOUBLE_JUMP_SPEED)
        else:
            return
        self.player.announce(m.Jumped(double))
        perception.sound(self._match, "jump", self.player.id, PAWN_CLASS, body.location)

    def _dodge(self, pawn: Pawn, yaw: float) -> None:
        """Dodge towards `yaw`, keeping the speed at right angles to it. In the air this needs a wall to push off."""
        body, (dx, dy, _) = pawn.body, heading(0, yaw)
        vx, vy, vz = body.velocity
        if not body.on_ground:
            x, y, z = body.location
            feet = x, y, z - HALF_HEIGHT + 1
            if self._match.physics.clear(feet, along(feet, (dx, dy, 0.0), -_WALL_DODGE_REACH)):
                return
            vz += DODGE_SPEED_Z / 2 if vz < -DODGE_SPEED_Z / 2 else 0.0
        across = vy * dx - vx * dy
        body.velocity = dx * DODGE_SPEED - dy * across, dy * DODGE_SPEED + dx * across, 0.0
        body.jump(DODGE_SPEED_Z + (vz if vz < -_NEAR_APEX else 0.0))
        self._dodges_again_at = inf
        perception.sound(self._match, "dodge", self.player.id, PAWN_CLASS, body.location)


def _wish(yaw: float, keys: set[Key]) -> tuple[float, float]:
    """Return the horizontal unit vector along which these keys push the body, or zero if they do not."""
    ahead, aside = ("forward" in keys) - ("back" in keys), ("right" in keys) - ("left" in keys)
    (x, y, _), length = heading(0, yaw), hypot(ahead, aside) or 1.0
    return (x * ahead - y * aside) / length, (y * ahead + x * aside) / length
