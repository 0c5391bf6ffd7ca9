"""`play`, `doctor` and `replay` in team games."""

from threading import Event

import pytest

import membot
from membot.replay.text import describe_summary
from tests.support import document_lines as wire
from tests.support import team_lines
from tests.support.live_servers import play_quickly
from tests.support.scripted_server import HOST, closed_port, scripted
from tests.support.team_lines import BLUE, RED, flg, tes


def admit(peer, game, **description):
    peer.say("HELLO_BOT", *team_lines.export(game, **description), *wire.ADMISSION, *wire.SPAWN)


@pytest.mark.parametrize(("team", "sent"), [(None, "{Team 2}"), ("red", "{Team 0}"), ("blue", "{Team 1}")])
def test_play_joins_its_team_and_counts_captures_and_the_recording_reruns(team, sent, tmp_path):
    stop, record = Event(), tmp_path / "match.rec"

    def script(peer):
        admit(peer, "BotCTFGame")
        for time, scores in enumerate([(3, 3), (3, 4)], 1):
            peer.say(*wire.batch(time, flg(RED), flg(BLUE), *tes(*scores), team=BLUE))
            peer.expect("MOVE")
        stop.set()
        peer.stay()

    with scripted(script) as port:
        played = play_quickly(port, stop, "veteran", team=team, record=record)
    assert str(played).endswith("Captures: 1 for its team, 0 against.")
    assert sent in next(line for line in record.read_text().splitlines() if "> INIT " in line)
    membot.assert_replays(record)
    assert "blue, which won 1 trial and lost 0" in describe_summary(membot.summarise_recording(record))


@pytest.mark.parametrize(
    ("game", "lines", "expected"),
    [
        ("BotTeamGame", tes(0, 0), ["team deathmatch", "60 points for a team or 1187 more seconds", "the blue team"]),
        ("BotCTFGame", [flg(RED), flg(BLUE), *tes(0, 0)], ["60 captures for a team", "scores and the flags"]),
        ("BotCTFGame", tes(0, 0), ["FAILED  batches        no flag's state (FLG)"]),
        ("BotTeamGame", [], ["FAILED  batches        no team's score (TES)"]),
        ("BotDoubleDomination", tes(0, 0), ["whose goals the bots ignore"]),
    ],
)
def test_the_doctor_understands_the_team_games(game, lines, expected, tmp_path):
    def script(peer):
        admit(peer, game, goal=60, seconds=1187)
        peer.say(*(line for time in range(1, 7) for line in wire.batch(time, *lines, team=BLUE)))
        peer.expect("MOVE" if lines else "PING")
        while not lines:  # the doctor waits for TES
            peer.say("PONG")
            peer.expect("PING")

    with scripted(script) as port, closed_port() as control_port:
        options = {"port": port, "control_port": control_port, "step_seconds": 0.5, "record": tmp_path / "d.rec"}
        said = str(membot.doctor(host=HOST, **options))
    assert [each for each in expected if each not in said] == []
    assert "minutes" not in said
