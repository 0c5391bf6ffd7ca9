"""The report: one HTML file that opens offline."""

import itertools
import re
import shlex
import statistics
from collections import Counter
from dataclasses import dataclass
from typing import Any

import jinja2
import yaml

from membot.comparison.analysis import knowledge
from membot.comparison.analysis.results import Comparison, Pairing
from membot.comparison.report import summary
from membot.comparison.report.figure import score_by_trial
from membot.config.schema import BotSettings, CompareConfig
from membot.text import counted

COLOURS = ("#2563eb", "#e8790c", "#0a9467", "#b33fc2", "#d6344c", "#0c9bbd", "#8a6d1d", "#566074")
RULES_SHOWN = 8
CONFIG_NAME = "comparison.yaml"


@dataclass(frozen=True)
class Learned:
    bot: str
    runs: int
    weapons: dict[str, list[knowledge.Pooled]]
    rules: list[knowledge.CommonRule]


@dataclass(frozen=True)
class Period:
    """The trials under one set of damage factors, and each match's response."""

    change: int
    """The number of the change that starts it; 0 before the first."""
    first: int
    last: int
    factors: dict[str, float]

    def score(self, match: Pairing) -> str:
        return str(match.estimate((self.first, self.last)))

    def detected(self, match: Pairing) -> str:
        firsts = [self._first_detection(knowledge.detections(run.knowledge)) for run in match.runs]
        found = [detection for detection in firsts if detection]
        if not found:
            return ""
        delay = statistics.median(trial - self.first + 1 for trial, _ in found)
        said = Counter(what for _, what in found).most_common(1)[0][0]
        return f"Detected in {len(found)} of {len(firsts)} runs, after a median of {delay:g} trials: {said}"

    def _first_detection(self, detections: list[tuple[int, str]]) -> tuple[int, str] | None:
        return next((detection for detection in detections if self.first <= detection[0] <= self.last), None)


def render_report(comparison: Comparison) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("membot.comparison.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"signed": _signed, "interval": summary.interval, "count_of": counted}
    matches = comparison.matches
    colours = [colour for colour, _ in zip(itertools.cycle(COLOURS), matches)]
    periods = _periods(comparison)
    estimates = [finding.estimate for finding in (*comparison.findings, *comparison.differences)]
    command, config = reproduction(comparison.settings)
    return environment.get_template("report.html").render(
        comparison=comparison,
        sentences=summary.verdict_sentences(comparison),
        unfinished_sentence=summary.unfinished_sentence(comparison),
        source=summary.SOURCES[comparison.server],
        result_words=summary.RESULT_WORDS,
        rows=list(zip(matches, comparison.findings, colours, strict=True)),
        reach=1.08 * max(1.0, *(max(-found.low, found.high) for found in estimates)),
        caution=summary.caution(comparison),
        cross=summary.cross_table(comparison),
        figure=score_by_trial(matches, colours, [period.first for period in periods if period.change]),
        any_detected=any(run.detected for match in matches for run in match.runs),
        periods=periods,
        maps=list(dict.fromkeys(run.map for match in matches for run in match.runs)),
        learned=[found for bot in comparison.bots if (found := _learned(comparison, bot)).weapons or found.rules],
        bands=knowledge.BAND_LABELS,
        command=command,
        config=config,
        config_name=CONFIG_NAME,
    )


def reproduction(settings: dict[str, Any]) -> tuple[str, str]:
    """The command that plays a comparison again, and the YAML that it needs for settings that have no flag."""
    shared, options = dict(settings["settings"]), dict(settings["compare"])
    words = ["membot", "compare", *options.pop("bots")]
    for key in ("against", "runs", "trials", "seed", "server", "control_port"):
        if (value := options.pop(key)) is not None:
            words += [f"--{key.replace('_', '-')}", str(value)]
    for name in options.pop("map"):
        words += ["--map", name]
    for weapon, factor in options.pop("scale_damage").items():
        words += ["--scale-damage", f"{weapon}={factor}"]
    if (preset := shared.pop("preset")) != "default":
        words += ["--preset", preset]
    words += [f"--{key.replace('_', '-')}" for key in ("round_robin", "record") if options.pop(key)]
    rest = {
        name: changed
        for name, values, defaults in (
            ("settings", shared, BotSettings().model_dump(mode="json")),
            ("compare", options, CompareConfig().model_dump(mode="json")),
        )
        if (changed := {key: value for key, value in values.items() if value != defaults[key]})
    }
    if rest:
        words += ["--config", CONFIG_NAME]
    # Plain words stay bare, since Windows' shell does not know single quotes.
    command = " ".join(word if re.fullmatch(r"[\w+.:/=-]+", word) else shlex.quote(word) for word in words)
    return command, yaml.safe_dump(rest, sort_keys=False) if rest else ""


def _signed(value: float, digits: int = 1) -> str:
    return f"{value:+.{digits}f}" if round(value, digits) else f"{0:.{digits}f}"


def _learned(comparison: Comparison, bot: str) -> Learned:
    runs = [run.knowledge for match in comparison.matches if match.bot == bot for run in match.runs]
    if comparison.round_robin:
        runs += [run.opponent_knowledge for match in comparison.matches if match.opponent == bot for run in match.runs]
    return Learned(bot, len(runs), knowledge.weapon_map(runs), knowledge.commonest_rules(runs, RULES_SHOWN))


def _periods(comparison: Comparison) -> list[Period]:
    options = comparison.settings["compare"]
    if not options["damage_schedule"]:
        return []
    starts = {1: options["scale_damage"]} | {each["trial"]: each["scale_damage"] for each in options["damage_schedule"]}
    ends = [*(trial - 1 for trial in list(starts)[1:]), comparison.trials]
    return [
        Period(change, first, last, starts[first])
        for change, (first, last) in enumerate(zip(starts, ends, strict=True))
    ]
