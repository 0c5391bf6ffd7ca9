"""This module serves the viewer, on loopback, for a match that is being played."""

import os
import re
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Literal, Self

import msgspec
import structlog

from gamebots_client import Decoder
from gamebots_client import messages as m
from gamebots_client.handshake import MAX_HANDSHAKE_LINES
from gamebots_client.recordings import notes
from gamebots_client.recordings.reader import RECEIVED, Entry, parse_entry
from mapdata import Level
from membot.errors import UsageError
from membot.viewer.frames import FrameMaker, OtherPlayer, SceneFrame, yaw_of
from membot.viewer.loopback import HOST, is_own_request
from membot.viewer.pacing import Pacer
from membot.viewer.packing import pack, to_json
from membot.viewer.page import about, render
from membot.viewer.scene import place, wrong_map_message

KEPT_FRAMES = 2400  # ten minutes at the usual vision time
_POLL_SECONDS = 0.1
_LAST_ANSWER_SECONDS = 1.5  # the wait for a page to fetch the last ticks; a background tab asks once a second

Status = Literal["waiting", "playing", "disconnected", "stopped"]

log = structlog.get_logger()


class _Stream:
    """A `_Stream` holds the latest frames of one player, and the state of its connection."""

    def __init__(self, name: str, kept: int, level: Level | None) -> None:
        self.name = name
        self.maker = FrameMaker(level)
        self.frames: deque[SceneFrame] = deque(maxlen=kept)
        self.made = 0
        self.made_at = time.monotonic()
        self.status: Status = "waiting"
        self.connected = False
        self.map_problem = ""  # the error, while the server is on another map than the one that the user named
        self._place_line = ""  # the latest SLF or UPD of its present life

    def take(self, entry: Entry) -> None:
        """Take the next entry of the player's recording."""
        self.keep(self.maker.take(entry))
        if entry.kind in (RECEIVED, notes.CLOSED):
            self.connected = entry.kind == RECEIVED
        if self.maker.level_fits:
            self.map_problem = ""
        elif self.maker.level and not self.map_problem:
            self.map_problem = wrong_map_message("This match is", self.maker.level)
            log.error("wrong_map", cause=self.map_problem)
        if entry.kind == notes.CLOSED and self.made:
            self.status = "disconnected"
        elif entry.kind == RECEIVED and entry.value.startswith(("SLF ", "UPD ", "DIE ")):
            self._place_line = entry.value

    def keep(self, pair: SceneFrame | None) -> None:
        """Store a completed frame, if there is one."""
        if pair:
            self.frames.append(pair)
            self.made, self.made_at, self.status = self.made + 1, time.monotonic(), "playing"

    def position(self) -> OtherPlayer | None:
        """Return where the player is, or None while it is dead."""
        match Decoder().decode(self._place_line):
            case m.Self(location=location, rotation=rotation) | m.Update(loc=location, rot=rotation):
                return place(location), yaw_of(rotation), self.name
        return None


class LiveViewer:
    """A `LiveViewer` serves the page for as long as its `with` block lasts. Give `feed` to a `Recorder` as its
    listener.

    The thread that plays only puts lines in a queue. The server's thread makes the frames.

    Args:
        port: The port to listen on, or 0 for a free one.
        kept: How many of the latest frames to keep for each player.
        level: The map whose floors are drawn, if it is not a bundled one.
        players: The players' names. With several, the page can follow any of them, and shows where the rest are.
        pacer: If given, the page's buttons pause and step the match itself.

    Raises:
        UsageError: The port cannot be used.
    """

    def __init__(
        self,
        port: int = 0,
        kept: int = KEPT_FRAMES,
        level: Level | None = None,
        *,
        players: Sequence[str] = ("",),
        pacer: Pacer | None = None,
    ) -> None:
        self.players, self.pacer = players, pacer
        self._lines: deque[tuple[int, str]] = deque(maxlen=MAX_HANDSHAKE_LINES * len(players))
        self._streams = [_Stream(name, kept, level) for name in players]
        self._stopped = False
        self._problem, self._reported_at = "", time.monotonic()
        self._asked_at: float | None = None
        self._told_of_stop = threading.Event()
        self.session = secrets.token_hex(8)  # tells an open page that another run has taken the port
        self._lock = threading.Lock()
        try:
            self._server = _Server(self, port)
        except OSError as error:
            raise UsageError(f"Cannot use --watch-port {port}: {error.strerror}. Choose another port.") from None
        self.port: int = self._server.server_address[1]
        self.url = f"http://{HOST}:{self.port}/"
        self._thread = threading.Thread(target=self._server.serve_forever, args=[_POLL_SECONDS], daemon=True)

    def feed(self, line: str, player: int = 0) -> None:
        """Queue one line of the recording of the player with this index."""
        self._lines.append((player, line))

    def report(self, problem: str = "") -> None:
        """Tell the page that the loop of play is running, and why it has no server if it has none.

        Call it on every pass and in every wait. While no call comes, the page says that a bot has not answered.
        """
        self._problem, self._reported_at = problem, time.monotonic()

    def catch_up(self) -> None:
        """Make frames from all the lines that are in the queue."""
        with self._lock:
            for _ in range(len(self._lines)):
                player, line = self._lines.popleft()
                if entry := parse_entry(line):
                    self._take(self._streams[player], entry)

    def _take(self, stream: _Stream, entry: Entry) -> None:
        before = stream.maker.open_frame
        stream.take(entry)
        if (frame := stream.maker.open_frame) and frame is not before:
            frame.others = [other for each in self._streams if each is not stream and (other := each.position())]

    def frames_after(self, tick: int, player: int = 0) -> bytes:
        """Return, as JSON, the player's frames after the one numbered `tick`, the last one's number, and the status."""
        self.catch_up()
        stream = self._streams[player]
        with self._lock:
            frames, made, status = list(stream.frames), stream.made, "stopped" if self._stopped else stream.status
            self._asked_at = now = time.monotonic()
        known = len(frames) - (made - tick) if tick <= made else 0  # the kept frames that the page has
        chunks = pack(frames[known:], frames[known - 1][0]) if known > 0 else pack(frames)
        answer = {"session": self.session, "status": status, "quiet": int(now - stream.made_at), "last": made}
        answer["blocked"] = int(now - self._reported_at) if stream.connected else 0
        answer["problem"] = self._problem or stream.map_problem
        answer["paused"] = bool(self.pacer and self.pacer.paused)
        return to_json(answer | {"chunks": [msgspec.Raw(chunk) for chunk in chunks]})

    def serve_frames(self, tick: int, player: int, send: Callable[[bytes], None]) -> None:
        """Give `frames_after` to `send`, and note whether the page has now been told that play has stopped."""
        is_last = self._stopped
        send(self.frames_after(tick, player))
        if is_last:
            self._told_of_stop.set()

    def page(self, player: int) -> bytes:
        """Return the HTML of the page that follows the player with this index."""
        facts = {"session": self.session, "players": self.players, "player": player, "paced": bool(self.pacer)}
        return b"".join(render([about({}, live=True, **facts)]))

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.catch_up()
        with self._lock:
            for stream in self._streams:
                stream.keep(stream.maker.finish())
            self._stopped = True
        if self._asked_at and time.monotonic() - self._asked_at < 2 * _LAST_ANSWER_SECONDS:
            self._told_of_stop.wait(_LAST_ANSWER_SECONDS)
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # to restart on the same port; on Windows it would share a port in use

    def __init__(self, watch: LiveViewer, port: int) -> None:
        self.watch = watch
        super().__init__((HOST, port), _Handler)

    def service_actions(self) -> None:
        self.watch.catch_up()


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 10

    def handle(self) -> None:
        with suppress(ConnectionError):  # the tab was closed
            super().handle()

    def do_GET(self) -> None:
        watch = self.server.watch
        if not self._is_allowed(changes_state=False):
            return
        asked = re.fullmatch(r"/(?:(?P<player>[0-9]{1,2})/)?(?:frames\?after=(?P<after>[0-9]{1,15}))?", self.path)
        if not asked or (player := int(asked["player"] or 0)) >= len(watch.players):
            self.send_error(HTTPStatus.NOT_FOUND)
        elif asked["after"]:
            watch.serve_frames(int(asked["after"]), player, lambda body: self._send(body, "application/json"))
        else:
            self._send(watch.page(player), "text/html; charset=utf-8")

    def do_POST(self) -> None:
        pacer = self.server.watch.pacer
        if not self._is_allowed(changes_state=True):
            return
        if pacer and (order := {"/pause": pacer.pause, "/play": pacer.play, "/step": pacer.step}.get(self.path)):
            order()
            self._send(b"", "text/plain")
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _is_allowed(self, *, changes_state: bool) -> bool:
        """Return whether the request comes from the viewer's own page, and refuse it if not."""
        if is_own_request(self.headers.get("Host", ""), self.headers.get("Origin", ""), changes_state=changes_state):
            return True
        self.send_error(HTTPStatus.FORBIDDEN, explain=f"Open {self.server.watch.url} instead")
        return False

    def _send(self, body: bytes, content_type: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing, since the page asks several times a second and would fill the service's own log."""
