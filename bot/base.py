"""The class that every bot extends."""

import math
import random
from collections.abc import Callable, Sequence
from typing import Any

from bot.decision import AnyBehaviour, Decision
from bot.keys import Key
from bot.settings import Settings
from bot.tick import Event, Tick
from gamebots_client import Command
from memory import Memory

_LONGEST_NAME = 64  # of a measure


class BotError(ValueError):
    """A bot's class is not as it must be."""


class Bot:
    """Override `decide`. Take all chance from `self.rng`, and a match can be replayed exactly."""

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        self.seed = seed
        self.settings = settings or Settings()
        self.rng = random.Random(seed)
        self.memories: dict[str, Memory] = {}  # what a memory file keeps
        self.trials_ended = 0  # so far, whether or not it is learning
        self.on_measure: Callable[[str, float], None] | None = None  # set by whatever plays a run

    @classmethod
    def setting_keys(cls, settings: Settings) -> list[Key]:
        """The keys that change how this bot plays under `settings`: `preset`, `without` and its memories' own."""
        return []

    def decide(self, tick: Tick) -> AnyBehaviour | Decision | Sequence[Command]:
        """A behaviour, a behaviour with its particulars, or commands that drive the body directly."""
        raise BotError(f"{type(self).__name__} needs a decide(self, tick) method")

    def learn(self, event: Event) -> None:
        """Gets every event, even when the bot is too far behind to decide, or is learning from a recording."""

    def measure(self, name: str, value: float) -> None:
        """Records a number under a name of your own, which becomes a column of a comparison's trials.csv.

        A trial's figure is the mean of the values that were given during it. A value of NaN is passed over.
        """
        if not (isinstance(name, str) and 0 < len(name) <= _LONGEST_NAME and name.isprintable()):
            raise BotError(f"a measure's name is a line of 1 to {_LONGEST_NAME} characters, not {name!r}")
        if not hasattr(value, "__float__") or math.isinf(value):
            raise BotError(f"the measure {name!r} must be a finite number, not {value!r}")
        if self.on_measure and not math.isnan(value):
            self.on_measure(name, float(value))

    def knowledge(self) -> dict[str, Any]:
        """What has been learned, as JSON data for `membot memory` and reports. Every key is optional.

        rules: [{"if": text, "then": text, "value": float, "visits": int}]
        policy: [{"if": text, "then": text, "visits": int}], what it does in each state
        weapons: [{"weapon": label, "low": distance, "high": distance, "value": damage a second, "seconds": of fire}]
        enemy_weapons: the same, for the enemy's fire
        episodes: [{"events": int, "seconds": float, "outcome": int, "summary": text}]
        changes: [{"trial": trials ended before it, "what": text}]
        findings: [{"about": "items", "enemy" or another topic, "text": text, "evidence": int}]
        recalled: like findings, but worked out from the stored episodes
        items: [{"item": a pickup's key, "amount": points or None, "return_seconds": float or None}]
        facts: [text]
        """
        return {}
