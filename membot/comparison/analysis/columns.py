"""This module gives the figures that a run has for each trial. They are columns of trials.csv, and can be metrics."""

from collections.abc import Mapping

from membot.matches.plan import Role, Run

SCORE = "score"
FIXED_COLUMNS = (
    *("bot", "opponent", "run", "pair", "side", "seed", "map", "status", "trial", "outcome", SCORE, "game_seconds"),
    *("forfeited_by", "damage_dealt", "damage_taken", "killing_weapon", "trial_seconds", "unfair", "world"),
    "damage_share",
)
BUILT_IN_METRICS = (SCORE, "damage_share", "damage_dealt", "damage_taken", "trial_seconds", "outcome")
SIZE_SUFFIX = "_memory_size"


def trial_figures(run: Run, index: int, role: Role = "bot") -> dict[str, float]:
    """Return the figures of a trial that was played, by column, as the side `role` saw it."""
    if run.free_for_all and role == "opponent":
        return {}
    began, ours = run.trial_ends[index - 1] if index else 0, role == "bot"
    figures: dict[str, float] = {"outcome": run.outcomes[index] * (1 if ours else -1)}
    figures["trial_seconds"] = round(run.trial_ends[index] - began, 2)
    if index >= len(run.trial_details):
        return figures
    detail = run.trial_details[index]
    damage = [(detail["dealt"], detail["taken"]), (detail.get("opponent_dealt"), detail.get("opponent_taken"))]
    own = [
        _own(detail["memory_sizes"], detail.get("measures", {})),
        _own(detail["opponent_memory_sizes"], detail.get("opponent_measures", {})),
    ]
    (dealt, taken), (their_dealt, _) = damage if ours else damage[::-1]
    if dealt is not None and taken is not None:
        figures |= {"damage_dealt": dealt, "damage_taken": taken}
        if (against := taken if run.free_for_all else their_dealt) is not None:
            figures["damage_share"] = round(dealt / (dealt + against), 4) if dealt + against else 0.5
    mine, theirs = own if ours else own[::-1]
    return figures | mine | {f"opponent_{name}": value for name, value in theirs.items()}


def _own(sizes: Mapping[str, int], measures: Mapping[str, float]) -> dict[str, float]:
    """Return one side's memory sizes and measures, by column. A measure whose name is taken gets a prefix."""
    figures: dict[str, float] = {name.replace(" ", "_") + SIZE_SUFFIX: size for name, size in sizes.items()}
    for name, value in measures.items():
        taken = name in FIXED_COLUMNS or name in figures or name.startswith("opponent_")
        figures[f"measured_{name}" if taken else name] = value
    return figures
