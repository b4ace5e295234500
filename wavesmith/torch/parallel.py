"""Tensor parallelism: a quantized matrix cut among the processes of a group, with no value changed."""

from __future__ import annotations

import itertools
import math
from typing import Any, NamedTuple

import torch
from torch import distributed

from wavesmith.errors import ArgumentError
from wavesmith.runtime.module import check_choice
from wavesmith.runtime.parts import COLUMNS, ROWS
from wavesmith.torch import formats, stacks
from wavesmith.torch.modules import Linear
from wavesmith.torch.weights import Weight

_DIMS = {"rows": ROWS, "columns": COLUMNS}


class Cut(NamedTuple):
    """The processes that share a model, and whether each takes some "experts" of a stack or some "rows" of all."""

    group: Any
    experts_by: str


class Share(NamedTuple):
    """What one process holds of a stack of experts: the id of its first, and the group that adds up the results."""

    first: int
    group: Any


def cut_of(group: Any, experts_by: str) -> Cut | None:
    check_choice("way to cut experts", experts_by, ("experts", "rows"))
    return None if group is None else Cut(group, experts_by)


def split(weight: Weight, by: str, parts: int, *, multiple: int = 1) -> list[Weight]:
    """Cuts copies of its "rows", "columns" or "experts", as evenly as its blocks and `multiple` allow."""
    return [_piece(weight, by, span) for span in _spans(weight, by, parts, multiple)]


def shard(linear: Linear, by: str, group: Any = None, *, multiple: int = 1, gather: bool = True) -> Linear:
    """Returns this process's share of a Linear, which gives the whole result as the Linear does.

    Cut by rows, and unless `gather`, it gives only its own outputs and sends nothing. Cut by columns, it takes the
    whole input or only its own share.
    """
    if type(linear) is not Linear:
        raise ArgumentError(f"shard takes a whole wavesmith.torch.Linear, not a {type(linear).__name__}")
    check_choice("way to cut", by, _DIMS)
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
    has_mlp = not hasattr(layer.mlp, "experts")
    names += [f"{prefix}.mlp.{each}_proj" for each in ("gate", "up", "down") if has_mlp]
    if missing := [name for name in names if name not in linears]:
        raise ArgumentError(f"{missing[0]} is not quantized, so its layer cannot be cut")
    queries, keys = (count // size * attention.head_dim for count in (heads, groups))
    cuts = [("rows", queries), ("rows", keys), ("rows", keys), ("columns", queries)]
    if has_mlp:
        gate, up, down = (linears[name].weight for name in names[-3:])
        units = math.lcm(_step(gate, "rows"), _step(up, "rows"), _step(down, "columns"))
        cuts += [("rows", units), ("rows", units), ("columns", units)]
    for name, (by, multiple) in zip(names, cuts, strict=True):
        if multiple % (step := _step(linears[name].weight, by)):
            raise ArgumentError(f"{name} would be cut every {multiple} {by}, inside its format's blocks of {step}")
        linears[name] = shard(linears[name], by, group, multiple=multiple, gather=False)


def shard_experts(name: str, experts: Any, cut: Cut) -> None:
    """Leaves a module its share of the experts: whole ones (expert parallelism), or some hidden units of each."""
    (rank, size), (first_name, _) = _place_in(cut.group), stacks.stack_names(experts)
    first, down = getattr(experts, first_name), experts.down_proj
    if torch.is_tensor(first) or torch.is_tensor(down):
        raise ArgumentError(f"only one stack of {name} is quantized, so it cannot be cut")
    halves = [first.gate, first.up] if isinstance(first, stacks.GateAndUp) else [first]
    biases = {key: getattr(experts, key, None) for key in (f"{first_name}_bias", "down_proj_bias")}
    first_bias, down_bias = biases.values()
    if cut.experts_by == "experts":
        own = _spans(down, "experts", size, 1)[rank]
        halves, down = [_piece(each, "experts", own) for each in halves], _piece(down, "experts", own)
        kept = [None if bias is None else bias[own.start : own.stop] for bias in biases.values()]
    else:
        units, step = down.columns, math.lcm(*(_step(each, "rows") for each in halves))
        own = _spans(down, "columns", size, step)[rank]
        if first.shape[1] == units:
            spans = [own]
        elif getattr(experts, "is_concatenated", True):
            spans = [own, range(units + own.start, units + own.stop)]
        else:
            spans = [range(2 * own.start, 2 * own.stop)]
        if len(halves) == 1 and any(span.start % step for span in spans):
            raise ArgumentError(f"the gate of {name} ends inside its format's blocks of {step} rows")
        halves = [_piece(each, "rows", span) for each in halves for span in (spans if len(halves) == 1 else [own])]
        down = _piece(down, "columns", own)
        rows = [row for span in spans for row in span]
        # The sum over the processes must have the second bias once.
        kept = [None if first_bias is None else first_bias[:, rows], down_bias if rank == 0 else None]
    setattr(experts, first_name, stacks.GateAndUp(*halves) if len(halves) == 2 else halves[0])
    experts.down_proj, experts.share = down, Share(own.start if cut.experts_by == "experts" else 0, cut.group)
    for (key, whole), bias in zip(biases.items(), kept, strict=True):
        if whole is not None:
            setattr(experts, key, None if bias is None else torch.nn.Parameter(bias.clone(), requires_grad=False))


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
    if by == "experts":
        return 1
    format = weight.declared.parts
    shared = [axis.per for part in format.laid_out if (axis := part.along(_DIMS[by]))] if format else []
    if by == "columns":
        if format and format.column_order:
            return weight.columns
        return math.lcm(formats.storage_of(weight.format).block, *shared)
    return math.lcm(format.rows, formats.period_of(weight.format), *shared) if format else 1


def _spans(weight: Weight, by: str, parts: int, multiple: int) -> list[range]:
    check_choice("way to cut", by, [*_DIMS, "experts"])
    if not isinstance(weight, Weight):
        raise ArgumentError(f"split takes a Weight, not {type(weight).__name__}")
    if by == "experts" and weight.experts is None:
        raise ArgumentError(f"{weight.extra_repr()} is no stack of experts")
    for name, count in {"parts": parts, "multiple": multiple}.items():
        if type(count) is not int or count < 1:
            raise ArgumentError(f"{name} must be a positive integer, not {count!r}")
    size, step = getattr(weight, by), math.lcm(_step(weight, by), multiple)
    if (steps := -(-size // step)) < parts:
        raise ArgumentError(f"{weight.extra_repr()} can be cut only every {step} {by}, so not into {parts} parts")
    cuts = [min(-(-steps * index // parts) * step, size) for index in range(parts + 1)]
    return [range(*ends) for ends in itertools.pairwise(cuts)]


def _piece(weight: Weight, by: str, span: range) -> Weight:
    if by == "experts":
        return Weight.stack(weight.unstack()[span.start : span.stop])
    if weight.experts is not None:
        return Weight.stack([_piece(each, by, span) for each in weight.unstack()])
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
