"""Scripts for a server that a bot can play on."""

import random

from membot.config.schema import load_config
from membot.live.playing import run_play
from membot.live.retrying import Backoff
from tests.support import document_lines as wire
from tests.support.scripted_server import HOST


def admit(peer, **description):
    peer.say("HELLO_BOT")
    peer.expect("READY")
    peer.say(*wire.export(**{"players": [wire.listed(wire.FOE)]} | description))
    peer.expect("INIT")
    peer.say(*wire.ADMISSION, *wire.SPAWN)


def fight(peer, start=1):
    """Four ticks, a trial lost, and one more tick."""
    for tick in range(4):
        peer.say(*wire.batch(start + tick / 4, wire.plr(), shooting=True), wire.hit(), wire.dam())
    peer.say(wire.die(), *wire.SPAWN, *wire.batch(start + 2))
    peer.expect("MOVE")


def last_match(stop):
    def script(peer):
        admit(peer)
        fight(peer)
        peer.say(*wire.batch(9, wire.plr(place=(777, 0, 0))))
        while "777.00" not in peer.expect("SHOOT"):
            pass
        stop.set()
        peer.stay()

    return script


def play_quickly(port, stop, bot=None, overwrite=None, settings=None, **options):
    config = load_config(
        overwrite=overwrite, settings=settings, play={"host": HOST, "port": port, "seconds": 20} | options
    )
    return run_play(config, bot, stop, Backoff(random.Random(0), 0.01, 0.02))
