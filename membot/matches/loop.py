"""The loop that plays a plan, wherever its players are."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from arena import WorldFigures, draw_world
from membot.matches.plan import Progress, Run, RunPlan, TrialDetail
from membot.matches.scorecard import Ending, Scoring


class Venue(Protocol):
    """Where a plan is played: in the arena, or on a server. Its players join in the order given to it."""

    @property
    def time(self) -> float:
        """Seconds of play so far."""

    def advance(self, until: float) -> None:
        """Sends the players' commands, and gives them the next lines. It may wait for those up to the time `until`."""

    def set_figures(self, world: WorldFigures, damage: Mapping[str, float]) -> None:
        """Has play go on in this world, with its damage multiplied by these factors."""

    def close(self) -> None: ...


class RunLoop:
    """Adds the scorecard's trials to `run`, changes the world as planned, and notices a stall.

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
        """Plays until that trial has ended, or the run has stalled."""
        run = self._run
        while len(run.outcomes) < until_trial and run.status == "finished":
            progress(run)
            self.advance()

    def advance(self) -> None:
        """Plays up to the venue's next lines."""
        run, plan = self._run, self._plan
        self._venue.advance(self._trial_began + plan.stall_seconds - 1)  # so that a stall is noticed at its very step
        outcomes, now = self._scorecard.outcomes, self._venue.time
        run.game_seconds = self._earlier_seconds + now
        if len(outcomes) > self._played:
            for outcome in outcomes[self._played : self._trials]:
                self._add_trial(outcome, self._scorecard.close_trial(self._played))
                self.begin_trial()
        elif now - self._trial_began >= plan.stall_seconds:
            run.status, run.detail = "stalled", f"Nobody {plan.deed} for {plan.stall_seconds:g} game seconds."

    def settle(self, endings: Sequence[Ending] | None) -> None:
        """Counts the trials that had ended when a player's failure broke off `advance`.

        `endings` is the arena's own list of the match's trials. Without it, the players must have heard of them.
        """
        card = self._scorecard
        self._run.game_seconds = self._earlier_seconds + self._venue.time
        if endings is None:
            for outcome in card.outcomes[self._played : self._trials]:
                self._add_trial(outcome, card.close_trial(self._played))
        else:
            for ending in endings[self._played : self._trials]:
                self._add_trial(*card.close_unheard(ending))

    def begin_trial(self) -> None:
        """Starts the next trial's clock and any stage that begins with it, or starts the present trial over."""
        self._trial_began = self._venue.time
        if stage := self._stages.get(self._earlier_trials + self._played + 1):
            self._venue.set_figures(draw_world(stage.world, self._plan.seed), stage.damage)

    def _add_trial(self, outcome: int, detail: TrialDetail) -> None:
        run = self._run
        run.trial_details.append(detail)
        run.outcomes.append(outcome)
        run.trial_ends.append(round(run.game_seconds, 2))
        self._played += 1
