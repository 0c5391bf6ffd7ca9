"""A bot's procedural memory: the value of each behaviour in each state, learned by replay or by TD-FALCON."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from bot.base import BotError
from bot.decision import AnyBehaviour, Why
from bot.knowledge import Entries, Rule
from bot.learning.parts import Learner
from bot.learning.state import State, StateCoding
from bot.learning.steps import Step, Steps
from bot.tick import FULL_HEALTH, NEW_WEAPON_REWARD, Event, Tick
from memory import Choice, FalconSettings, Memory, TDFalcon
from memory.procedural import ReplayFalcon, ReplaySettings

_OUTCOME_IN_EXCHANGE = 0.3


def _ends_episode(event: Event) -> bool:
    return event.ends_episode


def died(event: Event) -> bool:
    return event.died


class Reward(NamedTuple):
    """What an event is worth, whether the discount is for a second or for a step, and after which nothing counts."""

    of: Callable[[Event], float]
    by_the_second: bool = True
    final: Callable[[Event], bool] = _ends_episode


def all_gains(event: Event) -> float:
    return event.reward


def gains_but_outcome(event: Event) -> float:
    """A hundredth for each point of damage, health or armour, and one for a new weapon, whichever it is.

    A kill or a death follows from damage, so it would add little but noise. A weapon serves long after the discount
    has run out, so it is paid for at once.
    """
    return event.reward - event.outcome + (1 - NEW_WEAPON_REWARD) * event.new_weapon


def kills(event: Event) -> float:
    """The paper's reward."""
    return float(event.outcome > 0)


def exchange(event: Event) -> float:
    """The reward for the fight alone. What items are worth is left to semantic memory, which learns it sooner."""
    return _OUTCOME_IN_EXCHANGE * event.outcome + (event.dealt - event.taken - event.absorbed) / FULL_HEALTH


class Procedural(Learner):
    """It learns from events alone, so it can learn as well from what another bot did."""

    def __init__(self, coding: StateCoding, settings: FalconSettings | ReplaySettings, reward: Reward) -> None:
        self.coding = coding
        names = coding.feature_names, coding.behaviour_names
        self.memory: TDFalcon | ReplayFalcon
        if isinstance(settings, ReplaySettings):
            self.memory = ReplayFalcon(*names, settings, coarse=coding.coarse_names)
        else:
            self.memory = TDFalcon(*names, settings)
        self._reward = reward
        self._actions: dict[tuple[AnyBehaviour, ...], list[int]] = {}
        self._described: dict[tuple[State, State], str] = {}
        self._steps = Steps(coding, reward.of, reward.final, self._learn_step)

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {"procedural": self.memory}

    def replace(self, name: str, memory: Memory) -> None:
        if not isinstance(memory, TDFalcon | ReplayFalcon):
            raise BotError(
                f"The {name!r} memory can be replaced only by a TDFalcon or a ReplayFalcon. Give yours another name."
            )
        try:
            memory.name(self.coding.feature_names, self.coding.behaviour_names)
        except ValueError as error:
            raise BotError(f"This {type(memory).__name__} cannot replace the {name!r} memory: {error}.") from None
        self.memory = memory

    def actions(self, tick: Tick) -> list[int]:
        """The memory's numbers for the behaviours that are open."""
        allowed = tuple(self.coding.allowed(tick))
        if (actions := self._actions.get(allowed)) is None:
            actions = self._actions[allowed] = [self.coding.behaviours.index(behaviour) for behaviour in allowed]
        return actions

    def values(self, tick: Tick) -> dict[AnyBehaviour, float]:
        """Of the behaviours that are open."""
        learned, behaviours = self.memory.values(self.coding.cue(tick)), self.coding.behaviours
        return {behaviours[action]: learned[action] for action in self.actions(tick)}

    def why(self, cue: State, choice: Choice) -> Why:
        """The rule behind a choice, and the steps that it and its coarse rule were learned from."""
        fine, coarse = self.memory.grounds(cue, choice)
        if (rule := fine or coarse) is None:
            return Why("chance: no rule covers this yet", exploring=self.exploring)
        describe, evidence = self._describe, f"{rule.visits} step{'s' * (rule.visits > 1)}"
        if fine and coarse and coarse.visits > fine.visits:
            evidence += f"; {coarse.visits} for IF {describe(coarse.low, coarse.high)}"
        text = f"IF {describe(rule.low, rule.high)} THEN {self.coding.behaviours[choice.action].label} ({evidence})"
        return Why(text, round(choice.value, 3), choice.explored and self.exploring)

    def _describe(self, low: State, high: State) -> str:
        if (text := self._described.get((low, high))) is None:  # features have few levels, so there are few ranges
            text = self._described[low, high] = self.coding.describe(low, high)
        return text

    def learn(self, event: Event) -> None:
        self._steps.add(event)
        if event.ends_episode:
            self.memory.end_trial()

    def _learn_step(self, step: Step, following: Tick | None) -> None:
        memory, action = self.memory, self.coding.behaviours.index(step.behaviour)
        cue = self.coding.cue(step.start) if self.coding.unwatched else step.state
        if following is None:
            memory.learn(cue, action, step.gain, None)
            return
        discount = memory.settings.discount**step.seconds if self._reward.by_the_second else None
        next_cue, allowed = self.coding.cue(following), self.actions(following)
        memory.learn(cue, action, step.gain, next_cue, allowed=allowed, discount=discount)

    def knowledge(self) -> Entries:
        """Like the paper's Table I, the best supported first."""
        describe, labels = self.coding.describe, self.coding.behaviour_names
        return {
            "rules": [
                Rule(describe(rule.low, rule.high), labels[rule.action], round(rule.value, 3), rule.visits)
                for rule in sorted(self.memory.rules(), key=lambda rule: -rule.visits)
            ]
        }
