"""This module compares each world that a run drew with what the bot had learned of it."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from arena import STOCK
from bot.builtin.marksman_guns import firepower, guns_of
from bot.knowledge import read_knowledge
from mapdata.catalogue import WEAPONS
from membot.comparison.analysis.knowledge import Pooled
from membot.comparison.analysis.results import Comparison
from membot.matches.plan import Role, StageRecord

MOST_ROWS = 48  # the most runs that one world's tables show


@dataclass(frozen=True)
class Draw:
    """A `Draw` holds one run's figures for a world, and what its bot had learned when it last left that world.

    Attributes:
        run: The run's number, from 1.
        record: The record of the run's last stage in that world.
        learned_damage: The damage a second that the bot expected of each weapon, in its better fire mode.
        learned_items: What the bot had learned of each item, by the item's key.
    """

    run: int
    record: StageRecord
    learned_damage: dict[str, float]
    learned_items: dict[str, dict[str, Any]]

    @property
    def best(self) -> str:
        """This is the weapon that really was the best."""
        return best_weapon(self.record["damage"])

    @property
    def favourite(self) -> str | None:
        """This is the weapon of which the bot expected most, or None if it had learned too little."""
        return max(self.learned_damage, key=self.learned_damage.__getitem__, default=None)

    def learned(self, item: str, figure: str) -> float | None:
        """Return an item's learned `amount` or `return_seconds`, or None if the bot gave no number for it."""
        value = self.learned_items.get(item, {}).get(figure)
        return value if isinstance(value, int | float) and math.isfinite(value) else None


@dataclass(frozen=True)
class WorldView:
    """A `WorldView` holds what one bot met in the world of one name, with a draw for each run."""

    bot: str
    world: str
    draws: list[Draw]

    @property
    def weapons(self) -> list[str]:
        """These are the weapons that any of the runs' maps had."""
        return [key for key in WEAPONS if any(key in draw.record["damage"] for draw in self.draws)]

    @property
    def items(self) -> list[str]:
        """These are the pickups that any of the runs' maps had."""
        return list(dict.fromkeys(key for draw in self.draws for key in draw.record["amounts"]))

    @property
    def learned(self) -> bool:
        """This is true if the bot learned anything of the weapons or the items."""
        return any(draw.learned_damage or draw.learned_items for draw in self.draws)

    @property
    def times_right(self) -> int:
        """This is the number of runs in which the bot expected most of the weapon that was best."""
        return sum(draw.favourite == draw.best for draw in self.draws)


def best_weapon(factors: dict[str, float]) -> str:
    """Return the weapon with the most damage a second, by marksman's measured table times these factors."""
    return max(factors, key=lambda weapon: factors[weapon] * firepower(guns_of(weapon)))


def world_views(comparison: Comparison, bots: list[str]) -> list[WorldView]:
    """Return a view for each bot that learned and each world but the stock one, or else for the first bot."""
    views = []
    for bot in bots:
        match, role = comparison.sides(bot)[0]
        draws: dict[str, dict[int, Draw]] = defaultdict(dict)
        for number, run in enumerate(match.runs, start=1):
            for record in run.stages:
                if record["world"] != STOCK:
                    draws[record["world"]][number] = _draw(number, record, role)
        views += [WorldView(bot, world, list(by_run.values())) for world, by_run in draws.items()]
    return [view for view in views if view.learned] or [view for view in views if view.bot == bots[0]]


def _draw(number: int, record: StageRecord, role: Role) -> Draw:
    learned = record["learned"].get(role, {})
    guns: dict[str, Pooled] = defaultdict(Pooled)
    for rule in read_knowledge(learned).weapons:
        guns[rule.weapon].add(rule.value, rule.seconds)
    damage = {
        key: max(means)
        for key in record["damage"]
        if (means := [gun.mean for name, gun in guns.items() if name.startswith(WEAPONS[key].label) and gun.enough])
    }
    listed = learned.get("items")
    items = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    return Draw(number, record, damage, {str(each.get("item")): each for each in items})
