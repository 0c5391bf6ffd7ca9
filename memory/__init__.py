"""This package has fusion ART networks, and the procedural, episodic and semantic memories that are built on them.

It knows nothing about any game. Unless a module says otherwise, section and equation numbers are those of Wang,
Subagdja, Tan and Tan, "A Self-Organizing Multi-Memory System for Autonomous Agents" (2012).
"""

from memory.art import FusionART, Recall, Span
from memory.channels import Channel, one_hot
from memory.checks import State
from memory.consolidation import consolidate
from memory.contexts.contextual import Change, ContextSettings, ContextualEffectiveness
from memory.darwin import Brain, Forecast, Label, Model
from memory.darwin import Settings as BrainSettings
from memory.effectiveness import Effectiveness, EffectivenessSettings, EffectRule, Estimate, Use
from memory.episodic import EpisodicMemory, EpisodicSettings
from memory.events import Event
from memory.fields import Between, Field, Near
from memory.forgetting import Forgetting
from memory.greatest_cue import GreatestCue, GreatestCueSettings
from memory.procedural import Choice, Evidence, FalconSettings, Grounds, ReplayFalcon, ReplaySettings, Rule, TDFalcon
from memory.recall import Recalled, RecalledEvents
from memory.retrieval import CommonSubsequence, GradedSubsequence, Retrieved, SequenceCode
from memory.semantic import Fact, Place, Places, Sample, SemanticMemory, Succession
from memory.states import Memory, MemoryFileError, restore_all, states_of
from memory.store import (
    MemoryFile,
    MemorySaveError,
    Saved,
    from_bytes,
    read_memory_bytes,
    read_memory_file,
    to_bytes,
)
from memory.values import Layer, ValueMemory, ValueRule, ValueSettings

__all__ = [
    "Between",
    "Brain",
    "BrainSettings",
    "Change",
    "Channel",
    "Choice",
    "CommonSubsequence",
    "ContextSettings",
    "ContextualEffectiveness",
    "EffectRule",
    "Effectiveness",
    "EffectivenessSettings",
    "EpisodicMemory",
    "EpisodicSettings",
    "Estimate",
    "Event",
    "Evidence",
    "Fact",
    "FalconSettings",
    "Field",
    "Forecast",
    "Forgetting",
    "FusionART",
    "GradedSubsequence",
    "GreatestCue",
    "GreatestCueSettings",
    "Grounds",
    "Label",
    "Layer",
    "Memory",
    "MemoryFile",
    "MemoryFileError",
    "MemorySaveError",
    "Model",
    "Near",
    "Place",
    "Places",
    "Recall",
    "Recalled",
    "RecalledEvents",
    "ReplayFalcon",
    "ReplaySettings",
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
    "ValueMemory",
    "ValueRule",
    "ValueSettings",
    "consolidate",
    "from_bytes",
    "one_hot",
    "read_memory_bytes",
    "read_memory_file",
    "restore_all",
    "states_of",
    "to_bytes",
]
