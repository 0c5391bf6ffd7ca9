"""MemBot's front door. Whatever a command does, one call from here does; each name is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from membot.imports import pin_packages

if TYPE_CHECKING:
    from bot import Behaviour as Behaviour
    from bot import Bot as Bot
    from bot import Decision as Decision
    from bot import Event as Event
    from bot import Settings as Settings
    from bot import Tick as Tick
    from membot.bots import make_bot as make_bot
    from membot.comparison.results import Comparison as Comparison
    from membot.comparison.runner import compare as compare
    from membot.config import load_config as load_config
    from membot.duel import play_duel as play_duel
    from membot.errors import UsageError as UsageError
    from membot.runs import RunPlan as RunPlan
    from membot.runs import plan_runs as plan_runs

# A name here must differ from every module of this package: importing the module would replace it.
_EXPORTS = {
    "Behaviour": "bot",
    "Bot": "bot",
    "Comparison": "membot.comparison.results",
    "Decision": "bot",
    "Event": "bot",
    "RunPlan": "membot.runs",
    "Settings": "bot",
    "Tick": "bot",
    "compare": "membot.comparison.runner",
    "make_bot": "membot.bots",
    "plan_runs": "membot.runs",
    "play_duel": "membot.duel",
    "UsageError": "membot.errors",
    "load_config": "membot.config",
}
__all__ = list(_EXPORTS)

pin_packages()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return import_module("importlib.metadata").version("membot")
        if name not in _EXPORTS:
            raise AttributeError(f"module 'membot' has no attribute {name!r}")
        return getattr(import_module(_EXPORTS[name]), name)

    def __dir__() -> list[str]:
        return __all__


__version__: str
