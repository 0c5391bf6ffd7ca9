import json
from pathlib import Path
from typing import Annotated

import typer

from membot.cli import options
from membot.cli.options import option
from membot.errors import UsageError


def memory(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A memory file, which may be in use.", show_default=False)
    ] = None,
    bot: Annotated[str | None, option("BOT", "Read it as this bot: for the memories of a bot of your own.")] = None,
    as_json: Annotated[bool | None, option(None, "Print the same as JSON.", "--json")] = None,
    log_format: options.LogFormatOption = None,
    config: options.ConfigOption = None,
) -> None:
    """Print what a bot has learned: its rules, its knowledge of weapons, and its episodes."""
    asked = options.start(config, log_format=log_format, memory={"file": file, "bot": bot, "json": as_json}).memory
    if asked.file is None:
        raise UsageError("Name a memory file, as in `membot memory bot.mem`. `membot play --memory FILE` makes one.")

    from membot.knowledge.memories import open_memory
    from membot.knowledge.text import describe_memories

    memories = open_memory(asked.file, asked.bot)
    print(json.dumps({"kind": memories.kind, **memories.knowledge}) if asked.as_json else describe_memories(memories))
