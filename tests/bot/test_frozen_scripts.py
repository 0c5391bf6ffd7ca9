"""The scripts play seeded matches exactly as they did, and the paper's learners still leave the aim to the server.

Learners' scores are only comparable while their opponents stand still. A digest may change with the arena's rules, or
with a gain in the body that all bots share, but never through a script's own rules or table.
"""

import hashlib

import pytest

from arena import Arena
from bot import BUILT_IN, Player
from mapdata import load_map

DIGESTS = {
    ("advancebot", "veteran"): "9d6543f4eab67af1",
    ("collector", "randombot"): "75fccde4bce0bb5c",
    ("marksman", "veteran"): "3048fa7392032aa4",
}


def commands_of(names, seconds=120):
    arena, sent = Arena(load_map("DM-Foundry"), seed=3), []
    for seed, name in enumerate(names):
        player = Player(BUILT_IN[name](seed), name)
        arena.attach(lambda lines, player=player: sent.append(player.receive(lines)) or sent[-1])
    while arena.time < seconds:
        arena.step()
    return [line for lines in sent for line in lines]


@pytest.mark.parametrize("names", DIGESTS, ids=" against ".join)
def test_a_seeded_match_has_the_same_commands(names):
    sent = commands_of(names)
    shots = [line for line in sent if line.startswith("SHOOT")]
    assert len(shots) > 50
    assert all("Target" in shot for shot in shots) == ("marksman" not in names)
    assert hashlib.sha256("\n".join(sent).encode()).hexdigest()[:16] == DIGESTS[names]


@pytest.mark.parametrize("names", [("rlbot", "rlbot++"), ("membot", "darwinbot")], ids=" against ".join)
def test_the_papers_learners_lock_on_and_measure_no_delay(names):
    shots = [line for line in commands_of(names, seconds=40) if line.startswith(("SHOOT", "PING"))]
    assert shots and all("Target" in shot for shot in shots)
