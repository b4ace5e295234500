import ctypes.util
import dataclasses
import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import wavesmith as ws
from tests.runtime import toy
from tests.runtime.card import Card
from tests.tools.conftest import wavesmith  # noqa: F401
from tests.tools.export.toolkit import STRICT, Linked, Status, compile_export, needs_cc, tensor_of
from wavesmith.runtime import expression, manifest, parts
from wavesmith.runtime.bundle import Bundle
from wavesmith.tools.export import features
from wavesmith.tools.export.library import Library

TWICE = "kernel twice(x: f32[M, K]) -> f32[M, K] { return 2 * x }\n"
ENGINE = """
#include <cstdio>
#include "one.h"
#include "two.h"
int main() {
  wavesmith_status first = one_load(), second = two_load();
  std::printf("%d %d %s", first, second, one_error());
}
"""


@pytest.fixture
def run(wavesmith):  # noqa: F811
    Path("twice.ws").write_text(TWICE)
    toy.bundle().save("toy")
    return wavesmith


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


@needs_cc
def test_one_function_serves_several_chips_and_shapes(run, stand_in, tmp_path):
    outcome = run("export twice.ws --target gfx1201,gfx942 --shape K=8 --shape K=24 -o lib")
    assert "lib_twice: x: f32[M, 24], result: f32[M, 24] where M >= 1" in outcome.out
    assert (
        b'extern "C" __attribute__((global))' in next(Path("lib/kernels/gfx1201/twice-K8").glob("*.hip")).read_bytes()
    )
    card = Card(stand_in("hip"), tmp_path, map(Bundle.load, Path("lib").glob("kernels/*/*")))
    card.set_chip(0, "gfx1201")
    lib, chips = Linked(compile_export(tmp_path / "lib"), card, tmp_path / "lib.so"), []
    card.on_launch = lambda *launch: chips.append(card.launched(launch[0])[0].manifest.target) or card.emulate(*launch)
    for device, k, status in ((0, 8, "OK"), (1, 24, "OK"), (0, 24, "OK"), (1, 16, "BAD_SHAPE")):
        card.make_current(device)
        x, y = card.upload(np.arange(5 * k, dtype="f4").reshape(5, k)), card.upload(np.zeros((5, k), "f4"))
        assert lib.call("twice", [tensor_of(x), tensor_of(y)]) == Status[status]
        np.testing.assert_array_equal(y, 2 * x * (status == "OK"))
    assert chips == ["gfx1201", "gfx942", "gfx1201"]


@needs_cc
def test_a_format_with_a_side_table_goes_out_and_comes_back(run, stand_in, tmp_path):
    Path("exact.ws").write_text(
        "kernel pack(x: bf16[N, K]) -> nf12[N, K] { return quantize(x, nf12) }\n"
        "kernel unpack(w: nf12[N, K]) -> bf16[N, K] { return dequantize(w) }\n"
    )
    outcome = run("export exact.ws --target gfx942 N=16 K=64 -o lib")
    assert "w.escapes: u16[any, 8]" in outcome.out, outcome.err
    card = Card(stand_in("hip"), tmp_path, map(Bundle.load, Path("lib").glob("kernels/*/*")))
    card.make_current(1)
    lib = Linked(compile_export(tmp_path / "lib"), card, tmp_path / "lib.so")
    bits = np.random.default_rng(0).integers(0x3000, 0x4000, (16, 64), np.uint16)
    x, y, scratch = map(card.upload, (bits, np.zeros_like(bits), np.zeros(4096, "u1")))
    stored = list(map(card.upload, (np.zeros((16, 96), "u1"), np.zeros(1, "u1"), np.zeros((128, 8), "u2"))))
    short = [*stored[:2], stored[2][:127]]
    for kernel, arrays, status in (
        ("pack", [x, *short], "BAD_SHAPE"),
        ("pack", [x, *stored], "OK"),
        ("unpack", [*short, y], "OK"),
    ):
        assert lib.call(kernel, list(map(tensor_of, arrays)), scratch.ctypes.data, scratch.size) == Status[status]
    np.testing.assert_array_equal(y, bits)
    assert stored[2].any()


@pytest.mark.skipif(not (shutil.which("cmake") and shutil.which("c++")), reason="there is no CMake or no C++ compiler")
def test_two_exports_build_into_one_cxx_program_which_looks_for_the_driver(run, stand_in):
    assert run("export toy -o one").status == run("export toy --name two -o other").status == 0
    Path("engine.cpp").write_text(ENGINE)
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(engine CXX)\nadd_subdirectory(one)\nadd_subdirectory(other)\n"
        "add_executable(engine engine.cpp)\ntarget_link_libraries(engine one two)\n"
    )
    subprocess.run("cmake -B build && cmake --build build", shell=True, check=True)

    def report():
        environment = {"ROCM_PATH": os.fspath(Path("rocm").absolute())}
        return subprocess.run("build/engine", env=environment, capture_output=True, text=True, check=True).stdout

    if ctypes.util.find_library("amdhip64"):
        pytest.skip("this machine's own ROCm would be found first")
    assert report() == "7 7 there is no HIP driver (libamdhip64.so) on this machine"
    Path("rocm/lib").mkdir(parents=True)
    Path("rocm/lib/libamdhip64.so.7").write_text("not a library")
    assert "7 7 there is no HIP driver that loads (" in report()
    shutil.copy(stand_in("cuda"), "rocm/lib/libamdhip64.so.7")
    assert report().startswith("7 7 the HIP driver is too old: it has no hipInit (")
    shutil.copy(stand_in("hip"), "rocm/lib/libamdhip64.so.7")
    assert report() == "9 9 the current GPU is gfx1036, and the code is for gfx942"


def test_only_what_the_gate_recorded_passes_it(run):
    export = "export twice.ws --target gfx942 M=1..4 K=8 --gate golden -o lib"
    assert run("gate --init twice.ws --target gfx942 --shape", "M=1..4 K=8").status == 0
    assert "golden has no recording of 1 of 1 launches, such as kernels/gfx942/twice-K8/" in run(export).err
    assert run("gate --update").status == run(export).status == 0
    before = files_in("lib")
    Path("twice.ws").write_text(TWICE.replace("2 *", "3 *"))
    assert (run(export).status, files_in("lib")) == (1, before)


def test_an_export_replaces_the_last_and_touches_nothing_else(run):
    assert run("export twice.ws toy --target gfx942 K=8 -o lib").status == 0
    Path("lib/notes.txt").write_text("mine")
    assert run("export toy -o lib").status == run("export toy toy --name lib -o fresh").status == 0
    assert files_in("lib") == files_in("fresh") | {"notes.txt": b"mine"}
    assert not Path("lib/kernels/gfx942/twice-K8").exists()

    Path("CMakeLists.txt").write_text("mine")
    assert "CMakeLists.txt exists and belongs to no library" in run("export toy --name lib -o .").err
    Path("lib/export.json").write_text('{"format_version": 2}')
    assert "is from a newer Wavesmith" in run("export toy -o lib").err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("twice.ws K=8", "say which chips"),
        ("twice.ws K=8 --target gfx942,sm_90", "one library serves one vendor"),
        ("twice.ws --target gfx942", "needs the size of K"),
        ("twice.ws --target gfx942 K=8 --shape K=16", "K is given twice"),
        ("twice.ws --target gfx942 K=8 J=2", "there is no dimension 'J'"),
        ("twice.ws --target gfx942 K=8 --kernel twise", "did you mean 'twice'"),
        ("toy --target gfx942", "fixed already"),
        ("K=8", "give a .ws file"),
        ("toy --name 3d", "'3d' cannot name a C library"),
        ("toy --name ws", "'ws' cannot name a C library"),
    ],
)
def test_refusals(run, line, message):
    outcome = run(f"export {line} -o lib")
    assert outcome.status == 1
    assert message in outcome.err
    assert not Path("lib").exists()


@needs_cc
def test_the_manual(run):
    root = Path(__file__).parents[3]
    command, program = (
        re.search(f"```{kind}\n(.*?)```", (root / "docs/reference/export.md").read_text(), re.S)[1]
        for kind in ("sh", "c")
    )
    Path("examples").symlink_to(root / "examples")
    assert run(command.removeprefix("wavesmith ")).status == 0
    subprocess.run(
        ["cc", *STRICT, "-Ikernels/include", "-fsyntax-only", "-xc", "-"], input=program.encode(), check=True
    )


def test_the_launcher_knows_all_that_a_manifest_can_hold():
    modules = (manifest, parts, expression)
    records = {each for module in modules for each in vars(module).values() if dataclasses.is_dataclass(each)}
    fields = {record.__name__: {field.name for field in dataclasses.fields(record)} for record in records}
    assert fields == {name: set(known.split()) for name, known in features.KNOWN.items()}


def with_kernel(**changes):
    good = toy.bundle()
    return Bundle(replace(good.manifest, kernels=(replace(good.manifest.kernels[0], **changes),)), good.files)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "shift_scratch"}, "two functions would be named lib_shift_scratch"),
        ({"name": "load"}, "two functions would be named lib_load"),
        ({"name": "../x"}, "is not an identifier"),
        ({"results": (manifest.Tensor("y", "f16", ("M", "K")),)}, "take different arguments"),
    ],
)
def test_kernels_that_cannot_share_a_library(changes, message):
    with pytest.raises(ws.ArgumentError, match=message):
        Library.of("lib", [toy.bundle(), with_kernel(**changes)])


@pytest.mark.parametrize(("known", "message"), [({"Guard": "dims min"}, "does not know its 'max'"), ({}, "no Guard")])
def test_a_manifest_feature_that_the_launcher_lacks_is_refused(monkeypatch, known, message):
    monkeypatch.setattr(features, "KNOWN", {k: v for k, v in features.KNOWN.items() if k != "Guard"} | known)
    with pytest.raises(ws.CompileError, match=rf"variants\[0\].guards\[0\]: the C launcher .*{message}"):
        Library.of("lib", [toy.bundle()])
