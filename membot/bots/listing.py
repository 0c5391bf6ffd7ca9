"""This module writes the text that `membot bots` prints."""

from typing import Any

from bot import BUILT_IN
from bot.keys import Key, show
from membot.bots.keys import REQUIRED
from membot.bots.spec import BotSpec
from membot.text import columns, printable


def describe_built_in() -> str:
    """Return a table of the built-in bots, each with the first line of its docstring."""
    rows = [(name, (kind.__doc__ or "").partition("\n")[0]) for name, kind in BUILT_IN.items()]
    return "\n".join(
        [
            "The built-in bots:\n",
            *columns(rows, "<<"),
            "\nA bot of your own is file.py:Class, a program is exec:COMMAND, and in `membot duel` you are human.",
            "Keys follow a bot's name, as in membot,procedural.rate=0.1. `membot bots BOT` lists them.",
        ]
    )


def describe_keys(spec: BotSpec) -> str:
    """Return a table of the keys that a bot takes, with their present values and their meanings."""
    keys = spec.accepted_keys()
    if not keys:
        return "A program takes no keys."
    rows = [(key.name, _shown(_value(spec, key)), key.meaning) for key in keys]
    return "\n".join(
        [printable(f"The keys of {spec.label}:"), "", *columns([("key", "value", "meaning"), *rows], "<<<")]
    )


def _value(spec: BotSpec, key: Key) -> Any:
    own = {"label": spec.label, "memory": spec.memory, "trained": spec.trained}
    return {**spec.keywords, **vars(spec.settings), **spec.settings.tuning, **own}.get(key.name, key.default)


def _shown(value: Any) -> str:
    return "(needed)" if value is REQUIRED else show(value) or "none"
