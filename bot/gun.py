"""The unit of weapon choice."""

from typing import NamedTuple


class Gun(NamedTuple):
    """A weapon, by its key, in one of its fire modes."""

    weapon: str
    alt: bool = False

    @property
    def label(self) -> str:
        return self.weapon.replace("_", " ") + (" (alt)" if self.alt else "")


SHIELD_GUN = Gun("shield_gun")
