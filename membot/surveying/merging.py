"""This module merges spans into few rectangular cells, since a line of sight costs as much as the cells it crosses."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from mapdata.reading.surveyed import Opening, Rectangle, Rectangles
from membot.surveying.columns import SPACING, Columns, Span, slopes

_CEILING_GIVE = 0.3  # the share of a span's height, beyond its headroom, that may be lost to a lower ceiling


class Merger:
    """A `Merger` covers the spans with rectangular cells, each with a plane floor and a level ceiling.

    Args:
        columns: The spans to merge.
        roughness: How far a floor may be moved up or down, in units.
        headroom: The height that is kept free over every floor, and over the floors beside it, in units.
    """

    def __init__(self, columns: Columns, roughness: float, headroom: float) -> None:
        self._roughness = roughness
        self._beside = {span: columns.sides(span) for span in columns}
        self._slopes = {span: slopes(span, sides) for span, sides in self._beside.items()}
        self._least_ceilings = {}
        for span, sides in self._beside.items():
            needed = max([span.floor, *(other.floor for side in sides for other in side)]) + headroom
            self._least_ceilings[span] = span.ceiling - max(0.0, _CEILING_GIVE * (span.ceiling - needed)) - 4
        self.cell_of: dict[Span, int] = {}
        self.cells: list[Rectangle] = []
        for span in self._innermost_first():
            if span not in self.cell_of:
                self._grow(span)

    def rectangles(self) -> Rectangles:
        """Return the cells, and the openings between neighbouring cells."""
        stretches: dict[tuple[int, int, int], list[int]] = defaultdict(list)
        for span, sides in self._beside.items():
            for axis in 0, 1:
                for other in sides[1 + axis]:
                    if self.cell_of[span] != self.cell_of[other]:
                        stretches[self.cell_of[span], self.cell_of[other], axis].append(span.column[1 - axis])
        openings = [Opening(*key, *run) for key, places in stretches.items() for run in _runs(places)]
        return Rectangles(self.cells, openings)

    def _innermost_first(self) -> list[Span]:
        """Return the spans, with those farthest from any wall or ledge first.

        Cells that grow from there come out large, and leave the small remainders along the edges.
        """
        order = [
            span
            for span, sides in self._beside.items()
            if not all(
                any(self._fits(other, span, span.ceiling, self._least_ceilings[span]) for other in side)
                for side in sides
            )
        ]
        seen = set(order)
        for span in order:
            for side in self._beside[span]:
                order += [other for other in side if other not in seen]
                seen.update(side)
        return order[::-1]

    def _fits(self, span: Span, seed: Span, ceiling: float, least: float) -> bool:
        """Return whether a span can join the cell grown from `seed`, whose ceiling lies from `least` to `ceiling`."""
        (dx, dy), (i, j), (i0, j0) = self._slopes[seed], span.column, seed.column
        error = abs(seed.floor + dx * (i - i0) + dy * (j - j0) - span.floor)
        tilt = (abs(dx - self._slopes[span][0]) + abs(dy - self._slopes[span][1])) / 2  # adds to it at the corners
        return (
            max(error, (error + tilt) / 2) <= self._roughness
            and (span.mover, span.deadly) == (seed.mover, seed.deadly)
            and min(ceiling, span.ceiling) >= max(least, self._least_ceilings[span])
        )

    def _grow(self, seed: Span) -> None:
        """Make a cell from one span, by pushing each side out in turn for as long as a whole row of free spans fits."""
        self.cell_of[seed] = len(self.cells)
        rims = [[seed] for _ in range(4)]  # the spans along each side, in order of x or y
        ceiling, least = seed.ceiling, self._least_ceilings[seed]
        growing = [0, 1, 2, 3]
        while growing:
            side = growing.pop(0)
            row, row_ceiling, row_least = [], ceiling, least
            for span in rims[side]:
                free = (other for other in self._beside[span][side] if other not in self.cell_of)
                if not (found := next((o for o in free if self._fits(o, seed, row_ceiling, row_least)), None)):
                    break
                row.append(found)
                row_ceiling, row_least = min(row_ceiling, found.ceiling), max(row_least, self._least_ceilings[found])
            onward, back = (2, 0) if side % 2 else (1, 3)
            if len(row) == len(rims[side]) and all(b in self._beside[a][onward] for a, b in pairwise(row)):
                self.cell_of.update(dict.fromkeys(row, len(self.cells)))
                rims[side], ceiling, least = row, row_ceiling, row_least
                for rim, end in (rims[back], row[0]), (rims[onward], row[-1]):
                    rim.insert(len(rim) if side in (1, 2) else 0, end)
                growing.append(side)
        (i0, j0), (i1, j1), (dx, dy) = rims[0][0].column, rims[2][-1].column, self._slopes[seed]
        floor = seed.floor + dx * (i0 - seed.column[0] - 0.5) + dy * (j0 - seed.column[1] - 0.5)
        corners = i0 * SPACING, j0 * SPACING, (i1 + 1) * SPACING, (j1 + 1) * SPACING
        plane = round(floor, 1), round(dx / SPACING, 4), round(dy / SPACING, 4)
        self.cells.append(Rectangle(*corners, *plane, round(ceiling, 1), seed.mover))


def _runs(places: list[int]) -> Iterator[tuple[float, float]]:
    """Yield the coordinates at which each unbroken row of columns starts and ends."""
    for _, pairs in groupby(enumerate(sorted(places)), key=lambda pair: pair[1] - pair[0]):
        run = [place for _, place in pairs]
        yield run[0] * SPACING, (run[-1] + 1) * SPACING
