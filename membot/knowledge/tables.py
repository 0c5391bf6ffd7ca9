"""This module turns a memory file, or a series of them, into CSV tables."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import Any

import msgspec

from bot.knowledge import read_knowledge
from membot.comparison.analysis.knowledge import BAND_EDGES
from membot.knowledge.contents import best_guns, episodes_in, periods_in
from membot.knowledge.growth import Series, Stage
from membot.knowledge.networks import Network
from membot.text import spreadsheet_cell
from memory import EpisodicMemory

Row = dict[str, Any]
_LONGEST_NAME = 60


def tables_of(series: Series) -> dict[str, bytes]:
    """Return the contents of each table that has any rows, by the name of its file."""
    knowledge, tables = read_knowledge(series.last.knowledge), dict[str, list[Row]]()
    files: dict[str, str] = {}  # the name of each network's table
    for stage in series.stages:
        when = {"trial": stage.trial} if series.grows else {}
        for network in stage.networks:
            if network.name not in files:
                files[network.name] = _unused_name(network.name, files.values())
            tables.setdefault(files[network.name], []).extend(when | row for row in _categories(network))
        tables.setdefault("guns", []).extend(when | row for row in _guns(stage))
    tables["rules"] = msgspec.to_builtins(knowledge.rules)
    tables["episodes"] = [msgspec.structs.asdict(episode) for episode in knowledge.episodes]
    tables["events"] = list(_events(episodic)) if (episodic := episodes_in(series.last)) else []
    tables["contexts"] = [period._asdict() for period in periods_in(series.last)]
    if series.grows:
        tables["growth"] = [
            {"trial": trial, "memory": name, "size": size}
            for name, sizes in series.sizes().items()
            for trial, size in zip(series.files, sizes, strict=True)
        ]
    return {f"{name}.csv": _as_csv(rows) for name, rows in tables.items() if rows}


def _unused_name(network: str, taken: Iterable[str]) -> str:
    stem, taken = "categories-" + re.sub(r"[^a-z0-9]+", "-", network.lower())[:_LONGEST_NAME].strip("-"), set(taken)
    return next(name for name in chain([stem], (f"{stem}-{n}" for n in count(2))) if name not in taken)


def _categories(network: Network) -> Iterator[Row]:
    for category in network.categories:
        row: Row = {"option": category.option}
        for feature, low, high in zip(network.features, category.low, category.high, strict=True):
            row |= {f"{feature.name} low": feature.in_units(low), f"{feature.name} high": feature.in_units(high)}
        yield row | ({} if category.value is None else {"value": category.value}) | {"evidence": category.evidence}


def _guns(stage: Stage) -> Iterator[Row]:
    bands = zip(BAND_EDGES, (*BAND_EDGES[1:], None), best_guns(stage.guns), strict=True)
    for band, (low, high, best) in enumerate(bands):
        for gun, cells in stage.guns.items():
            if (cell := cells[band]).enough:
                figures = {"damage_per_second": cell.mean, "seconds": cell.weight, "best": gun == best}
                yield {"gun": gun, "distance_low": low, "distance_high": high, **figures}


def _events(memory: EpisodicMemory) -> Iterator[Row]:
    numbers = [name + "_number" * (name in memory.events.fields) for name in ("episode", "event")]
    for episode in memory.episodes():
        for index, event in enumerate(memory.playback(episode)):
            yield dict(zip(numbers, (episode, index), strict=True)) | memory.named(event)


def _as_csv(rows: list[Row]) -> bytes:
    header, text = list(dict.fromkeys(chain.from_iterable(rows))), io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, header))
    writer.writerows([_cell(row.get(name)) for name in header] for row in rows)
    return text.getvalue().encode(errors="replace")


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    return f"{value:.12g}" if isinstance(value, float) else spreadsheet_cell(value)
