"""Makes the air agree with the links that the server says can be walked.

A column's middle may lie just inside a wall that a link passes, and grates and the ramps laid over stairs carry bodies
but stop no ray.
"""

from itertools import pairwise

from gamebots_client import Vec
from mapdata.body import HALF_HEIGHT, STEP_HEIGHT
from mapdata.graph import JUMP, SPECIAL, UNUSABLE, Kind, Link, Point
from membot.surveying.columns import BODY_HEIGHT, RISE, Column, Columns, Span, column_of, crossed, edge

_HEADROOM = BODY_HEIGHT + 12
_MOST_CARVED = 3  # columns of one link; more would be a tunnel through a real wall

Bridge = tuple[Column, float]  # a floor for bodies alone


def open_walkways(air: Columns, points: dict[str, Point], links: list[Link]) -> list[Bridge]:
    """Changes `air`, and returns the floors that are still needed."""
    bridges: list[Bridge] = []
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
        elif not link.flags & SPECIAL and source.kind is not Kind.JUMP_PAD:
            bridges += _open(air, source.location, target.location)
    return bridges


def _open(air: Columns, start: Vec, end: Vec, *, to_lift: bool = False) -> list[Bridge]:
    """Follow the floor, and make one where there is none. A link that this does not carry through is left alone."""
    feet = air.floor_of(start)
    goal = feet if to_lift else air.floor_of(end)
    columns = crossed(start, end)
    way, made = [(columns[0], feet)], []
    for left, column in zip(range(len(columns) - 1, 0, -1), columns[1:], strict=True):
        span = _footing(air, column, feet)
        if span and span.mover >= 0 and to_lift:
            way.append((column, feet))
            break
        if span and span.floor >= min(feet, goal) - RISE:
            feet = span.floor
        else:
            feet += max(-STEP_HEIGHT, min(STEP_HEIGHT, (goal - feet) / left))
            made.append((column, feet, span is None))
        way.append((column, feet))
    carved = [(column, floor) for column, floor, solid in made if solid]
    if abs(feet - goal) > RISE or len(carved) > _MOST_CARVED or not all(_can_carve(air, *place) for place in carved):
        return []
    for (one, low), (other, high) in pairwise(way):
        air.unbar(one, other, max(low, high) + HALF_HEIGHT)
    return [bridge for column, floor, _ in made for bridge in _carve(air, column, floor)]


def _footing(air: Columns, column: Column, feet: float) -> Span | None:
    """The span that a body at this height would walk or fall into."""
    spans = air.spans.get(column, ())
    return next((s for s in spans if s.floor <= feet + RISE and s.ceiling >= max(s.floor, feet) + BODY_HEIGHT), None)


def _can_carve(air: Columns, column: Column, floor: float) -> bool:
    """Not through a floor above."""
    return len(air.overlapping(column, floor, floor + _HEADROOM)) <= 1


def _carve(air: Columns, column: Column, floor: float) -> list[Bridge]:
    span = air.at(column, floor + HALF_HEIGHT)
    if span is None or span.floor > floor or span.ceiling < floor + BODY_HEIGHT:
        span = air.carve(column, floor, floor + _HEADROOM)
    return [(column, floor)] if span.floor < floor - STEP_HEIGHT and span.mover < 0 else []


def _clear_railings(air: Columns, start: Vec, end: Vec) -> None:
    """The arena cannot tell how high a railing is, so one that a link jumps is taken away."""
    for one, other in pairwise(crossed(start, end)):
        for barrier in list(air.barriers.get(edge(one, other), ())):
            if barrier.low and min(start[2], end[2]) - 2 * BODY_HEIGHT < barrier.bottom < max(start[2], end[2]):
                air.unbar(one, other, (barrier.bottom + barrier.top) / 2)
