"""Trains a bot's memories on what recorded bots did."""

import os
from collections.abc import Iterable

from bot import Settings
from gamebots_client import RecordingError
from gamebots_client.recordings.reader import Recording
from membot.bots.naming import BotLike, label, make_bot, player_name
from membot.errors import UsageError
from membot.replay.summary import Summary, summarise_recording
from memory import MemoryFile, states_of

File = str | os.PathLike[str]


def learn_from_recordings(
    recordings: File | Iterable[File],
    bot: BotLike = "membot",
    memory: File | None = None,
    *,
    seed: int = 0,
    settings: Settings | None = None,
) -> list[Summary]:
    """Gives `bot` every event of the recordings, in order, and returns their summaries.

    The `memory` file is added to, or made. It is saved once, at the end, so after an error it is as it was and the
    same call can be made again. A Bot object needs no file: it holds what it learned.
    """
    paths = [recordings] if isinstance(recordings, str | os.PathLike) else list(recordings)
    require_recordings(paths)
    learner = make_bot(bot, seed=seed, settings=settings)
    if not learner.memories:
        raise UsageError(f"{label(bot)} has no memories to train. Name a learner with --bot, such as membot.")
    if not learner.settings.learning:
        raise UsageError("Learning is switched off. Remove `learning: false` from the settings.")
    if memory is None:
        if learner is not bot:
            raise UsageError("Name the file that is to keep what is learned, with --memory FILE.")
        return [summarise_recording(path, learner) for path in paths]
    with MemoryFile(memory, player_name(bot)) as file:
        file.load_into(learner.memories)
        summaries = [summarise_recording(path, learner) for path in paths]
        if not any(summary.ticks for summary in summaries):
            raise RecordingError("there is no play to learn from: every file ends before the bot's first tick")
        file.save(states_of(learner.memories))
    return summaries


def require_recordings(paths: Iterable[File]) -> None:
    """Names every file that is no recording, before time is spent on any."""
    faults = []
    for path in paths:
        try:
            Recording(path)
        except RecordingError as error:
            faults.append(str(error))
    if len(faults) > 1:
        faults.insert(0, f"{len(faults)} files cannot be read:")
    if faults:
        raise RecordingError("\n  ".join(faults))
