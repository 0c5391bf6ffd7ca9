"""Comparisons made from given outcomes, with nothing played."""

import json
from dataclasses import asdict

from membot.comparison.analysis.pairing import Pairing
from membot.comparison.analysis.results import Comparison
from membot.config.schema import load_config
from membot.matches.plan import Run


def match(bot, opponent, outcomes, runs=8, **fields):
    """Runs of 10 trials that all went the same way."""
    ends = [float(trial) for trial in range(len(outcomes))]
    fields = {"map": "DM-A", "outcomes": outcomes, "trial_ends": ends} | fields
    return Pairing(bot, opponent, 10, [Run(seed=index // 2, side=index % 2, **fields) for index in range(runs)])


def comparison(*matches, server="arena", sweep=None, **options):
    config = load_config(compare=options)
    shared = json.loads(json.dumps(asdict(config.settings)))
    settings = {"settings": shared, "compare": config.compare.model_dump(mode="json")}
    return Comparison(list(matches), server, settings, {"membot": "1"}, sweep=sweep or {})
