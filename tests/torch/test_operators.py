import pytest
import torch

import wavesmith as ws
import wavesmith.torch as wt
from tests.torch.toolkit import error

SOURCE = """
kernel pair(x: f32[B, S, K], w: awq_int4[N, K]) -> (f32[B, S, N], q8_0[B * S, K]) {
  return matmul(x, w), quantize(reshape(x, [B * S, K]), q8_0)
}
kernel linear(x: f16[M, K], w: q8_0[N, K]) -> f32[M, N] { return matmul(x, w) }
kernel append(cache: f32[T, D], slots: i32[S], v: f32[S, D]) { store(cache, slots, v) }
"""
MODULE = ws.compile(SOURCE, device="reference")


def compiled(function, **options):
    return torch.compile(function, fullgraph=True, backend="aot_eager", **options)


def test_a_new_token_count_needs_no_new_graph():
    linear, w = wt.op(MODULE.linear), wt.Weight.quantize(torch.randn(7, 64), "q8_0")
    function, blocks = compiled(lambda x, blocks: linear(x, w=blocks).relu(), dynamic=True), w.data
    function(torch.randn(3, 64).half(), blocks)
    with torch.compiler.set_stance("fail_on_recompile"):
        for tokens in (2, 19):
            x = torch.randn(tokens, 64).half()
            assert error(function(x, blocks), (x.float() @ w.dequantize().T).relu()) < 1e-6


def test_dicts_and_several_results():
    pair, w, x = wt.op(MODULE.pair), wt.Weight.quantize(torch.randn(8, 128), "awq_int4"), torch.randn(2, 3, 128)
    y, blocks = compiled(pair)(x, w.data)
    assert error(y, x @ w.dequantize().T) < 1e-6
    assert error(wt.Weight(blocks, "q8_0").dequantize(), x.flatten(0, 1)) < 1e-2
    torch.library.opcheck(
        pair.overload, (x, w.tensors, " ".join(w.data)), test_utils=("test_schema", "test_faketensor")
    )


def test_act_order_is_refused_when_compiled():
    source = "kernel linear(x: f32[M, K], w: gptq_int4[N, K]) -> f32[M, N] { return matmul(x, w) }"
    linear = compiled(wt.op(ws.compile(source, device="reference").linear))
    w, x, groups = wt.Weight.quantize(torch.randn(8, 256), "gptq_int4"), torch.randn(1, 256), torch.arange(256) // 128
    assert error(linear(x, w.data | {"g_idx": groups}), x @ w.dequantize().T) < 1e-6
    with pytest.raises(ws.ArgumentError, match="act-order"):
        linear(x, w.data | {"g_idx": groups.flip(0)})


def test_a_store_is_ordered_with_the_reads_around_it():
    append, cache = wt.op(MODULE.append), torch.zeros(4, 8)

    def step(cache, v):
        before = cache.sum()
        append(cache, torch.tensor([2], dtype=torch.int32), v)
        return before, cache.sum()

    assert compiled(step)(cache, torch.ones(1, 8)) == (0, 8)
    assert cache.sum(1).tolist() == [0, 0, 8, 0]
    version = cache._version
    step(cache, torch.ones(1, 8))
    assert cache._version > version


def test_kernels_of_one_name_and_signature_stay_apart():
    sources = [f"kernel scale(x: f32[M, K]) -> f32[M, K] {{ return x * {factor} }}" for factor in (2, 3)]
    kernels = [ws.compile(source, device="reference").scale for source in sources]
    assert [wt.op(kernel)(torch.ones(1, 1)).item() for kernel in kernels] == [2, 3]
    assert wt.op(kernels[0]) is wt.op(kernels[0])


def test_no_gradient_is_lost_in_silence():
    x = torch.randn(2, 64, requires_grad=True)
    y = wt.Linear.quantize(torch.nn.Linear(64, 8), "q8_0")(x)
    with pytest.raises(ws.ArgumentError, match="no gradient"):
        (y.sum() + x.sum()).backward()


@pytest.mark.parametrize("device", ["cpu", "meta"])
def test_bad_arguments(device):
    linear, w = wt.op(MODULE.linear), torch.zeros(7, 68, dtype=torch.uint8, device=device)
    with pytest.raises(ws.ArgumentError, match="'w' has K = 64, but 'x' has K = 32"):
        linear(torch.zeros(1, 32, dtype=torch.float16, device=device), w)
    with pytest.raises(ws.ArgumentError, match="takes tensors, not list"):
        linear([1.0], w)
    with pytest.raises(ws.ArgumentError, match="takes one kernel"):
        wt.op(MODULE)


def test_scalars_and_generic_kernels():
    source = "kernel k<T>(gain: f32, x: T[M, K], position: i32) -> T[M, K] { return gain * rope(x, position) }"
    k, x = wt.op(ws.compile(source, device="reference").k["f32"]), torch.randn(3, 8)
    function = compiled(lambda gain, x: k(gain, x, x.shape[0] - 3) + 1, dynamic=True)
    for gain in (0.5, 3.0):
        assert error(function(gain, x), gain * x + 1) < 1e-6
    with pytest.raises(ws.ArgumentError, match="'position' is a scalar i32, so it cannot be float"):
        k(1, x, 0.5)
