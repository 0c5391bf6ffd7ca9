"""membot++, which decides with every memory."""

from collections.abc import Callable

from bot.body.evading import EVADE
from bot.body.gun_choice import TableChoice
from bot.body.item_planner import PlannerSettings
from bot.builtin.composed import ComposedBot, memory_keys, own_key
from bot.builtin.paper import DEFAULT
from bot.decision import Behaviour, Decision, Why
from bot.keys import Key
from bot.learning import dodging, roles
from bot.learning.detections import Detections
from bot.learning.enemy_guns import EnemyGuns
from bot.learning.episodic.episodes import Episodes
from bot.learning.episodic.numbering import GUN_SLOTS, Vocabulary
from bot.learning.episodic.whereabouts import Expectation, Whereabouts
from bot.learning.errands import Errand, Errands, nearest_item
from bot.learning.fighting import Fighting, FightMemory, Stance, always_collect
from bot.learning.items import ItemKnowledge, ItemSettings
from bot.learning.parts import Learner, LeftOut
from bot.learning.returns import ReturnTimes
from bot.learning.shared_guns import SharedChoice
from bot.learning.weapons import own_fire
from bot.settings import Part, Settings
from bot.tick import Tick
from gamebots_client import Vec
from memory import ContextSettings, ContextualEffectiveness
from memory.consolidation import Listener
from memory.procedural import ReplaySettings
from memory.sharing import SharingSettings

PROCEDURAL = ReplaySettings(discount=0.6, exploration=0.3, steps=1024, replay_every=24)
_IMPLIED: dict[Part, tuple[Part, ...]] = {
    "semantic": ("weapons", "items", "enemy_fire", "contexts"),
    "episodic": ("recall",),
    "weapons": ("enemy_fire", "contexts"),
}
_FOR_CONSOLIDATING = ("weapons.vigilance", "weapons.forgetting", "contexts.")
_POINTLESS_WITHOUT: dict[Part, tuple[str, ...]] = {
    "procedural": ("procedural.", "dodging.", "roles.", "items.prospect_seconds"),
    "episodic": ("episodic.", *_FOR_CONSOLIDATING),
    "weapons": ("weapons.",),
    "items": ("items.", "planner."),
    "contexts": ("contexts.",),
}
_NOT_IN_A_FIGHT = Why("not in a fight")


def _left_out(settings: Settings) -> set[Part]:
    return {each for part in settings.without for each in (part, *_IMPLIED.get(part, ()))}


class PlusTactics:
    """Evades a projectile, or else weighs a fight against its errand, or else runs the errand.

    It tells `guns` where it expects the enemy.
    """

    def __init__(
        self,
        expect: Callable[[Tick], Expectation | None],
        choose_errand: Callable[[Tick, Vec | None], Errand],
        choose_stance: Callable[[Tick, Errand], Stance],
        evasions: dodging.Dodging | None,
        guns: SharedChoice,
    ) -> None:
        self._expect, self._evasions, self._guns = expect, evasions, guns
        self._choose_errand, self._choose_stance = choose_errand, choose_stance
        self._grounds: object = None
        self._decision = Decision(Behaviour.RUN_AROUND)

    def choose(self, tick: Tick) -> Decision:
        expected = self._guns.expected = self._expect(tick)
        episode, place = (expected.episode, expected.place) if expected else (None, None)
        errand = self._choose_errand(tick, tick.enemy.location if tick.enemy else place)
        stance: Stance
        if self._evasions and (why := self._evasions.choose(tick)):
            stance = EVADE, why
        elif tick.threatened:
            stance = self._choose_stance(tick, errand)
        else:
            stance = Behaviour.COLLECT_ITEMS if errand.item else Behaviour.RUN_AROUND, _NOT_IN_A_FIGHT
        if (grounds := (stance, errand, episode, place)) != self._grounds:
            self._grounds, self._decision = grounds, _decision(*grounds)
        return self._decision


def _decision(stance: Stance, errand: Errand, episode: int | None, place: Vec | None) -> Decision:
    """`place` is where `episode` and others have the enemy appear."""
    behaviour, why = stance
    clauses = [why.rule]
    if behaviour is Behaviour.COLLECT_ITEMS:
        clauses.append(errand.reason)
    if episode is not None:
        clauses.append(f"expects the enemy as in episode {episode}")
    why = Why("; ".join(clauses), why.value, why.exploring, episode=episode, expects=place, timers=errand.timers)
    return Decision(behaviour, why=why, item=errand.item, face=place)


class MemBotPlusPlus(ComposedBot):
    """Fights and dodges by procedural memory, expects the enemy by episodic, and picks guns and items by semantic."""

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings)
        tuned, without, names = self.settings.tuned, _left_out(self.settings), Vocabulary()
        rng, explore = self.rng, self.settings.learning
        procedural = FightMemory(tuned("procedural", PROCEDURAL))
        self.dodging = dodging.Dodging(tuned("dodging", dodging.SETTINGS), rng, explore)
        weapons = ContextualEffectiveness(
            GUN_SLOTS,
            own_fire,
            tuned("weapons", SharingSettings()),
            tuned("contexts", ContextSettings()),
            watch="contexts" not in without,
            spread=True,
        )
        enemy_guns = EnemyGuns()
        self.guns = SharedChoice(weapons, names.guns, rng, explore=explore, hearsay=enemy_guns)
        self.items = ItemKnowledge(names.items, self.guns, tuned("items", ItemSettings()))
        detections = Detections(weapons, self, self.guns.refresh)
        self.returns = ReturnTimes(names.items)
        semantic: dict[Part, Listener] = {
            "enemy_fire": enemy_guns,
            "weapons": self.guns,
            "items": self.items,
        }
        fed = [listener for part, listener in semantic.items() if part not in without]
        self.episodes = Episodes(names, tuned("episodic", DEFAULT.episodic), fed)
        self._whereabouts = None if "recall" in without else Whereabouts(self.episodes)
        fighting = Fighting(procedural, rng, explore)
        self.roles = roles.LearnedRoles(tuned("roles", roles.SETTINGS), rng, explore)
        tactics = PlusTactics(
            self.expect,
            nearest_item
            if "items" in without
            else Errands(self.items, self.returns, explore, tuned("planner", PlannerSettings())).choose,
            always_collect if "procedural" in without else fighting.choose,
            None if "procedural" in without else self.dodging,
            self.guns,
        )
        self.tactics = roles.RoleTactics(tactics, self.roles.choose)
        self.gun_choice = TableChoice() if "semantic" in without else self.guns
        parts: list[tuple[Part, Learner]] = [
            ("procedural", procedural),
            ("procedural", fighting),
            ("procedural", self.dodging),
            ("procedural", self.roles),
            ("weapons", self.guns),
            ("enemy_fire", enemy_guns),
            ("episodic", self.episodes),
            ("items", self.items),
            ("items", self.returns),
        ]
        self.learners = [*(LeftOut(each) if part in without else each for part, each in parts), detections, names]

    def expect(self, tick: Tick) -> Expectation | None:
        """Where a hidden enemy will appear. It is asked on every tick."""
        return self._whereabouts.expect(tick) if self._whereabouts else None

    @classmethod
    def setting_keys(cls, settings: Settings) -> list[Key]:
        keys = [
            *memory_keys("procedural", PROCEDURAL),
            *memory_keys("dodging", dodging.SETTINGS, ["discount"]),
            *memory_keys("roles", roles.SETTINGS),
            *memory_keys("episodic", DEFAULT.episodic, ["retrieval", "vigilance"]),
            *memory_keys("weapons", SharingSettings()),
            *memory_keys("contexts", ContextSettings()),
            *memory_keys("items", ItemSettings()),
            *memory_keys("planner", PlannerSettings()),
        ]
        pointless = tuple(start for part in _left_out(settings) for start in _POINTLESS_WITHOUT.get(part, ()))
        return [own_key("without"), *(key for key in keys if not key.name.startswith(pointless))]
