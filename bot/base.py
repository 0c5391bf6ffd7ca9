"""This module defines `Bot`, the class that every bot extends."""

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

_LONGEST_NAME = 64  # characters in the name of a measure


class BotError(ValueError):
    """A `BotError` reports a mistake in a bot's class, such as a missing `decide` or an answer of the wrong type."""


class Bot:
    """A `Bot` chooses what one player does. Subclass it and override `decide`.

    A bot that learns also overrides `learn`. Take all random numbers from `self.rng` and all times from `tick.time`, so
    that a match can be replayed exactly.

    Args:
        seed: The seed of `rng`.
        settings: The bot's settings. With None, it has the default `Settings`.

    Attributes:
        seed: The seed that the bot was made with.
        settings: The settings that the bot was made with.
        rng: The bot's random number generator.
        memories: The memories that are saved in the bot's memory file and loaded from it, by name. Add your own in
            `__init__`.
        trials_ended: The number of trials that have ended so far. It is counted even when learning is off.
        on_measure: The function that receives each name and value given to `measure`. The code that runs a match sets
            it.
    """

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        self.seed = seed
        self.settings = settings or Settings()
        self.rng = random.Random(seed)
        self.memories: dict[str, Memory] = {}
        self.trials_ended = 0
        self.on_measure: Callable[[str, float], None] | None = None

    @classmethod
    def setting_keys(cls, settings: Settings) -> list[Key]:
        """Return the keys that change how this bot plays, such as `preset`, `without` and its memories' settings.

        Args:
            settings: The settings chosen so far. They may decide which memories the bot has, and so which keys apply.
        """
        return []

    def decide(self, tick: Tick) -> AnyBehaviour | Decision | Sequence[Command]:
        """Return what the bot does until the next tick. Every bot overrides this method.

        Args:
            tick: What the bot knows at this moment.

        Returns:
            A behaviour, or a `Decision` that adds details such as the gun, or a list of commands that drive the body
            directly.
        """
        raise BotError(f"{type(self).__name__} needs a decide(self, tick) method")

    def learn(self, event: Event) -> None:
        """Learn from what happened between two ticks. By default this does nothing.

        It is called for every event, even when the bot has fallen too far behind to decide, or is learning from a
        recording. It is not called when `settings.learning` is false.

        Args:
            event: The two ticks, what the bot did between them, and the result.
        """

    def measure(self, name: str, value: float) -> None:
        """Record a number under a name of your own, which becomes a column of a comparison's trials.csv.

        A trial's figure is the mean of the values that were given during it.

        Args:
            name: The column's name, which is one line of 1 to 64 characters.
            value: The measured number. NaN is ignored.

        Raises:
            BotError: The name is not valid, or the value is infinite or not a number.
        """
        if not (isinstance(name, str) and 0 < len(name) <= _LONGEST_NAME and name.isprintable()):
            raise BotError(f"a measure's name must be one line of 1 to {_LONGEST_NAME} characters, not {name!r}")
        if not hasattr(value, "__float__") or math.isinf(value):
            raise BotError(f"the measure {name!r} must be a finite number, not {value!r}")
        if self.on_measure and not math.isnan(value):
            self.on_measure(name, float(value))

    def knowledge(self) -> dict[str, Any]:
        """Return what the bot has learned, as JSON data that `membot memory` and reports display.

        The result is a dictionary of lists. Every key is optional:

        - `rules` lists learned rules as `{"if": text, "then": text, "value": float, "visits": int}`. The value is the
          expected reward, and `visits` counts the steps that it was learned from.
        - `policy` lists what the bot does in each state, as `{"if": text, "then": text, "visits": int}`.
        - `weapons` lists how well each gun works, as `{"weapon": label, "low": distance, "high": distance, "value":
          float, "seconds": float}`. The value is the damage per second between the two distances, measured over that
          many seconds of fire.
        - `enemy_weapons` has the same form as `weapons`, and describes the enemy's fire.
        - `episodes` lists stored episodes as `{"events": int, "seconds": float, "outcome": int, "summary": text}`.
        - `changes` lists detected changes of the world as `{"trial": int, "what": text}`, where `trial` is the number
          of trials that had ended before the change.
        - `findings` lists sentences as `{"about": topic, "text": text, "evidence": int}`. The topic is `"items"`,
          `"enemy"` or one of your own, and `evidence` counts the observations behind the sentence.
        - `recalled` has the same form as `findings`, and holds what was worked out from the stored episodes.
        - `items` lists kinds of pickup as `{"item": key, "amount": points, "return_seconds": float}`. Either figure is
          None if it is not known.
        - `facts` lists any other sentences.
        """
        return {}
