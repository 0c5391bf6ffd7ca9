from pathlib import Path
from typing import Annotated

from membot.cli import options
from membot.cli.options import option


def play(
    bot: Annotated[str | None, option("BOT", "A built-in name, or file.py:Class.", "--bot", default="membot")] = None,
    host: options.HostOption = None,
    port: options.PortOption = None,
    password: options.PasswordOption = None,
    name: Annotated[str | None, option("TEXT", "The name on the scoreboard.", default="the bot's")] = None,
    seed: options.SeedOption = None,
    preset: options.PresetOption = None,
    memory: Annotated[Path | None, option("FILE", "Load the bot's memories from this file, and save them.")] = None,
    trained: Annotated[
        bool | None, option(None, "Start from the shipped memory, unless --memory's file exists.", "--trained")
    ] = None,
    record: Annotated[Path | None, option("FILE", "Record the match; gzipped if the name ends in .gz.")] = None,
    seconds: Annotated[float | None, option("N", "Leave after this much wall time.", default="never")] = None,
    watch: Annotated[bool | None, option(None, "Serve a page that shows the match live.", "--watch")] = None,
    overwrite: options.OverwriteOption = None,
    log_format: options.LogFormatOption = None,
    config: options.ConfigOption = None,
) -> None:
    """Play on a live server, and keep learning across reconnections."""
    loaded = options.start(
        config,
        log_format=log_format,
        overwrite=overwrite,
        settings={"preset": preset},
        play={
            "bot": bot,
            "host": host,
            "port": port,
            "password": password,
            "name": name,
            "seed": seed,
            "memory": memory,
            "trained": trained,
            "record": record,
            "seconds": seconds,
            "watch": watch,
        },
    )
    from membot.live.playing import run_play

    print(run_play(loaded))
