"""The unit of weapon choice."""

from functools import lru_cache
from typing import NamedTuple


class Gun(NamedTuple):
    """A weapon, by its key, in one of its fire modes."""

    weapon: str
    alt: bool = False

    @property
    @lru_cache(maxsize=256)  # noqa: B019 (a gun is only a value)
    def label(self) -> str:
        return self.weapon.replace("_", " ") + (" (alt)" if self.alt else "")


SHIELD_GUN = Gun("shield_gun")
gun_of = lru_cache(maxsize=256)(Gun)  # quicker than making one
