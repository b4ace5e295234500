"""A launch's ops on a few consecutive elements of one row: a whole map launch, or the epilogue of a matmul."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from wavesmith.formats.unpack.bit_patterns import consecutive_pattern_unpack
from wavesmith.ir.graph.definition import Trait
from wavesmith.ir.graph.module import Launch, Node, Tensor, TensorType
from wavesmith.ir.graph.ops.store import StoreOp
from wavesmith.ir.graph.sharing import extent
from wavesmith.ir.graph.types import Shape
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import F32, I32, I64, Value
from wavesmith.lowering.to_lane import numbers, subnormals
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel
from wavesmith.lowering.to_lane.maps import blocks
from wavesmith.lowering.to_lane.maps.block_parts import read_blocks, write_blocks
from wavesmith.lowering.to_lane.maps.blocks import Blocks
from wavesmith.lowering.to_lane.maps.lds_blocks import LdsBlock
from wavesmith.lowering.to_lane.maps.ops import elements
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.bit_patterns import pattern_words
from wavesmith.lowering.to_lane.unpack.parts import PartRow, PartRows
from wavesmith.lowering.to_lane.unpack.rows import BlockRow, Row
from wavesmith.lowering.to_lane.unpack.weights import declared_values
from wavesmith.planning.checks import stage_layout

Computed = Callable[[Tensor], Sequence[Value]]


class Elementwise:
    """The ops of a launch that a lane computes element by element. It holds floats of any type as f32."""

    def __init__(self, kernel: Kernel, launch: Launch, buffers: Mapping[Tensor, Buffer], only: Node | None = None):
        """If `only` is given, a matmul or a sum over its results, this takes just the ops that have its shape."""
        self.kernel, self.buffers = kernel, buffers
        nodes = [node for node in launch.nodes if only is None or node.type.shape in ((), only.type.shape)]
        prologue = launch.prologue
        nodes = [node for node in nodes if node not in prologue and not node.has(Trait.BY_PRODUCT)]
        self.sums = [node.result for node in nodes if node.is_contraction or node == only]
        self.nodes = [(node, node.operands) for node in nodes if node.result not in self.sums]
        self.definitions = {node: node.definition for node, _ in self.nodes}
        self.stores = [node for node in nodes if node.kind == "store"]
        pairs = zip(launch.yielded, launch.outputs, strict=True)
        self.outputs = [(inner, output) for inner, output in pairs if inner.producer in nodes]
        self.types = {tensor: tensor.type for tensor in (*launch.inputs, *(node.result for node in nodes))}
        self.shape = extent(nodes)
        self.statistics: dict[Tensor, Sequence[Value]] = {}
        """What each op that reduces has found out about the row, such as its maximum."""
        self.held: dict[Tensor, Sequence[Value]] = {}
        """The whole rows that every lane has."""
        self._short = {node.result for node, _ in self.nodes if node.type.shape[-1:] not in ((), self.shape[-1:])}

    def compute(self, row: Value, column: Value, width: int, sums: Sequence[Sequence[Value]] = ()) -> Computed:
        """Computes and stores `width` elements from `column`, a multiple of that, given the matmuls' `sums` there."""
        here = Elements(self, self.kernel.lane, row, column, width, dict(zip(self.sums, sums, strict=True)), {})
        for node, operands in self.nodes:
            if node.result not in self.held:
                with node.location:
                    here.compute(node, operands)
        for inner, output in self.outputs:
            if not self.is_held(inner):
                with inner.location:
                    here.store(inner, output)
        for node in self.stores:
            with node.location:
                here.store_in_cache(node)
        return here.values

    def values(self, tensor: Tensor, row: Value, column: Value, width: int) -> Sequence[Value]:
        """Computes only what one tensor needs."""
        here, needed = Elements(self, self.kernel.lane, row, column, width, {}, {}), {tensor}
        for node, operands in reversed(self.nodes):
            if node.result in needed - self.held.keys():
                needed.update(operands)
        for node, operands in self.nodes:
            if node.result in needed - self.held.keys():
                with node.location:
                    here.compute(node, operands)
        return here.values(tensor)

    def read_inputs(self, row: Value, column: Value, width: int) -> None:
        """Emits the loads of `compute` early. A later `compute` reuses them."""
        made = {*self.sums, *(node.result for node, _ in self.nodes)}
        for node, operands in (each for each in self.nodes if not each[0].has(Trait.READS_MEMORY)):
            with node.location:
                for operand in (each for each in operands if each not in made):
                    self.values(operand, row, column, width)

    def is_held(self, tensor: Tensor) -> bool:
        """Whether a tensor's rows are shorter than the launch's, so that every lane holds them whole."""
        return tensor in self._short

    def hold(self, tensor: Tensor, row: Value) -> None:
        self.held[tensor] = self.values(tensor, row, self.kernel.lane.constant(0), int(self.types[tensor].shape[-1]))

    def store_held(self, row: Value) -> None:
        lane = self.kernel.lane
        for inner, output in self.outputs:
            if self.is_held(inner):
                Elements(self, lane, row, lane.constant(0), len(self.held[inner]), {}, {}).store(inner, output)


@dataclass(frozen=True)
class Elements:
    """The `width` elements of a row that one lane computes, and the values that it has for them so far."""

    launch: Elementwise
    lane: Lane
    row: Value
    column: Value
    width: int
    floats: dict[Tensor, Sequence[Value]]
    blocks: dict[Tensor, Blocks | LdsBlock]
    patterns: dict[tuple[Tensor, str], Sequence[Value]] = field(default_factory=dict)
    """The words of values that were stored as patterns of a type. Narrowing them again would change a NaN."""

    def compute(self, node: Node, operands: Sequence[Tensor]) -> None:
        result = node.result
        made = elements.emit(node, self.launch.definitions[node], self, result, *operands)
        if isinstance(made, Blocks | LdsBlock):
            self.blocks[result] = made
        else:
            self.floats[result] = made

    def store(self, inner: Tensor, output: Tensor) -> None:
        type = self.launch.types[inner]
        if (layout := stage_layout(inner)) and inner.producer:
            row, (source,) = self.address(output), inner.producer.operands
            if layout.run:
                codes = self.blocks_of(source)
                with codes.in_first_lane() if isinstance(codes, LdsBlock) else contextlib.nullcontext(codes) as own:
                    blocks.stage_codes(own, layout, row, self.column, int(type.shape[-1]))
            elif layout.gain:
                (gain,) = self.launch.statistics[inner]
                blocks.stage_floats([value * gain for value in self.values(source)], layout, row, self.column)
                with self.lane.when(self.column < 1):
                    row.plus(layout.entries_offset(int(type.shape[-1]))).write([subnormals.inverse(gain).bitcast(I32)])
            else:
                blocks.stage_floats(self.values(source), layout, row, self.column)
        elif type.has_tensors:
            write_blocks(self.blocks[inner], self.part_row(output), self.column)
        else:
            self._write(inner, self.address(output))

    def store_in_cache(self, node: Node) -> None:
        kernel, (cache, slots, _) = self.launch.kernel, node.operands
        buffer, slot = self.launch.buffers[cache], self.id(slots)
        axis = StoreOp.of(node).indexed % len(self.launch.shape)
        place, count = kernel.coordinates(self.row, self.launch.shape[:-1]), kernel.size(buffer.leading[axis])
        if StoreOp.of(node).paged:
            place[0], place[-1] = slot // count, slot % count
            exists = place[0] < kernel.size(buffer.leading[0])
        else:
            place[axis], exists = slot, slot < count
        with self.lane.when((slot.named("slot") >= 0) & exists):
            self._write(node.result, kernel.row_at(buffer, place))

    def _write(self, tensor: Tensor, row: Address) -> None:
        type = self.launch.types[tensor]
        if type.format:
            self.blocks[tensor].write(row, self.column)
            return
        words = self.values(tensor) if type.holds_ids else self.narrowed(tensor, type.element)
        row.at(self.column // self.width, size := type.bytes_of(self.width)).write(words, size)

    def narrowed(self, tensor: Tensor, type: str) -> Sequence[Value]:
        return self.patterns.get((tensor, type)) or numbers.narrow(self.lane, self.values(tensor), type)

    def read_patterns(self, result: Tensor, w: Tensor, row: Value, exists: Value | None = None) -> list[Value] | None:
        """Reads this lane's columns of a row as the bit patterns of floats, or returns None if its format has none."""
        kernel, type = self.launch.kernel, self.launch.types[w]
        if not (pattern_unpack := consecutive_pattern_unpack(type.format, self.width, self.lane.target.selector_bits)):
            return None
        rows = PartRows(kernel, self.launch.buffers[w], pattern_unpack.patterns.format, int(type.shape[-1]), row)
        words = [
            exists.select(word, 0) if exists else word for word in pattern_words(rows, pattern_unpack, self.column)
        ]
        self.patterns[result, pattern_unpack.patterns.type] = words
        return numbers.widen(words, pattern_unpack.patterns.type)

    def address(self, tensor: Tensor) -> Address:
        """Returns the address of this lane's row of a tensor in memory."""
        return self._row(tensor, self.row, self.launch.shape[:-1])

    def _row(self, tensor: Tensor, index: Value, among: Shape) -> Address:
        buffer = self.launch.buffers[tensor]
        return self.launch.kernel.row(buffer, index, (*among, 1) if buffer.of_elements else among)

    def part_row(self, tensor: Tensor) -> PartRow:
        """Returns this lane's row of a tensor whose format is made of several."""
        type, buffer = tensor.type, self.launch.buffers[tensor]
        assert type.format is not None
        *matrix, index = self.coordinates()
        rows = PartRows(self.launch.kernel, buffer, type.format, int(type.shape[-1]), index, *matrix)
        return PartRow(rows, self.lane.constant(0), 1, 0)

    def coordinates(self) -> list[Value]:
        """Returns those of this lane's row, along the leading axes."""
        leading = self.launch.shape[:-1]
        return self.launch.kernel.coordinates(self.row, leading)[: len(leading)]

    def row_at(self, tensor: Tensor, coordinates: Sequence[Value]) -> Address:
        """Returns the address of a row by its coordinates. Along an axis of size 1, any coordinate is taken for 0."""
        pairs = zip(coordinates, self.launch.types[tensor].shape[:-1], strict=True)
        own = [self.lane.constant(0) if size == 1 else coordinate for coordinate, size in pairs]
        return self.launch.kernel.row_at(self.launch.buffers[tensor], own)

    def at(self, column: Value, width: int) -> Elements:
        """Returns other columns of the same row, to `load` them. `width` divides `column`."""
        return Elements(self.launch, self.lane, self.row, column, width, {}, {})

    def id(self, ids: Tensor) -> Value:
        """Reads the id of this lane's row from memory, or takes the scalar that stands for all rows."""
        if not self.launch.types[ids].shape:
            return self.values(ids)[0]
        return self.launch.kernel.row(self.launch.buffers[ids], self.row, self.launch.shape[:-1]).read(4)[0]

    def _words(self, type: TensorType, row: Address) -> list[Value]:
        size = type.bytes_of(self.width)
        return row.at(self.column // self.width, size).read(size)

    def blocks_of(self, tensor: Tensor) -> Blocks | LdsBlock:
        type = self.launch.types[tensor]
        assert type.format is not None
        if tensor in self.blocks:
            return self.blocks[tensor]
        if type.has_tensors:
            return read_blocks(self.part_row(tensor), self.column, self.width)
        return Blocks(self.lane, type.format, self.width, self._words(type, self.address(tensor)))

    def values(self, tensor: Tensor) -> Sequence[Value]:
        if tensor in self.floats:
            return self.floats[tensor]
        if held := self.launch.held.get(tensor):
            first = self.column.constant or 0
            return [held[0]] * self.width if len(held) == 1 else held[first : first + self.width]
        if tensor in self.blocks:
            return self.blocks[tensor].decode()
        return self.read(tensor, self.row, self.launch.shape[:-1])

    def read(self, tensor: Tensor, index: Value, among: Shape) -> Sequence[Value]:
        """Reads this lane's columns of a row in memory."""
        kernel, buffer, type = self.launch.kernel, self.launch.buffers[tensor], self.launch.types[tensor]
        if buffer.is_scalar:
            return [kernel.scalar(buffer, I32 if type.holds_ids else F32)] * self.width
        if format := type.format:
            k, zero = int(type.shape[-1]), self.lane.constant(0)
            stored: Row
            if format.tensors and len(type.shape) > 2:
                stored = self.part_row(tensor)
            elif format.tensors:
                (stored,) = PartRows(kernel, buffer, format, k, index).group(zero, 1)
            else:
                stored = BlockRow(kernel.row(buffer, index, among), zero, format.block_bytes)
            return declared_values(self.lane, stored.reader(), format, self.column, self.width, k)
        return self.load(tensor, self._row(tensor, index, among))

    def load(self, tensor: Tensor, row: Address) -> Sequence[Value]:
        """Loads this lane's columns of a row of floats or of i32."""
        type, words = self.launch.types[tensor], self.stored(tensor, row)
        values = [[word] if type.holds_ids else numbers.widen([word], type.element) for word in words]
        if type.shape[-1] == 1:
            return values[0][:1] * self.width
        if len(words) == self.width:
            return [each[0] for each in values]
        return [value for each in values for value in each][: self.width]

    def stored(self, tensor: Tensor, row: Address) -> list[Value]:
        """Loads them as words. Where a row is not dense, each element takes one."""
        type = self.launch.types[tensor]
        size = type.bytes_of(1)
        if type.shape[-1] == 1:
            return row.read(size)
        if step := self._column_step(self.launch.buffers[tensor], size):
            places = (row.plus((self.column + element).to(I64) * step, size) for element in range(self.width))
            return [place.read(size)[0] for place in places]
        return self._words(type, row)

    def _column_step(self, buffer: Buffer, size: int) -> Value | None:
        """Returns the bytes from one element of a row to the next, unless rows are dense."""
        kernel = self.launch.kernel
        if buffer.of_elements:
            return None if (step := kernel.stride(buffer, len(buffer.leading) - 1)).constant == size else step
        return kernel.step(buffer.owner, buffer.view.column) if buffer.view and buffer.view.column else None
