"""This module has `Comparison`, which holds the results of a comparison and answers questions about them."""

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
    """A `SweepPoint` says how a sweep made one of its bots.

    Attributes:
        bot: The label of the bot that the sweep started from.
        keys: The value that the sweep gave to each key, as text.
    """

    bot: str
    keys: dict[str, str]


@dataclass(frozen=True, repr=False)
class Comparison:
    """A `Comparison` holds the results that `compare` and `open_results` return. Print it to see the verdicts.

    `comparison["membot"]` is that bot's match, as a `Pairing`. If there were several opponents, name both sides, as in
    `comparison["membot", "veteran"]`.

    Attributes:
        matches: A `Pairing` for each bot and opponent that met, which holds their runs.
        server: This is "arena" if the runs were played in MemBot's arena, and "game" if on the real game's server.
        settings: A configuration that plays this comparison again, with the sections `settings` and `compare`.
        versions: The versions of MemBot, the arena's rules, Python and NumPy, and a digest of MemBot's code.
        folder: The folder in which the results are saved, or None if they were not saved.
        sweep: How each bot of a sweep was made, by its label. This is empty if there was no sweep.
        from_python: The labels of the bots that were given as Python objects. No text names them, so `settings` alone
            cannot play them again.
        notes: Sentences on what limits the results, such as how the maps differ from the real ones.
        schedule: The changes in mid-run, by the trial at which they begin. Each gives a `world`, an opponent's label
            (`against`) or a map's name (`map`).
    """

    matches: list[Pairing]
    server: ServerKind
    settings: dict[str, Any]
    versions: dict[str, str]
    folder: Path | None = None
    sweep: dict[str, SweepPoint] = field(default_factory=dict)
    from_python: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    schedule: dict[int, dict[str, str]] = field(default_factory=dict)

    def __getitem__(self, key: str | tuple[str, str]) -> Pairing:
        for match in self.matches:
            if key == (match.bot, match.opponent) or (key == match.bot and self.opponent):
                return match
        keys = [match.bot if self.opponent else (match.bot, match.opponent) for match in self.matches]
        raise KeyError(f"This comparison has no match {key!r}. Choose from {', '.join(map(repr, keys))}.")

    def __repr__(self) -> str:
        from membot.comparison.report.terminal import as_text

        return as_text(self)

    @property
    def round_robin(self) -> bool:
        """This is true if each bot played each of the others."""
        return bool(self.settings["compare"]["round_robin"])

    @property
    def free_for_all(self) -> bool:
        """This is true if all the bots played at once.

        Each bot then has one match, against "the others", and its score is its frags.
        """
        return bool(self.settings["compare"].get("free_for_all"))

    @property
    def game(self) -> Game:
        """This is the game type: "deathmatch", "team-deathmatch" or "capture-the-flag"."""
        game: Game = self.settings["compare"].get("game", "deathmatch")
        return game

    @property
    def metric(self) -> str | None:
        """This is the column of trials.csv by which the bots are compared, or None if they are compared by score."""
        name: str = self.settings["compare"].get("metric", SCORE)
        return None if name == SCORE else name

    def against(self, opponent: str) -> "Comparison":
        """Return the part of the comparison that was played against the `opponent` with that label."""
        return replace(self, matches=[match for match in self.matches if match.opponent == opponent])

    def by(self, metric: str) -> "Comparison":
        """Return the same runs, compared by another figure.

        Args:
            metric: A numeric column of trials.csv, such as "damage_share", or "score".

        Raises:
            UsageError: If no trial has that figure.
        """
        if metric != SCORE and metric not in (known := columns_in([run for each in self.matches for run in each.runs])):
            raise UsageError(f"No trial has a figure named {metric!r}. Choose from {', '.join([SCORE, *known])}.")
        return replace(self, settings=self.settings | {"compare": self.settings["compare"] | {"metric": metric}})

    @property
    def until_decided(self) -> bool:
        """This is true if the scores decided the number of runs. The intervals are then wider, to allow for that."""
        return self.matches[0].until_decided

    @property
    def trials(self) -> int:
        """This is the number of trials that each run was to have."""
        return self.matches[0].trials

    @cached_property
    def stages(self) -> list[Stage]:
        """These are the parts of a run between its scheduled changes. With no schedule there is one."""
        options = self.settings["compare"]
        damage = {each["trial"]: each["scale_damage"] for each in options["damage_schedule"]}
        plan = RunPlan("", trials=self.trials, world=options.get("world", STOCK), schedule=self.schedule)
        return replace(plan, damage={1: options["scale_damage"]} | damage).stages()

    @cached_property
    def bots(self) -> list[str]:
        """These are the labels of the bots that are compared, in the order in which they were given."""
        return list(self._sides)

    @cached_property
    def opponents(self) -> list[str]:
        """These are the labels of the opponents with which the runs began. In a round robin they are the bots."""
        return self.bots if self.round_robin else list(dict.fromkeys(match.opponent for match in self.matches))

    @property
    def opponent(self) -> str | None:
        """This is the label of the one opponent that every bot played, or None if there were several."""
        return self.opponents[0] if len(self.opponents) == 1 else None

    def sides(self, bot: str) -> list[tuple[Pairing, Role]]:
        """Return each match that counts for `bot`, with its role there, which in a round robin may be "opponent"."""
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
        """Return a bot's mean score or metric over all its opponents, with the 95% interval.

        Args:
            bot: The bot's label.
            window: The trials that count. With a window, the result is always the score, even if there is a metric.
        """
        if self.metric and not window:
            values = [match.metric(self.metric, role) for match, role in self.sides(bot)]
            return Sample.mean(values).estimate(self.until_decided)
        samples = [match.sample(window) if role == "bot" else -match.sample(window) for match, role in self.sides(bot)]
        return Sample.mean(samples).estimate(self.until_decided)

    @cached_property
    def ranking(self) -> list[str]:
        """These are the bots' labels, the best first.

        Bots are ranked by their means, or by their ratings in a round robin that has no metric. A bot that forfeited
        and finished no run comes last.
        """
        order = self.ratings if self.round_robin and not self.metric else None
        return sorted(order or sorted(self.bots, key=lambda bot: rank_key(self.overall(bot))), key=self.always_failed)

    def curve(self, bot: str) -> list[Estimate]:
        """Return the learning curve of `bot`: its mean score so far after each trial, over all its opponents."""
        return [self.overall(bot, (1, trial)) for trial in range(1, self.trials + 1)]

    @property
    def unfinished(self) -> list[tuple[Pairing, int, Run]]:
        """These are the runs that stalled, crashed or hung. Each comes as its match, its number from 1, and the run."""
        numbered = ((match, number, run) for match in self.matches for number, run in enumerate(match.runs, start=1))
        return [(match, number, run) for match, number, run in numbered if run.status != "finished"]

    @cached_property
    def forfeits(self) -> Counter[str]:
        """This counts the runs that each bot or opponent forfeited, by its label."""
        return Counter(run.culprit(match.bot, match.opponent) for match, _, run in self.unfinished if run.forfeited_by)

    def always_failed(self, bot: str) -> bool:
        """Return whether `bot` forfeited at least one run, and finished none."""
        runs = [(run, role) for match, role in self.sides(bot) for run in match.runs]
        return any(run.forfeited_by == role for run, role in runs) and all(run.status != "finished" for run, _ in runs)

    @property
    def findings(self) -> list[Finding]:
        """These say for each match, in the order of `matches`, whether its bot is better than its opponent.

        With a metric, each estimate is the bot's own mean, while the verdict and the p-value are those of its lead.
        """
        if not (metric := self.metric):
            return self.leads
        means = (match.metric(metric).estimate(self.until_decided) for match in self.matches)
        return [
            replace(lead, estimate=replace(mean, p_value=lead.estimate.p_value))
            for lead, mean in zip(self.leads, means, strict=True)
        ]

    @property
    def leads(self) -> list[Finding]:
        """These say for each match by how much its bot's score or metric is above its opponent's."""
        return self._judged[0]

    @property
    def differences(self) -> list[Finding]:
        """These say for each two bots which did better against their common opponents. A round robin has none."""
        return self._judged[1]

    @cached_property
    def _judged(self) -> tuple[list[Finding], list[Finding]]:
        matches, metric = {(match.bot, match.opponent): match for match in self.matches}, self.metric
        ours = {sides: match.metric(metric) if metric else match.sample() for sides, match in matches.items()}
        theirs = {sides: match.metric(metric, "opponent") for sides, match in matches.items()} if metric else None
        return judge(ours, self.round_robin, self.until_decided, self.free_for_all, theirs)

    @cached_property
    def ratings(self) -> dict[str, Rating]:
        """These are a round robin's ratings, by label and the highest first. Other comparisons have none.

        A bot that forfeited and finished no run comes last.
        """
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
        """Return the content of results.json, as a dictionary. Keys may be added without a change of its `version`.

        - `server` is "arena" or "game", `against` names the opponents, and `trials` is the length of a run.
        - `metric` is "score", or the column whose means and differences are given. With a column, a verdict of `better`
          means higher, a figure that does not exist is null, and ratings are still those of the trials won.
        - `until_decided` says whether the scores decided the number of runs, which the intervals then allow for.
        - `bots` has each bot's match by its label, if there was one opponent. Otherwise `matches` has a list of them. A
          match has `bot`, `other`, `mean`, `ci95`, `verdict`, its `p_value` before Holm's correction, the `name` of its
          files, and `runs`. The `mean` counts the trials that a stalled run left unplayed as lost.
        - Each of those runs has its `score` with forfeits counted, and the fields of `Run`. Its knowledge, trial
          details and stages are only in the run's own file.
        - `differences` has each `bot` less each `other`. A round robin has `ratings` in its place, with each bot's
          `rating` and `ci95`.
        - `ranking` lists the bots, the best first. A bot that forfeited and finished no run comes last.
        - `forfeits` has the number of runs that each label forfeited, and `sweep` the values that a sweep gave to it.
        - `schedule` has the world, opponent or map from each trial on.
        - `notes` and `from_python` are the attributes of those names.
        - `settings` is a configuration that plays the comparison again, and `versions` says what played it.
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
    """Return a run as results.json has it. The bulky fields are only in the run's own file."""
    bulky = ("knowledge", "opponent_knowledge", "trial_details", "stages")
    return {key: value for key, value in vars(run).items() if key not in bulky} | {"score": int(score)}
