import time

import pytest

import membot
from membot.cli.main import main
from membot.diagnosis.export_checks import review
from tests.support import document_lines as wire
from tests.support.live_servers import admit
from tests.support.scripted_server import HOST, closed_port, scripted
from tests.support.stress import running_arena
from tests.support.surveyed_maps import export_of, moon


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def examine(script):
    with scripted(script) as port, closed_port() as control_port:
        return membot.doctor(host=HOST, port=port, control_port=control_port, step_seconds=0.4)


def test_the_arena_passes_every_check_and_leaves_a_recording(capsys, tmp_path):
    server = membot.host_arena(port=0, control_port=0, observer_port=0, speed=10)
    ports = f"--port {server.port} --control-port {server.control_port} --observer-port {server.observer_port}"
    with server, pytest.raises(SystemExit) as ended:
        main(["doctor", *ports.split()])
    *findings, _, last = capsys.readouterr().out.splitlines()
    assert [line[:8].strip() for line in findings] == ["ok"] * 10
    assert ended.value.code == 0
    (recording,) = tmp_path.iterdir()
    assert recording.name in last
    assert membot.summarise_recording(recording).ticks >= 5


def test_another_servers_ports_are_noticed():
    with running_arena(10) as server, membot.host_arena(port=0, control_port=0, observer_port=0) as other:
        others = {"control_port": other.control_port, "observer_port": other.observer_port}
        diagnosis = membot.doctor(host=HOST, port=server.port, **others)
    assert diagnosis.failed == ["control port", "observer port"]


def test_with_no_server_the_first_check_fails_and_the_rest_are_skipped(capsys, tmp_path):
    with closed_port() as port, pytest.raises(SystemExit) as ended:
        main(["doctor", "--port", str(port), "--control-port", str(port)])
    out = capsys.readouterr().out
    assert ended.value.code == 1
    assert (out.count("FAILED"), out.count("skipped")) == (1, 8)
    assert "BotServerPort" in out
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("lines", "cure"),
    [
        (["HELLO_BOT {ServerFull True}"], "MaxPlayers"),
        (["HELLO_BOT", "PASSWORD {BlockedByIP }"], "?Password="),
        (["HELLO_CONTROL_SERVER"], "BotServerPort"),
        (["220 some other service"], "BotServerPort"),
    ],
)
def test_a_failed_handshake_names_the_setting(lines, cure):
    diagnosis = examine(lambda peer: (peer.say(*lines), peer.stay()))
    assert diagnosis.failed == ["handshake"]
    assert cure in diagnosis.findings[1].cure
    assert diagnosis.recording.exists()


@pytest.mark.parametrize(("lines", "cure"), [([], "bSynchronousMessagesOff"), (["PAUSED"], "PauseAll False")])
def test_missing_batches_and_export_blocks_name_their_settings(lines, cure):
    def script(peer):
        admit(peer, without=["NAV", "ITC", "INV"], limits=(25, 120), level="DM-\x1b[2J")
        peer.say(*lines)
        while peer.expect("PING"):
            peer.say("PONG {Time 1.00}")

    diagnosis = examine(script)
    assert diagnosis.failed == ["handshake", "batches", "control port"]
    for setting in cure, "bExportNavPoints", "bExportITC", "bExportInventory", "GoalScore=0", "bAllowControlServer":
        assert setting in str(diagnosis)
    assert "\x1b" not in str(diagnosis)


def test_a_cure_names_the_section_of_the_game_and_says_to_stop_the_server_first():
    def script(peer):
        peer.say("HELLO_BOT")
        peer.expect("READY")
        peer.say(*(line.replace("BotDeathMatch", "BotTeamGame") for line in wire.export()))
        peer.stay()

    cure = next(finding.cure for finding in examine(script).findings if finding.check == "control port")
    assert cure.startswith("Stop the server, set bAllowControlServer=True under [GameBots2004.BotTeamGame]")


def test_low_gravity_is_told_of_whether_the_export_or_only_the_body_shows_it():
    assert "gravity is 300 and not 950, so bots do not dodge" in str(list(review(export_of(moon()))))

    def script(peer):
        admit(peer)
        peer.say("VCH {Id DM-X.PhysicsVolume0} {ZoneGravity 0.00,0.00,-300.00}")
        for tick in range(1, 1000):
            peer.say(*wire.batch(tick / 4))
            time.sleep(0.01)

    assert "membot survey --gravity 300" in str(examine(script))


def test_a_server_that_ignores_commands_fails_every_check_of_the_body():
    def script(peer):
        admit(peer, items=[wire.inv("xWeaponBase2", (800, 0, 0), "XWeapons.FlakCannonPickup")])
        peer.say("NOVELTY {Of a mod}")
        for tick in range(1, 1000):
            peer.say(*wire.batch(tick / 4))
            time.sleep(0.05)

    diagnosis = examine(script)
    assert diagnosis.failed == ["moving", "pickup", "weapon change", "firing", "control port"]
    assert "no position updates (UPD)" in str(diagnosis)
    assert "NOVELTY" in str(diagnosis)
