from pathlib import Path

import pytest

from mapdata import MapError, load_map

SHARED = Path(__file__).parents[3] / "shared" / "game" / "navmesh"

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


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs Pogamut's .navmesh files")
def test_the_graph_covers_a_real_floor():
    for path in SHARED.glob("*.navmesh"):
        level = load_map(path)
        assert len(level.items) >= 25
        for cell in level.space.cells:
            x, y, z = cell.centre
            assert any(level.space.clear((x, y, z + 60), p.location) for p in level.graph.near((x, y, z + 44), 12))
