"""This module writes the viewer as one HTML file that opens offline."""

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
from membot.viewer.frames import FrameMaker, SceneFrame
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
    """Write the page that plays a recording. No bot is run.

    Args:
        recording: The path of the recording.
        html: The path of the page. By default it is the recording's, with the ending `.html`.
        level: The map that was played, as `load_map` gives it. A recording holds no floors, so they are drawn only for
            this map or a bundled one.
        overwrite: Whether an existing file may be replaced.

    Returns:
        The path of the page.

    Raises:
        UsageError: The page exists already, or the match was not played on `level`.
        RecordingError: The recording cannot be read, or it ends before the bot's first tick.
    """
    source = Path(recording)
    target = Path(html or source.parent / (re.sub(r"(?i)(\.rec)?(\.gz)?$", "", source.name) + ".html"))
    write_and_summarise(source, target, level, overwrite)
    return target


def write_and_summarise(recording: Path, target: Path, level: Level | None, overwrite: bool) -> Summary:
    """Write the page, and return the recording's summary, which is made in the same pass."""
    summariser = Summariser(recording)
    check_output(target, [summariser.recording], overwrite)
    with replacing(target) as file:
        file.writelines(render(_blocks(summariser.recording, FrameMaker(level, summariser))))
    return summariser.finish()


def render(blocks: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    """Yield the page's HTML in pieces. `blocks` is its JSON data: any number of the class "chunk", and one "about"."""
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
    """Return the "about" block, which has the bot's name from a recording's `header`, and the `facts`.

    The path of a bot's file is left out, since it would reveal the user's folders to whoever is given the page.
    """
    bot = header.get("bot")
    return "about", to_json({"bot": printable(bot.rpartition(":")[2]) if isinstance(bot, str) else "", **facts})


def _blocks(recording: Recording, maker: FrameMaker) -> Iterator[tuple[str, bytes]]:
    chunk, level = None, maker.level
    for chunk in pack(_frames(recording, maker)):
        yield "chunk", chunk
    if chunk is None:
        raise RecordingError(f"{recording.path} ends before the bot's first tick, so there is nothing to show")
    if level and not maker.level_ever_fitted:
        raise UsageError(wrong_map_message(f"{recording.path} was", level))
    yield about(recording.header, cutShort=recording.cut_short)


def _frames(recording: Recording, maker: FrameMaker) -> Iterator[SceneFrame]:
    yield from filter(None, map(maker.take, recording))
    if last := maker.finish():
        yield last
