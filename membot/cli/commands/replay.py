import json
from dataclasses import asdict
from typing import Any

import typer

from membot.config.replay import ReplayConfig
from membot.config.schema import Config
from membot.errors import UsageError

SHARED_FLAGS = ("preset", "overwrite")


def replay(config: Config) -> None:
    """Summarise recorded matches, watch one, check a bot against them, or learn from them."""
    asked = config.replay
    if (config.is_flagged("replay", "memory") or config.is_flagged("settings", "preset")) and not asked.learn:
        raise UsageError("--memory and --preset go with --learn. A recording holds what its own rerun needs.")
    if config.is_flagged("replay", "bot") and not (asked.learn or asked.check):
        raise UsageError("--bot goes with --check or --learn. Add one of them, or leave it out.")
    _validate(asked)
    if not _run(config):
        raise typer.Exit(1)


def _validate(asked: ReplayConfig) -> None:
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


def _run(config: Config) -> bool:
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
