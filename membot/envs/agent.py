"""This module holds the bot that carries out an agent's actions, and the player that waits for them."""

from collections.abc import Callable, Sequence
from typing import Any

from bot import Bot, Decision, Event, Player, Settings, Tick
from bot.body.gun_choice import RandomChoice
from bot.learning.procedural import all_gains
from bot.learning.steps import Timer
from gamebots_client import Command
from membot.envs.actions import Action
from membot.envs.spaces import Spaces

Reward = Callable[[Event], float]


class ActionBot(Bot):
    """An `ActionBot` repeats the latest action on every tick, and tells when it needs the next.

    The environments and `as_bot` both play through it, which gives them the same timing.
    """

    def __init__(self, seed: int, settings: Settings | None, spaces: Spaces) -> None:
        super().__init__(seed, settings)
        self.spaces = spaces
        self._action: Action | None = None
        self._timer = Timer(spaces.coding)
        self._trials_at_step = 0
        self._by_chance = RandomChoice(self.rng)

    def needs_action(self, tick: Tick) -> bool:
        """Return whether the present step ends with this tick. Call it once for each tick."""
        if self.spaces.observations.requests(tick):
            return False
        return self.trials_ended > self._trials_at_step or self._timer.due(tick)

    def begin_step(self, tick: Tick, action: Action | None = None) -> None:
        """Begin a step with the action that was chosen on `tick`. With no `action`, the last one is kept."""
        self._action, self._trials_at_step = action or self._action, self.trials_ended
        self.end_step()
        self._timer.due(tick)

    def end_step(self) -> None:
        """End the present step, so that the bot needs an action at the next tick, whatever that shows."""
        self._timer = Timer(self.spaces.coding)

    def decide(self, tick: Tick) -> Decision | list[Command]:
        """Return the decision for the latest action, or the commands that the observation still needs."""
        requests = self.spaces.observations.requests(tick)
        if requests or self._action is None:
            return requests
        decision = self.spaces.actions.decision(tick, self._action)
        if decision.gun is None or decision.gun in tick.guns:
            return decision
        # The gun is not loaded, so chance picks another. If the scripts' weapon table picked it, an agent could use
        # that table's knowledge by asking for a gun that it lacks.
        return decision._replace(gun=self._by_chance.select(tick).gun)


class Agent(Player):
    """An `Agent` is the player of a reinforcement-learning agent, whose actions come from outside the match.

    When a step ends, it sets `waiting` and leaves the tick unanswered until `take_action` has been called. It also adds
    up the reward of each step.
    """

    def __init__(
        self,
        name: str,
        seed: int,
        settings: Settings,
        spaces: Spaces,
        reward: Reward = all_gains,
        password: str | None = None,
        team: int | None = None,
    ) -> None:
        self._spaces, self._action_bot = spaces, ActionBot(seed, settings, spaces)
        super().__init__(self._action_bot, name, password, hold=self._needs_action, team=team)
        self.listeners.append(self._add_reward)
        self.waiting = False
        self._reward_of, self._rewarded_outcomes = reward, 0
        self._reward = self._seconds = 0.0
        self._earlier_tick: Tick | None = None

    @property
    def last_tick(self) -> Tick:
        """This is the latest tick, even if the agent has died since."""
        tick = self.tick or self._earlier_tick
        assert tick, "there is no episode before the first tick"
        return tick

    @property
    def ready(self) -> bool:
        """This is true if the agent is alive, and its tick has all that an observation needs."""
        return self.tick is not None and not self._spaces.observations.requests(self.tick)

    @property
    def rewarded(self) -> bool:
        """This is true if the reward includes every outcome so far. A kill is rewarded only with the next batch."""
        return self.tick is None or self._rewarded_outcomes == len(self.outcomes)

    def take_action(self, action: Action | None = None) -> None:
        """Begin a step with this action, or with the last one. It applies to the held tick, or else to the next."""
        self.waiting = False
        self._action_bot.begin_step(self.last_tick, action)

    def end_step(self) -> None:
        """Make the agent wait for an action at its next tick, whatever that shows."""
        self._action_bot.end_step()

    def collect(self) -> tuple[float, float]:
        """Return the reward and the game seconds since the last call, and start counting again."""
        earned = self._reward, self._seconds
        self._reward = self._seconds = 0.0
        return earned

    def look(self) -> tuple[Any, dict[str, Any]]:
        """Return the observation of the latest tick, and an info dictionary with its action mask."""
        spaces, tick = self._spaces, self.last_tick
        return spaces.observations.observe(tick), {"action_mask": spaces.actions.mask(tick)}

    def result(self, outcome: int, broken_off: str) -> tuple[Any, float, dict[str, Any]]:
        """Return the observation, reward and info of the step that has just ended."""
        observation, info = self.look()
        reward, info["seconds"] = self.collect()
        info["outcome"] = outcome
        if broken_off:
            info["truncated_because"] = broken_off
        return observation, reward, info

    def receive(self, lines: Sequence[str]) -> list[str]:
        """Return the commands for a held tick that now has its action, and those that answer the new lines."""
        if self.held and not self.waiting:
            return self.act(self.held) + super().receive(lines)
        return super().receive(lines)

    def _needs_action(self, tick: Tick) -> bool:
        self._rewarded_outcomes = len(self.outcomes)
        self.waiting = self._action_bot.needs_action(tick)
        return self.waiting

    def _add_reward(self, event: Event) -> None:
        self._reward += self._reward_of(event)
        self._seconds += event.seconds
        self._earlier_tick, self._rewarded_outcomes = event.before, len(self.outcomes)
