"""This module tracks where the lifts are, and says when a body can board one."""

import math

from gamebots_client import Batch, Export, Vec
from mapdata.graph import Kind, Link, NavGraph, Point

_LEVEL = 50.0
_LEAST_PATIENCE = 10.0
_SPARE_SECONDS = 2.0


def centre_location(mover: Vec, offset: Vec) -> Vec:
    """Return the location of a lift's centre, given its mover's location and its LiftOffset."""
    return mover[0] + offset[0], mover[1] + offset[1], mover[2] + offset[2]


class Lifts:
    """`Lifts` answers questions about a map's lifts, from the graph and the latest batch."""

    def __init__(self, graph: NavGraph, export: Export) -> None:
        self.graph = graph
        self._round_trips = {
            mover.id: 2 * (mover.move_time + mover.open_time) + (mover.delay_time or 0.0) for mover in export.movers
        }
        self._batch: Batch | None = None

    def observe(self, batch: Batch) -> None:
        """Keep the latest batch, which shows the lifts that are in view."""
        self._batch = batch

    def patience(self, link: Link) -> float:
        """Return the seconds to allow for a link to or from a lift."""
        return max(_LEAST_PATIENCE, self._round_trips.get(self._centre(link).mover or "", 0.0) + _SPARE_SECONDS)

    def is_level(self, link: Link, height: float) -> bool:
        """Return whether the latest batch showed the link's lift level with a body at this height."""
        centre, points = self._centre(link), self.graph.points
        seen = self._seen_height(centre)
        if seen is None:
            return False
        # A map may have the centre well above the platform. The exit at which the lift rests shows by how much.
        home = self.graph.resting_exit(centre.id)
        raised = centre.location[2] - points[home].location[2] if home else 0.0
        return abs(seen - raised - height) < _LEVEL or abs(seen - height) < _LEVEL

    def called_from_below(self, link: Link) -> bool:
        """Return whether the link starts at the lowest exit of a lift that rests above and comes down when called."""
        centre, points = self._centre(link), self.graph.points
        heights = [points[out.target].location[2] for out in self.graph.links_from(centre.id)]
        return (
            centre.comes_when_called
            and not self.graph.rests_at(link)
            and points[link.source].location[2] < min(centre.location[2], min(heights, default=math.inf) + _LEVEL)
        )

    def has_left_its_rest(self, link: Link) -> bool:
        """Return whether the latest batch showed the link's lift away from its resting place."""
        centre = self._centre(link)
        seen = self._seen_height(centre)
        return seen is not None and abs(seen - centre.location[2]) > 1

    def _centre(self, link: Link) -> Point:
        target = self.graph.points[link.target]
        return target if target.kind is Kind.LIFT_CENTRE else self.graph.points[link.source]

    def _seen_height(self, centre: Point) -> float | None:
        if self._batch is None:
            return None
        for seen in self._batch.nav_points:
            if seen.id == centre.id and seen.location:
                return seen.location[2]
        for mover in self._batch.movers:  # these are the only source if the server leaves NAV out of its batches
            if mover.id == centre.mover and centre.lift_offset:
                return centre_location(mover.location, centre.lift_offset)[2]
        return None
