"""This module writes a bot's starting memories and random state into its recording, and restores them for a rerun."""

import base64
import random

import msgspec

from bot import Bot
from gamebots_client import Recorder, RecordingError
from gamebots_client.recordings import notes
from gamebots_client.recordings.reader import MAX_NOTE_LENGTH
from memory import from_bytes, restore_all, states_of, to_bytes

_PART_LENGTH = MAX_NOTE_LENGTH // 2


class _Played(msgspec.Struct):
    generator: tuple[int, tuple[int, ...], float | None]  # as `random.Random.getstate` gives it
    trials: int


def record_starting_state(recorder: Recorder, bot: Bot, kind: str) -> None:
    """Note the bot's memories and generator, before its first line. `kind` is the kind of its memory files."""
    if bot.memories:
        text = base64.b64encode(to_bytes(kind, states_of(bot.memories))).decode()
        for start in range(0, len(text), _PART_LENGTH):
            end = start + _PART_LENGTH
            recorder.note(notes.MEMORY_PART if end < len(text) else notes.MEMORY, text[start:end])
    if bot.trials_ended or bot.rng.getstate() != random.Random(bot.seed).getstate():
        recorder.note(notes.PLAYED, msgspec.to_builtins(_Played(bot.rng.getstate(), bot.trials_ended)))


def restore_memories(bot: Bot, note: object, file: object) -> None:
    """Load a bot's memories from a recording's note. `file` names the recording in error messages."""
    source = f"the memory note of {file}"
    try:
        data = base64.b64decode(str(note), validate=True)
    except ValueError:
        raise RecordingError(f"{source} is damaged, so the match cannot be rerun") from None
    restore_all(bot.memories, from_bytes(data, source=source).states, source=source)


def restore_generator(bot: Bot, note: object, file: object) -> None:
    """Set a bot's `rng` and its count of trials from the note of a bot that had played before the recording."""
    try:
        played = msgspec.convert(note, _Played)
        bot.rng.setstate(played.generator)
    except (ValueError, OverflowError):
        raise RecordingError(f"the {notes.PLAYED} note of {file} is damaged, so the match cannot be rerun") from None
    bot.trials_ended = played.trials
