"""Plain text for a terminal, in which names that came from a file or a server stay text."""

from collections.abc import Sequence


def printable(text: str) -> str:
    """Control characters, which a terminal would obey, are written as their escapes."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def columns(rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    """An indented table. `alignments` has a `<` or a `>` for each column."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "".join(f"  {cell:{side}{width}}" for cell, side, width in zip(row, alignments, widths, strict=True)).rstrip()
        for row in cells
    ]
