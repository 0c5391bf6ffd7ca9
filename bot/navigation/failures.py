"""This module remembers the links on which travel went wrong. The record lasts for one connection."""

from mapdata.graph import Link

AVOID_SECONDS = 20.0  # for each time that a link has failed
_LONGEST_AVOIDANCE = 120.0


class Failures:
    """`Failures` counts how often each link has failed, and keeps the set of links to avoid at present."""

    def __init__(self) -> None:
        self.counts: dict[Link, int] = {}
        self.avoided: set[Link] = set()
        self._avoided_until: dict[Link, float] = {}  # the game time until which each link is avoided
        self._fall_damage: dict[Link, int] = {}

    def count(self, link: Link, now: float) -> float:
        """Count a failure of a link and avoid it. Return the game time until which it is avoided."""
        self.counts[link] = self.counts.get(link, 0) + 1
        until = now + min(AVOID_SECONDS * self.counts[link], _LONGEST_AVOIDANCE)
        self.avoid(link, until)
        return until

    def avoid(self, link: Link, until: float) -> None:
        """Avoid a link until the given game time."""
        self._avoided_until[link] = until
        self.avoided.add(link)

    def note_fall(self, link: Link, damage: int) -> None:
        """Record the damage of a fall on a link. The link is avoided whenever such a fall would kill the bot."""
        self._fall_damage[link] = max(damage, self._fall_damage.get(link, 0))

    def review(self, now: float, health: int) -> None:
        """Update the set of avoided links for the present time and health.

        A restart sets the clock back, so an avoidance that ends too far in the future is dropped as well.
        """
        if self._avoided_until or self._fall_damage:
            self._avoided_until = {
                link: end for link, end in self._avoided_until.items() if 0 < end - now <= _LONGEST_AVOIDANCE
            }
            self.avoided = {
                *self._avoided_until,
                *(link for link, damage in self._fall_damage.items() if damage >= health),
            }
