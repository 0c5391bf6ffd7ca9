"""This module finds the floors of a level that are worth drawing."""

from mapdata import Level
from mapdata.body import GRAVITY, HALF_HEIGHT
from mapdata.space import Cell
from membot.maps.tiles import place_on

# A double jump gets on to a ledge of this height, in normal gravity.
HIGHEST_LEDGE = 140.0


def floors(level: Level) -> list[Cell]:
    """Return the cells that a body can stand in, lowest first, without roofs, window sills, voids or kill zones."""
    space, highest = level.space, HIGHEST_LEDGE * GRAVITY / level.gravity
    order = list({cell: None for point in level.graph.points.values() if (cell := space.cell_at(point.location))})
    seen = set(order)
    for cell in order:
        for nx, ny, offset, portals in cell.sides:
            for low, high, other in portals:
                x, y = place_on(nx, ny, offset, (low + high) / 2)
                if other not in seen and other.height(x, y) - cell.height(x, y) <= highest:
                    seen.add(other)
                    order.append(other)
    return sorted((cell for cell in order if not _is_deadly(level, cell)), key=lambda cell: cell.centre[2])


def _is_deadly(level: Level, cell: Cell) -> bool:
    x, y, z = cell.centre
    return any(zone.holds((x, y, z + HALF_HEIGHT / 2)) for zone in level.kill_zones)
