"""This module turns a recording into a table, with a row of state, decision and reward for each tick."""

import csv
import io
import math
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from bot import Event, Reasons, Tick
from bot.tick import FULL_HEALTH
from gamebots_client import RecordingError, Vec
from gamebots_client.recordings.reader import Recording
from gamebots_client.wire import FULL_TURN
from membot.replay.files import File, check_output, recordings_at
from membot.replay.trials import Tally, TrialPlayback
from membot.text import spreadsheet_cell
from memory.files import replacing

Row = dict[str, str | float | None]


def recording_rows(recordings: File | Iterable[File]) -> Iterator[Row]:
    """Return a row of state, decision and reward for each tick of the recordings. No bot is run.

    `tick`, `time` and `trial` count from the start of each `file`. The columns from `map` to `previous_behaviour` are
    the state, with angles in degrees and lists joined by `;`. Those from `late` to `rule` are the decision; if `late`
    is 1, the bot did not act on the tick, and its previous decision stayed in force. Those from `seconds` to `outcome`
    are what followed, up to the next tick. Unknown values are None.

    No row spans two trials. If what followed a tick reaches into another trial, as a kill after the bot's own death
    does, the tick's row is repeated for that trial with `extra` and `late` set to 1.

    Args:
        recordings: One recording's path, or several.

    Returns:
        An iterator of dictionaries from a column's name to its value, which `pandas.DataFrame` takes.

    Raises:
        RecordingError: A file cannot be read as a recording.
    """
    return (row for recording in recordings_at(recordings) for row in _rows(recording))


def write_csv(recordings: File | Iterable[File], path: File, *, overwrite: bool = False) -> int:
    """Write the rows of `recording_rows` to one CSV file.

    Args:
        recordings: One recording's path, or several.
        path: The file to write.
        overwrite: Whether that file may be replaced if it exists.

    Returns:
        The number of rows, without the header.

    Raises:
        UsageError: The file exists already, is one of the recordings, or is in a folder that does not exist.
        RecordingError: A recording cannot be read, or none has a tick.
    """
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
    playback, file = TrialPlayback(recording), os.fspath(recording.path)
    observer = playback.observer
    start: Row = {}  # the latest tick's row, without its result
    trial = 1  # as of that tick
    events: list[Event] = []  # since that tick: its own, and any kills after the bot's death

    # A tick's event ends before the next tick is handed over, so the playback is still at the event's own tick.
    def add(event: Event) -> None:
        if not events:
            start.update(_state(event.before) | _decision(playback.reasons, playback.late, playback.observed))
        events.append(event)

    def finish() -> Iterator[Row]:
        if events:
            tallies, playback.tallies = playback.tallies, {}
            yield from (start | result for result in _results(events, tallies, trial))
            events.clear()

    observer.listeners.append(add)
    for entry in recording:
        if type(playback.take(entry)) is Tick:
            yield from finish()
            trial = playback.trial
            start = {"file": file, "tick": observer.ticks, "time": round(playback.seconds, 2), "trial": trial}
    observer.flush()
    yield from finish()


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


def _decision(reasons: Reasons, late: bool, observed: bool) -> Row:
    why, decided = reasons.why, reasons.behaviour and not observed
    return {
        "late": int(late),
        "behaviour": reasons.behaviour or None,
        "gun": reasons.gun,
        "aim": reasons.aim if decided else None,
        "gun_reason": why.gun_reason or None,
        "exploring": int(why.exploring) if decided else None,
        "value": why.value,
        "rule": why.rule.replace("\n", " | ") or None,
    }


def _results(events: list[Event], tallies: dict[int, Tally], trial: int) -> Iterator[Row]:
    """Yield what followed a tick: a row for its own `trial`, and an extra one for each other trial in `tallies`."""
    event = events[0]
    own: Row = {
        "seconds": _rounded(event.seconds),
        "firing": int(event.firing),
        "dealt": 0,
        "taken": 0,
        "absorbed": event.absorbed,
        "healed": event.healed,
        "picked_up": ";".join(item.pickup.label for item in event.picked_up) or None,
    }
    unreported = max(sum(each.dealt for each in events) - sum(tally.dealt for tally in tallies.values()), 0)
    other_gains = sum(each.reward - _fight_reward(each) for each in events) + unreported / FULL_HEALTH
    yield own | _counts(tallies.pop(trial, Tally()), other_gains) | {"extra": 0}
    nothing: Row = {**dict.fromkeys(own, 0), "picked_up": None, "late": 1}
    for other, tally in sorted(tallies.items()):
        yield nothing | _counts(tally, 0.0) | {"extra": 1, "trial": other}


def _counts(tally: Tally, other_gains: float) -> Row:
    return {
        "dealt": tally.dealt,
        "taken": tally.taken,
        "kills": tally.kills,
        "died": tally.died,
        "reward": round(_fight_reward(tally) + other_gains, 4) + 0.0,  # never -0.0
        "captures": tally.captures,
        "outcome": tally.outcome,
    }


def _fight_reward(counts: Event | Tally) -> float:
    """Return the part of `Event.reward` that belongs to the trial in which it was earned."""
    return counts.kills - counts.died + counts.captures + (counts.dealt - counts.taken) / FULL_HEALTH


def _axes(prefix: str, vector: Vec | None) -> Row:
    return {prefix + axis: vector[index] if vector else None for index, axis in enumerate("xyz")}


def _rounded(number: float | None) -> float | None:
    return round(number, 2) if number is not None and math.isfinite(number) else None
