"""The observer port: its commands, its lines in whole matches, and that it changes no match."""

import pytest

from arena import Arena, Rules
from arena.ports.bot_port import BuiltIn
from arena.server import Server
from bot import BUILT_IN, Player
from gamebots_client import Batch, ControlClient, ObserverClient, PasswordError, ProtocolError, Recorder, RefusedError
from mapdata import load_map
from membot.observing.in_arena import header, observing
from tests.arena.harness import Puppet, face_off, fields, make_arena, run, words
from tests.support import check_wire


class Watcher:
    def __init__(self, arena, *commands):
        self.lines = []
        self.connection = arena.observe(lambda lines: self.lines.extend(lines) or [])
        self.ask(*commands)

    def ask(self, *commands):
        for command in commands:
            self.connection.receive(command)
        return self.connection.take()

    def all(self, word):
        return [fields(line) for line in self.lines if line.partition(" ")[0] == word]


def test_the_export_and_the_answers_to_init():
    arena = make_arena()
    ann = Puppet(arena, init="{Name Ann}")
    Puppet(arena, 500, built_in=BuiltIn("Native", 4, (500, 0, 44), (0, 0, 0)))
    watcher = Watcher(arena)
    assert watcher.lines == ["HELLO_OBSERVER"]
    assert words(watcher.ask("READY")) == ["SHS", "NFO", "SPLR", "PLR", "PLR", "EPLR", "EHS"]
    assert watcher.ask("SELF", "GAME", "INIT {Name nobody}", "INIT {Name native}") == ["UNKNOWN PLAYER", "ERROR"]
    assert words(watcher.ask("GETPLRS", "PING")) == ["PLR", "PLR", "PONG"]
    for choice in "{Name aNN}", f"{{Id {ann.id.upper()}}}":
        assert [fields(line)["BotId"] for line in watcher.ask(f"INIT {choice}")] == [ann.id]
    assert words(watcher.ask("SELF")) == ["SLF", "SMYINV", "MYINV", "MYINV", "EMYINV"]
    assert words(watcher.ask("SPECIAL")) == ["SFLG", "EFLG", "SBOM", "EBOM", "SDOM", "EDOM"]
    assert (watcher.ask("QUIT"), watcher.connection.closed, ann.connection.player.observers) == ([], True, [])
    assert len(ann.all("JOIN")) == 1


def test_conf_sets_the_rate_and_the_parts():
    arena, one, other = face_off()
    watcher = Watcher(arena, f"INIT {{Id {one.id}}}")
    run(arena, 3)
    assert words(watcher.lines).count("BEG") == 3
    watcher.ask("CONF {Update 0.1} {All False} {Async False}", "CONF {Self True}")
    watcher.lines.clear()
    other.shoot(one)
    run(arena, 1)
    assert (set(words(watcher.lines)), len(watcher.all("BEG"))) == ({"BEG", "SLF", "MYINV", "END"}, 10)
    watcher.ask("DISC")
    watcher.lines.clear()
    run(arena, 1)
    assert watcher.lines == []


def test_an_observer_sees_a_player_only_inside_the_cone():
    arena = make_arena()
    me, ahead, beside = Puppet(arena), Puppet(arena, 800, 0), Puppet(arena, 0, -800)
    watcher = Watcher(arena, f"INIT {{Id {me.id}}}")
    run(arena, 0.5)
    assert {player["Id"] for player in me.all("PLR")} == {ahead.id, beside.id}
    assert [(player["Id"], player["Weapon"]) for player in watcher.all("PLR")] == [(ahead.id, "DM-Hall.AssaultRifle")]


def test_two_observers_get_each_event_once_and_in_order_until_the_player_leaves():
    arena, one, other = face_off()
    watchers = [Watcher(arena, "CONF {All False}", f"INIT {{Id {one.id}}}") for _ in range(2)]
    one.send("JUMP {DoubleJump True}", "SHOOT {Alt True}", "STOPSHOOT", "RESPAWN")
    one.connection.take()
    other.send("MESSAGE {Text hi} {Global True}")
    run(arena, 0.05)
    one.send("QUIT")
    run(arena, 0.2)
    expected = ["JUMP", "SHOOT", "STOPSHOOT", "DIE", "KIL", "SPW", "AIN", "AIN", "CWP", "VMS", "LEFT", "LOST"]
    assert [words(watcher.lines)[1:] for watcher in watchers] == [expected] * 2


def play(name, game, path=None):
    arena, heard = Arena(load_map(name), 3, Rules(game=game)), []
    for team, kind in enumerate(["marksman", "randombot"]):
        player = Player(BUILT_IN[kind](team), kind, team=team)
        arena.attach(lambda lines, player=player: heard.extend(lines) or player.receive(lines))
    run(arena, 0.5)
    if path is None:
        run(arena, 40)
        return heard
    with Recorder(path, header("randombot"), lambda: arena.time) as file, observing(arena, "randombot", file, 0.15):
        run(arena, 40)
    return heard


@pytest.mark.parametrize(("name", "game"), [("DM-Foundry", "deathmatch"), ("CTF-Crossing", "capture-the-flag")])
def test_observing_changes_no_line_of_a_match_and_its_own_lines_are_the_games(name, game, tmp_path):
    assert play(name, game, tmp_path / "seen.rec") == play(name, game)
    assert list(check_wire.faults(tmp_path / "seen.rec", client_only=False)) == []
    assert all(f"< {word} " in (tmp_path / "seen.rec").read_text() for word in ("DIE", "IPK", "PLR", "SHOOT", "HRN"))


def test_over_tcp_the_port_shares_the_password_and_tells_of_no_change_of_map():
    def arena_of(name):
        return Arena(load_map(name), 0, Rules(password="Sesame"))

    opponent = Player(BUILT_IN["collector"](0), "Ann").receive
    options = {"port": 0, "control_port": 0, "speed": 10}
    server = Server(arena_of, ["DM-Courtyard"], None, [opponent], observer_port=0, **options)
    with server, ControlClient(port=server.control_port, password="Sesame") as control:
        while not control.players:
            control.refresh()
        with ObserverClient("Ann", port=server.observer_port) as client, pytest.raises(PasswordError):
            list(client)
        with ObserverClient("Ann", port=server.port) as client, pytest.raises(RefusedError, match="usually 3002"):
            list(client)
        with ObserverClient("Ann", port=server.observer_port, password="Sesame") as client:
            received = iter(client)
            assert next(received).server == "arena"
            assert next(each for each in received if isinstance(each, Batch)).me.name == "Ann"
            control.change_map("DM-Courtyard")
            with pytest.raises(ProtocolError, match="closed"):  # and no FIN, which would end it quietly
                list(received)
    closed = Server(arena_of, ["DM-Courtyard"], **options)
    closed.close()
    assert closed.observer_port is None
