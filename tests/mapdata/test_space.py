"""Cells and portals, against plain tests of the boxes that they were made from."""

import random

import pytest

from mapdata.reading.boxes import Box, carve
from tests.support.sketches import sketch


def random_box(rng, least, most):
    x, y, z = (rng.randrange(0, 800, 20) for _ in range(3))
    dx, dy, dz = (rng.randrange(least, most, 20) for _ in range(3))
    return Box.level((x, x + dx), (y, y + dy), (z / 2, z / 2 + dz))


def random_level(seed):
    rng = random.Random(seed)
    rooms = [random_box(rng, 500, 900) for _ in range(3)]
    solids = [random_box(rng, 60, 300) for _ in range(6)]
    x, y, bottom, _ = random_box(rng, 200, 400)
    solids.append(Box(x, y, bottom, (0.5, 0.0, bottom - 0.5 * x[0])))
    x, y = (x[1], x[1] + 300), (y[0] + 60, y[1] + 60)
    solids.append(Box(x, y, bottom, (0.0, -0.4, bottom + 0.4 * y[1])))

    def holds(box, x, y, z):
        a, b, c = box.top
        return box.x[0] <= x <= box.x[1] and box.y[0] <= y <= box.y[1] and box.bottom <= z <= a * x + b * y + c

    def is_air(point):
        return any(holds(room, *point) for room in rooms) and not any(holds(solid, *point) for solid in solids)

    points = [(rng.uniform(0, 1500), rng.uniform(0, 1500), rng.uniform(0, 900)) for _ in range(400)]
    return *carve(rooms, solids, []), is_air, points


def along(start, end, share):
    return tuple(a + (b - a) * share for a, b in zip(start, end, strict=True))


@pytest.mark.parametrize("seed", range(8))
def test_a_trace_runs_through_air_and_stops_at_a_surface(seed):
    space, _, is_air, points = random_level(seed)
    assert [space.cell_at(point) is not None for point in points] == [is_air(point) for point in points]
    starts = [point for point in points if is_air(point)][:60]
    assert starts
    for start, end in zip(starts, points[::-1], strict=False):
        hit = space.trace(start, end)
        share = hit[0] if hit else 1.0
        assert all(is_air(along(start, end, share * step / 40)) for step in range(40))
        assert space.clear(end, start) == (hit is None)
        if hit:
            spot = along(start, end, share)
            assert not is_air([at - 0.05 * normal for at, normal in zip(spot, hit[1], strict=True)])


@pytest.mark.parametrize("seed", range(8))
def test_a_body_fits_just_where_its_box_does(seed):
    _, body_space, is_air, points = random_level(seed)
    for x, y, z in points:
        box = [(x + i, y + j, z + k) for i in (-25, 0, 25) for j in (-25, 0, 25) for k in (0, 44, 88)]
        if body_space.cell_at((x, y, z)):
            assert all(map(is_air, box))
        else:  # something must be near, though it may lie between the places tried above
            sides = [-25 + 50 * i / 6 for i in range(7)]
            assert not all(is_air((x + i, y + j, z + k)) for i in sides for j in sides for k in range(0, 89, 8))


def test_floors_stack_and_hide_each_other():
    space = sketch("blocks: [{x: [0, 1000], y: [0, 1000], z: [280, 300]}]").space
    assert space.floor_under((500, 500, 100)) == 0
    assert space.floor_under((500, 500, 400)) == 300
    assert space.floor_under((500, 500, 290)) is None
    assert space.trace((500, 500, 80), (500, 500, 480)) == (0.5, (0, 0, -1))
    assert space.clear((-500, 500, 80), (50, 500, 380))
