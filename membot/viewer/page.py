"""The viewer as one HTML file that opens offline."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from pathlib import Path

from gamebots_client import RecordingError
from gamebots_client.recordings.reader import Recording
from mapdata import Level
from membot.errors import UsageError
from membot.replay.files import check_output
from membot.replay.summary import Summariser, Summary
from membot.text import printable
from membot.viewer.frames import FrameMaker, Shot
from membot.viewer.packing import pack, to_json
from membot.viewer.scene import wrong_map_message
from memory.files import replacing

_SCRIPTS = ("match.js", "ground.js", "map.js", "teams.js", "timeline.js", "panel.js", "events.js", "main.js")


def write_viewer(
    recording: str | os.PathLike[str],
    html: str | os.PathLike[str] | None = None,
    *,
    level: Level | None = None,
    overwrite: bool = False,
) -> Path:
    """Writes the page that plays a recording, by default beside it, and returns its path. Runs no bot.

    `level` gives the floors of a map that is not bundled, since a recording holds none.
    """
    source = Path(recording)
    target = Path(html or source.parent / (re.sub(r"(?i)(\.rec)?(\.gz)?$", "", source.name) + ".html"))
    write_and_summarise(source, target, level, overwrite)
    return target


def write_and_summarise(recording: Path, target: Path, level: Level | None, overwrite: bool) -> Summary:
    """Writes the page, and summarises the recording in the same pass."""
    summariser = Summariser(recording)
    check_output(target, [summariser.recording], overwrite)
    with replacing(target) as file:
        file.writelines(render(_blocks(summariser.recording, FrameMaker(level, summariser))))
    return summariser.finish()


def render(blocks: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    """The page, piece by piece, around blocks of JSON: any number of the class "chunk", and one "about"."""
    assets = files("membot.viewer") / "assets"
    script = b"".join((assets / name).read_bytes() for name in _SCRIPTS)
    page = (assets / "page.html").read_bytes()
    page = page.replace(b"/* styles */", (assets / "viewer.css").read_bytes()).replace(b"/* script */", script)
    before, after = page.split(b"<!-- data -->")
    yield before
    for kind, data in blocks:
        yield b'<script type="application/json" class="%s">%s</script>\n' % (kind.encode(), data)
    yield after


def about(header: Mapping[str, object], **facts: object) -> tuple[str, bytes]:
    """A bot's file is left out, since its path tells of the machine that it ran on and pages get passed around."""
    bot = header.get("bot")
    return "about", to_json({"bot": printable(bot.rpartition(":")[2]) if isinstance(bot, str) else "", **facts})


def _blocks(recording: Recording, maker: FrameMaker) -> Iterator[tuple[str, bytes]]:
    chunk, level = None, maker.level
    for chunk in pack(_shots(recording, maker)):
        yield "chunk", chunk
    if chunk is None:
        raise RecordingError(f"{recording.path} ends before the bot's first tick, so there is nothing to show")
    if level and not maker.level_fitted:
        raise UsageError(wrong_map_message(f"{recording.path} was", level))
    yield about(recording.header, cutShort=recording.cut_short)


def _shots(recording: Recording, maker: FrameMaker) -> Iterator[Shot]:
    yield from filter(None, map(maker.take, recording))
    if last := maker.finish():
        yield last
