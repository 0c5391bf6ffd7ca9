"""This module opens a map in any form that `--map` takes."""

from functools import lru_cache
from os import PathLike
from pathlib import Path

from gamebots_client import Decoder, Export, Handshake, Recording, RecordingError
from gamebots_client import messages as m
from gamebots_client.recordings.reader import RECEIVED
from mapdata import Level, MapError, load_map
from mapdata.reading.loading import UnknownMapError, bundled_name
from mapdata.reading.surveyed import SurveyedMap
from membot.files import expand_home


def open_map(name_or_path: str | PathLike[str], seed: int = 0) -> Level:
    """Open a map in any form that `--map` takes.

    Args:
        name_or_path: A bundled map's name, or the path of a YAML map, a survey, a `.navmesh` file or a recording. From
            a recording, the floors are guessed from the navigation graph.
        seed: The random seed that places the starts and items of a `.navmesh` map.

    Returns:
        The level. Its `notes` tell what was guessed or left out, and a program should show them to its user.

    Raises:
        MapError: There is no such map, or the file does not hold one.
    """
    try:
        return load_map(name_or_path, seed)
    except UnknownMapError as error:
        return _from_recording(name_or_path, error)[1]


def map_file(name_or_path: str | PathLike[str]) -> tuple[str, bytes] | None:
    """Return the name and content of a file from which `load_map` gives the same level, or None for a bundled map."""
    if bundled_name(name_or_path):
        return None
    path = expand_home(name_or_path)
    try:
        load_map(name_or_path)
    except UnknownMapError as error:
        return f"{path.name}.survey", _from_recording(path, error)[0].encode()
    return path.name, path.read_bytes()


def _from_recording(name: str | PathLike[str], unknown: MapError) -> tuple[SurveyedMap, Level]:
    path = expand_home(name)
    if not path.is_file():
        raise MapError(f"{unknown}, or a recording") from None
    status = path.stat()
    try:
        return _guess(path.resolve(), status.st_mtime_ns, status.st_size)
    except RecordingError as error:
        raise MapError(f"{unknown}, or a recording. {error}") from None
    except MapError as error:
        raise MapError(f"{path}: {error}") from None


@lru_cache(maxsize=4)
def _guess(path: Path, *_stamp: int) -> tuple[SurveyedMap, Level]:
    """Guess a recording's map. `_stamp` is the file's time and size, so that the cache notices a changed file."""
    from membot.surveying.guessing import guess_map  # most commands never need these
    from membot.surveying.outline import outline_of

    guessed = guess_map(outline_of(_first_export(path)))
    return guessed, guessed.level()


def _first_export(path: Path) -> Export:
    """Return the first whole description of a map that the server sent in a recording."""
    handshake, decoder = Handshake(), Decoder()
    for entry in Recording(path):
        message = decoder.decode(entry.value) if entry.kind == RECEIVED else None
        if isinstance(message, m.HandshakeStart):
            handshake = Handshake()
        elif message and not isinstance(message, m.HelloBot | m.HelloControl | m.PasswordNeeded | m.PasswordRejected):
            handshake.receive(message, len(entry.value))
            if handshake.done:
                return handshake.export
    raise MapError("this recording has no whole export of its map; record again, from the start of a connection")
