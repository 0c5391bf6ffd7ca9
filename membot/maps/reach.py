"""This module finds the floors that a player can reach, and the pits among them, from which there is no way back."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from arena.world.physics import Body, Physics
from mapdata import Level
from mapdata.body import GRAVITY, HALF_HEIGHT, RUN_SPEED, STEP_HEIGHT
from mapdata.graph import Link, Vector
from mapdata.space import Cell, Corner
from membot.maps.floors import HIGHEST_LEDGE
from membot.maps.links import SECOND_JUMP_SPEED, STEP_SECONDS
from membot.maps.tiles import place_on

_TAKE_OFFS_APART = 200.0  # along an edge
_HEADINGS = (0.0, math.pi / 4, -math.pi / 4)  # of a jump, from straight over the edge
_OUT_OF_REACH = 200.0  # no jump gains this much in normal gravity
_SECOND_JUMP_FOR_HEIGHT, _SECOND_JUMP_FOR_LENGTH = 0.35, 0.55  # seconds after the first
_LONGEST_FLIGHT = 3.0  # seconds

_Ways = Mapping[Cell, set[Cell]]


class Pit(NamedTuple):
    """A `Pit` is a connected floor that a player can get into, and can leave only by dying.

    Attributes:
        location: The x, y and z of a place on it.
        area: Its area, in square units.
        cells: The cells of the level's `body_space` that it is made of.
    """

    location: Vector
    area: float
    cells: tuple[Cell, ...]


class Reach:
    """A `Reach` searches a level's body space by runs, drops, double jumps and the `working` navigation links.

    Attributes:
        cells: The cells that a player can reach alive from a start.
        pits: The floors among them that have no way back to the main part of the map.
    """

    def __init__(self, level: Level, working: Iterable[Link]) -> None:
        self._physics = Physics(level)
        self._gravity_ratio = GRAVITY / level.gravity  # heights and times of flight grow by this
        self._linked: dict[Cell | None, set[Cell | None]] = defaultdict(set)
        for link in working:
            source, target = (self._cell_under(level.graph.points[end].location) for end in (link.source, link.target))
            self._linked[source].add(target)
        self._safe = {cell for cell in level.body_space.cells if not self._is_deadly(cell)}
        starts = [cell for start in level.starts if (cell := self._cell_under(start.location)) and cell in self._safe]
        ways = self._explore(starts)
        self.cells = [cell for cell in level.body_space.cells if cell in ways]
        self.pits = _pits(self.cells, starts, ways)

    def _cell_under(self, location: Vector) -> Cell | None:
        x, y, z = location
        return self._physics.level.body_space.cell_at((x, y, z - HALF_HEIGHT), STEP_HEIGHT)

    def _is_deadly(self, cell: Cell) -> bool:
        """Return whether kill zones cover a cell's middle and all its corners."""
        cx, cy, _ = cell.centre
        places = [(cx, cy), *((cx + (x - cx) * 0.99, cy + (y - cy) * 0.99) for x, y in cell.corners)]
        return all(self._physics.deadly((x, y, cell.height(x, y) + HALF_HEIGHT)) for x, y in places)

    def _explore(self, starts: list[Cell]) -> _Ways:
        """Return each cell that can be reached, with the cells to which a body gets from it in one move."""
        ways: dict[Cell, set[Cell]] = {}
        waiting = list(starts)
        while waiting:
            if (cell := waiting.pop()) not in ways:
                ways[cell] = self._safe.intersection([*self._linked[cell], *self._moves_from(cell)])
                waiting += ways[cell]
        return ways

    def _moves_from(self, cell: Cell) -> Iterator[Cell]:
        for nx, ny, offset, portals in cell.sides:
            for low, high, other in portals:
                count = math.ceil((high - low) / _TAKE_OFFS_APART)
                for along in (low + (high - low) * (index + 0.5) / count for index in range(count)):
                    x, y = place_on(nx, ny, offset, along)
                    here, there = cell.height(x, y), other.height(x, y)
                    if max(here, there) > min(cell.ceiling, other.ceiling):
                        continue
                    inside = x - nx / 2, y - ny / 2
                    if there - here <= HIGHEST_LEDGE * self._gravity_ratio:
                        yield other
                    elif there - here < _OUT_OF_REACH * self._gravity_ratio:
                        yield from self._jump(cell, inside, math.atan2(ny, nx), _SECOND_JUMP_FOR_HEIGHT)
                    if here - there > STEP_HEIGHT or other not in self._safe:
                        for turn in _HEADINGS:
                            yield from self._jump(cell, inside, math.atan2(ny, nx) + turn, _SECOND_JUMP_FOR_LENGTH)

    def _jump(self, cell: Cell, start: Corner, heading: float, second_jump: float) -> Iterator[Cell]:
        """Yield the cells that a running double jump passes over. A player can steer to come down in any of them."""
        dx, dy = math.cos(heading), math.sin(heading)
        body = Body((*start, cell.height(*start) + HALF_HEIGHT), cell, True)
        body.velocity = dx * RUN_SPEED, dy * RUN_SPEED, 0.0
        body.jump()
        for step in range(round(_LONGEST_FLIGHT * self._gravity_ratio / STEP_SECONDS)):
            if step == round(second_jump * self._gravity_ratio / STEP_SECONDS):
                body.jump(SECOND_JUMP_SPEED)
            self._physics.move(body, dx, dy, STEP_SECONDS)
            if self._physics.deadly(body.location):
                return
            yield body.cell
            if body.on_ground:
                return


def _pits(cells: list[Cell], starts: list[Cell], ways: _Ways) -> list[Pit]:
    """Return the pits, largest first.

    They have no way back to the main part of the map, which is the largest strongly connected component with a start.
    """
    back: dict[Cell, set[Cell]] = {cell: set() for cell in cells}
    for cell, others in ways.items():
        for other in others:
            back[other].add(cell)
    parts: list[set[Cell]] = []
    for start in starts:
        if not any(start in part for part in parts):
            parts.append(_spread(start, ways) & _spread(start, back))
    if not parts:
        return []
    trapped = set(cells) - _spread(next(iter(max(parts, key=_area))), back)
    touching = {cell: (ways[cell] | back[cell]) & trapped for cell in trapped}
    pits = []
    for cell in sorted(cells, key=lambda cell: -cell.area):
        if cell in trapped:
            group = _spread(cell, touching)
            trapped -= group
            pits.append(Pit(cell.centre, _area(group), tuple(sorted(group, key=lambda cell: cell.centre))))
    return sorted(pits, key=lambda pit: -pit.area)


def _spread(start: Cell, ways: _Ways) -> set[Cell]:
    """Return `start` and all the cells that can be reached from it."""
    found, waiting = {start}, [start]
    while waiting:
        new = ways[waiting.pop()] - found
        found |= new
        waiting += new
    return found


def _area(cells: Iterable[Cell]) -> float:
    return math.fsum(cell.area for cell in cells)
