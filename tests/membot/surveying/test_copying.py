import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.world.physics import Physics
from gamebots_client import messages as m
from mapdata import MapError, load_map
from mapdata.graph import SPECIAL, Kind, Link
from mapdata.level import TRIGGER_RADIUS
from membot.maps.contents import contents_of
from membot.maps.floors import floors
from membot.surveying.columns import column_of, crossed
from membot.surveying.copying import copy_of
from membot.surveying.flood import Flood
from membot.surveying.guessing import guess_map
from membot.surveying.outline import outline_of
from membot.surveying.sight import check_sight
from tests.support.sketches import sketch
from tests.support.surveyed_maps import caster, copied, export_of, hut, moon, works
from tests.support.tours import Tally, tour


@pytest.fixture(scope="module")
def copy():
    return copied(works()).level()


def test_a_copy_has_the_servers_names_and_places(copy):
    assert (copy.name, copy.items, copy.starts) == (works().name, works().items, works().starts)
    for name, point in works().graph.points.items():
        assert copy.graph.points[name].location == point.location
        assert {link.target for link in copy.graph.links_from(name)} == {
            link.target for link in works().graph.links_from(name)
        }


def test_its_machines_are_the_originals(copy):
    for ours, theirs in zip(copy.movers, works().movers, strict=True):
        assert (ours.id, ours.is_lift, ours.travel) == (theirs.id, theirs.is_lift, pytest.approx(theirs.travel, abs=45))
        assert math.dist(ours.location, theirs.location) < 50
    assert copy.pads[0].velocity == pytest.approx(works().pads[0].velocity, abs=0.1)
    for ours, theirs in zip(copy.teleporters, works().teleporters, strict=True):
        assert ours.location + ours.destination == pytest.approx(theirs.location + theirs.destination, abs=2)
    assert not Physics(copy).clear((1300, 420, 80), (1700, 420, 80))


def test_sight_agrees_and_a_wrong_copy_is_found_out(copy):
    assert check_sight(copy, caster(works())).agreement > 0.95
    assert check_sight(copy, lambda rays: [None] * len(rays)).agreement < 0.8


@pytest.mark.parametrize("guessed", [False, True])
def test_a_bot_reaches_every_item(copy, guessed):
    level = guess_map(outline_of(export_of(works()))).level() if guessed else copy
    contents = contents_of(level)
    assert contents.broken_links == contents.unreachable_items == ()
    tour(level, 0, tally := Tally())
    assert tally.reached == tally.items == 5


def test_a_void_kills_and_is_no_floor(copy):
    physics = Physics(copy)
    body = physics.spawn((700, 100, 44))
    for _ in range(60):
        physics.move(body, 0, 0, 0.05)
    assert physics.deadly(body.location)
    assert not any(physics.deadly(point.location) for point in copy.graph.points.values())
    assert min(cell.centre[2] for cell in floors(copy)) == pytest.approx(0, abs=15)


def test_a_pit_kills_only_if_no_jump_gets_out():
    def kills(depth):
        rooms = f"{{x: [0, 800], y: [0, 400], z: [0, 300]}}, {{x: [320, 480], y: [240, 400], z: [-{depth}, 0]}}"
        level = copied(sketch("", f"rooms: [{rooms}]\n", "[[100, 100], [700, 100]]")).level()
        return Physics(level).deadly((400, 320, 44 - depth))

    assert kills(300)
    assert not kills(100)


def test_a_thin_wall_stops_sight_and_bodies_and_a_railing_only_bodies():
    physics = Physics(copied(hut()).level())
    assert not physics.clear((300, 100, 82), (500, 100, 82))
    assert physics.clear((300, 400, 82), (500, 400, 82))
    railed = sketch(
        "blocks: [{x: [395, 405], y: [0, 320], z: [0, 64]}]",
        "rooms: [{x: [0, 800], y: [0, 480], z: [0, 300]}]\n",
        "[[100, 100], [700, 100]]",
    )
    physics = Physics(copied(railed).level())
    assert physics.clear((300, 100, 82), (500, 100, 82))
    assert not physics.reachable(physics.spawn((300, 100, 44)), (500, 100, 44))


def test_a_grate_carries_bodies_and_hides_nothing():
    hall = "rooms: [{x: [0, 800], y: [0, 200], z: [0, 300]}"
    starts = "[[100, 100], [700, 100]]"
    as_rays_see_it = sketch("", hall + ", {x: [320, 480], y: [0, 200], z: [-400, 0]}]\n", "[[100, 100]]")
    level = copied(sketch("", hall + "]\n", starts), caster(as_rays_see_it)).level()
    assert contents_of(level).broken_links == ()
    assert level.space.clear((400, 100, 82), (400, 100, -300))


@pytest.mark.parametrize("height", [50, 100, 130])
def test_a_ledge_that_a_link_jumps_keeps_its_shape(height):
    level = sketch(
        f"blocks: [{{x: [320, 600], y: [240, 520], z: [0, {height}]}}]\njumps: [{{from: [460, 100], to: [460, 380]}}]",
        "rooms: [{x: [0, 1000], y: [0, 800], z: [0, 400]}]\n",
        "[[100, 100]]",
    )
    space = copied(level).level().space
    tops = [space.floor_under((x, y, 300)) for x in range(340, 600, 40) for y in range(260, 520, 40)]
    assert tops == pytest.approx([height] * 49, abs=15)


def test_a_copy_has_the_maps_gravity_and_can_be_played_in_it(tmp_path):
    (path := tmp_path / "moon.survey").write_bytes(copied(moon()).encode())
    level = load_map(path)
    assert (level.gravity, level.pads[0].velocity) == (300, pytest.approx(moon().pads[0].velocity, abs=0.1))
    tour(level, 0, tally := Tally())
    assert (tally.reached, tally.deaths) == (3, 0)
    assert guess_map(outline_of(export_of(moon()))).gravity == 300


def test_a_lift_that_rests_at_the_top_comes_when_called():
    level = sketch(
        "blocks: [{x: [0, 280], y: [0, 400], z: [0, 300]}]\n"
        "lifts: [{x: [280, 480], y: [80, 320], z: [0, 300], rests: top, called: true}]\nitems: {shield: [[80, 80]]}",
        "rooms: [{x: [0, 800], y: [0, 400], z: [0, 600]}]\n",
        "[[720, 60]]",
    )
    copy = copied(level).level()
    assert copy.movers[0].travel == pytest.approx(-300)
    tour(copy, 0, tally := Tally())
    assert tally.reached == 1


def test_nobody_arrives_inside_a_teleporter_that_leads_back():
    outline = outline_of(export_of(hut()))
    one, other = (replace(start, id=f"T{n}", kind=Kind.TELEPORTER) for n, start in enumerate(hut().starts))
    outline.points.update(T0=one, T1=other)
    outline.links.extend([Link("T0", "T1", SPECIAL), Link("T1", "T0", SPECIAL)])
    there, back = copy_of(outline, Flood(outline, caster(hut())).run()).teleporters
    assert TRIGGER_RADIUS < math.dist(there.destination, back.location) < 2 * TRIGGER_RADIUS


def test_dropped_items_are_left_out_and_unknown_ones_noted():
    export = export_of(hut())
    export.items.append(m.Item("X.Dropped", (100, 300, 30), "XWeapons.MinigunPickup", dropped=True))
    export.items.append(m.Item("X.Redeemer", (200, 300, 30), "XWeapons.RedeemerPickup"))
    guessed = guess_map(outline_of(export))
    assert guessed.items == hut().items
    assert "lacks 1 item of XWeapons.RedeemerPickup" in guessed.notes[1]


def test_what_cannot_be_copied_is_refused():
    with pytest.raises(MapError, match="no floor"):
        copied(hut(), lambda rays: [None] * len(rays))
    export = export_of(hut())
    export.nav_points.append(m.NavPoint("X.Far", (30_000, 30_000, 0)))
    with pytest.raises(MapError, match="limit"):
        outline_of(export)
    export.nav_points.clear()
    with pytest.raises(MapError, match="bExportNavPoints"):
        outline_of(export)


places = st.tuples(*[st.floats(-500, 500)] * 3)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(places, places)
def test_a_line_crosses_columns_side_by_side(start, end):
    columns = crossed(start, end)
    assert (columns[0], columns[-1]) == (column_of(start), column_of(end))
    assert len(columns) == 1 + sum(abs(a - b) for a, b in zip(columns[0], columns[-1], strict=True))


def test_a_body_is_always_in_the_air(copy):
    for cell in copy.body_space.cells:
        x, y, floor = cell.centre
        assert copy.space.cell_at((x, y, floor + 44))
        assert copy.space.cell_at((x, y, cell.ceiling + 82))
