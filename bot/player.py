"""The loop that plays a bot over any link: wire lines in, wire lines out."""

import random
from collections.abc import Sequence

from bot.base import Bot, BotError
from bot.body.body import Body
from bot.decision import Behaviour, Decision
from bot.tick import Event, Tick
from bot.working_memory import WorkingMemory
from gamebots_client import Batch, Command, Export, Message, Recorder, Session, commands, encode
from gamebots_client import messages as m


class Player:
    """Cannot tell whether its lines come from the game, the arena or a recording.

    A new greeting starts a new connection; the bot and its memories carry on.
    """

    def __init__(
        self, bot: Bot, name: str = "MemBot", password: str | None = None, recorder: Recorder | None = None
    ) -> None:
        settings = bot.settings
        init = commands.Init(
            name=name,
            desired_skill=settings.skill,
            desired_accuracy=settings.accuracy,
            should_lead_target=settings.lead,
            manual_spawn=False,  # these two, and the two sent with CONF, undo what a server's ini file may have set
            auto_pickup_off=False,
        )
        self.bot = bot
        self.session = Session(init, password)
        self.recorder = recorder
        self.working_memory = WorkingMemory(Export())
        self.outcomes: list[int] = []  # for each trial: -1 if the bot died, +1 if its opponent did
        self.kills = self.deaths = self.ticks = 0
        self.finished = False  # the server has sent FIN on this connection
        self._body_rng = random.Random(f"body {bot.seed}")
        self._body = Body(self._body_rng)
        self._noted: object = None
        self._updates_come = False  # and the navigator knows it

    def receive(self, lines: Sequence[str]) -> list[str]:
        """The commands that answer all the lines that have arrived. Only the newest batch is acted on."""
        if len(lines) == 1:  # most calls bring a lone UPD
            return self.receive_line(lines[0])
        newest_batch = newest_position = -1
        for index, line in enumerate(lines):
            if line.startswith(("END ", "UPD ")):
                newest_position = index
                newest_batch = index if line[0] == "E" else newest_batch
        replies: list[str] = []
        for index, line in enumerate(lines):
            late = index < newest_position and line.startswith(("END ", "UPD ")) and index != newest_batch
            replies += self.receive_line(line, late)
        return replies

    def receive_line(self, line: str, late: bool = False) -> list[str]:
        """A `late` line is learned from but not acted on."""
        recorder = self.recorder
        if recorder:
            if late:
                recorder.note("late")
            recorder.received(line)
        if self._updates_come and line.startswith("UPD ") and not self.working_memory.navigator.steering:
            return []  # not worth decoding
        received = self.session.receive(line)
        if received is None and not self.session.replies:
            return []
        orders = self._react(received, late)
        if self.session.replies:
            orders, self.session.replies = [*self.session.replies, *orders], []
        replies = [encode(order) for order in orders]
        if recorder:
            for reply in replies:
                recorder.sent(reply)
        return replies

    def flush(self) -> None:
        """Learns from the event under way. Call it when no more lines will come on this connection."""
        self._learn(self.working_memory.close_event())

    def _react(self, received: Export | Batch | Message | None, late: bool) -> Sequence[Command]:
        memory = self.working_memory
        if type(received) is m.Update:
            if late or self.finished:
                return ()
            self._updates_come = True
            return memory.navigator.steer(received)
        if type(received) is Batch:
            if received.me is None:
                return ()
            tick, event = memory.observe(received, received.me)
            self.ticks += 1
            self._learn(event)
            return () if late or self.finished else self._act(tick)
        if type(received) is Export:
            self.flush()
            self.working_memory, self._body, self.finished = WorkingMemory(received), Body(self._body_rng), False
            self._updates_come = False
        elif isinstance(received, Message):
            return self._notice(received)
        return ()

    def _notice(self, message: Message) -> Sequence[Command]:
        if type(message) is m.Spawned:
            self.flush()  # a life can end with no DIE that counts, as in a restart
        if outcome := self.working_memory.notice(message):
            self.outcomes.append(outcome)
            self.bot.trials_ended += 1
            self.kills += outcome > 0
            self.deaths += outcome < 0
            if outcome < 0:
                self.flush()
        elif type(message) is m.Finished:
            self.finished = True
        elif type(message) is m.Initialised:
            vision_time = self.bot.settings.vision_time
            return [commands.Configure(vision_time=vision_time, synchronous_off=False, sync_nav_points_off=False)]
        return ()

    def _learn(self, event: Event | None) -> None:
        if event and self.bot.settings.learning:
            self.bot.learn(event)

    def _act(self, tick: Tick) -> Sequence[Command]:
        memory = self.working_memory
        tick.navigator.release()
        decision = self.bot.decide(tick)
        if isinstance(decision, Behaviour):
            decision = Decision(decision)
        if isinstance(decision, Decision):
            memory.behaviour = decision.behaviour
            orders = self._body.act(tick, decision, memory.inventory)
            self._note(decision)
            return orders
        if not isinstance(decision, list | tuple) or not all(isinstance(order, Command) for order in decision):
            name = type(self.bot).__name__
            raise BotError(f"{name}.decide must return a Behaviour, a Decision or a list of commands, not {decision!r}")
        memory.behaviour = None
        self._note(None)
        return decision

    def _note(self, decision: Decision | None) -> None:
        """Records the behaviour and its reasons whenever they change."""
        if not self.recorder:
            return
        gun = self._body.gun
        note = decision and {"behaviour": decision.behaviour.label, "gun": gun and gun.label, **decision.why._asdict()}
        if note != self._noted:
            self._noted = note
            self.recorder.note("why", note)
