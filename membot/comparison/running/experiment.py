"""This module turns a configuration into a comparison's jobs, and checks all that can be checked before play."""

import json
import platform
from contextlib import closing
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

import membot
from arena import RULES_VERSION, STOCK
from bot import MatchSettings, Settings
from bot.keys import keys_of
from gamebots_client import ServerKind
from mapdata import FLAG_MAPS, STANDARD_MAPS
from membot.bots.spec import BotSpec
from membot.comparison.analysis.columns import BUILT_IN_METRICS, SIZE_SUFFIX
from membot.comparison.analysis.results import SweepPoint
from membot.comparison.running.changes import Changes, find_changes, with_first_trial
from membot.comparison.running.code_digest import code_digest
from membot.comparison.running.contestants import Contestant
from membot.comparison.running.inputs import Inputs
from membot.comparison.running.jobs import FileKind, Job, MapSource
from membot.comparison.running.lineup import Bots, Fixture, Lineup, line_up
from membot.comparison.running.process import Worker
from membot.config.compare import CompareConfig
from membot.config.fields import split_address
from membot.config.schema import Config, password_of
from membot.errors import UsageError
from membot.matches.plan import RunPlan, plan_runs, team_size_for
from membot.text import counted, join_words

if TYPE_CHECKING:
    from membot.matches.on_server import ServerAddress, ServerFacts

FLAG_PLAYERS = ("veteran", "marksman", "randombot", "membot++")  # the built-in bots that go for the flags
MOST_RUNS_UNTIL_DECIDED = 200  # unless --runs says otherwise
# These keys say where the runs are played and saved. They are not part of the results.
_NOT_IN_RESULTS = {"password", "jobs", "scheduler", "out", "same_programs"}
# These keys may change while saved runs are kept. In place of the last three, the contestants themselves are checked.
_RESUMABLE = {"runs", "until_decided", "metric", "hang_seconds", "control_port", "bots", "against", "sweep"}


@dataclass(frozen=True)
class Experiment:
    """An `Experiment` is a comparison that has been checked and is ready to be played. `prepare` makes one.

    Attributes:
        options: The configuration's `compare` section, with the defaults that depend on the game filled in.
        lineup: The contestants, and who plays whom.
        plans: The plan of each run. Every fixture plays the same plans.
        maps: The maps on which the runs begin.
        changes: The changes in mid-run.
        server: The live server to play on, or None for the arena.
        server_kind: Whether the runs are played in the arena or in the real game.
        settings: A configuration that plays the comparison again.
        libraries: The modules that each fixture's runs have imported so far, which workers then load beforehand.
    """

    options: CompareConfig
    lineup: Lineup
    plans: list[RunPlan]
    maps: list[MapSource]
    changes: Changes
    server: "ServerAddress | None"
    server_kind: ServerKind
    settings: dict[str, Any]
    libraries: dict[Fixture, tuple[str, ...]] = field(default_factory=dict)

    @property
    def fixtures(self) -> list[Fixture]:
        """These are the groups of contestants that play together."""
        return self.lineup.fixtures

    @property
    def contestants(self) -> list[Contestant]:
        """These are all the bots and opponents, including those that the schedule brings in."""
        return _contestants(self.lineup, self.changes)

    @property
    def inputs(self) -> Inputs:
        """These are the files that users' bots name, and those that they read as they were loaded."""
        return reduce(or_, (contestant.inputs for contestant in self.contestants), Inputs())

    @property
    def input_files(self) -> list[Path]:
        """These are all the files that the comparison is known to need."""
        memories = [path for contestant in self.contestants for path in contestant.memory_files]
        return [*memories, *map(Path, self.inputs.read | self.inputs.named)]

    @property
    def programs(self) -> list[str]:
        """These are the labels of the contestants that are programs."""
        return [each.label for each in self.contestants if each.guest]

    @property
    def sweep(self) -> dict[str, SweepPoint]:
        """This says how each bot of a sweep was made, by its label."""
        return {each.label: each.point for each in self.contestants if each.point}

    @property
    def notes(self) -> list[str]:
        """These sentences say what limits the results."""
        notes = [note for source in (*self.maps, *self.changes.maps.values()) for note in source.notes]
        notes += [
            f"{each.label} has {counted(len(each.specs), 'starting memory file')} for {len(self.plans)} runs, so its "
            "intervals leave out some of the luck of training. They include all of it with a file for each run."
            for each in self.contestants
            if each.memory_folder and len(each.specs) < len(self.plans)
        ]
        return list(dict.fromkeys(notes))

    @property
    def versions(self) -> dict[str, str]:
        """These are the versions of MemBot, the arena's rules, Python and NumPy, with the digest of our code."""
        return _our_versions() | {"Python": platform.python_version(), "NumPy": np.__version__}

    @property
    def setup(self) -> dict[str, Any]:
        """This is everything that decides the outcomes. Saved runs are reused only if it has not changed."""
        setup = {key: value for key, value in self.settings["compare"].items() if key not in _RESUMABLE}
        setup |= self.settings["settings"] | _our_versions()
        setup |= {"map": [source.digest for source in self.maps], "played in": self.server_kind}
        bots = {bot.label: bot.digest for bot in self.lineup.bots}
        opponents = {opponent.label: opponent.digest for opponent in self.lineup.opponents}
        setup |= {"bots": list(bots), "against": list(opponents)}
        setup |= {f"map {name}": source.digest for name, source in self.changes.maps.items()}
        opponents |= {label: opponent.digest for label, opponent in self.changes.opponents.items()}
        setup |= {f"bot {label}": digest for label, digest in bots.items()}
        return setup | {f"opponent {label}": digest for label, digest in opponents.items()}

    def job(self, fixture: Fixture, index: int) -> Job:
        """Return the job that plays one run of a fixture. `index` counts from 0."""
        options, plan = self.options, self.plans[index]
        wanted: dict[FileKind, bool] = {
            "recording": options.record,
            "viewer": options.record and index < 2 * len(self.maps) and plan.side == 0,
            "bot memory": options.keeps_memories,
            "opponent memory": options.keeps_memories and options.round_robin,
        }
        later = self.changes.opponents
        libraries = [name for side in (*fixture.contestants, *later.values()) for name in side.libraries]
        return Job(
            seats=tuple(contestant.for_run(index) for contestant in fixture.contestants),
            names=fixture.run_names(index),
            plan=plan,
            map=next(source for source in self.maps if source.name == plan.map),
            files=frozenset(kind for kind in wanted if wanted[kind]),
            hang_seconds=options.hang_seconds,
            speed=options.speed,
            server=self.server,
            server_kind=self.server_kind,
            free_for_all=options.free_for_all,
            libraries=tuple(dict.fromkeys([*libraries, *self.libraries.get(fixture, ())])),
            later_opponents={
                label: spec for label in later if isinstance(spec := later[label].for_run(index), BotSpec)
            },
            later_maps=tuple(self.changes.maps.values()),
            snapshots_every=options.save_memories_every,
        )


def prepare(
    config: Config, bots: Bots | None = None, against: Bots | None = None, worker: Worker | None = None
) -> Experiment:
    """Check a comparison's configuration, load its bots and maps, and plan its runs.

    `bots` and `against` take the place of the configuration's, which can only be text. `worker` loads users' files.
    """
    if worker is None:
        with closing(Worker()) as worker:
            return prepare(config, bots, against, worker)
    options, shared = with_first_trial(config.compare, against is not None), config.settings
    if options.until_decided and "runs" not in options.model_fields_set:
        options = options.model_copy(update={"runs": MOST_RUNS_UNTIL_DECIDED})
    _check_combination(options)
    maps = _maps(options)
    lineup = line_up(worker, options, shared, bots, against)
    _check_shared(shared, lineup)
    if options.server and any(each.guest for each in _contestants(lineup)):
        raise UsageError("A program plays in an arena of its own. Leave out --server, or the program.")
    server, facts = _reach_server(options)
    options = _with_game(options, facts, len(lineup.bots))
    if defaults := _flag_defaults(options, {"bots": bots, "against": against}):  # only now is a server's game known
        lineup = line_up(worker, options.model_copy(update=defaults), shared, bots, against)
    changes = find_changes(worker, options, shared, lineup)
    _check_programs(options, _contestants(lineup, changes))
    _check_flag_players(options, lineup)
    _check_metric(options.metric, _contestants(lineup, changes))
    _refuse_same_map_names([*maps, *changes.maps.values()])
    each_run = {"trials": options.trials, "stall_seconds": options.stall_seconds, "world": options.world}
    each_run |= {"damage": changes.damage, "schedule": changes.schedule}
    each_run |= {"game": options.game, "team_size": options.team_size or 1}
    plans = plan_runs(options.runs, [source.name for source in maps], options.seed, **each_run)
    opponents = lineup.texts["against"]
    chosen = options.model_dump(mode="json", exclude=_NOT_IN_RESULTS) | {"bots": lineup.texts["bots"]}
    chosen["against"] = opponents[0] if len(opponents) == 1 else opponents or None
    settings = {
        "settings": json.loads(json.dumps({key.name: key.default for key in keys_of(shared)})),
        "compare": chosen,
    }
    return Experiment(options, lineup, plans, maps, changes, server, facts.kind if facts else "arena", settings)


def _contestants(lineup: Lineup, changes: Changes | None = None) -> list[Contestant]:
    sides = [side for fixture in lineup.fixtures for side in fixture.contestants]
    return list({id(side): side for side in (*sides, *(changes.opponents.values() if changes else ()))}.values())


def _our_versions() -> dict[str, str]:
    return {"membot": membot.__version__, "arena rules": str(RULES_VERSION), "code": code_digest()}


def _check_combination(options: CompareConfig) -> None:
    if options.server and options.scheduler:
        raise UsageError("A live server plays one run at a time. Give --server or --scheduler, not both.")
    if options.server and (options.scale_damage or options.damage_schedule):
        raise UsageError("A live server's damage cannot be scaled from here. Leave out --server, or the scaling.")
    if options.server and (options.schedule or options.world != STOCK):
        raise UsageError("A live server takes no world and no schedule. Leave out --server, or --world and --schedule.")
    if (every := options.save_memories_every or 0) > options.trials:
        raise UsageError(f"A run has {options.trials} trials, so --save-memories-every {every} would save no copy.")
    last = max(map(options.map.index, options.map), default=0)
    if options.runs <= 2 * last:
        raise UsageError(
            f"Each pair of runs takes one map, so {options.runs} runs would never reach {options.map[last]}. "
            f"Give --runs {2 * last + 2} or more, or fewer maps."
        )
    if options.free_for_all and options.round_robin:
        raise UsageError("Bots meet either all at once or two by two. Give --free-for-all or --round-robin, not both.")


def _with_game(options: CompareConfig, server: "ServerFacts | None", bots: int) -> CompareConfig:
    """Return the options with the defaults that depend on the game. On a live server, the game is the server's."""
    game = server.game if server else options.game
    if "game" in options.model_fields_set and game != options.game:
        raise UsageError(f"The server plays {game}, not {options.game}. Leave out --game, or start it with that game.")
    if options.free_for_all and game != "deathmatch":
        raise UsageError(f"A free-for-all is a deathmatch, and {game} has teams. Leave out --free-for-all.")
    size = team_size_for(game, options.team_size)
    settled: dict[str, Any] = {"game": game, "team_size": None if game == "deathmatch" else size}
    if options.free_for_all and "trials" not in options.model_fields_set:
        settled["trials"] = options.trials * bots // 2  # so that each bot dies about as often as in a duel
    return options.model_copy(update=settled)


def _flag_defaults(options: CompareConfig, given: dict[str, Bots | None]) -> dict[str, tuple[str, ...]]:
    """Return the default bots for capture the flag, since the usual defaults never go for a flag."""
    defaults = {"bots": ("membot++",)} | ({} if options.round_robin else {"against": ("veteran",)})
    unset = [key for key in defaults if given[key] is None and key not in options.model_fields_set]
    return {key: defaults[key] for key in unset if options.game == "capture-the-flag"}


def _check_flag_players(options: CompareConfig, lineup: Lineup) -> None:
    """Refuse a game of capture the flag between two built-in bots that never go for a flag."""
    for fixture in lineup.fixtures if options.game == "capture-the-flag" else ():
        bot, opponent = fixture.contestants
        specs = bot.specs[0], opponent.specs[0]
        if all(isinstance(spec, BotSpec) and spec.is_built_in and spec.name not in FLAG_PLAYERS for spec in specs):
            raise UsageError(
                f"Neither {bot.label} nor {opponent.label} ever goes for a flag, so every run between "
                f"them would stall. Choose from {join_words(FLAG_PLAYERS)}, or play another game."
            )


def _check_metric(metric: str, contestants: list[Contestant]) -> None:
    """Refuse a metric that these bots cannot have. What a user's bot measures is known only once it has played."""
    users = any(each.specs[0].user_code for each in contestants)
    if not (users or metric in BUILT_IN_METRICS or metric.endswith(SIZE_SUFFIX)):
        raise UsageError(
            f"These bots have no figure named {metric!r}. "
            f"Choose from {', '.join(BUILT_IN_METRICS)}, or a memory's size, such as procedural{SIZE_SUFFIX}."
        )


def _check_shared(shared: Settings, lineup: Lineup) -> None:
    """Refuse a `BotSpec` whose own skill, accuracy, leading or vision time would make the match unfair."""
    for contestant in _contestants(lineup):
        if isinstance(spec := contestant.specs[0], BotSpec):
            for key in keys_of(MatchSettings()):
                if getattr(spec.settings, key.name) != getattr(shared, key.name):
                    raise UsageError(
                        f"Both sides of a fair match share `{key.name}`, and {contestant.label} has its own. "
                        "Give compare the same `settings`."
                    )


def _check_programs(options: CompareConfig, contestants: list[Contestant]) -> None:
    programs = [each.guest for each in contestants if each.guest]
    if options.speed != 1 and not programs:
        raise UsageError(
            "--speed applies only to runs with an exec: program; others go as fast as they can. Leave it out."
        )
    for program in () if options.scheduler else programs:  # a cluster's workers check for themselves
        program.check()


def _reach_server(options: CompareConfig) -> tuple["ServerAddress | None", "ServerFacts | None"]:
    if not options.server:
        return None, None
    from membot.matches.on_server import ServerAddress, check_server

    host, port = split_address(options.server)
    server = ServerAddress(host, port, options.control_port or port + 1, password_of(options))
    return server, check_server(server, options.map)


def _maps(options: CompareConfig) -> list[MapSource]:
    if options.server:
        return [MapSource(name) for name in options.map or [""]]
    flags = options.game == "capture-the-flag"
    return [MapSource.read(name, flags=flags) for name in options.map or (FLAG_MAPS if flags else STANDARD_MAPS)]


def _refuse_same_map_names(maps: list[MapSource]) -> None:
    names = [source.name for source in set(maps)]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"Two different maps are named {repeated[0]}. Rename one, so that results tell them apart.")
