"""The Multilevel Darwinist Brain and its memory management.

Bellas, Becerra and Duro, "Construction of a Memory Management System in an On-line Learning Mechanism".
Section numbers in this package are that paper's.
"""

from memory.darwin.brain import Brain, Forecast
from memory.darwin.model import Model
from memory.darwin.settings import FIRST_IN_FIRST_OUT, Label, Settings

__all__ = ["FIRST_IN_FIRST_OUT", "Brain", "Forecast", "Label", "Model", "Settings"]
