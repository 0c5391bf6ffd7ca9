"""Turns the saved state of a TDFalcon into that of a ReplayFalcon with the same rules and no stored steps."""

import numpy as np

from memory.art import FusionART
from memory.checks import State
from memory.procedural.falcon import ACTION, TDFalcon
from memory.procedural.steps import StoredSteps


def from_falcon(state: State) -> State:
    """Rules with the same range of states come to share a category."""
    falcon = TDFalcon.from_state(state)
    boxes = [tuple(row) for row in falcon.art.weights("state").tolist()]
    categories = {box: number for number, box in enumerate(dict.fromkeys(boxes))}
    shape = len(categories), falcon.art.channels[ACTION].size
    values, visits, began = np.zeros(shape), np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    for box, rule in zip(boxes, falcon.rules(), strict=True):
        cell = categories[box], rule.action
        if visits[cell]:
            raise ValueError("it has several rules for one state and action, which only a TDFalcon can hold")
        values[cell], visits[cell], began[cell] = rule.value, rule.visits, rule.category
    channel = falcon.art.channels[0]
    fine = FusionART([channel]).state() | {
        "weights": np.array(list(categories)).reshape(-1, channel.width),
        "visits": visits.sum(axis=1),
        "confidence": {"clock": 0, "levels": np.zeros(len(categories)), "stamps": np.zeros(len(categories))},
    }
    return {
        "features": state.get("features"),
        "actions": state.get("actions"),
        "trials": falcon.trials,
        "clock": len(falcon),
        "unreplayed": 0,
        "categories": fine,
        "coarse": [],
        "table": {"values": values, "settled": values, "visits": visits, "began": began, "spread": 0.0, "replays": 0},
        "steps": StoredSteps(1, shape[1]).state(),
    }
