"""The handshake, and the form of everything that the arena writes in whole matches."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from arena import Arena, Rules
from bot import BUILT_IN, Player
from gamebots_client import Decoder, Recorder, encode
from mapdata import BUNDLED, load_map
from tests.arena.harness import Puppet, fields, make_arena, run, words

CHECK_WIRE = Path(__file__).parents[1] / "support" / "check_wire.py"


def answer(connection, line):
    connection.take()
    connection.receive(line)
    return connection.take()


@pytest.mark.parametrize("name", BUNDLED)
def test_the_export_has_what_the_reference_client_needs(name):
    connection = Arena(load_map(name)).connect()
    assert connection.take() == ["HELLO_BOT"]
    lines = answer(connection, "READY")
    order = "SHS NFO SMUT MUT EMUT SITC ITC EITC SNAV NAV SNGP INGP ENGP ENAV SMOV EMOV SINV INV EINV SPLR EPLR EHS"
    assert [word for word in dict.fromkeys(words(lines)) if word != "MOV"] == order.split()

    def each(word):
        return [fields(line) for line in lines if line.startswith(word + " ")]

    assert each("MUT")[0]["Name"] == "MemBotArena"
    assert len(each("NAV")) == words(lines).count("SNGP") == words(lines).count("ENGP")
    assert {link["Id"] for link in each("INGP")} | {i["NavPointId"] for i in each("INV")} <= {
        p["Id"] for p in each("NAV")
    }
    assert {item["Type"] for item in each("INV")} <= {item_class["PickupType"] for item_class in each("ITC")}
    for item_class in each("ITC"):
        if item_class["ItemCategory"] == "Weapon":
            assert {"PriAmmoType", "SecAmmoType", "PriMaxAmount", "SecMaxAmount"} <= item_class.keys()


def test_nothing_comes_between_the_export_and_the_answer_to_init():
    arena = make_arena()
    connection = arena.connect()
    answer(connection, "READY")
    connection.receive("CONF {Name early}")
    other = Puppet(arena)
    run(arena, 1)
    connection.receive("INIT {Name late} {Team 0}")
    arena.step()
    assert words(connection.out)[:10] == ["CONFCH", "INITED", "SPW", "AIN", "IPK", "AIN", "IPK", "CWP", "BEG", "SLF"]
    assert fields(connection.out[9])["Team"] == "255"
    assert words(answer(connection, "QUIT")) == ["FIN"]
    assert (other.last("JOIN")["Name"], other.last("LEFT")["Name"], other.all("KIL")) == ("late", "late", [])


def test_password():
    arena = make_arena(password="Sesame")
    right, wrong = arena.connect(), arena.connect()
    assert answer(right, "INIT") == answer(right, "PING") == []
    assert words(answer(right, "READY")) == ["PASSWORD"]
    assert words(answer(right, "PASSWORD {Password Sesame}"))[:2] == ["PASSWDOK", "SHS"]
    assert (answer(wrong, "PASSWORD {Password sesame}"), wrong.closed) == (["PASSWDWRONG"], True)


def test_sixteen_bots_play_and_the_next_is_refused_until_one_leaves():
    arena = Arena(load_map(BUNDLED[0]))
    players = [Player(BUILT_IN["advancebot"](seed)) for seed in range(16)]
    connections = [arena.attach(player.receive) for player in players]
    refused = arena.connect()
    assert (refused.take(), refused.closed) == (["HELLO_BOT {ServerFull True}"], True)
    run(arena, 12)
    assert all(player.ticks for player in players)
    assert sum(player.deaths for player in players) > 3
    connections[0].close()
    assert arena.connect().take() == ["HELLO_BOT"]


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    paths = []
    for name in BUNDLED:
        arena = Arena(load_map(name), 1, Rules(password="p"))
        paths.append(tmp_path_factory.mktemp("wire") / f"{name}.rec")
        with Recorder(paths[-1], {}, lambda arena=arena: arena.time) as recorder:
            arena.attach(Player(BUILT_IN["randombot"](0), password="p", recorder=recorder).receive)
            for seed in 1, 2:
                arena.attach(Player(BUILT_IN["advancebot"](seed), password="p").receive)
            run(arena, 70)
    return paths


def test_every_line_has_the_form_that_its_declared_type_writes(recordings):
    decoder, seen = Decoder(), set()
    for path in recordings:
        for record in path.read_text(encoding="utf-8").splitlines():
            if line := record.partition(" < ")[2]:
                written, declared = fields(line), fields(encode(decoder.decode(line)))
                assert written == declared
                seen.update(words([line]))
    assert seen >= {"BEG", "PLS", "SLF", "PLR", "INV", "MOV", "PRJ", "NAV", "HRN", "HRP", "END", "UPD", "DIE", "KIL"}


def test_the_independent_checker_finds_no_fault(recordings):
    result = subprocess.run([sys.executable, CHECK_WIRE, *recordings], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout


DIGEST = """
import hashlib, sys
from arena import Arena
from bot import BUILT_IN
from bot import Player
from mapdata import BUNDLED
from mapdata import load_map

for seed in 5, 6:
    arena, digest = Arena(load_map(BUNDLED[1]), seed), hashlib.sha256()
    for number in range(3):
        player = Player(BUILT_IN["advancebot"](number))
        arena.attach(lambda lines, player=player: digest.update(repr(lines).encode()) or player.receive(lines))
    while arena.time < 25:
        arena.step()
    print(digest.hexdigest())
"""


def test_a_seed_gives_the_same_lines_in_any_process():
    first, second = (
        subprocess.check_output([sys.executable, "-c", DIGEST], env=os.environ | {"PYTHONHASHSEED": hashing}).split()
        for hashing in "12"
    )
    assert first == second
    assert first[0] != first[1]
