"""Procedural memory: which action to take in a state, learned from rewards step by step or by replay."""

from memory.procedural.falcon import FalconSettings, TDFalcon
from memory.procedural.replay import ReplayFalcon, ReplaySettings
from memory.procedural.rules import Choice, Evidence, Grounds, Rule

__all__ = ["Choice", "Evidence", "FalconSettings", "Grounds", "ReplayFalcon", "ReplaySettings", "Rule", "TDFalcon"]
