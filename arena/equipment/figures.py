"""This module defines worlds. A world changes the figures of the weapons and items, as a mod of the game would."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from mapdata.catalogue import PICKUPS, WEAPONS, Pickup, PickupKind

STOCK = "stock"
"""This is the name of the world that has the game's own figures."""
DAMAGE_SPREAD = 4.0  # a factor lies between one over its spread and its spread
AMOUNT_SPREAD = RETURN_SPREAD = 3.0
_RETURN_SECONDS = {"health_keg": 60, "super_shield": 60, "udamage": 90}
_USUAL_RETURN_SECONDS = 30


@dataclass(frozen=True)
class WorldFigures:
    """`WorldFigures` holds the factors by which a world multiplies the game's own figures.

    A factor that is left out is 1.

    Attributes:
        damage: The factor on the damage of both fire modes, by weapon key.
        amounts: The factor on the points, rounds or seconds that a pickup gives, by pickup key.
        returns: The factor on the time that a pickup takes to respawn, by pickup key.
    """

    damage: Mapping[str, float] = field(default_factory=dict)
    amounts: Mapping[str, float] = field(default_factory=dict)
    returns: Mapping[str, float] = field(default_factory=dict)

    def amount(self, pickup: Pickup, stock: int) -> int:
        """Return the points, rounds or seconds that `pickup` gives in this world, where the game gives `stock`."""
        return stock and max(1, round(stock * self.amounts.get(pickup.key, 1)))

    def return_seconds(self, pickup: Pickup) -> float:
        """Return the game seconds that `pickup` takes to respawn in this world."""
        return _RETURN_SECONDS.get(pickup.key, _USUAL_RETURN_SECONDS) * self.returns.get(pickup.key, 1)


def draw_world(name: str, seed: int) -> WorldFigures:
    """Return the figures of a world that is drawn at random. The same name and seed always give the same world.

    Each factor is drawn independently and log-uniformly, so a half is as likely as a double. Factors on damage lie
    between 1/4 and 4, and those on amounts and respawn times between 1/3 and 3.

    Args:
        name: Any name, in any letter case. `stock` gives the game's own figures, whatever the seed.
        seed: The seed of the draw.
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
