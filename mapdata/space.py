"""This module models open space as convex cells that are joined by portals, which are openings in their sides.

Each cell is a column from a floor to a ceiling. A line is followed from cell to cell, so the cost of a query depends on
the cells that it crosses, and not on the size of the map.
"""

import math
from collections.abc import Sequence

from mapdata.graph import Vector

Corner = tuple[float, float]
Plane = tuple[float, float, float]  # z = a x + b y + c
Portal = tuple[float, float, "Cell"]  # the stretch of a side, measured along it, behind which a cell lies
Side = tuple[float, float, float, list[Portal]]  # the outward normal, and the normal's product with the side's points

_BUCKET = 128.0
_SLACK = 0.01
_UP, _DOWN = (0.0, 0.0, 1.0), (0.0, 0.0, -1.0)


class Cell:
    """A `Cell` is a convex column of open space, with a flat or sloping floor and a horizontal ceiling.

    Args:
        corners: The x and y of its corners, anticlockwise.
        floor: The plane of its floor.
        ceiling: The height of its ceiling.
        mover: The index of the lift or door whose top can rise above this floor, or -1 if there is none.
    """

    __slots__ = ("ceiling", "corners", "exits", "floor", "mover", "peak", "sides")

    def __init__(self, corners: Sequence[Corner], floor: Plane, ceiling: float, mover: int = -1) -> None:
        self.corners = tuple(corners)
        self.floor = floor
        self.ceiling = ceiling
        self.mover = mover
        self.sides: list[Side] = []
        for (x0, y0), (x1, y1) in zip(corners, [*corners[1:], corners[0]], strict=True):
            length = math.hypot(x1 - x0, y1 - y0)
            nx, ny = (y1 - y0) / length, (x0 - x1) / length
            self.sides.append((nx, ny, nx * x0 + ny * y0, []))
        self.exits = [  # the sides by which a line can leave, for each quarter of its direction
            [side for side in self.sides if side[0] * dx > 0 or side[1] * dy > 0] for dx in (-1, 1) for dy in (-1, 1)
        ]
        # The floor's highest point.
        self.peak = math.inf if mover >= 0 else max(self.height(*corner) for corner in corners)

    def open_to(self, other: "Cell", side: int, start: Corner, end: Corner) -> None:
        """Make a portal to the cell `other`, along the stretch from `start` to `end` of the side with this index."""
        nx, ny, _, _ = self.sides[side]
        low, high = sorted(nx * y - ny * x for x, y in (start, end))
        for mx, my, _, portals in self.sides:
            if abs(mx - nx) + abs(my - ny) < 1e-9:  # a line may leave by either of two sides that run straight on
                portals.append((low - _SLACK, high + _SLACK, other))

    def height(self, x: float, y: float, tops: Sequence[float] = ()) -> float:
        """Return the floor's height at (`x`, `y`), or that of a mover's top if `tops` puts it higher."""
        a, b, c = self.floor
        z = a * x + b * y + c
        return tops[self.mover] if self.mover >= 0 and tops and tops[self.mover] > z else z

    def exit(self, x: float, y: float, dx: float, dy: float) -> tuple[float, Side | None]:
        """Return the fraction of (`dx`, `dy`) after which a line from (`x`, `y`) leaves the cell, and by which side.

        The result is (1, None) if the line ends inside the cell.
        """
        share, through = 1.0, None
        for side in self.sides:
            nx, ny, offset, _ = side
            speed = nx * dx + ny * dy
            if speed > 1e-9:
                t = (offset - nx * x - ny * y) / speed
                if t < share:
                    share, through = t, side
        return share, through

    @property
    def centre(self) -> Vector:
        """This is the middle of the cell's floor."""
        x, y = (sum(values) / len(self.corners) for values in zip(*self.corners, strict=True))
        return x, y, self.height(x, y)

    @property
    def area(self) -> float:
        """This is the area that the cell covers, seen from above."""
        return signed_area(self.corners)


def signed_area(corners: Sequence[Corner]) -> float:
    """Return a polygon's area, which is positive if its corners go anticlockwise and negative if not."""
    pairs = zip(corners, [*corners[1:], corners[0]], strict=True)
    return sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairs) / 2


def step_across(side: Side, x: float, y: float, z: float, climb: float, tops: Sequence[float] = ()) -> Cell | None:
    """Return the cell that feet at (`x`, `y`, `z`) enter through a side, or None if a wall stops them.

    A floor that is more than `climb` above the feet counts as a wall.
    """
    along = side[0] * y - side[1] * x
    for low, high, cell in side[3]:
        if low <= along <= high and z <= cell.ceiling and cell.height(x, y, tops) <= min(z + climb, cell.ceiling):
            return cell
    return None


class Space:
    """A `Space` is a map's open space, in which lines of sight are traced and floors are found.

    All coordinates are in uu. Several methods take `tops`, which is the present height of each mover's top in the order
    of `Level.movers`. Without it, lifts and doors are ignored.

    Args:
        cells: The convex columns that make up the space, already joined by their portals.

    Attributes:
        cells: The convex columns that make up the space.
    """

    def __init__(self, cells: Sequence[Cell]) -> None:
        self.cells = tuple(cells)
        self._buckets: dict[tuple[int, int], list[Cell]] = {}
        xs, ys = zip(*(corner for cell in cells for corner in cell.corners), strict=True)
        self._bucket = max(_BUCKET, (max(xs) - min(xs)) / 128, (max(ys) - min(ys)) / 128)
        for cell in sorted(cells, key=lambda cell: -cell.centre[2]):  # upper floors first
            xs, ys = zip(*cell.corners, strict=True)
            (west, south), (east, north) = self._bucket_at(min(xs), min(ys)), self._bucket_at(max(xs), max(ys))
            for column in range(west, east + 1):
                for row in range(south, north + 1):
                    self._buckets.setdefault((column, row), []).append(cell)

    def _bucket_at(self, x: float, y: float) -> tuple[int, int]:
        return math.floor(x / self._bucket), math.floor(y / self._bucket)

    def cell_at(self, point: Vector, climb: float = _SLACK) -> Cell | None:
        """Return the cell that holds a `point`, or whose floor is at most `climb` above it, if there is one."""
        x, y, z = point
        for cell in self._buckets.get(self._bucket_at(x, y), ()):
            for nx, ny, offset, _ in cell.sides:
                if nx * x + ny * y > offset + 1e-6:
                    break
            else:
                a, b, c = cell.floor
                if a * x + b * y + c - climb <= z <= cell.ceiling:
                    return cell
        return None

    def cells_over(self, x: float, y: float) -> list[Cell]:
        """Return one cell for each floor at (`x`, `y`), the highest first."""
        cells = {
            round(cell.height(x, y)): cell
            for cell in self._buckets.get(self._bucket_at(x, y), ())
            if all(nx * x + ny * y <= offset + 1e-6 for nx, ny, offset, _ in cell.sides)
        }
        return [cells[height] for height in sorted(cells, reverse=True)]

    def floor_under(self, point: Vector, tops: Sequence[float] = ()) -> float | None:
        """Return the height of the floor below a point, or None if the point is not in open space.

        Args:
            point: The point from which to look down.
            tops: The present height of each mover's top.
        """
        cell = self.cell_at(point)
        return None if cell is None else cell.height(point[0], point[1], tops)

    def clear(self, start: Vector, end: Vector, tops: Sequence[float] = ()) -> bool:
        """Return whether nothing blocks the straight line between two points.

        Args:
            start: Where the line starts.
            end: Where the line ends.
            tops: The present height of each mover's top.
        """
        return self.trace(start, end, tops) is None

    def trace(self, start: Vector, end: Vector, tops: Sequence[float] = ()) -> tuple[float, Vector] | None:
        """Follow a straight line, and return where it first meets a surface.

        Args:
            start: Where the line starts. A line that starts inside a wall is stopped at once.
            end: Where the line ends.
            tops: The present height of each mover's top.

        Returns:
            The fraction of the line that lies before the surface, and the surface's unit normal; or None if nothing
            blocks the line.
        """
        return self.trace_from(self.cell_at(start), start, end, tops)

    def trace_from(
        self, cell: Cell | None, start: Vector, end: Vector, tops: Sequence[float]
    ) -> tuple[float, Vector] | None:
        """Return what `trace` does, more quickly, for a caller that already knows the cell in which the line starts.

        Args:
            cell: The result of `cell_at(start)`.
            start: Where the line starts.
            end: Where the line ends.
            tops: The present height of each mover's top.
        """
        if cell is None:
            return 0.0, _UP
        x, y, z = start
        dx, dy, dz = end[0] - x, end[1] - y, end[2] - z
        entered, quarter = 0.0, (2 if dx > 0.0 else 0) + (1 if dy > 0.0 else 0)
        for _ in self.cells:  # a line enters no cell twice
            share, through = 1.0, None  # Cell.exit, inlined: this loop is the largest part of an arena's work
            for nx, ny, offset, portals in cell.exits[quarter]:
                speed = nx * dx + ny * dy
                if speed > 1e-9 and (t := (offset - nx * x - ny * y) / speed) < share:
                    share, through, out_x, out_y = t, portals, nx, ny
            px, py, pz = x + dx * share, y + dy * share, z + dz * share
            if pz < cell.peak:
                a, b, c = cell.floor
                if cell.mover >= 0 and tops and tops[cell.mover] > a * px + b * py + c:
                    a, b, c = 0.0, 0.0, tops[cell.mover]
                depth = a * px + b * py + c - pz
                if depth > _SLACK:
                    sinking = a * dx + b * dy - dz
                    length = math.hypot(a, b, 1.0)
                    hit = max(entered, share - depth / sinking) if sinking > 0 else entered
                    return hit, (-a / length, -b / length, 1 / length)
            if pz > cell.ceiling + _SLACK:
                return max(entered, (cell.ceiling - z) / dz), _DOWN
            if through is None:
                return None
            along = out_x * py - out_y * px
            entered = share if share > 0.0 else 0.0
            for low, high, cell in through:
                if low <= along <= high and pz <= cell.ceiling:
                    if pz >= cell.peak:
                        break
                    a, b, c = cell.floor
                    if pz + _SLACK >= a * px + b * py + c and (cell.mover < 0 or not tops or pz >= tops[cell.mover]):
                        break
            else:
                return entered, (-out_x, -out_y, 0.0)
        return entered, _UP
