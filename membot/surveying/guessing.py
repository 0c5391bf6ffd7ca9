"""This module guesses a map from its export alone, with floors along the links and walls wherever no link goes."""

import math
from collections import defaultdict
from collections.abc import Iterator

from gamebots_client import Vec
from mapdata.body import HALF_HEIGHT
from mapdata.graph import JUMP, SPECIAL, UNUSABLE, Kind, Link
from mapdata.reading.surveyed import SurveyedMap
from membot.surveying.columns import BODY_HEIGHT, SPACING, Column, Columns, Span, column_of
from membot.surveying.copying import copy_of
from membot.surveying.outline import Outline
from membot.text import printable

_REACH = 3  # columns of floor on each side of a link
_LEDGE = 60.0  # from the upper end of a jump or a drop to its edge
_SLAB = 16.0
_STOREY = BODY_HEIGHT + 2 * _SLAB  # two floors in one column are at least this far apart
_HEADROOM = 500.0


def guess_map(outline: Outline) -> SurveyedMap:
    """Return a guessed map, in which each column has a floor at the height of the nearest link on each storey."""
    trodden: dict[Column, set[int]] = defaultdict(set)
    for x, y, z in _footprints(outline):
        trodden[column_of((x, y, z))].add(round(z - HALF_HEIGHT))
    floors: dict[Column, list[float]] = defaultdict(list)
    square = [(i, j) for i in range(-_REACH, _REACH + 1) for j in range(-_REACH, _REACH + 1)]
    for di, dj in sorted(square, key=lambda offset: math.hypot(*offset)):
        for (i, j), heights in trodden.items():
            known = floors[i + di, j + dj]
            for z in sorted(heights):
                if all(abs(z - other) >= _STOREY for other in known):
                    known.append(z)
    air, top = Columns(), max(max(heights) for heights in floors.values()) + _HEADROOM
    for column, stack in floors.items():
        stack.sort()
        for floor, ceiling in zip(stack, [*(above - _SLAB for above in stack[1:]), top], strict=True):
            air.add(Span(column, floor, ceiling))
    name = printable(outline.name)
    return copy_of(
        outline, air, f"{name} comes from a recording: its floors follow the links, and its walls are guesses"
    )


def _footprints(outline: Outline) -> Iterator[Vec]:
    """Yield the places at which the export shows that a standing body's centre can be."""
    yield from (point.location for point in outline.points.values() if point.kind is not Kind.LIFT_CENTRE)
    yield from ((x, y, z + 12) for x, y, z in (item.location for item in outline.items if not item.point))
    for link in outline.links:
        if not link.flags & UNUSABLE:
            yield from _along(outline, link)


def _along(outline: Outline, link: Link) -> Iterator[Vec]:
    """Yield the places along a link at which a body stands, and none over a lift's shaft or between teleporters."""
    ends = outline.points[link.source], outline.points[link.target]
    kinds = [point.kind for point in ends]
    if link.flags & SPECIAL and kinds == [Kind.TELEPORTER] * 2:
        return
    low, high = sorted((point.location for point in ends), key=lambda location: location[2])
    length = math.dist(low[:2], high[:2])
    steps = math.ceil(2 * length / SPACING) or 1
    for share in (n / steps for n in range(steps + 1)):
        x, y, z = (a + (b - a) * share for a, b in zip(low, high, strict=True))
        if Kind.LIFT_CENTRE in kinds:
            landing = ends[kinds[0] is Kind.LIFT_CENTRE].location
            if math.dist(landing[:2], (x, y)) > length / 2:
                continue
            z = landing[2]
        elif link.flags & JUMP or link.needed_jump or kinds[0] is Kind.JUMP_PAD:
            z = high[2] if (1 - share) * length < _LEDGE else low[2]
        yield x, y, z
