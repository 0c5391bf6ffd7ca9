"""Turns a configuration into the jobs of a comparison, checking all that can be checked before play."""

import platform
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

import membot
from arena import RULES_VERSION
from mapdata import BUNDLED
from membot.bots.naming import BotFactory, to_settings
from membot.comparison.running.jobs import Entrant, Job, MapSource, code_digest, enter, read_map
from membot.config.schema import CompareConfig, Config, password_of, split_address
from membot.errors import UsageError
from membot.matches.plan import ServerKind, plan_runs

if TYPE_CHECKING:
    from membot.matches.on_server import ServerAddress

Bots = Sequence[str | BotFactory] | Mapping[str, str | BotFactory]

# Keys that say where and how fast the runs are played and saved. They are no part of the results.
_LOGISTICS = {"password", "jobs", "scheduler", "out"}


@dataclass(frozen=True)
class Experiment:
    matches: list[list[Job]]
    server: ServerKind
    settings: dict[str, Any]
    """A configuration that plays it again."""
    versions: dict[str, str]
    setup: dict[str, Any]
    """Everything that decides the outcomes. Saved runs are reused only if this is the same."""

    @property
    def jobs(self) -> list[Job]:
        """Run by run across the matches, so that every bot gets going at once, and a live server's drift is shared."""
        return [job for jobs in zip(*self.matches, strict=True) for job in jobs]


def prepare(config: Config, bots: Bots | None = None, against: str | BotFactory | None = None) -> Experiment:
    """`bots` and `against` stand in for the configuration's, which can only be names."""
    options = config.compare
    _check_combination(options)
    entrants, pairings = _pair_up(options, options.bots if bots is None else bots, against)
    server, kind = _reach_server(options)
    maps = _maps(options)
    damage = {1: options.scale_damage} if options.scale_damage else {}
    damage |= {change.trial: change.scale_damage for change in options.damage_schedule}
    shared = {"trials": options.trials, "damage": damage, "stall_seconds": options.stall_seconds}
    plans = plan_runs(options.runs, [source.name for source in maps], options.seed, **shared)
    by_name = {source.name: source for source in maps}
    matches = [
        [
            Job(
                name=f"{stem}-{index + 1:03}",
                bot=bot,
                opponent=opponent,
                plan=plan,
                map=by_name[plan.map],
                settings=to_settings(config.settings),
                hang_seconds=options.hang_seconds,
                record=options.record,
                make_page=options.record and index < 2 * len(maps) and plan.side == 0,
                server=server,
                server_kind=kind,
            )
            for index, plan in enumerate(plans)
        ]
        for (bot, opponent), stem in zip(pairings, _file_stems(pairings, options.round_robin), strict=True)
    ]

    chosen = options.model_dump(mode="json", exclude=_LOGISTICS) | {"bots": [each.label for each in entrants]}
    chosen["against"] = None if options.round_robin else pairings[0][1].label
    settings = {"settings": config.settings.model_dump(mode="json"), "compare": chosen}
    versions = {"membot": membot.__version__, "arena rules": str(RULES_VERSION), "code": code_digest()}
    setup = {key: value for key, value in chosen.items() if key not in ("runs", "hang_seconds", "control_port")}
    setup |= settings["settings"] | versions | {"map": [source.digest for source in maps], "played in": kind}
    setup |= {f"bot {bot.label}": bot.digest for bot, _ in pairings}
    setup |= {f"opponent {opponent.label}": opponent.digest for _, opponent in pairings}
    libraries = {"Python": platform.python_version(), "NumPy": np.__version__}
    return Experiment(matches, kind, settings, versions | libraries, setup)


def _check_combination(options: CompareConfig) -> None:
    if options.server and options.scheduler:
        raise UsageError("A live server plays one run at a time. Give --server or --scheduler, not both.")
    if options.server and (options.scale_damage or options.damage_schedule):
        raise UsageError("A live server's damage cannot be scaled from here. Leave out --server, or the scaling.")
    for change in options.damage_schedule:
        if change.trial > options.trials:
            raise UsageError(
                f"damage_schedule has a change at trial {change.trial}, but a run has only {options.trials} trials. "
                "Raise --trials, or move the change."
            )
        if change.trial == 1 and options.scale_damage:
            raise UsageError("scale_damage and damage_schedule both set the damage for trial 1. Keep one.")


def _pair_up(
    options: CompareConfig, bots: Bots, against: str | BotFactory | None
) -> tuple[list[Entrant], list[tuple[Entrant, Entrant]]]:
    entrants = [enter(bot, name) for name, bot in bots.items()] if isinstance(bots, Mapping) else [*map(enter, bots)]
    labels = [entrant.label for entrant in entrants]
    if not labels:
        raise UsageError("Name at least one bot.")
    if repeated := [name for name in labels if labels.count(name) > 1]:
        raise UsageError(f"{repeated[0]} is named twice. Name it once; to play it against itself, use --against.")
    opponent = enter(against or options.against)
    if not options.round_robin:
        return entrants, [(entrant, opponent) for entrant in entrants]
    if (against or "against" in options.model_fields_set) and opponent.label not in labels:
        entrants.append(opponent)
    if len(entrants) < 2:
        raise UsageError("A round robin needs two bots or more, as in: compare --round-robin advancebot rlbot membot")
    return entrants, list(combinations(entrants, 2))


def _reach_server(options: CompareConfig) -> tuple["ServerAddress | None", ServerKind]:
    if not options.server:
        return None, "arena"
    from membot.matches.on_server import ServerAddress, check_server

    host, port = split_address(options.server)
    server = ServerAddress(host, port, options.control_port or port + 1, password_of(options))
    return server, check_server(server, options.map)


def _maps(options: CompareConfig) -> list[MapSource]:
    if options.server:
        return [MapSource(name) for name in options.map or [""]]
    maps = [read_map(name) for name in options.map or BUNDLED]
    names = [source.name for source in set(maps)]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"Two different maps are named {repeated[0]}. Rename one, so that results tell them apart.")
    return maps


def _file_stems(pairings: list[tuple[Entrant, Entrant]], round_robin: bool) -> list[str]:
    """Names that every file system takes and keeps apart."""

    def stem(entrant: Entrant) -> str:
        return re.sub(r"[^a-z0-9+_]+", "_", entrant.label.rpartition(":")[2].lower())[:40]

    stems = [f"{stem(bot)}-vs-{stem(opponent)}" if round_robin else stem(bot) for bot, opponent in pairings]
    return [name if stems.count(name) == 1 else f"{name}-{number}" for number, name in enumerate(stems, start=1)]
