import itertools
import math
import re
from pathlib import Path

import pytest

from mapdata import BUNDLED, STANDARD_MAPS, MapError, load_map
from mapdata.catalogue import STARTING_WEAPONS, WEAPONS
from mapdata.graph import Kind
from tests.support.sketches import ROOM, sketch

PLAIN = f"version: 1\n{ROOM}starts: [[0, 0]]\nitems:\n  flak_cannon: [[500, 500]]\n"


@pytest.mark.parametrize("name", BUNDLED)
def test_every_point_of_a_bundled_map_reaches_every_other(name):
    level = load_map(name.lower())
    assert level.name == name
    assert len(level.starts) >= 8
    assert len({item.id for item in level.items}) == len(level.items)
    assert all(len(level.graph.distances(point)) == len(level.graph) for point in level.graph.points)
    assert all(level.space.cell_at(item.location) for item in level.items)


def test_the_bundled_maps_have_what_they_promise():
    flat, stacked, large = map(load_map, STANDARD_MAPS)
    assert {point.location[2] for point in flat.graph.points.values()} == {44}
    assert {point.kind for point in stacked.graph.points.values()} == set(Kind)
    links = [link for point in stacked.graph.points for link in stacked.graph.links_from(point)]
    assert {link.flags for link in links} == {1, 9, 17, 32}
    assert [link.needed_jump[2] > 340 for link in links if link.needed_jump] == [True]
    places = [item.location for item in large.items]
    assert max(math.dist(a, b) for a, b in itertools.combinations(places, 2) if large.space.clear(a, b)) > 4000
    assert {item.key for level in (flat, stacked, large) for item in level.items} >= {*WEAPONS} - {*STARTING_WEAPONS}


def test_the_example_in_the_manual_loads(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "maps.md").read_text(encoding="utf-8")
    (path := tmp_path / "example.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.S)[1])
    assert [item.key for item in load_map(path).items] == ["flak_cannon"]
    level = load_map(Path(__file__).parents[2] / "examples" / "terrace.yaml")
    assert (len(level.movers), len(level.pads), len(level.teleporters), len(level.bases)) == (2, 1, 1, 2)


def test_a_winding_corridor_barely_wider_than_a_body_is_linked():
    rooms = """rooms:
      - {x: [0, 900], y: [0, 60], z: [0, 100]}
      - {x: [840, 900], y: [0, 300], z: [0, 100]}
      - {x: [0, 900], y: [240, 300], z: [0, 100]}
"""
    level = sketch("items: {shield: [[30, 270]]}", rooms, "[[30, 30]]")
    assert level.graph.distances(level.starts[0].id)[level.items[0].point] == pytest.approx(1920, rel=0.1)


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.upper().encode(),
        f"---\n# mine\n\n{PLAIN}blocks:\n".encode(),
        PLAIN.replace("[-1000, 1000]", "[1e3, -1000.0]").encode(),
    ],
)
def test_a_file_as_people_save_it(tmp_path, data):
    (path := tmp_path / "My map.YML").write_bytes(data)
    level = load_map(path)
    assert (level.name, level.items[0].key, level.items[0].location) == ("My_map", "flak_cannon", (500, 500, 32))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("block: []", "line 4: the map: unknown key `block`; did you mean `blocks`?"),
        ("items:\n  flak: [[0, 0]]", "line 5: items: unknown key `flak`"),
        ("items:\n  shield: [[0, 0]]\n  shield: [[99, 0]]", "line 6: items: `shield` is given twice"),
        ("items:\n  shield: [0, 0]", "line 5: items.shield: must be written [x, y]"),
        ("items:\n  shield: [[990, 0]]", "line 5: items.shield: no floor here"),
        ("points: [[0, .nan]]", "line 4: points: '.nan' is not a number"),
        ("blocks: [{x: [0, 9], y: [0, 9]}]", "line 4: blocks: `z` is missing"),
        ("blocks: [{x: [0, 0], y: [0, 9], z: [0, 9]}]", "line 4: blocks.x: its two ends"),
        ("blocks: [{x: [0, 500], y: [0, 500], z: [200, 220]}]\npoints: [[99, 99]]", "floors at heights 220 and 0"),
        ("blocks: [{x: [0, 500], y: [0, 500], z: [0, 220]}]\npoints: [[99, 99]]", "line 5: points: this place cannot"),
        ("ramps: [{x: [0, 99], y: [0, 99], z: [0, 200], rises: +x}]", "line 4: ramps: too steep"),
        (
            "ramps:\n- {x: [0, 99], y: [0, 99], z: [0, 50], rises: +x}\n- {x: [0, 9], y: [0, 9], z: [0, 9], rises: -y}",
            "line 6: ramps: overlaps a ramp",
        ),
        ("lifts: [{x: [0, 200], y: [0, 200], z: [0, 300]}]", "line 4: lifts: no floor at height 300"),
        ("lifts: [{x: [0, 200], y: [0, 200], z: [0, 300], rests: top}]", "line 4: lifts: nobody could ride up"),
        ("lifts: [{x: [0, 200], y: [0, 200], z: [0, 300], called: maybe}]", "line 4: lifts.called: use one of true"),
        ("lifts: [{x: [0, 200], y: [0, 200], z: [0, 300], centre_above: -5}]", "lifts.centre_above: must be from 0"),
        ("jumps: [{from: [0, 300], to: [0, 500], fault: impossible}]", "line 4: jumps: an impossible jump must rise"),
        ("kill_zones: [{x: [200, 400], y: [0, 200], z: [0, 9]}]\npoints: [[300, 99]]", "line 5: points: this place is"),
        ("doors: [{x: [960, 990], y: [0, 200], z: [0, 200]}]", "line 4: doors: a door needs open floor"),
        ("jumps: [{from: [0, 0], to: [900, 0]}]", "line 4: jumps: too far"),
        ("teleporters: [{from: [0, 0], to: [50, 0]}]", "line 4: teleporters.to: this place lies within"),
        (
            "blocks: [{x: [0, 50], y: [-99, 99], z: [0, 600]}]\njump_pads: [{from: [-300, 0], to: [300, 0]}]",
            "line 5: jump_pads: the throw meets a wall",
        ),
        ("name: a}b", "line 4: name: use up to 64 letters"),
        ("points:\n\t- [0, 0]", "line 5: not valid YAML"),
        ("points:\n\xa0\xa0- [0, 0]", "line 5: a no-break space"),
        ("points:\xa0[[0, 0]]", "line 4: a no-break space"),
        ("points:\n" + "- " * 1000, "nested too deeply"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_is_named_with_its_key_and_line(text, message):
    with pytest.raises(MapError, match=re.escape(message)):
        sketch(text)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"version: 4\nportals: []", "upgrade MemBot"),
        (b"version:\nportals: []", "write `version: 3`"),
        (b"# \xe9\n" + PLAIN.encode(), "save it as UTF-8"),
        (b"#" * 500_001, "larger than 500,000 bytes"),
    ],
    ids=["empty", "newer", "no version", "latin-1", "large"],
)
def test_a_bad_file_is_named(tmp_path, data, message):
    (path := tmp_path / "bad.yaml").write_bytes(data)
    with pytest.raises(MapError, match=f"bad.yaml.*{message}"):
        load_map(path)


def test_a_missing_map_says_what_there_is(tmp_path):
    with pytest.raises(MapError, match="use DM-Courtyard"):
        load_map("DM-Deck17")
    with pytest.raises(MapError, match="cannot read"):
        load_map(tmp_path / "absent.navmesh")


def test_a_leading_tilde_that_names_no_user_is_part_of_the_file_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(MapError, match="cannot read the map"):
        load_map("~draft.yaml")
    (tmp_path / "~draft.yaml").write_text(
        "version: 3\nname: DM-Draft\nrooms: [{x: [0, 600], y: [0, 600], z: [0, 300]}]\nstarts: [[100, 100]]\n"
    )
    assert load_map("~draft.yaml").name == "DM-Draft"
