"""Compare the movement of the arena's bodies with that of people in the real game.

    python -m scripts.studies.movement FOLDER

FOLDER is data/unreal/UT2/DATA of https://github.com/schrum2/MM-NEAT, or of its fork nbenko1/MM-NEAT. It holds traces
of people who toured the game's maps, with one row a frame. Only the traces that give velocity and acceleration are
read, since the acceleration shows which keys were held. Their file names are the players' names, so none is printed.

The same code measures those traces and a synthetic one, in which a person's keys make an arena body start, run,
coast, jump and double jump. Then each half second of a person's keys is given to an arena body on an open floor, and
the two end points are compared. People also ran into walls, which the traces do not show, so every figure is a median.

A double jump's height depends on when its key is pressed, so only those begun near the top of the first are measured.
"""

import argparse
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arena import STEP, Arena
from arena.play.person import Key, Person
from arena.world.physics import Body, Physics
from mapdata.body import HALF_HEIGHT
from mapdata.reading.yaml_map import read_yaml_map
from scripts.studies.common import table

CREDIT = (
    "The traces are part of MM-NEAT, copyright 2014 The University of Texas at Austin and 2016 Southwestern "
    "University, under the BSD 3-clause licence."
)
_COLUMNS = 13  # time; then location, rotation, velocity and acceleration, with three each
_LONGEST_FRAME = 0.1  # seconds; a longer gap ends a stretch of play
_FULL_SPEED = 435.0
_JUMP_SPEEDS = 280.0, 341.0  # upward, in the first frame of a jump
_AT_THE_TOP = 50.0  # a vertical speed within this costs a double jump at most 1.3 units of height
_SAME_HEIGHT = 3.0
_SAME_KEYS = 0.95  # two directions count as the same if their cosine is above this
_WINDOW = 0.5  # seconds of keys that are replayed at a time
_OPEN_FLOOR = b"{version: 1, rooms: [{x: [-1500, 1500], y: [-1500, 1500], z: [0, 4000]}], starts: [[0, 0]]}"
_STEPS_TO_THE_TOP = 7  # the arena's steps from the start of a jump to its top
_MID_AIR = 2000.0

Array = NDArray[np.float64]


class Trace:
    """A `Trace` is an unbroken stretch of one body's frames. A frame's keys are those that led to its velocity."""

    def __init__(self, rows: Array) -> None:
        self.time, self.location, self.velocity = rows[:, 0], rows[:, 1:4], rows[:, 7:10]
        self.speed = np.hypot(rows[:, 7], rows[:, 8])
        self.on_ground = rows[:, 9] == 0
        push = np.hypot(rows[:, 10], rows[:, 11])
        self.pressing = push > 0
        self.keys = rows[:, 10:12] / np.where(self.pressing, push, 1.0)[:, None]  # a unit vector, or zero


def read_traces(folder: Path) -> list[list[Trace]]:
    """Return the unbroken stretches of each file that has all the columns. A duplicate file counts once."""
    files = []
    for text in dict.fromkeys(path.read_text("latin-1") for path in sorted(folder.rglob("*.dat")) if _is_full(path)):
        rows = np.array([row for line in text.splitlines() if len(row := line.split()) == _COLUMNS], dtype=float)
        frames = np.diff(rows[:, 0])
        breaks = np.flatnonzero((frames < 0) | (frames > _LONGEST_FRAME)) + 1
        files.append([Trace(stretch) for stretch in np.split(rows, breaks)])
    return files


def _is_full(path: Path) -> bool:
    with path.open(encoding="latin-1") as file:
        words = file.readline().split()
    return len(words) == _COLUMNS and all(word.lstrip("-").replace(".", "", 1).isdecimal() for word in words)


def arena_rows() -> Array:
    """Return a synthetic trace in which an arena body starts, runs, coasts to a stop, jumps and double jumps."""
    arena, rows = Arena(_open_floor().level), list[list[float]]()
    connection = arena.connect()
    connection.human = True
    connection.receive(f"INIT {{Location 0,0,{HALF_HEIGHT}}} {{Rotation 0,0,0}}")
    assert connection.player and connection.player.pawn
    person, pawn = Person(arena.match, connection.player), connection.player.pawn

    def hold(steps: int, *keys: Key) -> None:
        for key in keys:
            person.press(key, arena.time)
        for _ in range(steps):
            person.act()
            arena.step()
            rows.append([arena.time, *pawn.body.location, 0, 0, 0, *pawn.body.velocity, *pawn.wish, 0])
        person.release_all()

    hold(2)
    hold(30, "forward")
    hold(20)
    hold(20, "jump")
    hold(_STEPS_TO_THE_TOP, "jump")
    hold(30, "jump")
    return np.array(rows)


def _open_floor() -> Physics:
    return Physics(read_yaml_map(_OPEN_FLOOR, "DM-Open"))


def _spawn(physics: Physics, height: float) -> Body:
    body = physics.spawn((0.0, 0.0, height))
    assert body is not None
    return body


def _intervals(holds: NDArray[np.bool_]) -> Iterator[tuple[int, int]]:
    """Yield the frame before and the frame after each series of frames in which `holds` is true."""
    changes = np.flatnonzero(np.diff(holds)) + 1
    return ((int(first) - 1, int(after)) for first, after in pairwise(changes) if holds[first])


def _slope(times: Array, values: Array) -> float:
    return float(np.polyfit(times, values, 1)[0])


def runs(trace: Trace) -> Iterator[tuple[float, ...]]:
    """Yield the median speed of each stretch of a second or more on the ground with keys held."""
    for before, after in _intervals(trace.on_ground & trace.pressing):
        if trace.time[after] - trace.time[before] >= 1:
            yield (float(np.median(trace.speed[before + 1 : after])),)


def starts(trace: Trace) -> Iterator[tuple[float, ...]]:
    """Yield the acceleration of each straight start from rest, and its seconds until full speed."""
    for before, after in _intervals(trace.on_ground & trace.pressing & (trace.speed < _FULL_SPEED)):
        from_rest = trace.speed[before] == 0 and trace.on_ground[before]
        straight = (trace.keys[before + 1 : after + 1] @ trace.keys[before + 1] > _SAME_KEYS).all()
        if from_rest and straight and trace.speed[after] >= _FULL_SPEED and np.ptp(trace.time[before:after]) > STEP:
            acceleration = _slope(trace.time[before:after], trace.speed[before:after])
            yield acceleration, trace.time[after] - trace.time[before]


def jumps(trace: Trace) -> Iterator[tuple[float, ...]]:
    """Yield the gravity, height and seconds of each plain jump that lands as high as it began."""
    for before, after in _intervals(~trace.on_ground):
        rising, heights = trace.velocity[before + 1 : after, 2], trace.location[before : after + 1, 2]
        plain = _JUMP_SPEEDS[0] < rising[0] < _JUMP_SPEEDS[1] and (np.diff(rising) < 0).all() and rising[-1] < 0
        if plain and abs(heights[-1] - heights[0]) < _SAME_HEIGHT:
            gravity = -_slope(trace.time[before + 1 : after], rising)
            yield gravity, heights.max() - heights[0], trace.time[after] - trace.time[before]


def double_jumps(trace: Trace) -> Iterator[tuple[float, ...]]:
    """Yield the height and seconds of each double jump that lands as high as it began.

    Only those count whose second jump began near the top of the first.
    """
    for before, after in _intervals(~trace.on_ground):
        rising, heights = trace.velocity[before + 1 : after, 2], trace.location[before : after + 1, 2]
        boosts = np.flatnonzero(np.diff(rising) > 0)
        if len(boosts) == 1 and _JUMP_SPEEDS[0] < rising[0] < _JUMP_SPEEDS[1] and rising[-1] < 0:
            timed = abs(rising[boosts[0]]) < _AT_THE_TOP and rising[boosts[0] + 1] > _JUMP_SPEEDS[0]
            if timed and abs(heights[-1] - heights[0]) < _SAME_HEIGHT:
                yield heights.max() - heights[0], trace.time[after] - trace.time[before]


def coasts(trace: Trace) -> Iterator[tuple[float, ...]]:
    """Yield the distance of each stop from full speed with no key held."""
    for before, after in _intervals(trace.on_ground & ~trace.pressing & (trace.speed > 0)):
        if trace.on_ground[before] and trace.speed[before] >= _FULL_SPEED and trace.speed[after] == 0:
            yield (math.dist(trace.location[before, :2], trace.location[after, :2]),)


def replay_errors(trace: Trace, physics: Physics, in_air: bool) -> Iterator[float]:
    """Give a person's keys to an arena body, and yield the distance between their end points after each window.

    Only windows that lie wholly in the air count if `in_air` is true, and otherwise only those wholly on the ground.
    """
    steps = round(_WINDOW / STEP)
    for before, after in _intervals((trace.on_ground != in_air) & (trace.speed > 0)):
        for began in np.arange(trace.time[before + 1], trace.time[after - 1] - _WINDOW, _WINDOW):
            first, last = np.searchsorted(trace.time, [began - 1e-6, began + _WINDOW - 1e-6])
            if in_air and (np.diff(trace.velocity[first : last + 1, 2]) > 0).any():
                continue  # a double jump, which the keys do not show
            body = _spawn(physics, _MID_AIR if in_air else HALF_HEIGHT)
            origin, body.velocity = np.array(body.location), tuple(trace.velocity[first])
            for dx, dy in trace.keys[np.searchsorted(trace.time, began + STEP * (np.arange(steps) + 0.5))]:
                physics.move(body, dx, dy, STEP)
            error = (body.location - origin) - (trace.location[last] - trace.location[first])
            yield float(np.linalg.norm(error if in_air else error[:2]))  # the person's floor may slope


@dataclass(frozen=True)
class Measure:
    """A `Measure` is one row of the table. Its figure is at `index` in each tuple that `cases` yields."""

    title: str
    cases: Callable[[Trace], Iterator[tuple[float, ...]]]
    index: int
    digits: int

    def values(self, traces: Sequence[Trace]) -> list[float]:
        """Return the figure of every case in these traces."""
        return [case[self.index] for trace in traces for case in self.cases(trace)]


MEASURES = (
    Measure("Running speed, in units a second", runs, 0, 0),
    Measure("Acceleration from rest", starts, 0, 0),
    Measure("Seconds to full speed", starts, 1, 2),
    Measure("Gravity", jumps, 0, 0),
    Measure("A jump's height", jumps, 1, 1),
    Measure("A jump's seconds", jumps, 2, 2),
    Measure("A double jump's height", double_jumps, 0, 1),
    Measure("A double jump's seconds", double_jumps, 1, 2),
    Measure("Coasting to a stop", coasts, 0, 1),
)


def _median(values: Sequence[float], digits: int) -> str:
    return f"{np.median(values):,.{digits}f}" if values else "-"


def report(files: Sequence[Sequence[Trace]]) -> str:
    """Return the comparison as a table, with the credit for the traces."""
    people, arena, physics = [trace for file in files for trace in file], [Trace(arena_rows())], _open_floor()
    rows = []
    for measure in MEASURES:
        theirs, ours = measure.values(people), measure.values(arena)
        rows.append([measure.title, f"{len(theirs):,}", _median(theirs, measure.digits), _median(ours, measure.digits)])
    for place, in_air in ("on the ground", False), ("in the air", True):
        errors = [error for trace in people for error in replay_errors(trace, physics, in_air)]
        title = f"Error after {_WINDOW:g} s of a person's keys, {place}"
        rows.append([title, f"{len(errors):,}", "", _median(errors, 1)])
    minutes = sum(np.ptp(trace.time) for trace in people) / 60
    summary = f"Medians over {len(files)} traces of {minutes:.0f} minutes in all. The arena's steps last {STEP:g} s."
    return f"{table(['', 'Cases', 'The game', 'The arena'], rows)}\n\n{summary} {CREDIT}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder
    if not (files := read_traces(folder)):
        parser.error(f"{folder} has no .dat file with {_COLUMNS} columns; give MM-NEAT's data/unreal/UT2/DATA")
    print(report(files))


if __name__ == "__main__":
    main()
