import signal
from typing import Annotated

from membot.cli import options
from membot.cli.options import option


def arena(
    map_name: Annotated[
        str | None, option("MAP", "A bundled name, a YAML or a .navmesh file.", "--map", default="DM-Courtyard")
    ] = None,
    opponent: Annotated[list[str] | None, option("BOT", "A bot that plays in the arena; may be repeated.")] = None,
    host: Annotated[str | None, option("ADDRESS", "The address to listen on.", default="127.0.0.1")] = None,
    port: Annotated[int | None, option("N", "The bot port; 0 takes any free one.", default=3000)] = None,
    control_port: Annotated[int | None, option("N", "The control port; 0 takes any free one.", default=3001)] = None,
    password: options.PasswordOption = None,
    speed: Annotated[float | None, option("X", "Times the game's own speed, from 0.1 to 50.", default=1)] = None,
    seed: options.SeedOption = None,
    scale_damage: options.ScaleDamageOption = None,
    log_format: options.LogFormatOption = None,
    config: options.ConfigOption = None,
) -> None:
    """Serve a deathmatch that speaks GameBots2004, until Ctrl-C."""
    loaded = options.start(
        config,
        log_format=log_format,
        arena={
            "map": map_name,
            "opponent": opponent or None,
            "host": host,
            "port": port,
            "control_port": control_port,
            "password": password,
            "speed": speed,
            "seed": seed,
            "scale_damage": scale_damage or None,
        },
    )
    from membot.hosting import build_server

    server = build_server(loaded)
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, lambda *_: server.stop())
    address = f"{loaded.arena.host}:{server.port}"
    print(f"The arena is at {address} (control port {server.control_port}), on {server.maps[0]}.", flush=True)
    server.run()
