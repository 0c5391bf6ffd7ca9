"""This module splits a bot's text, or a sweep's values, at the commas that separate their parts."""

import re
from pathlib import Path

from membot.files import expand_home

BEFORE_A_KEY = re.compile(r",(?=\s*[\w.-]+\s*=)")


def split_keys(text: str) -> list[str]:
    """Return the SOURCE and each KEY=VALUE. A comma in the name of an existing file or folder separates nothing."""
    return _rejoined(BEFORE_A_KEY.split(text), keyed=True)


def split_values(text: str) -> list[str]:
    """Return the values in V1,V2,... A comma in brackets, or in an existing file's name, separates nothing."""
    values: list[str] = []
    for piece in text.split(","):
        if values and sum(map(values[-1].count, "([{")) > sum(map(values[-1].count, ")]}")):
            values[-1] += f",{piece}"
        else:
            values.append(piece)
    return _rejoined(values, keyed=False)


def _rejoined(pieces: list[str], keyed: bool) -> list[str]:
    """Join pieces again wherever they name a path together. With `keyed`, all but the first start with KEY=."""
    parts, start = [], 0
    while start < len(pieces):
        for end in range(len(pieces), start, -1):
            part = ",".join(pieces[start:end])
            if end == start + 1 or _is_path(part.partition("=")[2] if keyed and start else part, pieces[end - 1]):
                break
        parts.append(part)
        start = end
    return parts


def _is_path(text: str, last_piece: str) -> bool:
    """Return whether the text names a file or folder, or a new file in a folder whose name ends in `last_piece`."""
    try:
        path = expand_home(re.sub(r"(?i)(?<=\.py):\w+$", "", text.strip()))
        return path.exists() or (len(Path(last_piece).parts) > 1 and path.parent.is_dir())
    except OSError:  # such as a text that is too long for a file's name
        return False
