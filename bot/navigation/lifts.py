"""Where the lifts are."""

from gamebots_client import Batch, Vec
from mapdata.graph import Kind, NavGraph


class Lifts:
    def __init__(self, graph: NavGraph) -> None:
        self._centres = {point.mover: point for point in graph.points.values() if point.kind is Kind.LIFT_CENTRE}
        self._batch: Batch | None = None

    def observe(self, batch: Batch) -> None:
        self._batch = batch

    def location(self, centre: str) -> Vec | None:
        """Where the last batch showed a lift's centre, if it did."""
        if self._batch is None:
            return None
        for seen in self._batch.nav_points:
            if seen.id == centre and seen.location:
                return seen.location
        for mover in self._batch.movers:  # all that there is if the server leaves NAV out of its batches
            if (point := self._centres.get(mover.id)) and point.id == centre and point.lift_offset:
                (x, y, z), (dx, dy, dz) = mover.location, point.lift_offset
                return x + dx, y + dy, z + dz
        return None
