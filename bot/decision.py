"""What a bot tells its body."""

from enum import IntEnum
from typing import NamedTuple

from bot.gun import Gun
from bot.senses.items import KnownItem
from gamebots_client import Vec


class Behaviour(IntEnum):
    """Where the legs go. In every behaviour the gun fires at an enemy in sight."""

    RUN_AROUND = 0
    COLLECT_ITEMS = 1
    ESCAPE = 2
    ENGAGE = 3

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


class Why(NamedTuple):
    """The reasons for a decision, which go into recordings and so to the viewer."""

    rule: str = ""
    value: float | None = None
    exploring: bool = False
    ranking: tuple[tuple[str, float], ...] = ()  # guns by label, best first


class Decision(NamedTuple):
    """A behaviour and its particulars. Whatever is left as None, the body chooses as it does for AdvanceBot."""

    behaviour: Behaviour
    gun: Gun | None = None
    why: Why = Why()
    distance: float | None = None  # to keep from the enemy when engaging
    item: KnownItem | None = None  # to make for when collecting
    goal: Vec | None = None  # to make for when running around
