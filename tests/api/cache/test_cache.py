import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import wavesmith as ws
from tests.runtime import toy
from wavesmith import compiler
from wavesmith.api.cache import keys
from wavesmith.api.cache.store import Store
from wavesmith.tools.cli import main

FORMAT = "format halves { block 2; v: i8[2]; value(i) = 0.5 * v[i] }"
MAIN = 'import "format.ws"\nkernel twice(x: halves[M, K]) -> f32[M, K] { return 2 * dequantize(x) }\n'
X = np.arange(8, dtype=np.uint8).reshape(2, 4)
KEY = "0" * 64
SCRIPT = """
import sys, numpy, wavesmith as ws
module = ws.compile("kernel f(w: q8_0[M, K]) -> f32[M, K] { return dequantize(w) }", "gfx1201", device="emulator")
for path in sys.argv[1:]:
    open(path, "a").write("\\n")
print(module.f(numpy.frombuffer(b"\\0\\x3c" + bytes([3] * 32), "u1")[None]).sum(), "mlir" in sys.modules)
"""


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("WAVESMITH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("WAVESMITH_CACHE_MB", "1")
    monkeypatch.chdir(tmp_path)
    Path("format.ws").write_text(FORMAT)
    Path("main.ws").write_text(MAIN)
    return Store.from_environment()


@pytest.fixture
def builds(store, monkeypatch):
    seen, build = [], compiler.build
    monkeypatch.setattr(compiler, "build", lambda *given, **options: seen.append(None) or build(*given, **options))
    return seen


def twice(x=X, path="main.ws", target="gfx1201", **options):
    return ws.load(path, target, device="emulator", **options).twice(x)


def test_a_variant_is_compiled_once_wherever_its_source_lies(builds):
    Path("moved").mkdir()
    for name in ("format.ws", "main.ws"):
        shutil.copy(name, "moved")
    for x, path in ((X, "main.ws"), (X[:1], "main.ws"), (X, "moved/main.ws")):
        np.testing.assert_array_equal(twice(x, path), x)
    assert len(builds) == 1


def test_all_that_affects_the_code_is_in_the_key(builds, monkeypatch):
    twice()
    twice(X[:, :2])
    twice(target="gfx942")
    twice(backend="hip")
    Path("format.ws").write_text(FORMAT.replace("0.5", "1.5"))
    np.testing.assert_array_equal(twice(), 3 * X)
    Path("main.ws").write_text(MAIN.replace("2 *", "4 *"))
    np.testing.assert_array_equal(twice(), 6 * X)
    monkeypatch.setenv("WAVESMITH_SCHEDULE", "waves=2")
    twice()
    assert len(builds) == 7


@pytest.mark.parametrize("package", keys.TOOLCHAIN_PACKAGES)
def test_the_toolchain_is_in_the_key(package, monkeypatch):
    before, version = keys.key_of(), keys.installed_version
    monkeypatch.setattr(keys, "_compiler", keys._compiler.__wrapped__)
    assert keys.key_of() == before
    monkeypatch.setattr(keys, "installed_version", lambda name: "99" if name == package else version(name))
    assert keys.key_of() != before


def test_variants_of_one_kernel_lie_side_by_side(builds):
    source = "kernel linear(x: f32[M, K], w: f32[N, K]) -> f32[M, N] { return matmul(x, w) }"
    for m in (1, 3, 4, 1, 2):
        x = np.ones((m, 8), np.float32)
        assert ws.compile(source, "gfx942", device="emulator").linear(x, np.ones((2, 8), np.float32)).sum() == 16 * m
    assert len(builds) == 2


def test_another_process_imports_no_mlir_unless_the_compiler_was_edited(store):
    shutil.copytree(Path(ws.__file__).parent, "wavesmith")
    data = Path("wavesmith/formats/builtin/q8_0.ws")

    def run(*edited_meanwhile):
        command = [sys.executable, "-c", SCRIPT, *edited_meanwhile]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()

    assert [run(), run()] == [["96.0", "True"], ["96.0", "False"]]
    data.write_text(data.read_text().replace("value(i) = ", "value(i) = 2 * "))
    assert run("wavesmith/compiler.py") == ["192.0", "True"]
    assert len(store.entries()) == 1


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:99] + b"?" + data[100:]]
)
def test_a_damaged_entry_is_built_again(store, builds, damage):
    twice()
    (entry,) = store.entries()
    good = entry.path.read_bytes()
    entry.path.write_bytes(damage(good))
    np.testing.assert_array_equal(twice(), X)
    assert (len(builds), entry.path.read_bytes()) == (2, good)


def filler(number):
    good = toy.bundle("cuda")
    return replace(good, files={**good.files, "filler.bin": np.random.default_rng(number).bytes(300_000)})


def test_the_least_recently_used_go_and_other_files_stay(store):
    others = [store.folder / "notes.txt", store.folder / KEY / "notes.txt"]
    for path in others:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    (store.folder / KEY / f"{'0' * 32}.part").write_bytes(bytes(150_000))
    for number in range(3):
        store.add(str(number) * 64, filler(number))
        for entry in store.entries():
            os.utime(entry.path, ns=(entry.last_used - 10**9,) * 2)
    assert store.find(KEY, bool) == filler(0)
    store.add("3" * 64, filler(3))
    assert sorted(entry.path.parent.name[0] for entry in store.entries()) == ["0", "2", "3"]
    assert all(path.exists() for path in others)


def test_small_entries_keep_to_the_limit_and_seldom_list_the_folder(tmp_path):
    listings = []

    class Counting(Store):
        def entries(self):
            listings.append(entries := super().entries())
            return entries

    store, bundle = Counting(tmp_path, 150_000), toy.bundle("cuda")
    for number in range(220):
        store.add(f"{number:064}", bundle)
    assert len(listings) < 110
    assert 0.9 * store.limit < sum(path.stat().st_size for path in tmp_path.glob("*/*")) <= store.limit


def test_readers_see_whole_entries_while_others_write_and_evict(store):
    bundles = [filler(number) for number in range(5)]

    def step(number):
        key, bundle = str(number % 5) * 64, bundles[number % 5]
        store.add(key, bundle)
        return store.find(key, bool) in (None, bundle)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(step, range(40)))
    assert 0 < sum(entry.size for entry in store.entries()) <= store.limit
    assert not list(store.folder.rglob("*.part"))


def test_a_folder_that_cannot_be_written_costs_only_time(store):
    store.folder.write_text("a file")
    np.testing.assert_array_equal(twice(), X)


def test_the_limit_turns_it_off_or_is_refused(store, monkeypatch):
    monkeypatch.setenv("WAVESMITH_CACHE_MB", "0")
    twice()
    assert not store.folder.exists()
    monkeypatch.setenv("WAVESMITH_CACHE_MB", "2GB")
    with pytest.raises(ws.ArgumentError, match=r"WAVESMITH_CACHE_MB must be a whole number .* not '2GB'"):
        twice()


def test_compile_and_the_gate_do_not_use_it(store):
    Path("golden").mkdir()
    case = 'source = "../main.ws"\nkernels = ["twice"]\ntargets = ["gfx942"]\nshapes = ["K=4"]'
    Path("golden/gate.toml").write_text(f"format_version = 1\n[[cases]]\n{case}\n")
    assert main(["gate", "--update"]) == main(["compile", "main.ws", "--target", "gfx942", "K=4", "-o", "out"]) == 0
    assert not store.folder.exists()
