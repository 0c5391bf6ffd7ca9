"""This module trains a bot's memories on what recorded players did."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from gamebots_client import Recording, RecordingError
from membot.bots.spec import BotLike, SettingsLike, bot_spec
from membot.errors import UsageError
from membot.matches.claims import claim
from membot.replay.files import File, recordings_at
from membot.replay.memory_file import load_memories, memory_path
from membot.replay.summary import Summariser, Summary
from memory import states_of


def learn_from_recordings(
    recordings: File | Iterable[File | Recording],
    bot: BotLike = "membot",
    memory: File | None = None,
    *,
    seed: int = 0,
    settings: SettingsLike = None,
) -> list[Summary]:
    """Train a bot on recordings, by passing every recorded event to its `learn` method in order.

    The bot decides nothing: each reward goes to what the recorded player did. `tick.item` may differ from what a
    recorded bot saw, because a recording does not say which items that bot had given up trying to reach.

    Args:
        recordings: One recording's path, or several paths or `Recording` objects.
        bot: The learner, in any form that `bot_spec` takes. A `Bot` object keeps what it learns, and needs no file.
        memory: The memory file to add to, which is made if it does not exist. It is saved once, at the end, so after an
            error it is unchanged and the same call can be made again.
        seed: The seed of the learner's random number generator.
        settings: The learner's settings, as a `Settings` or a dictionary of its fields.

    Returns:
        The summary of each recording.

    Raises:
        UsageError: The bot has no memories, its learning is off, or nothing would keep what it learns.
        RecordingError: A file cannot be read, or there is no play to learn from.
    """
    sources, given = recordings_at(recordings), Path(memory).absolute() if memory else None
    spec = bot_spec(bot, settings)  # from here on, the user's code may have changed the working folder
    path, learner = memory_path(spec, given), spec.make(seed, empty=True)
    if not learner.memories:
        raise UsageError(f"{spec.label} has no memories to train. Name a learner with --bot, such as membot.")
    if not learner.settings.learning:
        raise UsageError("Learning is switched off. Remove `learning: false` from the settings, or the bot's key.")
    if path is None and learner is not bot:
        raise UsageError("Name the file that is to keep what is learned, with --memory FILE.")
    with claim(learner), ExitStack() as stack:
        file, _ = load_memories(stack, learner, spec, path, spec.trained)
        summaries = [Summariser(source, learner).read_all() for source in sources]
        if file:
            if not any(summary.ticks for summary in summaries):
                raise RecordingError("there is no play to learn from: every file ends before the bot's first tick")
            file.save(states_of(learner.memories))
    return summaries
