"""What can go wrong between a client and a server."""

from typing import Self


class ProtocolError(ConnectionError):
    """The connection cannot go on. A later one may do better."""

    def during(self, stage: str) -> Self:
        """The same error, saying how far the connection had come."""
        return type(self)(f"{self} {stage}".rstrip())


class UnreachableError(ProtocolError):
    """No connection could be made."""


class ServerFullError(ProtocolError):
    """The server has no room for another player."""


class UnknownPlayerError(ProtocolError):
    """The player who was to be observed is not in the match."""


class LimitError(ProtocolError):
    """The peer passed a limit on line length, handshake size or unsent output."""


class RefusedError(ValueError):
    """The address, the password or a name is wrong, so trying again cannot help."""


class PasswordError(RefusedError):
    """The password is missing or wrong, or is one that the protocol cannot carry."""


class RecordingError(ValueError):
    """A recording cannot be read or made."""


class RecordingExistsError(RecordingError):
    """The file that was to be made is there already."""


class RecordingWriteError(OSError):
    """A recording that was under way cannot be written, as on a full disk."""
