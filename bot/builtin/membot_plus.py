"""membot++: every memory that measurably helps takes part in deciding."""

from collections.abc import Callable
from dataclasses import replace

from bot.builtin.composed import ComposedBot, memory_keys, own_key
from bot.builtin.paper import DEFAULT
from bot.decision import AnyBehaviour, Behaviour, Decision, Why
from bot.keys import Key
from bot.learning.detections import Detections
from bot.learning.episodes import Episodes
from bot.learning.items import ItemKnowledge, ItemSettings
from bot.learning.numbering import GUN_SLOTS, Vocabulary
from bot.learning.parts import Learner, LeftOut
from bot.learning.procedural import Procedural, Reward, exchange
from bot.learning.state import FightCoding
from bot.learning.weapons import LearnedChoice, all_fire, own_fire
from bot.senses.items import KnownItem
from bot.settings import Part, Settings
from bot.tick import Tick
from memory import ContextSettings, ContextualEffectiveness
from memory.consolidation import Listener

PROCEDURAL = replace(DEFAULT.procedural, discount=0.6)
_FOR_CHOOSING = ("selection", "visit_bonus", "cue_vigilance", "epsilon")  # it reads values, and chooses by itself
_FOR_CONSOLIDATING = ("weapons.vigilance", "weapons.forgetting", "contexts.")
_POINTLESS_WITHOUT: dict[Part, tuple[str, ...]] = {
    "procedural": ("procedural.",),
    "episodic": ("episodic.", *_FOR_CONSOLIDATING),
    "weapons": ("weapons.width", *_FOR_CONSOLIDATING),  # the bonus still prices a weapon that it lacks
    "items": ("items.",),
    "contexts": ("contexts.",),
}

ItemChoice = Callable[[Tick], tuple[KnownItem | None, float]]
"""The item to make for, and its prospect: a value that can be set against a rule's."""


def nearest_item(tick: Tick) -> tuple[KnownItem | None, float]:
    return tick.item, 0.0


class FightTactics:
    """Collects between fights. In one, takes the behaviour of greatest value, with the item's prospect added."""

    def __init__(self, procedural: Procedural, choose_item: ItemChoice) -> None:
        self._procedural = procedural
        self._choose_item = choose_item

    def choose(self, tick: Tick) -> Decision:
        item, prospect = self._choose_item(tick)
        if tick.threatened:
            behaviour, why = self._weigh(tick, prospect if item else None)
        else:
            behaviour, why = Behaviour.COLLECT_ITEMS if item else Behaviour.RUN_AROUND, Why("not in a fight")
        if item and behaviour is Behaviour.COLLECT_ITEMS:
            why = Why(f"{why.rule}; best for the trip: {item.pickup.label}", why.value)
        return Decision(behaviour, why=why, item=item)

    def _weigh(self, tick: Tick, prospect: float | None) -> tuple[AnyBehaviour, Why]:
        values, coding = self._procedural.values(tick), self._procedural.coding
        if prospect is None:
            del values[Behaviour.COLLECT_ITEMS]
        else:
            values[Behaviour.COLLECT_ITEMS] += prospect
        best, cue = max(values, key=values.__getitem__), coding.cue(tick)
        return best, Why(f"IF {coding.describe(cue, cue)} THEN {best.label}", round(values[best], 2))


class MemBotPlusPlus(ComposedBot):
    """Guns and items by semantic memory; procedural memory says when an item is worth leaving a fight for."""

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        tuned, without, names = self.settings.tuned, self.settings.without, Vocabulary()
        procedural = Procedural(FightCoding(), tuned("procedural", PROCEDURAL), Reward(exchange))
        weapons = ContextualEffectiveness(
            GUN_SLOTS,
            own_fire if "enemy_fire" in without else all_fire,
            tuned("weapons", DEFAULT.weapons),
            tuned("contexts", ContextSettings()),
            watch="contexts" not in without,
        )
        self.guns = LearnedChoice(weapons, names.guns, self.rng)
        self.items = ItemKnowledge(names.items, self.guns, tuned("items", ItemSettings()))
        detections = Detections(weapons, self)
        semantic: dict[Part, Listener] = {"weapons": self.guns, "items": self.items, "contexts": detections}
        fed = [listener for part, listener in semantic.items() if part not in without]
        self.episodes = Episodes(names, tuned("episodic", DEFAULT.episodic), fed)
        self.tactics = FightTactics(procedural, nearest_item if "items" in without else self.items.choose)
        self.gun_choice = self.guns
        parts: dict[Part, Learner] = {
            "procedural": procedural,
            "weapons": self.guns,
            "episodic": self.episodes,
            "items": self.items,
        }
        self.learners = [
            *(LeftOut(each) if part in without else each for part, each in parts.items()),
            detections,
            names,
        ]

    @classmethod
    def setting_keys(cls, settings: Settings) -> list[Key]:
        unused = [*_FOR_CHOOSING, *settings.tuned("procedural", PROCEDURAL).unused]
        keys = [
            *memory_keys("procedural", PROCEDURAL, unused),
            *memory_keys("episodic", DEFAULT.episodic, ["retrieval", "vigilance"]),
            *memory_keys("weapons", DEFAULT.weapons),
            *memory_keys("contexts", ContextSettings()),
            *memory_keys("items", ItemSettings()),
        ]
        pointless = tuple(start for part in settings.without for start in _POINTLESS_WITHOUT.get(part, ()))
        if {"weapons", "items"} <= set(settings.without):
            pointless += ("weapons.",)
        return [own_key("without"), *(key for key in keys if not key.name.startswith(pointless))]
