"""On the general path, a table too long for registers is read from constant memory."""

import numpy as np
import pytest

import wavesmith as ws
from tests.formats.unpack.toolkit import CHIPS
from wavesmith import compiler, frontend
from wavesmith.api.codec import resolve_format
from wavesmith.formats.unpack.structure import structure_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.runtime.accuracy import relative_error

RNG = np.random.default_rng(0)
# Each code picks eight signed bytes at once.
GRID = RNG.integers(-100, 100, (512, 8), np.int8)
GRID[:, 7] //= 4
SOURCE = f"""
format lattice {{
  block 32
  table grid = {GRID.view("<i8").ravel().tolist()}
  codes: u16[4]
  value(i) = ((bits(grid[codes[i / 8] % 512], 8 * (i % 8), 8) ^ 128) - 128) / 64.0
}}
kernel linear(x: f16[M, K], w: lattice[N, K]) -> f32[M, N] {{ return matmul(x, w) }}
schedule linear {{ unpack = general }}
"""


@pytest.mark.parametrize(
    ("chip", "backend", "tokens"), list(zip(CHIPS, ["llvm", "hip"] * 2, [1, 1, 20, 20], strict=True))
)
def test_a_matmul_looks_its_weights_up(chip, backend, tokens):
    codes, x = RNG.integers(0, 2**16, (37, 16), np.uint16), RNG.standard_normal((tokens, 128)).astype(np.float16)
    y = ws.compile(SOURCE, chip, device="emulator", backend=backend).linear(x, codes.view(np.uint8))
    assert relative_error(y, x.astype(np.float64) @ GRID[codes % 512].reshape(37, 128).T / 64) < 1e-5


def test_the_code_does_not_grow_with_the_table():
    bundle = compiler.build(
        compiler.graph(frontend.parse(SOURCE), "linear", "sm_90", {"M": 1, "N": 64, "K": 128})
    ).bundle
    (ptx,) = (text for name, text in bundle.files.items() if name.endswith(".ptx"))
    assert ptx.count(b"selp") < 100


def test_tabulating_every_bit_pattern_of_a_float_gives_no_warning():
    with pytest.raises(IrregularError):
        structure_of(resolve_format("bf16t"))
