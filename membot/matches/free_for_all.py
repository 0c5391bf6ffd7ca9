"""Plays one run of a deathmatch among many bots, from this process."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from copy import deepcopy
from pathlib import Path
from typing import TYPE_CHECKING

from mapdata import Level
from membot.bots.spec import BotSpec
from membot.matches.blame import Blame
from membot.matches.contest import Contest, Pace
from membot.matches.fairness import shared_settings
from membot.matches.plan import Progress, Run, RunPlan
from membot.matches.scorecard import FreeForAllScorecard

if TYPE_CHECKING:
    from membot.matches.on_server import ServerAddress


def play_free_for_all(
    specs: Sequence[BotSpec],
    plan: RunPlan,
    where: "Level | ServerAddress",
    pace: Pace,
    *,
    records: Mapping[int, Path],
    progress: Progress,
    learned: Callable[[int, bytes], None] | None = None,
    blame_file: Path | None = None,
) -> list[Run]:
    """The run as each bot saw it. `records` and `learned` go by seat; the rest is as for `play_duel`.

    A bot's failure ends the run for all, and only its own has `forfeited_by`.
    """
    titles = [spec.name for spec in specs]
    names = [f"{title}_{seat + 1}" if titles.count(title) > 1 else title for seat, title in enumerate(titles)]
    with closing(Blame(blame_file)) as blame:
        contest = Contest(specs, names, plan, shared_settings(specs), where, progress, blame)
        contest.run.free_for_all = True
        card = contest.play(FreeForAllScorecard, records, pace)
        runs = [deepcopy(contest.run) for _ in specs]
        for seat, run in enumerate(runs):
            if card and (played := len(run.outcomes)):
                run.outcomes, run.trial_details = card.frags[seat][:played], card.details[seat][:played]
            run.forfeited_by = "bot" if seat == contest.culprit else None
            if (memory := contest.describe(run, "bot", [seat], memory=learned is not None)) and learned:
                learned(seat, memory)
    return runs
