"""Playing a bot over any link: wire lines in, wire lines out."""

import random
from collections.abc import Callable, Sequence

from msgspec import to_builtins
from msgspec.structs import replace

from bot.answers import Answer, AnswerChecker
from bot.base import Bot
from bot.body.body import Body
from bot.decision import Decision, Reasons, name_of
from bot.drawing import UNSEEN, Drawing, Marks
from bot.observer import Observer
from bot.senses.reports import addressed
from bot.tick import Tick
from gamebots_client import Command, Export, Recorder, commands, encode
from gamebots_client import messages as m
from gamebots_client.recordings import notes

_SUPERSEDED_BY = {"END ": ("END ",), "UPD ": ("END ", "UPD ")}
_SMALLER_TEAM = 2  # with no Team at all, the server would choose red


class Player(Observer):
    """An observer with a body, which carries out its bot's decisions.

    In a team game it joins `team`, 0 for red or 1 for blue, or else the smaller one.
    If `hold` is true of a tick, that tick becomes `held`, and later lines wait unread until `act` has been called.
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
            manual_spawn=False,  # these two, and the two sent with CONF, undo what a server's ini file may have set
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
        self._drawn = Marks()  # as last noted
        self._updates_come = False  # and the navigator knows it

    def begin_connection(self) -> None:
        super().begin_connection()
        self.held, self._backlog = None, []

    @property
    def idle(self) -> bool:
        """Whether it will do nothing until a line comes that is not UPD."""
        busy = self.working_memory.navigator.steering or self.recorder or self.held or self._backlog
        return self._updates_come and not (busy or self._body.trigger.following)

    def receive(self, lines: Sequence[str]) -> list[str]:
        """The commands that answer all the lines that have arrived. Only the newest batch is acted on."""
        if self.held:
            self._backlog += lines
            return []
        if self._backlog:
            lines, self._backlog = [*self._backlog, *lines], []
        if len(lines) == 1:  # most calls bring a lone UPD
            return self.receive_line(lines[0])
        replies: list[str] = []
        last = len(lines) - 1
        for index, line in enumerate(lines) if self.recorder else self.session.skim(lines):
            replies += self.receive_line(line, index < last and _is_late(lines, index))
            if self.held:
                self._backlog += lines[index + 1 :]
                break
        return replies

    def receive_line(self, line: str, late: bool = False) -> list[str]:
        """The commands that answer one line. A `late` line is learned from but not acted on."""
        if recorder := self.recorder:
            if late:
                recorder.note(notes.LATE)
            recorder.received(line)
        if line[:4] == "UPD ":
            return self._receive_update(line, late)
        seen = self.observe(line, late)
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
            if seen.game.gametype != "BotDeathMatch":  # which ignores Team, should its NFO be switched off
                return self._send([_with_a_team(reply) for reply in self.session.replies])
        return self._send(self.session.replies) if self.session.replies else []

    def _receive_update(self, line: str, late: bool) -> list[str]:
        """Returns the corrections to the course and the aim between two batches."""
        trigger, navigator = self._body.trigger, self.working_memory.navigator
        if self._updates_come and not (navigator.steering or trigger.following):
            return []  # not worth decoding
        update = self.observe(line, late)
        if type(update) is not m.Update:
            return []
        aiming = trigger.follow(update)  # a late one too, since they are counted
        if late or self.finished:
            return []
        self._updates_come = True
        return self._send(navigator.steer(update) + aiming)

    def act(self, tick: Tick, answer: Answer | None = None) -> list[str]:
        """The commands that carry out the bot's decision on the latest tick, or `answer` in its place."""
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
            if tick.team:  # its mates count on hearing of it, as for their `index`
                orders += self._body.reporter.report(tick, tick.team)
        orders += self._body.stand_up(tick, orders)
        if tick.team:
            orders = addressed(orders, tick.team.number)
        if tick.sight.waiting or tick.sight.in_use:
            orders += tick.sight.rays(tick.time)
        return self._send(orders)

    def _decide_and_draw(self, tick: Tick, recorder: Recorder) -> Answer:
        """Returns the bot's answer, and records what it has drawn whenever that changes."""
        tick.draw = Drawing(marks := Marks())
        answer = self.bot.decide(tick)
        tick.draw = UNSEEN
        if marks != self._drawn:
            self._drawn = marks
            recorder.note(notes.DRAWING, to_builtins(marks))
        return answer

    def _note(self, reasons: Reasons | None) -> None:
        """Records the behaviour and its reasons whenever they change."""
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
    """Whether the line ends a batch that is not the newest, or gives a position that is not."""
    if newer := _SUPERSEDED_BY.get(lines[index][:4]):
        for later in range(index + 1, len(lines)):
            if lines[later][:4] in newer:
                return True
    return False


def _with_a_team(order: Command) -> Command:
    return replace(order, team=_SMALLER_TEAM) if type(order) is commands.Init and order.team is None else order
