"""This module collects what bots measure during a run, and assigns each value to its trial."""

from collections import defaultdict
from statistics import fmean

from bot import Observer
from bot.base import BotError
from membot.matches.plan import Run

MOST_MEASURES = 100  # the most names that one side may measure


class Measures:
    """A `Measures` holds the values that one side's bots have given to `Bot.measure`, by trial and by name."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._values: dict[int, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        self._names: set[str] = set()

    def listen(self, player: Observer) -> None:
        """Collect what this player's bot measures from now on."""
        player.bot.on_measure = lambda name, value: self._add(player, name, value)

    def of_trial(self, index: int) -> dict[str, float]:
        """Return the mean of each measure in a trial. `index` counts from 0."""
        return {name: fmean(values) for name, values in self._values.get(index, {}).items()}

    def _add(self, player: Observer, name: str, value: float) -> None:
        if name not in self._names:
            if len(self._names) == MOST_MEASURES:
                raise BotError(f"a bot can measure up to {MOST_MEASURES} things, and {name!r} is one more")
            self._names.add(name)
        run, event = self._run, player.learning_from
        # The event that ends a trial is complete only at the next tick, when the run may have counted that trial.
        late = event and event.trials and run.trial_ends and run.game_seconds - run.trial_ends[-1] <= event.seconds
        self._values[len(run.outcomes) - bool(late)][name].append(value)
