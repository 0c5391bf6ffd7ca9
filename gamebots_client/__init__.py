"""This package is a client for GameBots2004, the text protocol by which programs play Unreal Tournament 2004.

`Client` joins a match as a bot, `ControlClient` manages a server, and `ObserverClient` follows a player. They are built
from parts that can be used alone: typed `messages` and `commands`, a codec and sessions that do no I/O, a `Link` that
carries lines over TCP, and a `Recorder` and `Recording` that write and read those lines.
"""

from gamebots_client import commands, control, messages, observing, ports
from gamebots_client.client import Client, ObserverClient, read_export
from gamebots_client.codec import CommandDecoder, Decoder, encode
from gamebots_client.control_client import ControlClient
from gamebots_client.errors import (
    LimitError,
    PasswordError,
    ProtocolError,
    RecordingError,
    RecordingExistsError,
    RecordingWriteError,
    RefusedError,
    ServerFullError,
    UnknownPlayerError,
    UnreachableError,
)
from gamebots_client.handshake import Export, Handshake, ServerKind, check_password
from gamebots_client.link import Link
from gamebots_client.observer_session import ObserverSession
from gamebots_client.recordings.reader import Recording
from gamebots_client.recordings.writer import Recorder
from gamebots_client.session import Batch, Session
from gamebots_client.watchdog import Watchdog
from gamebots_client.watched_link import WatchedLink
from gamebots_client.wire import Command, Message, Rot, Vec

__all__ = [
    "Batch",
    "Client",
    "Command",
    "CommandDecoder",
    "ControlClient",
    "Decoder",
    "Export",
    "Handshake",
    "LimitError",
    "Link",
    "Message",
    "ObserverClient",
    "ObserverSession",
    "PasswordError",
    "ProtocolError",
    "Recorder",
    "Recording",
    "RecordingError",
    "RecordingExistsError",
    "RecordingWriteError",
    "RefusedError",
    "Rot",
    "ServerFullError",
    "ServerKind",
    "Session",
    "UnknownPlayerError",
    "UnreachableError",
    "Vec",
    "Watchdog",
    "WatchedLink",
    "check_password",
    "commands",
    "control",
    "encode",
    "messages",
    "observing",
    "ports",
    "read_export",
]
