"""From where each item of a map might be seen, so that a batch need not trace a line to every one.

Beams are followed outwards from the item through the portals between cells. They are exact when seen from above and
generous in height, so they hold every place that has a clear line to the item.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import atan2, hypot, inf, pi
from typing import NamedTuple

from gamebots_client import Vec
from mapdata.space import Cell, Space

_SLACK = 1e-3
_MOST_CROSSINGS = 5000  # for one item; past it, the item might be seen from anywhere


class Beam(NamedTuple):
    """Bearings from the item are in radians, and slopes are rise over run."""

    first_bearing: float
    last_bearing: float
    lowest_slope: float
    highest_slope: float


_EVERYWHERE = Beam(-pi, pi, -inf, inf)


@lru_cache(maxsize=8)
def candidates(space: Space, places: tuple[Vec, ...]) -> dict[Cell, list[tuple[int, list[Beam]]]]:
    """For each cell, the index of every place that might be seen from it, and that place's beams in the cell."""
    found: dict[Cell, list[tuple[int, list[Beam]]]] = {cell: [] for cell in space.cells}
    for index, place in enumerate(places):
        for cell, beams in _follow_beams(space, place).items():
            found[cell].append((index, beams))
    return found


def within(beams: list[Beam], x: float, y: float, z: float) -> bool:
    """Whether a beam holds the point that is this far from the item."""
    bearing, slope = atan2(y, x), z / (hypot(x, y) or _SLACK)
    for first, last, lowest, highest in beams:  # noqa: SIM110 (quicker than any)
        if first <= bearing <= last and lowest <= slope <= highest:
            return True
    return False


def _follow_beams(space: Space, place: Vec) -> dict[Cell, list[Beam]]:
    x, y, z = place
    reached: dict[Cell, list[Beam]] = {}
    start = space.cell_at(place)
    pending = [(start, _EVERYWHERE)] if start else []
    for _ in range(_MOST_CROSSINGS if start else 0):
        if not pending:
            return reached
        cell, beam = pending.pop()
        reached.setdefault(cell, []).append(beam)
        for nx, ny, offset, portals in cell.sides:
            gap, abreast = offset - nx * x - ny * y, nx * y - ny * x
            for first, last, beyond in portals if gap >= -_SLACK else ():
                if gap <= _SLACK:  # the item lies on this side's line
                    if first <= abreast <= last and _EVERYWHERE not in reached.get(beyond, ()):
                        pending.append((beyond, _EVERYWHERE))
                    continue
                # The portal's ends, from the item.
                ends = [(nx * gap - ny * (a - abreast), ny * gap + nx * (a - abreast)) for a in (first, last)]
                sill = min(beyond.height(x + dx, y + dy) for dx, dy in ends) - z - 1
                lintel = min(cell.ceiling, beyond.ceiling) - z + 1
                near, far = hypot(gap, max(first - abreast, abreast - last, 0)), max(hypot(*end) for end in ends)
                lowest = max(beam.lowest_slope, min(sill / near, sill / far))
                highest = min(beam.highest_slope, max(lintel / near, lintel / far))
                for opens, shuts in _bearings(ends) if lowest <= highest else ():
                    part = Beam(max(beam.first_bearing, opens), min(beam.last_bearing, shuts), lowest, highest)
                    if part.first_bearing < part.last_bearing:
                        pending.append((beyond, part))
    return {cell: [_EVERYWHERE] for cell in space.cells}


def _bearings(ends: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """Of a portal; in two parts if it lies across the half turn."""
    opens, shuts = (atan2(y, x) for x, y in ends)
    return [(opens, shuts)] if opens <= shuts else [(opens, pi), (-pi, shuts)]
