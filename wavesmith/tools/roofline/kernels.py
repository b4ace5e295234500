"""The roofline of a kernel, launch by launch, from its graph."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from mlir import ir

from wavesmith import compiler
from wavesmith.errors import ArgumentError
from wavesmith.formats.builtins import plain
from wavesmith.formats.unpack.plan import UnpackPlan
from wavesmith.ir.graph.module import Function, Graph, Launch, Node, Tensor
from wavesmith.passes.select_unpack import SelectUnpack
from wavesmith.passes.tile_to_lane import TileToLane
from wavesmith.planning import any_size
from wavesmith.planning.attention.view import Attention
from wavesmith.planning.calls import sizes_of
from wavesmith.planning.checks import stage_layout
from wavesmith.planning.recurrence.choice import choose
from wavesmith.planning.recurrence.view import Recurrence
from wavesmith.runtime.manifest import ELEMENT_BYTES
from wavesmith.tools.calls import sample_sizes
from wavesmith.tools.roofline import products, work
from wavesmith.tools.roofline.cards import Card
from wavesmith.tools.roofline.work import Roofline, Work


def planned_variants(module: ir.Module) -> list[Function]:
    """Runs, in place, the passes that a roofline needs and the graph has not had."""
    done = Graph(module).get("ws.passes", list[str]) or []
    if TileToLane.name in done:
        raise ArgumentError("lane IR has no graph to draw a roofline from; give the source, or an earlier dump")
    compiler.run_passes(module, through=SelectUnpack.name)
    return Graph(module).functions


def of_variant(variant: Function, card: Card, sizes: Mapping[str, int] | None = None) -> Roofline:
    """`sizes` are those of the run-time dimensions. Without them, it is for the call that stands for the variant."""
    counter = _Counter(card, (sample_sizes(variant.guards) or {}) | sizes_of(variant) if sizes is None else sizes)
    every_size = {**counter.sizes, **(variant.graph.get("ws.sizes", dict[str, int]) or {})}
    shape = ", ".join(f"{name}={size}" for name, size in every_size.items())
    parts = tuple(counter.launch(launch) for launch in variant.launches)
    first = (*variant.results, *(store.result for store in variant.stores))[0]
    columns = [node.type.shape[-1] for node in map(any_size.matmul_in, variant.launches) if node]
    axes = zip(counter.shape(first), first.type.shape, strict=True)
    tokens = math.prod(n for n, size in axes if isinstance(size, str) and size not in columns)
    return Roofline(f"{variant.kernel} ({shape})" if shape else variant.kernel, card, parts, tokens)


Reads = dict[Tensor, Work]


@dataclass(frozen=True)
class _Counter:
    card: Card
    sizes: Mapping[str, int]

    def launch(self, launch: Launch) -> Work:
        """A launch reads its inputs and writes its outputs whole, but for those that an op's rule counts."""
        total, counted = Work(launch.name), Reads()
        for node in launch.nodes:
            arithmetic, reads = _RULES.get(node.kind, _Counter.elementwise)(self, node)
            total += arithmetic
            counted |= reads
        for tensor in (*launch.inputs, *launch.yielded):
            total += counted[tensor] if tensor in counted else work.streamed(self.bytes(tensor))
        return total

    def shape(self, tensor: Tensor) -> tuple[int, ...]:
        return tuple(map(int, tensor.type.bound(self.sizes).shape)) or (1,)

    def rows(self, tensor: Tensor) -> int:
        return math.prod(self.shape(tensor)[:-1])

    def bytes(self, tensor: Tensor) -> int:
        format, rows, k = tensor.type.format, self.rows(tensor), self.shape(tensor)[-1]
        if layout := stage_layout(tensor):
            return rows * layout.row_bytes(k)
        if format is None:
            return rows * k * ELEMENT_BYTES[tensor.type.element]
        if format.tensors:
            return sum(math.prod(part.shape(rows, k)) * part.entry.size for part in format.parts)
        return rows * (k // format.block) * format.block_bytes

    def read_rows(self, tensor: Tensor, rows: float) -> Work:
        if tensor.type.format and tensor.type.format.tensors:
            return work.streamed(self.bytes(tensor) * rows / self.rows(tensor))
        return work.rows_read(self.card, rows, self.bytes(tensor) // self.rows(tensor))

    def product(self, node: Node, rows: float, tokens: float) -> tuple[Work, Reads]:
        """`rows` of the weights are read, and each meets `tokens` tokens."""
        w = node.operands[1]
        assert node.launch
        plan = node.launch.require("unpack", UnpackPlan)
        method = products.planned(w.type.format or plain(w.type.element), plan, self.card.chip)
        return method.work(rows * self.shape(w)[-1], tokens), {w: self.read_rows(w, rows)}

    def matmul(self, node: Node) -> tuple[Work, Reads]:
        return self.product(node, self.rows(node.operands[1]), self.rows(node.result))

    def batched_matmul(self, node: Node) -> tuple[Work, Reads]:
        rows, n = self.rows(node.operands[1]), self.shape(node.result)[-1]
        return self.product(node, rows, self.rows(node.result) * n / rows)

    def any_size_matmul(self, node: Node) -> tuple[Work, Reads]:
        terms = math.prod(self.shape(node.result)) * self.shape(node.operands[1])[-1]
        return Work("", operations=2 * terms, vector_instructions=terms), {}

    def grouped_matmul(self, node: Node) -> tuple[Work, Reads]:
        (experts, n, _), (*_, chosen) = self.shape(node.operands[1]), self.shape(node.operands[2])
        touched = work.experts_touched(experts, chosen, self.rows(node.operands[2]))
        return self.product(node, touched * n, self.rows(node.result) / touched)

    def attention(self, node: Node) -> tuple[Work, Reads]:
        """Sequences are as long as their tensors allow, packed ones are of one length, and a mask is a causal one."""
        assert node.launch
        attention = Attention(node.launch, self.card.chip)
        given, options = attention.given, attention.options
        (sequences, heads, queries, size), (_, groups, keys, _) = self.shape(given.q), self.shape(given.k)
        if given.q_ends:
            sequences = self.shape(given.q_ends)[0]
            queries = math.ceil(queries / sequences)
        if given.kv_ends:
            keys = math.ceil(keys / sequences)
        if given.block_table:
            keys *= self.shape(given.block_table)[1]
        causal = options.causal or attention.is_triangular
        pairs, seen = work.keys_seen(queries, keys, causal=causal, window=options.window, chunk=options.chunk)
        if given.indices:
            chosen = queries * self.shape(given.indices)[2]
            pairs, seen = min(pairs, chosen), min(seen, chosen)
        share = sequences * groups * seen / self.rows(given.k)
        # A latent V is among the bytes of K.
        reads = {given.v: work.streamed(self.bytes(given.v) * min(share, 1) * (not attention.is_latent))}
        reads[given.k] = work.streamed(self.bytes(given.k) * min(share, 1))
        scores = sequences * heads * pairs
        return work.attention_arithmetic(scores, size, attention.value_size, attention.operand), reads

    def by_product(self, node: Node) -> tuple[Work, Reads]:
        return Work(""), {}

    def gather(self, node: Node) -> tuple[Work, Reads]:
        table = node.operands[0]
        rows = min(self.rows(node.result), self.rows(table))
        return self.elementwise(node)[0], {table: self.read_rows(table, rows)}

    def store(self, node: Node) -> tuple[Work, Reads]:
        """Its result is the rows that it writes, which are all of the cache that it touches."""
        return Work(""), {node.operands[0]: work.streamed(self.bytes(node.result)), node.result: Work("")}

    def causal_conv(self, node: Node) -> tuple[Work, Reads]:
        return self._stateful(node, self.shape(node.operands[1])[1])

    def linear_attention(self, node: Node) -> tuple[Work, Reads]:
        """Each token passes over the state to add to it, to read it, and for each gate. In chunks, MMAs do that."""
        passes = 2 + len(node.named_operands.keys() & {"log_decay", "beta"})
        assert node.launch
        q = node.operands[0]
        recurrent, reads = self._stateful(node, passes * self.shape(q)[-1])
        if not choose(Recurrence(node.launch, self.card.chip)).matrix:
            return recurrent, reads
        terms = (2 + ("beta" in node.named_operands)) * self.shape(q)[-1] * math.prod(self.shape(node.result))
        return Work("", 0, 0, 2 * terms, q.type.element), reads

    def _stateful(self, node: Node, per_result: int) -> tuple[Work, Reads]:
        """The state of each sequence is read and written."""
        state, sequences = node.named_operands["state"], self.shape(node.named_operands.get("ends", node.result))[0]
        moved = work.streamed(2 * self.bytes(state) * sequences / self.shape(state)[0])
        return Work("", vector_instructions=per_result * math.prod(self.shape(node.result))), {state: moved}

    def elementwise(self, node: Node) -> tuple[Work, Reads]:
        """Any other op takes at least an instruction for each element of its largest tensor."""
        tensors = [node.result] if node.kind == "gather" else [node.result, *node.operands]
        return Work("", vector_instructions=max(math.prod(self.shape(tensor)) for tensor in tensors)), {}


_RULES: Mapping[str, Callable[[_Counter, Node], tuple[Work, Reads]]] = {
    "matmul": _Counter.matmul,
    "batched_matmul": _Counter.batched_matmul,
    "any_size_matmul": _Counter.any_size_matmul,
    "grouped_matmul": _Counter.grouped_matmul,
    "attention": _Counter.attention,
    "log_sum_exp": _Counter.by_product,
    "causal_conv": _Counter.causal_conv,
    "linear_attention": _Counter.linear_attention,
    "gather": _Counter.gather,
    "store": _Counter.store,
}
