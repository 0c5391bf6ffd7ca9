"""Armour: one number, of which some may have come from the small shield."""

MOST = 150


class Armour:
    __slots__ = ("small", "total")

    def __init__(self) -> None:
        self.total = 0.0
        self.small = 0.0

    def add(self, amount: int, *, small: bool = False) -> None:
        """Adds a shield's points. The `small` shield refills only its own part."""
        self.total = min(MOST, self.total + (max(0, amount - self.small) if small else amount))
        if small:
            self.small = max(self.small, amount)

    def absorb(self, damage: float) -> int:
        """Spend armour on a hit, and return the damage that gets through."""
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
