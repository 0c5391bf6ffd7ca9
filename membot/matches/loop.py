"""The loop that plays a plan, wherever its players are."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from membot.matches.plan import Progress, Run, RunPlan, TrialDetail
from membot.matches.scorecard import Ending, Scoring


class World(Protocol):
    """Where a plan is played: in the arena, or on a server. Its players join in the order given to it."""

    @property
    def time(self) -> float:
        """Seconds of play so far."""

    def advance(self, until: float) -> None:
        """Sends the players' commands, and gives them the next lines. It may wait for those up to the time `until`."""

    def scale_damage(self, factors: Mapping[str, float]) -> None: ...

    def close(self) -> None: ...


class RunLoop:
    """Fills `run` with the scorecard's trials, changes the damage as planned, and notices a stall."""

    def __init__(self, plan: RunPlan, world: World, scorecard: Scoring, run: Run) -> None:
        self._plan, self._world, self._scorecard, self._run = plan, world, scorecard, run
        self._trial_began = 0.0
        self.begin_trial()

    def play(self, progress: Progress) -> None:
        """Plays to the end of the run."""
        run, trials = self._run, self._plan.trials
        while len(run.outcomes) < trials and run.status == "finished":
            progress(run)
            self.advance()

    def advance(self) -> None:
        """Plays the world up to its next lines."""
        run, plan = self._run, self._plan
        self._world.advance(self._trial_began + plan.stall_seconds - 1)  # so that a stall is noticed at its very step
        outcomes = self._scorecard.outcomes
        run.game_seconds = now = self._world.time
        if len(outcomes) > len(run.outcomes):
            for outcome in outcomes[len(run.outcomes) : plan.trials]:
                self._add_trial(outcome, self._scorecard.close_trial(len(run.outcomes)))
                self.begin_trial()
        elif now - self._trial_began >= plan.stall_seconds:
            run.status, run.detail = "stalled", f"Nobody {plan.deed} for {plan.stall_seconds:g} game seconds."

    def settle(self, endings: Sequence[Ending] | None) -> None:
        """Counts the trials that had ended when a player's failure broke off `advance`.

        `endings` is the arena's own list of all the run's trials. Without it, the players must have heard of them.
        """
        run, card, trials = self._run, self._scorecard, self._plan.trials
        run.game_seconds = self._world.time
        if endings is None:
            for outcome in card.outcomes[len(run.outcomes) : trials]:
                self._add_trial(outcome, card.close_trial(len(run.outcomes)))
        else:
            for ending in endings[len(run.outcomes) : trials]:
                self._add_trial(*card.close_unheard(ending))

    def _add_trial(self, outcome: int, detail: TrialDetail) -> None:
        run = self._run
        run.trial_details.append(detail)
        run.outcomes.append(outcome)
        run.trial_ends.append(round(run.game_seconds, 2))

    def begin_trial(self) -> None:
        """Starts the next trial's clock and damage factors, or starts the present trial over."""
        self._trial_began = self._world.time
        if (factors := self._plan.damage.get(len(self._run.outcomes) + 1)) is not None:
            self._world.scale_damage(factors)
