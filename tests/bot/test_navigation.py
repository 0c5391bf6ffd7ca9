"""The navigator with a body, in the arena."""

import math
import random
from dataclasses import replace
from itertools import pairwise

import pytest

from arena import Arena
from bot import Bot, Player
from gamebots_client import commands
from mapdata import BUNDLED, load_map
from mapdata.graph import FORCED, JUMP, Kind, Link, NavGraph
from tests.support.sketches import sketch
from tests.support.tours import Tally, tour


class Driven(Bot):
    def __init__(self, orders):
        super().__init__()
        self.orders, self.track, self.failed = orders, [], False

    def decide(self, tick):
        self.track.append(tick.location)
        orders = self.orders(tick)
        self.failed |= tick.navigator.failed
        return orders


def drive(level, orders, seconds, updates=True, start=None):
    if start:
        level = replace(level, starts=(replace(level.starts[0], location=start),))
    arena, bot = Arena(level), Driven(orders)
    player = Player(bot)
    arena.attach(lambda lines: player.receive([line for line in lines if updates or not line.startswith("UPD")]))
    while arena.time < seconds:
        arena.step()
    return bot


def go_to(goal):
    return lambda tick: tick.navigator.go_to(goal)


def arrived(bot, goal):
    return math.dist(bot.track[-1], goal) < 50


@pytest.mark.parametrize("updates", [True, False])
@pytest.mark.parametrize("name", BUNDLED)
def test_it_reaches_every_item(name, updates):
    tour(load_map(name), 0, tally := Tally(), updates)
    assert tally.reached == tally.items > 20
    assert tally.deaths == 0


LEDGE = "blocks: [{{x: [200, 1000], y: [-1000, 1000], z: [0, {}]}}]\n"
ONLY_WAYS = {
    "lift": LEDGE.format(320) + "lifts: [{x: [0, 200], y: [-100, 100], z: [0, 320]}]",
    "pad": LEDGE.format(320) + "jump_pads: [{from: [-200, 0], to: [400, 0]}]",
    "teleporter": LEDGE.format(320) + "teleporters: [{from: [-200, 0], to: [600, 0]}]",
    "low jump": LEDGE.format(40) + "jumps: [{from: [100, 0], to: [280, 0]}]",
    "high jump": LEDGE.format(130) + "jumps: [{from: [0, 0], to: [300, 0]}]",
    "long jump": """
blocks: [{x: [400, 1000], y: [-1000, 1000], z: [0, 200]}, {x: [-400, 0], y: [-200, 200], z: [0, 200]}]
ramps: [{x: [-800, -400], y: [-200, 200], z: [0, 200], rises: +x}]
jumps: [{from: [-90, 0], to: [460, 0]}]""",
    "door": """
blocks: [{x: [0, 60], y: [-1000, -100], z: [0, 600]}, {x: [0, 60], y: [100, 1000], z: [0, 600]}]
doors: [{x: [10, 50], y: [-100, 100], z: [0, 600]}]""",
}


@pytest.mark.parametrize("updates", [True, False])
@pytest.mark.parametrize("way", ONLY_WAYS)
def test_it_takes_the_only_way_at_the_first_try(way, updates):
    level = sketch(ONLY_WAYS[way] + "\nitems: {shield: [[800, 800]]}")
    goal = level.items[0].location
    for start in ((-800, -800, 44), (-300, 700, 44), (-100, -500, 44)):
        bot = drive(level, go_to(goal), 11, updates, start)
        assert arrived(bot, goal)
        assert not bot.failed


def with_unknown(obstacle):
    """An obstacle that the exported graph knows nothing of."""
    items = "items: {shield: [[800, 0]]}\n"
    return replace(sketch(items, starts="[[-800, 0]]"), body_space=sketch(items + obstacle).body_space)


@pytest.mark.parametrize(("height", "seconds"), [(100, 7), (600, 25)], ids=["hops over", "goes round"])
def test_it_gets_past_a_blocked_link(height, seconds):
    level = with_unknown(f"blocks: [{{x: [-20, 20], y: [-300, 300], z: [0, {height}]}}]")
    assert arrived(drive(level, go_to(level.items[0].location), seconds), level.items[0].location)


def test_it_says_when_a_goal_is_walled_off():
    level = with_unknown("")
    assert drive(level, go_to((1400, 0, 44)), 12).failed


def test_it_finds_its_way_back_to_the_graph_from_behind_a_wall():
    level = sketch("blocks: [{x: [500, 540], y: [-350, 350], z: [0, 600]}]")
    west = [point for point in level.graph.points.values() if point.location[0] < 480]
    level = replace(level, graph=NavGraph(west, [link for p in west for link in level.graph.links_from(p.id)]))
    goal = level.starts[0].location
    assert arrived(drive(level, go_to(goal), 25, start=(620, 0, 44)), goal)


def test_with_no_graph_it_runs_straight_and_feels_its_way_round_a_pillar():
    level = replace(sketch("blocks: [{x: [-60, 60], y: [-60, 60], z: [0, 600]}]"), graph=NavGraph())
    assert arrived(drive(level, go_to((800, 0, 44)), 15, start=(-800, 0, 44)), (800, 0, 44))


def strafe(enemy, distance, seed=0):
    rng = random.Random(seed)
    turns = [rng.random() < 0.5 for _ in range(999)]
    return lambda tick: tick.navigator.strafe(enemy, distance, turns[int(tick.time / 0.75)], enemy)


@pytest.mark.parametrize("updates", [True, False])
@pytest.mark.parametrize("enemy", [(0, 0, 236), (700, 0, 236), (-1000, 100, 236)])
def test_strafing_keeps_to_a_causeway(enemy, updates):
    bot = drive(load_map("DM-Causeway"), strafe(enemy, 300), 30, updates, start=(-500, 0, 236))
    steps = list(pairwise(bot.track))
    assert max(here[2] - there[2] for here, there in steps) < 45  # a ramp, at the most
    assert sum(math.dist(*step) for step in steps) > 30 * 200


def test_strafing_circles_at_the_wished_distance():
    enemy = (0, 0, 44)
    track = drive(sketch(), lambda tick: tick.navigator.strafe(enemy, 600, True, enemy), 20).track[8:]
    assert all(350 < math.dist(here, enemy) < 850 for here in track)
    angles = [math.atan2(y, x) for x, y, _ in track]
    assert sum(math.remainder(b - a, math.tau) for a, b in pairwise(angles)) < -1.5 * math.tau


def test_strafing_closes_in_on_an_enemy_upstairs():
    level = load_map("DM-Foundry")
    enemy = next(p.location for p in level.graph.points.values() if p.kind is Kind.START and p.location[2] > 300)
    track = drive(level, strafe(enemy, 200), 15, start=(-1000, -840, 44)).track
    assert any(here[2] > 300 and math.dist(here, enemy) < 500 for here in track)


def dodging(otherwise, seed=0):
    """Dodges in any direction whenever the navigator allows it. Returns the orders, and the landings promised."""
    rng, promised = random.Random(seed), []

    def orders(tick):
        angle = rng.uniform(0, math.tau)
        direction = math.cos(angle), math.sin(angle), 0
        if landing := tick.navigator.dodge_landing(direction):
            promised.append(landing)
        return tick.navigator.dodge(direction) or otherwise(tick)

    return orders, promised


@pytest.mark.parametrize("updates", [True, False])
def test_dodges_land_where_promised_and_never_off_a_causeway(updates):
    orders, promised = dodging(strafe((0, 0, 236), 300))
    bot = drive(load_map("DM-Causeway"), orders, 40, updates, start=(-500, 0, 236))
    assert len(promised) > 12
    assert max(a[2] - b[2] for a, b in pairwise(bot.track)) < 45  # as much as it sinks on a ramp
    assert all(min(math.dist(here, landing) for here in bot.track) < 60 for landing in promised[:-1])


def test_travel_time_is_about_what_the_trip_takes():
    level = sketch("blocks: [{x: [0, 60], y: [-1000, 600], z: [0, 600]}]")
    start, goal, times = (-700, -730, 44), (650, -700, 44), []

    def orders(tick):
        times.append((tick.time, tick.navigator.travel_time(goal), tick.navigator.travel_time(goal, start)))
        return tick.navigator.go_to(goal)

    bot = drive(level, orders, 12, start=start)
    began, expected, _ = times[0]
    took = next(time for (time, *_), here in zip(times, bot.track, strict=True) if math.dist(here, goal) < 50) - began
    assert took == pytest.approx(expected, abs=0.6)
    assert took > 6
    assert times[-1][1:] == (pytest.approx(0, abs=0.4), pytest.approx(expected))


def test_dodging_all_the_way_over_a_chasm_it_never_falls_and_still_arrives():
    level, goal = load_map("DM-Chasm"), (0, -1000, 44)
    for seed in range(4):
        orders, promised = dodging(go_to(goal), seed)
        bot = drive(level, orders, 30, start=(0, 1000, 44))
        assert len(promised) > 5
        assert min(z for _, _, z in bot.track) > -20
        assert min(math.dist(here, goal) for here in bot.track) < 100


def test_it_picks_its_route_up_after_dodges_that_it_did_not_order():
    goal, rng = (800, 800, 44), random.Random(0)

    def orders(tick):
        dodge = [commands.Dodge((0, rng.choice((-1, 1)), 0))] if tick.time < 12 and tick.time % 1.5 < 0.25 else []
        return [*tick.navigator.go_to(goal), *dodge]

    bot = drive(sketch("blocks: [{x: [0, 60], y: [-600, 1000], z: [0, 600]}]"), orders, 18, start=(-800, 800, 44))
    assert arrived(bot, goal)
    assert not bot.failed


@pytest.mark.parametrize("updates", [True, False])
def test_it_dies_once_on_each_link_that_leads_into_a_void_and_then_goes_round(updates):
    """Two short cuts to the chasm's island look like walks, as a mapper's forced links can."""
    level = load_map("DM-Chasm")
    graph, island = level.graph, level.graph.nearest((0, 0, -16))
    false = [Link(graph.nearest(place).id, island.id, FORCED) for place in ((-700, 950, 44), (-800, 300, 44))]
    links = [link for point in graph.points for link in graph.links_from(point) if not link.flags & JUMP]
    level = replace(level, graph=NavGraph(graph.points.values(), links + false))
    bot = drive(level, go_to(island.location), 40, updates, start=(-1240, 1020, 44))
    falls = sum(here[2] > -150 >= there[2] for here, there in pairwise(bot.track))
    assert falls == 2
    assert arrived(bot, island.location)
