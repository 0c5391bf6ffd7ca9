"""This module learns whether to engage, to escape or to collect an item in a fight."""

import math

from bot.base import Bot
from bot.body.item_planner import ItemGoal
from bot.decision import AnyBehaviour, Behaviour, Why
from bot.knowledge import Entries, Policy
from bot.learning.procedural.choice import LearnedChoice
from bot.learning.procedural.rewards import exchange
from bot.learning.state import ARMED, DISTANCE, LIFE, THREATENED, FightCoding
from bot.tick import Event, Tick
from memory import ReplaySettings

SETTINGS = ReplaySettings(discount=0.6, borrow=80, exploration=0.15, steps=1024, replay_every=24, batch=32)
COLLECT = Behaviour.COLLECT_ITEMS


class RawFightCoding(FightCoding):
    """`RawFightCoding` adds two raw numbers to the state of a fight: health with armour, and the enemy's distance."""

    unwatched = (LIFE, DISTANCE)
    coarse = (THREATENED, ARMED, LIFE, DISTANCE)


class LearnedFighting(LearnedChoice):
    """`LearnedFighting` learns the Q-values of engaging, escaping and collecting.

    The reward is mainly the damage dealt less the damage taken. What the item planner's goal is worth is learned far
    sooner by semantic memory, so it is added to the value of collecting. That bonus is the item's worth per second,
    times `prospect_seconds`.
    """

    def __init__(self, bot: Bot, prospect_seconds: float) -> None:
        settings = bot.settings.tuned("procedural", SETTINGS)
        super().__init__("procedural", RawFightCoding(), exchange, bot.rng, settings, older=FightCoding())
        self._prospect_seconds = prospect_seconds
        self._choice: tuple[AnyBehaviour, Why] = Behaviour.ENGAGE, Why()
        self._item: object = None
        self._chosen_at = -math.inf
        self._trial_ended = False

    def fight(self, tick: Tick, goal: ItemGoal) -> tuple[AnyBehaviour, Why]:
        """Return a behaviour and its reasons. The memory is asked again after half a step, or if the goal changes."""
        if goal.item is not self._item or not 0 <= tick.time - self._chosen_at < FightCoding.step_seconds / 2:
            prospect = self._prospect_seconds * goal.rate
            allowed = [each for each in self.coding.allowed(tick) if goal.item or each is not COLLECT]
            behaviour, why = self.choose_now(tick, self.rng, allowed, {COLLECT: prospect} if prospect else None)
            if behaviour is COLLECT and prospect:
                value = why.value or 0.0
                text = f"{why.rule}\nValue: Memory gives {value:.2f} for collecting, and the item adds {prospect:.2f}."
                why = why._replace(rule=text, value=round(value + prospect, 3))
            self._choice, self._item, self._chosen_at = (behaviour, why), goal.item, tick.time
        return self._choice

    def learn(self, event: Event) -> None:
        """Learn from an event. A trial's replay waits for the next event, since the tick of a kill is slow already."""
        if self._trial_ended:
            self.memory.end_trial()
        self._steps.add(event, event.behaviour)
        self._trial_ended = event.ends_episode

    def knowledge(self) -> Entries:
        """Return the rules, and the part of the policy that concerns fights."""
        entries = super().knowledge()
        cases = [case for case in entries["policy"] if isinstance(case, Policy) and case.condition.startswith("in a")]
        return {
            **entries,
            "policy": [Policy(f"{c.condition}, and no item is worth more", c.then, c.visits) for c in cases],
        }
