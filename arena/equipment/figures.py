"""A world is a set of figures for the weapons and items, such as a mod would have in place of the game's own."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from mapdata.catalogue import PICKUPS, WEAPONS, Pickup, PickupKind

STOCK = "stock"
DAMAGE_SPREAD = 4.0  # a factor lies between one over its spread and its spread
AMOUNT_SPREAD = RETURN_SPREAD = 3.0
_RETURN_SECONDS = {"health_keg": 60, "super_shield": 60, "udamage": 90}
_USUAL_RETURN_SECONDS = 30


@dataclass(frozen=True)
class WorldFigures:
    """The factors by which a world multiplies the game's figures. One that is left out is 1."""

    damage: Mapping[str, float] = field(default_factory=dict)
    """By weapon, for both fire modes."""
    amounts: Mapping[str, float] = field(default_factory=dict)
    """By pickup, for the points, rounds or seconds that it gives."""
    returns: Mapping[str, float] = field(default_factory=dict)
    """By pickup, for the time until it is back."""

    def amount(self, pickup: Pickup, stock: int) -> int:
        """Returns what a pickup gives here in place of `stock` points, rounds or seconds."""
        return stock and max(1, round(stock * self.amounts.get(pickup.key, 1)))

    def return_seconds(self, pickup: Pickup) -> float:
        """Returns the game seconds after which a pickup that has been taken is back."""
        return _RETURN_SECONDS.get(pickup.key, _USUAL_RETURN_SECONDS) * self.returns.get(pickup.key, 1)


def draw_world(name: str, seed: int) -> WorldFigures:
    """Returns the figures that a name, in any letter case, stands for with this seed. `stock` has the game's own.

    Each factor is drawn log-uniformly and by itself, so a half is as likely as a double.
    """
    if name.lower() == STOCK:
        return WorldFigures()

    def factor(kind: str, key: str, spread: float) -> float:
        return round(math.pow(spread, Random(f"{name.lower()} {seed} {kind} {key}").uniform(-1, 1)), 2)

    items = [key for key, pickup in PICKUPS.items() if pickup.kind is not PickupKind.ADRENALINE]
    return WorldFigures(
        {key: factor("damage", key, DAMAGE_SPREAD) for key in WEAPONS},
        {key: factor("amount", key, AMOUNT_SPREAD) for key in items},
        {key: factor("return", key, RETURN_SPREAD) for key in items},
    )
