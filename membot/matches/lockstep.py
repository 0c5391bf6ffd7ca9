"""The arena as a venue in this process. It waits for its players."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from arena import Arena, FairPlay, Rules, WorldFigures
from arena.ports.bot_port import BotConnection
from arena.world.contestant import Contestant
from bot import MatchSettings
from bot.observer import CAPTURE
from mapdata import Level
from membot.matches.blame import LEFT, NOBODY, Blame, ForfeitError
from membot.matches.plan import RunPlan
from membot.matches.scorecard import Ending


class Client(Protocol):
    """A `Player`, or the link to a program."""

    def receive(self, lines: Sequence[str]) -> list[str]:
        """The commands that answer the server's lines."""

    @property
    def idle(self) -> bool:
        """Whether it will do nothing until a line comes that is not UPD."""


class Lockstep:
    """An arena whose `clients` are given by seat. The same plan and commands give the same match.

    It imposes the `shared` settings and the plan's teams on them all. A client that leaves raises ForfeitError.
    """

    def __init__(
        self,
        level: Level,
        plan: RunPlan,
        clients: Sequence[Client],
        blame: Blame | None = None,
        *,
        shared: MatchSettings,
    ) -> None:
        fair_play = FairPlay(shared.skill, shared.accuracy, shared.lead, shared.vision_time)
        self.arena = Arena(level, plan.seed, Rules(game=plan.game, fair_play=fair_play))
        self.blame = blame or Blame()
        self.joined = [(seat, client, self.arena.connect()) for seat, client in plan.in_join_order(enumerate(clients))]
        for seat, _, connection in self.joined:
            connection.team = plan.team_of(seat)
        self.endings: list[Ending] = []
        self.earlier_trials = 0  # of the run, in other matches
        if plan.game == "capture-the-flag":
            self.arena.match.on_capture = self._note_capture
        else:
            self.arena.match.on_kill = self._note_kill
        self._commands: dict[BotConnection, list[str]] = {}

    @property
    def time(self) -> float:
        return self.arena.match.time

    def advance(self, until: float) -> None:
        self.deliver()
        arena = self.arena
        arena.advance()
        while not self.exchange() and arena.match.time < until:
            arena.advance()

    def exchange(self) -> bool:
        """Gives each client its new lines, and keeps its commands for the next step. False if all stayed idle."""
        mark, commands, called = self.blame.mark, self._commands, False
        try:  # as `blame.on` does, which is too slow for every step
            for seat, client, connection in self.joined:
                player = connection.player
                if player and player.idle and not connection.out:
                    continue
                mark[0], called = seat + 1, True
                if answer := client.receive(connection.take()):
                    commands[connection] = commands[connection] + answer if connection in commands else answer
                if player:
                    # This goes past the wire, so that the arena need not write UPD lines that would be dropped unread.
                    # Without it a Gymnasium step takes 6% more processor time, and `play_duel` 2% more.
                    player.idle = client.idle
        except BaseException as error:
            self.blame.note(error)
            raise
        mark[0] = NOBODY
        return called

    def deliver(self) -> None:
        """Has the arena obey the commands that are kept."""
        if commands := self._commands:
            self._commands = {}
            self.arena.deliver(commands)
            for seat, _, connection in self.joined:
                if connection.closed:
                    with self.blame.on(seat):
                        raise ForfeitError(LEFT)

    def set_figures(self, world: WorldFigures, damage: Mapping[str, float]) -> None:
        self.arena.set_world(world)
        self.arena.scale_damage(damage)

    def close(self) -> None:
        """There is nothing to release."""

    def _note_capture(self, player: Contestant) -> None:
        self._note(Ending(None, self._seat_of(player), CAPTURE))

    def _note_kill(self, victim: Contestant, killer: Contestant | None, damage_type: str) -> None:
        self._note(Ending(self._seat_of(victim), self._seat_of(killer), damage_type))

    def _note(self, ending: Ending) -> None:
        self.endings.append(ending)
        self.blame.note_outcome(self.earlier_trials + len(self.endings), ending.outcome)

    def _seat_of(self, player: Contestant | None) -> int | None:
        return next((seat for seat, _, connection in self.joined if player and connection.player is player), None)
