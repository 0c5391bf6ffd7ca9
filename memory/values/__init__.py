"""The value memory: fusion ART over a situation, an option and a value, under procedural and semantic memory."""

from memory.values.coarse import Layer
from memory.values.memory import ValueMemory, ValueSettings
from memory.values.reading import Reading
from memory.values.rules import ValueRule

__all__ = ["Layer", "Reading", "ValueMemory", "ValueRule", "ValueSettings"]
