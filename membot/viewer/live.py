"""The viewer for a match that is being played, served on loopback."""

import os
import re
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Literal, Self

import msgspec

from gamebots_client.handshake import MAX_HANDSHAKE_LINES
from gamebots_client.recordings import notes
from gamebots_client.recordings.reader import parse_entry
from mapdata import Level
from membot.errors import UsageError
from membot.viewer.frames import FrameMaker, Shot
from membot.viewer.packing import pack, to_json
from membot.viewer.page import about, render

HOST = "127.0.0.1"
KEPT_FRAMES = 2400  # ten minutes at the usual vision time
_POLL_SECONDS = 0.1
_LAST_ANSWER_SECONDS = 1.5  # for an open page to fetch the last ticks; one in the background asks once a second

Status = Literal["waiting", "playing", "disconnected", "stopped"]


class LiveViewer:
    """Serves the view from `with` to its end. Give `feed` to a Recorder as its listener.

    Play only puts lines in a queue. A thread of ours makes the frames, and keeps the latest `kept`.
    """

    def __init__(self, port: int = 0, kept: int = KEPT_FRAMES, level: Level | None = None) -> None:
        self._lines: deque[str] = deque(maxlen=MAX_HANDSHAKE_LINES)
        self._maker = FrameMaker(level)
        self._shots: deque[Shot] = deque(maxlen=kept)
        self._made = 0
        self._made_at = time.monotonic()
        self._status: Status = "waiting"
        self._asked_at: float | None = None
        self._told_of_stop = threading.Event()
        self.session = secrets.token_hex(8)  # tells an open page that another run has taken the port
        self._lock = threading.Lock()
        try:
            self._server = _Server(self, port)
        except OSError as error:
            raise UsageError(f"Cannot use --watch-port {port}: {error.strerror}. Choose another.") from None
        self.port: int = self._server.server_address[1]
        self.url = f"http://{HOST}:{self.port}/"
        self._thread = threading.Thread(target=self._server.serve_forever, args=[_POLL_SECONDS], daemon=True)

    def feed(self, line: str) -> None:
        """Takes one line of the recording."""
        self._lines.append(line)

    def catch_up(self) -> None:
        with self._lock:
            for _ in range(len(self._lines)):
                if entry := parse_entry(self._lines.popleft()):
                    self._keep(self._maker.take(entry))
                    if entry.kind == notes.CLOSED and self._made:
                        self._status = "disconnected"

    def _keep(self, shot: Shot | None) -> None:
        if shot:
            self._shots.append(shot)
            self._made, self._made_at, self._status = self._made + 1, time.monotonic(), "playing"

    def frames_after(self, tick: int) -> bytes:
        """JSON for a page that has the frames up to `tick`: those that follow, the last's number, and the status."""
        self.catch_up()
        with self._lock:
            shots, made, status = list(self._shots), self._made, self._status
            self._asked_at = now = time.monotonic()
        known = len(shots) - (made - tick) if tick <= made else 0  # how many of those kept the page has
        chunks = pack(shots[known:], shots[known - 1][0]) if known > 0 else pack(shots)
        answer = {"session": self.session, "status": status, "quiet": int(now - self._made_at), "last": made}
        return to_json(answer | {"chunks": [msgspec.Raw(chunk) for chunk in chunks]})

    def serve_frames(self, tick: int, send: Callable[[bytes], None]) -> None:
        is_last = self._status == "stopped"
        send(self.frames_after(tick))
        if is_last:
            self._told_of_stop.set()

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.catch_up()
        with self._lock:
            self._keep(self._maker.finish())
            self._status = "stopped"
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
        # Any web page can point a name of its own at loopback, but it cannot choose the Host header.
        if not re.fullmatch(r"(?i)(127\.0\.0\.1|localhost)(:[0-9]+)?", self.headers.get("Host", "")):
            self.send_error(HTTPStatus.FORBIDDEN, explain=f"Open {watch.url} instead")
        elif self.path == "/":
            self._send(b"".join(render([about({}, live=True, session=watch.session)])), "text/html; charset=utf-8")
        elif asked := re.fullmatch(r"/frames\?after=([0-9]{1,15})", self.path):
            watch.serve_frames(int(asked[1]), lambda body: self._send(body, "application/json"))
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _send(self, body: bytes, content_type: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The page asks several times a second, which would drown the service's own log."""
