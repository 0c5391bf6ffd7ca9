"""This module defines the command `membot arena`."""

import signal
from contextlib import suppress

from membot.config.schema import Config


def arena(config: Config) -> None:
    """Serve the arena, a simulated game that speaks GameBots2004, until Ctrl-C."""
    from membot.hosting import build_server

    server = build_server(config)
    with suppress(KeyboardInterrupt):
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, signal.default_int_handler)  # raising stops even an opponent that hangs
        address = f"{config.arena.host}:{server.port}"
        observer = f", observer port {server.observer_port}" if server.observer_port else ""
        print(
            f"The arena is at {address} (control port {server.control_port}{observer}), on {server.maps[0]}.",
            flush=True,
        )
        server.run()
