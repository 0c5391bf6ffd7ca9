"""This module runs the arena by the clock, since it cannot wait at each step for a program or a person."""

import time
from collections.abc import Sequence

import structlog

from arena.ports.bot_port import BotConnection
from arena.ports.control_port import FASTEST, SLOWEST
from arena.rules import GAME_SECONDS_PER_SECOND, STEP
from bot import MatchSettings
from gamebots_client.link import Idle
from mapdata import Level
from membot.errors import UsageError
from membot.logs import ensure_logging
from membot.matches.blame import Blame
from membot.matches.guest import Guest
from membot.matches.lockstep import Client, Lockstep
from membot.matches.plan import Conditions, RunPlan

_JOIN_POLL_SECONDS = 0.01


class RealTime(Lockstep):
    """A `RealTime` is a `Venue` that steps the arena by the clock, at `speed` times the real game's rate.

    Play begins once all have joined, so a slow start costs nothing. A guest's commands that come within one step are
    obeyed at the same moment as a bot's would be. If a step is late, later ones are not hurried to make up for it.
    """

    def __init__(
        self,
        level: Level,
        plan: RunPlan,
        clients: Sequence[Client],
        blame: Blame,
        shared: MatchSettings,
        speed: float,
        idle: Idle,
    ) -> None:
        if not SLOWEST <= speed <= FASTEST:
            raise UsageError(f"The speed must be from {SLOWEST} to {FASTEST:g}, not {speed}.")
        super().__init__(level, plan, clients, blame, shared=shared)
        self.arena.match.on_ignored = _log_ignored
        self._interval = STEP / (GAME_SECONDS_PER_SECOND * speed)
        self._due = 0.0
        for _, client, connection in self.joined:
            if isinstance(client, Guest):
                client.attach(self.arena, connection, idle)
        for seat, client, connection in self.joined:
            self._admit(seat, client, connection, idle)

    def advance(self, until: float) -> None:
        """Wait until the next step is due, and take it."""
        time.sleep(max(self._due - time.monotonic(), 0))
        self.exchange()
        self._due = time.monotonic() + self._interval
        super().advance(until=0)

    def conditions(self) -> dict[int, Conditions]:
        """Return each seat's settings and delay. A bot in this process has no delay, since the arena waits for it."""
        return {
            seat: Conditions(
                skill=player.skill,
                accuracy=player.accuracy,
                lead=player.leads,
                vision_time=player.vision_time,
                delay=client.delay if isinstance(client, Guest) else 0.0,
            )
            for seat, client, connection in sorted(self.joined, key=lambda each: each[0])
            if (player := connection.player)
        }

    def _admit(self, seat: int, client: Client, connection: BotConnection, idle: Idle) -> None:
        while connection.player is None:
            idle()
            with self.blame.on(seat):
                commands = client.receive(connection.take())
                if isinstance(client, Guest):
                    client.check_joining()
            for command in commands:
                connection.receive(command)
            if not commands:
                time.sleep(_JOIN_POLL_SECONDS)


def _log_ignored(command: str, reason: str) -> None:
    ensure_logging("console", "info")
    structlog.get_logger().warning("command ignored", command=command, reason=reason)


def unfairness(ours: Conditions, theirs: Conditions) -> str:
    """Return a sentence on how two sides' delays differed, or "" if they did not. All else is imposed on both.

    Delays that are within one step of each other count as equal, and a side that never answered has no delay.
    """
    first, second = ours["delay"], theirs["delay"]
    if first is None or second is None or round(abs(first - second), 3) <= STEP:
        return ""
    return f"One side took {first:g} s to answer a batch, and the other {second:g} s. Lower --speed or --jobs."
