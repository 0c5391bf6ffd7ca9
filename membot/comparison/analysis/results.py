"""The results of a comparison, and the questions that can be put to them."""

from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from membot.comparison.analysis.ratings import Rating, rate
from membot.comparison.analysis.statistics import Estimate, Floats, Verdict, estimate, verdicts
from membot.errors import UsageError
from membot.matches.plan import Run, ServerKind

FORMAT_VERSION = 1

Window = tuple[int, int]
"""The first and last trial, counted from 1: (1, 25) or (76, 100)."""


@dataclass(frozen=True)
class Pairing:
    """All the runs of one bot against one opponent, in the order of their plans."""

    bot: str
    opponent: str
    trials: int
    runs: list[Run]

    def scores(self, window: Window | None = None) -> Floats:
        """Each run's score. An unfinished run scores the trials that it played."""
        first, last = self._bounds(window)
        return np.array([sum(run.outcomes[first - 1 : last]) for run in self.runs], dtype=float)

    def unplayed(self, window: Window | None = None) -> Floats:
        first, last = self._bounds(window)
        return np.array([last - first + 1 - len(run.outcomes[first - 1 : last]) for run in self.runs], dtype=float)

    def estimate(self, window: Window | None = None) -> Estimate:
        return estimate(self.scores(window), self._length(window), self.unplayed(window))

    def minus(self, other: "Pairing", window: Window | None = None, other_window: Window | None = None) -> Estimate:
        """This match's scores less the other's, run by run. With itself and two windows, that is its improvement."""
        if [(run.seed, run.side) for run in self.runs] != [(run.seed, run.side) for run in other.runs]:
            raise UsageError("A paired difference needs matches with the same seed and the same number of runs.")
        other_window = other_window or window
        return estimate(
            self.scores(window) - other.scores(other_window),
            self._length(window) + other._length(other_window),
            self.unplayed(window) + other.unplayed(other_window),
        )

    def curve(self) -> list[Estimate]:
        """The score after each trial, as in the paper's Figure 10."""
        outcomes = np.zeros((len(self.runs), self.trials))
        for row, run in zip(outcomes, self.runs, strict=True):
            row[: len(run.outcomes)] = run.outcomes
        return [estimate(scores, trial) for trial, scores in enumerate(outcomes.cumsum(axis=1).T, start=1)]

    def on_map(self, name: str) -> "Pairing":
        return Pairing(self.bot, self.opponent, self.trials, [run for run in self.runs if run.map == name])

    def _bounds(self, window: Window | None) -> Window:
        first, last = window or (1, self.trials)
        if not 1 <= first <= last <= self.trials:
            raise UsageError(f"The window {window} does not lie within trials 1 to {self.trials}.")
        return first, last

    def _length(self, window: Window | None) -> int:
        first, last = self._bounds(window)
        return last - first + 1


@dataclass(frozen=True)
class Finding:
    """Whether `bot` is better than `other`."""

    bot: str
    other: str
    estimate: Estimate
    verdict: Verdict


@dataclass(frozen=True, repr=False)
class Comparison:
    """What `compare` returns. `comparison["membot"]` is that bot's match; in a round robin, name both bots."""

    matches: list[Pairing]
    server: ServerKind
    settings: dict[str, Any]
    """A configuration that plays this comparison again."""
    versions: dict[str, str]
    folder: Path | None = None

    def __getitem__(self, key: str | tuple[str, str]) -> Pairing:
        for match in self.matches:
            if key == (match.bot, match.opponent) or (key == match.bot and not self.round_robin):
                return match
        raise KeyError(key)

    def __repr__(self) -> str:
        from membot.comparison.report.summary import as_text

        return as_text(self)

    @property
    def round_robin(self) -> bool:
        return bool(self.settings["compare"]["round_robin"])

    @property
    def trials(self) -> int:
        return self.matches[0].trials

    @property
    def bots(self) -> list[str]:
        names = [match.bot for match in self.matches]
        if self.round_robin:
            names += [match.opponent for match in self.matches]
        return list(dict.fromkeys(names))

    @property
    def unfinished(self) -> list[tuple[Pairing, int, Run]]:
        """Each run that stalled, crashed or hung, with its match and its number from 1."""
        numbered = ((match, number, run) for match in self.matches for number, run in enumerate(match.runs, start=1))
        return [(match, number, run) for match, number, run in numbered if run.status != "finished"]

    @property
    def findings(self) -> list[Finding]:
        """For each match, its bot against its opponent."""
        return self._judged[: len(self.matches)]

    @property
    def differences(self) -> list[Finding]:
        """For each two bots, which did better against their common opponent."""
        return self._judged[len(self.matches) :]

    @cached_property
    def _judged(self) -> list[Finding]:
        claims = [(match.bot, match.opponent, match.estimate()) for match in self.matches]
        if not self.round_robin:
            ranked = sorted(self.matches, key=lambda match: -match.scores().mean())
            claims += [(first.bot, second.bot, first.minus(second)) for first, second in combinations(ranked, 2)]
        judged = verdicts([claim[2] for claim in claims])
        return [Finding(*claim, verdict) for claim, verdict in zip(claims, judged, strict=True)]

    @cached_property
    def ratings(self) -> dict[str, Rating]:
        """A round robin's ratings, best first."""
        if not self.round_robin:
            return {}
        bots = self.bots
        wins = np.zeros(((len(self.matches[0].runs) + 1) // 2, len(bots), len(bots)))
        for match in self.matches:
            bot, opponent = bots.index(match.bot), bots.index(match.opponent)
            for index, run in enumerate(match.runs):
                wins[index // 2, bot, opponent] += run.outcomes.count(1)
                wins[index // 2, opponent, bot] += run.outcomes.count(-1)
        return dict(sorted(zip(bots, rate(wins), strict=True), key=lambda item: -item[1].rating))

    def to_json(self) -> dict[str, Any]:
        """The content of results.json."""
        entries = [
            _finding_json(finding) | {"runs": [_run_json(run) for run in match.runs]}
            for match, finding in zip(self.matches, self.findings, strict=True)
        ]
        against = None if self.round_robin else self.matches[0].opponent
        head = {"version": FORMAT_VERSION, "server": self.server, "against": against, "trials": self.trials}
        body: dict[str, Any]
        if self.round_robin:
            body = {"ratings": {bot: asdict(rating) for bot, rating in self.ratings.items()}, "matches": entries}
        else:
            differences = [_finding_json(finding) for finding in self.differences]
            body = {"bots": {entry["bot"]: entry for entry in entries}, "differences": differences}
        return head | body | {"settings": self.settings, "versions": self.versions}


def _finding_json(finding: Finding) -> dict[str, Any]:
    found = finding.estimate
    return {
        "bot": finding.bot,
        "other": finding.other,
        "mean": found.mean,
        "ci95": [found.low, found.high],
        "p_value": found.p_value,
        "verdict": finding.verdict,
    }


def _run_json(run: Run) -> dict[str, Any]:
    """Knowledge is bulky, and stays in the run's own file."""
    return {key: value for key, value in vars(run).items() if key not in ("knowledge", "opponent_knowledge")}
