import math
import random
import subprocess
import sys

import pytest

from mapdata.graph import Kind, Link, NavGraph, Point

A, B, C = Point("a", (0, 0, 0)), Point("b", (500, 0, 0)), Point("c", (250, 400, 0))


def targets(path):
    return [link.target for link in path]


def test_links_are_one_way():
    graph = NavGraph([A, B], [Link("a", "b")])
    assert targets(graph.path("a", "b")) == ["b"]
    assert graph.path("b", "a") is None
    assert graph.path("a", "a") == []
    assert graph.path("nowhere", "a") is None


@pytest.mark.parametrize(
    "link",
    [
        *(Link("a", "b", 1 | flag) for flag in (2, 4, 64, 128, 512)),
        Link("a", "b", 256, needed_jump=(0, 0, 700)),
        Link("a", "b", only_translocator=True),
        Link("a", "b", radius=20),
        Link("a", "b", half_height=30),
        Link("a", "unsent"),
    ],
)
def test_unusable_links_are_dropped(link):
    assert NavGraph([A, B], [link]).links_from("a") == ()


def test_a_forced_link_with_a_possible_jump_is_kept_but_a_lift_jump_exit_is_not():
    high = Point("high", (0, 0, 900), Kind.LIFT_EXIT, lift_jump_exit=True)
    graph = NavGraph([A, B, high], [Link("a", "b", 256, needed_jump=(0, 0, 563)), Link("a", "high", 32)])
    assert targets(graph.links_from("a")) == ["b"]


def test_an_avoided_link_is_gone_round_and_is_not_forgotten():
    direct = Link("a", "b")
    graph = NavGraph([A, B, C], [direct, Link("a", "c"), Link("c", "b")])
    assert targets(graph.path("a", "b", {direct})) == ["c", "b"]
    assert targets(graph.path("a", "b")) == ["b"]


def test_a_lift_is_the_way_up_and_the_stairs_the_way_down():
    points = [
        Point("low", (0, 0, 0), Kind.LIFT_EXIT),
        Point("lift", (200, 0, 0), Kind.LIFT_CENTRE),
        Point("high", (400, 0, 400), Kind.LIFT_EXIT),
        Point("stairs", (200, 2000, 200)),
    ]
    pairs = [("low", "lift", 32), ("lift", "high", 32), ("low", "stairs", 1), ("stairs", "high", 1)]
    graph = NavGraph(points, [link for a, b, flags in pairs for link in (Link(a, b, flags), Link(b, a, flags))])
    assert targets(graph.path("low", "high")) == ["lift", "high"]
    assert targets(graph.path("high", "low")) == ["stairs", "low"]


def test_nearest_and_distances_agree_with_brute_force():
    rng = random.Random(1)

    def anywhere(size):
        return rng.uniform(-size, size), rng.uniform(-size, size), 0.0

    points = [Point(str(i), anywhere(3000)) for i in range(60)]
    pairs = [rng.sample(points, 2) for _ in range(200)]
    graph = NavGraph(points, [Link(a.id, b.id) for a, b in pairs])
    for spot in (anywhere(8000) for _ in range(200)):
        assert graph.nearest(spot) == min(points, key=lambda point: math.dist(point.location, spot))
    costs = {"0": 0.0}
    for a, b in pairs * 60:
        if a.id in costs:
            costs[b.id] = min(costs.get(b.id, math.inf), costs[a.id] + math.dist(a.location, b.location))
    assert graph.distances("0") == pytest.approx(costs)
    assert NavGraph().nearest((0, 0, 0)) is None


def test_a_bot_does_not_load_the_readers():
    code = "import sys, mapdata.graph, mapdata.catalogue; print({'yaml', 'numpy', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
