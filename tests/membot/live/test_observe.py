"""`membot observe`, on the arena and on a scripted server."""

from threading import Event

import pytest

import membot
from membot.cli.main import main
from membot.errors import FailureError
from tests.support import check_wire
from tests.support import observer_lines as seen
from tests.support.scripted_server import closed_port, scripted


def arena():
    return membot.host_arena(port=0, control_port=0, observer_port=0, speed=10, opponent=["veteran", "advancebot"])


def test_the_command_records_a_bot_in_the_arena(tmp_path, capsys):
    path = tmp_path / "seen.rec.gz"
    with arena() as server, pytest.raises(SystemExit) as ended:
        options = ["--observer-port", str(server.observer_port), "--record", str(path), "--seconds", "1.5"]
        main(["observe", "--player", "VETERAN", *options])
    assert (ended.value.code, capsys.readouterr().out[:16]) == (0, "Observed VETERAN")
    summary = membot.summarise_recording(path)
    assert (summary.name, summary.server, summary.observed, summary.cut_short) == ("veteran", "arena", True, False)
    assert summary.ticks > 2
    assert list(check_wire.faults(path, client_only=False)) == []
    with pytest.raises(membot.UsageError, match="observed"):
        membot.check_recording(path)


def test_a_wrong_name_or_no_server_is_explained_and_leaves_no_file(tmp_path):
    options = {"record": tmp_path / "a.rec", "patience_seconds": 0}
    with arena() as server, pytest.raises(membot.UsageError, match="no player named 'Ann'"):
        membot.observe("Ann", observer_port=server.observer_port, **options)
    with closed_port() as port, pytest.raises(FailureError, match=r"nothing listens.*--observer-port"):
        membot.observe("Ann", observer_port=port, **options)
    with pytest.raises(membot.UsageError, match="--player"):
        membot.observe()
    assert not list(tmp_path.iterdir())


def test_it_waits_for_a_player_who_has_left(tmp_path):
    stop = Event()

    play = [seen.slf(), *seen.batch(1), *seen.batch(1.25)]

    def leaving(peer):
        peer.say("HELLO_OBSERVER", *seen.export())
        peer.expect("INIT")
        peer.say(*seen.answers(), *play, "LOST CHILD")
        peer.stay()

    def away(peer):
        peer.say("HELLO_OBSERVER", *seen.export("Bob"))
        peer.expect("QUIT")
        assert "GETNAVS" not in peer.heard

    def returning(peer):
        peer.say("HELLO_OBSERVER", *seen.export())
        peer.expect("INIT")
        peer.say(*seen.answers(), *play, "LOST CHILD")
        peer.expect("QUIT")
        stop.set()

    with scripted(leaving, away, returning) as port:
        options = {"observer_port": port, "patience_seconds": 0, "seconds": 30}
        observed = membot.observe("Ann", record=tmp_path / "a.rec", stop=stop, **options)
    summary = membot.summarise_recording(tmp_path / "a.rec")
    assert stop.is_set()
    assert (observed.connections, observed.ticks, summary.connections, summary.ticks) == (2, 4, 2, 4)
