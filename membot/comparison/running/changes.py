"""This module checks a comparison's schedule of changes, and finds the opponents and maps that it names."""

from dataclasses import dataclass

from bot import Settings
from membot.comparison.running.contestants import Contestant, enter
from membot.comparison.running.jobs import MapSource
from membot.comparison.running.lineup import Lineup
from membot.comparison.running.process import Worker
from membot.config.compare import CompareConfig
from membot.errors import UsageError


@dataclass(frozen=True)
class Changes:
    """A `Changes` holds the changes in mid-run, in the form in which a `RunPlan` takes them.

    Attributes:
        schedule: The world, the opponent's label or the map's name from each trial on.
        damage: The factors by which weapons' damage is multiplied from each trial on.
        opponents: The opponents that the schedule names, by label.
        maps: The maps that the schedule names, by name.
    """

    schedule: dict[int, dict[str, str]]
    damage: dict[int, dict[str, float]]
    opponents: dict[str, Contestant]
    maps: dict[str, MapSource]


def with_first_trial(options: CompareConfig, against_given: bool) -> CompareConfig:
    """Return the options with any change at trial 1 moved to its own key, as `1:world=B` is to `world`."""
    first = options.schedule.get(1, {})
    for key in first:
        if key in options.model_fields_set or (key == "against" and against_given):
            raise UsageError(f"--{key} and --schedule both set `{key}` for trial 1. Keep one.")
    later = {trial: change for trial, change in options.schedule.items() if trial > 1}
    moved = {key: value if key == "world" else (value,) for key, value in first.items()}
    return options.model_copy(update={**moved, "schedule": later}) if first else options


def find_changes(worker: Worker, options: CompareConfig, settings: Settings, lineup: Lineup) -> Changes:
    """Return the changes that the options ask for, or raise `UsageError` if one cannot be made."""
    _check(options, lineup)
    known = {opponent.label: opponent for opponent in lineup.opponents}
    opponents: dict[str, Contestant] = {}
    maps: dict[str, MapSource] = {}
    schedule = {trial: dict(change) for trial, change in options.schedule.items()}
    for change in schedule.values():
        if text := change.get("against"):
            opponent = known.get(text) or enter(worker, text, settings, None, {})[0]
            if known.setdefault(opponent.label, opponent).digest != opponent.digest:
                raise UsageError(
                    f"Two different opponents are labelled {opponent.label}. Give each a label of its own."
                )
            change["against"], opponents[opponent.label] = opponent.label, opponent
        if name := change.get("map"):
            source = MapSource.read(name, flags=options.game == "capture-the-flag")
            if maps.setdefault(source.name, source) != source:
                raise UsageError(f"Two different maps are named {source.name}. Rename one.")
            change["map"] = source.name
    damage = {1: options.scale_damage} if options.scale_damage else {}
    damage |= {change.trial: change.scale_damage for change in options.damage_schedule}
    return Changes(schedule, damage, opponents, maps)


def _check(options: CompareConfig, lineup: Lineup) -> None:
    trials = {"damage_schedule": [change.trial for change in options.damage_schedule], "schedule": options.schedule}
    for key, changes in trials.items():
        if late := [trial for trial in changes if trial > options.trials]:
            raise UsageError(
                f"{key} has a change at trial {late[0]}, but a run has only {options.trials} trials. "
                "Raise --trials, or move the change."
            )
    if options.scale_damage and 1 in trials["damage_schedule"]:
        raise UsageError("scale_damage and damage_schedule both set the damage for trial 1. Keep one.")
    keys = {key for change in options.schedule.values() for key in change}
    if "against" in keys and (options.round_robin or options.free_for_all):
        raise UsageError("The bots of a round robin or a free-for-all meet each other, so `against` cannot change.")
    if keys & {"against", "map"} and (programs := [bot.label for bot in lineup.bots if bot.guest]):
        raise UsageError(
            f"A change of opponent or map would start {programs[0]} again, and it would lose what it has learned. "
            "Schedule only worlds for a program."
        )
