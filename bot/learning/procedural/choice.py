"""This module implements a choice among any options that is learned from rewards, and can say why it was made."""

import operator
import random
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from bot.base import BotError
from bot.decision import Why
from bot.knowledge import Entries, Rule
from bot.learning.parts import Learner
from bot.learning.procedural.policy import policy_of
from bot.learning.procedural.rewards import Reward
from bot.learning.state import Measure, State, StateCoding
from bot.learning.steps import Step, Steps, Timer
from bot.tick import Event, Tick
from memory import Choice, Evidence, FalconSettings, Memory, ReplayFalcon, ReplaySettings, TDFalcon
from memory import State as SavedState

_ROUNDING = 1e-9


class LearnedChoice(Learner):
    """A `LearnedChoice` learns which of some options to take, by Q-learning in a fusion ART memory.

    Call `choose` on each tick at which the choice matters, and list the object among the bot's `learners`. The reward
    of each event then goes to the option that was in force.

    Args:
        name: The name under which the memory is saved.
        coding: The features that the memory sees, and the options among which it chooses.
        reward: A function that returns the reward for an event, or a `Reward`, which also says how to discount it.
        rng: The random generator for exploring, which is usually the bot's `rng`.
        settings: The memory's settings. With `FalconSettings` it is a `TDFalcon`, and otherwise a `ReplayFalcon`.
        older: A coding with other features. It is used for a memory file or a replacement memory that was made with
            those.
    """

    def __init__(
        self,
        name: str,
        coding: StateCoding,
        reward: Reward | Callable[[Event], float],
        rng: random.Random,
        settings: FalconSettings | ReplaySettings | None = None,
        older: StateCoding | None = None,
    ) -> None:
        self.name, self.rng = name, rng
        self._codings = [coding, older] if older else [coding]
        self._by_names = {tuple(each.feature_names): each for each in reversed(self._codings)}
        self._reward = reward = reward if isinstance(reward, Reward) else Reward(reward)
        self.memory: TDFalcon | ReplayFalcon
        if isinstance(settings, FalconSettings):
            self.memory = TDFalcon(coding.feature_names, coding.behaviour_names, settings)
        else:
            self.memory = _AnyCoding(self._codings, settings)
        self._steps, self._timer = Steps(coding, reward.of, reward.final, self._learn_step), Timer(coding)
        self._chosen: tuple[Any, Why] = None, Why()
        self._asked_at: float | None = None

    @property
    def coding(self) -> StateCoding:
        """Return the coding that has the memory's features, which is `older` if the memory was made with that."""
        names = tuple(self.memory.feature_names.definitions or ())
        return self._by_names.get(names, self._codings[0])

    @property
    def memories(self) -> Mapping[str, Memory]:
        return {self.name: self.memory}

    def replace(self, name: str, memory: Memory) -> None:
        if not isinstance(memory, TDFalcon | ReplayFalcon):
            raise BotError(
                f"The {name!r} memory can be replaced only by a TDFalcon or a ReplayFalcon. Give yours another name."
            )
        coding = next((each for each in self._codings if len(each.features) == memory.feature_names.size), self.coding)
        try:
            memory.name(coding.feature_names, coding.behaviour_names)
        except ValueError as error:
            raise BotError(f"This {type(memory).__name__} cannot replace the {name!r} memory: {error}.") from None
        self.memory = memory

    def choose(self, tick: Tick) -> tuple[Any, Why]:
        """Return the option to take on this `tick`, and the reasons for it.

        The memory is asked as each step begins. Its choice is kept until the step ends.
        """
        if self._timer.due(tick, self._chosen[0]):
            self._chosen = self.choose_now(tick, self.rng)
        self._asked_at = tick.time
        return self._chosen

    def choose_now(
        self,
        tick: Tick,
        rng: random.Random,
        allowed: Sequence[Hashable] | None = None,
        bonus: Mapping[Any, float] | None = None,
    ) -> tuple[Any, Why]:
        """Ask the memory now, whether or not a step begins, and return its option and the reasons for it.

        Args:
            tick: The tick from which the features are read.
            rng: The random generator for exploring.
            allowed: The options to choose from. By default they are those that the coding allows.
            bonus: An amount for some of the options, which is added to their values for this choice alone.
        """
        coding = self.coding
        cue, actions = coding.cue(tick), coding.numbers(allowed or coding.allowed(tick))
        bonuses = [bonus.get(option, 0.0) for option in coding.behaviours] if bonus else None
        choice = self.memory.choose(cue, rng, actions, explore=self.exploring, bonus=bonuses)
        return coding.behaviours[choice.action], self._why(cue, choice)

    def _why(self, cue: State, choice: Choice) -> Why:
        """Describe the rule that won for the chosen option, and the coarse category from which it borrows most."""
        fine, coarse = self.memory.grounds(cue, choice)
        exploring = choice.explored and self.exploring
        if (rule := fine or coarse) is None:
            by_chance = ", so it chooses by chance" if choice.explored else ""
            return Why(f"No rule covers this state yet{by_chance}.", exploring=exploring)
        evidence = f"It learned this from {rule.visits} step{'s' * (rule.visits != 1)}"
        if fine and coarse and coarse.visits > fine.visits:
            condition = self._condition(coarse, cue)
            states = "in any state" if condition == "anything" else f"under a broader rule ({condition})"
            evidence += f", and borrows from {coarse.visits} {states}"
        action = self.coding.behaviour_names[choice.action]
        text = f"IF {self._condition(rule, cue)} THEN {action}\nEvidence: {evidence}."
        # A choice is kept for some ticks, in which the measures may leave the rule's range.
        features = zip(self.coding.features, cue, strict=True)
        if measures := [each.describe(value, value, "was") for each, value in features if isinstance(each, Measure)]:
            text += f"\nState: When it chose, {' and '.join(measures)}."
        return Why(text, round(choice.value, 3), exploring)

    def _condition(self, rule: Evidence, cue: State) -> str:
        """Return a category's range in words, marked with "nearly" if it resonated with a state outside that range."""
        inside = max(*map(operator.sub, rule.low, cue), *map(operator.sub, cue, rule.high)) <= _ROUNDING
        return f"{'' if inside else 'nearly: '}{self.coding.describe(rule.low, rule.high)}"

    def taken(self, event: Event) -> Any:
        """Return the option that was in force during `event`, or None if there was none.

        Override this to learn from what other bots did too.
        """
        return self._chosen[0] if self._asked_at == event.before.time else None

    def learn(self, event: Event) -> None:
        self._steps.add(event, self.taken(event))
        if event.ends_episode:
            self.memory.end_trial()

    def _learn_step(self, step: Step, following: Tick | None) -> None:
        memory, coding = self.memory, self.coding
        cue, action = coding.cue(step.start), coding.behaviours.index(step.behaviour)
        if following is None:
            memory.learn(cue, action, step.gain, None)
            return
        discount = memory.settings.discount**step.seconds if self._reward.by_the_second else None
        next_cue, allowed = coding.cue(following), coding.numbers(coding.allowed(following))
        memory.learn(cue, action, step.gain, next_cue, allowed=allowed, discount=discount)

    def knowledge(self) -> Entries:
        """Return the rules, as in the paper's Table I with the most visited first, and the policy that they make."""
        coding, rules = self.coding, sorted(self.memory.rules(), key=lambda rule: -rule.visits)
        names = coding.behaviour_names
        listed = [Rule(coding.describe(r.low, r.high), names[r.action], round(r.value, 3), r.visits) for r in rules]
        return {"rules": listed, "policy": policy_of(self.memory, coding, rules)}


class Procedural(LearnedChoice):
    """`Procedural` learns which behaviour to take. It needs only events, so it can also learn from another bot."""

    def __init__(
        self,
        coding: StateCoding,
        settings: FalconSettings | ReplaySettings,
        reward: Reward,
        older: StateCoding | None = None,
    ) -> None:
        super().__init__(
            "procedural", coding, reward, random.Random(0), settings, older
        )  # the tactics pass their own rng

    def taken(self, event: Event) -> Any:
        return event.behaviour


class _AnyCoding(ReplayFalcon):
    """This `ReplayFalcon` takes on the features of whichever coding a saved state was made with."""

    def __init__(self, codings: Sequence[StateCoding], settings: ReplaySettings | None) -> None:
        super().__init__(codings[0].feature_names, codings[0].behaviour_names, settings, coarse=codings[0].coarse_names)
        self._codings = codings

    def restore(self, state: SavedState) -> None:
        names = state.get("features") if isinstance(state, dict) else None
        fitting = (
            each for each in self._codings if isinstance(names, dict) and names.keys() <= each.feature_names.keys()
        )
        coding = next(fitting, self._codings[0])
        twin = ReplayFalcon(coding.feature_names, coding.behaviour_names, self.settings, coarse=coding.coarse_names)
        twin.restore(state)
        vars(self).update(vars(twin))
