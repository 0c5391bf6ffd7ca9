import math

import pytest

from mapdata import load_map
from mapdata.reading import waypoints


def crowded(tmp_path, count, across):
    points = [[100 + 40 * (n % across), 100 + 40 * (n // across)] for n in range(count)]
    room = f"{{x: [0, {200 + 40 * across}], y: [0, {240 + 40 * (count // across)}], z: [0, 400]}}"
    (path := tmp_path / "crowd.yaml").write_text(f"version: 1\nrooms: [{room}]\nstarts: [[50, 50]]\npoints: {points}\n")
    return load_map(path)


@pytest.mark.parametrize("across", [44, 2], ids=["square", "corridor"])
def test_a_crowd_takes_a_few_steps_a_point(tmp_path, monkeypatch, across):
    steps = []
    for name in ("walk", "heappop"):
        real = getattr(waypoints, name)
        monkeypatch.setattr(waypoints, name, lambda *a, real=real, **k: steps.append(1) or real(*a, **k))
    assert len(crowded(tmp_path, 2000, across).graph) > 2000
    assert len(steps) < 60 * 2000


def test_paths_through_a_crowd_are_nearly_straight(tmp_path):
    level = crowded(tmp_path, 400, 20)
    start = level.starts[0]
    for name, cost in level.graph.distances(start.id).items():
        assert cost <= 1.3 * math.dist(start.location, level.graph.points[name].location) + 250
