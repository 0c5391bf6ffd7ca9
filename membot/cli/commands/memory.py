import json

from membot.config.schema import Config
from membot.errors import UsageError


def memory(config: Config) -> None:
    """Say what a bot has learned: what it will do, its best guns, and what it knows of items and the enemy."""
    asked = config.memory
    if asked.file is None:
        raise UsageError("Name a memory file, as in `membot memory bot.mem`. `membot play --memory FILE` makes one.")

    from bot.knowledge import plain
    from membot.knowledge.memories import open_memory
    from membot.knowledge.summary import summarise_memories
    from membot.knowledge.text import describe_memories

    memories = open_memory(asked.file, asked.bot)
    if asked.as_json:
        print(json.dumps({"kind": memories.kind, **memories.knowledge}, default=plain))
    else:
        print(describe_memories(memories) if asked.all else summarise_memories(memories))
