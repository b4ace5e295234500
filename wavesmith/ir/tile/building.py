"""Builds and rewrites tile IR at MLIR's current insertion point."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mlir import ir

from wavesmith.ir.attributes import to_attribute
from wavesmith.ir.tile.program import Program, TileOp


@functools.cache
def parsed_type(text: str) -> ir.Type:
    return ir.Type.parse(text)


def tile_type(space: str, element: str, *shape: int | str) -> ir.Type:
    """Returns a tile's type. `element` is a float type or a format, and a run-time size is given by its name."""
    sizes = ", ".join(f'"{size}"' if isinstance(size, str) else str(size) for size in shape)
    return parsed_type(f'!tile.{space}<"{element}", [{sizes}]>')


def moved_to(space: str, value: ir.Value) -> ir.Type:
    """Returns the type of the same tile in another space."""
    return parsed_type(f"!tile.{space}<{str(value.type).partition('<')[2]}")


def create(kind: str, *operands: ir.Value | None, results: Sequence[ir.Type] = (), **attributes: object) -> TileOp:
    """Builds a tile op. An operand that is None is left out, and so is an attribute that is None, False or 0."""
    kept = {key.removesuffix("_"): to_attribute(value) for key, value in attributes.items() if value}
    given = [operand for operand in operands if operand is not None]
    return TileOp(ir.Operation.create(f"tile.{kind}", list(results), given, kept).operation)


def value(kind: str, type: ir.Type | str, *operands: ir.Value | None, **attributes: object) -> ir.Value:
    """Builds a tile op that has one result, and returns that."""
    return create(kind, *operands, results=[parsed_type(type) if isinstance(type, str) else type], **attributes).result


def constant(number: int) -> ir.Value:
    i32 = parsed_type("i32")
    return ir.Operation.create("arith.constant", [i32], attributes={"value": ir.IntegerAttr.get(i32, number)}).result


def add(left: ir.Value, right: ir.Value) -> ir.Value:
    return ir.Operation.create("arith.addi", [left.type], [left, right]).result


def is_not_zero(number: ir.Value) -> ir.Value:
    return ir.Operation.create(
        "arith.cmpi", [parsed_type("i1")], [number, constant(0)], {"predicate": to_attribute(1)}
    ).result


def stage(buffer: ir.Value, index: ir.Value, scale: int, offset: int) -> ir.Value:
    return value("stage", buffer.type, buffer, index, scale=scale, offset=offset)


def before(op: TileOp) -> ir.InsertionPoint:
    return ir.InsertionPoint(op.op)


def after(op: TileOp) -> ir.InsertionPoint:
    """Returns the place just after an op. Ops that are built there keep their order."""
    return ir.InsertionPoint.after(op.op)


@contextlib.contextmanager
def program(name: str, **attributes: object) -> Iterator[Program]:
    """Opens the function of one work item."""
    work = parsed_type("!tile.work")
    own = {"sym_name": to_attribute(name), "function_type": ir.TypeAttr.get(ir.FunctionType.get([work], []))}
    own |= {f"tile.{key}": to_attribute(each) for key, each in attributes.items() if each is not None}
    op = ir.Operation.create("func.func", attributes=own, regions=1).operation
    with ir.InsertionPoint(ir.Block.create_at_start(op.regions[0], [work])):
        yield Program(op)
        ir.Operation.create("func.return")


@dataclass
class Loop:
    """An open loop. `carry` holds the values that enter an iteration; assign to it those that enter the next."""

    index: ir.Value
    carry: list[ir.Value]
    results: list[ir.Value] = field(default_factory=list)


@contextlib.contextmanager
def loop(count: ir.Value, *carry: ir.Value, start: int = 0) -> Iterator[Loop]:
    types = [each.type for each in carry]
    op = ir.Operation.create("scf.for", types, [constant(start), count, constant(1), *carry], regions=1)
    block = ir.Block.create_at_start(op.regions[0], [count.type, *types])
    with ir.InsertionPoint(block):
        index, *inside = block.arguments
        yield (state := Loop(index, inside))
        ir.Operation.create("scf.yield", operands=state.carry)
    state.results = list(op.results)


def branch(condition: ir.Value, arms: int = 1) -> list[ir.InsertionPoint]:
    """Builds an `scf.if`, and returns the place for the ops of each arm."""
    op = ir.Operation.create("scf.if", operands=[condition], regions=2)
    blocks = [ir.Block.create_at_start(op.regions[arm]) for arm in range(arms)]
    return [ir.InsertionPoint(ir.Operation.create("scf.yield", ip=ir.InsertionPoint(block))) for block in blocks]


def with_carry(old: TileOp, initial: Sequence[ir.Value], leaving: Sequence[ir.Value]) -> TileOp:
    """Replaces a loop by one that carries these values in place of its own. Those that it keeps come first."""
    types, (*ops, end) = [each.type for each in initial], old.body
    with before(old):
        new = ir.Operation.create("scf.for", types, [*old.op.operands[:3], *initial], regions=1).operation
    block = ir.Block.create_at_start(new.regions[0], [old.op.operands[0].type, *types])
    terminator = ir.Operation.create("scf.yield", operands=list(leaving), ip=ir.InsertionPoint(block))
    for op in ops:
        op.op.move_before(terminator)
    end.op.erase()
    for earlier, later in (*zip(old.block.arguments, block.arguments), *zip(old.op.results, new.results)):  # noqa: B905
        earlier.replace_all_uses_with(later)
    old.op.erase()
    return TileOp(new)


def recreated(op: TileOp, *operands: ir.Value | None, **changes: object) -> TileOp:
    """Builds a new op of the same kind, with other operands and some attributes changed."""
    attributes = {key: op.get(key) for key in op.op.attributes} | changes
    return create(op.kind, *operands, results=[each.type for each in op.op.results], **attributes)


def erase_unused(parent: TileOp) -> None:
    """Erases the ops inside `parent` whose results nothing uses, except for buffers."""
    for op in reversed([op for op in parent.walk() if op.kind != "alloc"]):
        if op.op.results and not op.op.regions and not any(True for each in op.op.results for _ in each.uses):
            op.op.erase()
