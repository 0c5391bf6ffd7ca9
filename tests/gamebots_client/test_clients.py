"""The clients of both ports over TCP, against lines that the arena did not write."""

import socket
import struct
from threading import Event

import pytest

from gamebots_client import (
    Batch,
    Client,
    ControlClient,
    Export,
    LimitError,
    Link,
    ProtocolError,
    RefusedError,
    UnreachableError,
    commands,
    read_export,
)
from gamebots_client import messages as m
from tests.support import document_lines as wire
from tests.support.scripted_server import HOST, closed_port, scripted


def test_a_client_plays_through_to_the_kill_after_fin():
    heard = []

    def script(peer):
        peer.say("HELLO_BOT")
        peer.expect("READY")
        peer.say(*wire.export())
        peer.expect("INIT")
        peer.say(*wire.ADMISSION, *wire.batch(1))
        heard.append(peer.expect("MOVE"))
        peer.say("FIN", wire.kil())
        peer.stay()

    with scripted(script) as port, Client(HOST, port) as client:
        kinds = []
        for received in client:
            kinds.append(type(received))
            if isinstance(received, Batch):
                client.send(commands.Move((1, 2, 3)))
    assert kinds == [Export, m.Configured, m.Initialised, Batch, m.Finished, m.Killed]
    assert heard == ["MOVE {FirstLocation 1.00,2.00,3.00}"]


@pytest.mark.parametrize("abruptly", [False, True])
@pytest.mark.parametrize(
    ("lines", "stage"),
    [([], "after its greeting"), (wire.export()[:9], "describing the map"), (wire.export(), "before answering INIT")],
)
def test_a_socket_closed_in_mid_handshake_gives_a_message_that_names_the_cause(lines, stage, abruptly):
    def script(peer):
        peer.say("HELLO_BOT")
        peer.expect("READY")
        peer.say(*lines)
        if "EHS" in lines:
            peer.expect("INIT")
        if abruptly:
            peer.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    expected = f"closed the connection.* {stage}" if not abruptly or "EHS" in lines else "closed the connection"
    with scripted(script) as port, Client(HOST, port) as client, pytest.raises(ProtocolError, match=expected):
        list(client)


def test_the_export_can_be_read_without_joining():
    heard = []

    def script(peer):
        peer.heard = heard
        peer.say("HELLO_BOT", *wire.export())
        peer.stay()

    with scripted(script) as port:
        assert len(read_export(HOST, port).nav_points) == 5
    assert heard == ["READY", "QUIT"]


def test_a_port_where_nothing_listens_is_named():
    with closed_port() as port, pytest.raises(UnreachableError, match=f"nothing listens at {HOST}:{port}"):
        Link(HOST, port)


def test_a_connection_that_takes_long_can_be_given_up(monkeypatch):
    released = Event()
    monkeypatch.setattr(socket, "create_connection", lambda *_: released.wait())

    def give_up():
        raise InterruptedError

    with pytest.raises(InterruptedError):
        Link(HOST, 0, idle=give_up)
    released.set()


def test_a_server_that_stops_reading_is_left():
    done = Event()
    with scripted(lambda peer: done.wait(20)) as port, Link(HOST, port) as link:
        with pytest.raises(LimitError, match="stopped reading"):
            for _ in range(1000):
                link.send(["x" * 100_000])
        done.set()


def control_server(*exchanges):
    """Each exchange is a command to wait for and the lines that answer it."""

    def script(peer):
        peer.say("HELLO_CONTROL_SERVER")
        peer.expect("READY")
        peer.say("PASSWORD {BlockedByIP }")
        peer.expect("PASSWORD {Password secret}")
        peer.say("PASSWDOK", *wire.export(players=[wire.listed(wire.HUMAN)], without=["NAV"]))
        for command, lines in exchanges:
            peer.expect(command)
            peer.say(*lines)
        peer.stay()

    return scripted(script)


MAPS = "GETMAPS", ["ALIVE {Time 4.00}", "SMAP", "IMAP {Name DM-Rankin}", "IMAP {Name DM-1on1-Idoma}", "EMAP"]


def test_the_control_client_follows_players_and_runs_the_server():
    report = ["BEG {Time 5.00}", f"PLS {{Id {wire.NATIVE}}} {{Score 2}}", wire.plr(wire.NATIVE), "END {Time 5.00}"]
    with (
        control_server(
            ("ADDBOT {Name Rival} {Skill 4.00} {Team 1}", [*report, f"JOIN {{Id {wire.NATIVE}}} {{Name Rival}}"]),
            ("CONFGAME {Restart True}", ["GAMERESTART {Started True}", "GAMERESTART {Finished True}"]),
            (f"KICK {{Id {wire.NATIVE}}}", [f"LEFT {{Id {wire.NATIVE}}}"]),
            MAPS,
            ("CHANGEMAP {MapName DM-1on1-Idoma}", ["MAPCHANGE {MapName DM-1on1-Idoma}", "FIN"]),
        ) as port,
        ControlClient(HOST, port, "secret") as remote,
    ):
        assert list(remote.players) == [wire.HUMAN]
        assert remote.add_bot("Rival", 4, team=1).id == wire.NATIVE
        assert (remote.time, list(remote.players), remote.scores[wire.NATIVE].score) == (5, [wire.NATIVE], 2)
        remote.restart()
        remote.kick(wire.NATIVE)
        remote.change_map("dm-1on1-idoma.ut2")
        assert remote.finished


def test_the_servers_silence_about_a_mistake_becomes_an_error():
    with control_server(MAPS) as port, ControlClient(HOST, port, "secret") as remote:
        with pytest.raises(RefusedError, match=r"no map named DM-Deck.*DM-Rankin"):
            remote.change_map("DM-Deck")
        remote._timeout = 0.2
        with pytest.raises(ProtocolError, match="did not announce the restart"):
            remote.restart()


@pytest.mark.parametrize(("connect", "greeting"), [(Client, "HELLO_BOT"), (ControlClient, "HELLO_CONTROL_SERVER")])
def test_a_client_says_quit_as_it_closes_even_with_lines_unread(connect, greeting):
    heard = []

    def script(peer):
        peer.heard = heard
        peer.say(greeting, *wire.export())
        peer.stay()

    with scripted(script) as port:
        connect(HOST, port).close()
    assert heard[-1] == "QUIT"


def test_the_bot_port_is_not_taken_for_the_control_port():
    with scripted(lambda peer: peer.say("HELLO_BOT")) as port, pytest.raises(RefusedError, match="bot port"):
        ControlClient(HOST, port)
