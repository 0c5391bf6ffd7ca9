"""This module checks a server's observer port, by following the doctor's own bot through it."""

import time

from bot.follower import Follower
from gamebots_client import Export, ProtocolError, RefusedError, UnknownPlayerError
from gamebots_client.link import POLL_SECONDS, Idle
from membot.config.schema import password_of
from membot.config.sections import DoctorConfig
from membot.diagnosis.export_checks import ini_cure
from membot.diagnosis.findings import Finding
from membot.live.connection import Connection
from membot.text import printable

CHECK = "observer port"
_BATCHES = 2
_ONLY_FOR = "Only `membot observe` needs this port."


def check_observer_port(options: DoctorConfig, export: Export, bot_id: str, silence: float, idle: Idle) -> Finding:
    """Check the observer port. A bot plays without it, so a fault is only a warning unless the user named the port."""
    in_a_row = options.control_port in (None, options.port + 1)
    port = options.observer_port or options.port + 2
    if not (options.observer_port or in_a_row):
        return Finding(CHECK, "skipped", "give --observer-port to check it")
    follower = Follower(bot_id, password_of(options))
    try:
        with Connection(options.host, port, follower, silence, idle) as connection:
            end = time.monotonic() + options.step_seconds
            while follower.ticks < _BATCHES:
                if time.monotonic() > end:
                    raise ProtocolError(f"port {port} showed nothing of our bot in {options.step_seconds:g} s")
                connection.exchange(POLL_SECONDS)
                idle()
    except (ProtocolError, RefusedError) as error:
        if export.synthetic and not options.observer_port:
            return Finding(CHECK, "skipped", "an arena opens it only when it is given --observer-port")
        detail = f"port {port} does not know our bot" if isinstance(error, UnknownPlayerError) else str(error)
        return Finding(CHECK, "FAILED" if options.observer_port else "warning", detail, _cure(export))
    if broken := follower.session.decoder.skipped_lines:
        return Finding(CHECK, "warning", f"port {port}; lines not understood: {broken}", "MemBot ignores them.")
    return Finding(CHECK, "ok", f"port {port} followed our bot")


def _cure(export: Export) -> str:
    if export.synthetic:
        return f"Give the arena and the doctor the same --observer-port. {_ONLY_FOR}"
    section = printable(export.game.gametype) or "BotDeathMatch"  # each game has its own
    return (
        f"{ini_cure('bAllowObservingServer=True', section)} Or give the log's ObservingServerPort as "
        f"--observer-port. {_ONLY_FOR}"
    )
