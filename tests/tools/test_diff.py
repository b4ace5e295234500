"""The code objects here are compiled from HIP that Wavesmith did not write."""

import functools
import hashlib
import json
import struct
import subprocess
import zlib
from pathlib import Path

import pytest
import zstandard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wavesmith.targets import toolchain
from wavesmith.tools import code_diff

PRELUDE = """
#define KERNEL extern "C" __attribute__((global)) void
#define HELPER extern "C" __attribute__((device, noinline))
#define LANE __builtin_amdgcn_workitem_id_x()
"""
LIBRARY = """
static __attribute__((device)) const float levels[8] = {1, 2, 3, 5, 8, 13, 21, 34};
__attribute__((device)) int calls;
__attribute__((device)) const float* chosen = levels + 2;
HELPER float twice(float x) { return x < 9 ? twice(x + 1) * x : x; }
KERNEL lookup(float* y) { y[LANE] = levels[LANE & 7]; }
KERNEL call(float* y) { y[LANE] = twice(y[LANE]); }
KERNEL indirect(float* y) { y[LANE] = chosen[calls++]; }
KERNEL text(char* y) { y[LANE] = "a string has no symbol"[LANE]; }
KERNEL staged(float* y) { __attribute__((shared)) volatile float lds[64]; lds[LANE] = *y; y[LANE] = lds[63 - LANE]; }
"""
NEWCOMER = """
static __attribute__((device)) const int primes[900] = {2, 3, 5, 7};
__attribute__((device)) int counter = 4;
KERNEL newcomer(int* y) { y[LANE] = primes[y[0]] + counter + "something else"[y[1]]; }
"""


def zig(*words, text=""):
    return subprocess.run([toolchain._zig(), *words], input=text.encode(), capture_output=True, check=True).stdout


@functools.cache
def assembly(source, chip):
    return toolchain.hip_to_assembly(PRELUDE + source, chip, mend=False)


@functools.cache
def linked(source, chip="gfx942"):
    return toolchain.assemble(assembly(source, chip), chip)


def unlinked(source, chip):
    target = ("--target=amdgcn-amd-amdhsa", f"-mcpu={chip}")
    return zig("clang", *target, "-c", "-o", "-", "-x", "assembler", "-", text=assembly(source, chip))


def bundled(source, *chips):
    entries = {"host-x86_64-unknown-linux-gnu-": b""} | {
        f"hipv4-amdgcn-amd-amdhsa--{c}": linked(source, c) for c in chips
    }
    header, body = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", len(entries)), b""
    for name, code in entries.items():
        header += struct.pack("<QQQ", 4096 + len(body), len(code), len(name)) + name.encode()
        body += code
    return header.ljust(4096, b"\0") + body


def compressed(bundle, version, method):
    packed = zstandard.compress(bundle) if method else zlib.compress(bundle)
    sizes = {1: ("<I",), 2: ("<II", 24 + len(packed)), 3: ("<QQ", 32 + len(packed))}[version]
    header = b"CCOB" + struct.pack("<HH", version, method) + struct.pack(*sizes, len(bundle))
    return header + hashlib.md5(bundle).digest()[:8] + packed


@pytest.fixture
def compare(wavesmith):
    """The symbols that are not unchanged, with their status or with what differs in them."""

    def differing(before, after):
        Path("a").write_bytes(before)
        Path("b").write_bytes(after)
        status, out, err = wavesmith("diff a b --json")
        assert not err
        symbols = [each for each in json.loads(out)["symbols"] if each["status"] != "unchanged"]
        assert status == bool(symbols)
        return {each["name"]: ", ".join(each["differences"]) or each["status"] for each in symbols}

    return differing


@pytest.mark.parametrize(
    ("chip", "build"), [("gfx942", linked), ("gfx1030", linked), ("gfx1201", linked), ("gfx1201", unlinked)]
)
def test_code_that_merely_moved_is_unchanged(compare, chip, build):
    assert "s_getpc_b64" in assembly(LIBRARY, chip)
    before, after = build(LIBRARY, chip), build(NEWCOMER + LIBRARY, chip)
    assert compare(before, after) == dict.fromkeys(["newcomer", "counter", "_ZL6primes"], "added")
    assert set(compare(after, before).values()) == {"removed"}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "21, 34",
            "21, 35",
            {"_ZL6levels": "data"} | dict.fromkeys(["lookup", "chosen", "indirect"], "what it refers to"),
        ),
        ("x < 9", "x < 10", {"twice": "code", "call": "what it refers to"}),
        ("levels + 2", "levels + 3", {"chosen": "what it refers to", "indirect": "what it refers to"}),
        ("no symbol", "no cymbal", {"text": "what it refers to"}),
        ("lds[64]", "lds[128]", {"staged": "descriptor, metadata"}),
        ("lookup(float* y)", "lookup(float* y, int idle)", {"lookup": "descriptor, arguments, metadata"}),
    ],
)
def test_a_change_is_found_in_all_that_it_reaches_and_nowhere_else(compare, old, new, expected):
    assert compare(linked(LIBRARY), linked(LIBRARY.replace(old, new))) == expected


def test_the_table_has_resources(wavesmith):
    Path("a.hsaco").write_bytes(linked(LIBRARY))
    Path("b.hsaco").write_bytes(linked(LIBRARY.replace("lds[64]", "lds[128]")))
    header, row, _, total = wavesmith("diff a.hsaco b.hsaco").out.splitlines()
    assert header.index("LDS bytes") + len("LDS bytes") == row.index("256 -> 512") + len("256 -> 512")
    assert total == "8 unchanged, 1 changed, 0 added, 0 removed"
    assert "lookup" in wavesmith("diff a.hsaco a.hsaco --all").out


@pytest.mark.parametrize(("version", "method"), [(1, 0), (2, 1), (3, 1)])
def test_a_library_that_gains_a_chip(wavesmith, version, method):
    Path("a").write_bytes(bundled(LIBRARY, "gfx1201"))
    units = [compressed(bundled(LIBRARY, "gfx942", "gfx1201"), version, method), bundled(LIBRARY, "gfx1201")]
    Path("units").write_bytes(bytes(37).join(units))
    host = '.section .hip_fatbin, "a"\n.incbin "units"\n'
    zig("clang", "--target=x86_64-linux-gnu", "-c", "-o", "b", "-x", "assembler", "-", text=host)
    out = wavesmith("diff a b").out
    assert out.startswith("gfx942 ")
    assert out.endswith("9 unchanged, 0 changed, 9 added, 0 removed\n")


def test_folders_are_searched_and_a_symbol_may_change_files(wavesmith):
    for name, content in {"a/one.co": linked(LIBRARY), "b/deep/two.hsaco": linked(LIBRARY), "b/notes": b"hi"}.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    assert wavesmith("diff a b")[:2] == (0, "9 unchanged, 0 changed, 0 added, 0 removed\n")


@pytest.mark.parametrize("target", ["gfx942", "sm_90"])
def test_bundles(wavesmith, target):
    source = "kernel f(x: f32[M, 8]) -> f32[M, 8] { return 3 * x }\nkernel g(x: f32[M, 8]) -> f32[M, 8] { return -x }\n"
    for name, text in {"a": source, "b": source.replace("3 *", "5 *")}.items():
        Path("k.ws").write_text(text)
        assert wavesmith(f"compile k.ws --target {target} M=8 -o {name}").status == 0
    status, out, _ = wavesmith("diff a b --text")
    assert (status, out.splitlines()[-1]) == (1, "1 unchanged, 1 changed, 0 added, 0 removed")
    assert any(line.startswith("+") and "40a00000" in line.lower() for line in out.splitlines())

    Path("b/manifest.json").write_text(Path("b/manifest.json").read_text().replace('lds_bytes": 0', 'lds_bytes": 8'))
    assert "(differs in launch)" in wavesmith("diff a b").out


def test_ptx_that_merely_moved_is_unchanged(compare):
    def ptx(source):
        options = ("--target=nvptx64-nvidia-cuda", "-march=sm_90", "-O1", "-S", "-o", "-", "-x", "c", "-")
        return zig("clang", *options, text=source)

    source = """static const int steps[4] = {1, 4, 9, 16};
    __attribute__((nvptx_kernel)) void walk(int* y) { while (*y) y += steps[*y & 3]; *y = 1; }"""
    before = ptx(source)
    assert b"$L__BB0" in before
    assert compare(before, ptx("int first(int x) { return x; }" + source)) == {"first": "added"}
    assert compare(before, ptx(source.replace("16", "17"))) == {"steps": "data", "walk": "what it refers to"}
    assert compare(before, b"\xef\xbb\xbf" + before.replace(b"\n", b"\r\n")) == {}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"", "holds no GPU code"),
        (lambda: Path("/bin/sh").read_bytes(), "holds no GPU code"),
        (lambda: linked(LIBRARY)[:3000], "is truncated or damaged"),
        (lambda: bundled(LIBRARY, "gfx942")[:-1], "is truncated or damaged"),
        (lambda: compressed(bundled(LIBRARY, "gfx942"), 3, 1)[:-99], "is truncated or damaged"),
        (lambda: b"CCOB\x09\x00", "compressed in version 9"),
        (lambda: b".version 8.0\n.target sm_90\n.entry f() { ret;", "ends inside a statement"),
    ],
)
def test_what_cannot_be_compared_is_an_error(wavesmith, content, message):
    Path("a").write_bytes(content())
    status, out, err = wavesmith("diff a a")
    assert (status, out) == (1, "")
    assert message in err


@settings(max_examples=20, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(-1500, 3000), st.integers(0, 255)), min_size=1, max_size=20))
def test_damage_never_ends_in_a_traceback(wavesmith, edits):
    content = bytearray(linked(LIBRARY))
    for place, byte in edits:
        content[place] = byte
    Path("a").write_bytes(content)
    status, out, err = wavesmith("diff a a")
    assert out.endswith("0 changed, 0 added, 0 removed\n") if status == 0 else err.startswith("error: a ")


def test_a_diff_of_code_leaves_out_renumbering():
    def chain(names):
        return "\n".join(f"%{n + 1} = {name} i32 %{n}" for n, name in enumerate(names))

    lines = code_diff.unified(chain("abcdefgh"), chain("aXbcdefgh"), "old", "new").split("\n")
    assert [line for line in lines[2:] if line[0] in "+-"] == ["+%2 = X i32 %1"]
    assert lines[-1] == "(not shown: 7 lines that are only renumbered)"
    assert "+v_mov_b32 v2, 0" in code_diff.unified("v_mov_b32 v1, 0", "v_mov_b32 v2, 0", "old", "new")
    assert "+f32 t2 = 0;" in code_diff.unified("f16 t1 = 0;\nu8 a;", "f32 t2 = 0;\nu16 a;", "old", "new")


def test_the_manual(wavesmith):
    root = Path(__file__).parents[2]
    Path("examples").symlink_to(root / "examples")
    lines = (root / "docs/inspect/diff.md").read_text().split("```")[1].splitlines()[1:]
    outcomes = [wavesmith(line.removeprefix("wavesmith ")) for line in lines]
    assert [outcome.status for outcome in outcomes] == [0, 0, 1]
    assert outcomes[2].out.endswith("0 unchanged, 1 changed, 0 added, 0 removed\n")
