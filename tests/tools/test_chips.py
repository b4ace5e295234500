"""A user's chip, and the shipped chips' register files."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import wavesmith as ws
from tests.tools.conftest import LINEAR
from tests.tools.test_manual import ROOT, blocks
from wavesmith import targets
from wavesmith.api.cache.store import FOLDER_VARIABLE, LIMIT_VARIABLE
from wavesmith.api.hardware import hardware_for
from wavesmith.targets import shipped, toolchain
from wavesmith.tools.roofline import cards

RDNA3 = [name for name in targets.names() if name.startswith("gfx11")]
(EXAMPLE,) = blocks("extend/add-a-chip.md", "toml")


def test_the_manual(wavesmith):
    Path("examples").symlink_to(ROOT / "examples")
    Path("my_chip.toml").write_text(EXAMPLE)
    outcomes = [wavesmith(line[10:]) for line in blocks("extend/add-a-chip.md", "sh")[0].splitlines()]
    assert [each.status for each in outcomes] == [0, 0, 0], outcomes
    assert "the gfx1152 emulator" in outcomes[0].out
    assert "89.6 GB/s" in outcomes[2].out
    exec(blocks("extend/add-a-chip.md", "python")[0], {})
    Path("my_chip.toml").write_text(EXAMPLE.replace("cu_count", "cu_cuont"))
    assert wavesmith("format q4_0 --target my_chip.toml").err == blocks("extend/add-a-chip.md", "text")[0]


@pytest.mark.parametrize("name", RDNA3)
def test_occupancy_is_llvm_s_at_every_step_of_registers(name):
    counts = [count for step in range(8, 257, 8) for count in (step - 7, step)]
    kernel = 'define amdgpu_kernel void @k{0}() #0 {{ call void asm sideeffect "", "~{{v{1}}}"()\n ret void }}\n'
    text = "".join(kernel.format(count, count - 1) for count in counts)
    text += 'attributes #0 = { "amdgpu-flat-work-group-size"="1,128" }'
    stated = re.findall(r"^; Occupancy: (\d+)", toolchain.llvm_to_assembly(text, name, mend=False), re.MULTILINE)
    assert [targets.load(name).resident_workgroups(4, count, 0) for count in counts] == list(map(int, stated))


@pytest.mark.parametrize("name", RDNA3)
def test_the_compiler_the_simulator_and_the_roofline_describe_one_card(name):
    chip, card = targets.load(name), cards.typical(name)
    rates, hardware = chip.rates, hardware_for(chip)
    own = rates.cu_count, rates.gigahertz, rates.memory_gigabytes_per_second
    assert own == (card.cu_count, card.gigahertz, card.gigabytes_per_second)
    assert own == (hardware.units, hardware.boost_gigahertz, hardware.dram_gigabytes_per_second)
    assert rates.cache_mib << 20 == card.cache_mib << 20 == (hardware.last_cache_bytes or hardware.l2_bytes)
    assert (hardware.registers, hardware.register_granule) == (chip.registers.per_simd, chip.registers.granule)


@pytest.mark.parametrize(("name", "tokens"), [("gfx1101", 1), ("gfx1102", 20), ("gfx1103", 1), ("gfx1150", 20)])
def test_the_smaller_rdna3_chips_compute_right(wavesmith, name, tokens):
    assert wavesmith(f"run linear.ws --target {name} M={tokens} N=24 K=96 --check").status == 0


@pytest.mark.parametrize("name", targets.names())
def test_a_copy_of_a_shipped_file_is_valid(tmp_path, name):
    (path := tmp_path / f"{name}.toml").write_bytes((ROOT / "wavesmith" / "targets" / path.name).read_bytes())
    copy, original = targets.load(path), targets.load(name)
    assert copy is not original
    assert (copy.processor, copy.matrices, copy.errata) == (name, original.matrices, original.errata)
    assert targets.described("whole", shipped.data_of(name) | {"processor": name}).rates == original.rates


def test_a_chip_has_the_errata_of_its_processor(tmp_path):
    data = {key: value for key, value in shipped.data_of("gfx950").items() if key != "errata"}
    assert targets.described("bare", data | {"processor": "gfx950"}).errata == targets.load("gfx950").errata


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('extends = "gfx1210"', r"1:1: error: extends must be one of .* did you mean"),
        ('\nextends = "rdna3"', r'2:1: error: processor is missing.*processor = "gfx1100"'),
        ('extends = "rdna3"\nprocessor = "gfx1152"', r"error: rates.cu_count is missing, as are gigahertz"),
        ('extends = "rdna3"\nprocessor = "gfx1030"', r"2:1: error: processor must be one of"),
        ('extends = "gfx950"\nprocessor = "gfx942"', r"1:1: error: extends names gfx950, whose instructions"),
        ('extends = "gfx942"\nwave_size = 32', r"2:1: error: wave_size must be 64 on a gfx942"),
        ('extends = "gfx942"\ncu_count = 3', r"2:1: error: cu_count is not a key of a chip; it belongs under \[rates"),
        ('extends = "gfx942"\n[rate]\ncu_count = 3', r"2:2: error: rate is not a key .* did you mean 'rates'"),
        ('extends = "gfx942"\n[rates]\n  cu_count = "3"', r"3:3: error: rates.cu_count must be a whole number"),
        ('extends = "gfx942"\nrates = { gigahertz = nan }', r"2:1: error: rates.gigahertz must be from"),
        ('extends = "gfx942"\n[lds]\ngranule = 0', r"3:1: error: lds.granule must be from 1"),
        ('extends = "gfx942"\n[lds]\nper_cu = 4096', r"3:1: error: lds.per_cu \(4,096\) is less than lds.per_workg"),
        ('extends = "gfx942"\nlds.per_workgroup = 99999', r"2:1: error: lds.per_workgroup must be at most 65536"),
        ('extends = "gfx942"\n[lds.read_phases]\n4 = 5\n8 = 8\n16 = 8', r"3:1: error: lds.read_phases.4 must divide"),
        ('extends = "gfx942"\n[instructions.dot_f61]', r"2:2: error: instructions.dot_f61 is not .* 'dot_f16'"),
        ('extends = "gfx1100"\n[matrix.f16_16x16x16]\ncycles = 8', r"2:2: error: .* replaces the inherited entry"),
        ('extends = "gfx942"\n[rates\n', r"2:7: error: this is not valid TOML"),
        ("", r"1:1: error: processor is missing"),
    ],
)
def test_a_fault_is_located(tmp_path, text, message):
    (tmp_path / "chip.toml").write_text(text)
    with pytest.raises(ws.FileError, match=message):
        ws.compile(LINEAR, tmp_path / "chip.toml")


def test_an_edit_reaches_a_call_past_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.delenv(LIMIT_VARIABLE)
    monkeypatch.setattr("wavesmith.api.variants.is_compiler_unchanged", lambda: True)
    x, w, waves = np.ones((1, 32), np.float16), ws.quantize(np.ones((8, 32)), "q8_0"), []
    for most in (3, 5):
        (tmp_path / "chip.toml").write_text(f'extends = "gfx1201"\nwaves_per_simd = {most}\nworkgroup_size = 128')
        linear = ws.compile(LINEAR, tmp_path / "chip.toml", device="emulator").linear
        assert np.allclose(linear(x, w), 32, rtol=1e-2)
        waves.append(linear.last_launches[0].resources.waves_per_simd)
    assert waves == [3, 5]


def test_dumps_and_bundles_do_without_the_file(wavesmith, monkeypatch):
    Path("my chip.toml").write_text(EXAMPLE)
    for line in ("opt linear.ws --dump stages", "compile linear.ws -o bundle", "export linear.ws -o library"):
        assert wavesmith(f"{line} M=1 N=8 K=32 --target", "my chip.toml").status == 0
    Path("my chip.toml").unlink()
    monkeypatch.setattr(targets, "_REGISTERED", {})
    for dump in ("0-input", "4-lower"):
        assert wavesmith(f"compile stages/{dump}.mlir -o again").status == 0
        assert Path("again/manifest.json").read_text() == Path("bundle/manifest.json").read_text()
    assert wavesmith("run bundle").status == 0
    Path("edited.mlir").write_text(Path("stages/0-input.mlir").read_text().replace("cu_count = 4", "cu_count = 0"))
    assert "ws.chip is not valid: rates.cu_count must be" in wavesmith("opt edited.mlir").err


def test_the_simulator_takes_the_chip_s_rates(wavesmith):
    times = []
    for rate in (20, 40):
        Path("slow.toml").write_text(f'extends = "gfx1150"\nrates.memory_gigabytes_per_second = {rate}')
        outcome = wavesmith("explain linear.ws --target slow.toml M=1 N=4096 K=1024 --simulate --json")
        (launch,) = json.loads(outcome.out)["launches"]
        times.append(launch["simulated"]["microseconds"])
    assert times[0] > 4096 * 1024 * 34 / 32 / 20e3
    assert times[1] == pytest.approx(times[0] / 2, rel=0.1)


def test_the_emulator_takes_the_file(wavesmith):
    Path("my_chip.toml").write_text(EXAMPLE)
    Path("k.ll").write_text("define amdgpu_kernel void @k() { ret void }")
    outcome = wavesmith("emulate k.ll --target my_chip.toml --block 32 --simulate --json")
    assert json.loads(outcome.out)["target"] == "gfx1152"
    assert json.loads(outcome.out)["simulated"]["card"].startswith("my_chip")


def test_the_gate_follows_the_file(wavesmith, monkeypatch):
    Path("mine.toml").write_text('extends = "gfx1201"\n')
    wavesmith("gate --init linear.ws --target mine.toml --shape", "M=1 N=512 K=256")
    assert wavesmith("gate --update").status == 0
    assert Path("golden/recorded/mine.json").exists()
    Path("mine.toml").write_text('# A comment.\nextends = "gfx1201"\n')
    assert wavesmith("gate").status == 0
    Path("mine.toml").write_text('extends = "gfx1200"\n')
    assert "changed: mine/linear" in (out := wavesmith("gate").out)
    assert "cause: the source" in out
    monkeypatch.setattr(targets, "_REGISTERED", {})
    Path("golden/gate.toml").write_text(Path("golden/gate.toml").read_text().replace("../mine.toml", "gfx1201"))
    assert "extra: mine/linear" in wavesmith("gate").out
