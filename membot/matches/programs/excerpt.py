"""This module picks the lines of a program's output that say why it failed."""

import re
from itertools import pairwise

_LAST_LINES, _MOST_EXCEPTIONS, _LONGEST_LINE = 10, 6, 300
_LINES_SEARCHED = 1000
_EXCEPTION = re.compile(r"\b\w*(Exception|Error): .*|panicked at .*|^panic: .*")
_FRAME = re.compile(r"\s+at ")


def excerpt(output: str) -> list[str]:
    """Return the last lines of the output, preceded by any exceptions that later output has pushed out of them."""
    lines = [line.rstrip()[:_LONGEST_LINE] for line in output.strip().splitlines()[-_LINES_SEARCHED:]]
    last = lines[-_LAST_LINES:]
    exceptions: dict[str, list[str]] = {}  # each once, with the line that says where it was raised
    for line, following in pairwise(lines):
        if (found := _EXCEPTION.search(line)) and line not in last:
            exceptions.setdefault(found[0], [line, following] if _FRAME.match(following) else [line])
    earlier = [line for each in list(exceptions.values())[-_MOST_EXCEPTIONS:] for line in each]
    return [*earlier, "...", *last] if earlier else last
