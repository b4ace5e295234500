"""Kernels for formats that nobody has seen before, against the reference. DRAWS=500 makes a long run of it."""

import contextlib
import functools
import math
import os

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, note, settings, strategies

import wavesmith as ws
from tests.formats.unpack.inventor import invent, invent_codebook
from tests.formats.unpack.toolkit import CHIPS, DTYPES, awkward_values, rows_held
from tests.oracle import differing
from wavesmith.formats.codec import encode, random_blocks
from wavesmith.formats.encoding.derive import with_encoder
from wavesmith.formats.parser.declarations import parse_format
from wavesmith.formats.unpack.structure import structure_of
from wavesmith.runtime.accuracy import relative_error

BOUNDS = {"f32": 1e-5, "f16": 2e-3, "bf16": 8e-3, "q8_1": 1e-2, "q8_0": 1e-2}


def seeded(test, share=1):
    limits = settings(
        max_examples=int(os.environ.get("DRAWS", 14)) // share,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    return limits(given(strategies.randoms(use_true_random=True))(test))


def emulated(source, random):
    target, backend = random.choice(CHIPS), random.choice(["llvm", "hip"])
    note(f"for {target} through {backend}:\n{source}")
    return ws.compile(source, target, device="emulator", backend=backend)


@seeded
def test_dequantize_gives_the_declared_bits(random):
    declaration = random.choice([invent, invent, invent_codebook])(random)
    module = emulated(declaration + "kernel values(w: invented[N, K]) -> f32[N, K] { return dequantize(w) }", random)
    format, rng = module.formats["invented"], np.random.default_rng(random.getrandbits(32))
    w = rng.integers(0, 256, (37, random.randint(1, 4) * format.block_bytes), np.uint8)
    assert not differing(module.values(w), ws.dequantize(w, format)).any()


@seeded
def test_matmul_is_within_its_bound(random):
    check_matmul(invent(random), random)


@pytest.mark.sweep
@functools.partial(seeded, share=3)
def test_matmul_by_a_codebook_is_within_its_bound(random):
    check_matmul(invent_codebook(random), random)


def check_matmul(declaration, random):
    activations = random.choice(["f32", "f16", "f16", "bf16", "q8_1", "q8_1", "q8_1", "q8_0"])
    x_type, operand = (activations, "x") if activations in DTYPES else ("f32", f"quantize(x, {activations})")
    kernel = f"kernel linear(x: {x_type}[M, K], w: invented[N, K]) -> f32[M, N] {{ return matmul({operand}, w) }}"
    module = emulated(declaration + kernel, random)
    format, rng = module.formats["invented"], np.random.default_rng(random.getrandbits(32))
    unit = format.block if activations in DTYPES and random.random() < 0.3 else math.lcm(format.block, 32)
    m, n, k = (
        random.choice([1, 1, 3, 8, 19, 40]),
        random.choice([21, 64, 77]),
        unit * random.randint(1, 1 + 400 // unit),
    )
    note(f"M={m} N={n} K={k}")
    x, w = rng.standard_normal((m, k)).astype(DTYPES[x_type]), random_blocks(format, (n, k), rng)
    exact_x = x if activations in DTYPES else ws.dequantize(ws.quantize(x, activations), activations)
    expected = exact_x.astype(np.float64) @ ws.dequantize(w, format).astype(np.float64).T
    y = module.linear(x, w, out=np.full((m, n), np.nan, np.float32))
    assert relative_error(y, expected) <= BOUNDS[activations]


def encodable(random, largest_block):
    """A declaration for which an encoder can be derived, and its format."""
    while True:
        format = parse_format(declaration := invent(random))
        with contextlib.suppress(ws.ArgumentError):
            if format.block <= largest_block and with_encoder(format):
                return declaration, format


@pytest.mark.sweep
@seeded
def test_a_derived_encoder_gives_the_same_bytes_in_a_kernel(random):
    declaration, format = encodable(random, largest_block=48)
    source = declaration + "kernel blocks(x: f32[M, K]) -> invented[M, K] { return x }"
    module = emulated(source, random)
    x = awkward_values(2 * format.block)
    np.testing.assert_array_equal(module.blocks(x), ws.compile(source, device="reference").blocks(x))
    x = rows_held(x, format)
    np.testing.assert_array_equal(module.blocks(x), ws.quantize(x, format, search=False))


@seeded
def test_a_derived_encoder_picks_the_nearest_code(random):
    """Under the scales and offsets that it stored, no other bits for an element would bring it nearer."""
    declaration, format = encodable(random, largest_block=256)
    note(declaration)
    x = np.random.default_rng(random.getrandbits(32)).normal(0, 0.05, (4, format.block)).astype(np.float32)
    stored = encode(with_encoder(format), x)
    places = np.array(structure_of(format).codes[: format.block])[:, -8:]
    rivals = np.tile(np.unpackbits(stored, axis=-1, bitorder="little"), (2 ** places.shape[1], 1, 1))
    rivals[..., places] = np.arange(len(rivals))[:, None, None, None] >> np.arange(places.shape[1]) & 1
    best = np.nanmin(np.abs(ws.dequantize(np.packbits(rivals, axis=-1, bitorder="little"), format) - x), axis=0)
    assert (np.abs(ws.dequantize(stored, format) - x) <= best * 1.001 + 1e-6).all()
