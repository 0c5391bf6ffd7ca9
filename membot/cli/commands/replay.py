"""This module defines the command `membot replay`."""

import json
from dataclasses import asdict
from typing import Any

import typer

from membot.config.schema import Config
from membot.config.sections import ReplayConfig
from membot.errors import UsageError

SHARED_FLAGS = ("preset", "overwrite")


def replay(config: Config) -> None:
    """Summarise recorded matches, watch one, check a bot against them, or learn from them."""
    asked = config.replay
    if (config.is_flagged("replay", "memory") or config.is_flagged("settings", "preset")) and not asked.learn:
        raise UsageError("--memory and --preset go with --learn. A recording holds what its own rerun needs.")
    if config.is_flagged("replay", "bot") and not (asked.learn or asked.check):
        raise UsageError("--bot goes with --check or --learn. Add one of them, or leave it out.")
    if config.is_flagged("replay", "map") and not asked.html:
        raise UsageError("--map goes with --html. Add that, or leave it out.")
    _validate(asked)
    if not _run(config):
        raise typer.Exit(1)


def _validate(asked: ReplayConfig) -> None:
    if not asked.files:
        raise UsageError("Name a recording, as in `membot replay match.rec.gz`.")
    if asked.check and asked.learn:
        raise UsageError("Give --check or --learn, one at a time.")
    if asked.html and len(asked.files) > 1:
        raise UsageError("A page plays one match. With --html, name one recording.")
    outputs = [path.resolve() for path in (asked.html, asked.csv, asked.memory) if path]
    if len(set(outputs)) < len(outputs):
        raise UsageError("Two of --html, --csv and --memory name the same file. Give each its own.")


def _run(config: Config) -> bool:
    """Do what the flags ask, and return False if a check found a difference."""
    from membot.bots.spec import bot_spec
    from membot.maps.opening import open_map
    from membot.replay.check import check_recording
    from membot.replay.files import check_output, recordings_at
    from membot.replay.learning import learn_from_recordings
    from membot.replay.summary import summarise_recording
    from membot.replay.table import write_csv
    from membot.replay.text import describe_learning, describe_summary
    from membot.text import counted
    from membot.viewer.page import write_and_summarise

    asked, same, known = config.replay, True, None
    recordings = recordings_at(asked.files)
    for output in filter(None, (asked.html, asked.csv)):
        check_output(output, recordings, config.overwrite)
    if asked.html:
        level = open_map(asked.map) if asked.map else None
        known = write_and_summarise(asked.files[0], asked.html, level, config.overwrite)
        typer.echo(f"Wrote {asked.html}", err=True)
    if asked.csv:
        rows = write_csv(asked.files, asked.csv, overwrite=config.overwrite)
        typer.echo(f"Wrote {asked.csv}: {counted(rows, 'row')}", err=True)
    if asked.learn:
        memory = asked.memory.absolute() if asked.memory else None  # before the bot's code can change the folder
        spec = bot_spec(asked.bot or "membot", config.settings)
        summaries = learn_from_recordings(recordings, spec, memory)
        lines = [json.dumps(asdict(summary)) for summary in summaries]
        print(
            "\n".join(lines) if asked.as_json else describe_learning(summaries, spec.label, asked.memory or spec.memory)
        )
        return True
    for number, path in enumerate(asked.files):
        check = check_recording(path, asked.bot) if asked.check else None
        same &= not (check and check.difference)
        if asked.as_json:
            checked: dict[str, Any] = {"difference": asdict(check)["difference"]} if check else {}
            print(json.dumps(asdict(known or summarise_recording(path)) | checked))
        else:
            print(check or ("\n" if number else "") + describe_summary(known or summarise_recording(path)))
    return same
