"""This module defines `Gun`, which is what a bot chooses when it chooses a weapon."""

from functools import lru_cache
from typing import NamedTuple


class Gun(NamedTuple):
    """A `Gun` is a weapon in one of its two fire modes. `Gun("flak_cannon", alt=True)` lobs flak shells, for example.

    Attributes:
        weapon: The weapon's key. The stock keys are `shield_gun`, `assault_rifle`, `bio_rifle`, `shock_rifle`,
            `link_gun`, `minigun`, `flak_cannon`, `rocket_launcher`, `lightning_gun` and `classic_sniper_rifle`. The key
            of a mod's weapon is its class name in lower case.
        alt: True for the alternate fire mode, and False for the primary one.
    """

    weapon: str
    alt: bool = False

    @property
    @lru_cache(maxsize=256)  # noqa: B019 (a gun is only a value)
    def label(self) -> str:
        """Return the name that recordings and reports show, such as "flak cannon (alt)"."""
        return self.weapon.replace("_", " ") + (" (alt)" if self.alt else "")


SHIELD_GUN = Gun("shield_gun")
gun_of = lru_cache(maxsize=256)(Gun)  # looking a gun up is quicker than making a new one
