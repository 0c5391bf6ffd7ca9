"""This module turns a map's outline and its measured air into a map that the arena can play."""

import math
from collections.abc import Iterator
from dataclasses import replace

from gamebots_client import Vec
from mapdata import MapError
from mapdata.body import GRAVITY, HALF_HEIGHT, STEP_HEIGHT
from mapdata.graph import SPECIAL, Kind, Link, Point
from mapdata.level import TRIGGER_RADIUS, KillZone, Pad, Teleporter
from mapdata.reading.surveyed import Rectangle, SurveyedMap, faults
from mapdata.space import Space
from membot.maps.floors import HIGHEST_LEDGE
from membot.surveying.columns import BODY_HEIGHT, HIGHEST_POINT, Columns, Span
from membot.surveying.merging import Merger
from membot.surveying.movers import MoverFitter
from membot.surveying.outline import Outline
from membot.surveying.walkways import Floor, open_walkways
from membot.text import counted, join_words, printable

_AIR_ROUGHNESS, _BODY_ROUGHNESS = 14.0, 6.0
_JUMP_ROOM = 70.0
# A jump pad's arc peaks this far above its higher end. The heights are in order of preference.
_PAD_CLEARANCES = (120, 60, 200, 30, 300, 450, 600)


def copy_of(outline: Outline, air: Columns, *notes: str) -> SurveyedMap:
    """Return the map that an outline and its air make, with `notes` for its user. This changes `air`."""
    fitted = MoverFitter(outline, air)
    gravity = outline.gravity or GRAVITY
    points, links = fitted.points, [replace(link, gravity=gravity) for link in fitted.links]
    bridges = open_walkways(air, points, links)
    sight = Merger(air, _AIR_ROUGHNESS, BODY_HEIGHT + _JUMP_ROOM)
    feet = _room_for_feet(air, sight, bridges)
    _mark_traps(feet, [point.location for point in points.values()], HIGHEST_LEDGE * (GRAVITY / gravity))
    bodies = Merger(feet, _BODY_ROUGHNESS, _JUMP_ROOM)
    deadly = sorted({cell for span, cell in bodies.cell_of.items() if span.deadly})
    body_cells = bodies.rectangles()
    body_space = body_cells.space()
    if unknown := outline.unknown_items:
        kinds = join_words(sorted(unknown))
        notes += (f"{printable(outline.name)} lacks {counted(sum(unknown.values()), 'item')} of {kinds}",)
    if others := sum(link.gravity != gravity for link in outline.links if link.needed_jump):
        notes += (f"the copy has a gravity of {gravity:g} everywhere, but {counted(others, 'jump link')} had another",)
    copy = SurveyedMap(
        name=outline.name,
        notes=notes,
        gravity=gravity,
        points=list(points.values()),
        links=links,
        items=tuple(outline.items),
        movers=tuple(fitted.movers),
        pads=tuple(_pads(points, links, body_space, gravity)),
        teleporters=tuple(_teleporters(points, links, body_space)),
        kill_zones=tuple(_kill_zone(bodies.cells[cell]) for cell in deadly),
        bases=outline.bases,
        air=sight.rectangles(),
        bodies=body_cells,
    )
    if fault := next(faults(copy), None):
        raise MapError(f"the export does not make a map: {fault}")
    return copy


def _room_for_feet(air: Columns, sight: Merger, bridges: list[Floor]) -> Columns:
    """Return the spans in which a body's feet can be, low enough to keep its eyes under the merged ceilings."""
    feet = Columns()
    feet.barriers = {edge: [barrier._replace(low=False) for barrier in found] for edge, found in air.barriers.items()}
    for span in air:
        if span.ceiling - span.floor >= BODY_HEIGHT:
            ceiling = max(span.floor + 1, sight.cells[sight.cell_of[span]].ceiling - BODY_HEIGHT)
            feet.add(Span(span.column, span.floor, ceiling, span.mover, span.deadly))
    for column, floor in sorted(bridges, reverse=True):
        if (under := feet.at(column, floor)) and under.floor < floor - STEP_HEIGHT and floor < under.ceiling:
            feet.add(Span(column, floor, under.ceiling))
            under.ceiling = floor - BODY_HEIGHT
            if under.ceiling <= under.floor:
                feet.spans[column].remove(under)
    return feet


def _mark_traps(feet: Columns, places: list[Vec], highest_ledge: float) -> None:
    """Drop the spans that no body can get to, and mark as deadly those with no way back to a navigation point."""
    spans = (
        feet.under((x, y, z - HALF_HEIGHT + dz)) for x, y, z in places for dz in (1, STEP_HEIGHT, HALF_HEIGHT, -20)
    )
    homes = [span for span in spans if span and not span.deadly] + [span for span in feet if span.mover >= 0]
    if not homes:
        raise MapError("no point of the map has room for a body")
    joined, safe = _spread(feet, homes, math.inf), _spread(feet, homes, highest_ledge)
    for span in list(feet):
        if span not in joined:
            feet.spans[span.column].remove(span)
        span.deadly |= span not in safe


def _spread(feet: Columns, homes: list[Span], climb: float) -> set[Span]:
    """Return the spans from which a body gets to one of `homes`, if it can climb steps up to `climb` high."""
    order, seen = list(homes), set(homes)
    for span in order:
        for side in range(4):
            for other in feet.beside(span, side):
                if other not in seen and span.floor - other.floor <= climb:
                    seen.add(other)
                    order.append(other)
    return seen


def _kill_zone(cell: Rectangle) -> KillZone:
    rises = cell.slope_x * (cell.x1 - cell.x0), cell.slope_y * (cell.y1 - cell.y0)
    low, high = (round(cell.floor + sum(pick(rise, 0.0) for rise in rises), 1) for pick in (min, max))
    return KillZone((cell.x0, cell.x1), (cell.y0, cell.y1), (low, high + 1))


def _pads(points: dict[str, Point], links: list[Link], space: Space, gravity: float) -> Iterator[Pad]:
    """Yield the jump pads. The export says where a pad throws but not how high, so each gets the first clear arc."""
    throws = {link.source: link for link in sorted(links, key=_is_special) if points[link.source].kind is Kind.JUMP_PAD}
    for link in throws.values():
        start, end = _standing(points[link.source], space), _standing(points[link.target], space)
        arcs = [_arc(start, end, clearance, gravity) for clearance in _PAD_CLEARANCES]
        velocity, _ = min(arcs, key=lambda arc: sum(space.cell_at(feet, STEP_HEIGHT / 2) is None for feet in arc[1]))
        yield Pad(start, velocity)


def _standing(point: Point, space: Space) -> Vec:
    """Return where a body's centre is when it stands at a point, which may have been put well above the floor."""
    x, y, z = point.location
    floor = space.floor_under((x, y, z - HALF_HEIGHT))
    return point.location if floor is None or z - floor > HIGHEST_POINT else (x, y, round(floor + HALF_HEIGHT, 2))


def _is_special(link: Link) -> bool:
    return bool(link.flags & SPECIAL)


def _arc(start: Vec, end: Vec, clearance: float, gravity: float) -> tuple[Vec, list[Vec]]:
    """Return the starting velocity of a throw from `start` to `end`, and places that the feet pass on the way."""
    (x0, y0, z0), (x1, y1, z1) = start, end
    peak = max(z0, z1) + clearance
    vz = math.sqrt(2 * gravity * (peak - z0))
    seconds = vz / gravity + math.sqrt(2 * (peak - z1) / gravity)
    vx, vy = (x1 - x0) / seconds, (y1 - y0) / seconds
    times = (seconds * n / 40 for n in range(1, 40))
    way = [(x0 + vx * t, y0 + vy * t, z0 - HALF_HEIGHT + vz * t - gravity * t * t / 2) for t in times]
    return (round(vx, 2), round(vy, 2), round(vz, 2)), way


def _teleporters(points: dict[str, Point], links: list[Link], space: Space) -> Iterator[Teleporter]:
    """Yield the teleporters. If the far end would teleport a body again, the body arrives just outside it."""
    ways = {
        link.source: link.target
        for link in links
        if _is_special(link) and points[link.source].kind is points[link.target].kind is Kind.TELEPORTER
    }
    for source, target in ways.items():
        x, y, z = arrival = points[target].location
        if target in ways:
            onward = (points[link.target].location for link in links if link.source == target and not _is_special(link))
            bearings = [math.atan2(py - y, px - x) for px, py, _ in onward] + [n * math.pi / 4 for n in range(8)]
            reach = TRIGGER_RADIUS + 15
            places = ((round(x + reach * math.cos(b), 2), round(y + reach * math.sin(b), 2), z) for b in bearings)
            arrival = next((p for p in places if space.cell_at((p[0], p[1], z - HALF_HEIGHT), STEP_HEIGHT)), arrival)
        yield Teleporter(_standing(points[source], space), arrival)
