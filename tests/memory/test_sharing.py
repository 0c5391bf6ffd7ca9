"""Rates that share evidence between conditions and options."""

import numpy as np
import pytest

from memory import Effectiveness, Use
from memory.sharing import SharedRates, SharingSettings, step_of, tally


def rates(*uses):
    memory = Effectiveness(3, lambda event: None, SharingSettings())
    for use in uses:
        memory.add(use)
    return SharedRates(memory.settings)(tally(memory))


def test_with_no_evidence_no_option_is_favoured():
    assert np.ptp(rates().scores) == pytest.approx(0)


def test_an_option_tried_under_one_condition_follows_the_others_curve():
    found = rates(Use(0, 0.1, 200, 80), Use(0, 0.8, 200, 20), Use(1, 0.1, 200, 160))
    assert found.values[1, step_of(0.8)] == pytest.approx(0.2, rel=0.1)


def test_enough_evidence_overrules_the_curve_and_ends_the_bonus():
    found = rates(Use(0, 0.1, 900, 360), Use(0, 0.8, 900, 90), Use(1, 0.1, 900, 90), Use(1, 0.8, 900, 360))
    near, far = step_of(0.1), step_of(0.8)
    assert found.values[:2, [near, far]] == pytest.approx(np.array([[0.4, 0.1], [0.1, 0.4]]), rel=0.05)
    assert found.scores[0, near] / found.values[0, near] < 1.1 < found.scores[2, near] / found.values[2, near]
