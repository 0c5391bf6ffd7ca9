"""This module reads recordings, and raw captures of a server's lines, one line at a time."""

import gzip
import json
import os
import re
import zlib
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from io import BufferedReader, TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from gamebots_client.codec import Decoder
from gamebots_client.errors import RecordingError
from gamebots_client.framing import MAX_LINE_BYTES
from gamebots_client.recordings import notes
from gamebots_client.recordings.writer import FORMAT_VERSION, MAGIC, SEALED

RECEIVED, SENT = "<", ">"
MAX_NOTE_LENGTH = 64 << 20  # a note can hold a whole memory file, which is 20 MiB at the default capacities
_MOST_PADDING = 1 << 20  # zero bytes after a gzipped file's data, which gzip passes over one at a time
_MOST_TITLE_LINES = 20  # before the first line that we know: telnet's banner, or a user's remarks
_GZIP_MAGIC = b"\x1f\x8b"
_STAMPED = re.compile(r"[0-9]+(?:\.[0-9]*)?\s+([<>])\s*").match
_HEADER = re.compile(rf"{MAGIC}\s+([0-9]{{1,9}})\s+(.*)").fullmatch


class Entry(NamedTuple):
    """An `Entry` is one line of a recording: either a line of the protocol or a note.

    Attributes:
        kind: `<` for a line from the server, `>` for a line to it, or else the kind of note.
        value: The line's text, or the note's decoded JSON value.
    """

    kind: str
    value: Any


def parse_entry(line: str) -> Entry | None:
    """Return the entry in one line of a recording, or None if it is neither a time-stamped line nor a note."""
    if stamped := _STAMPED(line):
        wire_line = line[stamped.end() :]
        return Entry(stamped[1], wire_line) if len(wire_line) <= MAX_LINE_BYTES else None
    if not line.startswith("#"):
        return None
    kind, _, text = line[1:].lstrip().partition(" ")
    try:
        if kind not in (RECEIVED, SENT):
            return Entry(kind, json.loads(text))
    except (ValueError, RecursionError):
        pass
    return Entry("comment", line)


def _parse_capture(line: str) -> Entry | None:
    if line.startswith("#"):
        return parse_entry(line)
    return Entry(RECEIVED, line) if len(line) <= MAX_LINE_BYTES else None


class Recording:
    """A `Recording` reads a recording, or a raw capture of a server's lines, from a plain or gzipped file.

    Iterating over it gives one entry for each line. An entry's `kind` is `<` for a line from the server, `>` for a line
    to it, or else the kind of a note. Its `value` is the line's text, or the note's JSON value.

    Args:
        path: The file to read.

    Attributes:
        path: The file that is read.
        header: What the first line says about the recording. It is empty if the file has no header.
        version: The version of the file's format, or None if the file has no header.
        raw: Whether the file is a raw capture, which has no time stamps and no commands.
        cut_short: Whether the file's end is missing. This is known once an iteration has ended.
        line_number: The number in the file of the latest entry's line, counting from 1.
        line: The text of that line.
        garbled_lines: How many lines the present or latest iteration has skipped because they could not be read.

    Raises:
        RecordingError: The file cannot be read, is not a recording or a capture, is damaged, or has a newer format.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._location = self.path.absolute()  # a bot that is being rerun may change the working folder
        self.header: dict[str, Any] = {}
        self.version: int | None = None
        self.raw = False
        self.cut_short = False
        self.line_number = self.garbled_lines = 0
        self.line = ""
        if self.path.exists() and not (self.path.is_file() or self.path.is_dir()):
            raise RecordingError(f"{self.path} is a pipe or a device; save the lines to a file and name that")
        checksum_is_missing = self._verify_checksum()
        self._first_line = self._read_start()
        # A file that was only cut short has no garbled lines, so any that are found mean damage.
        if checksum_is_missing and self.header:
            deque(self, maxlen=0)
            if self.garbled_lines:
                raise self._damaged()

    def __iter__(self) -> Iterator[Entry]:
        self.cut_short, self.garbled_lines = False, 0
        sealed = self.header.get(SEALED) is True
        ended = in_batch = False
        parse = _parse_capture if self.raw else parse_entry
        for line, terminated in self._lines(self._first_line):
            entry = parse(line)
            if entry and entry.kind == notes.END:
                ended = True
            elif not terminated and not ended and (sealed or not line.endswith("}")):
                self.cut_short = True
            elif entry is None:
                self.garbled_lines += 1
            else:
                if entry.kind == RECEIVED:
                    ended = False
                    in_batch = not entry.value.startswith("END ") if in_batch else entry.value.startswith("BEG ")
                self.line = line
                yield entry
        self.cut_short |= not ended and (sealed or in_batch)

    @contextmanager
    def _open(self) -> Iterator[BufferedReader | gzip.GzipFile]:
        try:
            with self._location.open("rb") as file:
                yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MAGIC) else file
        except (zlib.error, gzip.BadGzipFile):
            raise self._damaged() from None
        except OSError as error:
            raise RecordingError(f"cannot read {self.path}: {error.strerror}; check the path") from None

    def _verify_checksum(self) -> bool:
        """Unpack a gzipped file once, so that damage is found before any line is used.

        Return whether the file ends before its checksum.
        """
        try:
            with self._open() as data:
                if isinstance(data, gzip.GzipFile):
                    self._refuse_padding()
                    while data.read(1 << 20):
                        pass
        except EOFError:
            return True
        return False

    def _refuse_padding(self) -> None:
        with self._location.open("rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - _MOST_PADDING, 0))
            if file.read(_MOST_PADDING) == bytes(_MOST_PADDING):
                raise self._not_one(f"it ends in {_MOST_PADDING:,} or more zero bytes, the limit for padding")

    def _lines(self, first: int = 1) -> Generator[tuple[str, bool], None, None]:
        """Yield each line that is not blank, from line number `first` on, and whether it has its line end."""
        self.line_number = 0
        try:
            with self._open() as data, TextIOWrapper(data, encoding="utf-8-sig", errors="replace") as text:
                while line := text.readline(MAX_NOTE_LENGTH):
                    self.line_number += 1
                    if len(line) == MAX_NOTE_LENGTH:
                        raise self._not_one(
                            f"line {self.line_number} has over {MAX_NOTE_LENGTH:,} characters, the limit"
                        )
                    if (stripped := line.strip()) and self.line_number >= first:
                        yield stripped, line[-1] == "\n"
        except EOFError:
            self.cut_short = True

    def _read_start(self) -> int:
        """Find out what kind of file this is, and return the number of the line at which its entries begin."""
        cause = "it is empty"
        with closing(self._lines()) as lines:
            for line, _ in islice(lines, _MOST_TITLE_LINES):
                if line.startswith(MAGIC):
                    self.header = self._read_header(line)
                    return self.line_number + 1
                if line.startswith("membot-memory "):
                    raise self._not_one("it is a memory file")
                if "\0" in line:
                    raise self._not_one("it is binary, or text in UTF-16 that should be saved as UTF-8")
                stamped = _STAMPED(line)
                if _is_server_line(line[stamped.end() :] if stamped else line):
                    self.raw = not stamped
                    return self.line_number
                cause = f"it begins with neither `{MAGIC}` nor a GameBots2004 server's lines"
        raise self._not_one("it is cut short before its first line ends" if self.cut_short else cause)

    def _read_header(self, line: str) -> dict[str, Any]:
        found = _HEADER(line)
        self.version = int(found[1]) if found else None
        if found and int(found[1]) > FORMAT_VERSION:
            raise RecordingError(
                f"{self.path} has format version {found[1]}, newer than the {FORMAT_VERSION} that this release reads; "
                "upgrade membot"
            )
        try:
            header = found and json.loads(found[2])
        except (ValueError, RecursionError):
            header = None
        if not isinstance(header, dict):
            raise RecordingError(
                f"the header of {self.path} is damaged or cut short; line {self.line_number} should be "
                f"`{MAGIC} {FORMAT_VERSION}` and a JSON object. Without that line, the rest can still be read"
            )
        return header

    def _not_one(self, cause: str) -> RecordingError:
        return RecordingError(f"{self.path} is not a recording: {cause}")

    def _damaged(self) -> RecordingError:
        return RecordingError(f"{self.path} is damaged: it does not unpack to what was written. Use another copy")


def _is_server_line(line: str) -> bool:
    """Return whether a line is a server's greeting or a message with arguments. A bare word could be any text."""
    likely = len(line) <= MAX_LINE_BYTES and (line.startswith("HELLO") or "{" in line)
    return likely and Decoder().decode(line) is not None
