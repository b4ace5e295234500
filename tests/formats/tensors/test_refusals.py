"""Declarations, kernels and dicts that do not make a format of several tensors."""

import numpy as np
import pytest

import wavesmith as ws
from tests.formats.tensors.checkpoints import checkpoint, linear_source, values_source
from wavesmith import compiler, frontend

CODES = "q: i8[N, K]; "


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ("q: i8[N, K + 1]; value(i) = q[i]", "an axis is a number, or N or K times or over numbers"),
        ("q: i8[N, 64 / K]; value(i) = q[i]", "an axis is a number, or N or K times or over numbers"),
        ("q: i8[N, K / 0]; value(i) = q[i]", "must be a whole number from 1"),
        ("q: i8[K, K]; value(i) = q[i]", "the shape of 'q' names K twice"),
        ("q: i8[N, K / 5]; value(i) = q[0]", "a block of 32 would have 32/5 entries along this axis"),
        ("q: i8[N, K / 2, 2]; value(i) = q[i]", "1 by 16 by 2 entries of 'q', and they must lie along one axis"),
        ("q: i8[N, K, 1, 1, 1]; value(i) = q[i]", "'q' has 5 axes; the limit is 4"),
        ("q: i8[N, K / 2]; value(i) = q[i]", "the index of 'q'"),
        ("q: i8[N / 2, K]; value(i) = q[i]", "their shapes do not tell N"),
        ("q: i8[N, K / 64]; value(i) = q", "their shapes do not tell K"),
        ("q: i8[4, 8]; value(i) = q[i]", "a field of a block has one axis"),
        ("q: i8[32]; value(i) = q[i] + row % 2", "unknown name 'row'"),
        ("q: i8[32]; assume g[k] = k / 32; value(i) = q[i]", "only a format made of several tensors"),
        (CODES + "value(i) = q[i] + row", "'row' can be used only as in row % 8"),
        (CODES + "value(i) = q[i] + (row + 1) % 8", "'row' can be used only as in row % 8"),
        (CODES + "value(i) = q[i] + row % 7 + row / 2 % 4", "repeat only every 56 rows; the limit is 32"),
        (CODES + "row: u8[N]; value(i) = q[i]", "'row' is the row's index"),
        (CODES + "gguf_type 7; value(i) = q[i]", "GGUF cannot hold"),
        (CODES + "assume g[k] = k % 2; value(i) = q[i]", "as in g[k] = k / 128"),
        (CODES + "assume q[k] = k / 32; value(i) = q[i]", "'q' is already declared"),
        (CODES + "s: u8[N]; value(i) = s * q[i]; encode { s = 1; q[j] = int(x[j]) }", "share an entry of 's'"),
    ],
)
def test_declarations(items, message):
    with pytest.raises(ws.CompileError, match=r"^<string>:1:") as caught:
        frontend.parse(f"format f {{ block 32; {items} }}")
    assert message in str(caught.value)


def test_a_format_of_one_tensor_may_have_its_own_k_and_row():
    module = ws.compile("format f { block 2; let K = 2; row: i8[K]; value(i) = row[i] }", device="reference")
    assert ws.dequantize(np.uint8([1, 255]), module.formats["f"]).tolist() == [1, -1]


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        ("(w: awq_int4[E, N, K]) -> f32[E, N, K] { return dequantize(w) }", r"only the matmuls take"),
        ("(x: f32[N, K]) -> awq_int4[N, K] { return x }", "a kernel can read but not write"),
        ("(w: awq_int4[N, 192]) -> f32[N, 192] { return dequantize(w) }", "not a whole number of awq_int4 blocks"),
    ],
)
def test_kernels(kernel, message):
    with pytest.raises(ws.CompileError, match=message):
        frontend.parse(f"kernel f{kernel}")


def test_a_tensor_that_32_bit_offsets_cannot_reach():
    sizes = {"M": 1, "N": 2**19, "K": 8192}
    graph = compiler.graph(frontend.parse(linear_source("gptq_int4", "f16")), "linear", "gfx942", sizes)
    with pytest.raises(ws.CompileError, match="2,147,483,648 bytes of 'qweight'"):
        compiler.run_passes(graph)


GOOD = checkpoint("gptq_int4", 16, 256)
GROUPS = np.arange(256, dtype=np.int32) // 128


@pytest.fixture(scope="module", params=["cpu", "reference", "emulator"])
def dequantize(request):
    if request.param == "cpu":
        return lambda w: ws.dequantize(w, "gptq_int4")
    return ws.compile(values_source("gptq_int4"), "gfx942", device=request.param).values


@pytest.mark.parametrize(
    ("w", "message"),
    [
        (GOOD["qweight"], "is gptq_int4, which takes a dict with qweight, qzeros, scales, not ndarray"),
        ({"qweight": GOOD["qweight"]}, "this one lacks qzeros, scales"),
        ({**GOOD, "scale": 1}, "it has no use for 'scale'; did you mean 'scales'?"),
        ({**GOOD, "scales": [[1.0]]}, ".scales' must be a NumPy array or a tensor, not list"),
        ({**GOOD, "scales": GOOD["scales"].astype(np.float32)}, "must be an array of float16, not of float32"),
        ({**GOOD, "scales": GOOD["scales"][0]}, ".scales' is f16[K / 128, N], but its shape is [16]"),
        ({**GOOD, "qweight": GOOD["qweight"][:-1]}, "not a whole number of gptq_int4 blocks of 128"),
        (checkpoint("gptq_int4", 16, 256, group=64), "must be [2, 2], not [4, 2]; is it of another format or group"),
        (checkpoint("awq_int4", 16, 256), "with N = 2 (from qweight) and K = 2048 (from qweight)"),
        ({**GOOD, "g_idx": GROUPS[::-1]}, "puts column 0 in group 1, but gptq_int4 has it in group 0"),
        ({**GOOD, "g_idx": np.roll(GROUPS, 1)}, "(act-order, desc_act) are not supported"),
        ({**GOOD, "g_idx": GROUPS[:128]}, ".g_idx' must be integers [256], not int32 [128]"),
    ],
)
def test_dicts(dequantize, w, message):
    with pytest.raises(ws.ArgumentError) as caught:
        dequantize(w)
    assert message in str(caught.value)


def test_groups_in_order_are_accepted(dequantize):
    np.testing.assert_array_equal(dequantize({**GOOD, "g_idx": GROUPS}), dequantize(GOOD))


def test_the_codec():
    with pytest.raises(
        ws.ArgumentError, match=r"holds \[N, K\] or \[E, N, K\] with K a multiple of 128, not \[8, 100\]"
    ):
        ws.quantize(np.zeros((8, 100)), "awq_int4")
    with pytest.raises(ws.ArgumentError, match="q4_0 is stored as one array"):
        ws.dequantize(GOOD, "q4_0")
    source = f"format f {{ block 32; {CODES} s: f32; value(i) = s * q[i] }}"
    formats = ws.compile(source, device="reference").formats
    with pytest.raises(ws.ArgumentError, match="has no encode clause"):
        ws.quantize(np.zeros((8, 32)), formats["f"])
