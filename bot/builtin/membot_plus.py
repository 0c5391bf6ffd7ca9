"""membot++: every memory that measurably helps takes part in deciding."""

import random
from typing import Any

from bot.base import Bot
from bot.builtin.paper import PROCEDURAL, SEMANTIC
from bot.decision import Behaviour, Decision, Why
from bot.learning.episodes import GUN_SLOTS, Episodes
from bot.learning.items import ItemKnowledge
from bot.learning.state import FightCoding
from bot.learning.tactics import LearnedTactics
from bot.learning.weapons import LearnedChoice, all_fire, own_fire
from bot.settings import Settings
from bot.tick import FULL_HEALTH, Event, Tick
from memory import ContextualEffectiveness, Effectiveness, TDFalcon

_DISCOUNT_PER_SECOND = 0.6
_OUTCOME_REWARD = 0.3
_PROSPECT_SECONDS = 6.0  # turns an item's worth a second into a value that can be set against a rule's


def exchange(event: Event) -> float:
    """The reward for the fight alone. What items are worth is left to semantic memory, which learns it sooner."""
    return _OUTCOME_REWARD * event.outcome + (event.dealt - event.taken - event.absorbed) / FULL_HEALTH


class FightTactics(LearnedTactics):
    def __init__(self, rng: random.Random) -> None:
        coding = FightCoding()
        memory = TDFalcon(len(coding.features), len(Behaviour), PROCEDURAL)
        super().__init__(coding, rng, memory, exchange, _DISCOUNT_PER_SECOND)

    def weigh(self, tick: Tick, prospect: float | None) -> tuple[Behaviour, Why]:
        """The behaviour of greatest value, once the `prospect` of the best item is added to that of collecting."""
        state = self.coding.state(tick)
        learned = self.memory.values(state)
        values = {behaviour: learned[behaviour] for behaviour in self.coding.allowed(tick)}
        if prospect is None:
            del values[Behaviour.COLLECT_ITEMS]
        else:
            values[Behaviour.COLLECT_ITEMS] += prospect
        best = max(values, key=values.__getitem__)
        return best, Why(f"IF {self.coding.describe(state, state)} THEN {best.label}", round(values[best], 2))


class MemBotPlusPlus(Bot):
    """Semantic memories rank guns and items; procedural memory says when an item is worth leaving a fight for."""

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        self._without = without = set(self.settings.without)
        self.episodes = Episodes()
        kind = Effectiveness if "contexts" in without else ContextualEffectiveness
        self.weapons = kind(GUN_SLOTS, own_fire if "enemy_fire" in without else all_fire, SEMANTIC)
        if "weapons" not in without:
            self.episodes.feed(self.weapons)
        self.gun_choice = LearnedChoice(self.weapons, self.episodes, self.rng)
        self.items = ItemKnowledge(self.episodes, self.gun_choice)
        self.tactics = FightTactics(self.rng)
        self._detected_at: dict[int, int] = {}  # the trials ended at each detection, by its episode
        self.episodes.after_consolidation(self._date_detections)
        self.memories = {
            **self.episodes.memories,
            "procedural": self.tactics.memory,
            "weapons": self.weapons,
            "item gains": self.items.gains,
            "amplifier": self.items.amplifier,
        }

    def decide(self, tick: Tick) -> Decision:
        item, worth = (tick.item, 0.0) if "items" in self._without else self.items.choose(tick)
        if tick.threatened:
            behaviour, why = self.tactics.weigh(tick, _PROSPECT_SECONDS * worth if item else None)
        else:
            behaviour, why = Behaviour.COLLECT_ITEMS if item else Behaviour.RUN_AROUND, Why("not in a fight")
        if item and behaviour is Behaviour.COLLECT_ITEMS:
            why = why._replace(rule=f"{why.rule}; best for the trip: {item.pickup.key.replace('_', ' ')}")
        gun, ranking = self.gun_choice.choose(tick)
        return Decision(behaviour, gun, why._replace(ranking=ranking), item=item)

    def learn(self, event: Event) -> None:
        if "procedural" not in self._without:
            self.tactics.learn(event)
        if "episodic" not in self._without:
            self.episodes.store(event)

    def _date_detections(self) -> None:
        if isinstance(weapons := self.weapons, ContextualEffectiveness):
            dated = self._detected_at | {weapons.episodes: self.trials_ended}
            self._detected_at = {each.episode: dated.get(each.episode, each.episode) for each in weapons.changes}

    def knowledge(self) -> dict[str, Any]:
        """A detection from before a memory file was loaded is dated by its episode."""
        changes = self.weapons.changes if isinstance(self.weapons, ContextualEffectiveness) else ()
        return {
            "rules": self.tactics.rules(),
            "weapons": self.gun_choice.rules(),
            "episodes": self.episodes.summaries(),
            "changes": [
                {"trial": self._detected_at.get(change.episode, change.episode), "what": change.summary}
                for change in changes
            ],
            "facts": self.items.facts(),
        }
