"""This module defines membot++, a bot of six parts. Each part may be learned, scripted or written by the user."""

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
from bot.learning.episodic.prediction import LearnedEnemy
from bot.learning.guns import learned as guns
from bot.learning.items.worths import ItemSettings, LearnedItems
from bot.learning.parts import Expectation, Learner, UnusedMemories
from bot.learning.procedural import dodging, fighting, roles
from bot.settings import PART_NAMES, NamedPart, Settings
from bot.tick import Tick

Factory = Callable[["MemBotPlusPlus"], Any]


class _Kind(NamedTuple):
    """A `_Kind` describes one of the six parts: its protocol, and how to make its learned and scripted versions."""

    protocol: type
    learned: Factory
    script: Factory
    left_out_by: tuple[str, ...]  # the values of `without` that put the script in its place
    memories: tuple[str, ...]  # the names under which the learned version's memories are saved


def _item_settings(bot: "MemBotPlusPlus") -> ItemSettings:
    return bot.settings.tuned("items", ItemSettings())


_KINDS = {  # in the order in which they are made, so that a part may use the earlier ones
    "enemy": _Kind(
        protocols.Enemy, lambda bot: LearnedEnemy(bot.episodes), scripted.ScriptedEnemy, ("recall", "episodic"), ()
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
    """This learner uses its three memories to fight, dodge, choose guns and items, and predict the enemy.

    It is the bot `membot++`, which extends the paper's design. Procedural memory chooses its behaviour in a fight, when
    to dodge, and its role in capture the flag. Semantic memory chooses its gun and aim, and values items. Episodic
    memory predicts where a hidden enemy will appear.

    Each of those six choices is made by one part, which you can replace by any object with the methods of the part's
    protocol. Extend `Part` if yours learns. The parts are made in the order `enemy`, `guns`, `items`, `fighting`,
    `dodging`, `roles`, so a part's constructor may use the earlier ones.

    Args:
        seed: The seed of the bot's random number generator.
        settings: The bot's settings, which say whether each part is learned or scripted. By default all are learned.
        parts: Your own parts by name, as in `{"guns": MyGuns}`. Each is a class or function that is called with the bot
            and returns the part. These take precedence over `settings`.

    Attributes:
        episodes: The bot's episodic memory, which any part may query.
        enemy: The part that predicts where a hidden enemy will appear.
        guns: The part that chooses the gun and the aim.
        items: The part that says what items are worth and when they return.
        fighting: The part that chooses the behaviour in a fight.
        dodging: The part that decides when to evade a projectile.
        roles: The part that chooses the role in capture the flag.
        planner: The item planner, which chooses the next item from what `items` says. It learns nothing.

    Raises:
        SettingError: `parts` or `settings` names a part that does not exist.
        BotError: A part lacks a method of its protocol, or is written to learn but does not extend `Part`, or has
            only one of the two methods of `Semantic`.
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
            # A loaded file may hold the memories of the learned version, which must survive the next save.
            learners.append(
                UnusedMemories([each for each in kind.memories if each not in getattr(part, "memories", ())])
            )
        self.episodes.memory.semantic += [each for each in learners if isinstance(each, protocols.Semantic)]
        episodes = UnusedMemories(["episodic"]) if "episodic" in self.settings.without else self.episodes
        self.learners = [*learners, episodes, names]
        self.planner = ItemPlanner(self.items, self.settings.tuned("planner", PlannerSettings()))
        self._goal, self._about_goal = ItemGoal(), Why()

    def compose(self, tick: Tick) -> Decision:
        """Ask the parts about this `tick`, and combine their answers into one decision.

        The first of these that applies gives the behaviour:

        1. If `dodging` says so, the bot evades a projectile.
        2. If `roles` gives a flag behaviour, the bot follows it.
        3. If the bot is in a fight (`tick.threatened`), `fighting` chooses.
        4. Otherwise the bot collects the planner's item, or runs around if there is none.

        In every case, `guns` chooses the gun and the aim, and the bot faces the place that `enemy` predicts.
        """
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
        """Return the reasons for a behaviour, with a line for the item and one for where the enemy is expected."""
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
        """Return a sentence that says why the planner chose its item, or an empty text if it chose none."""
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
        *item_keys, prospect_key = memory_keys("items", ItemSettings())  # `fighting` uses `items.prospect_seconds`
        of_learned = {
            "fighting": [*memory_keys("procedural", fighting.SETTINGS), prospect_key],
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
    """Return whether the settings ask for the learned version of a part, and leave it the memories that it needs."""
    return getattr(settings, name).lower() == "learned" and not set(settings.without) & set(_KINDS[name].left_out_by)


def _factory(name: str, settings: Settings) -> Factory:
    """Return the class or function that makes the version of a part that the settings ask for."""
    text = getattr(settings, name)
    if isinstance(text, NamedPart):
        return text.factory
    if text.lower() not in ("learned", "script"):
        raise SettingError(f"{name}: choose learned, script or file.py:Class, not {text!r}")
    return _KINDS[name].learned if _is_learned(name, settings) else _KINDS[name].script


def _checked(name: str, part: object) -> object:
    """Return the part, or raise BotError if it lacks a method of its protocol, or would silently not learn or save."""
    protocol, title = _KINDS[name].protocol, type(part).__name__
    for method in dir(protocol):
        if not method.startswith("_") and not callable(getattr(part, method, None)):
            raise BotError(f"{title} cannot be the part `{name}`, since it has no method `{method}`.")
    for member in "learn", "observe", "end_episode", "memories":
        if hasattr(part, member) and not isinstance(part, Learner):
            raise BotError(f"{title} has `{member}`, which is used only if it extends membot.Part.")
    if hasattr(part, "observe") != hasattr(part, "end_episode"):
        raise BotError(f"{title} needs both `observe` and `end_episode` to have episodes played back to it.")
    return part
