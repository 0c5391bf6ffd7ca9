"""What a bot has learned about links that went wrong. It lasts for as long as the connection."""

from mapdata.graph import Link

AVOID_SECONDS = 20.0  # for each time that a link has failed
_LONGEST_AVOIDANCE = 120.0


class Failures:
    def __init__(self) -> None:
        self.counts: dict[Link, int] = {}
        self.avoided: set[Link] = set()  # at present
        self._terms: dict[Link, float] = {}  # until when each is avoided
        self._fall_damage: dict[Link, int] = {}

    def count(self, link: Link, now: float) -> float:
        """Counts a failure, avoids the link, and returns until when."""
        self.counts[link] = self.counts.get(link, 0) + 1
        until = now + min(AVOID_SECONDS * self.counts[link], _LONGEST_AVOIDANCE)
        self.avoid(link, until)
        return until

    def avoid(self, link: Link, until: float) -> None:
        self._terms[link] = until
        self.avoided.add(link)

    def note_fall(self, link: Link, damage: int) -> None:
        """The link is avoided whenever such a fall would kill."""
        self._fall_damage[link] = max(damage, self._fall_damage.get(link, 0))

    def review(self, now: float, health: int) -> None:
        """Ends the terms that are over. A restart sets the clock back, so one that ends too far ahead is over too."""
        if self._terms or self._fall_damage:
            self._terms = {link: end for link, end in self._terms.items() if 0 < end - now <= _LONGEST_AVOIDANCE}
            self.avoided = {*self._terms, *(link for link, damage in self._fall_damage.items() if damage >= health)}
