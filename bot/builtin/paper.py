"""The paper's three learners, and the bot that they would be if they learned nothing."""

from typing import Any, Protocol

from bot.base import Bot
from bot.body.gun_choice import Choice, RandomChoice, TableChoice
from bot.decision import Behaviour, Decision
from bot.learning.episodes import GUN_SLOTS, Episodes
from bot.learning.state import PaperCoding, StateCoding
from bot.learning.tactics import LearnedTactics, RandomTactics
from bot.learning.weapons import LearnedChoice, all_fire, own_fire
from bot.learning.world import WorldKnowledge
from bot.settings import Settings
from bot.tick import Event, Tick
from memory import Effectiveness, EffectivenessSettings, FalconSettings, TDFalcon

PROCEDURAL = FalconSettings(rate=0.03, lookup_vigilance=0.9)
DISCOUNT_PER_SECOND = 0.85
SEMANTIC = EffectivenessSettings(width=0.1, bonus=0.08)
_PLAYED_BACK_A_TICK = 4


class GunChoice(Protocol):
    def choose(self, tick: Tick) -> Choice: ...


class RandomBot(Bot):
    """Behaviour and weapon by chance, from the choices that the learners have."""

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        self.paper = self.settings.preset == "paper"
        self.tactics = RandomTactics(PaperCoding() if self.paper else StateCoding(), self.rng)
        self.gun_choice: GunChoice = RandomChoice(self.rng)

    def decide(self, tick: Tick) -> Decision:
        behaviour, why = self.tactics.choose(tick)
        gun, ranking = self.gun_choice.choose(tick)
        return Decision(behaviour, gun, why._replace(ranking=ranking))


class RLBot(RandomBot):
    """Behaviour by procedural memory, weapon by chance."""

    tactics: LearnedTactics

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        coding = self.tactics.coding
        memory = TDFalcon(len(coding.features), len(Behaviour), FalconSettings.paper() if self.paper else PROCEDURAL)
        if self.paper:
            self.tactics = LearnedTactics(coding, self.rng, memory, lambda event: float(event.outcome > 0), None)
        else:
            self.tactics = LearnedTactics(coding, self.rng, memory, lambda event: event.reward, DISCOUNT_PER_SECOND)
        self.memories["procedural"] = memory

    def learn(self, event: Event) -> None:
        self.tactics.learn(event)

    def knowledge(self) -> dict[str, Any]:
        return {"rules": self.tactics.rules()}


class RLBotPlusPlus(RLBot):
    """Behaviour by procedural memory, weapon by AdvanceBot's table."""

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        self.gun_choice = TableChoice()


class MemBot(RLBot):
    """Behaviour by procedural memory, weapon by semantic memory consolidated from episodic memory."""

    gun_choice: LearnedChoice

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        self.episodes = Episodes(self.paper)
        weapons = self.weapon_memory()
        self.episodes.feed(weapons)
        self.gun_choice = LearnedChoice(weapons, self.episodes, self.rng)
        self.world = WorldKnowledge(self.episodes)
        self.memories |= {**self.episodes.memories, "weapons": weapons, "world": self.world}

    def weapon_memory(self) -> Effectiveness:
        return (
            Effectiveness(GUN_SLOTS, own_fire, EffectivenessSettings.paper())
            if self.paper
            else Effectiveness(GUN_SLOTS, all_fire, SEMANTIC)
        )

    def learn(self, event: Event) -> None:
        super().learn(event)
        self.world.catch_up(_PLAYED_BACK_A_TICK)
        self.episodes.store(event)

    def knowledge(self) -> dict[str, Any]:
        return super().knowledge() | {
            "weapons": self.gun_choice.rules(),
            "episodes": self.episodes.summaries(),
            "facts": self.world.facts(),
        }
