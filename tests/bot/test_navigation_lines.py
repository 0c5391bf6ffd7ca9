"""The navigator on lines written from the protocol's description, and not by our arena."""

import copy
import pickle
import random

import pytest

from bot.navigation.lanes import Lanes
from bot.navigation.legs import leg_of
from gamebots_client import messages as m
from mapdata.graph import Link, NavGraph, Point
from tests.support.navigation_lines import Wire, heading, nav

EXIT = "{LiftExit True} {Mover DM-X.Mover0} {LiftJumpExit False} {NoDoubleJump False}"
CENTRE = "{LiftCenter True} {Mover DM-X.Mover0} {LiftOffset 0.00,0.00,60.00}"
SHAFT = [
    *nav("PathNode0", "-600.00,0.00,44.00", "", ("LiftExit0", 1)),
    *nav("LiftExit0", "-200.00,0.00,44.00", EXIT, ("PathNode0", 1), ("LiftCenter0", 32)),
    *nav("LiftCenter0", "0.00,0.00,50.00", CENTRE, ("LiftExit0", 32), ("LiftExit1", 32)),
    *nav("LiftExit1", "200.00,0.00,644.00", EXIT, ("PathNode1", 1), ("LiftCenter0", 32)),
    *nav("PathNode1", "600.00,0.00,644.00", "", ("LiftExit1", 1)),
]
BOTTOM, TOP = (-600.0, 0.0, 44.0), (600.0, 0.0, 644.0)


def centre_at(z):
    return f"NAV {{Id DM-X.LiftCenter0}} {{Location 0.00,0.00,{z}.00}} {{Visible True}}"


def mover_at(z):
    return f"MOV {{Id DM-X.Mover0}} {{Location 0.00,0.00,{z - 60}.00}} {{Visible True}} {{IsMoving False}}"


@pytest.mark.parametrize("lift_at", [centre_at, mover_at])
def test_it_waits_for_a_lift_rides_it_and_steps_off_at_the_top(lift_at):
    wire = Wire(SHAFT)
    assert heading(wire.tick("-600,0,44", TOP)) == -200
    for z in (650, 650, 650, 650, 650, 650, 500, 300, 150):
        assert heading(wire.tick("-200,0,44", TOP, lift_at(z))) == -200
    assert heading(wire.tick("-200,0,44", TOP, lift_at(50))) == 0
    for z in (44, 200, 400, 560):
        assert heading(wire.tick(f"-10,0,{z}", TOP, lift_at(z + 6))) == 0
    assert heading(wire.tick("-10,0,644", TOP, lift_at(650))) == 200
    assert heading(wire.tick("190,0,644", TOP, lift_at(650))) == 600


@pytest.mark.parametrize("seen", [[centre_at(50)], []])
def test_it_does_not_jump_down_the_shaft_however_long_it_waits(seen):
    wire, failed = Wire(SHAFT), False
    for _ in range(200):
        assert heading(wire.tick("200,0,644", BOTTOM, *seen)) >= 200
        failed |= wire.navigator.failed
    assert failed


def test_it_boards_a_lift_that_has_come_to_the_top():
    assert heading(Wire(SHAFT).tick("200,0,644", BOTTOM, centre_at(650))) == 0


def test_a_new_goal_does_not_make_it_leave_a_moving_lift():
    wire = Wire(SHAFT)
    wire.tick("-200,0,44", TOP, centre_at(50))
    wire.tick("-10,0,60", TOP, centre_at(66))
    assert heading(wire.tick("-10,0,300", BOTTOM, centre_at(306))) == 0


def gap(flags, *keys):
    return [
        *nav("PathNode0", "0.00,0.00,44.00", "", ("JumpSpot0", flags, *keys)),
        *nav("JumpSpot0", "450.00,0.00,84.00", "{JumpSpot True}"),
    ]


def test_a_link_with_a_needed_jump_but_no_jump_flag_gets_a_double_jump_after_a_run_up():
    wire, goal = Wire(gap(256, "{ForceDoubleJump False} {NeededJump 440.00,0.00,563.00}")), (450.0, 0.0, 84.0)
    wire.navigator.steer(m.Update((0.0, 0.0, 44.0)))
    assert heading(wire.tick("0,0,44", goal)) == 450
    assert wire.navigator.steer(wire.feed("UPD {Loc 5.00,0.00,44.00} {Rot 0,0,0} {Vel 102.00,0.00,0.00}")) == []
    (jump,) = wire.navigator.steer(wire.feed("UPD {Loc 31.00,0.00,44.00} {Rot 0,0,0} {Vel 330.00,0.00,0.00}"))
    assert jump.double_jump
    assert 340 < jump.force <= 755


def test_a_translocator_link_is_no_way():
    wire = Wire(gap(8, "{OnlyTranslocator True}"))
    assert heading(wire.tick("0,0,44", (450.0, 0.0, 84.0))) == 0
    assert wire.navigator.failed


def test_a_move_under_way_is_not_sent_again_at_every_batch():
    wire = Wire(SHAFT)
    sent = [len(wire.tick(f"{x},0,44", BOTTOM, velocity="-440,0,0")) for x in (-250, -360, -470)]
    assert sent == [1, 0, 0]


def test_it_finds_a_way_across_five_thousand_points():
    def node(i, j):
        around = [(a, b) for a, b in ((i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)) if 0 <= a < 71 and 0 <= b < 71]
        return nav(f"N{i}_{j}", f"{i * 300},{j * 300},44", "", *((f"N{a}_{b}", 1) for a, b in around))

    wire = Wire([line for i in range(71) for j in range(71) for line in node(i, j)])
    assert heading(wire.tick("0,0,44", (21000.0, 0.0, 44.0))) == 600
    assert wire.navigator.distances()["DM-X.N70_70"] == 42000


def test_the_closest_lane_agrees_with_brute_force():
    rng = random.Random(0)

    def anywhere():
        return rng.uniform(-900, 900), rng.uniform(-900, 900), 0.0

    points = [Point(str(number), anywhere()) for number in range(10)]
    links = [Link(a.id, b.id) for a in points for b in rng.sample([b for b in points if b is not a], 3)]
    graph = NavGraph(points, links)
    lanes = Lanes(graph)
    for spot in (anywhere() for _ in range(500)):
        assert lanes.place(spot).gap == pytest.approx(min(leg_of(graph, link).gap(spot) for link in links))


@pytest.mark.parametrize(
    "change",
    [
        lambda graph: graph.points.popitem(),
        lambda graph: graph.points.clear(),
        lambda graph: graph.points.update({"DM-X.A": None}),
        lambda graph: setattr(graph, "points", {}),
        lambda graph: setattr(graph.points["DM-X.A"], "location", (9, 9, 9)),
        lambda graph: graph.links_from("DM-X.A").clear(),
        lambda graph: graph.distances("DM-X.A").pop("DM-X.B"),
    ],
)
def test_a_bot_cannot_change_the_graph_that_others_share(change):
    points = [*nav("A", "0,0,44", "", ("B", 1)), *nav("B", "900,0,44", "", ("A", 1))]
    graph = Wire(points).navigator.graph
    with pytest.raises((TypeError, AttributeError)):
        change(graph)
    graph.path("DM-X.A", "DM-X.B").clear()
    copy.copy(graph.points).clear()
    Wire(points).navigator.distances((0, 0, 44)).clear()
    later = Wire(points).navigator
    assert later.distances((0, 0, 44)) == {"DM-X.A": 0, "DM-X.B": 900}
    assert len(later.graph.path("DM-X.A", "DM-X.B")) == 1
    assert pickle.loads(pickle.dumps(later.graph)).points == dict(graph.points) == graph.points.copy()
