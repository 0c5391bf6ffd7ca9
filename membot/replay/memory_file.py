"""This module opens the memory file that `play` or `replay --learn` adds to."""

from contextlib import ExitStack
from pathlib import Path

from bot import Bot
from membot.bots import keys
from membot.bots.spec import BotSpec
from membot.errors import UsageError
from memory import MemoryFile, read_memory_file, restore_all


def memory_path(spec: BotSpec, given: Path | None) -> Path | None:
    """Return the absolute path of the file that --memory or the bot's `memory` key names, or None."""
    if given and spec.memory and given.resolve() != spec.memory.resolve():
        raise UsageError(f"--memory names {given}, and the bot's `memory` key {spec.memory}. Keep one.")
    path = given or spec.memory
    return path.absolute() if path else None


def refuse_shipped(path: Path | None) -> None:
    """Raise `UsageError` if a path to be written lies among the trained memories that come with MemBot."""
    if path and path.resolve().is_relative_to(keys.TRAINED.resolve()):
        raise UsageError("The shipped memories are never written to. Start from them with `trained`, in a new file.")


def load_memories(
    stack: ExitStack, bot: Bot, spec: BotSpec, path: Path | None, trained: bool
) -> tuple[MemoryFile | None, Path | None]:
    """Load the bot's memories from `path` if it exists, or else from the shipped memory if `trained`.

    Return the file to save to, which is locked until `stack` closes, and the path that was loaded. A bot that does not
    learn has no file to save to.
    """
    file = None
    if path and bot.settings.learning:
        refuse_shipped(path)
        file = stack.enter_context(MemoryFile(path, _kind_for(spec, path)))
    elif path and not path.exists():
        raise UsageError(f"There is no memory file {path}, and with learning off none would be made. Check the path.")
    if file and file.path.exists():
        file.load_into(bot.memories)
        return file, path
    source = path if path and not file else _shipped(spec) if trained else None
    if source:
        restore_all(bot.memories, read_memory_file(source, _kind_for(spec, source)).states, source=str(source))
    return file, source


def _kind_for(spec: BotSpec, path: Path) -> str:
    """Return the kind to open a memory file as: the bot's own, or the file's if one of its base classes saved it."""
    if not path.is_file() or len(kinds := spec.kinds) == 1:
        return spec.name
    found = read_memory_file(path).kind
    return found if found in kinds else spec.name


def _shipped(spec: BotSpec) -> Path:
    if (path := spec.shipped) is None:
        shipped = sorted(each.stem for each in keys.TRAINED.glob("*.memory"))
        others = f", or give --bot {' or '.join(shipped)}" if shipped else ""
        raise UsageError(f"No trained memory is shipped for {spec.name}. Leave out --trained{others}.")
    return path
