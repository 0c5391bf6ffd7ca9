"""The arena over TCP on loopback, and its control port."""

import itertools
import socket
import time
from contextlib import ExitStack

import pytest

from arena import Arena, ArenaError, Rules, server
from arena.server import PortError, Server
from bot import BUILT_IN, Player
from mapdata import BUNDLED, load_map
from tests.arena.harness import fields, words


def advancebot(name="Standing", skill=5):
    return Player(BUILT_IN["advancebot"](0), name).receive


def make_server(rules=Rules(), **options):  # noqa: B008
    options = {"port": 0, "control_port": 0, "speed": 5} | options
    return Server(lambda name: Arena(load_map(name), 0, rules), BUNDLED[:2], advancebot, **options)


class Client:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=20)
        self.file = self.socket.makefile("rb")

    def send(self, *lines):
        self.socket.sendall("".join(f"{line}\r\n" for line in lines).encode())
        return self

    def until(self, word):
        """The lines up to the first with this word."""
        lines = []
        while words(lines[-1:]) != [word]:
            line = self.file.readline()
            assert line.endswith(b"\r\n"), f"closed while waiting for {word}"
            lines.append(line.decode().strip())
        return lines

    def next(self, word):
        return fields(self.until(word)[-1])

    def rest(self):
        try:
            return self.file.read().decode().splitlines()
        except ConnectionError:
            return []


class Running:
    def __init__(self, stack, **options):
        self.stack, self.server = stack, stack.enter_context(make_server(**options))

    def connect(self, port=None):
        client = Client(port or self.server.port)
        self.stack.enter_context(client.socket)
        self.stack.enter_context(client.file)
        return client

    def bot(self):
        client = self.connect().send("INIT {Name Remote}")
        client.id = client.next("INITED")["BotId"]
        client.until("END")
        return client

    def control(self):
        client = self.connect(self.server.control_port).send("READY")
        client.export = client.until("EHS")
        return client


@pytest.fixture
def start():
    with ExitStack() as stack:
        yield lambda **options: Running(stack, **options)


def test_leaving_the_block_frees_the_ports_and_raises_what_the_thread_raised():
    calls = []

    def broken(lines):
        calls.append(lines)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError), make_server(opponents=[broken]) as running:
        while not calls:
            time.sleep(0.01)
    make_server(port=running.port, control_port=running.control_port).close()


@pytest.mark.parametrize("host", ["0.0.0.0", "", "::"])
def test_a_host_beyond_loopback_needs_a_password(host, monkeypatch):
    asked, listen = [], server._listen
    monkeypatch.setattr(server, "_listen", lambda host, *rest: asked.append(host) or listen("127.0.0.1", *rest))
    with pytest.raises(ArenaError, match="set a password"):
        make_server(host=host)
    assert not asked
    make_server(Rules(password="two words"), host=host).close()
    make_server(host="localhost").close()
    assert asked == [host, host, "localhost", "localhost"]


@pytest.mark.parametrize("password", ["", "a}b", "{", "sésame", "line\r", "x" * 9000], ids=lambda text: repr(text[:8]))
def test_a_password_that_no_client_can_send_is_refused(password):
    with pytest.raises(ValueError, match="cannot carry this password"):
        make_server(Rules(password=password))


def test_game_time_runs_at_eleven_tenths_of_wall_time_times_the_speed():
    ticks = itertools.count()

    def clock():
        now = next(ticks) * 0.005
        if now >= 10:
            running.stop()
        return now

    running = make_server(speed=2, clock=clock)
    running._serve = lambda seconds: None  # there are no clients to wait for
    running.run()
    assert running.arena.time == pytest.approx(22, abs=0.3)


def test_only_cr_ends_a_command_however_the_bytes_are_split(start):
    client = start().connect()
    client.socket.sendall(b"GETINVS\nGETINVS\r")
    for byte in b"\nPING\rPING\r\n":
        client.socket.sendall(bytes([byte]))
        time.sleep(0.002)
    assert words(client.until("PONG") + client.until("PONG")) == ["HELLO_BOT", "PONG", "PONG"]


def test_a_busy_port_or_a_bad_setting_is_a_clear_error(start):
    busy = start().server.port
    with pytest.raises(PortError, match=f"control port 127.0.0.1:{busy}.*choose another"):
        make_server(control_port=busy)
    with pytest.raises(PortError, match="bot port"):
        make_server(port=70000)
    with pytest.raises(ArenaError, match="17 opponents"):
        make_server(opponents=[advancebot()] * 17)
    with pytest.raises(ArenaError, match="speed"):
        make_server(speed=0)


def test_refusals_arrive_before_the_socket_closes(start):
    running = start(rules=Rules(password="right", max_players=2), opponents=[advancebot()])
    first = running.connect()
    first.until("HELLO_BOT")
    assert running.connect().rest() == ["HELLO_BOT {ServerFull True}"]
    assert words(first.send("READY", "PASSWORD {Password wrong}").rest()) == ["PASSWORD", "PASSWDWRONG"]
    control = running.connect(running.server.control_port).send("KILL", "GETMAPS", "PASSWORD {Password right}")
    assert "SMAP" not in control.until("EHS")
    assert control.next("PLS")["Deaths"] == "0"  # the standing opponent needed no password


def test_an_endless_line_costs_only_its_sender(start):
    running = start()
    good, bad = running.bot(), running.bot()
    bad.socket.sendall(b"x" * (server.MAX_LINE_BYTES + 1))
    assert good.next("LEFT")["Id"] == bad.id


def test_a_client_that_stops_reading_is_dropped_and_stalls_nobody(start, monkeypatch):
    monkeypatch.setattr(server, "MAX_UNSENT_BYTES", 50_000)
    running = start()
    good, deaf = running.bot(), running.bot()
    for client in running.server._clients:
        client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    deaf.send(*["GETNAVS"] * 1500)
    assert good.next("LEFT")["Id"] == deaf.id
    good.until("END")


def test_the_control_port_streams_everyone_and_can_be_quietened(start):
    running = start()
    bot, control = running.bot(), running.control()
    assert control.export[0] == "HELLO_CONTROL_SERVER"
    assert "SNAV" not in control.export
    report = control.until("END")
    assert words(report) == ["ALIVE", "BEG", "PLS", "PLR", "END"]
    assert fields(report[3])["Id"] == bot.id
    assert control.send("ENDPLRS", "PING").until("PONG")[-1] == "PONG"
    assert words(control.until("ALIVE") + control.until("ALIVE")) == ["ALIVE", "ALIVE"]
    control.send("STARTPLRS {GBBots False}").until("BEG")
    assert words(control.until("END")) == ["PLS", "END"]


def test_add_kill_restart_and_kick(start):
    running = start()
    bot, control = running.bot(), running.control()
    added = control.send("ADDBOT {Name A very long name with spaces} {Skill 1}").next("JOIN")
    assert added["Name"] == "A_very_long_name_wit"
    assert "GBxBot" in added["Id"]
    control.send(f"KILL {{Id {bot.id}}}", "PING").until("PONG")
    assert bot.next("DIE")["Killer"] == "None"
    assert control.next("PLS") == {"Id": bot.id, "Score": "-1", "Deaths": "1"}
    control.send("CONFGAME {Restart True}")
    assert bot.next("GAMERESTART") == {"Started": "True"}
    assert {"DIE", "KIL", "SPW"} <= set(words(bot.until("GAMERESTART")))
    control.until("GAMERESTART")
    assert control.next("PLS") == {"Id": bot.id, "Score": "0", "Deaths": "0"}
    control.send(f"RESPAWN {{Id {bot.id}}} {{StartLocation 0,100,44}}")
    bot.until("SPW")
    assert bot.next("SLF")["Location"] == "0.00,100.00,44.00"
    control.send(f"KICK {{Id {added['Id']}}}", f"KICK {{Id {bot.id}}}")
    assert words(bot.rest())[-3:] == ["KIL", "LEFT", "FIN"]


def test_a_pause_stops_the_clock_and_the_batches(start):
    running = start()
    bot, control = running.bot(), running.control()
    control.send("PAUSE {PauseAll True}", "SETGAMESPEED {Speed 999}")
    bot.until("PAUSED")
    assert bot.next("NFO")["GamePaused"] == "True"
    control.until("PAUSED")
    assert len({control.next("ALIVE")["Time"] for _ in range(5)}) == 1
    assert running.server.arena.match.speed == 50
    control.send("PAUSE {PauseAll False}")
    assert words(bot.until("BEG"))[:2] == ["RESUMED", "NFO"]


def test_a_map_change_ends_every_connection_and_keeps_the_standing_opponents(start):
    running = start(opponents=[advancebot()])
    bot, control = running.bot(), running.control()
    control.send("CHANGEMAP {MapName dm-wrong}", "ADDBOT", "CONFGAME {GoalScore 7}", "GETMAPS").until("SMAP")
    assert [fields(line)["Name"] for line in control.until("EMAP")[:-1]] == list(BUNDLED[:2])
    control.send(f"CHANGEMAP {{MapName {BUNDLED[1]}}}")
    for client in bot, control:
        assert client.rest()[-2:] == [f"MAPCHANGE {{MapName {BUNDLED[1]}}}", "FIN"]
    control = running.control()
    assert (fields(control.export[2])["Level"], fields(control.export[2])["FragLimit"]) == (BUNDLED[1], "7")
    assert control.next("PLR")["Name"] == "Standing"


def test_the_next_map_loads_after_the_end_of_a_match(start):
    running = start(rules=Rules(goal_score=1), speed=50)
    bot = running.bot()
    running.server.arena.match.players[0].score = 2
    bot.send("RESPAWN").until("FIN")
    assert words(bot.rest()) == ["DIE"]
    assert fields(running.control().export[2])["Level"] == BUNDLED[1]
