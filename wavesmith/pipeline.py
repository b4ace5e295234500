"""Runs the passes in their order, with users' passes in their places, and verifies the IR after each."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from mlir import ir

from wavesmith import plugins
from wavesmith.errors import ArgumentError, CompileError, Error, suggestion
from wavesmith.ir.context import diagnosed
from wavesmith.ir.graph.module import Graph
from wavesmith.ir.graph.verify import verify
from wavesmith.ir.lane.module import LaneModule
from wavesmith.passes import Pass
from wavesmith.passes.fuse import Fuse
from wavesmith.passes.interleave import Interleave
from wavesmith.passes.legalize_tiles import TILE_PASSES, LegalizeTiles
from wavesmith.passes.lower import Lower
from wavesmith.passes.merge_launches import MergeLaunches
from wavesmith.passes.order import CLEANUPS, INPUT, PASS_NAMES
from wavesmith.passes.select_unpack import SelectUnpack
from wavesmith.passes.tile_to_lane import TileToLane
from wavesmith.passes.upstream import Upstream, keeping_launches


class _Step(Protocol):
    @property
    def name(self) -> str: ...

    def run(self, module: ir.Module) -> None: ...


PIPELINE: Sequence[_Step] = (
    Fuse(),
    SelectUnpack(),
    LegalizeTiles(),
    Lower(),
    *TILE_PASSES,
    TileToLane(),
    Interleave(),
    MergeLaunches(),
)
HAD, PLUGINS = "ws.passes", "ws.plugins"
"""A module's attributes: the passes that have run on it, and the users' passes that it is compiled with."""

# These passes leave the graph's ops as they are, so those need not be checked again.
_KEEPING_GRAPH = {each.name for each in (LegalizeTiles(), Lower(), *TILE_PASSES)}
# An attribute cannot hold a Python object, so a module names its plug-ins by their keys here.
_ATTACHED: dict[tuple[str, str], Pass] = {}


@dataclass(frozen=True)
class _Plugin:
    name: str
    after: str
    digest: str

    @property
    def attached(self) -> Pass | None:
        return _ATTACHED.get((self.name, self.digest))


def passes_had(module: ir.Module) -> list[str]:
    return Graph(module).get(HAD, list[str]) or []


def attach(module: ir.Module, passes: Sequence[Pass]) -> None:
    """Adds users' passes to those that a module is to have. One that it has had does not run again."""
    if not passes:
        return
    had, listed = passes_had(module), _plugins_of(module)
    for each in (each for each in passes if each.name not in had):
        listed[each.name] = _Plugin(each.name, each.after, plugins.digest(each))
        _ATTACHED[each.name, listed[each.name].digest] = each
    Graph(module).set(PLUGINS, list(listed.values()) or None)
    order = order_of(module)
    for each in (each for each in passes if each.name not in had):
        if later := [name for name in order[order.index(each.name) :] if name in had and name in PASS_NAMES]:
            advice = f"give the source, or a dump from before {later[0]}"
            raise plugins.blamed(each, f"runs after {each.after}, and this IR has had {later[0]} since", advice)


def order_of(module: ir.Module) -> list[str]:
    """Lists every pass that compiles the module, whether it has run or not."""
    listed = _plugins_of(module).values()

    def following(name: str) -> Iterator[str]:
        for each in (each for each in listed if each.after == name):
            yield each.name
            yield from following(each.name)

    return [step for name in (INPUT, *PASS_NAMES) for step in (name, *following(name))][1:]


def check_names(names: Sequence[str], order: Sequence[str]) -> None:
    known = [*order, *CLEANUPS]
    for name in (name for name in names if name not in known):
        raise ArgumentError(f"there is no pass '{name}' (there are {', '.join(known)}){suggestion(name, known)}")


def coming(module: ir.Module, names: Sequence[str] | None = None, *, through: str | None = None) -> list[str]:
    """Lists the passes that `run_passes` would run."""
    had, order = passes_had(module), order_of(module)
    if (own := [name for name in had if name in PASS_NAMES]) != list(PASS_NAMES[: len(own)]):
        raise CompileError(f"this IR has had {', '.join(own)}, but the passes are {', '.join(PASS_NAMES)}")
    if names is None:
        later = PASS_NAMES[PASS_NAMES.index(through) + 1 :] if through in PASS_NAMES else ()
        end = order.index(later[0]) if later else len(order) if through in (None, *PASS_NAMES) else 0
        return [name for name in order[:end] if name not in had]
    check_names(names, order)
    done = list(had)
    for place, name in enumerate(names):
        if name in CLEANUPS:
            done.append(name)
            continue
        due = [each for each in order if each not in done]
        skipped = due[: due.index(name)] if name in due else []
        # The passes on tile IR are steps of lowering, so naming a later pass is enough for them.
        if name in done or (Lower.name not in done and set(skipped) & set(PASS_NAMES)):
            so_far = f"this IR has had {', '.join(done) or 'none'}"
            raise CompileError(f"cannot run '{name}' now: the passes run in the order {', '.join(order)}; {so_far}")
        done += [*skipped, name]
        for each in due[len(skipped) + 1 :]:
            if each in PASS_NAMES or each in names[place:]:
                break
            done.append(each)
    return done[len(had) :]


def run_passes(
    module: ir.Module,
    names: Sequence[str] | None = None,
    after: Callable[[str, ir.Module], None] | None = None,
    *,
    through: str | None = None,
) -> None:
    """Runs the named passes in place, or else those that the module has not had, as far as `through`.

    A plug-in runs right after the pass that it follows, unless it is named.
    """
    had, listed, steps = passes_had(module), _plugins_of(module), coming(module, names, through=through)
    built_in = {each.name: each for each in (*PIPELINE, *map(Upstream, CLEANUPS))}
    if missing := [name for name in steps if name in listed and not listed[name].attached]:
        raise CompileError(f"this IR is still to have the plug-in's pass '{missing[0]}'; give its file with --plugin")
    _verify(module, had)
    for name in steps:
        if name in listed and (plugin := listed[name].attached):
            _run_plugin(plugin, module, had)
        else:
            with suspecting_plugins(module, name):
                built_in[name].run(module)
                _verify(module, [*had, name], keeps_graph=name in _KEEPING_GRAPH)
        Graph(module).set(HAD, had := [*had, name])
        if after:
            after(name, module)


def run_plugins(module: ir.Module) -> None:
    """Runs the pipeline as far as its last plug-in. From there on, the code depends on the IR alone."""
    steps = coming(module)
    run_passes(module, steps[: max((at + 1 for at, name in enumerate(steps) if name not in PASS_NAMES), default=0)])


@contextlib.contextmanager
def suspecting_plugins(module: ir.Module, step: str) -> Iterator[None]:
    """IR can pass the verifier and still be none that a later step takes. The error then names the plug-ins."""
    had = passes_had(module)
    ran = [plugin for each in _plugins_of(module).values() if each.name in had and (plugin := each.attached)]
    try:
        yield
    except Exception as error:
        if not ran:
            raise
        notes = [str(plugins.blamed(each, "ran before this")).split("\n")[0].replace("error: ", "") for each in ran]
        if isinstance(error, Error):
            raise type(error)("\n    = ".join([str(error), *notes])) from error
        raise plugins.blamed(ran[-1], f"left IR that {step} cannot take", repr(error), *notes[:-1]) from error


def _plugins_of(module: ir.Module) -> dict[str, _Plugin]:
    return {each.name: each for each in Graph(module).get(PLUGINS, list[_Plugin]) or []}


def _run_plugin(plugin: Pass, module: ir.Module, had: Sequence[str]) -> None:
    with keeping_launches(module):
        plugins.run(plugin, module)
    try:
        _verify(module, had)
    except Error as error:
        first, *rest = str(error).split("\n")
        notes = (line.strip().removeprefix("= ") for line in rest if line.lstrip().startswith("= "))
        raise plugins.blamed(plugin, "left invalid IR", first.replace("error: ", "", 1), *notes) from None


def _verify(module: ir.Module, had: Sequence[str], *, keeps_graph: bool = False) -> None:
    if TileToLane.name not in had and not keeps_graph:
        verify(module)
        return
    try:
        module.operation.verify()
    except ir.MLIRError as error:
        raise diagnosed(error) from None
    if TileToLane.name in had:
        lanes = LaneModule(module)
        for launch in lanes.manifest.launches:
            lanes.function(launch)
