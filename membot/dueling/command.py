"""`membot duel` as one call."""

from membot.config.schema import Config
from membot.errors import FailureError, UsageError
from membot.matches.duel import play_duel
from membot.matches.plan import plan_runs


def run_duel(config: Config) -> str:
    """Plays the first run that `compare` would play with the same seed, and returns its score as text."""
    options = config.duel
    if options.bot is None:
        raise UsageError("Name a bot, as in `membot duel mybot.py:MyBot`.")
    plan = plan_runs(1, [options.map], options.seed, trials=options.trials)[0]
    run = play_duel(options.bot, options.against, plan, settings=config.settings, record=options.record)
    if run.status != "finished":
        raise FailureError(f"The run {run.status}. {run.detail}")
    return f"{options.bot} {run.outcomes.count(1)}, {options.against} {run.outcomes.count(-1)}."
