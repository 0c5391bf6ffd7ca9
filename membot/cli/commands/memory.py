"""This module defines the command `membot memory`."""

import json

import typer

from membot.config.schema import Config
from membot.errors import UsageError

SHARED_FLAGS = ("overwrite",)


def memory(config: Config) -> None:
    """Show what a bot has learned about behaviours, guns, items and the enemy."""
    asked = config.memory
    if asked.file is None:
        raise UsageError("Name a memory file, as in `membot memory bot.mem`. `membot play --memory FILE` makes one.")

    if asked.map and not asked.html:
        raise UsageError("--map says which floors the page draws, so give --html too.")

    from bot.knowledge import plain
    from membot.knowledge.export import export_memory
    from membot.knowledge.growth import describe_growth, open_series
    from membot.knowledge.summary import summarise_memories
    from membot.knowledge.text import describe_memories

    series = open_series(asked.file, asked.bot)
    if asked.html or asked.csv:
        for path in export_memory(series, asked.html, asked.csv, map=asked.map, overwrite=config.overwrite):
            typer.echo(f"Wrote {path}", err=True)
    memories = series.last
    if asked.as_json:
        print(json.dumps({"kind": memories.kind, **memories.knowledge}, default=plain))
    elif asked.all or not (asked.html or asked.csv):
        print(describe_memories(memories) if asked.all else summarise_memories(memories))
        if series.grows:
            print(f"\n{describe_growth(series)}")
