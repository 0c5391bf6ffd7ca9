"""Fusion ART, and the procedural, episodic and semantic memories built on it. Nothing here knows any game."""

from memory.art import FusionART, Recall, Span
from memory.channels import Channel, one_hot
from memory.checks import Memory, State
from memory.consolidation import consolidate
from memory.contexts.contextual import Change, ContextualEffectiveness
from memory.darwin import Brain, Forecast, Label, Model
from memory.darwin import Settings as BrainSettings
from memory.effectiveness import Effectiveness, EffectivenessSettings, EffectRule, Estimate, Use
from memory.episodic import EpisodicMemory, EpisodicSettings
from memory.events import Event
from memory.forgetting import Forgetting
from memory.procedural import Choice, FalconSettings, Rule, TDFalcon
from memory.retrieval import CommonSubsequence, Retrieved, SequenceCode
from memory.semantic import Fact, Place, Places, Sample, SemanticMemory, Succession
from memory.store import (
    MemoryFile,
    MemoryFileError,
    MemorySaveError,
    Saved,
    from_bytes,
    read_memory_file,
    restore_all,
    states_of,
    to_bytes,
)

__all__ = [
    "Brain",
    "BrainSettings",
    "Change",
    "Channel",
    "Choice",
    "CommonSubsequence",
    "ContextualEffectiveness",
    "EffectRule",
    "Effectiveness",
    "EffectivenessSettings",
    "EpisodicMemory",
    "EpisodicSettings",
    "Estimate",
    "Event",
    "Fact",
    "FalconSettings",
    "Forecast",
    "Forgetting",
    "FusionART",
    "Label",
    "Memory",
    "MemoryFile",
    "MemoryFileError",
    "MemorySaveError",
    "Model",
    "Place",
    "Places",
    "Recall",
    "Retrieved",
    "Rule",
    "Sample",
    "Saved",
    "SemanticMemory",
    "SequenceCode",
    "Span",
    "State",
    "Succession",
    "TDFalcon",
    "Use",
    "consolidate",
    "from_bytes",
    "one_hot",
    "read_memory_file",
    "restore_all",
    "states_of",
    "to_bytes",
]
