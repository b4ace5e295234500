"""Compiles LLVM IR with ROCm's own LLVM, which orders some peers' loads much better than our clang does.

It is also the program that does so, `rocm_llvm.py LIBRARY CHIP FILE`, since two copies of LLVM cannot share a process.
"""

from __future__ import annotations

import ctypes
import subprocess
import sys
import tempfile
from ctypes import byref, c_char_p, c_void_p
from pathlib import Path

_TRIPLE = b"amdgcn-amd-amdhsa"
_O3, _POSITION_INDEPENDENT, _ASSEMBLY = 3, 2, 0


def to_assembly(ir: str, chip: str) -> str:
    """Optimises as `clang -O3` does."""
    from wavesmith.emulator.packages import installed_file
    from wavesmith.errors import CompileError

    library = installed_file("rocm-llvm-python", "rocm/llvm/librocmllvm.so")
    with tempfile.TemporaryDirectory() as folder:
        # The attribute is newer than this LLVM.
        (file := Path(folder, "kernel")).write_text(ir.replace(" nocreateundeforpoison", ""))
        command = [sys.executable, "-I", "-S", __file__, library, chip, str(file)]
        if (done := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
            raise CompileError(f"ROCm's LLVM cannot compile the kernel for {chip}: {done.stderr[-500:]}")
        return file.read_text()


def _replace_by_assembly(library: str, chip: str, file: str) -> None:
    llvm = ctypes.CDLL(library)

    def made(function: str, *arguments: object) -> c_void_p:
        (call := llvm[function]).restype = c_void_p
        return c_void_p(call(*arguments))

    def attempt(function: str, *arguments: object) -> None:
        if llvm[function](*arguments, byref(complaint := c_char_p())):
            sys.exit((complaint.value or b"").decode())

    for part in ("TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser"):
        llvm[f"LLVMInitializeAMDGPU{part}"]()
    text, module, target = c_void_p(), c_void_p(), c_void_p()
    attempt("LLVMCreateMemoryBufferWithContentsOfFile", file.encode(), byref(text))
    attempt("LLVMParseIRInContext", made("LLVMContextCreate"), text, byref(module))
    attempt("LLVMGetTargetFromTriple", _TRIPLE, byref(target))
    machine = made("LLVMCreateTargetMachine", target, _TRIPLE, chip.encode(), b"", _O3, _POSITION_INDEPENDENT, 0)
    llvm.LLVMSetTargetMachineAsmVerbosity(machine, True)
    options = made("LLVMCreatePassBuilderOptions")
    for each in ("LoopUnrolling", "LoopInterleaving", "LoopVectorization", "SLPVectorization"):
        llvm[f"LLVMPassBuilderOptionsSet{each}"](options, True)
    if made("LLVMRunPasses", module, b"default<O3>", machine, options):
        sys.exit("the optimiser failed")
    attempt("LLVMTargetMachineEmitToFile", machine, module, file.encode(), _ASSEMBLY)


if __name__ == "__main__":
    _replace_by_assembly(*sys.argv[1:])
