"""One short match, played once and shared by the tests of replay, the viewer and memory files."""

import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from arena import Arena
from bot import AdvanceBot, MemBot, Player
from gamebots_client import Recorder
from mapdata import load_map
from membot.bots.spec import bot_spec
from membot.cli.main import main

HOSTILE_NAME = "<script>alert(1)</script>"


class Match(NamedTuple):
    text: str
    player: Player
    events: list

    def save(self, path, change=lambda text: text):
        path.write_text(change(self.text), encoding="utf-8")
        return path


class WatchedBot(MemBot):
    def __init__(self, seed):
        super().__init__(seed)
        self.events = []

    def learn(self, event):
        self.events.append(essence(event))
        super().learn(event)


def essence(event):
    return event.before.time, event.before.behaviour, event.behaviour, event.gun, event.seconds, event.reward


def play(peer, until, seed=1):
    arena = Arena(load_map("DM-Courtyard"), seed=seed)
    arena.attach(Player(AdvanceBot(2), "rival").receive)
    arena.attach(peer)
    while not until(arena):
        assert arena.time < 900
        arena.step()


def record(bot, source, act):
    """The Player, and the text that it recorded while `act` was given it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "match.rec")
        with Recorder(path, bot_spec(source).header(bot, "hero"), lambda: 0.0) as recorder:
            player = Player(bot, "hero", recorder=recorder)
            act(player)
            player.flush()
        return player, path.read_text(encoding="utf-8")


@cache
def match():
    """MemBot until it has both killed and died."""
    bot = WatchedBot(5)
    player, text = record(bot, "membot", lambda player: play(player.receive, lambda _: player.kills and player.deaths))
    return Match(text, player, bot.events)


@cache
def rough_match():
    """MemBot over two connections, with a refusal between them, and often behind."""

    def act(player):
        for seed in 1, 2:
            waiting, steps = [], iter(range(10**6))

            def peer(lines, waiting=waiting, steps=steps):
                waiting += lines
                if next(steps) % 60 > 40:
                    return []
                lines, waiting[:] = waiting[:], []
                return player.receive(lines)

            play(peer, lambda arena: arena.time > 20, seed)
            player.recorder.sent("PING")
            player.recorder.note("closed")
            player.flush()
            with pytest.raises(ConnectionError):
                player.receive(["HELLO_BOT {ServerFull True}"])

    bot = WatchedBot(7)
    player, text = record(bot, "membot", act)
    return Match(text, player, bot.events)


def as_capture(text):
    return "".join(line.split(" ", 2)[2] + "\r\n" for line in text.splitlines() if line.split(" ")[1] == "<")


def run(capsys, *arguments):
    """The command's exit status, standard output and standard error."""
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return stop.value.code or 0, *capsys.readouterr()
