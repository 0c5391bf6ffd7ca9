"""This module corrects the measured air, so that a body can follow the links that the server says can be walked.

A column's middle may lie just inside a wall that a link passes, and grates and the ramps laid over stairs carry bodies
but stop no ray.
"""

from itertools import pairwise
from typing import NamedTuple

from gamebots_client import Vec
from mapdata.body import HALF_HEIGHT, STEP_HEIGHT
from mapdata.graph import JUMP, SPECIAL, UNUSABLE, Kind, Link, Point
from membot.surveying.columns import BODY_HEIGHT, RISE, Column, Columns, Span, column_of, crossed, edge, slopes, step

_HEADROOM = BODY_HEIGHT + 12
_STEP = STEP_HEIGHT - 10  # merging may yet move a floor
_MOST_CARVED = 3  # the most solid columns that are opened for one link; more would be a tunnel through a real wall

Floor = tuple[Column, float]


class _Course(NamedTuple):
    """A `_Course` is the floors that a body needs along a link, one in each column.

    Attributes:
        floors: Each column that the link crosses, with the height of the floor there.
        solid: The floors at which the measured air has no room for a body.
        hollow: The floors that hang in the measured air, with nothing under them.
        goal: The height of the floor at the link's end.
    """

    floors: list[Floor]
    solid: list[Floor]
    hollow: list[Floor]
    goal: float


def floorless_links(air: Columns, points: dict[str, Point], links: list[Link]) -> list[Link]:
    """Return the walking links that pass over a place where rays found no floor, in its column or any beside it."""

    def is_unsupported(column: Column, floor: float) -> bool:
        beside = (span for side in range(4) for span in air.spans.get(step(column, side), ()))
        return all(abs(span.floor - floor) > RISE for span in beside)

    def is_floorless(link: Link) -> bool:
        course = _follow(air, points[link.source].location, points[link.target].location)
        return any(is_unsupported(*place) for place in course.hollow)

    return [link for link in links if _is_walked(link, points) and is_floorless(link)]


def _is_walked(link: Link, points: dict[str, Point]) -> bool:
    source, target = points[link.source].kind, points[link.target].kind
    by_machine = source is Kind.JUMP_PAD or Kind.LIFT_CENTRE in (source, target)
    return not (link.flags & (UNUSABLE | JUMP | SPECIAL) or link.needed_jump or by_machine)


def open_walkways(air: Columns, points: dict[str, Point], links: list[Link]) -> list[Floor]:
    """Change `air` so that the links can be walked, and return the bridges: floors that carry bodies but not rays."""
    bridges: list[Floor] = []
    for point in points.values():
        if point.kind is not Kind.LIFT_CENTRE:
            place = column_of(point.location), air.floor_of(point.location)
            if _can_carve(air, *place):
                bridges += _carve(air, *place)
    for link in links:
        source, target = points[link.source], points[link.target]
        if link.flags & UNUSABLE:
            continue
        if Kind.LIFT_CENTRE in (source.kind, target.kind):
            landing, centre = (target, source) if source.kind is Kind.LIFT_CENTRE else (source, target)
            if not landing.lift_jump_exit:
                bridges += _open(air, landing.location, (*centre.location[:2], landing.location[2]), to_lift=True)
        elif link.flags & JUMP or link.needed_jump:
            _clear_railings(air, source.location, target.location)
            _open(air, source.location, target.location, jumped=True)
        elif _is_walked(link, points):
            bridges += _open(air, source.location, target.location)
    return bridges


def _follow(air: Columns, start: Vec, end: Vec, to_lift: bool = False) -> _Course:
    """Follow the floor from `start`. Where there is none, slope evenly towards the height of `end`."""
    feet = air.floor_of(start)
    goal = feet if to_lift else air.floor_of(end)
    columns = crossed(start, end)
    way, solid, hollow = [(columns[0], feet)], list[Floor](), list[Floor]()
    for left, column in zip(range(len(columns) - 1, 0, -1), columns[1:], strict=True):
        span = _footing(air, column, feet)
        if span and span.mover >= 0 and to_lift:
            way.append((column, feet))
            break
        if span and span.floor >= min(feet, goal) - RISE:
            feet = span.floor
        else:
            feet += max(-_STEP, min(_STEP, (goal - feet) / left))
            (hollow if span else solid).append((column, feet))
        way.append((column, feet))
    return _Course(way, solid, hollow, goal)


def _open(air: Columns, start: Vec, end: Vec, *, to_lift: bool = False, jumped: bool = False) -> list[Floor]:
    """Make the floor and room that one link lacks, and return its bridges. If that is impossible, change nothing."""
    way, solid, hollow, goal = _follow(air, start, end, to_lift)
    if abs(way[-1][1] - goal) > RISE or len(solid) > _MOST_CARVED:
        return []
    top = max(way[0][1], goal)
    if jumped and (hollow or any(_footing(air, column, top) for column, _ in solid)):
        return []  # the gap or the ledge that the link jumps is real
    if not all(_can_carve(air, *place) for place in solid):
        return []
    for (one, low), (other, high) in pairwise(way):
        air.unbar(one, other, max(low, high) + HALF_HEIGHT)
    bridges = [bridge for place in solid + hollow for bridge in _carve(air, *place)]
    if not jumped:
        _lower_lips(air, way)
    return bridges


def _lower_lips(air: Columns, way: list[Floor]) -> None:
    """Make the steps along a walk low enough for a body."""
    for before, after in pairwise(air.at(column, floor + HALF_HEIGHT) for column, floor in way):
        if before and after and after.mover < 0 and _STEP < (lip := _lip(air, before, after)) < 2 * RISE:
            after.floor -= lip - _STEP


def _lip(air: Columns, before: Span, after: Span) -> float:
    """Return the highest step between the sloping floors of two spans, anywhere along their edge."""
    axis = int(before.column[0] == after.column[0])
    onward = after.column[axis] - before.column[axis]
    one, other = (slopes(span, air.sides(span)) for span in (before, after))
    return after.floor - before.floor + (abs(one[1 - axis] - other[1 - axis]) - onward * (one[axis] + other[axis])) / 2


def _footing(air: Columns, column: Column, feet: float) -> Span | None:
    """Return the span that a body with its feet at this height would walk or fall into, or None."""
    spans = air.spans.get(column, ())
    return next((s for s in spans if s.floor <= feet + RISE and s.ceiling >= max(s.floor, feet) + BODY_HEIGHT), None)


def _can_carve(air: Columns, column: Column, floor: float) -> bool:
    """Return whether room for a body can be made here without cutting through a floor above."""
    return len(air.overlapping(column, floor, floor + _HEADROOM)) <= 1


def _carve(air: Columns, column: Column, floor: float) -> list[Floor]:
    """Make room for a body on this floor. Return the floor as a bridge if it hangs in the air."""
    span = air.at(column, floor + HALF_HEIGHT)
    if span is None or span.floor > floor or span.ceiling < floor + BODY_HEIGHT:
        span = air.carve(column, floor, floor + _HEADROOM)
    return [(column, floor)] if span.floor < floor - STEP_HEIGHT and span.mover < 0 else []


def _clear_railings(air: Columns, start: Vec, end: Vec) -> None:
    """Remove the railings that a link jumps over, since the arena cannot tell how high a railing is."""
    for one, other in pairwise(crossed(start, end)):
        for barrier in list(air.barriers.get(edge(one, other), ())):
            if barrier.low and min(start[2], end[2]) - 2 * BODY_HEIGHT < barrier.bottom < max(start[2], end[2]):
                air.unbar(one, other, (barrier.bottom + barrier.top) / 2)
