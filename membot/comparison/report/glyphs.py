"""This module numbers the words that the figures' font cannot draw, such as Chinese ones, so that none shows boxes."""

from dataclasses import replace
from itertools import groupby

from matplotlib import font_manager

from membot.comparison.analysis.results import Comparison, SweepPoint

KEY_FILE = "key.txt"


def with_drawable_labels(comparison: Comparison) -> tuple[Comparison, str]:
    """Return the comparison with [1], [2], ... in place of such words in its labels, and a key to those numbers."""
    numbers: dict[str, int] = {}

    def drawable(text: str) -> str:
        if text.isascii():
            return text
        font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
        pieces = (
            (known, "".join(run)) for known, run in groupby(text, lambda each: font.get_char_index(ord(each)) > 0)
        )
        return "".join(word if known else f"[{numbers.setdefault(word, len(numbers) + 1)}]" for known, word in pieces)

    def values(given: dict[str, str]) -> dict[str, str]:
        return {drawable(key): drawable(value) for key, value in given.items()}

    changed = replace(
        comparison,
        matches=[
            replace(each, bot=drawable(each.bot), opponent=drawable(each.opponent)) for each in comparison.matches
        ],
        sweep={
            drawable(label): SweepPoint(drawable(each.bot), values(each.keys))
            for label, each in comparison.sweep.items()
        },
        schedule={trial: values(change) for trial, change in comparison.schedule.items()},
    )
    return changed if numbers else comparison, "".join(f"[{number}] {word}\n" for word, number in numbers.items())
