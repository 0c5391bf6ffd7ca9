"""MemBot's front door. Whatever a command does, one call from here does; each name is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from membot.imports import pin_packages

if TYPE_CHECKING:
    from bot import Behaviour as Behaviour
    from bot import Bot as Bot
    from bot import Decision as Decision
    from bot import Episodes as Episodes
    from bot import Event as Event
    from bot import Gun as Gun
    from bot import OwnBehaviour as OwnBehaviour
    from bot import Part as Part
    from bot import Settings as Settings
    from bot import Tick as Tick
    from bot import Why as Why
    from membot.bots.spec import BotSpec as BotSpec
    from membot.bots.spec import bot_spec as bot_spec
    from membot.bots.spec import make_bot as make_bot
    from membot.comparison.analysis.results import Comparison as Comparison
    from membot.comparison.runner import compare as compare
    from membot.comparison.stored import open_results as open_results
    from membot.config.schema import load_config as load_config
    from membot.diagnosis.command import doctor as doctor
    from membot.dueling.command import duel as duel
    from membot.errors import UsageError as UsageError
    from membot.hosting import host_arena as host_arena
    from membot.knowledge.export import export_memory as export_memory
    from membot.knowledge.memories import open_memory as open_memory
    from membot.live.playing import play as play
    from membot.maps.command import describe_map as describe_map
    from membot.maps.opening import open_map as open_map
    from membot.matches.duel import play_duel as play_duel
    from membot.matches.plan import RunPlan as RunPlan
    from membot.matches.plan import plan_runs as plan_runs
    from membot.observing.command import observe as observe
    from membot.replay.check import assert_replays as assert_replays
    from membot.replay.check import check_recording as check_recording
    from membot.replay.learning import learn_from_recordings as learn_from_recordings
    from membot.replay.summary import summarise_recording as summarise_recording
    from membot.replay.table import recording_rows as recording_rows
    from membot.replay.table import write_csv as write_csv
    from membot.surveying.command import survey as survey
    from membot.viewer.page import write_viewer as write_viewer

# A name here must differ from every module of this package: importing the module would replace it.
_EXPORTS = {
    "Behaviour": "bot",
    "Bot": "bot",
    "Comparison": "membot.comparison.analysis.results",
    "Decision": "bot",
    "Episodes": "bot",
    "Event": "bot",
    "Gun": "bot",
    "OwnBehaviour": "bot",
    "Part": "bot",
    "RunPlan": "membot.matches.plan",
    "Settings": "bot",
    "Tick": "bot",
    "Why": "bot",
    "compare": "membot.comparison.runner",
    "describe_map": "membot.maps.command",
    "open_map": "membot.maps.opening",
    "survey": "membot.surveying.command",
    "duel": "membot.dueling.command",
    "doctor": "membot.diagnosis.command",
    "BotSpec": "membot.bots.spec",
    "bot_spec": "membot.bots.spec",
    "make_bot": "membot.bots.spec",
    "plan_runs": "membot.matches.plan",
    "observe": "membot.observing.command",
    "play": "membot.live.playing",
    "play_duel": "membot.matches.duel",
    "UsageError": "membot.errors",
    "host_arena": "membot.hosting",
    "load_config": "membot.config.schema",
    "open_results": "membot.comparison.stored",
    "export_memory": "membot.knowledge.export",
    "open_memory": "membot.knowledge.memories",
    "assert_replays": "membot.replay.check",
    "check_recording": "membot.replay.check",
    "learn_from_recordings": "membot.replay.learning",
    "summarise_recording": "membot.replay.summary",
    "recording_rows": "membot.replay.table",
    "write_csv": "membot.replay.table",
    "write_viewer": "membot.viewer.page",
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
