"""This module turns rooms, and the solids that stand in them, into cells of open space."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mapdata.body import HALF_HEIGHT, RADIUS
from mapdata.level import MapError
from mapdata.space import Cell, Plane, Space

MAX_COLUMNS = 50_000
_FAR = 1e7  # beyond any map

Range = tuple[float, float]
_Span = tuple[Plane, float, int]  # floor, ceiling, mover


class Box(NamedTuple):
    """A `Box` is a volume with upright sides along the axes, a horizontal bottom, and a top that may slope."""

    x: Range
    y: Range
    bottom: float
    top: Plane  # horizontal, or sloping along one axis

    @classmethod
    def level(cls, x: Range, y: Range, z: Range) -> "Box":
        """Return a box with a horizontal top."""
        return cls(x, y, z[0], (0.0, 0.0, z[1]))


class _Boxes(NamedTuple):
    rooms: Sequence[Box]
    solids: Sequence[Box]
    movers: Sequence[tuple[int, Box]]


def carve(rooms: Sequence[Box], solids: Sequence[Box], movers: Sequence[Box]) -> tuple[Space, Space]:
    """Return the space of the air in `rooms` less `solids`, and the smaller space in which a body's feet can be.

    `movers` are the volumes through which the lifts and doors move.
    """
    x = min(room.x[0] for room in rooms) - 1, max(room.x[1] for room in rooms) + 1
    y = min(room.y[0] for room in rooms) - 1, max(room.y[1] for room in rooms) + 1
    columns = _columns(x, y, _Boxes(rooms, solids, list(enumerate(movers))))
    grown = [piece for box in _solid_parts(columns) for piece in _grow(box)]
    swept = [(number, _grow(box)[0]) for number, box in enumerate(movers)]
    body_columns = _columns(x, y, _Boxes([Box.level(x, y, (-_FAR, _FAR))], grown, swept))
    return _space(columns), _space(body_columns)


def _columns(x: Range, y: Range, boxes: _Boxes) -> list[tuple[Range, Range, list[_Span]]]:
    """Split the ground until each piece has the same floors and ceilings all over."""
    columns: list[tuple[Range, Range, list[_Span]]] = []
    pending = [(x, y, boxes)]
    while pending:
        x, y, boxes = pending.pop()
        (x0, x1), (y0, y1) = x, y
        boxes = _Boxes(
            _overlapping(boxes.rooms, x, y),
            _overlapping(boxes.solids, x, y),
            [mover for mover in boxes.movers if _overlapping(mover[1:], x, y)],
        )
        every = [*boxes.rooms, *boxes.solids, *(box for _, box in boxes.movers)]
        xs = sorted({edge for box in every for edge in box.x if x0 < edge < x1})
        ys = sorted({edge for box in every for edge in box.y if y0 < edge < y1})
        if not (xs or ys):
            xs, ys = _crossings(every, 0, x), _crossings(every, 1, y)
        if len(xs) > len(ys):
            cut = xs[len(xs) // 2]
            pending += [((x0, cut), y, boxes), ((cut, x1), y, boxes)]
        elif ys:
            cut = ys[len(ys) // 2]
            pending += [(x, (y0, cut), boxes), (x, (cut, y1), boxes)]
        else:
            columns.append((x, y, _spans((x0 + x1) / 2, (y0 + y1) / 2, boxes)))
            if len(columns) > MAX_COLUMNS:
                raise MapError(f"its boxes cut the ground into more than {MAX_COLUMNS:,} pieces; use fewer boxes")
    return columns


def _overlapping(boxes: Sequence[Box], x: Range, y: Range) -> list[Box]:
    return [box for box in boxes if box.x[0] < x[1] and box.x[1] > x[0] and box.y[0] < y[1] and box.y[1] > y[0]]


def _crossings(boxes: Sequence[Box], axis: int, within: Range) -> list[float]:
    """Return the places along one axis at which slopes pass through the other surfaces."""
    slopes = {box.top for box in boxes if box.top[axis]}
    if not slopes:
        return []
    surfaces = {(0.0, 0.0, box.bottom) for box in boxes} | {box.top for box in boxes if not box.top[1 - axis]}
    places = {(p[2] - q[2]) / (q[axis] - p[axis]) for p in slopes for q in surfaces if p[axis] != q[axis]}
    return sorted(place for place in places if within[0] + 1 < place < within[1] - 1)


def _spans(x: float, y: float, boxes: _Boxes) -> list[_Span]:
    """Return the stretches of air above one spot, the lowest first."""

    def height(plane: Plane) -> float:
        return plane[0] * x + plane[1] * y + plane[2]

    air: list[tuple[Plane, float]] = []
    for room in sorted(boxes.rooms, key=lambda room: room.bottom):
        if air and room.bottom <= air[-1][1]:
            air[-1] = air[-1][0], max(air[-1][1], room.top[2])
        else:
            air.append(((0.0, 0.0, room.bottom), room.top[2]))
    for solid in boxes.solids:
        top, cut = height(solid.top), []
        for floor, ceiling in air:
            if solid.bottom >= ceiling or top <= height(floor):
                cut.append((floor, ceiling))
                continue
            if solid.bottom > height(floor):
                cut.append((floor, solid.bottom))
            if top < ceiling:
                cut.append((solid.top, ceiling))
        air = cut
    return [
        (floor, ceiling, next((n for n, m in boxes.movers if height(floor) <= m.top[2] and ceiling > m.bottom), -1))
        for floor, ceiling in air
    ]


def _solid_parts(columns: list[tuple[Range, Range, list[_Span]]]) -> Iterator[Box]:
    """Yield boxes that cover everything that is not air."""
    parts: dict[tuple[float, Plane], list[tuple[Range, Range]]] = defaultdict(list)
    for x, y, spans in columns:
        bottom = -_FAR
        for floor, ceiling, _ in spans:
            parts[bottom, floor].append((x, y))
            bottom = ceiling
        parts[bottom, (0.0, 0.0, _FAR)].append((x, y))
    for (bottom, top), rectangles in parts.items():
        yield from (Box(x, y, bottom, top) for x, y in _merged(rectangles))


def _grow(box: Box) -> list[Box]:
    """Return boxes that cover the places where a body's feet would be if it overlapped this box.

    A slope moves downhill, and gains a horizontal top.
    """
    a, b, c = box.top
    bottom = box.bottom - 2 * HALF_HEIGHT
    x, y = (box.x[0] - RADIUS, box.x[1] + RADIUS), (box.y[0] - RADIUS, box.y[1] + RADIUS)
    if not (a or b):
        return [Box(x, y, bottom, box.top)]
    rise, along = (a, box.x) if a else (b, box.y)
    shift, peak = math.copysign(RADIUS, -rise), along[rise > 0]
    sloping, flat = (along[0] + shift, along[1] + shift), (peak - RADIUS, peak + RADIUS)
    slope, level = (a, b, c + abs(rise) * RADIUS), (0.0, 0.0, round(rise * peak + c, 6))
    if a:
        return [Box(sloping, y, bottom, slope), Box(flat, y, bottom, level)]
    return [Box(x, sloping, bottom, slope), Box(x, flat, bottom, level)]


def _merged(rectangles: list[tuple[Range, Range]]) -> Iterator[tuple[Range, Range]]:
    """Yield fewer rectangles that cover the same ground, by making rows as long as possible and joining equal ones."""
    waiting = sorted(rectangles, key=lambda rectangle: -rectangle[1][0])
    edges = sorted({edge for _, y in rectangles for edge in y})
    active: list[tuple[Range, Range]] = []
    began: dict[Range, float] = {}
    for edge in edges:
        active = [rectangle for rectangle in active if rectangle[1][1] > edge]
        while waiting and waiting[-1][1][0] == edge:
            active.append(waiting.pop())
        rows: list[Range] = []
        for x, _ in sorted(active):
            if rows and rows[-1][1] == x[0]:
                rows[-1] = rows[-1][0], x[1]
            else:
                rows.append(x)
        continuing = {row: began.pop(row, edge) for row in rows}
        yield from ((row, (start, edge)) for row, start in began.items())
        began = continuing


def _space(columns: list[tuple[Range, Range, list[_Span]]]) -> Space:
    alike: dict[_Span, list[tuple[Range, Range]]] = defaultdict(list)
    for x, y, spans in columns:
        for span in spans:
            alike[span].append((x, y))
    cells = [
        Cell([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], *span)
        for span, rectangles in alike.items()
        for (x0, x1), (y0, y1) in _merged(rectangles)
    ]
    if not cells:
        raise MapError(f"no room has space for a body, which is {2 * RADIUS:g} wide and {2 * HALF_HEIGHT:g} high")
    _join(cells, axis=0, high_side=1, low_side=3)
    _join(cells, axis=1, high_side=2, low_side=0)
    return Space(cells)


def _join(cells: list[Cell], axis: int, high_side: int, low_side: int) -> None:
    """Open portals between the rectangles that touch along one axis."""
    starting_at: dict[float, list[Cell]] = defaultdict(list)
    for cell in cells:
        starting_at[cell.corners[0][axis]].append(cell)
    for cell in cells:
        edge = cell.corners[2][axis]
        for other in starting_at[edge]:
            low = max(cell.corners[0][1 - axis], other.corners[0][1 - axis])
            high = min(cell.corners[2][1 - axis], other.corners[2][1 - axis])
            if low >= high:
                continue
            start, end = ((edge, low), (edge, high)) if axis == 0 else ((low, edge), (high, edge))
            if any(max(cell.height(*at), other.height(*at)) <= min(cell.ceiling, other.ceiling) for at in (start, end)):
                cell.open_to(other, high_side, start, end)
                other.open_to(cell, low_side, start, end)
