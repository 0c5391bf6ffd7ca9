"""A change that moves the arena's lines must raise RULES_VERSION, and add its digest here."""

import hashlib
import random
import re

from arena import RULES_VERSION, Arena
from mapdata import load_map

DIGESTS = {1: "b323110ff9197071", 2: "bae4b0a8536cf8e8", 3: "bae4b0a8536cf8e8"}


class Roamer:
    """A peer that runs from point to point and shoots on sight. It shares no code with the bots."""

    def __init__(self, seed, heard):
        self.rng, self.heard, self.places = random.Random(seed), heard, []

    def __call__(self, lines):
        self.heard += lines
        return [command for line in lines for command in self.answer(line)]

    def answer(self, line):
        kind, fields = line.partition(" ")[0], dict(re.findall(r"\{(\w+) ([^}]*)\}", line))
        if kind == "HELLO_BOT":
            yield from ("READY", "INIT {Name Roamer} {DesiredSkill 5}")
        elif kind == "NAV" and "Location" in fields:
            self.places.append(fields["Location"])
        elif kind == "AIN":
            yield f"CHANGEWEAPON {{Id {fields['Id']}}}"
        elif kind == "PLR" and "Location" in fields:
            yield f"SHOOT {{Target {fields['Id']}}} {{Alt {self.rng.random() < 0.3}}}"
        elif kind == "END" and self.rng.random() < 0.2:
            yield f"MOVE {{FirstLocation {self.rng.choice(self.places)}}}"
            yield self.rng.choice(["JUMP", "DODGE {Direction 0,1,0}", "PING"])


def test_a_short_match_has_the_digest_of_this_version_of_the_rules():
    arena, heard = Arena(load_map("DM-Foundry"), seed=1), []
    for seed in range(6):
        arena.attach(Roamer(seed, heard))
    while arena.time < 60:
        arena.step()
    assert {"DIE", "IPK", "PRJ", "HIT"} <= {line.partition(" ")[0] for line in heard}
    assert hashlib.sha256("\n".join(heard).encode()).hexdigest()[:16] == DIGESTS[RULES_VERSION]


def test_advancing_and_delivering_by_hand_gives_the_match_of_attached_peers():
    stepped, split = (Arena(load_map("DM-Courtyard"), seed=1) for _ in range(2))
    expected, heard = [], []
    for seed in range(3):
        stepped.attach(Roamer(seed, expected))
    split.attach(Roamer(0, heard))
    by_hand = {split.connect(): Roamer(seed, heard) for seed in (1, 2)}
    while stepped.time < 10:
        stepped.step()
        split.advance()
        split.deliver({connection: peer(connection.take()) for connection, peer in by_hand.items()})
    assert heard == expected
