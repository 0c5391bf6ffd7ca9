"""This module models how armour is gained, and how it absorbs damage."""

MOST = 150


class Armour:
    """`Armour` is a body's `total` armour points, and the `small` part of them that came from small shields."""

    __slots__ = ("small", "total")

    def __init__(self) -> None:
        self.total = 0.0
        self.small = 0.0

    def add(self, amount: int, *, small: bool = False) -> None:
        """Add a shield's points. A `small` shield only refills the small part, up to `amount`."""
        self.total = min(MOST, self.total + (max(0, amount - self.small) if small else amount))
        if small:
            self.small = max(self.small, amount)

    def absorb(self, damage: float) -> int:
        """Spend armour on a hit, and return the damage that gets through.

        Points above 100 stop damage in full. Below that, armour stops three quarters of a hit, or half if only the
        small part is left.
        """
        if self.total > 100:
            stopped = min(damage, self.total - 100)
            self.total -= stopped
            damage -= stopped
        if self.total > self.small:
            stopped = min(0.75 * damage, self.total - self.small)
        else:
            stopped = min(0.5 * damage, self.total)
        self.total -= stopped
        self.small = min(self.small, self.total)
        return int(damage - stopped)
