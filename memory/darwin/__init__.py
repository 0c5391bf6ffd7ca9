"""This package implements the Multilevel Darwinist Brain, which learns by evolving neural networks.

Its section numbers are those of Bellas, Becerra and Duro, "Construction of a Memory Management System in an On-line
Learning Mechanism".
"""

from memory.darwin.brain import Brain, Forecast
from memory.darwin.model import Model
from memory.darwin.settings import FIRST_IN_FIRST_OUT, Label, Settings

__all__ = ["FIRST_IN_FIRST_OUT", "Brain", "Forecast", "Label", "Model", "Settings"]
