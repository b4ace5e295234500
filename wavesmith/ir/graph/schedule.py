"""The fields that a schedule can pin. The frontend, the tile search, tuning and the manual's tables follow these."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from wavesmith.errors import suggestion
from wavesmith.ir.graph.rules import RuleError

AUTO = "auto"
MAX_PIN = 65_536
REGIMES = ("decode", "prefill", "ring")
ACCUMULATORS = ("f32", "f16")


@dataclass(frozen=True)
class Values:
    """What a field may be besides `auto`: an integer from `least` up, one of some `words`, or any name."""

    text: str
    least: int | None = None
    words: tuple[str, ...] = ()

    def check(self, field: str, value: object) -> None:
        if value == AUTO:
            return
        if self.least is not None:
            if type(value) is not int or not self.least <= value <= MAX_PIN:
                raise RuleError(f"{field} must be a whole number from {self.least} to {MAX_PIN:,}, not {value}")
        elif not isinstance(value, str):
            raise RuleError(f"{field} must be a name, not {value}")
        elif self.words and value not in self.words:
            choices = (*self.words, AUTO)
            raise RuleError(f"{field} is one of {', '.join(choices)}, not '{value}'{suggestion(value, choices)}")


def one_of(*words: str) -> Values:
    return Values(f"{', '.join(words[:-1])} or {words[-1]}", words=words)


@dataclass(frozen=True)
class Field:
    """What a field means to one family of ops."""

    values: Values
    doc: str
    regimes: tuple[str, ...] = REGIMES
    """The regimes whose tile has this field. Their plans have an attribute of its name."""
    is_general: bool = False
    """Whether a pin also applies in the other regimes, where a pass or the lowering reads it by itself."""
    keeps_bits: bool = False
    """Whether a result has the same bits whatever its value."""
    is_tunable: bool = True
    """Whether a tuning table may set it. A field that makes a promise about results is for the source alone."""
    shapes_loop: bool = True
    """Whether it bears on the length of a matmul's main loop."""
    only_reorders: bool = False
    """Whether it only reorders instructions. Pinning such a field keeps the tile that `auto` would have."""


SCHEDULE_FIELDS: dict[str, Field] = {}
"""Every field, as the family that allows it the lowest value has it."""
_FAMILIES: defaultdict[str, dict[str, Field]] = defaultdict(dict)


def define(name: str, **families: Field) -> None:
    """Adds a field to some families of ops. Where pins clash, an error blames the one that was defined last."""
    if name in SCHEDULE_FIELDS:
        raise TypeError(f"the schedule field '{name}' is defined twice")
    SCHEDULE_FIELDS[name] = min(families.values(), key=lambda field: field.values.least or 0)
    for family, field in families.items():
        _FAMILIES[family][name] = field


def fields_of(family: str) -> Mapping[str, Field]:
    return _FAMILIES[family]


def tile_fields(fields: Mapping[str, Field], regime: str) -> list[str]:
    """Returns the names of the fields that a regime's tile has."""
    return [name for name, field in fields.items() if regime in field.regimes]


def shapes_loop(pins: Iterable[str]) -> bool:
    """Whether any of a matmul's pins bears on its main loop's length, which then has no limit."""
    return any(_FAMILIES["matmul"][name].shapes_loop for name in pins)


def untunable() -> list[str]:
    """Returns the fields that only a source may set."""
    return [name for name, field in SCHEDULE_FIELDS.items() if not field.is_tunable]


def check_pin(fields: Mapping[str, Field], name: str, value: object) -> None:
    if name not in fields:
        message = f"unknown schedule field '{name}'{suggestion(name, fields)}"
        raise RuleError(message, f"the fields are {', '.join(fields)}")
    fields[name].values.check(name, value)


TRUTH, POSITIVE, POWER_OF_TWO = one_of("true", "false"), Values("a positive integer", 1), Values("a power of two", 1)


def _general(values: Values, doc: str, *, is_tunable: bool = True) -> Field:
    return Field(values, doc, regimes=(), is_general=True, is_tunable=is_tunable)


def _shared(name: str, field: Field) -> None:
    define(name, matmul=field, attention=field)


# The fields that are no part of a tile.
define(
    "regime",
    matmul=_general(
        one_of(*REGIMES), "dot products for few tokens, matrix instructions for many, or warp specialization in a ring"
    ),
    attention=_general(Values("decode or prefill", words=REGIMES), "the kernel for a few queries, or the one for many"),
)
define("decode_first", matmul=_general(TRUTH, "whether lossless weights are decoded into scratch before the matmul"))
define("expand_first", matmul=_general(TRUTH, "whether quantized activations are multiplied as 16-bit floats"))
define("fuse_stage", matmul=_general(TRUTH, "whether decode quantizes and reorders its activations itself, in LDS"))
_shared("unpack", _general(Values("a strategy"), "how stored bits become operands"))
_shared(
    "batch_invariant",
    _general(TRUTH, "whether a token's result has the same bits whatever the batch", is_tunable=False),
)
define("accumulate", matmul=_general(one_of(*ACCUMULATORS), "the narrowest type of the sums", is_tunable=False))
define(
    "fixed_point",
    matmul=_general(TRUTH, "whether decode may round 16-bit activations to 16-bit integers", is_tunable=False),
)
PERMISSIONS = ("fixed_point",)
"""These only allow a choice. They are not among an op's pins, which keep it out of some fusions and regimes."""

# The fields of a tile, from the last to be blamed to the first.
define(
    "waves",
    matmul=Field(POWER_OF_TWO, "waves in a workgroup", keeps_bits=True),
    attention=Field(Values("a power of two; for wgmma, a multiple of 4", 1), "waves in a workgroup", keeps_bits=True),
)
define(
    "tile_m",
    matmul=Field(Values("a power of two; in decode, any", 1), "tokens that a workgroup computes", keeps_bits=True),
    attention=Field(
        POSITIVE, "queries that a workgroup computes, counting each head that shares the keys (GQA)", keeps_bits=True
    ),
)
define(
    "tile_n",
    matmul=Field(POWER_OF_TWO, "rows of weights that a workgroup computes", keeps_bits=True),
    attention=Field(POSITIVE, "keys in one loop iteration"),
)
define("lanes_per_row", matmul=Field(POWER_OF_TWO, "lanes that share one row of weights", ("decode", "prefill")))
define("tile_k", matmul=Field(POWER_OF_TWO, "elements along K in one LDS stage", ("prefill", "ring")))
define(
    "unroll",
    matmul=Field(POSITIVE, "a lane's chunks of K in one loop iteration; in a ring, LDS stages", ("decode", "ring")),
)
define(
    "layout",
    matmul=Field(one_of("padded", "swizzled"), "how an LDS stage avoids bank conflicts", ("prefill",), keeps_bits=True),
)
define(
    "stages",
    matmul=Field(POSITIVE, "LDS buffers for tiles; 2 is double buffering", ("prefill", "ring"), keeps_bits=True),
    attention=Field(Values("0 to 3", 0), "LDS buffers for K and V; with 0, they are loaded straight into registers"),
)
_MATRIX = Field(Values("a name, such as f16_32x32x8"), "the matrix instruction: its type, and its M x N x K")
define("matrix", matmul=replace(_MATRIX, regimes=("prefill", "ring")), attention=_MATRIX)
_STAGING = one_of("registers", "direct")
define(
    "staging",
    attention=Field(
        one_of(*_STAGING.words, "ring"),
        "whether K and V reach LDS through registers, by direct-to-LDS loads, or from producer waves",
    ),
    matmul=Field(_STAGING, "whether activations reach LDS through registers or by direct-to-LDS loads", ("prefill",)),
)
define(
    "waves_along_k",
    matmul=Field(POWER_OF_TWO, "waves that share the same results, and add their sums through LDS", ("prefill",)),
)
define(
    "main_loop",
    matmul=Field(
        one_of("plain", "interleaved"),
        "whether loads and unpacking come before the matrix instructions or between them",
        ("prefill",),
        keeps_bits=True,
    ),
)
define(
    "splits",
    matmul=Field(
        POSITIVE, "split-K: workgroups that share a tile, whose partial sums a second launch adds", shapes_loop=False
    ),
    attention=Field(
        Values("1 to 256", 1),
        "split-KV: workgroups that share the keys of the same queries, whose parts a second launch combines",
    ),
)
define(
    "key_groups",
    attention=Field(POSITIVE, "split-KV among a workgroup's waves: 1, or all of them if stages is 0"),
)
define(
    "split_until",
    attention=Field(
        Values("0 or more", 0),
        "workgroups that a call tries to reach by split-KV; with 0, every call uses all its splits",
    ),
)
_RESIDENT = Field(POSITIVE, "the most workgroups that a CU or SM holds at once", (), is_general=True, keeps_bits=True)
define("resident", matmul=replace(_RESIDENT, regimes=("ring",)), attention=_RESIDENT)
define(
    "streamed",
    matmul=Field(
        TRUTH,
        "stream-K: whether workgroups take equal shares of all the tiles' iterations",
        ("prefill", "ring"),
        shapes_loop=False,
    ),
)
define(
    "split_tail",
    matmul=Field(
        TRUTH,
        "whether split-K applies only to the tiles of a last, half-empty round of workgroups",
        ("prefill",),
        shapes_loop=False,
    ),
)
define(
    "fixup",
    matmul=Field(
        TRUTH,
        "under stream-K, whether a tile's last workgroup adds the partial sums, in place of a second launch",
        ("ring",),
        shapes_loop=False,
    ),
)
define(
    "prefetch",
    matmul=Field(
        Values("bytes, or 0", 0),
        "on sm_90, how much of each row of weights is fetched into L2 during the previous launch",
        ("decode", "ring"),
        keeps_bits=True,
        shapes_loop=False,
    ),
)
define(
    "rescale",
    attention=Field(
        one_of("eager", "lazy"),
        "whether the softmax rescales its sums for every tile of keys, or only after a large rise in the maximum",
    ),
)
define(
    "interleave",
    attention=Field(
        one_of("none", "iglp0", "iglp1", "groups"),
        "how the softmax is ordered among the matrix instructions of the key loop",
        only_reorders=True,
    ),
)
define(
    "barriers",
    attention=Field(
        TRUTH, "whether scheduling barriers enforce the interleaved order; not with iglp0 or iglp1", only_reorders=True
    ),
)
