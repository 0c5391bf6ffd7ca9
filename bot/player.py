"""This module plays a bot: it takes the server's lines and returns the lines to send. It does no I/O itself."""

import random
from collections.abc import Callable, Sequence

from msgspec import to_builtins
from msgspec.structs import replace

from bot.answers import Answer, AnswerChecker
from bot.base import Bot
from bot.body.body import Body
from bot.decision import Decision, Reasons, name_of
from bot.drawing import NO_DRAWING, Drawing, Marks
from bot.observer import Observer
from bot.senses.reports import addressed
from bot.tick import Tick
from gamebots_client import Command, Export, Recorder, commands, encode
from gamebots_client import messages as m
from gamebots_client.recordings import notes

_SUPERSEDED_BY = {"END ": ("END ",), "UPD ": ("END ", "UPD ")}
_SMALLER_TEAM = 2  # this number asks for the smaller team; with no Team at all, the server would choose red


class Player(Observer):
    """A `Player` is an `Observer` with a body: it asks its bot for decisions and turns them into commands.

    Give `receive` the lines that have arrived from the server, and send the lines that it returns.

    Args:
        bot: The bot that decides and learns.
        name: The player's name in the game.
        password: The server's password, if it has one.
        recorder: Where to record the lines, the bot's reasons and its drawings, if anywhere.
        hold: A function that says whether to pause at a tick, so that the caller can decide in the bot's place. If it
            returns true, the tick becomes `held`, and later lines wait unread until `act` has been called.
        team: The team to join in a team game, 0 for red or 1 for blue. With None, the player joins the smaller team.

    Attributes:
        recorder: The recorder, or None.
        held: The tick at which the player has paused, or None.
    """

    def __init__(
        self,
        bot: Bot,
        name: str = "MemBot",
        password: str | None = None,
        recorder: Recorder | None = None,
        *,
        hold: Callable[[Tick], bool] | None = None,
        team: int | None = None,
    ) -> None:
        settings = bot.settings
        init = commands.Init(
            name=name,
            team=team,
            desired_skill=settings.skill,
            desired_accuracy=settings.accuracy,
            should_lead_target=settings.lead,
            # These two options, and the two sent with CONF, override what a server's ini file may have set.
            manual_spawn=False,
            auto_pickup_off=False,
        )
        super().__init__(bot, password, init)
        self.recorder = recorder
        self.held: Tick | None = None
        self._hold = hold
        self._backlog: list[str] = []
        self._checker = AnswerChecker(type(bot).__name__)
        self._body_rng = random.Random(f"body {bot.seed}")
        self._body = Body(self._body_rng)
        self._noted: Reasons | None = None
        self._drawn = Marks()  # the drawing that was last recorded
        self._updates_come = False  # whether the navigator has been given an UPD line on this connection

    def begin_connection(self) -> None:
        """Prepare for a new connection, and drop any held tick and unread lines of the last one."""
        super().begin_connection()
        self.held, self._backlog = None, []

    @property
    def idle(self) -> bool:
        """Return whether the player would ignore UPD lines now, so that a caller need not deliver them."""
        busy = self.working_memory.navigator.steering or self.recorder or self.held or self._backlog
        return self._updates_come and not (busy or self._body.trigger.following)

    def receive(self, lines: Sequence[str]) -> list[str]:
        """Process all the lines that have arrived, and return the lines to send in reply.

        Args:
            lines: The server's lines, in order. The bot learns from every batch among them, but acts only on the
                newest.
        """
        if self.held:
            self._backlog += lines
            return []
        if self._backlog:
            lines, self._backlog = [*self._backlog, *lines], []
        if len(lines) == 1:  # most calls bring a lone UPD
            return self.receive_line(lines[0])
        replies: list[str] = []
        for index, line in enumerate(lines):
            replies += self.receive_line(line, line[:4] in _SUPERSEDED_BY and _is_late(lines, index))
            if self.held:
                self._backlog += lines[index + 1 :]
                break
        return replies

    def receive_line(self, line: str, late: bool = False) -> list[str]:
        """Process one line, and return the lines to send in reply.

        Args:
            line: The server's line.
            late: Whether newer lines have made this one out of date. The bot then learns from it, but does not act on
                it.
        """
        if recorder := self.recorder:
            if late:
                recorder.note(notes.LATE)
            recorder.received(line)
        if line[:4] == "UPD ":
            return self._receive_update(line, late)
        seen = self.observe(line, late)
        if seen is None and not self.session.replies:
            return []
        if type(seen) is Tick and not (late or self.finished):
            if self._hold and self._hold(seen):
                self.held = seen
                return []
            return self.act(seen)
        if type(seen) is m.Initialised:
            vision_time = self.bot.settings.vision_time
            configure = commands.Configure(vision_time=vision_time, synchronous_off=False, sync_nav_points_off=False)
            return self._send([configure])
        if type(seen) is m.Spawned:
            self._body.crouch_wanted, self._body.trigger.following = False, None
        elif type(seen) is Export:
            self._body, self._updates_come = Body(self._body_rng), False
            # a deathmatch ignores Team; any other type, or an unknown one, may need it
            if seen.game.gametype != "BotDeathMatch":
                return self._send([_with_a_team(reply) for reply in self.session.replies])
        return self._send(self.session.replies) if self.session.replies else []

    def _receive_update(self, line: str, late: bool) -> list[str]:
        """Return the commands that correct the course and the aim between two batches."""
        trigger, navigator = self._body.trigger, self.working_memory.navigator
        if self._updates_come and not (navigator.steering or trigger.following):
            return []  # not worth decoding
        update = self.observe(line, late)
        if type(update) is not m.Update:
            return []
        aiming = trigger.follow(update)  # late lines are passed on too, because it counts them to tell the time
        if late or self.finished:
            return []
        self._updates_come = True
        return self._send(navigator.steer(update) + aiming)

    def act(self, tick: Tick, answer: Answer | None = None) -> list[str]:
        """Decide on a tick, and return the lines that carry out the decision.

        Args:
            tick: The latest tick.
            answer: What to do, in any form that `Bot.decide` may return. With None, the bot is asked.

        Raises:
            BotError: The answer is not a behaviour, a valid `Decision` or a list of commands.
        """
        self.held = None
        tick.navigator.release()
        if answer is None:
            answer = self._decide_and_draw(tick, self.recorder) if self.recorder else self.bot.decide(tick)
        decision = self._checker.check(answer)
        if isinstance(decision, Decision):
            decision = self._body.deadlock.review(tick, decision)
            self.set_behaviour(decision.behaviour)
            self.working_memory.aim = name_of(decision.aim)
            orders = self._body.act(tick, decision)
            if self.recorder:
                self._note(self._body.reasons(decision))
        else:
            self.set_behaviour(None)
            self.working_memory.aim, self._body.trigger.following = "lock", None
            self._note(None)
            orders = decision
            if tick.team:  # its team-mates rely on its reports, for example to work out their `index`
                orders += self._body.reporter.report(tick, tick.team)
        orders += self._body.stand_up(tick, orders)
        if tick.team:
            orders = addressed(orders, tick.team.number)
        if tick.sight.waiting or tick.sight.in_use:
            orders += tick.sight.rays(tick.time)
        return self._send(orders)

    def _decide_and_draw(self, tick: Tick, recorder: Recorder) -> Answer:
        """Return the bot's answer, and record its drawing if that has changed."""
        tick.draw = Drawing(marks := Marks())
        answer = self.bot.decide(tick)
        tick.draw = NO_DRAWING
        if marks != self._drawn:
            self._drawn = marks
            recorder.note(notes.DRAWING, to_builtins(marks))
        return answer

    def _note(self, reasons: Reasons | None) -> None:
        """Record the behaviour and its reasons if they have changed."""
        if self.recorder and reasons != self._noted:
            self._noted = reasons
            self.recorder.note(notes.WHY, reasons and reasons.to_note())

    def _send(self, orders: Sequence[Command]) -> list[str]:
        lines = [*map(encode, orders)]
        if self.recorder:
            for line in lines:
                self.recorder.sent(line)
        return lines


def _is_late(lines: Sequence[str], index: int) -> bool:
    """Return whether a later line supersedes the one at `index`, which ends a batch or gives a position."""
    newer = _SUPERSEDED_BY[lines[index][:4]]
    for later in range(index + 1, len(lines)):  # noqa: SIM110 (this is quicker than `any`)
        if lines[later][:4] in newer:
            return True
    return False


def _with_a_team(order: Command) -> Command:
    return replace(order, team=_SMALLER_TEAM) if type(order) is commands.Init and order.team is None else order
