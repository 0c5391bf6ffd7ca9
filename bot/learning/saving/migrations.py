"""Brings the states in a built-in bot's old memory file up to date.

Version 1 held no options, and no names for features and behaviours. What they were is spelled out here, and must
never follow the code.
"""

from collections.abc import Mapping
from typing import Any

from bot.settings import Preset
from memory import State

_FLAG = {"levels": ["no", "yes"], "thresholds": []}
_BEHAVIOURS = dict.fromkeys(["run around", "collect items", "escape", "engage"])
_HEALTH = {"levels": ["low", "middling", "high"], "thresholds": [35, 70]}
_TENTHS = {"levels": [str(health) for health in range(0, 101, 10)], "thresholds": [100]}
_CONTACT = {"levels": ["none", "lost", "fight"], "thresholds": [3.0]}
_PAPER = {"health in tenths": _TENTHS} | dict.fromkeys(
    ["hurt", "in sight", "armed", *(f"doing {behaviour}" for behaviour in _BEHAVIOURS)], _FLAG
)
_FEATURES: dict[int, dict[str, Any]] = {  # by their number
    2: {"threatened": _FLAG, "armed": _FLAG},
    3: {"health": _HEALTH, "contact": _CONTACT, "armed": _FLAG},
    8: _PAPER,
}
_WORLD, _INTERNAL = {"contact": _CONTACT, "dealt": None}, {"health and armour": None, "armed": _FLAG}


def from_version_1(states: Mapping[str, State]) -> tuple[dict[str, State], Preset]:
    """The states with their names, and the preset that their shapes show. A file stripped of its contexts needs
    nothing here, since `ContextualEffectiveness` restores a plain state."""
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
