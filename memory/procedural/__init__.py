"""This package holds procedural memory, which learns from rewards which action to take in each state."""

from memory.procedural.falcon import FalconSettings, TDFalcon
from memory.procedural.replay import ReplayFalcon, ReplaySettings
from memory.procedural.rules import Choice, Evidence, Grounds, Rule

__all__ = ["Choice", "Evidence", "FalconSettings", "Grounds", "ReplayFalcon", "ReplaySettings", "Rule", "TDFalcon"]
