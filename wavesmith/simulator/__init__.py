"""Times AMD GPU code cycle by cycle, from the emulator's traces. See docs/inspect/simulator.md."""

from wavesmith.simulator.attribution import by_source
from wavesmith.simulator.perfetto import perfetto_trace
from wavesmith.simulator.pipeline import simulate
from wavesmith.simulator.report import render
from wavesmith.simulator.results import CAUSES, Simulation, Span, Stall

__all__ = ["CAUSES", "Simulation", "Span", "Stall", "by_source", "perfetto_trace", "render", "simulate"]
