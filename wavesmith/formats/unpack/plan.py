"""The record of a choice of how to unpack, from which the same program can be built again."""

from __future__ import annotations

from dataclasses import dataclass

GENERAL = "general"
"""The strategy that evaluates the declaration element by element."""


@dataclass(frozen=True)
class UnpackPlan:
    """The attribute `unpack`, which select-unpack leaves on a matmul launch."""

    regime: str
    operand: str
    """The type that is multiplied."""
    strategy: str
    alternative: int
    """The index among the strategy's programs."""
    strides: tuple[int, ...]
    """The shape of the chunk that a lane unpacks at a time."""
    fuse_stage: bool | None = None
    """Whether a decode matmul stages its own activations in LDS."""
    quantizes: bool | None = None
    """Whether it then also does their `quantize`. If not, it copies the codes that an earlier launch has staged."""
    normalizes: bool | None = None
    """Whether it then also does the `rms_norm` before their cast or `quantize`."""
    quads: bool | None = None
    """Whether it then multiplies on small MMAs, in which four lanes with a row each share four tokens."""
    codes_in_place: bool | None = None
    """Whether the activations' codes are read where they lie, and scales are applied only as often as they change."""
