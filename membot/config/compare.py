"""This module declares the keys of `membot compare`, and reads the forms in which sweeps and schedules are given."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from membot.config.fields import (
    Address,
    ControlPort,
    Factors,
    File,
    GameName,
    Names,
    Password,
    Positive,
    ScaleDamage,
    Section,
    Seed,
    Text,
    WorldName,
    argument,
    flag,
    world_name,
)


class DamageChange(Section):
    """A `DamageChange` gives the weapons' damage factors from the start of a trial on, in place of all earlier ones."""

    trial: int = Field(ge=1)
    scale_damage: Factors = {}


def _rising(schedule: tuple[DamageChange, ...]) -> tuple[DamageChange, ...]:
    """Check that the changes are in the order of their trials, with each trial once."""
    trials = [change.trial for change in schedule]
    if trials != sorted(set(trials)):
        raise ValueError("list the changes in the order of their trials, each trial once")
    return schedule


def _changes(value: object) -> object:
    """Accept the flag's form, TRIAL:WEAPON=FACTOR,..., as well as a mapping."""

    def change(text: str) -> dict[str, object]:
        trial, colon, factors = text.partition(":")
        if not colon:
            raise ValueError("write each as TRIAL:WEAPON=FACTOR,..., such as 26:minigun=0.5, or 51: for stock damage")
        return {"trial": trial, "scale_damage": factors.split(",") if factors.strip() else {}}

    items = [value] if isinstance(value, str) else value
    return (
        [change(each) if isinstance(each, str) else each for each in items]
        if isinstance(items, list | tuple)
        else value
    )


def _schedule(value: object) -> object:
    """Accept the flag's form, TRIAL:KEY=VALUE, as well as a mapping of trials to mappings."""
    if isinstance(value, Mapping) and all(isinstance(each, Mapping) for each in value.values()):
        changes = [(str(trial), str(key), str(each)) for trial, keys in value.items() for key, each in keys.items()]
    elif isinstance(value, str | list | tuple):
        found = [
            re.fullmatch(r"([^:]*):([^=]*)=(.*)", str(each)) for each in ([value] if isinstance(value, str) else value)
        ]
        changes = [(each[1], each[2], each[3]) if each else ("", "", "") for each in found]
    else:
        changes = [("", "", "")]
    schedule: dict[int, dict[str, str]] = {}
    for trial, key, given in ((trial.strip(), key.strip().lower(), given.strip()) for trial, key, given in changes):
        if not (trial.isdecimal() and int(trial) >= 1 and given):
            raise ValueError("write each change as TRIAL:KEY=VALUE, such as 26:world=B. Trials are counted from 1")
        if key not in ("world", "against", "map"):
            raise ValueError(f"`{key}` cannot be scheduled; choose from world, against and map")
        if key in schedule.setdefault(int(trial), {}):
            raise ValueError(f"trial {trial} has two values of `{key}`; keep one")
        schedule[int(trial)][key] = world_name(given) if key == "world" else given
    return dict(sorted(schedule.items()))


def _sweep(value: object) -> object:
    """Accept the flag's form, KEY=V1,V2, as well as a mapping. Values become the text that a bot's key takes."""
    from bot.keys import show
    from membot.bots.splitting import split_values

    if isinstance(value, Mapping):
        pairs = list(value.items())
    elif isinstance(value, str | list | tuple):
        pairs = [str(each).partition("=")[::2] for each in ([value] if isinstance(value, str) else value)]
    else:
        return value
    sweep: dict[str, list[str]] = {}
    for key, given in pairs:
        key = str(key).strip().replace("-", "_")
        listed = split_values(given) if isinstance(given, str) else given if isinstance(given, Iterable) else [given]
        values = [show(each).strip() for each in listed]
        if not key or not values or not all(values):
            raise ValueError("write each as KEY=V1,V2,..., such as procedural.rate=0.1,0.5")
        if key.lower() in map(str.lower, sweep) or len(set(values)) < len(values):
            raise ValueError(f"give `{key}` once, with each of its values once")
        sweep[key] = values
    return sweep


class CompareConfig(Section):
    """A `CompareConfig` holds the keys of `membot compare`."""

    bots: Annotated[
        Names,
        Field(min_length=1),
        argument(
            "BOT", "Compare these bots. Each is a built-in name, file.py:Class, exec:COMMAND or a folder of bots."
        ),
    ] = ("membot",)
    against: Annotated[Names, Field(min_length=1), flag("BOT", "Play every bot against this opponent.")] = (
        "advancebot",
    )
    round_robin: Annotated[bool, flag(None, "Play every bot against every other, and rate them.")] = False
    free_for_all: Annotated[
        bool, flag(None, "Put all the bots, up to 16, in one deathmatch, and rank them by frags.")
    ] = False
    game: GameName = "deathmatch"
    team_size: Annotated[
        int | None,
        Field(ge=1, le=8),
        flag("N", "In a team game, make each team of this many copies of its bot, from 1 to 8.", "3"),
    ] = None
    sweep: Annotated[
        dict[str, tuple[str, ...]],
        BeforeValidator(_sweep),
        flag("KEY=V1,V2", "Play each bot with each of these values of one of its keys, which `membot bots BOT` lists."),
    ] = {}
    runs: Annotated[
        int,
        Field(ge=1, le=100_000),
        flag("N", "Play this many runs, each with newly made bots. Runs come in pairs, with the sides swapped."),
    ] = 24
    until_decided: Annotated[
        bool,
        flag(None, "Add pairs of runs until every verdict is decided. --runs is then the limit, and 200 by default."),
    ] = False
    trials: Annotated[
        int,
        Field(ge=1, le=100_000),
        flag("N", "Play this many trials in each run. A trial ends at a death, or in capture the flag at a capture."),
    ] = 25
    metric: Annotated[
        Text,
        flag("NAME", "Compare the bots by this column of trials.csv, such as damage_share or a bot's own measure."),
    ] = "score"
    seed: Seed = 0
    map: Annotated[
        Names,
        flag(
            "MAP",
            "Play on this map, given as a bundled map's name or as a file. With --server, name one of the server's.",
            "DM-Courtyard, DM-Foundry and DM-Causeway in turn, or CTF-Crossing for capture the flag",
        ),
    ] = ()
    world: WorldName = "stock"
    schedule: Annotated[
        dict[int, dict[str, str]],
        BeforeValidator(_schedule),
        flag(
            "TRIAL:KEY=VALUE",
            "Change the `world`, the opponent (`against`) or the `map` from a trial on, as in 26:world=B.",
        ),
    ] = {}
    scale_damage: ScaleDamage = {}
    damage_schedule: Annotated[
        tuple[DamageChange, ...],
        BeforeValidator(_changes),
        AfterValidator(_rising),
        flag(
            "TRIAL:WEAPON=FACTOR,...",
            "From a trial on, multiply weapons' damage by these factors in place of all earlier ones.",
        ),
    ] = ()
    stall_seconds: Annotated[Positive, flag("S", "End a run as stalled if one trial lasts this many game seconds.")] = (
        600.0
    )
    hang_seconds: Annotated[
        float,
        Field(gt=0, le=86_400),
        flag("S", "End a run as hung if it makes no progress for this many real seconds."),
    ] = 30.0
    speed: Annotated[
        float,
        Field(ge=0.1, le=50),
        flag("X", "Play runs that have an exec: program at this multiple of the game's own speed, from 0.1 to 50."),
    ] = 1.0
    server: Annotated[Address | None, flag("HOST:PORT", "Play on this live server, not in the arena.")] = None
    control_port: ControlPort = None
    password: Password = None
    jobs: Annotated[
        int | None,
        Field(ge=1, le=1024),
        flag("N", "Play this many runs at once.", "as many as the processor's cores allow"),
    ] = None
    scheduler: Annotated[Text | None, flag("ADDRESS", "Play on the Dask cluster that has this scheduler.")] = None
    out: Annotated[
        File | None,
        flag(
            "DIR",
            "Save the results in this folder, and resume from the runs that it holds already.",
            "the first free one of results, results-2, ...",
        ),
    ] = None
    same_programs: Annotated[
        bool,
        flag(None, "When resuming, keep the saved runs of exec: programs. Give this only if they have not changed."),
    ] = False
    record: Annotated[bool, flag(None, "Keep a recording of every run in the results folder.")] = False
    save_memories: Annotated[
        bool, flag(None, "Keep what the bot learned in each run, under memories/ in the results folder.")
    ] = False
    save_memories_every: Annotated[
        int | None,
        Field(ge=1),
        flag("N", "Keep each run's memories at its end, and also after every N trials, under memories/growth/."),
    ] = None

    @property
    def keeps_memories(self) -> bool:
        """Return whether either key asks for the runs' memories to be saved."""
        return self.save_memories or self.save_memories_every is not None
