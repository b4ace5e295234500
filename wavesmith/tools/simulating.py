"""What `explain --simulate` finds: each launch's simulation, traced to the source, and all of them as one trace."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mlir import ir

from wavesmith import compiler, targets
from wavesmith.api.simulation import require_simulated, simulate_call
from wavesmith.api.steering import steering_values
from wavesmith.errors import ArgumentError
from wavesmith.ir.graph.module import Graph
from wavesmith.ir.lane.module import LaneFunction, LaneModule
from wavesmith.ir.locations import span_at
from wavesmith.lowering.emit.llvm import to_llvm
from wavesmith.planning.calls import sizes_of
from wavesmith.runtime import seals
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.views import Array
from wavesmith.simulator import Simulation, by_source, perfetto_trace
from wavesmith.tools.calls import Asked, guards_of, is_lowered
from wavesmith.tools.listings import Listing, of_machine_code

TRACE = seals.Kind("trace", seals.json_key)


def steering_of(module: ir.Module) -> list[dict[str, Array]]:
    """For the call of each variant. Runs, in place, the passes before `lower` that the module has not had."""
    target = targets.load(Graph(module).target)
    require_simulated(target.name, target.platform)
    if is_lowered(module):
        raise ArgumentError(
            "lane IR does not say which tensors are ids or lengths, which a simulation must make up;"
            " give the source, or a dump from before `tile-to-lane`"
        )
    compiler.run_passes(module, through="legalize-tiles")
    return [steering_values(variant, sizes_of(variant)) for variant in Graph(module).functions]


def simulate_variants(
    asked: Asked, bundle: Bundle, steering: Sequence[Mapping[str, Array]]
) -> list[dict[str, Simulation]]:
    """For the call of each variant, by symbol, without the launches that it skips. The asked module was built."""
    lanes, target = LaneModule(asked.module), targets.of_bundle(bundle)
    variants = [(kernel, variant) for kernel in bundle.manifest.kernels for variant in kernel.variants]
    calls = []
    for (kernel, variant), values in zip(variants, steering, strict=True):
        calls.append(found := simulate_call(bundle, kernel, asked.call(guards_of(variant)) or {}, values))
        for launch in (each for each in variant.launches if each.symbol in found):
            function, assembly = lanes.function(launch), bundle.files[f"{launch.symbol}.s"].decode()
            listing = of_machine_code(to_llvm(function.op, target, lines=True), target, assembly)
            found[launch.symbol] = traced(found[launch.symbol], function, listing)
    return calls


def traced(simulation: Simulation, function: LaneFunction, assembly: Listing) -> Simulation:
    """With the line of the source of each instruction. One that has none counts for the launch's chief op."""
    if (span := span_at(function.location)) is None:
        return simulation
    if not assembly.origins:
        return replace(simulation, notes=(*simulation.notes, "this code cannot be traced to lines of the source"))
    origins = [f"{span.source.name}:{line or span.line}" for line in assembly.origins]
    stalls = tuple(replace(each, origin=origins[each.line - 1]) for each in simulation.by_instruction)
    waves = tuple(tuple(each._replace(origin=origins[each.line - 1]) for each in wave) for wave in simulation.timeline)
    return replace(simulation, by_instruction=stalls, by_source=by_source(stalls), timeline=waves)


def trace_of(simulations: Sequence[Mapping[str, Simulation]]) -> bytes:
    """Each launch is a process. Those of one call follow each other, and each call starts at 0."""
    events, summaries = [], {}
    for call in simulations:
        start = 0
        for symbol, simulation in call.items():
            trace = perfetto_trace(simulation, symbol)
            summaries[f"{symbol} on {simulation.chip}"] = trace["otherData"]
            for event in trace["traceEvents"]:
                events.append(event | {"pid": len(summaries)} | ({"ts": event["ts"] + start} if "ts" in event else {}))
            start += simulation.cycles
    return json.dumps({"traceEvents": events, "otherData": summaries}, separators=(",", ":")).encode()
