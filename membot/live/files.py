"""Opens what `play` reads and writes. Every mistake is refused here, before anything is changed or connected."""

from contextlib import ExitStack
from pathlib import Path

import structlog

import bot as bot_package
from bot import Bot
from membot.config.schema import PlayConfig
from membot.errors import UsageError
from membot.live.autosaver import Autosaver
from memory import MemoryFile, read_memory_file, restore_all

TRAINED = Path(bot_package.__file__).parent / "builtin" / "trained"

log = structlog.get_logger()


def check_paths(options: PlayConfig) -> None:
    memory, record = (path and path.resolve() for path in (options.memory, options.record))
    if memory and memory == record:
        raise UsageError(f"--memory and --record both name {options.memory}. Give each a file of its own.")
    if any(path and path.is_relative_to(TRAINED.resolve()) for path in (memory, record)):
        raise UsageError("The shipped memories are never written to. Give --trained, and --memory with a new file.")


def open_memories(stack: ExitStack, bot: Bot, kind: str, options: PlayConfig) -> tuple[Autosaver | None, bool]:
    """Loads the bot's memories. Returns what will keep them, and whether anything was loaded."""
    file = stack.enter_context(MemoryFile(options.memory, kind)) if options.memory else None
    loaded_from = None
    if file and file.path.exists():
        file.load_into(bot.memories)
        loaded_from = file.path
    elif options.trained:
        loaded_from = _trained_file(kind)
        restore_all(bot.memories, read_memory_file(loaded_from, kind).states, source="the shipped memory")
    if loaded_from:
        log.info("loaded", file=str(loaded_from))
    if file and not bot.memories:
        log.warning("nothing_to_save", cause=f"{kind} has no memories", cure="name a learner with --bot")
    autosaver = stack.enter_context(Autosaver(file, bot.memories)) if file and bot.settings.learning else None
    return autosaver, loaded_from is not None


def _trained_file(kind: str) -> Path:
    shipped = {path.stem: path for path in sorted(TRAINED.glob("*.memory"))}
    if kind not in shipped:
        others = f", or give --bot {' or '.join(shipped)}" if shipped else ""
        raise UsageError(f"No trained memory is shipped for {kind}. Leave out --trained{others}.")
    return shipped[kind]
