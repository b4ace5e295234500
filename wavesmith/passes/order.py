"""The names of the passes, in the order that they run, for whatever needs them without the compiler."""

INPUT = "input"
"""The stage before any pass."""
PASS_NAMES = (
    "fuse",
    "select-unpack",
    "legalize-tiles",
    "lower",
    "schedule-tiles",
    "pipeline",
    "allocate-lds",
    "insert-barriers",
    "tile-to-lane",
    "interleave",
    "merge-launches",
)
CLEANUPS = ("cse", "canonicalize")
"""MLIR's own passes, which run at any point and only when they are named."""
OUTPUTS = ("llvm", "hip", "assembly")
"""The stages after the last pass."""
