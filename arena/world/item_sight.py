"""From where each item of a map can be seen, so that a batch seldom has to trace a line to one.

Beams are followed outwards from the item through the portals between cells. Seen from above they are exact. In height
each has outer bounds, beyond which the item is hidden, and inner bounds, within which it is in plain sight.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import atan2, cos, hypot, inf, pi, sin
from typing import NamedTuple

from gamebots_client import Vec
from mapdata.space import Cell, Space

_SLACK = 1e-3
_MOST_CROSSINGS = 5000  # for one item; past it, every line to the item is traced


class Beam(NamedTuple):
    """Bearings from the item are in radians; the other bounds are slopes."""

    first: float = -pi
    last: float = pi
    lowest: float = -inf
    highest: float = inf
    lowest_sure: float = -inf
    highest_sure: float = inf


_UNSURE = Beam(lowest_sure=inf)


@lru_cache(maxsize=8)
def candidates(space: Space, places: tuple[Vec, ...]) -> dict[Cell, list[tuple[int, list[Beam]]]]:
    """For each cell, the index of every place that might be seen from it, and that place's beams in the cell."""
    found: dict[Cell, list[tuple[int, list[Beam]]]] = {cell: [] for cell in space.cells}
    for index, place in enumerate(places):
        for cell, beams in _follow_beams(space, place).items():
            found[cell].append((index, beams))
    return found


def verdict(beams: list[Beam], x: float, y: float, z: float) -> bool | None:
    """Whether the item is in sight of the point that is this far from it; None if only a trace can tell."""
    bearing = atan2(y, x)
    answer: bool | None = False
    for beam in beams:
        if beam[0] <= bearing <= beam[1]:
            _, _, lowest, highest, lowest_sure, highest_sure = beam
            slope = z / (hypot(x, y) or _SLACK)
            if lowest_sure <= slope <= highest_sure:
                return True
            if lowest <= slope <= highest:
                answer = None
    return answer


def _follow_beams(space: Space, place: Vec) -> dict[Cell, list[Beam]]:
    reached: dict[Cell, list[Beam]] = {}
    start = space.cell_at(place)
    pending = [(start, Beam())] if start else []
    for _ in range(_MOST_CROSSINGS if start else 0):
        if not pending:
            return reached
        cell, beam = pending.pop()
        if cell.mover >= 0:  # its lift or door may be in the way
            beam = beam._replace(lowest_sure=inf)
        reached.setdefault(cell, []).append(beam)
        for nx, ny, offset, portals in cell.sides:
            gap, abreast = offset - nx * place[0] - ny * place[1], nx * place[1] - ny * place[0]
            for first, last, beyond in portals if gap >= -_SLACK else ():
                left, right = first - abreast, last - abreast
                if gap > _SLACK:
                    opens, shuts = (atan2(ny * gap + nx * end, nx * gap - ny * end) for end in (left, right))
                    for part in _overlaps(beam, opens, shuts):
                        part = _limit_slopes(part, place, (nx, ny, gap), cell, beyond)
                        if part.lowest <= part.highest:
                            pending.append((beyond, part))
                elif left <= 0 <= right and _UNSURE not in reached.get(beyond, ()):  # the item lies in the portal
                    pending.append((beyond, _UNSURE))
    return {cell: [_UNSURE] for cell in space.cells}


def _overlaps(beam: Beam, opens: float, shuts: float) -> Iterator[Beam]:
    """The part of a beam between two bearings; two parts if they lie across the half turn."""
    for first, last in [(opens, shuts)] if opens <= shuts else [(opens, pi), (-pi, shuts)]:
        if max(first, beam.first) < min(last, beam.last):
            yield beam._replace(first=max(first, beam.first), last=min(last, beam.last))


def _limit_slopes(beam: Beam, place: Vec, side: Vec, cell: Cell, beyond: Cell) -> Beam:
    """Pass a beam between the sill and the lintel of a portal. `side` is its normal and its distance from the item."""
    (x, y, z), (nx, ny, gap) = place, side
    edges = [(cos(bearing), sin(bearing)) for bearing in beam[:2]]
    distances = [gap / max(nx * dx + ny * dy, 1e-9) for dx, dy in edges]
    ends = [(x + dx * distance, y + dy * distance) for (dx, dy), distance in zip(edges, distances, strict=True)]
    if beam.first <= atan2(ny, nx) <= beam.last:
        distances.append(gap)
    low_sill = min(beyond.height(*end) for end in ends) - z - 1
    high_sill = max(either.height(*end) for end in ends for either in (cell, beyond)) - z + 1
    lintel = min(cell.ceiling, beyond.ceiling) - z
    near, far = min(distances), max(distances)
    return beam._replace(
        lowest=max(beam.lowest, min(low_sill / near, low_sill / far)),
        highest=min(beam.highest, max((lintel + 1) / near, (lintel + 1) / far)),
        lowest_sure=max(beam.lowest_sure, high_sill / near, high_sill / far),
        highest_sure=min(beam.highest_sure, (lintel - 1) / near, (lintel - 1) / far),
    )
