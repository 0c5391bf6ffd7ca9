"""Watching a match: wire lines in; ticks, events and outcomes out."""

import sys
from collections.abc import Callable
from functools import lru_cache

from msgspec.structs import replace

from bot.base import Bot
from bot.decision import AnyBehaviour, behaviour_named
from bot.senses.sight import Line
from bot.tick import Event, Tick
from bot.working_memory import WorkingMemory
from gamebots_client import Batch, Export, Message, Session, commands
from gamebots_client import messages as m
from gamebots_client.observer_session import is_built_in, is_person

Observation = Export | Tick | Message | None
CAPTURE = "Capture"
_MAPS_REMEMBERED = 4


class Observer:
    """Follows one player's lines, from the game, the arena or a recording, and never acts.

    The `bot` learns from each event, if its settings allow, and each of `listeners` is given it too. A new greeting
    starts a new connection; the bot and the counts carry on.
    """

    def __init__(self, bot: Bot | None = None, password: str | None = None, init: commands.Init | None = None) -> None:
        self.bot = bot or Bot()
        self.listeners: list[Callable[[Event], None]] = []
        self.session = Session(init or commands.Init(), password)
        self.working_memory = WorkingMemory(Export(), {})
        # For each trial: +1 if the bot's side won it, or -1. A death ends one, or in capture the flag a capture.
        self.outcomes: list[int] = []
        self.causes: list[str] = []  # for each trial, the damage type that ended it, or CAPTURE
        self.dealt = self.taken = 0  # damage to enemies, as HIT reports it, and health lost
        self.kills = self.deaths = self.ticks = 0
        self.last_death: m.Died | None = None  # the latest of `deaths`
        self.deaths_told = 0  # of all players, the bot included
        self.last_death_number = 0  # `deaths_told` as of `last_death`, which puts the players' deaths in order
        self.finished = False  # the server has sent FIN on this connection, or the observed player has left
        self._follows_person = False
        self.learning_from: Event | None = None  # while the bot's `learn` runs
        self._sight_lines = lru_cache(_MAPS_REMEMBERED)(_no_lines)

    @property
    def tick(self) -> Tick | None:
        """The latest, or None while the bot is dead."""
        return self.working_memory.tick

    def observe(self, line: str, late: bool = False) -> Observation:
        """What this line completes: the export, a tick, or a message that stands by itself.

        Nobody decides on a `late` tick, so it leaves its `messages` to the next.
        Until the next call, `session.replies` holds what the handshake would answer.
        """
        session = self.session
        if session.replies:
            session.replies = []
        received = session.receive(line)
        if isinstance(received, Batch):
            if received.me is None:
                return None
            if received.carried:
                self.working_memory.inventory.take_stock(received.carried)
            tick, event = self.working_memory.observe(received, received.me, late)
            self.ticks += 1
            if tick.flags:
                for outcome in self.working_memory.side.captures:
                    self._end_trial(outcome, CAPTURE)
            self._learn(event)
            return tick
        if received is None or type(received) is m.Update:
            return received
        if isinstance(received, Export):
            self.flush()
            layout = received.game.level, tuple(point.location for point in received.nav_points)
            self.working_memory, self.finished = WorkingMemory(received, self._sight_lines(layout)), False
            self.working_memory.enemies.me = session.bot_id  # known so early only on the observer port
            self._follows_person = is_person(session.bot_id)
        else:
            for implied in session.implied:
                self._notice(implied)
            self._notice(received)
        return received

    def hits_are_told(self, tick: Tick) -> bool:
        """Whether HIT reports the damage to this tick's enemy. It does not for a person against the game's own bots."""
        return not (self._follows_person and tick.last_enemy and is_built_in(tick.last_enemy.id))

    def begin_connection(self) -> None:
        """Forgets how far the last connection had come."""
        self.session.reset()
        self.finished = False

    def set_behaviour(self, behaviour: AnyBehaviour | str | None) -> None:
        """Says which behaviour is in force from the latest tick on. It may be given by its label."""
        self.working_memory.behaviour = behaviour_named(behaviour) if isinstance(behaviour, str) else behaviour

    def flush(self) -> None:
        """Ends the event under way. Call it when no more lines will come on this connection."""
        self._learn(self.working_memory.close_event())

    def _notice(self, message: Message) -> None:
        if type(message) is m.Spawned:
            self.flush()  # a life can end with no DIE that counts, as in a restart
        memory = self.working_memory
        fight = memory.notice(message)
        if outcome := memory.team_outcome(message) if memory.side.playing else fight:
            self._end_trial(outcome, message.damage_type or "" if isinstance(message, m.Killed | m.Died) else "")
        self.deaths_told += type(message) is m.Killed or type(message) is m.Died
        if fight:
            self.kills += fight > 0
            if isinstance(message, m.Died):
                self.deaths, self.last_death, self.last_death_number = self.deaths + 1, message, self.deaths_told
            if fight < 0 or self.working_memory.tick is None:
                self.flush()
        elif type(message) is m.Hit and self.working_memory.enemies.is_enemy(message.id):
            self.dealt += message.damage
        elif type(message) is m.Damaged:
            self.taken += message.damage
        elif type(message) is m.Finished or type(message) is m.PlayerLost:
            self.finished = True

    def _end_trial(self, outcome: int, cause: str) -> None:
        self.outcomes.append(outcome)
        self.causes.append(sys.intern(cause))
        self.bot.trials_ended += 1

    def _learn(self, event: Event | None) -> None:
        if event is None:
            return
        if self._follows_person and not self.hits_are_told(event.before):
            event = replace(event, firing=False, gun_damage=0)  # or every gun would seem harmless
        if self.bot.settings.learning:
            self.learning_from = event
            self.bot.learn(event)
            self.learning_from = None
        for listener in self.listeners:
            listener(event)


def _no_lines(layout: object) -> dict[Line, bool]:
    return {}
