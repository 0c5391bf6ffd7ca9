import json
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

import membot
from mapdata import MapError, load_map
from mapdata.graph import Link, NavGraph
from membot.cli.main import main
from membot.maps.contents import contents_of
from membot.maps.opening import map_file
from tests.support.surveyed_maps import hut

HUT = Path(__file__).with_name("version-1.survey")  # as first written; never write it again


def test_a_stored_survey_opens_and_plays():
    level = load_map(HUT)
    assert (level.name, level.items, level.starts) == ("DM-Sketch", hut().items, hut().starts)
    assert not level.space.clear((300, 100, 82), (500, 100, 82))
    assert membot.play_duel("advancebot", "advancebot", membot.RunPlan(str(HUT), trials=1)).status == "finished"


@pytest.mark.parametrize(("name", "encoding"), [("a.yaml", "utf-8-sig"), ("a", "utf-16"), ("a.navmesh", "utf-8")])
def test_a_survey_may_have_any_name_and_layout(tmp_path, name, encoding):
    text = json.dumps(json.loads(HUT.read_bytes()), indent=2, sort_keys=True).replace("\n", "\r\n")
    (path := tmp_path / name).write_bytes(text.encode(encoding))
    assert load_map(path).items == hut().items
    assert map_file(path) == (name, path.read_bytes())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":1', '"version":99', "upgrade MemBot"),
        ('"bodies"', '"bod', "damaged"),
        ('"flak_cannon"', '"spoon"', "no item is called 'spoon'"),
        ('"name":"DM-Sketch"', '"name":"a} {b"', "cannot carry"),
        ('"kind":"start"', '"kind":"path"', "no player start"),
        ('"openings":[[', '"openings":[[99,0,0,0,1],[', "cell that is missing"),
    ],
)
def test_a_damaged_survey_is_refused(tmp_path, old, new, message):
    (path := tmp_path / "bad.survey").write_text(HUT.read_text().replace(old, new))
    with pytest.raises(MapError, match=message):
        membot.open_map(path)


def test_a_recording_is_a_map_that_travels(tmp_path):
    recording = tmp_path / "match.rec.gz"
    membot.play_duel("advancebot", "advancebot", membot.RunPlan("hut", trials=1), level=hut(), record=recording)
    level = membot.open_map(recording)
    assert (level.name, level.items, level.starts) == (hut().name, hut().items, hut().starts)
    assert "walls are guesses" in level.notes[0]
    name, content = map_file(recording)
    (tmp_path / name).write_bytes(content)
    assert (load_map(tmp_path / name).items, load_map(tmp_path / name).notes) == (level.items, level.notes)


@pytest.mark.parametrize(("text", "message"), [("notes", "unknown map"), ("HELLO_BOT\nSHS\n", "no whole export")])
def test_another_file_is_no_map(tmp_path, text, message):
    (path := tmp_path / "a.txt").write_text(text)
    with pytest.raises(MapError, match=message):
        membot.open_map(path)


def test_a_link_through_a_wall_does_not_work():
    start, item = hut().starts[0], hut().graph.points[hut().items[0].point]
    link = Link(start.id, item.id)
    contents = contents_of(replace(hut(), graph=NavGraph([start, item], [link]), starts=(start,)))
    assert contents.broken_links == (link,)
    assert contents.unreachable_items == hut().items


def test_the_command_lists_and_draws(tmp_path, capsys):
    png = tmp_path / "chasm.png"
    for status in 0, 2:  # it does not replace its picture unasked
        with pytest.raises(SystemExit) as ended:
            main(["map", "chasm", "--png", str(png)])
        assert ended.value.code == status
    text = capsys.readouterr().out
    assert "2 lifts" in text and "Items that cannot be reached: 1" in text and "Links that do not work: 2" in text
    assert len(Image.open(png).getcolors(1 << 24)) > 20
