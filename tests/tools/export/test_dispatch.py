"""C and Python are given the same calls. The driver must see the same launches from both, or both must refuse."""

import ctypes
import functools
import random
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import wavesmith as ws
from tests.runtime.card import Card
from tests.tools.export.toolkit import Linked, Status, needs_cc, objects_of, tensor
from wavesmith import compiler, frontend
from wavesmith.formats.builtins import builtin
from wavesmith.runtime import contents, signature
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.expression import add, ceildiv, div, evaluate, maximum, minimum, mul, round_up, sub
from wavesmith.runtime.manifest import (
    BatchedTensorMap,
    BlockFormat,
    Guard,
    Kernel,
    Launch,
    Layout,
    Manifest,
    Pointer,
    Scalar,
    ScratchBuffer,
    Stride,
    Tensor,
    TensorMap,
    Variant,
)
from wavesmith.runtime.module import module_of

pytestmark = needs_cc
SOURCE = """
kernel linear(x: f16[M, 128], w: q4_0[64, 128]) -> f32[M, 64] { return matmul(quantize(x, q8_1), w) }
kernel ring(x: f16[M, 512], w: q4_k[128, 512]) -> f32[M, 128] { return matmul(x, w) }
schedule ring { regime = ring }
kernel attend(q: f16[B, 2, S, 32], k: f16[B, 1, T, 32], slots: i32[B, S], new: f16[B, 1, S, 32]) -> f16[B, 2, S, 32] {
  store(k, slots, new)
  return attention(q, k, k, causal = true)
}
schedule attend { splits = 4 }
kernel both(x: f32[M, 64], y: f32[T, 64]) -> (f32[M, 64], f32[T, 64]) { return silu(x), y * y }
"""
SIZES = [0, 1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 128, 129, 256, 257, 512, 513, 4099, 2**16, 2**24, 2**31 - 1]
STREAM = 1 << 40


def compiled(kernel, target, **ranges):
    return compiler.build(compiler.graph(frontend.parse(SOURCE), kernel, target, ranges)).bundle


def invented():
    """Whatever a manifest can say that those kernels' do not."""
    arguments = (
        Tensor("w", "gptq_int4", ("E", "N", 256), builtin("gptq_int4").storage),
        Tensor("cache", "toy", ("B", "S", 8), BlockFormat(4, 2), written_if=sub("S", 1)),
        Tensor("exact", "nf12", ("E", "R", 64), builtin("nf12").storage),
        Tensor("int", "i32", ("B",)),
    )
    pointers = tuple(map(Pointer, ("w.scales", "cache", "late", "int", "exact.escapes", "exact.escape_offsets", "y")))
    numbers = (Stride("cache", 0, max=1 << 20), Stride("y", 0), Scalar(mul("N", "S")), Scalar(maximum("E", "B", 3)))
    numbers += (Scalar(minimum(div(1000, sub("B", 2)), "N")),)
    first = Launch("first", (ceildiv("N", 7), "B", sub("S", 2)), (256, 2, 1), pointers + numbers, 50_000, None, True)
    maps = (TensorMap("y", "S", 64, 8, 32, 2, True, Stride("y", 0)), TensorMap("late", "E", 16, 4, 16, 1, False))
    maps += (BatchedTensorMap("y", "S", 64, 8, 32, 1, True, None, "B", "E", Stride("y", 0)),)
    late = ScratchBuffer("late", "E", offset=round_up("N", 256))
    small = Variant(
        (Guard(("B", "S"), 1, 64), Guard(("E",), 2)),
        (first, Launch("second", (mul("N", "E"), 1, 1), (64, 1, 1), maps)),
        (Layout("cache", 4), Layout("y", 16), Layout("w.qweight", 16)),
        (late,),
        add(late.offset, "E"),
    )
    large = replace(small, guards=(Guard(("B", "S"), 129),), launches=(replace(first, symbol="third"),), layouts=())
    kernel = Kernel("invented", arguments, (Tensor("y", "f16", (sub("S", 1), mul(add("B", 1), 8))),), (small, large))
    files = {f"{symbol}.ptx": f".entry {symbol}".encode() for symbol in ("first", "second", "third")}
    return Bundle(Manifest("sm_90", "cuda", (kernel,)), files)


def is_empty(kernel, dims):
    sizes = [each.written_if for each in kernel.written] + [mul(*each.shape) for each in kernel.results]
    return not any(evaluate(size, dims) for size in sizes)


def draw_operands(kernel, dims, rng):
    """For each array its shape in elements, its storage, its strides and its address. No memory is behind them."""
    is_rough, operands = rng.random() < 0.5, {}
    for each in kernel.tensors:
        if each.parts:
            stored = {f"{each.name}.{name}": part for name, part in signature.part_storages(each, dims).items()}
        else:
            stored = {each.name: signature.storage_of(each, dims)}
        for name, storage in stored.items():
            strides = [storage.itemsize]
            for size in storage.shape[:0:-1]:
                dense = strides[0] * size
                others = [dense + 256, dense + 4, dense + (1 << 28), 0, -dense]
                strides.insert(0, rng.choice(others) if is_rough and rng.random() < 0.15 else dense)
            address = ((len(operands) + 1) << 58) + (rng.choice([4, 16]) if is_rough and rng.random() < 0.1 else 0)
            shape = storage.shape if each.parts else [evaluate(size, dims) for size in each.shape]
            operands[name] = shape, storage, strides, address
    return operands


def foreign(storage, strides, address):
    interface = {
        "typestr": np.dtype(storage.dtype).str,
        "shape": storage.shape,
        "strides": tuple(strides),
        "version": 3,
    }
    return SimpleNamespace(__cuda_array_interface__={**interface, "data": (address, False)}, shape=storage.shape)


def record(card, launches, symbol, device, geometry, stream, parameters):
    _, launch = card.launched(symbol)
    sizes = [{"i32": 4, "tensor_map": 128, "batched_tensor_map": 128}.get(each.kind, 8) for each in launch.parameters]
    values = [ctypes.string_at(parameters[index], size) for index, size in enumerate(sizes)]
    launches.append((symbol, device, geometry, stream, values))


@pytest.mark.sweep
@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: compiled("linear", "gfx942", M=(1, 32)), id="linear"),
        pytest.param(lambda: compiled("attend", "gfx942", B=(2, 4), S=(4, 9)), id="attention"),
        pytest.param(lambda: compiled("ring", "sm_90", M=(17, 32)), id="tensor maps"),
        pytest.param(lambda: compiled("both", "gfx942", M=(1, 512), T=(1, 512)), id="one result may be empty"),
        pytest.param(invented, id="invented"),
    ],
)
def test_a_sweep_of_shapes_and_layouts(make, stand_in, tmp_path, monkeypatch, request):
    bundle = make()
    (kernel,), platform = bundle.manifest.kernels, bundle.manifest.platform
    card = Card(stand_in(platform), tmp_path, [bundle])
    card.make_current(2)
    card.variable("pointer_device").value = 2
    linked = Linked(objects_of([bundle], tmp_path / "export"), card, tmp_path / "lib.so")
    card.serve_python(monkeypatch, request)
    monkeypatch.setattr(contents, "need_check", lambda *_: False)
    function = module_of(bundle, "gpu").kernels[kernel.name]

    rng, statuses, symbols, scratch = random.Random(0), Counter(), set(), (15 << 58, 1 << 57)
    for _ in range(1000):
        reach = rng.choice([[6], [6, 19], [6, 19, 23]])
        dims = {name: rng.choice(SIZES[: rng.choice(reach)]) for name in kernel.dims}
        dims |= {"R": 16 * rng.randrange(1, 4)} if "R" in dims else {}
        operands = draw_operands(kernel, dims, rng)
        if any(max(map(abs, strides)) * max(shape) >> 57 for shape, _, strides, _ in operands.values()):
            continue
        card.on_launch = functools.partial(record, card, from_python := [])
        arrays = [foreign(*operand[1:]) for operand in operands.values()]
        arguments = signature.grouped(kernel.arguments, arrays)
        space = foreign(signature.Storage("uint8", 1, scratch[1:]), [1], scratch[0])
        try:
            function(
                *arguments,
                out=arrays[-len(kernel.results) :] if kernel.results[1:] else arrays[-1],
                scratch=space,
                stream=STREAM,
            )
            expected = function.scratch_bytes(*arguments)
        except (ws.ArgumentError, ws.DeviceError) as error:
            expected = error
        # C does not look at the layouts of a call that has nothing to do.
        if is_empty(kernel, dims):
            expected = 0

        card.on_launch = functools.partial(record, card, from_c := [])
        tensors = [tensor(address, shape, strides) for shape, _, strides, address in operands.values()]
        status = linked.call(kernel.name, tensors, *scratch, STREAM)
        assert (status == Status.OK) == isinstance(expected, int), (operands, expected, linked.error, card.faults)
        assert from_c == ([] if status else from_python)
        if status == Status.OK:
            assert linked.query(kernel.name, tensors) == (Status.OK, expected)
        statuses[status] += 1
        symbols |= {launch[0] for launch in from_c}
    assert symbols == {launch.symbol for launch in bundle.manifest.launches}
    assert statuses[Status.OK] > 100 and statuses[Status.BAD_LAYOUT]
