"""This module draws a memory as one HTML page that opens offline."""

from collections import defaultdict
from itertools import cycle

import jinja2

from bot.knowledge import read_knowledge
from bot.learning.episodic.findings import ENOUGH
from mapdata import Level
from membot.comparison.analysis.knowledge import BAND_LABELS, ENOUGH_SECONDS
from membot.comparison.report.figures import COLOURS
from membot.knowledge import plots
from membot.knowledge.contents import best_guns, episodes_in, periods_in
from membot.knowledge.growth import Series, Stage
from membot.knowledge.networks import Category
from membot.knowledge.policy import policy_of
from membot.knowledge.routes import routes_in
from membot.knowledge.text import heading
from membot.text import counted

_MOST_STAGES = 10  # the categories are drawn for at most this many files of a series


def render_page(series: Series, level: Level | None = None) -> str:
    """Return the HTML of the page. `level` supplies the floors of a map that is not bundled."""
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [jinja2.PackageLoader(f"membot.{each}") for each in ("knowledge", "comparison.report")]
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["count_of"] = counted
    memories, stages = series.last, _evenly_spaced(series.stages)
    knowledge, episodic = read_knowledge(memories.knowledge), episodes_in(memories)
    findings = [*knowledge.findings, *knowledge.recalled]
    frames: defaultdict[str, list[Category]] = defaultdict(list)
    for network in (network for stage in stages for network in stage.networks):
        frames[network.name] += network.categories
    best = dict.fromkeys(gun for stage in stages[::-1] for gun in best_guns(stage.guns) if gun)
    return environment.get_template("memory.html").render(
        heading=heading(memories),
        series=series,
        stages=stages,
        knowledge=knowledge,
        policy=policy_of(knowledge),
        facts=[f"{each.about.capitalize()}: {each.text}" for each in findings if each.evidence >= ENOUGH]
        or knowledge.facts,
        plots=plots,
        boxes_of=lambda network: plots.Boxes(network, frames[network.name]),
        best_guns=best_guns,
        gun_colours=dict(zip(best, cycle(COLOURS))),
        bands=BAND_LABELS,
        enough_seconds=ENOUGH_SECONDS,
        maps=routes_in(episodic, level) if episodic else [],
        periods=periods_in(memories),
        colours=COLOURS,
    )


def _evenly_spaced(stages: list[Stage]) -> list[Stage]:
    if len(stages) <= _MOST_STAGES:
        return stages
    return [stages[round(k * (len(stages) - 1) / (_MOST_STAGES - 1))] for k in range(_MOST_STAGES)]
