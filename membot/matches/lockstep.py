"""This module runs the arena in lockstep: it is in this process, and waits for its players before each step."""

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
    """A `Client` is a player as the arena sees it. It is either a bot's `Player` or a `Guest`."""

    def receive(self, lines: Sequence[str]) -> list[str]:
        """Return the commands that answer the server's lines."""

    @property
    def idle(self) -> bool:
        """This is true if the client would ignore UPD lines now, and will do nothing until another kind comes."""


class Lockstep:
    """A `Lockstep` is a `Venue` in which the same plan and commands always give the same match.

    Its `clients` are given by seat. It imposes the `shared` settings and the plan's teams on them all. If a client
    leaves, it raises `ForfeitError`.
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
        self.earlier_trials = 0  # the trials that the run's earlier matches have played
        if plan.game == "capture-the-flag":
            self.arena.match.on_capture = self._note_capture
        else:
            self.arena.match.on_kill = self._note_kill
        self._commands: dict[BotConnection, list[str]] = {}

    @property
    def time(self) -> float:
        """This is the game time of the match so far, in seconds."""
        return self.arena.match.time

    def advance(self, until: float) -> None:
        """Step the arena until a client has had lines to read, or until the game time `until`."""
        self.deliver()
        arena = self.arena
        arena.advance()
        while not self.exchange() and arena.match.time < until:
            arena.advance()

    def exchange(self) -> bool:
        """Give each client its new lines, and keep its commands for the next step. Return False if all were idle."""
        mark, commands, called = self.blame.mark, self._commands, False
        try:  # this does what `blame.on` does, which is too slow to call at every step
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
        """Give the arena the commands that `exchange` has kept."""
        if commands := self._commands:
            self._commands = {}
            self.arena.deliver(commands)
            for seat, _, connection in self.joined:
                if connection.closed:
                    with self.blame.on(seat):
                        raise ForfeitError(LEFT)

    def set_figures(self, world: WorldFigures, damage: Mapping[str, float]) -> None:
        """Go on in another world, with each weapon's damage multiplied by its factor in `damage`."""
        self.arena.set_world(world)
        self.arena.scale_damage(damage)

    def close(self) -> None:
        """Do nothing, since an arena in this process holds nothing that must be released."""

    def _note_capture(self, player: Contestant) -> None:
        self._note(Ending(None, self._seat_of(player), CAPTURE))

    def _note_kill(self, victim: Contestant, killer: Contestant | None, damage_type: str) -> None:
        self._note(Ending(self._seat_of(victim), self._seat_of(killer), damage_type))

    def _note(self, ending: Ending) -> None:
        self.endings.append(ending)
        self.blame.note_outcome(self.earlier_trials + len(self.endings), ending.outcome)

    def _seat_of(self, player: Contestant | None) -> int | None:
        return next((seat for seat, _, connection in self.joined if player and connection.player is player), None)
