"""What can be set about a bot."""

from dataclasses import dataclass
from typing import Literal

PARTS = ("procedural", "episodic", "weapons", "items", "enemy_fire", "contexts")  # of membot++


@dataclass(frozen=True)
class Settings:
    """In a fair match both sides have the same first four."""

    skill: float = 5
    accuracy: float = 1
    lead: bool = True
    vision_time: float = 0.25  # game seconds between batches
    preset: Literal["default", "paper"] = "default"
    learning: bool = True
    without: tuple[str, ...] = ()  # PARTS to leave out
