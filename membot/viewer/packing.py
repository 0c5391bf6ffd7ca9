"""This module packs frames as compact JSON: in chunks, column by column, with each repeated value written once."""

from collections.abc import Iterable, Iterator
from dataclasses import fields

import msgspec

from membot.viewer.frames import Frame, SceneFrame
from membot.viewer.scene import Scene

CHUNK_FRAMES = 1200


def pack(pairs: Iterable[SceneFrame], known: Scene | None = None) -> Iterator[bytes]:
    """Yield one JSON object for each chunk of frames.

    A chunk carries its scene unless the page has that already, from an earlier chunk or as `known`.
    """
    frames: list[Frame] = []
    new_scene = None
    for scene, frame in pairs:
        if frames and (scene is not known or len(frames) == CHUNK_FRAMES):
            yield _chunk(new_scene, frames)
            frames, new_scene = [], None
        if scene is not known:
            known = new_scene = scene
        frames.append(frame)
    if frames:
        yield _chunk(new_scene, frames)


def to_json(value: object) -> bytes:
    """Return a value as JSON with each `<` escaped, so that no text can end the script element that holds it."""
    return msgspec.json.encode(value).replace(b"<", rb"\u003c")


def _chunk(scene: Scene | None, frames: list[Frame]) -> bytes:
    columns = {field.name: _column([getattr(frame, field.name) for frame in frames]) for field in fields(Frame)}
    return to_json({"scene": scene and scene._asdict(), "count": len(frames), "columns": columns})


def _column(values: list[object]) -> dict[str, object]:
    """Return one field of many frames, run-length encoded.

    "values" has the distinct values, and "runs" has an index into those and a length for each run, in one flat list. If
    most values differ, "values" has them all and there are no runs.
    """
    numbers: dict[bytes, int] = {}
    runs: list[int] = []
    for text in map(msgspec.json.encode, values):
        number = numbers.setdefault(text, len(numbers))
        if runs and runs[-2] == number:
            runs[-1] += 1
        else:
            runs += number, 1
    if len(numbers) > 0.75 * len(values):
        return {"values": values}
    return {"values": [msgspec.Raw(text) for text in numbers], "runs": runs}
