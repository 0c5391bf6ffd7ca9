"""A player whose decisions come from outside: it holds a tick back until an agent has answered it."""

from collections.abc import Sequence
from dataclasses import replace

from bot import Behaviour, Bot, Decision, Event, Gun, Player, Settings, Tick, Why
from bot.body.gun_choice import RandomChoice
from bot.learning.state import StateCoding
from bot.learning.tactics import RandomTactics
from gamebots_client import Command, encode


class _Timer(RandomTactics):
    """Tells when MemBot's own tactics would choose again."""

    def due(self, tick: Tick) -> bool:
        self._due = False
        self.choose(tick)
        return self._due

    def _choose_anew(self, tick: Tick, allowed: tuple[Behaviour, ...]) -> tuple[Behaviour, Why]:
        self._due = True
        return allowed[0], Why()


class _Puppet(Bot):
    """Does as it was last told, and adds up what comes of it."""

    def __init__(self, seed: int, settings: Settings) -> None:
        super().__init__(seed, replace(settings, learning=True))
        self.behaviour = Behaviour.RUN_AROUND
        self.gun: Gun | None = None  # None leaves it to AdvanceBot's table
        self.reward = self.seconds = 0.0
        self._by_chance = RandomChoice(self.rng)

    def decide(self, tick: Tick) -> Decision:
        if self.gun is None or self.gun in tick.guns:
            return Decision(self.behaviour, self.gun)
        # Not the table, or an agent could borrow its knowledge by asking for a gun that it lacks.
        return Decision(self.behaviour, self._by_chance.choose(tick)[0])

    def learn(self, event: Event) -> None:
        self.reward += event.reward
        self.seconds += event.seconds


class Seat(Player):
    """While it is `waiting` it keeps its lines unread, so that an answer acts on the very tick that was observed."""

    tick: Tick
    """The latest, even if the bot has died since."""

    def __init__(self, name: str, seed: int, settings: Settings, password: str | None = None) -> None:
        self._puppet = _Puppet(seed, settings)
        super().__init__(self._puppet, name, password)
        self.waiting = False
        self.rewarded = 0  # how many of `outcomes` the reward has caught up with; a kill's comes with the next batch
        self._held: Tick | None = None
        self._unread: list[str] = []
        self._timer = _Timer(StateCoding(), self.bot.rng)
        self._outcomes_at_answer = 0

    @property
    def alive(self) -> bool:
        return self.working_memory.tick is not None

    def answer(self, behaviour: Behaviour, gun: Gun | None) -> None:
        """Takes effect on the tick that is held, or else on the next."""
        self._puppet.behaviour, self._puppet.gun = behaviour, gun
        self.carry_on()

    def carry_on(self) -> None:
        """Answers as it last did."""
        self.waiting, self._outcomes_at_answer = False, len(self.outcomes)
        self._timer = _Timer(StateCoding(), self.bot.rng)
        self._timer.due(self.tick)

    def collect(self) -> tuple[float, float]:
        """The reward and the game seconds since the last call."""
        puppet = self._puppet
        earned = puppet.reward, puppet.seconds
        puppet.reward = puppet.seconds = 0.0
        return earned

    def receive(self, lines: Sequence[str]) -> list[str]:
        self._unread += lines
        if self.waiting:
            return []
        replies = []
        if self._held:
            replies, self._held = [encode(order) for order in super()._act(self._held)], None
        unread = self._unread
        # The newest batch may need an answer before what follows it is read.
        end = next((count for count in range(len(unread), 0, -1) if unread[count - 1].startswith("END ")), 0)
        if end:
            replies += super().receive(unread[:end])
            del unread[:end]
        if unread and not self.waiting:
            replies += super().receive(unread)
            unread.clear()
        return replies

    def _learn(self, event: Event | None) -> None:
        super()._learn(event)
        if tick := self.working_memory.tick:
            self.tick = tick
        self.rewarded = len(self.outcomes)

    def _act(self, tick: Tick) -> Sequence[Command]:
        if len(self.outcomes) > self._outcomes_at_answer or self._timer.due(tick):
            self.waiting, self._held = True, tick
            return ()
        return super()._act(tick)
