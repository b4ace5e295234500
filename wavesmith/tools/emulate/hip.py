"""Compiles someone's HIP as hipcc would, but against our stand-ins for ROCm's headers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from wavesmith.errors import ArgumentError
from wavesmith.targets import toolchain

# hipcc defines these before any header.
_QUALIFIERS = ("global", "device", "host", "shared", "constant")
# The ziglang package ships the C and C++ libraries' headers, and leaves their configuration to the command line.
_LIBRARIES = ("libcxx/include", "libcxxabi/include", "include", "libc/include/x86_64-linux-musl")
_LATER_LIBRARIES = ("libc/include/generic-musl", "libc/include/x86-linux-any", "libc/include/any-linux-any")
_LIBCXX = (
    *("ABI_VERSION=1", "ABI_NAMESPACE=__1", "HAS_VENDOR_AVAILABILITY_ANNOTATIONS=0", "PSTL_BACKEND_SERIAL"),
    *("HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE", "ASSERTION_SEMANTIC_DEFAULT=_LIBCPP_ASSERTION_SEMANTIC_IGNORE"),
    *(f"HAS_{part}=1" for part in ("MUSL_LIBC", "THREADS", "MONOTONIC_CLOCK", "TERMINAL", "FILESYSTEM", "UNICODE")),
    *(f"HAS_{part}=1" for part in ("RANDOM_DEVICE", "LOCALIZATION", "WIDE_CHARACTERS", "TIME_ZONE_DATABASE")),
)
_CHOSEN = "wavesmith_chosen_kernel"


def options_of(macros: Sequence[str], folders: Sequence[Path], flags: Sequence[str]) -> list[str]:
    """Turns the command line's -D, -I and --cflag into clang's options."""
    for macro in macros:
        if not re.fullmatch(r"[A-Za-z_]\w*(=.*)?", macro, re.ASCII):
            raise ArgumentError(f"-D takes NAME or NAME=VALUE, not '{macro}'")
    for folder in folders:
        if not folder.is_dir():
            raise ArgumentError(f"-I takes a folder, and {folder} is none")
    return [*(f"-D{macro}" for macro in macros), *(f"-I{folder.resolve()}" for folder in folders), *flags]


def to_assembly(path: Path, text: str, chip: str, options: Sequence[str], *, mend: bool) -> str:
    """Compiles HIP to assembly. Every call is inlined, since the emulator has none."""
    inlining = ("-mllvm", "-amdgpu-early-inline-all=true", "-mllvm", "-amdgpu-function-calls=false")
    return _compiled(path, text, chip, [*inlining, *options], mend)


def instance_to_assembly(path: Path, text: str, chip: str, options: Sequence[str], instance: str, *, mend: bool) -> str:
    return toolchain.llvm_to_assembly(instance_to_llvm(path, text, chip, options, instance), chip, mend=mend)


def instance_to_llvm(path: Path, text: str, chip: str, options: Sequence[str], instance: str) -> str:
    """Returns unoptimised IR of only the kernel that a C++ name such as `gemm<half, 64>` stands for.

    A file can instantiate hundreds, which take minutes. So the others are dropped before LLVM optimises them.
    """
    marker = f'\n#line 1 "--kernel"\nextern "C" __device__ auto {_CHOSEN}() {{ return &{instance}; }}\n'
    ir = _compiled(path, text + marker, chip, ["-emit-llvm", "-Xclang", "-disable-llvm-passes", *options], mend=False)
    chosen = re.search(rf"^define .*@{_CHOSEN}\(.*\n(?:.+\n)*?\s*ret ptr (@[^\s,]+)", ir, re.MULTILINE)
    if chosen is None or not re.search(rf"^define .*amdgpu_kernel .*{re.escape(chosen[1])}\(", ir, re.MULTILINE):
        raise ArgumentError(f"{instance} is not a kernel that {path} defines")

    def private(definition: re.Match[str]) -> str:
        if definition["name"] == chosen[1]:
            return definition[0]
        inlined = "" if "amdgpu_kernel" in definition["type"] else "alwaysinline "
        return f"define internal {definition['type']}{definition['name']}{definition['rest']}{inlined}#"

    linkage = r"(?:(?:internal|weak|weak_odr|linkonce_odr|available_externally|dso_local|hidden|protected) )*"
    ir = re.sub(rf"^define {linkage}(?P<type>[^@]*)(?P<name>@[^(]+)(?P<rest>[^#]*)#", private, ir, flags=re.MULTILINE)
    return re.sub(r"^@llvm\.(compiler\.)?used = .*$|(?<=[{ ])noinline ", "", ir, flags=re.MULTILINE)


def _compiled(path: Path, text: str, chip: str, own: Sequence[str], mend: bool) -> str:
    name, libraries = re.sub(r"[^\w .+-]", "_", path.name, flags=re.ASCII), toolchain.freestanding_headers().parent
    folders = [Path(__file__).with_name("include"), *(libraries / each for each in _LIBRARIES + _LATER_LIBRARIES)]
    options = [
        *("-ffp-contract=fast-honor-pragmas", "-gline-tables-only", "-fdeclspec", "-nostdinc"),
        *("-iquote", str(path.parent.resolve()), *(f"-isystem{folder}" for folder in folders)),
        *(f"-D__{qualifier}__=__attribute__(({qualifier}))" for qualifier in _QUALIFIERS),
        *(f"-D_LIBCPP_{setting}" for setting in _LIBCXX),
        "-D__HIP_PLATFORM_AMD__",
    ]
    return toolchain.hip_to_assembly(f'#line 1 "{name}"\n{text}', chip, [*options, *own], mend=mend)
