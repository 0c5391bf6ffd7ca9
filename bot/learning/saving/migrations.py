"""This module converts the states in a built-in bot's older memory file to the present format.

Version 1 held no options, and no names for features and behaviours. The constants here record what those were at the
time, so they must not change when the bots do.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bot.learning.distance import weighted_quantiles
from bot.settings import Preset
from memory import State
from memory.checks import Floats

_FLAG = {"levels": ["no", "yes"], "thresholds": []}
_BEHAVIOURS = dict.fromkeys(["run around", "collect items", "escape", "engage"])
_HEALTH = {"levels": ["low", "middling", "high"], "thresholds": [35, 70]}
_TENTHS = {"levels": [str(health) for health in range(0, 101, 10)], "thresholds": [100]}
_CONTACT = {"levels": ["none", "lost", "fight"], "thresholds": [3.0]}
_PAPER = {"health in tenths": _TENTHS} | dict.fromkeys(
    ["hurt", "in sight", "armed", *(f"doing {behaviour}" for behaviour in _BEHAVIOURS)], _FLAG
)
_FEATURES: dict[int, dict[str, Any]] = {  # the features of a state, by how many there are
    2: {"threatened": _FLAG, "armed": _FLAG},
    3: {"health": _HEALTH, "contact": _CONTACT, "armed": _FLAG},
    8: _PAPER,
}
_WORLD, _INTERNAL = {"contact": _CONTACT, "dealt": None}, {"health and armour": None, "armed": _FLAG}


def from_version_1(states: Mapping[str, State]) -> tuple[dict[str, State], Preset]:
    """Return the states with the names of their features and behaviours added, and the preset that made them.

    The preset is inferred from the number of features. A file whose contexts were stripped needs no conversion, since
    `ContextualEffectiveness` can restore a state without them.
    """
    states, features = dict(states), None
    try:
        if "procedural" in states:
            procedural = states["procedural"]
            features = _FEATURES.get(procedural["art"]["channels"][0][1])
            states["procedural"] = {"features": features, "actions": _BEHAVIOURS, **procedural}
        if "brain" in states:
            senses, brain = _WORLD | _INTERNAL, states["brain"]
            states["brain"] = {
                "world": {"inputs": senses | _BEHAVIOURS, "outputs": _WORLD, **brain["world"]},
                "internal": {"inputs": senses | _BEHAVIOURS, "outputs": _INTERNAL, **brain["internal"]},
                "satisfaction": {"inputs": senses, **brain["satisfaction"]},
            }
    except (LookupError, TypeError):
        pass  # a user's own memory under one of these names, or a damaged one, which its `restore` will refuse
    if "map names" in states:
        states.setdefault("behaviour names", {"names": list(_BEHAVIOURS)})
    return states, "paper" if features is _PAPER else "default"


def from_version_2(states: Mapping[str, State]) -> dict[str, State]:
    """Return the states with membot++'s estimates of enemy fire and of item gains converted to rules.

    Nothing else needs converting here, because each memory can read its own older states.
    """
    states = dict(states)
    try:
        if "enemy weapons" in states and "art" in states["weapons"]:
            states["weapons"] = _with_enemy_fire(states["weapons"], states["enemy weapons"]["tally"])
            del states["enemy weapons"]
        if "art" in states.get("item gains", ()):
            states["item gains"] = _one_rule_a_kind(states["item gains"])
    except (LookupError, TypeError, ValueError, AttributeError):
        pass  # a user's own memory under one of these names, or a damaged one, which its `restore` will refuse
    return states


def _with_enemy_fire(weapons: State, tally: Floats) -> State:
    """Return the state of the weapons memory with the enemy's fire added to it.

    Version 2 kept that fire in `tally`, a table of seconds and damage by gun and distance. Each used cell becomes a
    rule. Options 0 to 39 are the bot's own guns, 40 to 79 the same guns with a led aim, and 80 to 119 the enemy's.
    """
    old, (guns, steps) = weapons["art"]["weights"], tally[0].nonzero()
    distances = steps / (tally.shape[2] - 1)
    return weapons | _rules(
        120,
        np.append(old[:, :40].argmax(axis=1), 80 + guns),
        np.concatenate([old[:, 40:], np.column_stack([distances, 1 - distances])]),
        np.append(weapons["art"]["visits"], np.ones(len(guns))),
        np.append(weapons["evidence"], tally[0, guns, steps]),
        np.append(weapons["totals"], tally[1, guns, steps]),
    )


def _one_rule_a_kind(gains: State) -> State:
    """Return the state of the item gains memory with a single rule for each kind of item.

    Version 2 had a category for each kind and size of gain, and took an item to add the upper quartile of its gains.
    That quartile becomes the value of the new rule.
    """
    old, taken = gains["art"]["weights"], gains["evidence"]
    kinds, means = old[:, :-2].argmax(axis=1), gains["totals"] / np.maximum(taken, 0.05)
    listed = list(dict.fromkeys(kinds[np.argsort(-taken, kind="stable")].tolist()))
    times = np.array([taken[kinds == kind].sum() for kind in listed])
    points = [-weighted_quantiles(-means[kinds == kind], taken[kinds == kind], [0.25])[0] for kind in listed]
    anywhere = np.zeros((len(listed), 2))
    return _rules(old.shape[1] - 2, np.array(listed, int), anywhere, times.round().clip(1), times, times * points)


def _rules(options: int, chosen: Any, boxes: Floats, visits: Floats, evidence: Floats, totals: Floats) -> State:
    """Return the state of an `Effectiveness` that has these rules, in the format of version 2."""
    art = {
        "channels": [["option", options, options], ["condition", 1, 2]],
        "weights": np.concatenate([np.eye(options)[chosen], boxes], axis=1),
        "visits": visits.astype(np.int64),
        "confidence": {"clock": 0, "levels": np.zeros(len(boxes)), "stamps": np.zeros(len(boxes))},
    }
    return {"art": art, "evidence": evidence, "totals": totals}
