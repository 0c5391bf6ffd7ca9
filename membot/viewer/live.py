"""The viewer for a match that is being played, served on loopback."""

import re
import threading
from collections import deque
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Self

from gamebots_client.handshake import MAX_HANDSHAKE_LINES
from gamebots_client.recordings.reader import parse_entry
from membot.errors import UsageError
from membot.viewer.frames import FrameMaker, Shot
from membot.viewer.packing import pack
from membot.viewer.page import about, render

HOST = "127.0.0.1"
KEPT_FRAMES = 2400  # ten minutes at the usual vision time
_POLL_SECONDS = 0.1


class LiveViewer:
    """Serves the view from `with` to its end. Give `feed` to a Recorder as its listener.

    Play only puts lines in a queue. A thread of ours makes the frames, and keeps the latest `kept`.
    """

    def __init__(self, port: int = 0, kept: int = KEPT_FRAMES) -> None:
        self._lines: deque[str] = deque(maxlen=MAX_HANDSHAKE_LINES)
        self._maker = FrameMaker()
        self._shots: deque[Shot] = deque(maxlen=kept)
        self._made = 0
        self._lock = threading.Lock()
        try:
            self._server = _Server(self, port)
        except OSError as error:
            raise UsageError(f"Cannot serve the view on port {port}: {error.strerror}. Choose another.") from None
        self.port: int = self._server.server_address[1]
        self.url = f"http://{HOST}:{self.port}/"
        self._thread = threading.Thread(target=self._server.serve_forever, args=[_POLL_SECONDS], daemon=True)

    def feed(self, line: str) -> None:
        """Takes one line of the recording."""
        self._lines.append(line)

    def catch_up(self) -> None:
        with self._lock:
            for _ in range(len(self._lines)):
                if (entry := parse_entry(self._lines.popleft())) and (shot := self._maker.take(entry)):
                    self._shots.append(shot)
                    self._made += 1

    def frames_after(self, tick: int) -> bytes:
        """JSON for a page that has the frames up to `tick`: those that follow, and the number of the last."""
        self.catch_up()
        with self._lock:
            shots, made = list(self._shots), self._made
        known = len(shots) - (made - tick) if tick <= made else 0  # how many of those kept the page has
        chunks = pack(shots[known:], shots[known - 1][0]) if known > 0 else pack(shots)
        return b'{"last":%d,"chunks":[%s]}' % (made, b",".join(chunks))

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingTCPServer):
    daemon_threads = True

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
            self._send(b"".join(render([about({}, live=True)])), "text/html; charset=utf-8")
        elif asked := re.fullmatch(r"/frames\?after=([0-9]{1,15})", self.path):
            self._send(watch.frames_after(int(asked[1])), "application/json")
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
