"""Grids, arguments, control flow, and what a caller can get wrong."""

import re
import tracemalloc

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.emulator.toolkit import compiled, on_every_chip, run
from wavesmith import emulator
from wavesmith.errors import EmulatorError

COPY = "KERNEL test(const u8* from, u8* to, u64 start, u32 n) { if (ID < n) to[ID] = from[start + ID]; }"


@on_every_chip
def test_every_thread_of_a_three_dimensional_launch_knows_its_place(chip):
    source = """
    #define AXES(name) __builtin_amdgcn_##name##_x(), __builtin_amdgcn_##name##_y(), __builtin_amdgcn_##name##_z()
    KERNEL test(vec<u32, 16> (*out)[3][4][3][5][7]) {
      vec<u32, 16> v = {AXES(workitem_id), AXES(workgroup_id), AXES(workgroup_size), AXES(grid_size), 0, 0, 0, 0};
      out[v[5]][v[4]][v[3]][v[2]][v[1]][v[0]] = v;
    }"""
    out = np.zeros((2, 3, 4, 3, 5, 7, 16), np.uint32)
    run(source, chip, out, grid=(4, 3, 2), block=(7, 5, 3))
    np.testing.assert_array_equal(out[..., :6], np.stack(np.indices(out.shape[:6])[::-1], axis=-1))
    assert (out[..., 6:12] == [7, 5, 3, 28, 15, 6]).all()


@on_every_chip
def test_scalars_of_every_size_and_dynamic_lds(chip):
    source = """
    extern SHARED f64 tile[];
    KERNEL test(i8 a, f64* out, f16 b, i64 c, bf16 d, f32 e) {
      tile[THREAD] = a + (f64)b + (i32)(c >> 32) + (f32)d + e + THREAD;
      barrier();
      out[THREAD] = tile[THREAD ^ 1];
    }"""
    out = np.zeros(64)
    args = np.int8(-3), out, np.float16(0.5), np.int64(7 << 32), ml_dtypes.bfloat16(16), np.float32(0.25)
    run(source, chip, *args, block=64, lds=512)
    np.testing.assert_array_equal(out, 20.75 + (np.arange(64) ^ 1))


@on_every_chip
def test_lanes_and_waves_take_their_own_paths(chip):
    source = """
    KERNEL test(u32* x) {
      SHARED u32 tile[96];
      u32 steps = 0;
      for (u32 n = x[ID]; n != 1; steps++) {
        if (n % 2) { n = 3 * n + 1; asm volatile(""); } else n /= 2;
      }
      for (u32 trip = 0; trip < GROUP; trip++) {
        tile[THREAD] = steps;
        barrier();
        steps = tile[(THREAD + 1) % 96];
        barrier();
      }
      x[ID] = steps;
    }"""

    def collatz(n):
        return 0 if n == 1 else 1 + collatz(3 * n + 1 if n % 2 else n // 2)

    x = np.arange(1, 1 + 4 * 96, dtype=np.uint32).reshape(4, 96)
    expected = [np.roll([collatz(n) for n in row], -group) for group, row in enumerate(x.tolist())]
    run(source, chip, x, grid=4, block=96)
    np.testing.assert_array_equal(x, expected)


def copy(source, destination, start=0, count=None, grid=1):
    count = destination.nbytes if count is None else count
    return run(COPY, "gfx1201", source, destination, np.uint64(start), np.uint32(count), grid=grid, block=64)


def test_buffers_may_overlap_or_be_empty():
    data = np.arange(20, dtype=np.uint8)
    copy(data, data[10:])
    assert data.tolist() == 2 * list(range(10))
    assert copy(np.zeros((0, 3)), np.zeros(0)).global_write_bytes == 0


def test_a_view_with_padded_rows_is_its_whole_span():
    rows, out = np.arange(40, dtype=np.uint8).reshape(4, 10)[1:, 2:5], np.zeros(23, np.uint8)
    copy(rows, out)
    assert out.tolist() == list(range(12, 35))


def test_read_only_arrays_can_be_read_but_not_written(tmp_path):
    np.save(tmp_path / "x.npy", np.arange(8, dtype=np.float16))
    mapped, out = np.load(tmp_path / "x.npy", mmap_mode="r"), np.zeros(8, np.float16)
    copy(mapped, out)
    assert out.tolist() == list(range(8))
    with pytest.raises(EmulatorError, match="write to argument 1, which is read-only"):
        copy(out, mapped)


def test_addresses_keep_their_alignment_and_lie_above_4_gib():
    data, out = np.zeros(300, np.uint8)[37:], np.zeros(1, np.uint64)
    run("KERNEL test(u8* x, u64* out) { *out = (u64)x; }", "gfx942", data, out)
    assert out[0] % 256 == data.ctypes.data % 256
    assert out[0] > 2**32


def test_memory_grows_with_neither_the_buffers_read_nor_the_grid():
    huge, out = np.zeros(2_300_000_000, np.uint8), np.zeros(8, np.uint8)
    huge[-8:] = range(8)
    compiled(COPY, "gfx1201")
    tracemalloc.start()
    copy(huge, out, start=huge.size - 8, grid=20_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert out.tolist() == list(range(8))
    assert peak < 10_000_000


BYTES = np.zeros(8, np.uint8)
GOOD = {"kernel_name": "test", "grid": 1, "block": 64, "args": [BYTES, BYTES, np.uint64(0), np.uint32(8)]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kernel_name": "tset"}, "no kernel 'tset'; did you mean 'test'"),
        ({"grid": 0}, "grid must be one to three positive integers"),
        ({"grid": (1, 1, 1, 1)}, "grid must be"),
        ({"grid": (1, 70_000)}, "too large"),
        ({"block": 1.5}, "block must be"),
        ({"block": (64, 32)}, "2048 threads; test allows 1024"),
        ({"every": 0}, "every must be a positive integer"),
        ({"lds": 70_000}, "70,000 bytes of LDS; gfx1201 allows a workgroup 65,536"),
        ({"lds": -1}, "lds must be"),
        ({"args": BYTES}, "args must be a list"),
        ({"args": [BYTES]}, "takes 4 arguments, but 1"),
        ({"args": [BYTES, BYTES, np.uint64(0), 8]}, "argument 3 is a value of 4 bytes.* not a value of type int"),
        ({"args": [BYTES, BYTES, np.uint32(0), np.uint32(8)]}, "argument 2 is a value of 8 bytes"),
        ({"args": [[1], *GOOD["args"][1:]]}, "argument 0 is a pointer"),
        ({"args": [BYTES[::-1], *GOOD["args"][1:]]}, "rows must be contiguous"),
        ({"args": [BYTES.view(">u4"), *GOOD["args"][1:]]}, "which a GPU cannot read"),
        ({"args": [None, *GOOD["args"][1:]]}, "address 0x0 is in no buffer"),
    ],
)
def test_bad_launch(change, message):
    with pytest.raises(EmulatorError, match=message):
        emulator.run(compiled(COPY, "gfx1201"), **GOOD | change)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("s_endpgm", "v_frobnicate_b32_e32 v0, v1", r"unknown opcode v_frobnicate_b32\n  line \d+: v_frob.*\n.*wave 0"),
        ("s_endpgm", "v_add_f32_e64 v0, v1, v2 mul:3", "unknown modifier 'mul:3'"),
        ("s_endpgm", "v_mov_b32 v0, src_lds_direct", "unknown operand 'src_lds_direct'"),
        ("s_endpgm", "v_mov_b32 v0", "takes 2 operands, not 1"),
        ("s_endpgm", "v_mov_b32 v0, v300", "no register v300"),
        ("s_endpgm", "s_mov_b32 s0, v0\ns_endpgm", r"malformed instruction.*\n.*s_mov_b32"),
        ("s_endpgm", ".rept 2\ns_nop 0\ns_endpgm", r"cannot read line \d+ .*endr"),
        ("s_endpgm", "s_branch nowhere", "no label nowhere"),
        ("s_endpgm", "s_trap 2", "the kernel trapped"),
        ("s_endpgm", "s_nop 0", "ends without s_endpgm"),
        ("s_endpgm", '.file 1 "." "ffn.ws"\n.loc 1 14 3\ns_trap 2', "compiled from ffn.ws:14"),
        ("gfx1201", "gfx803", "does not know the chip gfx803"),
        (".amdgcn_target", ".other", "not AMD GPU assembly"),
        (".end_amdgpu_metadata", "", "no .amdgpu_metadata block"),
        ("uses_dynamic_stack 0", "uses_dynamic_stack 1", "uses a dynamic stack"),
        (".wavefront_size: 32", ".wavefront_size: 64", "only wave32 runs"),
    ],
)
def test_what_is_not_known_is_refused_by_name(old, new, message):
    with pytest.raises(EmulatorError, match=message):
        emulator.run(compiled(COPY, "gfx1201").replace(old, new), **GOOD)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.data())
def test_damaged_assembly_runs_or_is_refused(data):
    tokens = re.findall(r"\s+|[\w.]+|.", re.sub(r";.*", "", compiled(COPY, "gfx1201")))
    words = [i for i, token in enumerate(tokens) if token.strip()]
    tokens[data.draw(st.sampled_from(words))] = data.draw(st.sampled_from(["", "-1", "99999", *tokens[:300]]))
    try:
        outcome = emulator.run("".join(tokens), **GOOD, max_instructions=1000)
    except EmulatorError as error:
        outcome = error
    assert isinstance(outcome, emulator.Counts | EmulatorError)
