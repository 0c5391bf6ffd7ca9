"""A comparison as a table with a row for each trial."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from typing import Any

from membot.comparison.analysis.pairing import counted_outcomes
from membot.comparison.analysis.results import Comparison
from membot.matches.plan import Run
from membot.text import spreadsheet_cell

_COLUMNS = (
    *("bot", "opponent", "run", "pair", "side", "seed", "map", "status", "trial", "outcome", "score", "game_seconds"),
    *("forfeited_by", "damage_dealt", "damage_taken", "killing_weapon"),
)


def trials_csv(comparison: Comparison) -> str:
    """After the fixed columns come a sweep's keys, and then the size of each memory."""
    rows = []
    for match in comparison.matches:
        names = {"bot": match.bot, "opponent": match.opponent} | _swept(comparison, match.bot, "")
        if comparison.round_robin:
            names |= _swept(comparison, match.opponent, "opponent_")
        for index, run in enumerate(match.runs):
            head = names | {"run": index + 1, "pair": index // 2 + 1, "side": run.side, "seed": run.seed}
            rows += [head | {"map": run.map, "status": run.status} | trial for trial in _trials(run, match.trials)]
    header = list(dict.fromkeys([*_COLUMNS, *(name for row in rows for name in row)]))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, header))
    writer.writerows([_cell(row.get(name, "")) for name in header] for row in rows)
    return text.getvalue()


def _swept(comparison: Comparison, label: str, prefix: str) -> dict[str, Any]:
    keys = comparison.sweep[label].keys if label in comparison.sweep else {}
    return {f"{prefix}{'swept_' if key in _COLUMNS else ''}{key}": value for key, value in keys.items()}


def _trials(run: Run, trials: int) -> Iterator[dict[str, Any]]:
    """Forfeited trials have rows too. A run that ended early for another cause has one last row with no outcome."""
    score = 0
    for index, outcome in enumerate(counted_outcomes(run, trials)):
        score += outcome
        row = {"trial": index + 1, "outcome": outcome or "", "score": score, "game_seconds": run.game_seconds}
        if index < len(run.outcomes):
            yield row | {"game_seconds": run.trial_ends[index]} | _details(run, index)
        elif run.forfeited_by:
            yield row | {"forfeited_by": run.forfeited_by}
        else:
            yield row
            return


def _details(run: Run, index: int) -> dict[str, Any]:
    if index >= len(run.trial_details):
        return {}
    detail = run.trial_details[index]
    fight = {"damage_dealt": detail["dealt"], "damage_taken": detail["taken"], "killing_weapon": detail["weapon"]}
    return fight | _sizes(detail["memory_sizes"], "") | _sizes(detail["opponent_memory_sizes"], "opponent_")


def _sizes(sizes: Mapping[str, int], prefix: str) -> dict[str, int]:
    return {f"{prefix}{name}_memory_size": size for name, size in sizes.items()}


def _cell(value: object) -> object:
    """A sweep's values are text, and a negative number among them must stay a number."""
    return value if re.fullmatch(r"-\d*\.?\d+([eE][+-]?\d+)?", str(value)) else spreadsheet_cell(value)
