"""From where each item of a map might be seen, so that a batch need not trace a line to every one.

Seen from above, a beam is followed outwards from the item through the portals between cells. Heights are ignored, so
the answer errs only towards "might".
"""

from collections.abc import Sequence
from functools import lru_cache
from math import atan2, pi

from gamebots_client import Vec
from mapdata.space import Cell, Space

Wedge = tuple[float, float]  # the least and greatest bearing from the item, in radians

_ALL_ROUND: Wedge = (-pi, pi)
_SLACK = 1e-4
_MOST_CROSSINGS = 5000  # for one item; past it, the item might be seen from anywhere


@lru_cache(maxsize=8)
def candidates(space: Space, places: tuple[Vec, ...]) -> dict[Cell, list[tuple[int, float, float]]]:
    """For each cell, the index and the wedge of every place that might be seen from it."""
    found: dict[Cell, list[tuple[int, float, float]]] = {cell: [] for cell in space.cells}
    for index, place in enumerate(places):
        for cell, (low, high) in _wedges(space, place).items():
            found[cell].append((index, low - _SLACK, high + _SLACK))
    return found


def _wedges(space: Space, place: Vec) -> dict[Cell, Wedge]:
    x, y, _ = place
    wedges: dict[Cell, Wedge] = {}
    start = space.cell_at(place)
    beams = [(start, _ALL_ROUND)] if start else []
    for _ in range(_MOST_CROSSINGS if start else 0):
        if not beams:
            return wedges
        cell, (low, high) = beams.pop()
        known = wedges.get(cell, (low, high))
        wedges[cell] = min(low, known[0]), max(high, known[1])
        for nx, ny, offset, portals in cell.sides:
            gap, abreast = offset - nx * x - ny * y, nx * y - ny * x
            if gap < -_SLACK:  # the beam comes in by this side
                continue
            for first, last, beyond in portals:
                if gap <= _SLACK:  # the item lies on this side's line
                    if first <= abreast <= last and wedges.get(beyond) != _ALL_ROUND:
                        beams.append((beyond, _ALL_ROUND))
                    continue
                for opens, shuts in _bearings(nx, ny, gap, first - abreast, last - abreast):
                    if max(low, opens) < min(high, shuts):
                        beams.append((beyond, (max(low, opens), min(high, shuts))))
    return dict.fromkeys(space.cells, _ALL_ROUND)


def _bearings(nx: float, ny: float, gap: float, first: float, last: float) -> Sequence[Wedge]:
    """Of a portal that is `gap` away along its normal; in two parts if it lies across the half turn."""
    opens = atan2(ny * gap + nx * first, nx * gap - ny * first)
    shuts = atan2(ny * gap + nx * last, nx * gap - ny * last)
    return [(opens, shuts)] if opens <= shuts else [(opens, pi), (-pi, shuts)]
