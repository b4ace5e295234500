"""The target-neutral ops mean the same on every target, whatever its instruction's operands and selectors."""

import itertools
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mlir import ir

from tests.lowering.toolkit import CHIPS
from wavesmith import emulator, targets
from wavesmith.ir.context import new_context
from wavesmith.ir.lane.value import GLOBAL, I32, Value
from wavesmith.lowering.emit.hip import to_hip
from wavesmith.lowering.emit.llvm import to_llvm
from wavesmith.lowering.to_lane.kernel import Kernel
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.targets import toolchain

CHOICES = np.array(list(itertools.product(range(8), repeat=4)))
LOW, HIGH = 0x83828180, 0x87868584


def assembly(chip, function, backend="llvm"):
    """Of a kernel that replaces each word of a buffer by `function(lane, word)`."""
    target = targets.load(chip)
    with new_context(), ir.Location.unknown():
        module = ir.Operation.parse("gpu.module @test {}")
        with ir.InsertionPoint(module.regions[0].blocks[0]):
            kernel = Kernel("k", target, 1, [], [], [])
        lane, block = kernel.lane, kernel.function.regions[0].blocks[0]
        pointer = Value(lane, block.add_argument(lane.mlir_type(GLOBAL), ir.Location.unknown()), GLOBAL)
        kernel.function.attributes["function_type"] = ir.Attribute.parse(f"({GLOBAL}) -> ()")
        kernel.function.attributes["arg_attrs"] = ir.Attribute.parse('[{lane.name = "words"}]')
        own = Address(lane, pointer, 4).at(lane.workgroup * target.wave_size + lane.thread, 4)
        own.write([function(lane, lane.load(own.pointer, I32, 4))])
        lane.finish()
        if target.platform == "cuda":
            return toolchain.llvm_to_ptx(to_llvm(kernel.function, target), chip)
        if backend == "hip":
            return toolchain.hip_to_assembly(to_hip(kernel.function, target, []), chip)
        return toolchain.llvm_to_assembly(to_llvm(kernel.function, target), chip)


def run(chip, function, words, backend="llvm"):
    words, wave_size = np.array(words, np.uint32), targets.load(chip).wave_size
    emulator.run(assembly(chip, function, backend), "k", len(words) // wave_size, wave_size, [words])
    return words


def permute(lane, selectors):
    return lane.permute(lane.constant(LOW), lane.constant(HIGH), selectors)


@pytest.mark.parametrize("backend", ["llvm", "hip"])
@pytest.mark.parametrize("chip", CHIPS)
def test_permute_on_every_selector(chip, backend):
    picked = run(chip, permute, (CHOICES << 8 * np.arange(4)).sum(axis=1), backend)
    assert np.array_equal(picked.view(np.uint8).reshape(-1, 4), 0x80 + CHOICES)


@pytest.mark.parametrize("chip", CHIPS)
def test_the_selectors_beyond_the_table(chip):
    def mixed_signs(lane, selectors):
        return lane.permute(lane.constant(0x7F008000), lane.constant(0x01FF90FF), selectors)

    picked = run(chip, mixed_signs, np.tile(np.arange(8, 16, dtype=np.uint8), 32).view(np.uint32))
    assert picked.view(np.uint8)[:8].tolist() == [0xFF, 0, 0xFF, 0, 0, 0xFF, 0xFF, 0xFF]


@pytest.mark.parametrize("chip", CHIPS)
def test_exchanges_across_every_bit(chip):
    lanes = np.arange(64)
    for distance in (1 << bit for bit in range(targets.load(chip).wave_size.bit_length() - 1)):
        others = run(chip, lambda lane, word, distance=distance: lane.across(word, distance), lanes)
        assert np.array_equal(others, lanes ^ distance)


def test_permute_on_every_selector_of_prmt():
    """LLVM folds `prmt` of constants, by its own account of the instruction."""

    def fold_all(lane, word):
        for place, choices in enumerate(CHOICES.tolist()):
            lane.store(lane.shared(4) + 4 * place, permute(lane, lane.selectors(choices)), 4)
            lane.barrier()
        return word

    stored = re.findall(r"st\.shared\.b32\s+\[.*\], (-?\d+);", assembly("sm_90", fold_all))
    assert np.array_equal(np.array(stored, np.int64).astype(np.uint32).view(np.uint8).reshape(-1, 4), 0x80 + CHOICES)


@pytest.mark.parametrize("chip", CHIPS)
def test_group_sums(chip):
    words = np.random.default_rng(0).integers(0, 1 << 20, 64)
    for lanes in (2, 8, 16, 32, targets.load(chip).wave_size):
        sums = run(chip, lambda lane, word, lanes=lanes: lane.group_sum(word, lanes), words)
        assert np.array_equal(sums[lanes - 1 :: lanes], words.reshape(-1, lanes).sum(axis=1))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(0, 9) | st.integers(0, 2**32 - 1), min_size=1, max_size=6),
    st.lists(st.integers(0, 99), min_size=1, max_size=4),
)
def test_lookup(fast, slow):
    table = [(first + second) % 2**32 for second in slow for first in fast]
    indices = np.arange(32) % len(table)
    assert (
        run("gfx1201", lambda lane, index: lane.lookup(table, index), indices).tolist()
        == np.take(table, indices).tolist()
    )


@pytest.mark.parametrize("name", targets.names())
def test_matrix_layouts_cover_their_matrices_and_agree_on_k(name):
    target = targets.load(name)
    for matrix in target.matrices:
        for layout, axes in ((matrix.a, "ik"), (matrix.b, "jk"), (matrix.accumulator, "ij")):
            places = [np.add.outer(layout.by_lane(axis), layout.by_element(axis)).ravel() for axis in axes]
            assert len(layout.by_lane("k")) == target.wave_size
            assert set(zip(*places, strict=True)) == set(
                itertools.product(*(range(layout.extent(axis)) for axis in axes))
            )
        assert matrix.a.by_lane("k") == matrix.b.by_lane("k")
        shape = f"{matrix.a.extent('i')}x{matrix.b.extent('j')}x{matrix.k}"
        assert matrix.name.removeprefix("mx_" * matrix.scaled) == f"{matrix.operand}_{shape}"
