"""The value memory: fusion ART over a situation, an option and a value, under procedural and semantic memory."""

from memory.values.coarse import Layer
from memory.values.memory import Grounds, Reading, ValueMemory, ValueRule, ValueSettings

__all__ = ["Grounds", "Layer", "Reading", "ValueMemory", "ValueRule", "ValueSettings"]
