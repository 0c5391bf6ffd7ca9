"""What can go wrong between a client and a server."""


class ProtocolError(ConnectionError):
    """The connection cannot go on. A later one may do better."""


class ServerFullError(ProtocolError):
    """The server has no room for another player."""


class LimitError(ProtocolError):
    """The peer passed a limit on line length, handshake size or unsent output."""


class RefusedError(ValueError):
    """The password or the port is wrong, so trying again cannot help."""


class RecordingError(ValueError):
    """A recording cannot be read or written."""
