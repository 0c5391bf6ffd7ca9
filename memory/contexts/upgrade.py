"""This module brings a plain or an older state into the form that a ContextualEffectiveness saves."""

import numpy as np

from memory.checks import Floats, State, saved, saved_list, saved_only
from memory.effectiveness import rules_in
from memory.values.memory import ValueMemory

MOST_RECENT_SAVED = 17  # episodes, in any version
_PLAIN_KEYS = ("values", "merging", "art", "evidence", "totals")
_OLD_KEYS = ("episodes", "next_number", "changes", "contexts", "recent", "unwatched", "added")


def upgraded(state: State, network: ValueMemory, options: int, no_profile: Floats) -> State:
    """Return the present form of a plain Effectiveness's state, or of one from versions 1 and 2 of the memory file.

    Those versions had a network for each context; `network` is filled with the rules of them all. Their recent
    episodes stay in the present context's rules.
    """
    old: State = {"episodes": 0, "next_number": 1, "changes": np.zeros((0, 4), np.int64), "recent": []}
    old |= {"contexts": [{"number": 0, "profile": no_profile}], "merging": np.zeros((0, 4))}
    old |= state if isinstance(state, dict) else {}
    saved_only(old, _PLAIN_KEYS + _OLD_KEYS)
    contexts, no_samples = saved_list(old, "contexts", network.options.sizes[0]), np.zeros((0, 5))
    knowledge = [*(saved(each, "knowledge") for each in contexts[:-1]), old]
    network.fill(
        [
            rule._replace(option=slot * options + rule.option)
            for slot, each in enumerate(knowledge)
            for rule in rules_in(each, options)
        ]
    )
    recent = saved_list(old, "recent", MOST_RECENT_SAVED)
    return {key: old[key] for key in ("episodes", "next_number", "changes", "merging")} | {
        "values": network.state(),
        "contexts": [
            {"number": saved(each, "number"), "slot": slot, "profile": saved(each, "profile")}
            for slot, each in enumerate(contexts)
        ],
        "recent": [{"samples": no_samples, "observed": saved(each, "observed")} for each in recent],
        "uses": np.zeros((0, 4)),
        "samples": no_samples,
    }
