"""Pits, and the navmesh that is written of a map's floors."""

import math
from collections import Counter
from dataclasses import replace

import pytest

import membot
from mapdata import load_map
from mapdata.reading.navmesh import _parse, _parts
from mapdata.space import Cell, Space, signed_area
from membot.maps.contents import contents_of
from membot.maps.navmesh import navmesh_of
from tests.support.recorded_matches import run
from tests.support.sketches import sketch
from tests.support.surveyed_maps import copied, works

HALL = "rooms:\n  - {x: [-1000, 1000], y: [-1000, 1000], z: [0, 900]}\n"
RAMP = "ramps: [{x: [100, 400], y: [0, 150], z: [-300, 0], rises: +x}]"
LAVA = "kill_zones: [{x: [0, 400], y: [0, 400], z: [-300, -200]}]"
ISLAND = """
blocks: [{x: [350, 650], y: [-1000, 1000], z: [-900, -300]}]
kill_zones: [{x: [0, 1000], y: [-1000, 1000], z: [-900, -800]}]
"""


def with_hole(depth, text=""):
    return sketch(text, HALL + f"  - {{x: [0, 400], y: [0, 400], z: [{-depth}, 0]}}\n")


@pytest.mark.parametrize(
    ("depth", "text", "pits"), [(300, "", 1), (190, "", 1), (155, "", 0), (100, "", 0), (300, RAMP, 0), (300, LAVA, 0)]
)
def test_a_hole_is_a_pit_if_a_living_player_cannot_leave_it(depth, text, pits):
    contents = contents_of(with_hole(depth, text))
    assert [pit.location for pit in contents.pits] == [(200, 200, -depth)] * pits
    assert ("Pits with no way out: 1" in str(contents), "no floor is a trap" in str(contents)) == (pits, not pits)


def test_lower_gravity_gets_a_player_out():
    assert not contents_of(replace(with_hole(300), gravity=300)).pits


@pytest.mark.parametrize(("top", "pits"), [(-300, 1), (-20, 0)])
def test_an_island_that_only_a_jump_reaches_is_a_pit_unless_a_jump_leads_back(top, pits):
    level = sketch(ISLAND.replace("-300", str(top)), HALL + "  - {x: [0, 1000], y: [-1000, 1000], z: [-900, 0]}\n")
    assert [pit.location for pit in contents_of(level).pits] == [(500, 0, top)] * pits


def test_floors_that_machines_serve_are_no_pits():
    assert not contents_of(load_map("DM-Chasm")).pits
    assert [pit.location[2] for pit in contents_of(works()).pits] == [-900]  # the strip along its south wall


class Mesh:
    def __init__(self, level):
        self.text = navmesh_of(level, contents_of(level).reachable_cells)
        self.vertices, polygons = _parse(self.text)
        self._parts = {}
        for number, part in enumerate(_parts(polygons)):
            for polygon in part:
                corners = [self.vertices[index] for index in polygon]
                lowest = min(z for _, _, z in corners)
                self._parts[Cell([c[:2] for c in corners], (0, 0, lowest), max(z for _, _, z in corners) + 60)] = number
        self._space = Space(list(self._parts))

    def part_at(self, *location):
        return self._parts.get(self._space.cell_at(location, 20))


@pytest.mark.parametrize("make", [works, lambda: copied(works()).level(), lambda: load_map("DM-Chasm")])
def test_a_navmesh_has_pogamuts_form_and_lies_under_the_starts(make):
    level = make()
    mesh = Mesh(level)
    polygons = [tuple(map(int, line.split(" ")[1:])) for line in mesh.text.decode().splitlines() if line[0] == "p"]
    assert all(3 <= len(set(polygon)) == len(polygon) <= 6 for polygon in polygons)
    assert all(signed_area([mesh.vertices[index][:2] for index in polygon]) < 0 for polygon in polygons)
    assert max(Counter(edge for p in polygons for edge in zip(p, p[1:] + p[:1], strict=True)).values()) == 1
    assert {mesh.part_at(*start.location) for start in level.starts} == {mesh.part_at(*level.starts[0].location)} - {
        None
    }


@pytest.mark.parametrize(("text", "joined"), [("", False), (RAMP, True)])
def test_polygons_are_neighbours_along_a_ramp_and_not_over_a_cliff(text, joined):
    mesh = Mesh(with_hole(300, text))
    assert mesh.part_at(200, 300, -300) is not None
    assert (mesh.part_at(200, 300, -300) == mesh.part_at(-500, 0, 0)) == joined


def test_a_navmesh_crosses_steps_but_no_cliff_between_two_steps():
    steps = "".join(f"  - {{x: {x}, y: [0, 400], z: [0, {z}]}}\n" for x, z in [([0, 200], 30), ([200, 400], 60)])
    mesh = Mesh(sketch("blocks:\n" + steps))
    assert mesh.part_at(300, 200, 60) == mesh.part_at(-500, 0, 0) is not None
    assert mesh.part_at(410, 200, 60) is None


def test_a_navmesh_keeps_clear_of_ledges_and_kill_zones():
    mesh = Mesh(with_hole(300, "kill_zones: [{x: [-600, -400], y: [0, 200], z: [0, 10]}]"))
    assert [mesh.part_at(x, 100, 0) is None for x in (-700, -500, -40, -10)] == [False, True, False, True]


def test_the_command_writes_a_navmesh_that_is_a_map_and_never_replaces_its_map(tmp_path, capsys):
    first, second = tmp_path / "a.navmesh", tmp_path / "b.navmesh"
    assert run(capsys, "map", "courtyard", "--navmesh", first)[0] == 0
    membot.describe_map(first, navmesh=second)
    areas = [sum(cell.area for cell in load_map(each).body_space.cells) for each in ("courtyard", first, second)]
    assert all(math.isclose(area, areas[0]) for area in areas)
    assert "exists already" in run(capsys, "map", "courtyard", "--navmesh", first)[2]
    assert "the map itself" in run(capsys, "map", first, "--navmesh", first, "--overwrite")[2]
