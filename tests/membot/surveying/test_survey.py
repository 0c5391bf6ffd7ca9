from dataclasses import replace

import pytest

import membot
from arena import Arena, Rules
from arena.server import Server
from bot import Player
from membot import make_bot
from membot.cli.main import main
from membot.errors import FailureError, UsageError
from membot.surveying import server
from tests.support.scripted_server import closed_port, scripted
from tests.support.sketches import sketch
from tests.support.surveyed_maps import hut, works


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(server, "RETRY_SECONDS", (0.0,))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "hut.survey"


def serving(level, rays=10**9, then=(), heard=None, password=None):
    """The arena's bot port. After so many rays it says `then`, and hangs up if that is nothing."""

    def script(peer):
        connection, left, unread = Arena(level, 0, Rules(password=password)).connect(), rays, ""
        while True:
            peer.say(*connection.take())
            if not (data := peer.socket.recv(1 << 16).decode()):
                return None
            *lines, unread = (unread + data).split("\r\n")
            if heard is not None:
                heard.append(data)
            for line in lines:
                if (left := left - line.startswith("TRACE")) < 0:
                    peer.say(*connection.take(), *then)
                    return peer.stay() if then else None
                connection.receive(line)

    return script


def refusing(peer):
    pass


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    heard = []
    with scripted(serving(hut(), heard=heard)) as port:
        return membot.survey(tmp_path_factory.mktemp("whole") / "hut", port=port), heard


def test_a_survey_is_gentle_joins_no_match_and_leaves_one_file(whole):
    survey, heard = whole
    words = [line.split()[0] for line in "".join(heard).splitlines()]
    assert words == ["READY"] + ["TRACE"] * survey.rays + ["QUIT"]
    assert max(map(len, heard)) <= 1000
    assert list(survey.path.parent.iterdir()) == [survey.path]
    assert membot.open_map(survey.path).items == hut().items
    assert survey.sight.agreement == 1


def test_it_reports_the_walking_links_under_which_it_found_no_floor(whole, out):
    hall = "rooms: [{x: [0, 800], y: [0, 200], z: [0, 300]}"
    as_bodies_feel_it = sketch("", hall + "]\n", "[[100, 100], [700, 100]]")
    as_rays_see_it = sketch("", hall + ", {x: [440, 600], y: [0, 200], z: [-400, 0]}]\n", "[[100, 100]]")
    with scripted(serving(replace(as_bodies_feel_it, space=as_rays_see_it.space))) as port:
        survey = membot.survey(out, port=port)
    points = as_bodies_feel_it.graph.points
    ends = [sorted(points[end].location[0] for end in (link.source, link.target)) for link in survey.floorless_links]
    assert ends == [[400, 700]] * 2
    assert "Walking links under which no floor was found: 2" in str(survey)
    assert membot.open_map(out).notes == ("rays found no floor under 2 walking links of DM-Sketch",)
    assert whole[0].floorless_links == ()


def test_a_gravity_that_the_export_does_not_tell_can_be_given(whole, out, capsys):
    assert "Gravity is taken to be 950" in str(whole[0])
    with scripted(serving(hut())) as port, pytest.raises(SystemExit):
        main(["survey", "--port", str(port), "--out", str(out), "--gravity", "300"])
    assert "Gravity is 300." in capsys.readouterr().out
    assert membot.open_map(out).gravity == 300


def test_it_goes_on_after_a_drop(whole, out):
    with scripted(serving(hut(), 300), serving(hut(), 300), serving(hut())) as port:
        membot.survey(out, port=port)
    assert out.read_bytes() == whole[0].path.read_bytes()


@pytest.mark.parametrize("lost_bytes", [0, 7])
def test_a_resumed_survey_writes_the_same_file(whole, out, lost_bytes):
    with scripted(serving(hut(), 500), refusing) as port, pytest.raises(FailureError, match="same command"):
        membot.survey(out, port=port)
    (journal,) = out.parent.iterdir()
    journal.write_bytes(journal.read_bytes()[: -lost_bytes or None])
    heard = []
    with scripted(serving(hut(), heard=heard)) as port:
        survey = membot.survey(out, port=port)
    assert out.read_bytes() == whole[0].path.read_bytes()
    assert survey.resumed_rays > 480
    assert "".join(heard).count("TRACE") == whole[0].rays - survey.resumed_rays
    assert not journal.exists()


def test_a_change_of_map_stops_it_and_loses_nothing(whole, out):
    other = sketch(rooms="rooms: [{x: [0, 400], y: [0, 400], z: [0, 200]}]\n", starts="[[100, 100], [300, 300]]")
    announced = serving(hut(), 200, ["MAPCHANGE {MapName DM-Next}", "FIN"])
    with scripted(announced) as port, pytest.raises(FailureError, match="from DM-Sketch to DM-Next"):
        membot.survey(out, port=port)
    with scripted(serving(hut(), 200), serving(other)) as port, pytest.raises(FailureError, match="changed its map"):
        membot.survey(out, port=port)
    with scripted(serving(other)) as port, pytest.raises(UsageError, match="another map"):
        membot.survey(out, port=port)
    with scripted(serving(hut())) as port:
        assert membot.survey(out, port=port).resumed_rays > 360
    assert out.read_bytes() == whole[0].path.read_bytes()


def test_a_server_that_answers_no_rays(out, monkeypatch):
    monkeypatch.setattr(server, "ANSWER_SECONDS", 0.2)
    with scripted(serving(hut(), 0, ["PONG"])) as port, pytest.raises(FailureError, match="answered no TRACE"):
        membot.survey(out, port=port)
    assert not list(out.parent.iterdir())


def test_the_command(out, capsys):
    out.write_text("mine")

    def run(port, *more):
        with pytest.raises(SystemExit) as ended:
            main(["survey", "--port", str(port), "--out", str(out), *more])
        return ended.value.code, "".join(capsys.readouterr())

    with closed_port() as port:
        assert (found := run(port))[0] == 2 and "--overwrite" in found[1]
        assert (found := run(port, "--overwrite"))[0] == 1 and "nothing listens" in found[1]
    assert out.read_text() == "mine"
    with scripted(serving(hut(), password="sesame")) as port:
        status, text = run(port, "--overwrite", "--password", "sesame")
    assert status == 0 and "Sight agrees on 100.0%" in text and "Every link works" in text


def test_a_map_with_movers_is_refused_while_somebody_plays(out):
    def occupied(level):
        arena = Arena(level)
        arena.attach(Player(make_bot("advancebot")).receive)
        for _ in range(10):
            arena.step()
        return Server(lambda _: arena, [level.name], port=0, control_port=0)

    with occupied(works()) as busy, pytest.raises(UsageError, match="somebody is playing"):
        membot.survey(out, port=busy.port)
    assert list(out.parent.iterdir()) == []
    with occupied(hut()) as busy, server.Server("127.0.0.1", busy.port, None) as connection:
        assert connection.outline.points
