"""This module renders the report, which is one HTML file that opens offline."""

import re
from dataclasses import dataclass
from functools import partial

import jinja2
from markupsafe import Markup

from bot.knowledge import read_knowledge
from membot.comparison.analysis import knowledge
from membot.comparison.analysis.columns import SCORE
from membot.comparison.analysis.pairing import Pairing
from membot.comparison.analysis.results import Comparison
from membot.comparison.report import fairness, figures, metric, stages, summary, worlds
from membot.comparison.report.glyphs import with_drawable_labels
from membot.comparison.report.reproduction import reproduction
from membot.matches.plan import Run
from membot.text import counted

RULES_SHOWN = 8
_LONG_WORD = 20


@dataclass(frozen=True)
class Learned:
    """A `Learned` holds what one bot knew at the ends of its runs, pooled over those runs."""

    bot: str
    runs: int
    weapons: dict[str, list[knowledge.Pooled]]
    barely_fired: list[str]
    rules: list[knowledge.CommonRule]


def render_report(asked: Comparison) -> str:
    """Return the report's HTML. A metric gets the headline and the first section, and the score has the rest."""
    comparison = asked.by(SCORE)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("membot.comparison.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"signed": _signed, "interval": summary.interval, "count_of": counted, "wrap": _breakable}
    bots, matches = (
        summary.listed_bots(comparison),
        {(match.bot, match.opponent): match for match in comparison.matches},
    )
    estimates = [finding.estimate for finding in (*comparison.findings, *comparison.differences)]
    return environment.get_template("report.html").render(
        comparison=comparison,
        asked=asked,
        has_key=bool(with_drawable_labels(asked)[1]),
        metric=metric,
        summary=summary,
        figures=figures,
        fairness=fairness,
        knowledge=knowledge,
        bots=bots,
        rows=[(matches[finding.bot, finding.other], finding) for finding in summary.listed_findings(comparison)],
        colours=figures.colours_of(comparison),
        forfeit_note=partial(summary.forfeit_note, comparison),
        reach=1.08 * max(1.0, *(max(-found.low, found.high) for found in estimates)),
        any_detected=any(run.detected for match in comparison.matches for run in match.runs),
        stages=stages,
        scheduled=len(comparison.stages) > 1,
        worlds=worlds,
        world_views=worlds.world_views(comparison, bots),
        maps=list(dict.fromkeys(run.map for match in comparison.matches for run in match.runs)),
        learned=[_learned(comparison, bot) for bot in bots],
        failures=_failures(comparison),
        again=reproduction(asked),
    )


def _signed(value: float, digits: int = 1) -> str:
    return f"{value:+.{digits}f}" if round(value, digits) else f"{0:.{digits}f}"


def _breakable(text: str) -> Markup:
    """Let a browser break a long label after its punctuation, and not in the middle of a word."""
    words = (re.split(r"(?<=[,/\\:_])", word) if len(word) > _LONG_WORD else [word] for word in text.split(" "))
    return Markup(" ").join(Markup("<wbr>").join(parts) for parts in words)


def _learned(comparison: Comparison, bot: str) -> Learned:
    runs = [
        read_knowledge(run.knowledge if role == "bot" else run.opponent_knowledge)
        for match, role in comparison.sides(bot)
        for run in match.runs
    ]
    weapons = {} if summary.other_worlds(comparison) else knowledge.weapon_map(runs)  # other worlds differ by run
    shown = {weapon: cells for weapon, cells in weapons.items() if any(cell.enough for cell in cells)}
    barely_fired = [weapon for weapon in weapons if weapon not in shown]
    return Learned(bot, len(runs), shown, barely_fired, knowledge.commonest_rules(runs, RULES_SHOWN))


def _failures(comparison: Comparison) -> list[list[tuple[Pairing, int, Run]]]:
    """Return the unfinished runs, grouped by who forfeited and why."""
    groups: dict[tuple[object, ...], list[tuple[Pairing, int, Run]]] = {}
    for match, number, run in comparison.unfinished:
        whose = run.culprit(match.bot, match.opponent) if run.forfeited_by else (match.bot, match.opponent)
        groups.setdefault((whose, run.status, run.detail), []).append((match, number, run))
    return list(groups.values())
