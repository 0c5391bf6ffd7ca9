"""The results of a comparison, and the questions that can be put to them."""

import math
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from arena import STOCK
from gamebots_client import ServerKind
from mapdata.games import Game
from membot.comparison.analysis.columns import SCORE
from membot.comparison.analysis.findings import Finding, Sample, judge, rank_key
from membot.comparison.analysis.metric import columns_in
from membot.comparison.analysis.pairing import Pairing, Window, unplayed_trials
from membot.comparison.analysis.ratings import Rating, rate
from membot.comparison.analysis.statistics import Estimate
from membot.errors import UsageError
from membot.matches.plan import Role, Run, RunPlan, Stage

FORMAT_VERSION = 1


@dataclass(frozen=True)
class SweepPoint:
    """The bot that a sweep started from, and the values that it gave to its keys."""

    bot: str
    keys: dict[str, str]


@dataclass(frozen=True, repr=False)
class Comparison:
    """What `compare` returns. `comparison["membot"]` is that bot's match; if it has several, name both bots."""

    matches: list[Pairing]
    server: ServerKind
    settings: dict[str, Any]
    """A configuration that plays this comparison again."""
    versions: dict[str, str]
    folder: Path | None = None
    sweep: dict[str, SweepPoint] = field(default_factory=dict)
    """By label, the bots that a sweep made."""
    from_python: list[str] = field(default_factory=list)
    """The labels of the bots that no text names, so that `settings` alone cannot play them again."""
    notes: list[str] = field(default_factory=list)
    """What limits the results, such as how the maps differ from the real ones."""
    schedule: dict[int, dict[str, str]] = field(default_factory=dict)
    """The changes in mid-run, with the labels of their opponents and the names of their maps."""

    def __getitem__(self, key: str | tuple[str, str]) -> Pairing:
        for match in self.matches:
            if key == (match.bot, match.opponent) or (key == match.bot and self.opponent):
                return match
        raise KeyError(key)

    def __repr__(self) -> str:
        from membot.comparison.report.terminal import as_text

        return as_text(self)

    @property
    def round_robin(self) -> bool:
        return bool(self.settings["compare"]["round_robin"])

    @property
    def free_for_all(self) -> bool:
        """If so, each bot has one match, against "the others", and its score is its frags."""
        return bool(self.settings["compare"].get("free_for_all"))

    @property
    def game(self) -> Game:
        game: Game = self.settings["compare"].get("game", "deathmatch")
        return game

    @property
    def metric(self) -> str | None:
        """The column of trials.csv by which the bots are compared, unless that is the score."""
        name: str = self.settings["compare"].get("metric", SCORE)
        return None if name == SCORE else name

    def against(self, opponent: str) -> "Comparison":
        """Returns the part of the comparison that was played against one opponent."""
        return replace(self, matches=[match for match in self.matches if match.opponent == opponent])

    def by(self, metric: str) -> "Comparison":
        """Returns the same runs, compared by another column of trials.csv, or by "score"."""
        if metric != SCORE and metric not in (known := columns_in([run for each in self.matches for run in each.runs])):
            raise UsageError(f"No trial has a figure named {metric!r}. Choose from {', '.join([SCORE, *known])}.")
        return replace(self, settings=self.settings | {"compare": self.settings["compare"] | {"metric": metric}})

    @property
    def until_decided(self) -> bool:
        return self.matches[0].until_decided

    @property
    def trials(self) -> int:
        return self.matches[0].trials

    @cached_property
    def stages(self) -> list[Stage]:
        """The stretches of a run between its scheduled changes. With no schedule there is one."""
        options = self.settings["compare"]
        damage = {each["trial"]: each["scale_damage"] for each in options["damage_schedule"]}
        plan = RunPlan("", trials=self.trials, world=options.get("world", STOCK), schedule=self.schedule)
        return replace(plan, damage={1: options["scale_damage"]} | damage).stages()

    @cached_property
    def bots(self) -> list[str]:
        return list(self._sides)

    @cached_property
    def opponents(self) -> list[str]:
        return self.bots if self.round_robin else list(dict.fromkeys(match.opponent for match in self.matches))

    @property
    def opponent(self) -> str | None:
        """The opponent of every bot, if there is only one."""
        return self.opponents[0] if len(self.opponents) == 1 else None

    def sides(self, bot: str) -> list[tuple[Pairing, Role]]:
        """The matches in which the bot is being judged, and its role in each."""
        return self._sides[bot]

    @cached_property
    def _sides(self) -> dict[str, list[tuple[Pairing, Role]]]:
        sides: dict[str, list[tuple[Pairing, Role]]] = {}
        for match in self.matches:
            sides.setdefault(match.bot, []).append((match, "bot"))
            if self.round_robin:
                sides.setdefault(match.opponent, []).append((match, "opponent"))
        return sides

    def overall(self, bot: str, window: Window | None = None) -> Estimate:
        """The bot's mean score or metric over all its opponents. For a window of trials, it is the score."""
        if self.metric and not window:
            values = [match.metric(self.metric, role) for match, role in self.sides(bot)]
            return Sample.mean(values).estimate(self.until_decided)
        samples = [match.sample(window) if role == "bot" else -match.sample(window) for match, role in self.sides(bot)]
        return Sample.mean(samples).estimate(self.until_decided)

    @cached_property
    def ranking(self) -> list[str]:
        """The bots by rating in a round robin, and else by their means. Those that finished no run come last."""
        order = self.ratings if self.round_robin and not self.metric else None
        return sorted(order or sorted(self.bots, key=lambda bot: rank_key(self.overall(bot))), key=self.always_failed)

    def curve(self, bot: str) -> list[Estimate]:
        """The bot's mean score after each trial, over all its opponents."""
        return [self.overall(bot, (1, trial)) for trial in range(1, self.trials + 1)]

    @property
    def unfinished(self) -> list[tuple[Pairing, int, Run]]:
        """Each run that stalled, crashed or hung, with its match and its number from 1."""
        numbered = ((match, number, run) for match in self.matches for number, run in enumerate(match.runs, start=1))
        return [(match, number, run) for match, number, run in numbered if run.status != "finished"]

    @cached_property
    def forfeits(self) -> Counter[str]:
        """By label, the number of runs that a bot or an opponent forfeited."""
        return Counter(run.culprit(match.bot, match.opponent) for match, _, run in self.unfinished if run.forfeited_by)

    def always_failed(self, bot: str) -> bool:
        """Whether the bot forfeited runs, and finished none."""
        runs = [(run, role) for match, role in self.sides(bot) for run in match.runs]
        return any(run.forfeited_by == role for run, role in runs) and all(run.status != "finished" for run, _ in runs)

    @property
    def findings(self) -> list[Finding]:
        """For each match, its bot against its opponent. With a metric, the estimate is the bot's own mean."""
        if not (metric := self.metric):
            return self.leads
        means = (match.metric(metric).estimate(self.until_decided) for match in self.matches)
        return [
            replace(lead, estimate=replace(mean, p_value=lead.estimate.p_value))
            for lead, mean in zip(self.leads, means, strict=True)
        ]

    @property
    def leads(self) -> list[Finding]:
        """For each match, by how much its bot's score or metric is above its opponent's."""
        return self._judged[0]

    @property
    def differences(self) -> list[Finding]:
        """For each two bots, which did better against their common opponents."""
        return self._judged[1]

    @cached_property
    def _judged(self) -> tuple[list[Finding], list[Finding]]:
        matches, metric = {(match.bot, match.opponent): match for match in self.matches}, self.metric
        ours = {sides: match.metric(metric) if metric else match.sample() for sides, match in matches.items()}
        theirs = {sides: match.metric(metric, "opponent") for sides, match in matches.items()} if metric else None
        return judge(ours, self.round_robin, self.until_decided, self.free_for_all, theirs)

    @cached_property
    def ratings(self) -> dict[str, Rating]:
        """A round robin's ratings, the highest first, but those of bots that finished no run last."""
        if not self.round_robin:
            return {}
        bots = self.bots
        wins = np.zeros((max(len(match.runs) + 1 for match in self.matches) // 2, len(bots), len(bots)))
        unplayed = np.zeros_like(wins)
        for match in self.matches:
            bot, opponent = bots.index(match.bot), bots.index(match.opponent)
            for index, outcomes in enumerate(match.outcomes):
                wins[index // 2, bot, opponent] += np.sum(outcomes > 0)
                wins[index // 2, opponent, bot] += np.sum(outcomes < 0)
                unplayed[index // 2, [bot, opponent], [opponent, bot]] += unplayed_trials(
                    match.runs[index], self.trials
                )
        ratings = rate(wins, unplayed, self.until_decided)
        return dict(
            sorted(zip(bots, ratings, strict=True), key=lambda item: (self.always_failed(item[0]), -item[1].rating))
        )

    def to_json(self) -> dict[str, Any]:
        """The content of results.json. Keys may be added without changing its `version`.

        server, against, trials: "arena" or "game"; the opponents; a run's length.
        metric: "score", or the column whose means and differences are given. A verdict of `better` then means higher,
            a figure that does not exist is null, and ratings are still those of the trials won.
        until_decided: whether the scores decided the number of runs, which the intervals then allow for.
        bots, or matches: with one opponent, each bot's match by label; otherwise a list. A match has `bot`, `other`,
            `mean`, `ci95`, `verdict`, `p_value` before Holm's method, and `runs`. A run has its `score` with forfeits,
            and the fields of `membot.matches.plan.Run`. `mean` also counts a stalled run's unplayed trials as lost.
        differences, or ratings: each `bot` less `other`; in a round robin, each bot's `rating` and `ci95`.
        ranking: the bots by rating in a round robin, and else by their means; those that finished no run come last.
        forfeits, sweep: by label, the runs forfeited and the swept values.
        schedule: by trial, the world, opponent or map from then on. Each run's own file has its worlds' figures.
        settings, versions: a configuration that plays it again, and what played it.
        """
        entries = [
            _finding_json(finding) | {"name": match.name, "runs": list(map(_run_json, match.runs, match.scores()))}
            for match, finding in zip(self.matches, self.findings, strict=True)
        ]
        against = None if self.round_robin or self.free_for_all else self.opponent or self.opponents
        content: dict[str, Any] = {"version": FORMAT_VERSION, "server": self.server}
        content |= {"against": against, "trials": self.trials, "until_decided": self.until_decided}
        content["metric"] = self.metric or SCORE
        content |= {"bots": {entry["bot"]: entry for entry in entries}} if self.opponent else {"matches": entries}
        content["ranking"] = self.ranking
        if self.round_robin:
            content["ratings"] = {bot: asdict(rating) for bot, rating in self.ratings.items()}
        else:
            content["differences"] = [_finding_json(finding) for finding in self.differences]
        content |= {"forfeits": dict(self.forfeits), "sweep": {bot: asdict(point) for bot, point in self.sweep.items()}}
        content |= {"notes": self.notes, "from_python": self.from_python}
        content["schedule"] = {str(trial): change for trial, change in self.schedule.items()}
        return content | {"settings": self.settings, "versions": self.versions}


def _finding_json(finding: Finding) -> dict[str, Any]:
    found = finding.estimate
    return {
        "bot": finding.bot,
        "other": finding.other,
        "mean": found.mean if found.pairs else None,
        "ci95": [each if math.isfinite(each) else None for each in (found.low, found.high)],
        "p_value": found.p_value,
        "verdict": finding.verdict,
    }


def _run_json(run: Run, score: float) -> dict[str, Any]:
    """What is bulky stays in the run's own file."""
    bulky = ("knowledge", "opponent_knowledge", "trial_details", "stages")
    return {key: value for key, value in vars(run).items() if key not in bulky} | {"score": int(score)}
