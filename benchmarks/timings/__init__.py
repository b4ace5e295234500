"""Holds the simulator against timings that others have published. See docs/inspect/simulator.md."""
