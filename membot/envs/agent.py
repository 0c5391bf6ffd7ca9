"""A player whose decisions come from outside: it holds a tick back until an action has been given for it."""

from collections.abc import Callable, Sequence

from bot import Behaviour, Bot, Decision, Event, Gun, Player, Settings, Tick
from bot.body.gun_choice import RandomChoice
from bot.decision import AnyBehaviour
from bot.learning.procedural import all_gains
from bot.learning.steps import Timer
from mapdata.games import Game
from membot.envs.coding import coding_for

Reward = Callable[[Event], float]


class LastActionBot(Bot):
    """Repeats the agent's last action on every tick."""

    def __init__(self, seed: int, settings: Settings) -> None:
        super().__init__(seed, settings)
        self.behaviour: AnyBehaviour = Behaviour.RUN_AROUND
        self.gun: Gun | None = None  # None leaves it to AdvanceBot's table
        self._by_chance = RandomChoice(self.rng)

    def decide(self, tick: Tick) -> Decision:
        if self.gun is None or self.gun in tick.guns:
            return Decision(self.behaviour, self.gun)
        # Not the table, or an agent could borrow its knowledge by asking for a gun that it lacks.
        return Decision(self.behaviour, self._by_chance.select(tick).gun)


class Agent(Player):
    """It is `waiting` for an action at the moments at which MemBot's learners choose."""

    def __init__(
        self,
        name: str,
        seed: int,
        settings: Settings,
        password: str | None = None,
        team: int | None = None,
        game: Game = "deathmatch",
        reward: Reward = all_gains,
    ) -> None:
        self._action = LastActionBot(seed, settings)
        super().__init__(self._action, name, password, hold=self._needs_action, team=team)
        self.listeners.append(self._add_reward)
        self.waiting = False
        self._reward_of, self._rewarded_outcomes = reward, 0
        self._reward = self._seconds = 0.0
        self._earlier_tick: Tick | None = None
        self._coding = coding_for(game)
        self._timer = Timer(self._coding)
        self._step_outcomes = 0

    @property
    def last_tick(self) -> Tick:
        """The latest, even if the agent has died since."""
        tick = self.tick or self._earlier_tick
        assert tick, "there is no episode before the first tick"
        return tick

    @property
    def rewarded(self) -> bool:
        """Whether the reward has caught up with the outcomes. A kill's comes with the next batch."""
        return self.tick is None or self._rewarded_outcomes == len(self.outcomes)

    def take_action(self, behaviour: AnyBehaviour, gun: Gun | None) -> None:
        """Takes effect on the tick that is held, or else on the next."""
        self._action.behaviour, self._action.gun = behaviour, gun
        self.repeat_action()

    def repeat_action(self) -> None:
        self.waiting, self._step_outcomes = False, len(self.outcomes)
        self.end_step()
        self._timer.due(self.last_tick)  # a step begins here

    def end_step(self) -> None:
        """Has the agent wait at its next tick, whatever that shows."""
        self._timer = Timer(self._coding)

    def collect(self) -> tuple[float, float]:
        """The reward and the game seconds since the last call."""
        earned = self._reward, self._seconds
        self._reward = self._seconds = 0.0
        return earned

    def receive(self, lines: Sequence[str]) -> list[str]:
        answer = self.act(self.held) if self.held and not self.waiting else []
        return answer + super().receive(lines)

    def _needs_action(self, tick: Tick) -> bool:
        self._rewarded_outcomes = len(self.outcomes)
        self.waiting = len(self.outcomes) > self._step_outcomes or self._timer.due(tick)
        return self.waiting

    def _add_reward(self, event: Event) -> None:
        self._reward += self._reward_of(event)
        self._seconds += event.seconds
        self._earlier_tick, self._rewarded_outcomes = event.before, len(self.outcomes)
