"""The GameBots2004 protocol: typed messages and commands, a codec and handshake with no I/O, links, recordings."""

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
