"""These exceptions say what went wrong with a connection or a recording."""

from typing import Self


class ProtocolError(ConnectionError):
    """A `ProtocolError` means that this connection cannot go on, though a later one may succeed."""

    def during(self, stage: str) -> Self:
        """Return a copy of this error whose message also says how far the connection had come.

        Args:
            stage: The words to append, such as `before its greeting`.
        """
        return type(self)(f"{self} {stage}".rstrip())


class UnreachableError(ProtocolError):
    """An `UnreachableError` means that no connection to the server could be made."""


class ServerFullError(ProtocolError):
    """A `ServerFullError` means that the server has no room for another player."""


class UnknownPlayerError(ProtocolError):
    """An `UnknownPlayerError` means that the player who was to be observed is not in the match."""


class LimitError(ProtocolError):
    """A `LimitError` means that a line, the handshake or the output waiting to be sent has grown past its limit."""


class RefusedError(ValueError):
    """A `RefusedError` means that the address, the password or a name is wrong, so trying again cannot help."""


class PasswordError(RefusedError):
    """A `PasswordError` means that the password is missing or wrong, or is one that the protocol cannot carry."""


class RecordingError(ValueError):
    """A `RecordingError` means that a recording cannot be read, or that its file cannot be created."""


class RecordingExistsError(RecordingError):
    """A `RecordingExistsError` means that a file already has the name that a new recording was to have."""


class RecordingWriteError(OSError):
    """A `RecordingWriteError` means that a recording under way can no longer be written, as on a full disk."""
