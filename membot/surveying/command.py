"""This module provides `membot survey` as one Python call."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import structlog
from filelock import FileLock, Timeout
from msgspec.structs import replace

from gamebots_client import ProtocolError
from mapdata import MapError
from mapdata.body import GRAVITY
from mapdata.graph import Link
from mapdata.reading.surveyed import MAX_BYTES
from membot.config.schema import Config, load_config, password_of
from membot.errors import FailureError, UsageError
from membot.files import check_writable
from membot.logs import ensure_logging
from membot.maps.contents import MapContents, contents_of
from membot.surveying.copying import copy_of
from membot.surveying.flood import Flood, Hit, Ray
from membot.surveying.journal import Journal
from membot.surveying.progress import show_progress
from membot.surveying.server import Server
from membot.surveying.sight import Sight, check_sight
from membot.surveying.walkways import floorless_links
from membot.text import columns, counted, printable
from memory.files import write_atomically, writing

_RAYS_A_REPORT = 200
_MOST_LISTED = 12


@dataclass(frozen=True)
class Survey:
    """A `Survey` describes a finished copy of a server's map. Printing it gives the command's report.

    Attributes:
        path: The map file that was written.
        rays: The number of rays in all, including those that checked the lines of sight.
        resumed_rays: How many of those rays an earlier, unfinished survey had cast already.
        sight: How well the copy's lines of sight agree with the server's.
        contents: What the copy holds, and what in it does not work.
        floorless_links: The walking links under which no ray found a floor.
        gravity_known: Whether the server or the user gave the gravity. If not, the copy has the game's usual gravity.
    """

    path: Path
    rays: int
    resumed_rays: int
    sight: Sight
    contents: MapContents
    floorless_links: tuple[Link, ...]
    gravity_known: bool

    def __str__(self) -> str:
        earlier = f", {self.resumed_rays:,} of them from the unfinished survey" if self.resumed_rays else ""
        gravity = f"Gravity is {self.contents.level.gravity:g}."
        if not self.gravity_known:
            gravity = f"Gravity is taken to be {GRAVITY:g}, as the export does not tell it. --gravity gives another."
        wrote = f"Wrote {self.path} from {self.rays:,} rays{earlier}."
        return "\n".join([str(self.contents), *self._floorless_lines(), "", gravity, str(self.sight), wrote])

    def _floorless_lines(self) -> list[str]:
        if not self.floorless_links:
            return []
        prefix, more = f"{self.contents.level.name}.", len(self.floorless_links) - _MOST_LISTED
        rows = [
            (printable(link.source.removeprefix(prefix)), f"to {printable(link.target.removeprefix(prefix))}")
            for link in self.floorless_links[:_MOST_LISTED]
        ]
        return [
            f"\nWalking links under which no floor was found: {len(self.floorless_links):,}",
            *columns(rows, "<<"),
            *[f"  and {more:,} more"] * (more > 0),
            "Rays pass through invisible floors and grates. The copy has a narrow bridge along such a link.",
        ]


def survey(
    out: str | Path | None = None, *, config: str | Path | None = None, overwrite: bool | None = None, **options: Any
) -> Survey:
    """Copy a server's map to a file that the arena can play, as `membot survey` does.

    An example is `print(survey("deck.survey", port=3000))`. After an interruption, the same call resumes.

    The survey casts rays to measure columns 40 units wide. It covers the box round the navigation points, with 600
    units more to each side and below, and 800 above. Rays go about as fast as the game reads them, so 60,000 should
    take four minutes. The limits are 5,000 points, an area of 20,000 x 20,000 units, 300,000 stretches of air in the
    columns, and a file of 32 MB. A map with lifts or doors is refused while anybody plays on it, since they would move.

    In the copy, voids and pits that no double jump leaves are kill zones. Lifts and doors slide up and down; a sideways
    platform is a fixed bridge, and a door that no ray met is open. Jump pads throw along a clear arc, since the server
    does not give the real one. The copy has one gravity: the option `gravity`, or else that of most jump links, or of
    the low-gravity mutator. All links are kept, and items that the arena lacks are left out.

    Args:
        out: The map file to write.
        config: A YAML configuration file. The other arguments override it.
        overwrite: Whether `out`, or an unfinished survey of another map beside it, may be replaced.
        **options: Keys of the configuration's `survey` section: `host`, `port`, `password` and `gravity`.

    Returns:
        A description of the copy. Printing it gives the command's report.

    Raises:
        UsageError: A key is wrong, `out` exists or is in use, or somebody is playing on a map with lifts or doors.
        MapError: The map is beyond a limit, or the server's description or rays are not enough to copy it.
        FailureError: The server cannot be reached, answers no rays, or changes its map.
    """
    loaded = load_config(config, overwrite=overwrite, survey=options | {"out": out})
    ensure_logging(loaded.log_format, loaded.log_level)
    return run_survey(loaded)


def run_survey(config: Config) -> Survey:
    """Do what `survey` does, with a configuration that has been loaded already."""
    out = config.survey.out
    if out is None:
        raise UsageError("Name the map file to write, as in `membot survey --out deck.survey`.")
    check_writable(out, config.overwrite)
    lock = FileLock(out.with_name(f".{out.name}.lock"), timeout=0)
    with writing(out):
        try:
            lock.acquire()
        except Timeout:
            raise UsageError(f"Another survey is writing {out}. Wait for it, or choose another name.") from None
    try:
        return _survey(config, out)
    finally:
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)


def _survey(config: Config, out: Path) -> Survey:
    options, unfinished = config.survey, out.with_name(f"{out.name}.unfinished")
    try:
        server = Server(options.host, options.port, password_of(options))
    except ProtocolError as error:
        raise FailureError(f"{error}. Start the server, or check it with `membot doctor`.") from None
    with (
        server,
        Journal(unfinished, server.outline, overwrite=config.overwrite) as journal,
        show_progress(config.log_format) as progress,
    ):

        def cast(rays: Sequence[Ray]) -> list[Hit | None]:
            hits = []
            for hit in journal.answers(rays, server.answers):
                hits.append(hit)
                if journal.rays % _RAYS_A_REPORT == 0:
                    progress(journal.rays, len(flood.columns.spans))
            return hits

        structlog.get_logger().info("surveying", map=journal.outline.name, points=len(journal.outline.points))
        outline = replace(journal.outline, gravity=options.gravity or server.outline.gravity)
        flood = Flood(outline, cast)
        try:
            air = flood.run()
            floorless = floorless_links(air, outline.points, outline.links)
            note = f"rays found no floor under {counted(len(floorless), 'walking link')} of {printable(outline.name)}"
            copy = copy_of(outline, air, *[note] * bool(floorless))
        except MapError:
            journal.discard()
            raise
        level, content = copy.level(), copy.encode()
        if len(content) > MAX_BYTES:
            raise MapError(
                f"the copy takes over {MAX_BYTES:,} bytes, the limit for a surveyed map; choose a smaller one"
            )
        sight = check_sight(level, cast)
        contents = contents_of(level)
        write_atomically(out, content)
        journal.discard()
    return Survey(out, journal.rays, journal.resumed_rays, sight, contents, tuple(floorless), bool(outline.gravity))
