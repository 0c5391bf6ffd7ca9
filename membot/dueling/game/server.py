"""This module serves the game's page on loopback, and carries messages between the page and the match."""

import logging
import re
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Self

import msgspec
from websockets import CloseCode, ConnectionClosed, Headers, Request, Response
from websockets.sync.server import ServerConnection, serve

from membot.dueling.game.controls import DECODER, Control, Pause
from membot.errors import UsageError
from membot.viewer.loopback import HOST, is_own_request

REPLACED = 4000  # the close code which tells a page that another tab has taken the game
_LONGEST_MESSAGE = 1024  # bytes
_MOST_WAITING = 4096  # controls; a page sends a few for each frame
_CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'"

_quiet = logging.Logger(__name__, logging.CRITICAL)  # the library logs each tab that closes abruptly as an error


class GameServer:
    """A `GameServer` serves the game for as long as its `with` block lasts, on `port` or else on a free one.

    One page plays at a time, and a newer one takes over. The event `playing` is set only while that page is open and
    has the mouse.
    """

    def __init__(self, port: int = 0) -> None:
        self.playing = threading.Event()
        self._controls: deque[Control] = deque(maxlen=_MOST_WAITING)
        self._page: ServerConnection | None = None
        self._latest: dict[str, bytes] = {}  # the latest message of each kind, for a page that opens later
        self._lock = threading.Lock()
        try:
            self._server = serve(
                self._follow,
                HOST,
                port,
                process_request=self._answer,
                compression=None,
                ping_interval=None,  # a debugger may stop every thread for as long as it likes
                close_timeout=1,
                max_size=_LONGEST_MESSAGE,
                logger=_quiet,
            )
        except OSError as error:
            raise UsageError(f"Cannot use --game-port {port}: {error.strerror}. Choose another port.") from None
        self.port: int = self._server.socket.getsockname()[1]
        self.url = f"http://{HOST}:{self.port}/"
        self._thread = threading.Thread(target=self._server.serve_forever, daemon=True)

    def send(self, kind: str, content: object) -> None:
        """Send a message to the page. A page that opens later is first given the latest message of each kind."""
        message = msgspec.json.encode([kind, content])
        with self._lock, suppress(ConnectionClosed):
            self._latest[kind] = message
            if self._page:
                self._page.send(message, text=True)

    def controls(self) -> Iterator[Control]:
        """Yield the controls that have come from the page since the last call."""
        for _ in range(len(self._controls)):
            yield self._controls.popleft()

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        if page := self._page:
            page.close()
        self._server.shutdown()
        self._thread.join()

    def _answer(self, connection: ServerConnection, request: Request) -> Response | None:
        """Return a file or a refusal for an HTTP request, or None to open the WebSocket."""
        hosts, origins = request.headers.get_all("Host"), request.headers.get_all("Origin")
        is_socket = request.path == "/socket"
        if not is_own_request(" ".join(hosts), " ".join(origins), changes_state=is_socket):
            return connection.respond(HTTPStatus.FORBIDDEN, f"Open {self.url} instead.\n")
        if is_socket:
            return None
        name = "page.html" if request.path == "/" else request.path[1:]
        file = files(__package__) / "assets" / name
        if not (re.fullmatch(r"[a-z]+\.(html|css|js)", name) and file.is_file()):
            return connection.respond(HTTPStatus.NOT_FOUND, "There is no such page.\n")
        body = file.read_bytes()
        headers = {
            "Content-Type": f"{_CONTENT_TYPES[PurePosixPath(name).suffix]}; charset=utf-8",
            "Content-Length": str(len(body)),
            "Content-Security-Policy": _POLICY,
            "Cache-Control": "no-store",
            "Connection": "close",
        }
        return Response(HTTPStatus.OK, "OK", Headers(headers), body)

    def _follow(self, page: ServerConnection) -> None:
        """Read one page's controls until it closes."""
        try:
            self._hand_over(page)
            for message in page:
                control = DECODER.decode(message)
                with self._lock:
                    if self._page is page:
                        self._take(control)
        except msgspec.DecodeError:
            page.close(CloseCode.INVALID_DATA, "That is not one of the game's controls.")
        except ConnectionClosed:
            pass
        finally:
            with self._lock:
                if self._page is page:
                    self._page = None
                    self._take(Pause(True))

    def _hand_over(self, page: ServerConnection) -> None:
        """Make this page the one that plays, paused at first, and close the earlier one."""
        with self._lock:
            earlier, self._page = self._page, page
            self._take(Pause(True))
            for message in self._latest.values():
                page.send(message, text=True)
        if earlier:
            earlier.close(REPLACED)

    def _take(self, control: Control) -> None:
        self._controls.append(control)
        if isinstance(control, Pause):
            (self.playing.clear if control.paused else self.playing.set)()
