"""Draws a kernel step by step. Values stay near 1, so that a difference from the reference means a fault."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tests.formats.unpack.inventor import invent
from wavesmith.errors import ArgumentError
from wavesmith.formats.builtins import builtin, builtin_names
from wavesmith.formats.encoding.derive import with_encoder
from wavesmith.formats.parser.declarations import parse_format

FLOATS = ["f16", "f16", "bf16", "f32"]
TOKENS = [1, 1, 1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 70, 129, 150]
ACTIVATIONS = ["q8_1"] * 5 + ["q8_0", "q4_0", "f8e4m3", "f8e5m2", "mxfp4", "mxfp6"]
_INSTANCES = ("gptq_bits2_group32_sorted1", "packed_int_group_k_zeros1", "fp8_rows128_group128", "awq_group16")
CODE_PAIRS = [
    ("fp8_step32", "fp8_step32"),
    ("fp8_group128", "fp8_rows128_group128"),
    ("fp8_group128", "fp8_group256_scale_bf16"),
    ("int8_step32", "int8_group128"),
    ("int8", "q2_0_g128"),
    ("f8_e4m3", "f8_e4m3"),
    ("mxfp8", "mxfp8"),
]
"""Activations and weights whose codes a matmul multiplies in place. Drawn apart, they would seldom meet."""
_LONGEST_UNIT = 1280


@dataclass(frozen=True)
class Value:
    text: str
    type: str
    shape: tuple
    is_exact: bool = True
    """Whether a kernel and the reference must agree on it to the bit."""

    @property
    def declared(self):
        return f"{self.type}[{', '.join(map(str, self.shape))}]" if self.shape else self.type


class Graph:
    """Sizes are settled last, once the formats have said what each must be a multiple of."""

    def __init__(self, random, pair=None):
        self.pair = pair
        self.random, self.pick = random, random.choice
        self.formats = {name: builtin(name) for name in (*builtin_names(), *_INSTANCES) if builtin(name).rows == 1}
        self.declarations, self.parameters, self.lines, self.values = [], [], [], []
        self.sizes, self.units, self.makers, self.preamble, self.updated = {}, {}, {}, [], []
        self.contractions, self.longest = 0, self.pick([100, 100, 300, 300, 700])

    def chance(self, probability):
        return self.random.random() < probability

    def dim(self, size):
        self.sizes[name := f"T{len(self.sizes)}"] = size
        return name

    def width(self):
        self.units[name := f"K{len(self.units) + len(self.sizes)}"] = self.pick([1, 1, 2, 8, 32, 32, 256])
        return name

    def parameter(self, type, *shape, make=None, is_exact=True):
        """`make` gives its array, from the sizes and a NumPy generator."""
        self.parameters.append(value := Value(f"p{len(self.parameters)}", type, shape, is_exact))
        if make:
            self.makers[value.text] = make
        return value

    def ids(self, count, *shape, wild_share=0.15):
        """Some are out of range."""

        def make(size, rng):
            ids = rng.integers(0, size(count), [*map(size, shape)])
            wild = rng.choice([-1, size(count), 2**31 - 1, -(2**31)], ids.shape)
            return np.where(rng.random(ids.shape) < wild_share, wild, ids).astype(np.int32)

        return self.parameter("i32", *shape, make=make)

    def let(self, expression, shape, type="f32", is_exact=False):
        self.values.append(value := Value(f"v{len(self.values)}", type, tuple(shape), is_exact))
        self.lines.append(f"{value.text} = {expression}")
        return value

    def format(self, width, *, written=False, parts=False, batched=False, among=()):
        """A format whose blocks fit the width, or else a float type."""
        for _ in range(8):
            if among:
                format = self.formats[self.pick(among)]
            elif self.chance(0.35):
                format = parse_format(invent(self.random, f"invented{len(self.declarations)}"))
            else:
                format = self.pick(list(self.formats.values()))
            if (format.tensors and not parts) or (written and not _is_cheap_to_write(format)):
                continue
            if batched and format.tensors and format.tensors.column_order:
                continue
            if self.require(width, format.block):
                if format.name not in self.formats:
                    self.formats[format.name] = format
                    self.declarations.append(format.declaration)
                return format.name
        return self.pick(FLOATS)

    def require(self, width, multiple):
        """Whether the width is, or can be made, a multiple."""
        if width not in self.units:
            return self.sizes.get(width, width) % multiple == 0
        if (unit := math.lcm(self.units[width], multiple)) > _LONGEST_UNIT:
            return False
        self.units[width] = unit
        return True

    def fixed(self, dim):
        """Its size, settled now if it was not."""
        if dim in self.units:
            unit = self.units.pop(dim)
            self.sizes[dim] = unit * self.random.randint(1, 1 + self.longest // unit)
        return self.sizes.get(dim, dim)

    def weights(self, *shape, parts=False, grouped=False):
        if self.pair and len(shape) < 4 and self.require(shape[-1], builtin(self.pair[1]).block):
            return self.parameter(self.pair[1], *shape)
        parts = (parts or len(shape) == 2) and self.chance(0.3) and self.require(shape[-2], 8)
        batched = len(shape) > 2 and not grouped
        type = self.pick(FLOATS) if self.chance(0.12) else self.format(shape[-1], parts=parts, batched=batched)
        return self.parameter(type, *shape)

    def floats(self, value):
        return value if value.type in FLOATS else replace(value, text=f"dequantize({value.text})", type="f32")

    def converted(self, value, type):
        if type == value.type:
            return value
        text = self.floats(value).text
        return replace(value, text=f"{type}({text})" if type in FLOATS else f"quantize({text}, {type})", type=type)

    def operand(self, x):
        """As a product might take it."""
        if self.pair and len(x.shape) in (2, 3) and self.require(x.shape[-1], builtin(self.pair[0]).block):
            return self.converted(x, self.pair[0])
        if x.type != "f32" and self.chance(0.6):
            return x
        among = ACTIVATIONS if self.chance(0.9) else ()
        blocks = self.chance(0.5) and self.format(x.shape[-1], written=True, among=among)
        return self.converted(x, blocks or self.pick(FLOATS))

    def settle(self):
        """Every dimension's size, and the arrays that are not simply random."""
        dims = {name: self.fixed(name) for name in [*self.sizes, *self.units]}
        rng = np.random.default_rng(self.random.getrandbits(32))
        return dims, {name: make(lambda dim: dims.get(dim, dim), rng) for name, make in self.makers.items()}


def _is_cheap_to_write(format):
    """A derived encoder is unrolled over its block, which takes LLVM long for a large one."""
    try:
        return bool(format.encode or (format.block <= 32 and with_encoder(format)))
    except ArgumentError:
        return False
