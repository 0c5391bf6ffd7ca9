import math
import random

import pytest

from arena.world.physics import Physics
from mapdata import BUNDLED, load_map
from tests.support.sketches import sketch

STEP = 0.05
EAST, STILL = (1.0, 0.0), (0.0, 0.0)


def place(text="", at=(-500, 0, 44)):
    physics = Physics(sketch(text))
    return physics, physics.spawn(at)


def block(height, x="[0, 1000]", bottom=0):
    return f"blocks: [{{x: {x}, y: [-400, 400], z: [{bottom}, {height}]}}]\n"


def run(physics, body, direction, seconds):
    """The contacts on the way."""
    contacts = []
    for _ in range(round(seconds / STEP)):
        physics.advance(STEP, [body])
        contacts.append(physics.move(body, *direction, STEP))
    return [contact for contact in contacts if contact]


def flight(physics, body):
    """Seconds in the air, and the greatest gain in height."""
    heights = [body.location[2]]
    while not body.on_ground:
        physics.move(body, *STILL, STEP)
        heights.append(body.location[2])
    return (len(heights) - 1) * STEP, max(heights) - heights[0]


def test_a_body_gains_speed_keeps_it_and_stops():
    physics, body = place()
    run(physics, body, EAST, 0.1)
    assert body.velocity[0] == pytest.approx(204.8)
    run(physics, body, EAST, 0.5)
    assert body.velocity == pytest.approx((440, 0, 0))
    run(physics, body, STILL, 0.4)
    assert body.velocity == (0, 0, 0)
    body.walking = True
    run(physics, body, EAST, 0.5)
    assert body.velocity[0] == pytest.approx(176)


@pytest.mark.parametrize("step", [0.05, 0.01])
def test_a_running_body_coasts_as_far_as_people_do_in_the_game_whatever_the_step(step):
    physics, body = place()
    run(physics, body, EAST, 0.5)
    released_at = body.location[0]
    while any(body.velocity):
        physics.move(body, *STILL, step)
    assert body.location[0] - released_at == pytest.approx(26.6, abs=0.5)


def test_jumps_and_dodges_match_the_games_arithmetic():
    physics, body = place()
    body.jump()
    assert flight(physics, body) == pytest.approx((0.72, 61), rel=0.05)
    body.dodge(*EAST)
    flight(physics, body)
    assert body.location[0] + 500 == pytest.approx(292, rel=0.03)


def test_air_control_is_weak():
    physics, body = place()
    body.jump()
    run(physics, body, EAST, 0.2)
    assert body.velocity[0] == pytest.approx(2048 * 0.35 * 0.2)


def test_a_level_push_lifts_a_standing_body():
    _, body = place()
    body.push((600, 0, 0))
    assert (body.velocity, body.on_ground) == ((600, 0, 240), False)


@pytest.mark.parametrize(("height", "climbed"), [(35, True), (36, False)])
def test_step_height(height, climbed):
    physics, body = place(block(height))
    run(physics, body, EAST, 2)
    assert body.location[2] == 44 + height * climbed


def test_a_body_slides_along_a_wall_at_arms_length():
    physics, body = place(block(600), at=(-100, -300, 44))
    contacts = run(physics, body, (0.6, 0.8), 1.5)
    assert contacts[0].wall == (-1, 0, 0)
    assert body.location[0] == pytest.approx(-25, abs=0.1)
    assert body.location[1] > 100


def test_a_ceiling_cuts_a_jump_short():
    physics, body = place(block(200, bottom=108), at=(500, 0, 44))
    body.jump()
    assert flight(physics, body)[1] == 20


def test_a_runner_falls_off_a_ledge_and_a_walker_stops():
    for walking in (False, True):
        physics, body = place(block(400, x="[-600, -400]"), at=(-500, 0, 444))
        body.walking = walking
        contacts = run(physics, body, EAST, 2)
        assert contacts[0].ledge
        assert body.location[2] == (444 if walking else 44)
        if not walking:
            assert contacts[1].landed == pytest.approx(math.sqrt(2 * 950 * 400), rel=0.05)


def test_a_ramp_is_run_up_and_down_without_leaving_the_ground():
    physics, body = place(block(200) + "ramps: [{x: [-300, 0], y: [-99, 99], z: [0, 200], rises: +x}]")
    assert run(physics, body, EAST, 2) == []
    assert body.location[2] == 244
    assert run(physics, body, (-1, 0), 2.5) == []
    assert body.location[2] == 44


def test_a_lift_carries_its_rider_and_goes_back():
    physics, body = place(block(320) + "lifts: [{x: [-200, 0], y: [-100, 100], z: [0, 320]}]", at=(-100, 0, 44))
    assert physics.clear((-100, -300, 99), (-100, 300, 99))
    run(physics, body, STILL, 1.2)
    assert body.location[2] == 364
    assert not physics.clear((-100, -300, 99), (-100, 300, 99))
    run(physics, body, EAST, 1)
    run(physics, body, STILL, 2)
    assert (body.location[2], physics.movers[0].top) == (364, 0)


def test_a_door_hides_opens_and_shuts():
    physics, body = place("doors: [{x: [0, 30], y: [-100, 100], z: [0, 200]}]")
    sight = (-300, 0, 80), (300, 0, 80)
    assert not physics.clear(*sight)
    run(physics, body, EAST, 2.5)
    assert body.location[0] > 400
    assert physics.clear(*sight)
    run(physics, body, STILL, 3)
    assert not physics.clear(*sight)


def test_a_pad_throws_and_a_teleporter_moves():
    physics, body = place(block(300) + "jump_pads: [{from: [-500, 0], to: [300, 0]}]")
    assert physics.move(body, *EAST, STEP).launched
    flight(physics, body)
    assert math.dist(body.location, (300, 0, 344)) < 40
    physics, body = place("teleporters: [{from: [-300, 0], to: [700, 700]}]")
    while not physics.move(body, *EAST, STEP):
        assert body.location[0] < -300
    assert body.location == (700, 700, 44)


def test_bodies_do_not_share_a_place():
    physics, one = place()
    other = physics.spawn(one.location)
    assert physics.separate([one, other]) == [(0, 1)]
    assert math.dist(one.location, other.location) == pytest.approx(50)


def test_reachable_and_spawn_know_of_walls():
    physics, body = place(block(600, x="[0, 100]"))
    assert physics.reachable(body, (-100, 0, 44))
    assert not physics.reachable(body, (500, 0, 44))
    assert physics.spawn((-10, 0, 44)) is None


@pytest.mark.parametrize("name", BUNDLED)
def test_no_buffeting_puts_a_body_in_a_wall(name):
    level, rng = load_map(name), random.Random(3)
    physics = Physics(level)
    for point in level.graph.points.values():
        body = physics.spawn(point.location) or physics.spawn(level.starts[0].location)
        for _ in range(6):
            angle = rng.choice([rng.uniform(0, math.tau), rng.randrange(8) * math.tau / 8])
            if rng.random() < 0.4:
                body.push(tuple(rng.uniform(-1200, 1200) for _ in range(3)))
            for _ in range(20):
                run(physics, body, (math.cos(angle), math.sin(angle)), STEP)
                x, y, z = body.location
                assert level.body_space.cell_at((x, y, z - 44.001))
                assert physics.clear((x, y, z - 43), (x, y, z + 38))


@pytest.mark.parametrize(("rising", "expected"), [(380, 780), (400, 600)])
def test_a_body_that_rises_fast_takes_half_of_an_upward_push(rising, expected):
    _, body = place()
    body.jump(rising)
    body.push((100, 0, 400))
    assert body.velocity == (100, 0, expected)
