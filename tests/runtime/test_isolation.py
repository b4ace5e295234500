"""A library that has one of libLLVM's unique symbols stands in for a ROCm with a libLLVM of its own."""

import os
import shutil
import subprocess
import sys

import pytest

SYMBOL = "_ZN4llvm20RegisterRegAllocBaseINS_16RegisterRegAllocEE8RegistryE"
LIBRARY = f"""
long {SYMBOL} = 1234;
__asm__(".type {SYMBOL}, @gnu_unique_object");
int registry(void) {{ return {SYMBOL} == 1234; }}
"""
SCRIPT = """
import ctypes, sys
import wavesmith
from mlir import ir
print(ctypes.CDLL(sys.argv[1]).registry(), ir.Type.parse("f16", ir.Context()))
"""


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
def test_rocm_keeps_its_own_registry_beside_mlir(tmp_path):
    (library := tmp_path / "lib" / "libamdhip64.so").parent.mkdir()
    subprocess.run(["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", library], input=LIBRARY.encode(), check=True)

    def run(script):
        command, environment = [sys.executable, "-c", script, library], os.environ | {"ROCM_PATH": str(tmp_path)}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout

    assert run(SCRIPT) == "1 f16\n"
    assert run(SCRIPT.replace("import wavesmith", "")) == "0 f16\n"
