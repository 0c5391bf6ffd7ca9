"""Hosts the arena in real time, with opponents that play in this process."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import structlog

from arena import Arena, Peer, Rules
from arena.server import Server
from arena.world.contestant import Contestant
from bot import Player, Settings
from mapdata import BUNDLED, load_map
from membot.bots.naming import make_bot, player_name, to_settings
from membot.config.schema import Config, load_config, password_of
from membot.logs import ensure_logging

log = structlog.get_logger()


def host_arena(config: str | Path | None = None, **options: Any) -> Server:
    """The server of `membot arena`, listening already: `host_arena(opponent="advancebot", port=0).run()`.

    `options` are the keys of the configuration's `arena` section. `run` blocks until another thread calls `stop`.
    """
    loaded = load_config(config, arena=options)
    ensure_logging(loaded.log_format, loaded.log_level)
    return build_server(loaded)


def build_server(config: Config) -> Server:
    """`host_arena`, from a configuration that is loaded already."""
    options, settings = config.arena, to_settings(config.settings)
    first = load_map(options.map or BUNDLED[0], options.seed)
    rules = Rules(password=password_of(options))
    seeds = count(options.seed + 1)  # not the seed itself, which `membot play` is likely to have too

    def make_arena(name: str) -> Arena:
        arena = Arena(first if name == first.name else load_map(name), options.seed, rules)
        arena.scale_damage(options.scale_damage)
        arena.match.on_kill = _log_kill
        log.info("map loaded", map=name)
        return arena

    def make_peer(bot: str, name: str, settings: Settings) -> Peer:
        return Player(make_bot(bot, seed=next(seeds), settings=settings), name).receive

    names = [player_name(bot) for bot in options.opponent]
    opponents = [
        make_peer(bot, name if names.count(name) == 1 else f"{name}_{number}", settings)
        for number, (bot, name) in enumerate(zip(options.opponent, names, strict=True), start=1)
    ]
    return Server(
        make_arena,
        maps=list(dict.fromkeys([first.name, *BUNDLED])),
        make_bot=lambda name, skill: make_peer("advancebot", name, replace(settings, skill=skill)),
        opponents=opponents,
        host=options.host,
        port=options.port,
        control_port=options.control_port,
        speed=options.speed,
    )


def _log_kill(victim: Contestant, killer: Contestant | None, damage_type: str) -> None:
    cause = damage_type.rpartition(".")[2].removeprefix("DamType")
    if killer is None or killer is victim:
        log.info("death", victim=victim.name, cause=cause, score=victim.score)
    else:
        log.info("kill", killer=killer.name, victim=victim.name, cause=cause, score=killer.score)
