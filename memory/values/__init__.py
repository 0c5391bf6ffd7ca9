"""This package holds the value memory, on which procedural and semantic memory are built.

The value memory is fusion ART over three channels: a situation, an option and that option's value.
"""

from memory.values.coarse import Layer
from memory.values.memory import ValueMemory, ValueSettings
from memory.values.reading import Reading
from memory.values.rules import ValueRule

__all__ = ["Layer", "Reading", "ValueMemory", "ValueRule", "ValueSettings"]
