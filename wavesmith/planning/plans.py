"""The decisions that passes leave on a launch. The lowering reads these and decides nothing."""

from __future__ import annotations

import math
from dataclasses import dataclass

from wavesmith.formats.unpack.operands import OPERAND_BYTES, PER_WORD, bytes_of

ENTRY_BYTES = 8


def route_header_bytes(experts: int) -> int:
    """Returns the size of a route's header: where each expert's choices start, where invalid ids do, and the end."""
    return 4 * (experts + 2)


@dataclass(frozen=True)
class StageLayout:
    """The `layout` of `ws.stage`: a row of activations as a matmul reads it.

    Its elements come first, as `type`, each 32 in the order of the strides `order`, or more where a ring's lanes take
    whole vectors. If `run` is not zero they are codes in scale groups of that size, and an entry for each group
    follows: its f32 scale, and its sum as i32 or f32.
    """

    type: str
    order: tuple[int, ...]
    run: int
    gain: bool | None = None
    """Whether f16 elements are multiplied by a power of two that makes subnormals normal. Its f32 inverse follows."""

    def __post_init__(self) -> None:
        if self.type not in PER_WORD or self.run not in (0, 4, 8, 16, 32):
            raise ValueError(f"a stage holds one of {', '.join(PER_WORD)}, in scale groups of 0, 4, 8, 16 or 32")
        if self.gain and (self.type, self.run) != ("f16", 0):
            raise ValueError("only a stage of plain f16 has a gain")

    @property
    def suits_pieces(self) -> bool:
        """Whether each 8 consecutive codes stay together and in one scale group, so that one lane can stage them."""
        return self.run >= 8 and self.order[3:] == (8, 16) and self.type in OPERAND_BYTES

    def entries_offset(self, k: int) -> int:
        return 16 * math.ceil(bytes_of(self.type, k) / 16)

    def row_bytes(self, k: int) -> int:
        entries = k // self.run if self.run else int(bool(self.gain))
        return self.entries_offset(k) + 16 * math.ceil(entries * ENTRY_BYTES / 16)


@dataclass(frozen=True)
class DecodePlan:
    """The `tile` of a decode matmul. A workgroup computes `tile_m` tokens of `tile_n` rows of weights."""

    waves: int
    tile_m: int
    tile_n: int
    lanes_per_row: int
    unroll: int
    splits: int = 1
    """Split-K: the count of workgroups that share each tile, with a part of k each."""
    prefetch: int = 0
    """The bytes of each row that are prefetched into L2 before the wait for earlier launches."""

    def rows_per_lane(self, wave_size: int) -> int:
        return self.tile_n * self.lanes_per_row // (self.waves * wave_size)


@dataclass(frozen=True)
class PrefillPlan:
    """The `tile` of a prefill matmul. LDS holds `stages` slices of the activations, each `tile_m` by `tile_k`."""

    matrix: str
    waves: int
    tile_m: int
    tile_n: int
    tile_k: int
    stages: int
    waves_along_m: int
    lanes_per_row: int
    pitch: int
    """The bytes from one token to the next in LDS."""
    spread: int
    """The distance in tokens between the rows that neighbouring threads write to LDS."""
    direct: bool
    """Whether activations are copied straight into LDS, and not through registers."""
    splits: int = 1
    swizzle: int = 0
    """A mask of adjacent bits of a token's number, which are shifted down and XORed into its LDS offsets."""
    accumulate: str = "f32"
    streamed: bool = False
    """Stream-K: whether workgroups take equal shares of all tiles' iterations. A tile has up to `splits` parts."""
    resident: int | None = None
    """The workgroups on each CU under stream-K, or in a round before a split tail."""
    interleaved: bool = False
    """Whether `interleave` spreads the main loop's loads, LDS accesses and unpacking between its MMAs."""
    waves_along_k: int = 1
    """The waves that share their tokens and rows, each with a part of every slice."""
    slices: int = 1
    """The fewest slices in a loop iteration."""
    bursts: int = 1
    """The groups in which an interleaved iteration loads its weights. With several, each refills its own registers."""
    sums_pitch: int = 0
    """If not 0, the sums pass through LDS on their way out, with this many bytes from one token to the next."""
    band: int = 0
    """If not 0, tiles are ordered in bands of this many tiles of tokens, which share their weights in L2."""
    l2_prefetch: bool = False
    """Whether the workgroups that share their activations first fetch them into L2, a part each."""

    split_tail: bool = False
    """Whether only the tiles of a last round that is at most half full are split, each up to `splits` ways."""
    token_parts: int | None = None
    """If set, a slice's tokens are cut into this many parts and a stage holds one, so that slices can be longer."""

    @property
    def has_uneven_parts(self) -> bool:
        """Whether a workgroup's part of k is known only at run time."""
        return self.streamed or self.split_tail

    @property
    def main_loop(self) -> str:
        return "interleaved" if self.interleaved else "plain"

    @property
    def layout(self) -> str:
        return "swizzled" if self.swizzle else "padded"

    @property
    def staging(self) -> str:
        return "direct" if self.direct else "registers"


@dataclass(frozen=True)
class RingPlan:
    """The `tile` of a ring. `waves` are the consumers, and one more warpgroup of producers loads `stages` slices."""

    matrix: str
    waves: int
    tile_m: int
    tile_n: int
    tile_k: int
    stages: int
    unroll: int
    """The slices in one loop iteration, which takes whole blocks of the weights."""
    resident: int
    """The persistent workgroups on each SM, which take one tile after another."""
    boxed_activations: bool
    boxed_weights: bool
    """Whether the activations and the weights are copied by TMA."""
    splits: int = 1
    streamed: bool = False
    """Stream-K: whether workgroups take equal shares of all tiles' iterations. A tile has up to `splits` parts."""
    prefetch: int = 0
    """The bytes of each row that are prefetched into L2, rounded up to whole iterations."""
    fixup: bool = False
    """Whether only the tiles of the last round are streamed, and the last workgroup of each adds up its parts."""


@dataclass(frozen=True)
class RecurrencePlan:
    """The `tile` of a linear_attention. Each lane holds `width` consecutive columns of some rows of the state."""

    waves: int
    width: int
    column_lanes: int = 1
    """The neighbouring lanes that have adjacent columns, so that their accesses coalesce. Others share the rows."""
    prefetches_state: bool = False
    staged_tokens: int = 0
    """The tokens whose operands the recurrent form copies into LDS at once. With 0, it loads each into registers."""
    matrix: str | None = None
    """The matrix instruction of the chunked form. The recurrent form has none."""
    prepared: bool = False
    """Whether the first launch leaves copies of q and k as operands. Otherwise the second reads them where they lie."""
    staging: str = "registers"
    stages: int = 1
    splits: int = 1
    """The most parts of a sequence that run side by side. A call takes as many as fill the chip."""
    short_tokens: int = 0
    """Packed sequences of up to this many tokens go a token at a time, in a launch of their own."""
    short_width: int = 1


@dataclass(frozen=True)
class MapPlan:
    """The `tile` of a map launch. Each lane computes `width` consecutive elements of a row."""

    waves: int
    width: int
    lanes_per_row: int | None = None
    """The lanes that share a row, if ops reduce along it. Each takes `width` elements in every iteration."""
