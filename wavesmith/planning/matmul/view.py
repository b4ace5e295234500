"""A typed view of a matmul launch."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass

from wavesmith.formats.builtins import plain
from wavesmith.formats.format import Format
from wavesmith.formats.unpack.bit_patterns import PatternUnpack, chunk_for, pattern_unpack_of
from wavesmith.formats.unpack.chunks import NATURAL_ORDER
from wavesmith.formats.unpack.operands import LOW_BIT
from wavesmith.formats.unpack.program import Program, activation_programs
from wavesmith.formats.unpack.search import CODES, INT8_CODES, Use, matrices_for
from wavesmith.ir.graph.module import Launch, Node, Pin, Tensor, TensorType
from wavesmith.ir.graph.placement import Placement, placements
from wavesmith.ir.graph.sharing import choice_sum
from wavesmith.ir.graph.types import COPY_BYTES, product_range, split_shape
from wavesmith.targets.target import Target

MOST_DECODE_TOKENS = 8
# Beyond this many tokens, the best tile stays the same.
_ENDLESS_TOKENS = 4096
_TYPICAL_TOKENS, _TYPICAL_BATCH = 128, 16


@dataclass(frozen=True)
class Matmul:
    launch: Launch
    target: Target
    is_typical: bool = False
    """Whether it is planned for one count of tokens whatever its variant, so that all variants decide alike."""

    @functools.cached_property
    def node(self) -> Node:
        return self.launch.matmuls[0]

    @functools.cached_property
    def pins(self) -> dict[str, Pin]:
        return self.node.pins

    @functools.cached_property
    def x(self) -> TensorType:
        return self.node.operands[0].type

    @property
    def quantize(self) -> Node | None:
        """The quantize that makes the activations, whether or not they have been staged since."""
        node = self.node.operands[0].producer
        node = node.operands[0].producer if node and node.kind == "stage" else node
        return node if node and node.kind == "quantize" else None

    @property
    def source(self) -> Tensor:
        """The activations as the launch reads them, which is before its prologue."""
        return (self.launch.prologue or [self.node])[0].operands[0]

    @property
    def norm(self) -> list[Node]:
        """The rms_norm that makes the activations with its cast or quantize, in whichever launch, or nothing."""
        last = self.quantize or self.node.operands[0].producer
        first = last.operands[0].producer if last and last.kind in ("cast", "quantize") else None
        return [first, last] if last and first and first.kind == "rms_norm" else []

    @functools.cached_property
    def w(self) -> TensorType:
        return self.node.operands[1].type

    @property
    def format(self) -> Format:
        return self.w.format or plain(self.w.element)

    @property
    def n(self) -> int:
        return int(self.w.shape[-2])

    @property
    def k(self) -> int:
        return int(self.w.shape[-1])

    @property
    def ids(self) -> Tensor | None:
        """The expert ids, if this is a grouped_matmul."""
        return self.node.operands[2] if self.node.kind == "grouped_matmul" else None

    @property
    def is_batched(self) -> bool:
        """Whether each matrix of the result has weights of its own."""
        return self.node.kind == "batched_matmul"

    @property
    def has_one_matrix(self) -> bool:
        """Whether all tokens meet the same weights, and so a tile is any run of consecutive tokens."""
        return not self.ids and not self.is_batched

    @functools.cached_property
    def batch(self) -> int:
        """The count of a batched matmul's matrices, which is a guess if it is left to run time."""
        shape = self.node.type.shape[:-2] if self.is_batched else ()
        _, most = product_range([] if self.is_typical else self.launch.function.guards, shape)
        return most or max(split_shape(shape)[0], _TYPICAL_BATCH)

    @property
    def experts(self) -> int:
        return int(self.w.shape[0]) if self.ids else 1

    @functools.cached_property
    def experts_per_workgroup(self) -> int:
        """The experts that share a workgroup, each with the plan's waves, because the launch sums over them."""
        return int(self.node.type.shape[-2]) if choice_sum(self.launch.nodes) else 1

    @functools.cached_property
    def rows(self) -> int:
        """The rows of the result, at the count of tokens to be fastest at."""
        type = self.node.type
        if self.is_batched:
            _, each = product_range(self.launch.function.guards, type.shape[-2:-1])
            is_open = self.is_typical and isinstance(type.shape[-2], str)
            return self.batch * (_TYPICAL_TOKENS if is_open else min(each or _ENDLESS_TOKENS, _ENDLESS_TOKENS))
        choices = type.shape[-2] if self.ids and len(type.shape) > 2 else 1
        _, most = self.launch.function.rows_range(type)
        if self.is_typical and any(isinstance(size, str) for size in type.shape):
            return _TYPICAL_TOKENS * self.experts
        return min(most or _ENDLESS_TOKENS * int(choices), _ENDLESS_TOKENS * int(choices))

    @functools.cached_property
    def wants_route(self) -> bool:
        """Whether tokens should share an expert's weights, which takes a launch that sorts them."""
        if not self.ids:
            return False
        if self.node.is_batch_invariant:
            return True
        pinned = {field: pin.value for field, pin in self.pins.items()}
        if pinned.get("regime") in ("prefill", "ring") or pinned.get("tile_m", 1) != 1:
            return True
        is_one_token = len(self.node.type.shape) > 2 and self.rows == self.node.type.shape[-2]
        return not is_one_token and self.experts_per_workgroup == 1 and self.rows > max(1, self.experts // 2)

    @property
    def has_route(self) -> bool:
        return bool(self.ids and self.ids.producer and self.ids.producer.kind == "route")

    def tile_rows(self, tile_m: int) -> int:
        """Counts the result's rows that a workgroup takes. With no route, each choice of an expert has a tile."""
        return (1 if self.ids and not self.has_route else tile_m) * self.experts_per_workgroup

    @functools.cached_property
    def tokens(self) -> int:
        """The tokens that share a weight. For an expert, this is their mean plus one standard deviation."""
        if not self.ids:
            return self.rows // self.batch
        mean = self.rows / self.experts
        return min(math.ceil(mean + math.sqrt(mean)), self.rows) if self.wants_route else 1

    @property
    def groups(self) -> int:
        """The count of weight matrices that are read."""
        if not self.ids:
            return self.batch
        return min(self.experts, self.rows) if self.wants_route else self.rows

    @property
    def _code_programs(self) -> Mapping[str, Program]:
        return activation_programs(self.x.format, NATURAL_ORDER, self.target.selector_bits) if self.x.format else {}

    @functools.cached_property
    def exponent_types(self) -> frozenset[str]:
        """The types in which an MMA here could take the activations' codes together with their scales."""
        found, scaled = self._code_programs, {matrix.operand for matrix in self.target.matrices if matrix.scaled}
        return frozenset(type for type in scaled if type in found and found[type].has_exponent_scale)

    @functools.cached_property
    def code_types(self) -> frozenset[str]:
        """The types in which activations in blocks can be staged exactly, beside their scales."""
        found = self._code_programs
        if "i8" not in found and "f16" not in found:
            return frozenset()
        scaled = self.target.only_scaled
        narrow = (type for type in LOW_BIT if type in found and (type not in scaled or type in self.exponent_types))
        return frozenset([*narrow, *(INT8_CODES if "i8" in found else ("f16", "f32"))])

    @functools.cached_property
    def weight_alignment(self) -> int:
        """The alignment of each row of weights in bytes, if they are one tensor."""
        placed, weights = placements(self.launch.function), (node.operands[1] for node in self.launch.matmuls)
        return min((placed.get(each) or Placement.whole(each)).alignment for each in weights)

    @property
    def can_prefetch(self) -> bool:
        """Whether weights can be prefetched. An expert's cannot, since its id comes from the previous launch."""
        is_known = self.target.has("prefetch") and self.has_one_matrix and not self.format.tensors
        return is_known and self.weight_alignment == COPY_BYTES

    @property
    def activations(self) -> str:
        """The activations' float type, or CODES. Blocks that are not codes with a scale for each 32 count as f32."""
        return CODES if self.code_types else self.x.element

    @property
    def may_be_fixed_point(self) -> bool:
        """Whether the source lets its activations become integers, and the target has a use for that."""
        is_allowed = all("fixed_point" in node.permissions for node in self.launch.matmuls)
        are_floats = self.activations in ("f16", "bf16") and not self.x.format
        return is_allowed and are_floats and self.target.stages_fixed_point

    def use(self, regime: str, tokens: int, matrix: str | None = None, **staging: bool) -> Use:
        staging["fixed_point"] = bool(staging.get("fuse_stage")) and self.may_be_fixed_point
        return Use(
            regime, self.activations, tokens, matrix, self.code_types, exponent_types=self.exponent_types, **staging
        )

    def general_operand(self, regime: str) -> str | None:
        """Returns the operand type of the general strategy, or None if the regime cannot take it."""
        if regime == "decode":
            return "f32"
        return self.activations if matrices_for(self.target, self.activations, None) else None

    def pattern_unpack(self, regime: str) -> PatternUnpack:
        """Returns the bit-pattern unpack of the weights. Raises IrregularError if they have none."""
        matrices = matrices_for(self.target, self.activations, None) if regime == "prefill" else []
        return pattern_unpack_of(self.format, chunk_for(self.format, matrices), self.target.selector_bits)
