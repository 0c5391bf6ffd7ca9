"""This module writes a comparison as a CSV table with a row for each trial."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from bot.observer import CAPTURE
from membot.comparison.analysis.columns import FIXED_COLUMNS, trial_figures
from membot.comparison.analysis.pairing import counted_outcomes
from membot.comparison.analysis.results import Comparison
from membot.matches.plan import Run
from membot.text import spreadsheet_cell

_NEGATIVE = re.compile(r"-\d*\.?\d+([eE][+-]?\d+)?")


def trials_csv(comparison: Comparison) -> str:
    """Return the content of trials.csv. After the fixed columns come a sweep's keys, memory sizes and measures."""
    header = list(dict.fromkeys(chain(FIXED_COLUMNS, chain.from_iterable(_rows(comparison)))))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, header))
    writer.writerows([_cell(row.get(name, "")) for name in header] for row in _rows(comparison))
    return text.getvalue()


def _rows(comparison: Comparison) -> Iterator[dict[str, Any]]:
    for match in comparison.matches:
        names = {"bot": match.bot, "opponent": match.opponent} | _swept(comparison, match.bot, "")
        if comparison.round_robin:
            names |= _swept(comparison, match.opponent, "opponent_")
        for index, run in enumerate(match.runs):
            head = names | {"run": index + 1, "pair": index // 2 + 1, "side": run.side, "seed": run.seed}
            head |= {"map": run.map, "status": run.status, "unfair": int(bool(run.unfair))}
            for trial in _trials(run, match.trials):
                stage = next(each for each in comparison.stages if trial["trial"] <= each.last)
                changed = {"opponent": stage.against or match.opponent, "map": stage.map or run.map}
                own = {f"measured_{name}" if name in names else name: value for name, value in trial.items()}
                yield head | changed | {"world": stage.world} | own


def _swept(comparison: Comparison, label: str, prefix: str) -> dict[str, Any]:
    keys = comparison.sweep[label].keys if label in comparison.sweep else {}
    return {f"{prefix}{'swept_' if key in FIXED_COLUMNS else ''}{key}": value for key, value in keys.items()}


def _trials(run: Run, trials: int) -> Iterator[dict[str, Any]]:
    """Yield a row for each trial, played or forfeited. Any other early end gets one last row with no outcome."""
    score = 0
    for index, outcome in enumerate(counted_outcomes(run, trials)):
        score += outcome
        row = {"trial": index + 1, "outcome": outcome or "", "score": score, "game_seconds": run.game_seconds}
        if index < len(run.outcomes):
            row |= {"game_seconds": run.trial_ends[index], "killing_weapon": _killing_weapon(run, index)}
            yield row | trial_figures(run, index)
        elif run.forfeited_by:
            yield row | {"forfeited_by": run.forfeited_by}
        else:
            yield row
            return


def _killing_weapon(run: Run, index: int) -> str:
    weapon = run.trial_details[index]["weapon"] if run.trial_details else ""
    return "" if weapon == CAPTURE else weapon


def _cell(value: object) -> object:
    """Make a value safe for a spreadsheet. A sweep's values are text, but a negative one must stay a number."""
    return value if not isinstance(value, str) or _NEGATIVE.fullmatch(value) else spreadsheet_cell(value)
