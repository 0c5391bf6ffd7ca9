"""Reading an `Effectiveness` so that each use counts under every condition, and before its episode has ended.

An option's effect is taken to be a curve over the condition, which all options share, times a level of its own, times a
local factor. The level and the local factor are each shrunk towards 1, so a little evidence moves them a little.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, NamedTuple

import numpy as np

from memory.channels import Vector
from memory.checks import Floats, number
from memory.effectiveness import Effectiveness, Use
from memory.estimators import EffectivenessSettings

STEPS = 21  # evenly spaced conditions, from 0 to 1
_LEVEL_VARIANCE, _LOCAL_VARIANCE = 0.5, 0.12  # of the logs, before any evidence
_CURVE_SECONDS = 1.0  # the weight of the overall mean in each point of the curve
_LEAST_RATE = 0.01


@dataclass(frozen=True)
class SharingSettings(EffectivenessSettings):
    """The settings of an `Effectiveness` that `SharedRates` reads."""

    width: Annotated[float, "Of the Gaussian that pools rules around a condition, as a share of its range."] = 0.09
    bonus: Annotated[float, "In exploring, a value is raised by this many standard errors."] = 0.5
    level_seconds: Annotated[float, "The seconds of use that the typical option counts for in another's level."] = 3.0
    local_seconds: Annotated[float, "Likewise an option's level, in its value under one condition."] = 8.0

    def __post_init__(self) -> None:
        super().__post_init__()
        number("bonus", self.bonus, 0, 100)
        for name in "level_seconds", "local_seconds":
            number(name, getattr(self, name), 1e-3)


class Rates(NamedTuple):
    """Effects a second by [option, step of the condition]: as estimated, and raised by the bonus."""

    values: Floats
    scores: Floats
    seconds: Floats  # of use, likewise


def step_of(condition: float) -> int:
    return round(condition * (STEPS - 1))


def tally(memory: Effectiveness) -> Floats:
    """A memory's evidence by [seconds or effect, option, step of the condition]."""
    weights, options = memory.art.weights, memory.options
    low, rest = weights("condition").T
    chosen = weights("option") @ np.arange(options, dtype=float)
    return _tallied(options, chosen, (low + 1 - rest) / 2, memory.evidence, memory.totals)


def tally_uses(uses: Sequence[Use], options: int) -> Floats:
    """The same, of any uses."""
    if not len(uses):
        return np.zeros((2, options, STEPS))
    return _tallied(options, *np.fromiter(chain.from_iterable(uses), float).reshape(-1, 4).T)


def _tallied(options: int, chosen: Floats, conditions: Floats, *amounts: Vector) -> Floats:
    cells = (chosen * STEPS + np.rint(conditions * (STEPS - 1))).astype(np.intp)
    return np.array([np.bincount(cells, each, options * STEPS) for each in amounts], float).reshape(2, options, STEPS)


class SharedRates:
    """Turns a tally into rates."""

    def __init__(self, settings: SharingSettings) -> None:
        self._settings = settings
        conditions = np.linspace(0, 1, STEPS)
        self._nearness = np.exp(-0.5 * ((conditions[:, None] - conditions) / settings.width) ** 2)

    def __call__(self, table: Floats) -> Rates:
        settings, nearness = self._settings, self._nearness
        seconds, effects = np.maximum(table, 0)
        own_effects, near_effects = effects.sum(axis=1), effects.sum(axis=0) @ nearness
        mean = max(own_effects.sum() / (seconds.sum() + _CURVE_SECONDS), _LEAST_RATE)
        level_prior, local_prior = settings.level_seconds * mean, settings.local_seconds * mean
        levels = np.ones(len(seconds))
        for _ in range(2):  # the curve depends on the levels, and they on it
            curve = (near_effects + _CURVE_SECONDS * mean) / (levels @ seconds @ nearness + _CURVE_SECONDS)
            expected = seconds @ curve
            levels = (own_effects + level_prior) / (expected + level_prior)
        shared = levels[:, None] * curve
        local_expected = (seconds * shared) @ nearness + local_prior
        values = shared * (effects @ nearness + local_prior) / local_expected
        level_doubt = _LEVEL_VARIANCE * level_prior / (expected + level_prior)
        errors = np.sqrt(level_doubt[:, None] + _LOCAL_VARIANCE * local_prior / local_expected)
        return Rates(values, values * np.exp(settings.bonus * errors), seconds)
