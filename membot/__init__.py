"""The `membot` package is MemBot's Python API: whatever a command does, one call from here does too.

It also exports the classes that a bot of your own needs, such as `Bot`, `Tick` and `Decision`. Each name is imported
when it is first used, so `import membot` is quick.
"""

import ast
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from membot.imports import pin_packages

# Type checkers and editors read these imports as they stand. At run time, `__getattr__` makes each one on demand.
if TYPE_CHECKING:
    from bot import Behaviour, Bot, Decision, Episodes, Event, Gun, OwnBehaviour, Part, Settings, Tick, Why
    from membot.bots.spec import BotSpec, bot_spec, make_bot
    from membot.comparison.analysis.results import Comparison
    from membot.comparison.runner import compare
    from membot.comparison.stored import open_results
    from membot.config.schema import load_config
    from membot.diagnosis.command import doctor
    from membot.dueling.command import duel
    from membot.errors import UsageError
    from membot.hosting import host_arena
    from membot.knowledge.export import export_memory
    from membot.knowledge.memories import open_memory
    from membot.live.playing import play
    from membot.maps.command import describe_map
    from membot.maps.opening import open_map
    from membot.matches.duel import play_duel
    from membot.matches.plan import RunPlan, plan_runs
    from membot.observing.command import observe
    from membot.replay.check import assert_replays, check_recording
    from membot.replay.learning import learn_from_recordings
    from membot.replay.summary import summarise_recording
    from membot.replay.table import recording_rows, write_csv
    from membot.surveying.command import survey
    from membot.viewer.page import write_viewer

# A name here must differ from every module of this package, because importing that module would replace it.
__all__ = [
    "Behaviour",
    "Bot",
    "BotSpec",
    "Comparison",
    "Decision",
    "Episodes",
    "Event",
    "Gun",
    "OwnBehaviour",
    "Part",
    "RunPlan",
    "Settings",
    "Tick",
    "UsageError",
    "Why",
    "assert_replays",
    "bot_spec",
    "check_recording",
    "compare",
    "describe_map",
    "doctor",
    "duel",
    "export_memory",
    "host_arena",
    "learn_from_recordings",
    "load_config",
    "make_bot",
    "observe",
    "open_map",
    "open_memory",
    "open_results",
    "plan_runs",
    "play",
    "play_duel",
    "recording_rows",
    "summarise_recording",
    "survey",
    "write_csv",
    "write_viewer",
]
__version__: str

pin_packages()


@cache
def _modules() -> dict[str, str]:
    """Return the module of each name that the imports above mention, by reading this file."""
    imports = (node for node in ast.walk(ast.parse(Path(__file__).read_bytes())) if isinstance(node, ast.ImportFrom))
    return {alias.name: str(node.module) for node in imports for alias in node.names}


if not TYPE_CHECKING:  # a type checker would take `__getattr__` to allow any misspelt name

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return import_module("importlib.metadata").version("membot")
        if name not in __all__:
            raise AttributeError(f"module 'membot' has no attribute {name!r}")
        return getattr(import_module(_modules()[name]), name)

    def __dir__() -> list[str]:
        return __all__
