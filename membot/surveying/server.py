"""This module casts rays on a server, through a connection to its bot port that joins no match."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Self

import structlog

from gamebots_client import Decoder, Handshake, Link, ProtocolError, Watchdog, commands, encode
from gamebots_client import messages as m
from gamebots_client.link import POLL_SECONDS
from membot.errors import FailureError, UsageError
from membot.surveying.flood import Hit, Ray
from membot.surveying.outline import Outline, outline_of
from membot.text import printable

MAX_BYTES_IN_FLIGHT = 1000  # about what the game reads in one tick
ANSWER_SECONDS = 10.0
RETRY_SECONDS = (0.5, 1.0, 2.0, 4.0, 8.0)  # the waits before each attempt to connect again
_IDS = 1000  # far more than are ever in flight


class _SilenceError(ProtocolError):
    pass


class Server:
    """A `Server` connects at once and reads the map's `outline`. If the connection is lost later, it reconnects."""

    def __init__(self, host: str, port: int, password: str | None) -> None:
        self._address, self._password = (host, port), password
        self._decoder = Decoder()
        self._has_answered = False
        self._next_id = 0
        self._link, self.outline = self._connect()

    def answers(self, rays: Sequence[Ray]) -> Iterator[Hit | None]:
        """Yield what each ray hits, in order, or None for a ray that hits nothing."""
        done, waits = 0, iter(RETRY_SECONDS)
        while done < len(rays):
            try:
                for answer in self._ask(rays[done:]):
                    done, waits, self._has_answered = done + 1, iter(RETRY_SECONDS), True
                    yield answer
            except ProtocolError as error:
                if isinstance(error, _SilenceError) and not self._has_answered:
                    raise FailureError(
                        f"the server describes its map, but answered no TRACE in {ANSWER_SECONDS:g} s, so its walls "
                        "cannot be measured. Use a GameBots2004 server that does, or give --map a recording."
                    ) from None
                self._reconnect(error, waits)

    def _ask(self, rays: Sequence[Ray]) -> Iterator[Hit | None]:
        """Yield the rays' answers in order, with at most `MAX_BYTES_IN_FLIGHT` of commands unanswered at a time."""
        waiting = deque(map(self._command, rays))
        flying: deque[tuple[str, str]] = deque()  # ids and lines
        arrived: dict[str, Hit | None] = {}
        deadline = time.monotonic() + ANSWER_SECONDS
        while waiting or flying:
            room, lines = MAX_BYTES_IN_FLIGHT - sum(len(line) + 2 for _, line in flying), []
            while waiting and (room := room - len(waiting[0][1]) - 2) >= 0:
                flying.append(waiting.popleft())
                lines.append(flying[-1][1])
            self._link.send(lines)
            for message in map(self._decoder.decode, self._link.read(POLL_SECONDS)):
                if isinstance(message, m.TraceResult):
                    arrived[message.id] = Hit(message.hit_location, message.hit_id) if message.result else None
                elif isinstance(message, m.MapChange):
                    raise self._changed(message.map_name)
            while flying and flying[0][0] in arrived:
                yield arrived.pop(flying.popleft()[0])
                deadline = time.monotonic() + ANSWER_SECONDS
            if time.monotonic() > deadline:
                raise _SilenceError(f"the server has answered no ray for {ANSWER_SECONDS:g} s")

    def _command(self, ray: Ray) -> tuple[str, str]:
        self._next_id = (self._next_id + 1) % _IDS
        return str(self._next_id), encode(commands.Trace(start=ray[0], end=ray[1], id=str(self._next_id)))

    def _connect(self) -> tuple[Link, Outline]:
        handshake, watchdog, link = Handshake(self._password), Watchdog(), Link(*self._address)
        try:
            while not handshake.done:
                try:
                    lines = link.read(POLL_SECONDS)
                    watchdog.check(heard=bool(lines), joined=False)
                except ProtocolError as error:
                    raise error.during(handshake.stage) from error
                for line in lines:
                    link.send(map(encode, handshake.receive(self._decoder.decode(line), len(line))))
            outline = outline_of(handshake.export)
            if outline.movers and not all(player.spectator for player in handshake.export.players):
                raise UsageError(
                    "somebody is playing on the server, and would move its lifts and doors while they are measured. "
                    "Give the same command when it is empty."
                )
            return link, outline
        except BaseException:
            link.leave()
            raise

    def _reconnect(self, cause: ProtocolError, waits: Iterator[float]) -> None:
        self._link.leave()
        for seconds in waits:
            structlog.get_logger().warning("connecting again", cause=str(cause), wait=seconds)
            time.sleep(seconds)
            try:
                self._link, outline = self._connect()
            except ProtocolError as error:
                cause = error
                continue
            if not outline.is_same_map(self.outline):
                raise self._changed(outline.name)
            return
        raise FailureError(f"{cause}. Once the server is back, the same command goes on from here.")

    def _changed(self, name: str) -> FailureError:
        old = printable(self.outline.name)
        return FailureError(
            f"the server changed its map from {old} to {printable(name)} during the survey. "
            f"Once it has {old} again, the same command goes on from here."
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._link.leave()
