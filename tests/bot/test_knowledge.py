import numpy as np
import pytest

from bot.knowledge import Change, EpisodeSummary, Knowledge, Rule, WeaponRule, as_data, read_knowledge


def test_records_become_the_documented_dictionaries_and_come_back():
    records = {"rules": [Rule("hurt", "escape", 0.5, 3)], "episodes": [EpisodeSummary(events=2, outcome=0)]}
    data = as_data(records)
    assert data == {
        "rules": [{"if": "hurt", "then": "escape", "value": 0.5, "visits": 3}],
        "episodes": [{"events": 2, "outcome": 0}],
    }
    assert read_knowledge(data) == read_knowledge(records) == Knowledge(**records)


def test_numpy_numbers_are_read_and_odd_entries_are_passed_over():
    good = {"weapon": "minigun", "low": np.int64(0), "high": 500, "value": np.float32(2), "mine": object()}
    odd = [good | {"value": float("nan")}, good | {"low": 10**400}, None, "minigun"]
    read = read_knowledge({"weapons": (good, *odd), "changes": ["the map", {"trial": 4.0}], "facts": "one", "rules": 3})
    assert (read.weapons, read.changes, read.facts) == ([WeaponRule("minigun", 0, 500, 2.0)], [Change(4)], ["one"])
    assert read.unread == {"weapons": odd, "changes": ["the map"], "rules": [3]}


@pytest.mark.parametrize("given", [None, 3, ["rules"], {"rules": None}, {1: 2}])
def test_anything_else_is_no_knowledge(given):
    assert read_knowledge(given) == Knowledge()
