"""A recording as a table: one row a tick of state, decision and reward."""

import csv
import io
import math
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from bot import Event, Reasons, Tick
from gamebots_client import RecordingError, Vec
from gamebots_client.recordings.reader import Recording
from gamebots_client.wire import FULL_TURN
from membot.replay.files import File, check_output, recordings_at
from membot.replay.playback import Playback
from membot.text import spreadsheet_cell
from memory.files import replacing

Row = dict[str, str | float | None]


def recording_rows(recordings: File | Iterable[File]) -> Iterator[Row]:
    """A dictionary for each tick, as `pandas.DataFrame` takes them. Runs no bot.

    `tick`, `time` and `trial` count from the start of each `file`. The columns from `map` to `previous_behaviour` are
    the state, with angles in degrees and lists joined by `;`. Those from `behaviour` to `late` are the decision; if
    `late` is 1, the last one went on. Those from `seconds` to `reward` are what followed. Unknown values are None.
    """
    return (row for recording in recordings_at(recordings) for row in _rows(recording))


def write_csv(recordings: File | Iterable[File], path: File, *, overwrite: bool = False) -> int:
    """Writes `recording_rows` as one CSV file, and returns the number of rows."""
    sources, count = recordings_at(recordings), 0
    check_output(Path(path), sources, overwrite)
    with replacing(Path(path)) as file:
        text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
        writer = csv.writer(text)
        for count, row in enumerate((row for source in sources for row in _rows(source)), 1):
            if count == 1:
                writer.writerow(row)
            writer.writerow(map(spreadsheet_cell, row.values()))
        text.detach()  # flushes, and leaves the file for `replacing` to close
        if not count:
            raise RecordingError("there are no rows to write: every file ends before the bot's first tick")
    return count


def _rows(recording: Recording) -> Iterator[Row]:
    playback, file = Playback(), os.fspath(recording.path)
    observer = playback.observer
    ready: list[Row] = []
    when: Row = {}

    # A tick's event ends before the next tick is handed over, so the playback is still at the event's own tick.
    def add(event: Event) -> None:
        ready.append(when | _state(event.before) | _decision(playback.reasons, playback.late) | _result(event))

    observer.listeners.append(add)
    for entry in recording:
        if type(playback.take(entry)) is Tick:
            trial = len(observer.outcomes) + 1
            when = {"file": file, "tick": observer.ticks, "time": round(playback.seconds, 2), "trial": trial}
        if ready:
            yield from ready
            ready.clear()
    observer.flush()
    yield from ready


def _state(tick: Tick) -> Row:
    me, enemy, item = tick.batch.me, tick.enemy, tick.item
    assert me is not None
    return {
        "map": tick.map,
        **_axes("", tick.location),
        **_axes("velocity_", me.velocity),
        "yaw": round(me.rotation[1] % FULL_TURN * 360 / FULL_TURN, 1),
        "health": tick.health,
        "armour": tick.armour,
        "amplified": int(tick.amplified),
        "hurt": int(tick.hurt),
        "armed": int(tick.armed),
        "weapon": tick.weapon.replace("_", " ") if tick.weapon else None,
        "guns": ";".join(gun.label for gun in tick.guns),
        "enemy_in_sight": int(enemy is not None),
        **_axes("enemy_", enemy.location if enemy else None),
        "enemy_distance": _rounded(tick.distance),
        "enemy_gun": enemy.gun.label if enemy and enemy.gun else None,
        "unseen_for": _rounded(tick.unseen_for),
        "item": item.pickup.label if item else None,
        "item_distance": _rounded(math.dist(tick.location, item.location)) if item else None,
        "previous_behaviour": tick.behaviour.label if tick.behaviour is not None else None,
    }


def _decision(reasons: Reasons, late: bool) -> Row:
    why = reasons.why
    return {
        "late": int(late),
        "behaviour": reasons.behaviour or None,
        "gun": reasons.gun,
        "gun_reason": why.gun_reason or None,
        "exploring": int(why.exploring) if reasons.behaviour else None,
        "value": why.value,
        "rule": why.rule or None,
    }


def _result(event: Event) -> Row:
    return {
        "seconds": _rounded(event.seconds),
        "firing": int(event.firing),
        "dealt": event.dealt,
        "taken": event.taken,
        "absorbed": event.absorbed,
        "healed": event.healed,
        "picked_up": ";".join(item.pickup.label for item in event.picked_up) or None,
        "kills": event.kills,
        "died": int(event.died),
        "reward": round(event.reward, 4),
    }


def _axes(prefix: str, vector: Vec | None) -> Row:
    return {prefix + axis: vector[index] if vector else None for index, axis in enumerate("xyz")}


def _rounded(number: float | None) -> float | None:
    return round(number, 2) if number is not None and math.isfinite(number) else None
