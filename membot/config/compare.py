"""The keys and flags of `membot compare`."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from membot.config.arena import GameName, WorldName, world_name
from membot.config.fields import (
    Address,
    ControlPort,
    Factors,
    File,
    Names,
    Password,
    Positive,
    ScaleDamage,
    Section,
    Seed,
    Text,
    argument,
    flag,
)


class DamageChange(Section):
    """From the start of this trial on, these factors replace all earlier ones."""

    trial: int = Field(ge=1)
    scale_damage: Factors = {}


def _rising(schedule: tuple[DamageChange, ...]) -> tuple[DamageChange, ...]:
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
    bots: Annotated[Names, Field(min_length=1), argument("BOT", "The bots to compare, or folders of them.")] = (
        "membot",
    )
    against: Annotated[Names, Field(min_length=1), flag("BOT", "An opponent of every bot.")] = ("advancebot",)
    round_robin: Annotated[bool, flag(None, "Play every bot against every other.")] = False
    free_for_all: Annotated[bool, flag(None, "Put up to 16 bots in one deathmatch, and rank them by frags.")] = False
    game: GameName = "deathmatch"
    team_size: Annotated[int | None, Field(ge=1, le=8), flag("N", "Copies of each bot in a team game.", "3")] = None
    sweep: Annotated[
        dict[str, tuple[str, ...]],
        BeforeValidator(_sweep),
        flag("KEY=V1,V2", "Play each bot with each value of a key."),
    ] = {}
    runs: Annotated[int, Field(ge=1, le=100_000), flag("N", "Runs for each bot, in pairs with sides swapped.")] = 24
    until_decided: Annotated[
        bool, flag(None, "Add pairs of runs until every verdict is in, up to --runs (then 200 by default).")
    ] = False
    trials: Annotated[int, Field(ge=1, le=100_000), flag("N", "Deaths, or captures, in each run.")] = 25
    metric: Annotated[
        Text, flag("NAME", "Compare by this column of trials.csv, such as damage_share or a bot's own measure.")
    ] = "score"
    seed: Seed = 0
    map: Annotated[
        Names, flag("MAP", "A bundled name or a map file; on a server, one of its own.", "the three standard maps")
    ] = ()
    world: WorldName = "stock"
    schedule: Annotated[
        dict[int, dict[str, str]],
        BeforeValidator(_schedule),
        flag("TRIAL:KEY=VALUE", "Change the `world`, the opponent (`against`) or the `map` from that trial on."),
    ] = {}
    scale_damage: ScaleDamage = {}
    damage_schedule: Annotated[
        tuple[DamageChange, ...],
        BeforeValidator(_changes),
        AfterValidator(_rising),
        flag("TRIAL:WEAPON=FACTOR,...", "The damage factors from that trial on."),
    ] = ()
    stall_seconds: Annotated[Positive, flag("S", "Game seconds of one trial after which a run has stalled.")] = 600.0
    hang_seconds: Annotated[
        float, Field(gt=0, le=86_400), flag("S", "Wall seconds without progress after which a run has hung.")
    ] = 30.0
    speed: Annotated[float, Field(ge=0.1, le=50), flag("X", "Times real time, for runs with an exec: program.")] = 1.0
    server: Annotated[Address | None, flag("HOST:PORT", "Play on this live server, not in the arena.")] = None
    control_port: ControlPort = None
    password: Password = None
    jobs: Annotated[int | None, Field(ge=1, le=1024), flag("N", "Runs to play at once.", "what the cores allow")] = None
    scheduler: Annotated[Text | None, flag("ADDRESS", "Play on the Dask cluster with this scheduler.")] = None
    out: Annotated[File | None, flag("DIR", "The folder to save in or resume from.", "a new one")] = None
    same_programs: Annotated[
        bool, flag(None, "Keep the saved runs of exec: programs, which you know have not changed.")
    ] = False
    record: Annotated[bool, flag(None, "Keep a recording of every run.")] = False
    save_memories: Annotated[bool, flag(None, "Keep what each run learned, in OUT/memories.")] = False
    save_memories_every: Annotated[
        int | None, Field(ge=1), flag("N", "Keep that, and a copy after every N trials in OUT/memories/growth.")
    ] = None

    @property
    def keeps_memories(self) -> bool:
        return self.save_memories or self.save_memories_every is not None
