"""Changes to graph IR that span several ops.

An op cannot gain or lose results, so a launch whose outputs change is replaced. Views of its nodes
stay valid; views of the launch and of its outputs must be fetched again.
"""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from mlir import ir

from wavesmith.ir.attributes import to_attribute
from wavesmith.ir.graph.definition import Trait
from wavesmith.ir.graph.module import LAUNCH, Function, Launch, Node, Tensor, operations
from wavesmith.ir.graph.sharing import argument_written, extent, sorts, walker

_CPP_KEYWORD = re.compile(
    r"(const|dynamic|reinterpret|static)_cast|(and|not|or|xor)_eq|w?char\d*_t|co_(await|return|yield)|static_assert|thread_local"
)


def add_node(kind: str, operand: Tensor, before: ir.Operation, attributes: Mapping[str, object] | None = None) -> Node:
    """Adds a node that has its one operand's type."""
    op = ir.Operation.create(
        f"ws.{kind}",
        results=[operand.value.type],
        operands=[operand.value],
        attributes={key: to_attribute(value) for key, value in (attributes or {}).items()},
        loc=(operand.producer or operand).location,
        ip=ir.InsertionPoint(before),
    )
    return Node(op.operation, operand.function)


def add_copy(tensor: Tensor, before: ir.Operation) -> Node:
    """Adds a node that puts the same elements in memory of their own."""
    return add_node("copy" if tensor.type.format or tensor.type.holds_ids else "cast", tensor, before)


def copy_node(node: Node, before: ir.Operation) -> Node:
    return Node(node.op.clone(ir.InsertionPoint(before)).operation, node.function)


def launch_name(function: Function, label: str) -> str:
    """Returns a name for a new launch that no other in the module has."""
    taken = {launch.get("ws.launch") for other in function.graph.functions for launch in other.launches}
    # C++ keeps for itself the names that start with an underscore.
    stem = f"{'k' * function.name.startswith('_')}{function.name}_{label}"
    names = (f"{stem}{number if number > 1 else ''}" for number in range(1, len(taken) + 3))
    return next(name for name in names if name not in taken and not _CPP_KEYWORD.fullmatch(name))


def wrap(nodes: Sequence[Node], name: str, before: ir.Operation, also_yield: Iterable[Tensor] = ()) -> Launch:
    """Moves nodes into a new launch, whose outputs are the results that other ops use."""
    inside, kept = {node.op for node in nodes}, set(also_yield)
    outer_uses = {
        node: [
            (use.owner.operation, use.operand_number)
            for use in node.op.result.uses
            if use.owner.operation not in inside
        ]
        for node in nodes
    }
    yielded = [node for node in nodes if outer_uses[node] or node.result in kept]
    location = next((node for node in nodes if node.is_contraction), nodes[-1]).location
    op = ir.Operation.create(
        LAUNCH,
        results=[node.op.result.type for node in yielded],
        attributes={"ws.launch": to_attribute(name)},
        regions=1,
        loc=location,
        ip=ir.InsertionPoint(before),
    ).operation
    body = ir.InsertionPoint(ir.Block.create_at_start(op.regions[0]))
    end = ir.Operation.create("scf.yield", operands=[node.op.result for node in yielded], loc=location, ip=body)
    for node in nodes:
        node.op.move_before(end)
    for node, output in zip(yielded, op.results, strict=True):
        for user, position in outer_uses[node]:
            user.operands[position] = output
    return Launch(op, nodes[0].function)


def _rewrap(launch: Launch, also_yield: Iterable[Tensor] = ()) -> Launch:
    """Replaces a launch by one that yields just what is used and `also_yield`."""
    for output, inner in zip(launch.outputs, launch.yielded, strict=True):
        output.value.replace_all_uses_with(inner.value)
    nodes = launch.nodes
    operations(launch.op)[-1].erase()
    replacement = wrap(nodes, launch.name, launch.op, also_yield)
    for key in launch.op.attributes:
        replacement.op.attributes[key] = launch.op.attributes[key]
    launch.op.erase()
    return replacement


def drop_unused_outputs(function: Function) -> None:
    for launch in function.launches:
        if not all(output.is_used for output in launch.outputs):
            _rewrap(launch)


def stage_in_producer(tensor: Tensor, layout: object) -> Tensor:
    """Stages a tensor at the end of the map launch that yields it. Returns the new output, and drops none."""
    launch, producer = tensor.launch, tensor.producer
    assert launch is not None and producer is not None and not launch.contractions
    stage = add_node("stage", producer.result, operations(launch.op)[-1], {"layout": layout})
    return _rewrap(launch, [*launch.yielded, stage.result]).outputs[-1]


def stage_before(launch: Launch, tensor: Tensor, layout: object) -> Tensor:
    """Stages a tensor in a new launch just before `launch`. Returns that one's output."""
    stage = add_node("stage", tensor, launch.op, {"layout": layout})
    return wrap([stage], launch_name(launch.function, "stage"), launch.op, [stage.result]).outputs[0]


def stage_activations(launch: Launch, layout: object) -> Node:
    """Makes a launch's matmuls read their activations from a stage, which is returned.

    An earlier stage of the same layout is shared. A new one joins the launch of one in another layout, or
    the map launch that yields the activations, and is otherwise a launch of its own.
    """
    tensor = launch.matmuls[0].operands[0]
    earlier = _earlier(launch, tensor, "stage")
    staged = next((output for output, node in earlier if node.op.attributes["layout"] == to_attribute(layout)), None)
    if staged is None and earlier:
        staged = _stage_beside(earlier[0][1], layout)
    elif staged is None:
        staged = stage_in_producer(tensor, layout) if _map_launch_of(tensor) else stage_before(launch, tensor, layout)
    stage = staged.producer
    assert stage is not None
    for matmul in launch.matmuls:
        matmul.set_operand(0, staged)
    drop_unused_outputs(launch.function)
    return stage


def move_into_prologue(launch: Launch, chain: Sequence[Node]) -> None:
    """Makes a launch's matmuls compute their own activations. The launch that did so goes, once nothing reads it."""
    maker, first = chain[-1].launch, launch.nodes[0].op
    assert maker is not None
    own = [copy_node(node, first) for node in chain]
    for earlier, later in itertools.pairwise(own):
        later.set_operand(0, earlier.result)
    for matmul in launch.matmuls:
        matmul.set_operand(0, own[-1].result)
    if not any(output.is_used for output in maker.outputs):
        maker.op.erase()


def expand_activations(launch: Launch, element: str) -> None:
    """Makes a launch's matmuls read their quantized activations as floats, which earlier matmuls may share."""
    tensor = launch.matmuls[0].operands[0]
    expanded = next((each for each, node in _earlier(launch, tensor, "expand") if node.type.element == element), None)
    maker, producer = _map_launch_of(tensor), tensor.producer
    if expanded is None and maker and producer and not producer.has(Trait.OWN_LAUNCH):
        node = _expansion(producer.result, element, operations(maker.op)[-1])
        expanded = _rewrap(maker, [*maker.yielded, node.result]).outputs[-1]
    elif expanded is None:
        node = _expansion(tensor, element, launch.op)
        expanded = wrap([node], launch_name(launch.function, "expand"), launch.op, [node.result]).outputs[0]
    for matmul in launch.matmuls:
        matmul.set_operand(0, expanded)
    drop_unused_outputs(launch.function)


@contextlib.contextmanager
def expanded_for_a_trial(launch: Launch, element: str) -> Iterator[None]:
    """Lets a launch be planned as if its activations were expanded, and then restores it."""
    tensor = launch.matmuls[0].operands[0]
    node = _expansion(tensor, element, launch.op)
    for matmul in launch.matmuls:
        matmul.set_operand(0, node.result)
    try:
        yield
    finally:
        node.op.result.replace_all_uses_with(tensor.value)
        node.op.erase()


def _expansion(tensor: Tensor, element: str, before: ir.Operation) -> Node:
    node = add_node("expand", tensor, before)
    node.retype(element, tensor.type.shape)
    return node


def _map_launch_of(tensor: Tensor) -> Launch | None:
    """Returns the map launch that yields a tensor, if its lanes divide that very shape."""
    maker = tensor.launch
    if not maker or maker.contractions or sorts(maker.nodes) or walker(maker.nodes):
        return None
    return maker if extent(maker.nodes) == tensor.type.shape else None


def decode_weights(launch: Launch, element: str) -> None:
    """Makes a launch's matmuls read their weights as floats, which new launches before it write."""
    for matmul in launch.matmuls:
        stored = matmul.operands[1]
        decoded = add_node("dequantize", stored, launch.op)
        decoded.retype("f32", stored.type.shape)
        narrowed = add_node("cast", decoded.result, launch.op)
        narrowed.retype(element, stored.type.shape)
        name = launch_name(launch.function, "dequantize")
        matmul.set_operand(1, wrap([decoded, narrowed], name, launch.op, [narrowed.result]).outputs[0])


def route_ids(launch: Launch, experts: int) -> None:
    """Makes a launch's grouped matmuls read their ids from a route. An earlier route of the same ids is shared."""
    ids, launches = launch.matmuls[0].operands[2], launch.function.launches
    for earlier in launches[: launches.index(launch)]:
        node = earlier.nodes[0]
        if (node.kind, node.operands, node.get("experts")) == ("route", [ids], experts):
            break
    else:
        node = add_node("route", ids, launch.op, {"experts": experts})
        earlier = wrap([node], launch_name(launch.function, "route"), launch.op, [node.result])
    for matmul in launch.matmuls:
        matmul.set_operand(2, earlier.outputs[0])


def _stage_beside(other: Node, layout: object) -> Tensor:
    launch = other.launch
    assert launch is not None
    stage = add_node("stage", other.operands[0], operations(launch.op)[-1], {"layout": layout})
    return _rewrap(launch, [*launch.yielded, stage.result]).outputs[-1]


def _earlier(launch: Launch, tensor: Tensor, kind: str) -> list[tuple[Tensor, Node]]:
    """Returns the outputs of earlier launches that an op of this kind makes of a tensor, each with its node."""
    if tensor.source in map(argument_written, launch.function.stores):
        return []
    launches, found = launch.function.launches, []
    for output in (output for earlier in launches[: launches.index(launch)] for output in earlier.outputs):
        if (node := output.producer) and node.kind == kind:
            source = node.operands[0]
            if (source.producer or source) == (tensor.producer or tensor):
                found.append((output, node))
    return found
