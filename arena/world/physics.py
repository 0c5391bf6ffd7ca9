"""This module makes bodies run, jump and fall in a level.

A body collides with the level as an upright box, 50 uu wide and 88 uu high, and with other bodies as a cylinder. The
level's `body_space` has its walls grown by that box, so here a body is only the point between its feet.
"""

from collections.abc import Iterable, Sequence
from math import dist, exp, hypot, inf
from typing import NamedTuple

from arena.world.movers import MoverState
from mapdata.body import HALF_HEIGHT, JUMP_SPEED, RADIUS, RUN_SPEED, STEP_HEIGHT
from mapdata.graph import Vector
from mapdata.level import TRIGGER_RADIUS, KillZone, Level, Mover
from mapdata.space import Cell, step_across

WALK_FACTOR = 0.4
CROUCH = 30.0
ACCELERATION = 2048.0
AIR_CONTROL = 0.35
FRICTION = 8.0
TERMINAL_VELOCITY = 2500.0
DODGE_SPEED = 660.0
DODGE_SPEED_Z = 210.0

_BRAKING = 2 * FRICTION  # the rate, per second, at which the speed of a coasting body decays
_CRAWL = 10.0  # a coasting body that is slower stops
_RISING_FAST = 380.0  # a body that rises faster takes only half of an upward push
_DOOR_REACH = 200.0  # a body this near to a door opens it
_WALL_GAP = 0.05  # kept from walls, so that a location rounded for the wire is still in the open
_FARTHEST_TOUCH = 2 * hypot(RADIUS, HALF_HEIGHT)  # between the centres of two bodies
_ZONE_GRID = 512.0
_MOST_CROSSINGS = 24  # of portals and walls in one step


class Contact(NamedTuple):
    """A `Contact` says what a body met in one step."""

    wall: Vector | None = None  # the normal of a wall that it ran into
    ledge: bool = False  # it came to a ledge; it fell, unless it is walking
    landed: float | None = None  # the downward speed at which it landed
    launched: bool = False  # a jump pad threw it
    teleported: bool = False


class Body:
    """A `Body` is the position and motion of a player. `location` is its centre.

    `Physics.spawn` makes one, and only `Physics` should change its location.
    """

    __slots__ = ("cell", "crouch", "just_teleported", "location", "on_ground", "velocity", "walking")

    def __init__(self, location: Vector, cell: Cell, on_ground: bool) -> None:
        self.location = location
        self.velocity: Vector = (0.0, 0.0, 0.0)
        self.on_ground = on_ground
        self.walking = False  # a walking body is slow, and stops at ledges
        self.crouch = 0.0  # how far its head is lowered; any crouch is as slow as a walk
        self.just_teleported = False
        self.cell = cell

    def jump(self, speed: float = JUMP_SPEED) -> None:
        """Set the upward speed. It works in the air too, as a double jump needs."""
        self.velocity = self.velocity[0], self.velocity[1], speed
        self.on_ground = False

    def dodge(self, dx: float, dy: float) -> None:
        """Leap along a horizontal unit vector."""
        self.velocity = dx * DODGE_SPEED, dy * DODGE_SPEED, DODGE_SPEED_Z
        self.on_ground = False

    def push(self, change: Vector) -> None:
        """Knock the body into the air. `change` is the change of its velocity, which is momentum divided by mass."""
        x, y, z = change
        if x or y or z:
            if self.on_ground:
                z = max(z, 0.4 * hypot(x, y, z))
            vx, vy, vz = self.velocity
            self.velocity = vx + x, vy + y, vz + (z / 2 if z > 0 and vz > _RISING_FAST else z)
            self.on_ground = False


class Physics:
    """`Physics` moves one match's bodies, lifts and doors, and traces lines among them.

    In each step, call `advance` once and then `move` for each body.
    """

    def __init__(self, level: Level) -> None:
        self.level = level
        self.gravity = level.gravity
        self.movers = [MoverState(mover) for mover in level.movers]
        self._tops = [state.top for state in self.movers]
        self._zones_in: dict[tuple[float, float], list[KillZone]] = {}  # by the corner of a square of the ground
        self._above_zones = max((zone.z[1] for zone in level.kill_zones), default=-inf) + HALF_HEIGHT
        cells = level.body_space.cells
        self._boxes = {cell: _inner_box(cell) for cell in cells}
        self._mover_cells = [(n, state, _cells_by_mover(cells, n, state.mover)) for n, state in enumerate(self.movers)]
        self._trace = level.space.trace_from
        self._last_point: Vector | None = None
        self._last_cell: Cell | None = None

    def cell_at(self, point: Vector) -> Cell | None:
        """Return the cell that holds a point. A bot looks at many things from one place, so the last answer is kept."""
        if point != self._last_point:
            self._last_point, self._last_cell = point, self.level.space.cell_at(point)
        return self._last_cell

    def clear(self, start: Vector, end: Vector) -> bool:
        """Return whether a line is unobstructed, with the lifts and doors where they are now."""
        return self._trace(self.cell_at(start), start, end, self._tops) is None

    def trace(self, start: Vector, end: Vector) -> tuple[float, Vector] | None:
        """Return what `Space.trace` does for a line, with the lifts and doors where they are now."""
        return self._trace(self.cell_at(start), start, end, self._tops)

    def floor_under(self, point: Vector) -> float | None:
        """Return the height of the floor or lift below a point, or None if the point is not in open space."""
        return self.level.space.floor_under(point, self._tops)

    def deadly(self, centre: Vector) -> bool:
        """Return whether a body with its centre at this point is in a kill zone."""
        if centre[2] >= self._above_zones:
            return False
        x, y = square = centre[0] // _ZONE_GRID * _ZONE_GRID, centre[1] // _ZONE_GRID * _ZONE_GRID
        if (zones := self._zones_in.get(square)) is None:
            zones = self._zones_in[square] = [
                zone
                for zone in self.level.kill_zones
                if zone.x[0] - _ZONE_GRID <= x <= zone.x[1] and zone.y[0] - _ZONE_GRID <= y <= zone.y[1]
            ]
        return bool(zones) and any(zone.holds(centre) for zone in zones)

    def landing(self, point: Vector) -> Vector | None:
        """Return where a thing that is dropped at a point comes to lie, or None if that is in a wall or a kill zone."""
        (x, y, _), floor = point, self.floor_under(point)
        return None if floor is None or self.deadly((x, y, floor + HALF_HEIGHT)) else (x, y, floor)

    def mover_at(self, point: Vector) -> str | None:
        """Return the id of the lift or door that contains a point, or None if none does."""
        x, y, z = point
        for state in self.movers:
            mover = state.mover
            (mx, my, rest), (half_x, half_y) = mover.location, mover.half_size
            if abs(x - mx) <= half_x and abs(y - my) <= half_y and min(rest, rest + mover.travel) - 1 <= z <= state.top:
                return mover.id
        return None

    def floor_speed(self, body: Body) -> float:
        """Return the upward speed of the lift on which a body stands, or 0 if it stands on none."""
        if body.on_ground and body.cell.mover >= 0:
            lift = self.movers[body.cell.mover]
            if abs(body.location[2] - HALF_HEIGHT - lift.top) < 1:
                return lift.velocity[2]
        return 0.0

    def spawn(self, location: Vector) -> Body | None:
        """Return a body at rest with its centre at `location`, or None if it does not fit there."""
        x, y, z = location
        feet = z - HALF_HEIGHT
        cell = self.level.body_space.cell_at((x, y, feet), STEP_HEIGHT)
        if cell is None or (floor := cell.height(x, y, self._tops)) > feet + STEP_HEIGHT:
            return None
        on_ground = feet < floor + 1
        return Body((x, y, floor + HALF_HEIGHT if on_ground else z), cell, on_ground)

    def reachable(self, body: Body, target: Vector) -> bool:
        """Return whether running straight at `target` would bring the body there."""
        x, y, z = body.location
        cell, feet = body.cell, z - HALF_HEIGHT
        dx, dy = target[0] - x, target[1] - y
        for _ in self.level.body_space.cells:
            share, side = cell.exit(x, y, dx, dy)
            px, py = x + dx * share, y + dy * share
            feet = cell.height(px, py, self._tops)
            if side is None:
                return abs(target[2] - feet - HALF_HEIGHT) <= 2 * HALF_HEIGHT
            if (beyond := step_across(side, px, py, feet, STEP_HEIGHT, self._tops)) is None:
                break
            cell = beyond
        return False

    def advance(self, seconds: float, everyone: Sequence[Body]) -> None:
        """Move the lifts and doors for this many game seconds. `everyone` is the bodies that can trigger them."""
        for number, state, cells in self._mover_cells:
            bodies = []
            for body in everyone:
                if body.cell in cells:
                    bodies.append(body)
            if not bodies and state.idle:
                continue
            mover = state.mover
            if mover.is_lift:
                callers: list[object] = []
                for body in bodies:
                    if body.cell.mover == number:
                        if state.top + max(state.velocity[2], 0.0) * seconds > body.cell.ceiling:
                            state.sink()  # rather than crush the body
                        elif body.on_ground and abs(body.location[2] - HALF_HEIGHT - state.top) < 1:
                            callers.append(body)
                    for trigger in mover.called_from:
                        if dist(trigger, body.location) < TRIGGER_RADIUS:
                            callers.append(body)
                state.call(callers)
            else:
                for body in bodies:
                    (x, y, z), (mx, my, top) = body.location, mover.location
                    if (
                        abs(x - mx) < mover.half_size[0] + _DOOR_REACH
                        and abs(y - my) < mover.half_size[1] + _DOOR_REACH
                        and top + mover.travel < z < top + HALF_HEIGHT
                    ):
                        state.open()
            if not state.idle:
                state.advance(seconds)
                self._tops[number] = state.top

    def move(self, body: Body, dx: float, dy: float, seconds: float, speed: float = RUN_SPEED) -> Contact | None:
        """Move a body for this many game seconds, and return what it met, if anything.

        The body tries to run at `speed` along the horizontal unit vector (`dx`, `dy`), or to stop if that is (0, 0).
        """
        vx, vy, vz = body.velocity
        on_ground = body.on_ground
        span = seconds  # the new velocity times this is the body's displacement
        if not on_ground:
            limit = max(speed, hypot(vx, vy))
            gain = ACCELERATION * AIR_CONTROL * seconds
            vx, vy = vx + dx * gain, vy + dy * gain
        elif dx or dy:
            limit = speed * WALK_FACTOR if body.walking or body.crouch else speed
            grip = FRICTION * seconds  # turns the velocity towards the wished direction
            gain = hypot(vx, vy) * grip + ACCELERATION * seconds
            vx, vy = vx - vx * grip + dx * gain, vy - vy * grip + dy * gain
        elif vx or vy or body.cell.mover >= 0:
            limit = speed
            # The speed more than halves within a step, so the displacement comes from its integral.
            kept = exp(-_BRAKING * seconds)
            span = (1 / kept - 1) / _BRAKING
            vx, vy = (vx * kept, vy * kept) if hypot(vx, vy) > _CRAWL else (0.0, 0.0)
        else:
            return None
        if (pace := hypot(vx, vy)) > limit:
            vx, vy = vx * limit / pace, vy * limit / pace

        x, y, z = body.location
        x, y = x + vx * span, y + vy * span
        cell, wall, ledge, landed = body.cell, None, False, None
        west, east, south, north = self._boxes[cell]
        if not (west < x < east and south < y < north) and _leaves(cell, x, y):
            x, y, wall, ledge = self._slide(body, vx * span, vy * span)
            cell = body.cell
            if wall or (ledge and body.walking):
                vx, vy = (x - body.location[0]) / span, (y - body.location[1]) / span
        floor = cell.height(x, y, self._tops)
        if on_ground and (body.walking or not ledge):
            feet = floor
        else:
            falling = max(vz - self.gravity * seconds, -TERMINAL_VELOCITY)
            feet, vz = z - HALF_HEIGHT + (vz + falling) / 2 * seconds, falling
            if feet > cell.ceiling:
                feet, vz = cell.ceiling, min(vz, 0.0)
            if feet <= floor:
                feet = floor
                if vz <= 0:
                    landed, vz = -vz, 0.0
            body.on_ground = landed is not None
        body.location = x, y, feet + HALF_HEIGHT
        body.velocity = vx, vy, vz

        for pad in self.level.pads:
            if vz <= 0.0 and dist(pad.location, body.location) < TRIGGER_RADIUS:
                body.velocity, body.on_ground = pad.velocity, False
                return Contact(launched=True)
        if self.level.teleporters and self._teleport(body):
            return Contact(teleported=True)
        return Contact(wall, ledge, landed) if wall or ledge or landed is not None else None

    def separate(self, bodies: Sequence[Body]) -> list[tuple[int, int]]:
        """Push overlapping bodies apart, and return the indices of each pair that touched."""
        touched = []
        for body in bodies:
            for other in bodies:
                if other is body:
                    break
                if dist(other.location, body.location) > _FARTHEST_TOUCH:
                    continue
                (x0, y0, z0), (x1, y1, z1) = other.location, body.location
                gap = hypot(x1 - x0, y1 - y0)
                if gap < 2 * RADIUS and abs(z1 - z0) < 2 * HALF_HEIGHT:
                    dx, dy = ((x1 - x0) / gap, (y1 - y0) / gap) if gap else (1.0, 0.0)
                    shove = RADIUS - gap / 2
                    self._shove(other, -dx * shove, -dy * shove)
                    self._shove(body, dx * shove, dy * shove)
                    touched.append((bodies.index(other), bodies.index(body)))
        return touched

    def _teleport(self, body: Body) -> bool:
        """Teleport a body that is in a teleporter's entry, and return whether it was teleported.

        An entry is an upright cylinder. A body that arrives inside one must leave it before it works.
        """
        x, y, z = body.location
        for teleporter in self.level.teleporters:
            tx, ty, tz = teleporter.location
            if hypot(tx - x, ty - y) < TRIGGER_RADIUS and abs(tz - z) < 2 * HALF_HEIGHT:
                if body.just_teleported or not (arrived := self.spawn(teleporter.destination)):
                    return False
                body.location, body.cell, body.on_ground = arrived.location, arrived.cell, arrived.on_ground
                body.velocity, body.just_teleported = arrived.velocity, True
                return True
        body.just_teleported = False
        return False

    def _shove(self, body: Body, dx: float, dy: float) -> None:
        x, y, _, ledge = self._slide(body, dx, dy)
        body.on_ground = body.on_ground and (body.walking or not ledge)
        standing = body.cell.height(x, y, self._tops) + HALF_HEIGHT
        body.location = x, y, standing if body.on_ground else max(standing, body.location[2])

    def _slide(self, body: Body, dx: float, dy: float) -> tuple[float, float, Vector | None, bool]:
        """Move a body horizontally through portals and along walls.

        Return the x and y at which it ends, the normal of any wall that it met, and whether it came to a ledge.
        """
        x, y, z = body.location
        feet, cell, tops = z - HALF_HEIGHT, body.cell, self._tops
        grounded, wall, ledge = body.on_ground, None, False
        for _ in range(_MOST_CROSSINGS):
            share, side = cell.exit(x, y, dx, dy)
            if side is None:
                x, y = x + dx, y + dy
                break
            share = max(share, 0.0)
            px, py = x + dx * share, y + dy * share
            here = cell.height(px, py, tops)
            if grounded or here > feet:
                feet = here
            # In the air a body still catches a low edge, as the rounded foot of a real one does.
            beyond = step_across(side, px, py, feet, STEP_HEIGHT if grounded else STEP_HEIGHT / 2, tops)
            if beyond and grounded and beyond.height(px, py, tops) < feet - STEP_HEIGHT:
                ledge = True
                if body.walking:
                    break
                grounded = False
            if beyond:
                cell = beyond
                x, y, dx, dy = px, py, dx * (1 - share), dy * (1 - share)
                continue
            nx, ny = side[:2]
            into = nx * dx + ny * dy
            share = max(0.0, share - _WALL_GAP / into)
            x, y = x + dx * share, y + dy * share
            dx, dy = (dx - nx * into) * (1 - share), (dy - ny * into) * (1 - share)
            if wall and wall[0] * dx + wall[1] * dy < -1e-9:
                break  # wedged in a corner
            wall = -nx, -ny, 0.0
        body.cell = cell
        return x, y, wall, ledge


def _cells_by_mover(cells: Sequence[Cell], number: int, mover: Mover) -> set[Cell]:
    """Return the cells from which a body may trigger a mover."""
    if mover.is_lift:
        return {cell for cell in cells if cell.mover == number} | _cells_near(cells, mover.called_from, TRIGGER_RADIUS)
    return _cells_near(cells, [mover.location], max(mover.half_size) + _DOOR_REACH)


def _cells_near(cells: Sequence[Cell], places: Iterable[Vector], reach: float) -> set[Cell]:
    """Return the cells that come within `reach` of a place in x and in y, and perhaps a few more."""
    return {
        cell
        for x, y, _ in places
        for cell in cells
        if all(nx * x + ny * y - (abs(nx) + abs(ny)) * reach < offset + 1 for nx, ny, offset, _ in cell.sides)
    }


def _leaves(cell: Cell, x: float, y: float) -> bool:
    """Return whether a point is at or beyond one of a cell's sides."""
    for nx, ny, offset, _ in cell.sides:  # noqa: SIM110 (quicker than `any`)
        if nx * x + ny * y > offset - _WALL_GAP:
            return True
    return False


def _inner_box(cell: Cell) -> tuple[float, float, float, float]:
    """Return the least and greatest x and y within which no point leaves a cell.

    The box is empty unless the cell is itself a rectangle along the axes.
    """
    xs, ys = zip(*cell.corners, strict=True)
    if any(nx and ny for nx, ny, _, _ in cell.sides):
        return 0.0, 0.0, 0.0, 0.0
    return min(xs) + 1, max(xs) - 1, min(ys) + 1, max(ys) - 1
