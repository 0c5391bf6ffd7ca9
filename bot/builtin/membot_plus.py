"""membot++, which is a list of parts: each of them learned, scripted or a researcher's own."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from bot.base import BotError
from bot.body.evading import EVADE
from bot.body.item_planner import ItemGoal, ItemPlanner, PlannerSettings
from bot.builtin import scripted_parts as scripted
from bot.builtin.composed import ComposedBot, memory_keys, own_key
from bot.builtin.paper import DEFAULT
from bot.decision import AnyBehaviour, Behaviour, Decision, Why
from bot.keys import Key, SettingError
from bot.learning import parts as protocols
from bot.learning.episodic.episodes import Episodes
from bot.learning.episodic.numbering import Vocabulary
from bot.learning.episodic.whereabouts import Whereabouts
from bot.learning.guns import learned as guns
from bot.learning.items.worths import ItemSettings, LearnedItems
from bot.learning.parts import Carried, Expectation, Learner
from bot.learning.procedural import dodging, fighting, roles
from bot.settings import PART_NAMES, NamedPart, Settings
from bot.tick import Tick

Factory = Callable[["MemBotPlusPlus"], Any]


class _Kind(NamedTuple):
    """All that membot++ knows of one of its parts."""

    protocol: type
    learned: Factory
    script: Factory
    left_out_by: tuple[str, ...]  # the values of `without` that put the script in its place
    memories: tuple[str, ...]  # the learned version's


def _item_settings(bot: "MemBotPlusPlus") -> ItemSettings:
    return bot.settings.tuned("items", ItemSettings())


_KINDS = {  # in the order in which they are made, so that a part may use the earlier ones
    "enemy": _Kind(
        protocols.Enemy, lambda bot: Whereabouts(bot.episodes), scripted.ScriptedEnemy, ("recall", "episodic"), ()
    ),
    "guns": _Kind(
        protocols.Guns,
        lambda bot: guns.GunsInContext(bot, bot.episodes.names.guns),
        scripted.ScriptedGuns,
        ("weapons", "semantic", "episodic"),
        ("weapons",),
    ),
    "items": _Kind(
        protocols.Items,
        lambda bot: LearnedItems(bot.episodes.names.items, bot.guns, _item_settings(bot)),
        scripted.ScriptedItems,
        ("items", "semantic", "episodic"),
        ("item gains", "amplifier", "item returns", "item contexts"),
    ),
    "fighting": _Kind(
        protocols.Fighting,
        lambda bot: fighting.LearnedFighting(bot, _item_settings(bot).prospect_seconds),
        scripted.ScriptedFighting,
        ("procedural",),
        ("procedural",),
    ),
    "dodging": _Kind(
        protocols.Dodging, dodging.LearnedDodging, scripted.ScriptedDodging, ("procedural",), ("dodging",)
    ),
    "roles": _Kind(protocols.Roles, roles.LearnedRoles, scripted.ScriptedRoles, ("procedural",), ("roles",)),
}
_NOT_IN_A_FIGHT = Why("It is not in a fight.")


class MemBotPlusPlus(ComposedBot):
    """Fights and dodges by procedural memory, expects the enemy by episodic, and picks guns and items by semantic.

    `parts` gives a class, or any function of the bot, for some of `fighting`, `dodging`, `roles`, `guns`, `items` and
    `enemy`. The others are learned or scripted, as `settings` say. `bot.learning.parts` has each part's protocol.
    """

    episodes: Episodes
    enemy: protocols.Enemy
    guns: protocols.Guns
    items: protocols.Items
    fighting: protocols.Fighting
    dodging: protocols.Dodging
    roles: protocols.Roles

    def __init__(
        self, seed: int = 0, settings: Settings | None = None, parts: Mapping[str, Factory] | None = None
    ) -> None:
        super().__init__(seed, settings)
        if unknown := sorted(set(parts or ()) - set(_KINDS)):
            raise SettingError(f"membot++ has no part {unknown[0]!r}; its parts are {', '.join(PART_NAMES)}")
        names = Vocabulary()
        self.episodes = Episodes(names, self.settings.tuned("episodic", DEFAULT.episodic))
        learners: list[Learner] = []
        for name, kind in _KINDS.items():
            part = _checked(name, ((parts or {}).get(name) or _factory(name, self.settings))(self))
            setattr(self, name, part)
            learners += [part] if isinstance(part, Learner) else []
            learners.append(Carried([each for each in kind.memories if each not in getattr(part, "memories", ())]))
        self.episodes.memory.semantic += [each for each in learners if isinstance(each, protocols.Semantic)]
        episodes = Carried(["episodic"]) if "episodic" in self.settings.without else self.episodes
        self.learners = [*learners, episodes, names]
        self.planner = ItemPlanner(self.items, self.settings.tuned("planner", PlannerSettings()))
        self._goal, self._about_goal = ItemGoal(), Why()

    def compose(self, tick: Tick) -> Decision:
        """Evades a projectile; or else plays its role; or else weighs a fight against its item; or else collects."""
        expected = self.enemy.expect(tick)
        face = expected.place if expected else None
        goal = self.planner.choose(tick, tick.enemy.location if tick.enemy else face)
        role, role_why = self.roles.role(tick) if tick.flags else (roles.FIGHT, _NOT_IN_A_FIGHT)
        behaviour: AnyBehaviour
        if why := self.dodging.dodge(tick):
            behaviour = EVADE
        elif role != roles.FIGHT:
            behaviour, why = role, role_why
        elif tick.threatened:
            behaviour, why = self.fighting.fight(tick, goal)
        else:
            behaviour, why = Behaviour.COLLECT_ITEMS if goal.item else Behaviour.RUN_AROUND, _NOT_IN_A_FIGHT
        selection, aim = self.guns.choose_gun(tick, expected)
        why = selection.explain(self._explained(why, tick, behaviour, goal, expected))
        return Decision(
            behaviour, selection.gun, why, item=goal.item if role == roles.FIGHT else None, face=face, aim=aim
        )

    def _explained(
        self, why: Why, tick: Tick, behaviour: AnyBehaviour, goal: ItemGoal, expected: Expectation | None
    ) -> Why:
        """Returns the reasons for a behaviour, with a line for the item and one for where the enemy is expected."""
        if goal is not self._goal:
            self._goal, self._about_goal = goal, Why(self._reason_for(goal, tick), timers=self.planner.timers())
        rule, timers = why.rule, self._about_goal.timers
        if behaviour is Behaviour.COLLECT_ITEMS and goal.item:
            rule += f"\nItem: {self._about_goal.rule}"
        if expected is None:
            return Why(rule, why.value, why.exploring, timers=timers)
        place, episode, time, reason = expected.place, expected.episode, expected.episode_time, expected.reason
        if reason or episode is not None:
            rule += f"\nEnemy: {reason or f'It expects the enemy as in episode {episode}.'}"
        return Why(rule, why.value, why.exploring, episode=episode, expects=place, timers=timers, episode_time=time)

    def _reason_for(self, goal: ItemGoal, tick: Tick) -> str:
        if goal.item is None:
            return ""
        if not goal.rate:
            return f"No item is worth a trip, so it takes the nearest useful one, the {goal.item.pickup.label}."
        fact = self.items.describe(goal.item, tick)
        item = f"{goal.item.pickup.label}, which {fact}" if fact else goal.item.pickup.label
        return f"The trip worth the most per second is to the {item}."

    @classmethod
    def setting_keys(cls, settings: Settings) -> list[Key]:
        contexts = [] if "contexts" in settings.without else memory_keys("contexts", guns.CONTEXTS)
        item_keys = memory_keys("items", ItemSettings())
        of_learned = {
            "fighting": [*memory_keys("procedural", fighting.SETTINGS), item_keys.pop()],
            "dodging": memory_keys("dodging", dodging.SETTINGS, dodging.UNUSED),
            "roles": memory_keys("roles", roles.SETTINGS),
            "guns": [*memory_keys("weapons", guns.SETTINGS), *contexts],
            "items": item_keys,
        }
        keys = [own_key("without"), *map(own_key, PART_NAMES)]
        keys += [key for name, each in of_learned.items() if _is_learned(name, settings) for key in each]
        if "episodic" not in settings.without:
            keys += memory_keys("episodic", DEFAULT.episodic, ["retrieval", "vigilance"])
        return keys + memory_keys("planner", PlannerSettings())


def _is_learned(name: str, settings: Settings) -> bool:
    return getattr(settings, name).lower() == "learned" and not set(settings.without) & set(_KINDS[name].left_out_by)


def _factory(name: str, settings: Settings) -> Factory:
    text = getattr(settings, name)
    if isinstance(text, NamedPart):
        return text.factory
    if text.lower() not in ("learned", "script"):
        raise SettingError(f"{name}: choose learned, script or file.py:Class, not {text!r}")
    return _KINDS[name].learned if _is_learned(name, settings) else _KINDS[name].script


def _checked(name: str, part: object) -> object:
    """Returns the part, or raises BotError if it lacks a method of its protocol or would never be given events."""
    protocol, title = _KINDS[name].protocol, type(part).__name__
    for method in dir(protocol):
        if not method.startswith("_") and not callable(getattr(part, method, None)):
            raise BotError(f"{title} cannot be the part `{name}`, since it has no method `{method}`.")
    if hasattr(part, "learn") and not isinstance(part, Learner):
        raise BotError(f"{title} has a method `learn`, which is called only if it extends membot.Part.")
    return part
