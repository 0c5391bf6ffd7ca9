"""This module has the loop that plays a plan's trials, in the arena or on a server."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from arena import WorldFigures, draw_world
from membot.matches.plan import Progress, Run, RunPlan, TrialDetail
from membot.matches.scorecard import Ending, Scoring


class Venue(Protocol):
    """A `Venue` is where a plan is played: the arena, or a live server. Its players join in the order given to it."""

    @property
    def time(self) -> float:
        """This is the game time of the match so far, in seconds."""

    def advance(self, until: float) -> None:
        """Send the players' commands, and give them their next lines. It may wait for those up to the time `until`."""

    def set_figures(self, world: WorldFigures, damage: Mapping[str, float]) -> None:
        """Go on in another world, with each weapon's damage multiplied by its factor in `damage`."""

    def close(self) -> None:
        """Release the venue's connections."""


class RunLoop:
    """A `RunLoop` adds the scorecard's trials to `run`, changes the world as planned, and notices a stall.

    It plays one match, up to trial `last`. A change of opponent or map needs another venue, scorecard and loop.
    """

    def __init__(self, plan: RunPlan, venue: Venue, scorecard: Scoring, run: Run, last: int | None = None) -> None:
        self._plan, self._venue, self._scorecard, self._run = plan, venue, scorecard, run
        self._stages = {stage.first: stage for stage in plan.stages()}
        self._earlier_trials, self._earlier_seconds = len(run.outcomes), run.game_seconds
        self._trials = (last or plan.trials) - self._earlier_trials
        self._played = 0
        self._trial_began = 0.0
        self.begin_trial()

    def play(self, progress: Progress, until_trial: int) -> None:
        """Play until the trial `until_trial` has ended, or the run has stalled."""
        run = self._run
        while len(run.outcomes) < until_trial and run.status == "finished":
            progress(run)
            self.advance()

    def advance(self) -> None:
        """Play until the players have had their next lines, and count any trials that have ended."""
        run, plan = self._run, self._plan
        self._venue.advance(self._trial_began + plan.stall_seconds - 1)  # so that a stall is noticed at its very step
        outcomes, now = self._scorecard.outcomes, self._venue.time
        run.game_seconds = self._earlier_seconds + now
        if len(outcomes) > self._played:
            for outcome in outcomes[self._played : self._trials]:
                self._add_trial(outcome, self._scorecard.close_trial(self._played))
                self.begin_trial()
        elif now - self._trial_began >= plan.stall_seconds:
            run.status, run.detail = (
                "stalled",
                f"Nobody {plan.trial_ending_words} for {plan.stall_seconds:g} game seconds.",
            )

    def count_ended_trials(self, endings: Sequence[Ending] | None) -> None:
        """Count the trials that had already ended when a player's failure interrupted `advance`.

        `endings` is the arena's own list of the match's trials. Without it, only those that the players were told of
        count.
        """
        card = self._scorecard
        self._run.game_seconds = self._earlier_seconds + self._venue.time
        if endings is None:
            for outcome in card.outcomes[self._played : self._trials]:
                self._add_trial(outcome, card.close_trial(self._played))
        else:
            for ending in endings[self._played : self._trials]:
                self._add_trial(*card.close_unreported(ending))

    def begin_trial(self) -> None:
        """Restart the clock by which a stall is noticed, and begin any stage that starts with this trial."""
        self._trial_began = self._venue.time
        if stage := self._stages.get(self._earlier_trials + self._played + 1):
            self._venue.set_figures(draw_world(stage.world, self._plan.seed), stage.damage)

    def _add_trial(self, outcome: int, detail: TrialDetail) -> None:
        run = self._run
        run.trial_details.append(detail)
        run.outcomes.append(outcome)
        run.trial_ends.append(round(run.game_seconds, 2))
        self._played += 1
