"""Runs AMD GPU assembly in NumPy, counts what it executes and stops on hazards. See docs/inspect/emulator.md."""

from wavesmith.emulator.counts import Counts
from wavesmith.emulator.launch import run

__all__ = ["Counts", "run"]
