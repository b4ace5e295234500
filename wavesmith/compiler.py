"""From a program to its graph, through the pipeline, to text and code."""

from __future__ import annotations

import dataclasses
import json
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from mlir import ir

from wavesmith import frontend, targets
from wavesmith.emulator.hazards import static
from wavesmith.errors import ArgumentError, CompileError
from wavesmith.frontend.build import build_module, build_variant
from wavesmith.ir.graph.module import Graph
from wavesmith.ir.lane.module import LaneFunction, LaneModule
from wavesmith.lowering import reuse
from wavesmith.lowering.emit.hip import to_hip
from wavesmith.lowering.emit.llvm import has_dynamic_lds, to_llvm
from wavesmith.lowering.records import DECISIONS
from wavesmith.options import Options
from wavesmith.passes.order import PASS_NAMES
from wavesmith.pipeline import PIPELINE, attach, run_passes, suspecting_plugins
from wavesmith.planning.matmul.view import MOST_DECODE_TOKENS
from wavesmith.planning.tuning import adoption
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.manifest import Launch, Manifest
from wavesmith.targets import toolchain
from wavesmith.targets.occupancy import Occupancy
from wavesmith.targets.resources import read_resources
from wavesmith.targets.target import Target

__all__ = ["BACKENDS", "PASS_NAMES", "PIPELINE", "Build", "Decision", "Options", "build", "graph", "run_passes"]

BACKENDS = ("llvm", "hip")
# The token counts at which a new variant starts.
_BREAKS = (2, 5, MOST_DECODE_TOKENS + 1, 17, 33, 65, 129, 257, 513)
# These follow on a chip with so many CUs that the largest tiles cannot fill it with fewer tokens.
_LATE_BREAKS = {1025: 100, 2049: 200}


@dataclass(frozen=True)
class Decision:
    pass_name: str
    choice: dict[str, int | str]
    reasons: list[str]
    member: str = ""
    """In a merged launch, the symbol of the member that this is about."""

    @property
    def prefix(self) -> str:
        """What keeps the fields of several members apart."""
        return f"{self.member}: " * bool(self.member)


@dataclass(frozen=True)
class Build:
    bundle: Bundle
    decisions: dict[str, list[Decision]]
    """What each pass decided, by the launch's symbol."""


def graph(
    program: frontend.Program,
    kernel: str,
    target: str,
    bindings: Mapping[str, int | tuple[int, int]],
    *,
    override: str = "",
    whole_variant: bool = False,
    options: Options | None = None,
) -> ir.Module:
    """Builds a kernel's graph. With `whole_variant`, it has the one variant that serves a call, for its whole range."""
    sizes = {name: size if isinstance(size, int) else size[0] for name, size in bindings.items()}
    if whole_variant:
        module = build_variant(program, kernel, target, sizes, _breaks(target), override)
    else:
        module = build_module(program, kernel, target, bindings, _breaks(target), override)
    Graph(module).set("ws.sizes", {name: sizes[name] for name in program.kernel(kernel).static_dims})
    options = options or Options()
    adoption.offer(Graph(module), options.tuning)
    attach(module, options.passes)
    return module


def _breaks(target: str) -> Sequence[int]:
    cu_count = targets.load(target).rates.cu_count
    return (*_BREAKS, *(tokens for tokens, least in _LATE_BREAKS.items() if cu_count >= least))


def build(module: ir.Module, backend: str = "llvm", *, all_texts: bool = True) -> Build:
    """Runs the remaining passes, and then the toolchain on the text that `backend` names.

    Without `all_texts`, that is the only one to be printed.
    """
    run_passes(module)
    lanes = LaneModule(module)
    target = targets.load(lanes.target)
    if backend not in (BACKENDS if target.platform == "hip" else BACKENDS[:1]):
        raise ArgumentError(f"{target.name} has no backend '{backend}'")
    with suspecting_plugins(module, "the back end"):
        return _emitted(lanes, target, backend, all_texts)


def _emitted(lanes: LaneModule, target: Target, backend: str, all_texts: bool) -> Build:
    manifest = lanes.manifest
    launches, files, decisions = [], {}, {}
    for launch in manifest.launches:
        function = lanes.function(launch)
        lds_bytes = launch.dynamic_lds_bytes + (function.lds_bytes if has_dynamic_lds(target) else 0)
        launches.append(dataclasses.replace(launch, dynamic_lds_bytes=lds_bytes, starts_early=function.starts_early))
        decisions[launch.symbol] = _decisions(function)
        if all_texts or backend == "llvm":
            tried = reuse.LLVM.pop(reuse.function_key(function.op, target.name), None)
            files[f"{launch.symbol}.ll"] = (tried or to_llvm(function.op, target)).encode()
        if target.platform == "hip" and (all_texts or backend == "hip"):
            header = _header(manifest, launch, decisions[launch.symbol])
            files[f"{launch.symbol}.hip"] = to_hip(function.op, target, header).encode()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        compiled = list(pool.map(lambda launch: _compile(launch, files, target, backend), launches))
    for _, code in compiled:
        files |= code
    if own := target.description:
        files[targets.BUNDLE_FILE] = json.dumps({"name": own.label, "chip": own.data}, indent=2).encode()
    return Build(Bundle(_with_launches(manifest, [launch for launch, _ in compiled]), files), decisions)


def _compile(
    launch: Launch, files: Mapping[str, bytes], target: Target, backend: str
) -> tuple[Launch, dict[str, bytes]]:
    symbol, chip = launch.symbol, target.name
    if target.platform == "cuda":
        return launch, {f"{symbol}.ptx": toolchain.llvm_to_ptx(files[f"{symbol}.ll"].decode(), chip).encode()}
    if backend == "hip":
        assembly = toolchain.hip_to_assembly(files[f"{symbol}.hip"].decode(), chip)
    else:
        assembly = toolchain.llvm_to_assembly(files[f"{symbol}.ll"].decode(), chip)
    if hazards := static.find(assembly):
        raise CompileError(f"{chip} could run the code of {symbol} wrongly, so it is refused: {hazards[0]}")
    code = toolchain.assemble(assembly, chip)
    used = read_resources(code, assembly, symbol)
    if launch.dynamic_lds_bytes or target.description:
        # LLVM knows nothing of either.
        used = dataclasses.replace(used, waves_per_simd=Occupancy.of(target, launch, used).waves_per_simd)
    launch = dataclasses.replace(launch, resources=used)
    return launch, {f"{symbol}.s": assembly.encode(), f"{symbol}.hsaco": code}


def _with_launches(manifest: Manifest, launches: Sequence[Launch]) -> Manifest:
    by_symbol, kernels = {launch.symbol: launch for launch in launches}, []
    for kernel in manifest.kernels:
        variants = (
            dataclasses.replace(variant, launches=tuple(by_symbol[launch.symbol] for launch in variant.launches))
            for variant in kernel.variants
        )
        kernels.append(dataclasses.replace(kernel, variants=tuple(variants)))
    return dataclasses.replace(manifest, kernels=tuple(kernels))


def _decisions(function: LaneFunction) -> list[Decision]:
    decisions = []
    for member, part in ({"": function} | function.members).items():
        for name, reasons in part.reasons.items():
            choice = part.get(DECISIONS[name], dict[str, object]) if name in DECISIONS else None
            decisions.append(Decision(name, _flattened(choice or {}), reasons, member))
    return decisions


def _flattened(choice: Mapping[str, object], prefix: str = "") -> dict[str, int | str]:
    shown: dict[str, int | str] = {}
    for key, value in choice.items():
        if isinstance(value, dict):
            shown |= _flattened(value, f"{key}.")
        else:
            shown[prefix + key] = value if isinstance(value, int) else str(value)
    return shown


def _header(manifest: Manifest, launch: Launch, decisions: Sequence[Decision]) -> list[str]:
    kernel, variant = next((k, v) for k in manifest.kernels for v in k.variants if launch in v.launches)
    arguments = ", ".join(f"{each.name}: {each}" for each in kernel.arguments)
    alignments = ", ".join(f"{layout.tensor} {layout.alignment}" for layout in variant.layouts)
    chosen = (each for each in decisions if each.choice)
    choices = (each.prefix + ", ".join(f"{key} = {value}" for key, value in each.choice.items()) for each in chosen)
    dynamic = f"{launch.dynamic_lds_bytes} bytes of" if launch.dynamic_lds_bytes else "no"
    return [
        f"Generated by Wavesmith for {manifest.target}.",
        f"{kernel.name}({arguments}) -> {', '.join(map(str, kernel.results))}".removesuffix(" -> "),
        f"Launch {variant.launches.index(launch) + 1} of {len(variant.launches)}, for {variant}.",
        f"Start {launch.grid[0]} workgroups of {launch.block[0]} threads, with {dynamic} dynamic LDS.",
        f"Strides count bytes. Addresses and strides must be multiples of: {alignments}.",
        *choices,
    ]
