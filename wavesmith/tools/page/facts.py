"""Compiles one variant for one target, and keeps all that the page shows of it as plain data."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mlir import ir

from wavesmith import compiler, targets
from wavesmith.api.simulation import simulate_call
from wavesmith.api.steering import steering_values
from wavesmith.errors import CompileError, Error
from wavesmith.formats.parser.source import Source
from wavesmith.ir.context import parse_module, print_module
from wavesmith.ir.graph.module import Function, Graph, Node, Tensor
from wavesmith.ir.lane.module import LaneModule
from wavesmith.ir.locations import remember, span_at
from wavesmith.passes.lower import Lower
from wavesmith.pipeline import attach
from wavesmith.planning.calls import sizes_of
from wavesmith.runtime.manifest import Kernel, Launch, Resources
from wavesmith.simulator import Simulation
from wavesmith.targets.resources import read_ptx_resources
from wavesmith.tools import counting, listings, simulating, strip
from wavesmith.tools.bindings import Bindings
from wavesmith.tools.decisions import true_decisions
from wavesmith.tools.listings import Listing
from wavesmith.tools.roofline import cards
from wavesmith.tools.roofline.kernels import of_variant
from wavesmith.tools.roofline.work import Roofline


@dataclass(frozen=True)
class Job:
    module: str
    """With one function, and its locations."""
    source: Source
    backend: str
    counted_call: Bindings | None
    must_simulate: bool
    """Otherwise, a page whose launches cannot be simulated says why and goes without."""
    plugins: Sequence[Path] = ()


@dataclass(frozen=True)
class Vertex:
    """An argument, an op or a result."""

    label: str
    type: str
    line: int
    operands: tuple[int, ...] = ()
    launch: str | None = None
    kind: str | None = None
    """Of an op."""


@dataclass(frozen=True)
class LaunchFacts:
    launch: Launch
    resources: Resources | None
    decisions: Sequence[compiler.Decision]
    listings: Mapping[str, Listing]
    loop: strip.MainLoop | None
    other_loop: strip.MainLoop | None
    """With the same tile: without interleaving if the launch has it, and with it if not."""
    counts: Mapping[str, int] | None
    simulation: Simulation | None
    planned: Sequence[str]
    """The launches of the graph that it runs. A merged launch has several, and a further piece of one has none."""


@dataclass(frozen=True)
class Facts:
    kernel: Kernel
    variant: str
    """The name of its function."""
    sizes: Mapping[str, int]
    """The sizes of the call that the figures are for."""
    target: str
    stages: Mapping[str, Listing]
    vertices: Sequence[Vertex]
    launches: Mapping[str, LaunchFacts]
    """By a short name, which is the same on every target."""
    roofline: Roofline
    operations_per_weight: float | None
    unsimulated: str | None
    """Why its launches have no simulation."""

    @property
    def title(self) -> str:
        guards = self.kernel.variants[0].guards
        exact = {guard.dims[0] for guard in guards if len(guard.dims) == 1 and guard.min == guard.max}
        telling = (guard for guard in guards if len(guard.dims) == 1 or not exact.issuperset(guard.dims))
        return ", ".join([self.kernel.name, *map(str, telling)])


def gather(job: Job) -> Facts:
    remember(job.source)
    module = parse_module(job.module)
    attach(module, compiler.Options.of(plugins=job.plugins).passes)
    target, done = targets.load(Graph(module).target), Graph(module).get("ws.passes", list[str]) or []
    stages = {done[-1] if done else "input": listings.of_module(module)}

    def keep(name: str, after: ir.Module) -> None:
        stages[name] = listings.of_module(after)

    compiler.run_passes(module, after=keep, through="legalize-tiles")
    (variant,) = Graph(module).functions
    symbol, sizes = variant.name, sizes_of(variant)
    prefix, vertices, roofline = f"{symbol}_", _vertices(variant), of_variant(variant, cards.typical(target.name))
    roofline = replace(roofline, parts=tuple(part.named(part.name.removeprefix(prefix)) for part in roofline.parts))
    weights, other_loops = counting.weights_in(module), _other_loops(module, job.backend)
    steering = steering_values(variant, sizes)
    compiler.run_passes(module, after=keep)

    build = compiler.build(module, job.backend)
    bundle, lanes = build.bundle, LaneModule(module)
    counts = counting.count_call(bundle, job.counted_call) if job.counted_call else {}
    (kernel,) = bundle.manifest.kernels
    try:
        simulations, unsimulated = simulate_call(bundle, kernel, sizes, steering), None
    except Error as error:
        if job.must_simulate:
            raise
        simulations, unsimulated = {}, str(error).partition("\n")[0]
    launches: dict[str, LaunchFacts] = {}
    planned = [part.name for part in roofline.parts]
    for place, launch in enumerate(bundle.manifest.launches):
        own = (name for name in bundle.files if Path(name).stem == launch.symbol and not name.endswith(".hsaco"))
        texts = {Path(name).suffix: bundle.files[name].decode() for name in own}
        code = listings.of_launch(lanes.function(launch).op, target, texts)
        timed = simulations.get(launch.symbol)
        loop, other_loop = strip.main_loop(texts.get(".s", "")), other_loops.get(place)
        stem, members = launch.symbol.removeprefix(prefix), lanes.function(launch).members
        taken = [name for each in launches.values() for name in each.planned]
        names = [_name(each.removeprefix(prefix), planned, taken) for each in members or [launch.symbol]]
        launches[stem if members else names[0]] = LaunchFacts(
            launch=launch,
            resources=launch.resources or read_ptx_resources(bundle.code(launch), launch, target.name),
            decisions=true_decisions(build, lanes, launch, was_lowered=Lower.name in done),
            listings=code,
            loop=loop,
            other_loop=other_loop if loop and other_loop and other_loop.instructions != loop.instructions else None,
            counts=counts.get(launch.symbol),
            simulation=timed and simulating.traced(timed, lanes.function(launch), code[".s"]),
            planned=[name for name in names if name in planned],
        )
    per_weight = counting.operations_per_weight(counts, target.name, weights) if counts and weights else None
    return Facts(kernel, symbol, sizes, target.name, stages, vertices, launches, roofline, per_weight, unsimulated)


def _other_loops(planned: ir.Module, backend: str) -> dict[int, strip.MainLoop | None]:
    """With each tile that has a mode of interleaving switched over. By the launch's place: a symbol names its mode."""
    copy = parse_module(print_module(planned, locations=True))
    graph = Graph(copy)
    tiles = {launch: launch.require("tile", dict[str, object]) for launch in graph.functions[0].launches}
    tiles = {launch: tile for launch, tile in tiles.items() if "interleave" in tile}
    if not tiles or targets.load(graph.target).platform != "hip":
        return {}
    for launch, tile in tiles.items():
        launch.set("tile", tile | {"interleave": other_mode(tile["interleave"]), "barriers": True})
    try:
        bundle = compiler.build(copy, backend).bundle
    except CompileError:
        # A tile that was chosen without interleaving need not allow it.
        return {}
    assemblies = (bundle.files[f"{launch.symbol}.s"].decode() for launch in bundle.manifest.launches)
    return dict(enumerate(map(strip.main_loop, assemblies)))


def other_mode(mode: object) -> str:
    return "groups" if mode == "none" else "none"


def _name(symbol: str, planned: Sequence[str], taken: Collection[str]) -> str:
    """A launch's symbol may add its mode to its name in the graph. Any further piece of it keeps its symbol."""
    name = max((name for name in planned if f"{symbol}_".startswith(f"{name}_")), key=len, default=symbol)
    return symbol if name in taken else name


def _vertices(variant: Function) -> list[Vertex]:
    """Each comes after its operands."""

    def line(of: Tensor | Node) -> int:
        return span.line if (span := span_at(of.location)) else 0

    def place(tensor: Tensor) -> int:
        return places[producer.result if (producer := tensor.producer) else tensor]

    named = list(zip(variant.arguments, variant.argument_names, strict=True))
    places = {tensor: index for index, (tensor, _) in enumerate(named)}
    vertices = [Vertex(name, str(tensor.type), line(tensor)) for tensor, name in named]
    for node in variant.nodes:
        label = f"{node.name} = " * bool(node.name) + str(node.attributes.get("fn", node.kind))
        launch = node.launch.name.removeprefix(f"{variant.name}_") if node.launch else None
        vertices.append(Vertex(label, str(node.type), line(node), tuple(map(place, node.operands)), launch, node.kind))
        places[node.result] = len(vertices) - 1
    return vertices + [Vertex("result", str(each.type), 0, (place(each),)) for each in variant.results]
