"""This module keeps the answers of an unfinished survey beside its map file, so that no ray is cast twice.

The first line holds the version and the outline, and each later one a ray and its answer, all as JSON. A survey asks
the same rays in the same order, so resuming is reading the answers back.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

import msgspec

from mapdata.reading.surveyed import MAX_BYTES
from membot.errors import UsageError
from membot.surveying.flood import Hit, Ray
from membot.surveying.outline import Outline
from membot.text import printable
from memory.files import write_atomically, writing

FORMAT_VERSION = 1
_ENTRY = msgspec.json.Decoder(tuple[Ray, Hit | None])


class _Header(msgspec.Struct):
    membot_unfinished_survey: int  # the version
    outline: Outline


class Journal:
    """A `Journal` resumes from the file at `path`, or starts it. Only `overwrite` replaces another map's file.

    Attributes:
        path: The journal's file.
        outline: The map's outline, as the file has it.
        rays: The number of rays that have been answered.
        resumed_rays: How many of those were answered from the file.
    """

    def __init__(self, path: Path, outline: Outline, *, overwrite: bool) -> None:
        self.path = path
        self.rays = self.resumed_rays = 0
        earlier = _outline_in(path)
        if not (earlier and earlier.is_same_map(outline)):
            if path.exists() and not overwrite:
                held = f"the survey of another map, {printable(earlier.name)}" if earlier else "something else"
                raise UsageError(
                    f"the server has {printable(outline.name)}, but {path} holds {held}. "
                    "Choose another --out, or give --overwrite to start again."
                )
            write_atomically(path, msgspec.json.encode(_Header(FORMAT_VERSION, outline)) + b"\n")
        self._file = path.open("r+b")
        # Read back even when new, so that a resumed survey starts from the very same values.
        self.outline = msgspec.json.decode(self._file.readline(), type=_Header).outline
        self._reading = True

    def answers(
        self, rays: Sequence[Ray], ask: Callable[[Sequence[Ray]], Iterable[Hit | None]]
    ) -> Iterator[Hit | None]:
        """Yield each ray's answer, from the file as far as it goes, and then from `ask`, saving the new ones."""
        known = 0
        while known < len(rays) and (entry := self._read(rays[known])):
            known, self.rays, self.resumed_rays = known + 1, self.rays + 1, self.resumed_rays + 1
            yield entry[1]
        for ray, answer in zip(rays[known:], ask(rays[known:]), strict=True):
            with writing(self.path):
                self._file.write(msgspec.json.encode((ray, answer)) + b"\n")
            self.rays += 1
            yield answer
        with writing(self.path):
            self._file.flush()

    def _read(self, ray: Ray) -> tuple[Ray, Hit | None] | None:
        """Return the file's next entry if it is about this ray. If it is not, or is cut short, end the file there."""
        if self._reading:
            start, line = self._file.tell(), self._file.readline()
            try:
                if line.endswith(b"\n") and (entry := _ENTRY.decode(line))[0] == ray:
                    return entry
            except (msgspec.DecodeError, UnicodeDecodeError):
                pass
            self._file.seek(start)
            self._file.truncate()
            self._reading = False
        return None

    def discard(self) -> None:
        """Close the file and delete it."""
        with writing(self.path):
            self._file.close()
        self.path.unlink(missing_ok=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with writing(self.path):
            self._file.close()
        if not self.rays and not self._reading:  # it holds no answer
            self.discard()


def _outline_in(path: Path) -> Outline | None:
    try:
        with path.open("rb") as file:
            header = msgspec.json.decode(file.readline(MAX_BYTES), type=_Header)
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        return None
    return header.outline if header.membot_unfinished_survey == FORMAT_VERSION else None
