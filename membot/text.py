"""This module formats text for terminals and spreadsheets, so that names from a file or a server stay plain text."""

from collections.abc import Sequence


def printable(text: str) -> str:
    """Return the text with its control characters, which a terminal would obey, written as escapes."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def columns(rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    """Return the lines of an indented table. `alignments` has a `<` (left) or a `>` (right) for each column."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "".join(f"  {cell:{side}{width}}" for cell, side, width in zip(row, alignments, widths, strict=True)).rstrip()
        for row in cells
    ]


def spreadsheet_cell(value: object) -> object:
    """Return a value for a CSV cell. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, such as "1 tick" or "1,200 ticks"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def join_words(words: Sequence[str], conjunction: str = "and") -> str:
    """Return the words as a phrase, such as "a, b and c"."""
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else words[0]


def clock(seconds: float) -> str:
    """Return a duration as hours, minutes and seconds, such as "0:02:05"."""
    minutes, second = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}"
