"""This module turns the lines that a server sends to one player into ticks, events and the outcomes of trials."""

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
    """An `Observer` reads the lines that one player receives, and keeps track of the match. It never acts.

    The lines may come from the game, the arena or a recording. The observer's bot learns from each event, if its
    settings allow. A new greeting from the server starts a new connection, and the bot and the counts carry on.

    Args:
        bot: The bot that learns from the events. With None, nothing learns.
        password: The server's password, for the replies to its handshake.
        init: The INIT command with which the handshake asks to join.

    Attributes:
        bot: The bot that learns from the events.
        listeners: Functions that are called with each event, whether or not the bot is learning. Append your own.
        session: The protocol's state, which decodes the lines.
        working_memory: What the present connection has told the bot.
        outcomes: The result of each trial so far: +1 if the bot's side won it, and -1 if it lost. A trial ends at a
            death or, in capture the flag, at a capture.
        causes: What ended each trial: the damage type of the death, or `"Capture"`.
        dealt: The total damage done to enemies, as HIT messages report it.
        taken: The total health that the bot has lost.
        kills: The number of fights that the bot has won.
        deaths: The number of times that the bot has died.
        ticks: The number of ticks so far.
        last_death: The DIE message of the bot's latest death, or None.
        deaths_reported: The number of deaths that the server has reported, of all players including the bot.
        last_death_number: The value of `deaths_reported` at `last_death`. It puts the deaths of several players in
            order.
        finished: Whether the server has ended the match on this connection with FIN, or the observed player has left.
        learning_from: The event that the bot's `learn` is working on, or None when it is not running.
    """

    def __init__(self, bot: Bot | None = None, password: str | None = None, init: commands.Init | None = None) -> None:
        self.bot = bot or Bot()
        self.listeners: list[Callable[[Event], None]] = []
        self.session = Session(init or commands.Init(), password)
        self.working_memory = WorkingMemory(Export(), {})
        self.outcomes: list[int] = []
        self.causes: list[str] = []
        self.dealt = self.taken = 0
        self.kills = self.deaths = self.ticks = 0
        self.last_death: m.Died | None = None
        self.deaths_reported = 0
        self.last_death_number = 0
        self.finished = False
        self._follows_person = False
        self.learning_from: Event | None = None
        self._sight_lines = lru_cache(_MAPS_REMEMBERED)(_no_lines)

    @property
    def tick(self) -> Tick | None:
        """Return the latest tick, or None while the bot is dead."""
        return self.working_memory.tick

    def observe(self, line: str, late: bool = False) -> Observation:
        """Process one line from the server.

        Until the next call, `session.replies` holds the commands with which the handshake would answer the line.

        Args:
            line: The line, without its line end.
            late: Whether a newer batch has already arrived. Nobody decides on a late tick, so its `messages` are passed
                on to the next tick.

        Returns:
            What the line completes: the map's `Export`, a `Tick`, or a message that is not part of a batch. It is None
            if the line completes nothing.
        """
        session = self.session
        if session.replies:
            session.replies = []
        received = session.receive(line)
        if received is None or type(received) is m.Update:
            return received
        if isinstance(received, Batch):
            if received.me is None:
                return None
            if received.carried:
                self.working_memory.inventory.replace_all(received.carried)
            tick, event = self.working_memory.observe(received, received.me, late)
            self.ticks += 1
            if tick.flags:
                for outcome in self.working_memory.side.captures:
                    self._end_trial(outcome, CAPTURE)
            self._learn(event)
            return tick
        if isinstance(received, Export):
            self.flush()
            layout = received.game.level, tuple(point.location for point in received.nav_points)
            self.working_memory, self.finished = WorkingMemory(received, self._sight_lines(layout)), False
            self.working_memory.enemies.me = session.bot_id  # only the observer port gives the id this early
            self._follows_person = is_person(session.bot_id)
        else:
            for implied in session.implied:
                self._notice(implied)
            self._notice(received)
        return received

    def hits_are_reported(self, tick: Tick) -> bool:
        """Return whether the server reports, with HIT, the damage done to the latest enemy of `tick`.

        It does not when the observed player is a person and the enemy is one of the game's own bots.
        """
        return not (self._follows_person and tick.last_enemy and is_built_in(tick.last_enemy.id))

    def begin_connection(self) -> None:
        """Prepare for a new connection, by forgetting the protocol state of the last one."""
        self.session.reset()
        self.finished = False

    def set_behaviour(self, behaviour: AnyBehaviour | str | None) -> None:
        """Record which behaviour is in force from the latest tick on, so that the next event names it.

        Args:
            behaviour: The behaviour or its label, or None if the bot drives the body with its own commands.
        """
        self.working_memory.behaviour = behaviour_named(behaviour) if isinstance(behaviour, str) else behaviour

    def flush(self) -> None:
        """End the event that is under way, and learn from it. Call this when a connection has no more lines."""
        self._learn(self.working_memory.close_event())

    def _notice(self, message: Message) -> None:
        if type(message) is m.Spawned:
            self.flush()  # a life can end without a counted death, as in a restart
        memory = self.working_memory
        fight = memory.notice(message)
        if outcome := memory.team_outcome(message) if memory.side.playing else fight:
            self._end_trial(outcome, message.damage_type or "" if isinstance(message, m.Killed | m.Died) else "")
        self.deaths_reported += type(message) is m.Killed or type(message) is m.Died
        if fight:
            self.kills += fight > 0
            if isinstance(message, m.Died):
                self.deaths, self.last_death, self.last_death_number = self.deaths + 1, message, self.deaths_reported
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
        if self._follows_person and not self.hits_are_reported(event.before):
            event = replace(event, firing=False, gun_damage=0)  # otherwise every gun would seem harmless
        if self.bot.settings.learning:
            self.learning_from = event
            self.bot.learn(event)
            self.learning_from = None
        for listener in self.listeners:
            listener(event)


def _no_lines(layout: object) -> dict[Line, bool]:
    """Return an empty table of sight lines. Its caller caches one for each map `layout`."""
    return {}
