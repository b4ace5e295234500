"""Text to code, through the clang and lld inside the `ziglang` package.

They run as subprocesses, because LLVM aborts its process on some inputs. The output depends on the
text and the chip alone: no path, time or environment variable reaches it.
"""

from __future__ import annotations

import functools
import importlib.util
import re
import signal
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from wavesmith import targets
from wavesmith.errors import CompileError, Error
from wavesmith.targets import mending, shipped
from wavesmith.targets.target import Target

ERRATA_HANDLED = "WAVESMITH_ERRATA_HANDLED"
"""The macro that tells our HIP that it need not keep the chip's errata out by itself."""

# Version 6, LLVM's default, would need ROCm 6.3 or newer.
_AMD = ("-nogpulib", "-mcode-object-version=5")
_TO_ASSEMBLY = ("-O3", "-S", "-fdebug-compilation-dir=.", "-o", "-")
_FROM_IR = ("-Wno-override-module", "-x", "ir", "-")
_HIP_WITHOUT_HEADERS = ("--cuda-device-only", "-nogpuinc", "--no-gpu-bundle-output", "-fuse-cuid=none")
# PTX 8.0 is the first with sm_90a, and every CUDA 12 driver takes it.
_PTX_VERSION = "--cuda-feature=+ptx80"
# The `a` architecture has the instructions, wgmma among them, that later chips dropped.
_PTX_ARCHITECTURES = {"sm_90": "sm_90a"}
_HOST = ("--target=x86_64-linux-gnu", "-std=gnu11", "-O2", "-fPIC", "-fvisibility=hidden", "-nostdinc")
_HOST_MACROS = ("-D_GNU_SOURCE", "-D__GLIBC_MINOR__=28")
_GLIBC_HEADERS = ("x86-linux-gnu", "generic-glibc", "x86-linux-any", "any-linux-any")


def llvm_to_assembly(text: str, chip: str, *, mend: bool = True) -> str:
    """Returns assembly that is free of the chip's errata or, without `mend`, as clang printed it."""
    options = ("--target=amdgcn-amd-amdhsa", f"-mcpu={_processor(chip)}", *_AMD, *_TO_ASSEMBLY, *_FROM_IR)
    compile = functools.partial(_remembered_clang, f"LLVM IR for {chip}", text, *options)
    return _mended(compile, chip) if mend else compile()


def hip_to_assembly(text: str, chip: str, options: Sequence[str] = ("-ffp-contract=off",), *, mend: bool = True) -> str:
    """Returns assembly that is free of the chip's errata or, without `mend`, as clang printed it."""
    target = ("--target=x86_64-linux-gnu", f"--offload-arch={_processor(chip)}", *_HIP_WITHOUT_HEADERS)
    options = (*target, *_AMD, *_TO_ASSEMBLY, *options, *[f"-D{ERRATA_HANDLED}"] * mend, "-x", "hip", "-")
    compile = functools.partial(_clang, f"HIP for {chip}", text, *options)
    return _mended(compile, chip) if mend else compile()


def llvm_to_ptx(text: str, chip: str) -> str:
    target = ("--target=nvptx64-nvidia-cuda", f"-march={ptx_architecture(chip)}", _PTX_VERSION, "-nogpulib")
    return _clang(f"LLVM IR for {chip}", text, *target, *_TO_ASSEMBLY, *_FROM_IR)


def ptx_architecture(chip: str) -> str:
    return _PTX_ARCHITECTURES.get(processor := _processor(chip), processor)


def assemble(assembly: str, chip: str) -> bytes:
    """Returns the linked code object, as `hipModuleLoadData` takes it."""
    subject = f"assembly for {chip}"
    with tempfile.TemporaryDirectory(prefix="wavesmith-") as folder:
        relocatable, linked = Path(folder, "code.o"), Path(folder, "code.hsaco")
        target = ("--target=amdgcn-amd-amdhsa", f"-mcpu={_processor(chip)}", "-fdebug-compilation-dir=.")
        _clang(subject, assembly, *target, "-c", "-o", str(relocatable), "-x", "assembler", "-")
        _run(subject, "", "ld.lld", "-shared", "--no-undefined", "--threads=1", str(relocatable), "-o", str(linked))
        return linked.read_bytes()


def host_library(sources: Sequence[Path], folders: Sequence[Path]) -> bytes:
    """Compiles C to a shared library for Linux with glibc 2.28 or newer, given the folders of its headers.

    It names no other library, so the process that loads it supplies all that it calls.
    """
    system = (_zig().with_name("lib") / "libc" / "include" / name for name in _GLIBC_HEADERS)
    headers = [f"-I{folder}" for folder in folders] + [f"-isystem{each}" for each in (freestanding_headers(), *system)]
    with tempfile.TemporaryDirectory(prefix="wavesmith-") as folder:
        objects, linked = [f"{folder}/{source.stem}.o" for source in sources], Path(folder, "library.so")
        for source, compiled in zip(sources, objects, strict=True):
            _clang(f"file {source.name}", "", *_HOST, *_HOST_MACROS, *headers, "-c", "-o", compiled, str(source))
        _run("library", "", "ld.lld", "-shared", "-Bsymbolic", "-z", "nodelete", *objects, "-o", str(linked))
        return linked.read_bytes()


@functools.cache
def version() -> str:
    """Returns the compiler's version, such as `clang 22.1.8`."""
    banner = _clang("nothing", "", "--version")
    return banner.partition("\n")[0].replace("clang version", "clang").strip()


def freestanding_headers() -> Path:
    """Returns the folder of clang's own headers, such as stdint.h."""
    return _zig().with_name("lib") / "include"


def _processor(chip: str) -> str:
    """A chip is given by a target's name, or by LLVM's name for a processor."""
    return own.processor if (own := targets.own(chip)) else chip


def _target(chip: str) -> Target:
    return targets.own(chip) or targets.load(shipped.nearest(chip))


def _mended(compile: Callable[..., str], chip: str) -> str:
    """Compiles and mends. `compile` takes further options for clang."""
    target = _target(chip)
    try:
        return mending.mend(compile(), target)
    except mending.UnmendableError:
        features = (erratum.feature for erratum in target.errata.values() if erratum.feature)
        off = (word for feature in features for word in ("-Xclang", "-target-feature", "-Xclang", f"-{feature}"))
        return mending.mend(compile(*off), target)


# legalize-tiles tries a tile out by compiling it, and the build then compiles the same text.
@functools.lru_cache(maxsize=32)
def _remembered_clang(subject: str, text: str, *options: str) -> str:
    return _clang(subject, text, *options)


def _clang(subject: str, text: str, *options: str) -> str:
    return _run(subject, text, "clang", "--no-default-config", "-fno-crash-diagnostics", *options)


def _run(subject: str, text: str, tool: str, *options: str) -> str:
    try:
        # clang takes options and include paths from the environment, so it gets none.
        done = subprocess.run([_zig(), tool, *options], input=text.encode(), capture_output=True, env={}, check=False)
    except OSError as error:
        raise CompileError(f"cannot start {tool} ({_zig()}): {error.strerror}") from None
    if done.returncode == -signal.SIGKILL:
        # A CompileError would make the caller settle for other code, which a cache would keep.
        raise Error(f"{tool} was killed, perhaps for want of memory")
    if done.returncode != 0:
        complaint = _first_error(done.stderr.decode(errors="replace")) or f"it ended with status {done.returncode}"
        failure = CompileError(f"{tool} cannot compile the {subject}: {complaint}")
        failure.add_note(done.stderr.decode(errors="replace")[:4000])
        raise failure
    return done.stdout.decode()


def _first_error(diagnostics: str) -> str:
    lines = [line.strip() for line in diagnostics.splitlines() if line.strip()]
    errors = [line for line in lines if re.search(r"\berror:", line, re.IGNORECASE)]
    return next(iter(errors + lines), "")


@functools.cache
def _zig() -> Path:
    package = importlib.util.find_spec("ziglang")
    if package is None or package.origin is None:
        raise CompileError("compiling needs the ziglang package; install Wavesmith with its dependencies")
    return Path(package.origin).with_name("zig")
