import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from membot.cli import options
from membot.cli.options import option
from membot.errors import UsageError

if TYPE_CHECKING:
    from membot.config.schema import Config, ReplayConfig


def replay(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE...", help="Recordings, or raw captures of a server's lines.", show_default=False),
    ] = None,
    check: Annotated[bool | None, option(None, "Rerun the bot; exit 1 if it decides differently.", "--check")] = None,
    learn: Annotated[bool | None, option(None, "Train a bot's memories on the recordings.", "--learn")] = None,
    bot: Annotated[
        str | None, option("BOT", "The bot to train (default: membot) or to check (default: the recorded one).")
    ] = None,
    memory: Annotated[Path | None, option("FILE", "The memory file that --learn adds to, or makes.")] = None,
    preset: options.PresetOption = None,
    html: Annotated[Path | None, option("FILE", "Write a page that plays the match.")] = None,
    as_json: Annotated[bool | None, option(None, "Print JSON, one object for each file.", "--json")] = None,
    overwrite: options.OverwriteOption = None,
    log_format: options.LogFormatOption = None,
    config: options.ConfigOption = None,
) -> None:
    """Summarise recorded matches, watch one, check a bot against them, or learn from them."""
    loaded = options.start(
        config,
        log_format=log_format,
        overwrite=overwrite,
        settings={"preset": preset},
        replay={
            "files": files or None,
            "check": check,
            "learn": learn,
            "bot": bot,
            "memory": memory,
            "html": html,
            "json": as_json,
        },
    )
    asked = loaded.replay
    if (memory or preset) and not asked.learn:
        raise UsageError("--memory and --preset go with --learn. A recording holds what its own rerun needs.")
    if bot and not (asked.learn or asked.check):
        raise UsageError("--bot goes with --check or --learn. Add one of them, or leave it out.")
    _validate(asked)
    if not _run(loaded):
        raise typer.Exit(1)


def _validate(asked: "ReplayConfig") -> None:
    if not asked.files:
        raise UsageError("Name a recording, as in `membot replay match.rec.gz`.")
    if asked.check and asked.learn:
        raise UsageError("Give --check or --learn, one at a time.")
    if asked.learn and not asked.memory:
        raise UsageError("Name the file that is to keep what is learned, with --memory FILE.")
    if asked.html and len(asked.files) > 1:
        raise UsageError("A page plays one match. With --html, name one recording.")
    if asked.html and asked.memory and asked.html.resolve() == asked.memory.resolve():
        raise UsageError("--html and --memory name the same file. Give each its own.")


def _run(config: "Config") -> bool:
    """False if a check found a difference."""
    from membot.bots.naming import to_settings
    from membot.replay.check import check_recording
    from membot.replay.learning import learn_from_recordings, require_recordings
    from membot.replay.summary import summarise_recording
    from membot.replay.text import describe_learning, describe_summary
    from membot.viewer.page import write_viewer

    asked, same = config.replay, True
    require_recordings(asked.files)
    if asked.html:
        page = write_viewer(asked.files[0], asked.html, overwrite=config.overwrite)
        typer.echo(f"Wrote {page}", err=True)
    if asked.learn:
        bot = asked.bot or "membot"
        summaries = learn_from_recordings(asked.files, bot, asked.memory, settings=to_settings(config.settings))
        lines = [json.dumps(asdict(summary)) for summary in summaries]
        print("\n".join(lines) if asked.as_json else describe_learning(summaries, bot, asked.memory))
        return True
    for number, path in enumerate(asked.files):
        check = check_recording(path, asked.bot) if asked.check else None
        same &= not (check and check.difference)
        if asked.as_json:
            checked: dict[str, Any] = {"difference": asdict(check)["difference"]} if check else {}
            print(json.dumps(asdict(summarise_recording(path)) | checked))
        else:
            print(check or ("\n" if number else "") + describe_summary(summarise_recording(path)))
    return same
