"""Tensor parallelism: a quantized matrix cut among the processes of a group, with no value changed."""

from __future__ import annotations

import itertools
import math
from typing import Any

import torch
from torch import distributed

from wavesmith.errors import ArgumentError
from wavesmith.runtime.module import check_choice
from wavesmith.runtime.parts import COLUMNS, ROWS
from wavesmith.torch import formats
from wavesmith.torch.modules import Linear
from wavesmith.torch.weights import Weight

_DIMS = {"rows": ROWS, "columns": COLUMNS}


def split(weight: Weight, by: str, parts: int, *, multiple: int = 1) -> list[Weight]:
    """Cuts copies of its "rows" or "columns", as evenly as cuts between blocks at multiples of `multiple` allow."""
    return [_piece(weight, by, span) for span in _spans(weight, by, parts, multiple)]


def shard(linear: Linear, by: str, group: Any = None, *, multiple: int = 1, gather: bool = True) -> Linear:
    """Returns this process's share of a Linear, which gives the whole result as the Linear does.

    Cut by rows, and unless `gather`, it gives only its own outputs and sends nothing. Cut by columns, it takes the
    whole input or only its own share.
    """
    if type(linear) is not Linear:
        raise ArgumentError(f"shard takes a whole wavesmith.torch.Linear, not a {type(linear).__name__}")
    rank, size = _place_in(group)
    spans = _spans(linear.weight, by, size, multiple)
    weight, own = _piece(linear.weight, by, spans[rank]), spans[rank]
    weight.dtype = linear.weight.dtype
    if by == "columns":
        return ColumnShard(weight, linear, own, group)
    bias = None if linear.bias is None else linear.bias[own.start : own.stop].clone()
    if gather:
        return _RowShard(weight, bias, linear.activations, [len(span) for span in spans], group)
    return Linear(weight, bias, activations=linear.activations)


def shard_layer(linears: dict[str, Linear], prefix: str, layer: Any, group: Any) -> None:
    """Cuts the new linears of a layer of Llama's kind by heads and by hidden units, so that it sums twice."""
    attention, (_, size) = layer.self_attn, _place_in(group)
    heads, groups = attention.config.num_attention_heads, attention.config.num_key_value_heads
    if groups % size:
        raise ArgumentError(f"the model's {groups} heads of keys cannot be shared evenly by {size} processes")
    names = [f"{prefix}.self_attn.{each}_proj" for each in "qkvo"]
    names += [f"{prefix}.mlp.{each}_proj" for each in ("gate", "up", "down")]
    if missing := [name for name in names if name not in linears]:
        raise ArgumentError(f"{missing[0]} is not quantized, so its layer cannot be cut")
    gate, up, down = (linears[name].weight for name in names[-3:])
    units = math.lcm(_step(gate, "rows"), _step(up, "rows"), _step(down, "columns"))
    queries, keys = (count // size * attention.head_dim for count in (heads, groups))
    cuts = [("rows", queries), ("rows", keys), ("rows", keys), ("columns", queries)]
    for name, (by, multiple) in zip(names, [*cuts, ("rows", units), ("rows", units), ("columns", units)], strict=True):
        if multiple % (step := _step(linears[name].weight, by)):
            raise ArgumentError(f"{name} would be cut every {multiple} {by}, inside its format's blocks of {step}")
        linears[name] = shard(linears[name], by, group, multiple=multiple, gather=False)


class _RowShard(Linear):
    def __init__(self, weight: Weight, bias: Any, activations: str | None, widths: list[int], group: Any) -> None:
        super().__init__(weight, bias, activations=activations)
        self.out_features, self.widths, self.group = sum(widths), widths, group

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        # A collective wants the same size from every process.
        own = torch.nn.functional.pad(super().forward(x), (0, max(self.widths) - self.weight.rows))
        pieces = [torch.empty_like(own) for _ in self.widths]
        distributed.all_gather(pieces, own, self.group)
        return torch.cat([piece[..., :width] for piece, width in zip(pieces, self.widths, strict=True)], -1)


class ColumnShard(Linear):
    """Some columns of a Linear, whose results all processes add up."""

    def __init__(self, weight: Weight, whole: Linear, own: range, group: Any) -> None:
        super().__init__(weight, whole.bias, activations=whole.activations)
        self.whole_features, self.start, self.group = whole.in_features, own.start, group

    def multiply(self, x: torch.Tensor, *, bias: Any = None, residual: Any = None, **_: Any) -> torch.Tensor:
        """Multiplies this process's columns. All processes' parts are summed in float32, and rounded once."""
        if x.shape[-1:] == (self.whole_features,):
            x = x[..., self.start : self.start + self.in_features]
        total = super().multiply(x, dtype=torch.float32).detach()
        distributed.all_reduce(total, group=self.group)
        for term in (bias, residual):
            total = total if term is None else total + term
        return total.to(x.dtype)


def _place_in(group: Any) -> tuple[int, int]:
    if not distributed.is_available() or not distributed.is_initialized():
        raise ArgumentError("there is no group of processes; call torch.distributed.init_process_group first")
    if (rank := distributed.get_rank(group)) < 0:
        raise ArgumentError("this process is not in the group")
    return rank, distributed.get_world_size(group)


def _step(weight: Weight, by: str) -> int:
    """Returns the least distance between two places where a weight can be cut."""
    format = weight.declared.parts
    shared = [axis.per for part in format.laid_out if (axis := part.along(_DIMS[by]))] if format else []
    if by == "columns":
        if format and format.column_order:
            return weight.columns
        return math.lcm(formats.storage_of(weight.format).block, *shared)
    return math.lcm(format.rows, formats.period_of(weight.format), *shared) if format else 1


def _spans(weight: Weight, by: str, parts: int, multiple: int) -> list[range]:
    check_choice("way to cut", by, _DIMS)
    if not isinstance(weight, Weight):
        raise ArgumentError(f"split takes a Weight, not {type(weight).__name__}")
    for name, count in {"parts": parts, "multiple": multiple}.items():
        if type(count) is not int or count < 1:
            raise ArgumentError(f"{name} must be a positive integer, not {count!r}")
    size, step = getattr(weight, by), math.lcm(_step(weight, by), multiple)
    if (steps := -(-size // step)) < parts:
        raise ArgumentError(f"{weight.extra_repr()} can be cut only every {step} {by}, so not into {parts} parts")
    cuts = [min(-(-steps * index // parts) * step, size) for index in range(parts + 1)]
    return [range(*ends) for ends in itertools.pairwise(cuts)]


def _piece(weight: Weight, by: str, span: range) -> Weight:
    dim, format = _DIMS[by], weight.declared.parts
    if format is None:
        axis, block = (0, 1) if by == "rows" else (1, formats.storage_of(weight.format).block)
        entries = weight.data.shape[axis] * block // getattr(weight, by)
        return Weight(_narrowed(weight.data, axis, span, block, entries), weight.format)
    # Each keeps all of a side table, which is small, so that the indices into it still hold.
    data, shape = dict(weight.data), (len(span), weight.columns) if by == "rows" else (weight.rows, len(span))
    for part, laid_out in zip(format.parts, format.laid_out, strict=True):
        if along := laid_out.along(dim):
            whole = data[part.name].view(laid_out.shape(weight.rows, weight.columns))
            piece = _narrowed(whole, laid_out.axes.index(along), span, along.per, along.entries)
            data[part.name] = piece.view(part.shape(*shape))
    return Weight(data, weight.format)


def _narrowed(tensor: torch.Tensor, axis: int, span: range, per: int, entries: int) -> torch.Tensor:
    """Copies a span, so that the whole can be freed. The axis has `entries` for every `per` elements."""
    start, stop = span.start // per * entries, -(-span.stop // per) * entries
    return tensor.narrow(axis, start, stop - start).clone(memory_format=torch.contiguous_format)
