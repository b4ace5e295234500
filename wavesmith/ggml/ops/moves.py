"""The ops that compute nothing: copies, casts, joins, and the reading and writing of rows."""

from __future__ import annotations

from dataclasses import replace

from wavesmith.ggml.memory import Memory, block_of, dense, opaque
from wavesmith.ggml.ops.rows import is_ascending, ranked
from wavesmith.ggml.ops.rules import translates
from wavesmith.ggml.ops.views import is_leading_ranks
from wavesmith.ggml.runs import AXES, FLOATS, Tensor
from wavesmith.ggml.sizes import Condition, multiple_of
from wavesmith.ggml.writer import Value, Writer
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression

_SCALARS = (*FLOATS, "i32")


@translates("CPY", "CONT", "DUP")
def copy(writer: Writer, node: Tensor) -> Value | None:
    source = node.source(0)
    if source.type == node.type and node.type not in _SCALARS:
        blocks = _as_blocks(writer, source)
        target = _as_blocks(writer, node) if source.sizes == node.sizes else _dense_as(writer, node, blocks)
        move(writer, blocks.scattered(), target.scattered())
        return None
    is_alike = source.sizes == node.sizes
    if not is_alike and len(writer.run) == 2 and node.is_contiguous and node.type in _SCALARS:
        memory = writer.memory(source)
        writer.write(_dense_as(writer, node, replace(memory, type=node.type)), writer.read(memory))
        return None
    if not is_alike and len(writer.run) == 2 and source.is_contiguous and source.type in FLOATS:
        return writer.read(_dense_as(writer, source, replace(writer.memory(node), type=source.type)))
    if is_alike and len(writer.run) == 2 and node.op == "CONT" and _is_transposed(source):
        # Its rows may be as long as the batch, as where embeddings are pooled.
        move(writer, *(writer.memory(each, has_open_rows=True).scattered() for each in (source, node)))
        return None
    value = writer.floats(source)
    if source.op == "INPUT" and source.type in _SCALARS and not source.is_contiguous:
        value = _computed(writer, value)
    if is_alike:
        return value
    value = writer.reshape(value, writer.shape(node))
    return value if node.is_contiguous else _computed(writer, value)


def _computed(writer: Writer, value: Value) -> Value:
    """Parts a reshape from an argument or a result, whose axes the language merges only if they are dense.

    The op has two operands, because `fuse` would move an op of one across the reshape.
    """
    return writer.let("dense", f"max({value}, {value})", value.shape, "i32" if value.type == "i32" else "f32")


def _is_transposed(tensor: Tensor) -> bool:
    return not tensor.is_plain and tensor.strides[1] == tensor.block_bytes


def _dense_as(writer: Writer, tensor: Tensor, model: Memory) -> Memory:
    """Gives a contiguous tensor another shape, which may merge or split run-time dimensions."""
    step: Expression = tensor.block_bytes
    for axis, name in enumerate(map(tensor.size_name, range(AXES))):
        count = expression.div(name, tensor.block) if axis == 0 else name
        writer.sizes.loosen([name])
        writer.sizes.require(
            Condition(count, 1) if writer.sizes.peek(count) == 1 else Condition(tensor.stride_name(axis), step)
        )
        step = expression.mul(step, count)
    memory = dense(tensor, model.type, model.shape)
    return memory if writer.sizes.require(multiple_of(tensor.address_name, 16)) else memory.scattered()


def _as_blocks(writer: Writer, tensor: Tensor) -> Memory:
    """Takes each block as one element, so that any type can be moved, whatever its strides."""
    name, declaration = opaque(tensor.block_bytes)
    writer.declarations[declaration] = None
    memory = writer.memory(tensor, AXES)
    return replace(memory, type=name, shape=(*memory.shape[:-1], tensor.sizes[0] // tensor.block))


def move(writer: Writer, source: Memory, target: Memory) -> None:
    writer.match(source.shape, target.shape)
    writer.write(target.as_declared(), writer.read(source.as_declared()))


@translates("REPEAT")
def repeat(writer: Writer, node: Tensor) -> Value:
    return writer.repeated(writer.value(node.source(0)), writer.shape(node))


@translates("CONCAT")
def concat(writer: Writer, node: Tensor) -> None:
    """Each part is a result of its own, so their sizes along the axis may be run-time dimensions."""
    axis = AXES - 1 - node.params[0]

    def placed(tensor: Tensor) -> Memory:
        if node.type not in _SCALARS:
            return _as_blocks(writer, tensor).scattered()
        memory = writer.memory(tensor, AXES, has_open_rows=axis == AXES - 1)
        is_plain = axis < AXES - 1 and all(each.is_plain for each in writer.run)
        return memory if is_plain else memory.scattered()

    whole, start = placed(node), expression.add()
    writer.sizes.loosen([node.size_name(node.params[0])])
    for part in map(node.source, range(2)):
        length = part.size_name(node.params[0])
        if writer.sizes.require(Condition(length, 0)):
            continue
        writer.sizes.require(Condition(1, length, is_equation=False))
        source = placed(part)
        move(writer, source, whole.part(axis, start, source.shape[axis]))
        start = expression.add(start, source.shape[axis])


@translates("GET_ROWS")
def get_rows(writer: Writer, node: Tensor) -> Value:
    table, chosen = node.source(0), node.source(1)
    if _are_top_values(table, chosen):
        values, _ = ranked(writer, chosen.base, chosen.sizes[0])
        return writer.reshape(values, (*values.shape, 1))
    if table.rank <= 2 and chosen.rank == 1 and table.type != "i32":
        rows, ids = writer.value(table, 2), writer.value(chosen, 1, has_open_rows=True)
        return writer.let("rows", f"gather({rows}, {ids})", (*ids.shape, rows.shape[-1]))
    rank = max(table.rank, chosen.rank + 1)
    rows, ids = writer.floats(table, rank), writer.value(chosen, rank - 1, has_open_rows=True)
    writer.match(rows.shape[:-2], ids.shape[:-1])
    ids = writer.reshape(ids, (*ids.shape, 1))
    return writer.let("rows", f"take_along_axis({rows}, {ids}, -2)", (*ids.shape[:-1], rows.shape[-1]), rows.type)


def _are_top_values(table: Tensor, chosen: Tensor) -> bool:
    """Whether a router looks up the scores that it has just ranked."""
    if not is_leading_ranks(chosen) or is_ascending(chosen.base):
        return False
    scores = chosen.base.source(0)
    return (
        table.base is scores.base
        and table.is_contiguous
        and scores.is_contiguous
        and (table.sizes == (1, *scores.sizes[:3]) and table.offset == scores.offset)
    )


@translates("SET_ROWS")
def set_rows(writer: Writer, node: Tensor) -> None:
    if _stores_heads(writer, node):
        return
    cache = writer.read(writer.memory(node))
    rank = len(cache.shape)
    rows, slots = writer.value(node.source(0), rank), writer.value(node.source(1), rank - 1, has_open_rows=True)
    writer.match((*cache.shape[:-2], cache.shape[-1]), (*rows.shape[:-2], rows.shape[-1]))
    slots = writer.repeated(slots, rows.shape[:-1], may_broadcast=True)
    writer.do(f"store({cache}, {slots}, {rows})")


def _stores_heads(writer: Writer, node: Tensor) -> bool:
    """Stores rows that are merged heads as those heads, so that the launch that rotates them can store them."""
    source, cache = node.source(0), writer.memory(node)
    heads = source.op == "VIEW" and writer.value(source).origin
    if not heads or len(cache.shape) != 2 or len(heads.shape) > 3 or heads.shape[-1] == cache.shape[1]:
        return False
    count, length = map(writer.sizes.fix, heads.shape[-2:])
    if count * length != cache.shape[1] or length % block_of(cache.type):
        return False
    slots = writer.memory(node.source(1), 1, has_open_rows=True).scattered().as_declared()
    rows = writer.reshape(heads, (slots.shape[0], count, length))
    writer.do(f"store({writer.read(cache.split(1, count, length))}, {writer.read(slots)}, {rows}, axis = 0)")
    return True
