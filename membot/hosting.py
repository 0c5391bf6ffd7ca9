"""This module hosts the arena in real time, with opponents that play in this process or are started by it."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import structlog

from arena import Arena, BotConnection, Peer, Rules, draw_world
from arena.server import Server
from arena.world.contestant import Contestant
from bot import Player
from mapdata.games import maps_for
from mapdata.level import TEAMS
from membot.bots.program import Program
from membot.bots.sources import refuse_on_import
from membot.bots.spec import BotSpec, SettingsLike, bot_spec
from membot.config.schema import Config, load_config
from membot.logs import ensure_logging
from membot.maps.opening import open_map
from membot.matches.programs.link import ProgramLink
from membot.matches.scorecard import weapon_of

log = structlog.get_logger()


def host_arena(config: str | Path | None = None, *, settings: SettingsLike = None, **options: Any) -> Server:
    """Make the server that `membot arena` runs, and start listening on its ports.

    An example is `host_arena(opponent="advancebot", port=0).run()`. The server's `run` plays until another thread calls
    `stop`. In a `with` block, the server instead plays in a thread of its own until the block ends.

    Args:
        config: A YAML configuration file. The other arguments override it.
        settings: The settings of the opponents, as a `Settings` or a dictionary of its fields.
        **options: Keys of the configuration's `arena` section, such as `map`, `opponent`, `port` and `speed`. Unlike
            the command, this call takes a password only from the key `password`, and not from MEMBOT_PASSWORD.

    Returns:
        The server, whose `port` and `control_port` tell where it listens.

    Raises:
        UsageError: A key, a value or an opponent is wrong.
    """
    refuse_on_import("host_arena")
    loaded = load_config(config, settings=settings, arena=options)
    ensure_logging(loaded.log_format, loaded.log_level)
    return build_server(loaded)


def build_server(config: Config) -> Server:
    """Do what `host_arena` does, with a configuration that has been loaded already."""
    options, settings = config.arena, config.settings
    bundled = maps_for(options.game)
    first = open_map(options.map or bundled[0], options.seed)
    for note in first.notes:
        log.warning("map", note=note)
    password = options.password.get_secret_value() if options.password else None
    rules = Rules(password=password, allow_cheats=options.cheats, game=options.game)
    # The opponents do not get the seed itself, because a bot that joins with `membot play` is likely to have it too.
    seeds = count(options.seed + 1)

    def make_arena(name: str) -> Arena:
        arena = Arena(first if name == first.name else open_map(name), options.seed, rules)
        arena.set_world(draw_world(options.world, options.seed))
        arena.scale_damage(options.scale_damage)
        arena.match.on_kill = _log_kill
        arena.match.on_capture = _log_capture
        arena.match.on_ignored = _log_ignored
        log.info("map loaded", map=name)
        return arena

    def make_peer(spec: BotSpec, name: str, team: int | None = None) -> Peer:
        if isinstance(spec.source, Program):
            return _HostedProgram(spec.source, team)
        return Player(spec.make(next(seeds)), name).receive

    specs = [bot_spec(bot, settings) for bot in options.opponent]
    names = [spec.name for spec in specs]
    opponents = [
        make_peer(
            spec,
            spec.name if names.count(spec.name) == 1 else f"{spec.name}_{index + 1}",
            None if options.game == "deathmatch" else index % 2,
        )
        for index, spec in enumerate(specs)
    ]
    return _ServerWithPrograms(
        make_arena,
        maps=list(dict.fromkeys([first.name, *bundled])),
        make_bot=lambda name, skill: make_peer(bot_spec("advancebot", replace(settings, skill=skill)), name),
        opponents=opponents,
        host=options.host,
        port=options.port,
        control_port=options.control_port,
        observer_port=options.observer_port,
        speed=options.speed,
    )


class _HostedProgram:
    """A `_HostedProgram` plays an `exec:` program in the arena, and starts it again for each map.

    What the program prints goes to this process's standard error.
    """

    def __init__(self, program: Program, team: int | None) -> None:
        program.check()  # a mistake in the command shows before the server listens
        self._program, self._team = program, team
        self._connection: BotConnection | None = None
        self._link: ProgramLink | None = None

    def begin_map(self, connection: BotConnection) -> None:
        """End the program. It is started again when the first lines of this connection arrive."""
        self.close()
        self._connection = connection

    def __call__(self, lines: list[str]) -> list[str]:
        if self._link is None:
            assert self._connection
            self._link = ProgramLink(self._program, self._team, keep_output=False)
            self._link.attach(self._connection)
        return self._link.receive(lines)

    def close(self) -> None:
        if self._link:
            self._link.close()
            self._link = None


class _ServerWithPrograms(Server):
    """This server also tells its `exec:` opponents when a map begins, and ends them when it closes."""

    def close(self) -> None:
        for opponent in self._opponents:
            if isinstance(opponent, _HostedProgram):
                opponent.close()
        super().close()

    def _seat(self, arena: Arena, opponent: Peer) -> BotConnection:
        connection = super()._seat(arena, opponent)
        if isinstance(opponent, _HostedProgram):
            opponent.begin_map(connection)
        return connection


def _log_ignored(command: str, reason: str) -> None:
    cure = {"cure": "give --cheats"} if "cheat" in reason else {}
    log.warning("command ignored", command=command, reason=reason, **cure)


def _log_capture(player: Contestant) -> None:
    log.info("capture", player=player.name, team=TEAMS[player.team])


def _log_kill(victim: Contestant, killer: Contestant | None, damage_type: str) -> None:
    cause = weapon_of(damage_type)
    if killer is None or killer is victim:
        log.info("death", victim=victim.name, cause=cause, score=victim.score)
    else:
        log.info("kill", killer=killer.name, victim=victim.name, cause=cause, score=killer.score)
