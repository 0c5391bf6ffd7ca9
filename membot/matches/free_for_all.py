"""Plays one run of a deathmatch among many bots, from this process."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gamebots_client import Recorder
from mapdata import Level
from membot.bots.spec import BotSpec
from membot.matches.blame import Blame
from membot.matches.contest import Contest, Pace, Seat
from membot.matches.fairness import shared_settings
from membot.matches.plan import Progress, Run, RunPlan
from membot.matches.scorecard import FreeForAllScorecard
from membot.matches.snapshots import Snapshots

if TYPE_CHECKING:
    from membot.matches.on_server import ServerAddress


def play_free_for_all(
    specs: Sequence[BotSpec],
    plan: RunPlan,
    where: "Mapping[str, Level] | ServerAddress",
    pace: Pace,
    *,
    records: Mapping[int, Path],
    progress: Progress,
    learned: Callable[[int, bytes], None] | None = None,
    blame_file: Path | None = None,
    snapshots: Snapshots | None = None,
) -> list[Run]:
    """The run as each bot saw it. `records` and `learned` go by seat, `where` is as for Contest, and the rest
    is as for `play_duel`.

    A bot's failure ends the run for all, and only its own has `forfeited_by`.
    """
    titles = [spec.name for spec in specs]
    names = [f"{title}_{seat + 1}" if titles.count(title) > 1 else title for seat, title in enumerate(titles)]
    with closing(Blame(blame_file)) as blame:
        contest = Contest(
            {"": list(map(Seat, specs, names))}, plan, shared_settings(specs), where, progress, blame, snapshots
        )
        contest.run.free_for_all = True
        recorders = {seat: partial(Recorder, path) for seat, path in records.items()}
        cards = contest.play(FreeForAllScorecard, recorders, pace)
        played = len(contest.run.outcomes)
        runs = [deepcopy(contest.run) for _ in specs]
        for seat, run in enumerate(runs):
            for card, earlier in cards:
                run.outcomes[earlier:] = card.frags[seat][: played - earlier]
                run.trial_details[earlier:] = card.details[seat][: played - earlier]
            run.forfeited_by = "bot" if seat == contest.culprit else None
            if (memory := contest.describe(run, "bot", [seat], memory=learned is not None)) and learned:
                learned(seat, memory)
    return runs
