import pytest

from mapdata import MapError, load_map

# A floor, a ramp up from its east end, and a deck that turns back over it; then a wider, lone roof.
HAIRPIN = """\
v 0 0 0
v 0 600 0
v 1.5e+003 600 0
v 1500 0 0
v 2500 600 300
v 2500 0 300
v 3000 600 300
v 3000 0 300
v 2500 1200 300
v 3000 1200 300
v 2500 700 300
v 0 1200 300
v 0 700 300
v 1000 700 300
v 0 0 300
v 1000 0 300
v 0 0 2000
v 0 9000 2000
v 9000 0 2000
p 0 1 2 3
p 3 2 4 5
p 5 4 6 7
p 4 10 8 9 6
p 12 11 8 10 13
p 14 12 13 15
p 16 17 18
"""


@pytest.fixture
def hairpin(tmp_path):
    (path := tmp_path / "DM-Hairpin.navmesh").write_text(HAIRPIN)
    return path


def test_sight_follows_the_mesh_and_does_not_pass_through_floors(hairpin):
    space = load_map(hairpin).space
    assert space.clear((100, 300, 82), (2000, 300, 232))
    assert not space.clear((500, 300, 82), (500, 300, 382))
    assert not space.clear((500, 300, 382), (500, 300, 82))
    assert not space.clear((1800, 300, 200), (1800, 900, 382))
    assert space.floor_under((500, 300, 400)) == pytest.approx(300)
    assert space.floor_under((500, 300, 2044)) is None


def test_the_seed_places_the_items(hairpin, tmp_path):
    (copy := tmp_path / "DM-Hairpin.NAVMESH").write_bytes(
        f"# mine\n\n{HAIRPIN}".replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert load_map(hairpin, 1).items == load_map(copy, 1).items != load_map(hairpin, 2).items


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("v 0,5 0 0\n", "line 1: expected"),
        ("v 0 0 nan\n", "line 1: expected"),
        ("v 0 0 0\nv 9 0 0\np 0 1 2\n", "line 3: expected"),
        ("v 0 0 0\nv 9 0 0\nv 0 9 0\np 0 1 -1\n", "line 4: expected"),
        ("v 0 0 0\n", "no polygons"),
    ],
)
def test_a_broken_mesh_is_refused(tmp_path, text, message):
    (path := tmp_path / "bad.navmesh").write_text(text)
    with pytest.raises(MapError, match=message):
        load_map(path)


def mesh_of(tmp_path, *floors):
    """Each floor is a function from a column and a row to a vertex, and the squares that it has."""
    numbers, polygons = {}, []
    for vertex, squares in floors:
        for i, j in squares:
            corners = [vertex(*corner) for corner in ((i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j))]
            polygons.append("p " + " ".join(str(numbers.setdefault(corner, len(numbers))) for corner in corners))
    (path := tmp_path / "DM-Mesh.navmesh").write_text(
        "\n".join([*(f"v {x} {y} {z}" for x, y, z in numbers), *polygons])
    )
    return path


def squares(side):
    return [(i, j) for i in range(side) for j in range(side)]


RING = (lambda i, j: (200 * i, 200 * j, 20 * i), [(i, j) for i, j in squares(8) if not (1 < i < 6 and 1 < j < 6)])


@pytest.mark.parametrize("height", [-900, 900])
def test_the_ground_or_roof_outside_the_walls_is_not_the_floor(tmp_path, height):
    outside = (lambda i, j: (600 * i - 2500, 600 * j - 2500, height), squares(12))
    level = load_map(mesh_of(tmp_path, outside, RING))
    assert all(0 < point.location[2] < 250 for point in level.graph.points.values())
    assert "25% of its mesh's polygons and 4% of its area" in level.notes[0]


def test_a_level_hall_is_preferred_to_the_crate_in_it(tmp_path):
    hall = (lambda i, j: (600 * i, 600 * j, 0), squares(4))
    crate = (lambda i, j: (900 + 100 * i, 900 + 100 * j, 120), squares(2))
    assert {point.location[2] for point in load_map(mesh_of(tmp_path, hall, crate)).starts} == {44}


def test_the_graph_covers_the_floor(tmp_path, hairpin):
    for level in load_map(hairpin), load_map(mesh_of(tmp_path, RING)):
        assert len(level.items) >= 25
        for cell in level.space.cells:
            x, y, z = cell.centre
            assert any(level.space.clear((x, y, z + 60), p.location) for p in level.graph.near((x, y, z + 44), 12))
