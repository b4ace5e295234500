"""Writes one kernel, statement by statement. Shapes are the language's here, outermost axis first."""

from __future__ import annotations

import math
import re
from collections import Counter
from dataclasses import dataclass, field, replace

from wavesmith.errors import CompileError
from wavesmith.ggml.memory import Memory
from wavesmith.ggml.runs import AXES, ELEMENT_BYTES, Run, Tensor
from wavesmith.ggml.sizes import Shape, Size, Sizes

_WORD = re.compile(r"[A-Za-z_]\w*")


@dataclass(frozen=True)
class Value:
    name: str
    type: str
    shape: Shape
    origin: Value | None = None
    """What it is a reshape of."""

    def __str__(self) -> str:
        return self.name


@dataclass
class Writer:
    run: Run
    sizes: Sizes
    parameters: dict[str, Memory] = field(default_factory=dict)
    results: list[tuple[Value, Memory]] = field(default_factory=list)
    declarations: dict[str, None] = field(default_factory=dict)
    """What goes before the kernel."""
    _values: dict[Tensor, Value] = field(default_factory=dict)
    _statements: dict[str, tuple[str, ...]] = field(default_factory=dict)
    _counts: Counter[str] = field(default_factory=Counter)

    def shape(self, tensor: Tensor, rank: int | None = None, *, has_open_rows: bool = False) -> Shape:
        """Rows, weights and sizes of 1 are fixed. Without a rank, leading sizes of 1 are left out, down to a matrix."""
        names = [tensor.size_name(axis) for axis in range(AXES)]
        for axis, name in enumerate(names):
            if tensor.sizes[axis] == 1 or tensor.is_weight or (axis == 0 and not has_open_rows):
                self.sizes.fix(name)
        kept = max(rank or 2, tensor.rank)
        return (1,) * (kept - AXES) + tuple(map(self.sizes.of, reversed(names[:kept])))

    def memory(self, tensor: Tensor, rank: int | None = None, *, has_open_rows: bool = False) -> Memory:
        if tensor.op != "INPUT" and not tensor.is_output:
            raise CompileError(f"the result of {tensor.op} would have to be in memory")
        shape = self.shape(tensor, rank, has_open_rows=has_open_rows)
        strides = tuple(tensor.stride_name(min(axis, AXES - 1)) for axis in reversed(range(len(shape))))
        # An i64 that indexes rows is read by its low half.
        type = "i32" if tensor.type == "i64" else tensor.type
        return Memory(tensor, type, shape, strides, is_plain=tensor.is_plain and type == tensor.type)

    def read(self, memory: Memory) -> Value:
        declared = memory.as_declared()
        name = next((name for name, each in self.parameters.items() if each == declared), None)
        if name is None:
            name = self._name("w" if memory.tensor.is_weight else "ids" if memory.type == "i32" else "x")
            self.parameters[name] = declared
        if memory.is_plain:
            return Value(name, memory.type, memory.shape)
        return self.let("strided", f"{name}[..., 0]", memory.shape, memory.type)

    def write(self, memory: Memory, value: Value) -> None:
        declared = memory.as_declared()
        self.results.append((self.reshape(self.converted(value, memory.type), declared.shape), declared))

    def value(self, tensor: Tensor, rank: int | None = None, *, has_open_rows: bool = False) -> Value:
        if tensor.op == "INPUT":
            return self.read(self.memory(tensor, rank, has_open_rows=has_open_rows))
        value = self._values[tensor]
        return self.reshape(value, self.shape(tensor, rank, has_open_rows=has_open_rows)) if rank else value

    def floats(self, tensor: Tensor, rank: int | None = None) -> Value:
        return self.decoded(self.value(tensor, rank))

    def define(self, tensor: Tensor, value: Value) -> None:
        """Gives a node its value, which may have more leading sizes of 1, and writes it if it is an output."""
        self.match(self.shape(tensor, len(value.shape), has_open_rows=True), value.shape)
        self._values[tensor] = value = self.converted(value, tensor.type)
        if tensor.is_output:
            self.write(self.memory(tensor, len(value.shape), has_open_rows=True), value)

    def let(self, hint: str, text: str, shape: Shape, type: str = "f32") -> Value:
        """Names a value. The same text gives the same name."""
        return Value(self.several(text, hint)[0], type, shape)

    def several(self, text: str, *hints: str) -> tuple[str, ...]:
        if text not in self._statements:
            self._statements[text] = tuple(map(self._name, hints))
        return self._statements[text]

    def do(self, text: str) -> None:
        """Adds a statement that changes an argument."""
        self.several(text)

    def match(self, a: Shape, b: Shape) -> None:
        if len(a) != len(b) or not all(self.sizes.unite(*pair) for pair in zip(a, b, strict=True)):
            raise CompileError(f"the shapes {self._now(a)} and {self._now(b)} should be the same")

    def reshape(self, value: Value, shape: Shape) -> Value:
        """The outer sizes that both shapes have stay open, and all others are fixed."""
        origin = value.origin or value
        for known in (origin, value):
            if self._now(known.shape) == self._now(shape):
                self.match(known.shape, shape)
                return known
        before, after = ([size for size in each if size != 1] for each in (origin.shape, shape))
        while before and after and self.sizes.peek(before[0]) == self.sizes.peek(after[0]):
            self.sizes.unite(before.pop(0), after.pop(0))
        for size in (*before, *after):
            self.sizes.fix(size)
        return replace(self.let("shaped", f"reshape({origin}, {listed(shape)})", shape, value.type), origin=origin)

    def repeated(self, value: Value, shape: Shape, *, may_broadcast: bool = False) -> Value:
        """Tiles a value as ggml does, until it has a shape, or with `may_broadcast` until it broadcasts to that."""
        own = (1,) * (len(shape) - len(value.shape)) + value.shape
        shape = (1,) * (len(own) - len(shape)) + shape
        for axis, (size, wanted) in enumerate(zip(own, shape, strict=True)):
            if (size == 1 and (may_broadcast or wanted == 1)) or (size != 1 and self.sizes.unite(size, wanted)):
                continue
            times = wanted if size == 1 else self.sizes.fix(wanted) // self.sizes.fix(size)
            outer, inner = own[:axis], own[axis + (size == 1) :]
            each = self.reshape(value, (*outer, 1, *inner))
            always = f"arange({times})[:{', None' * len(inner)}] >= 0"
            type = "i32" if value.type == "i32" else "f32"
            tiled = self.let("tiled", f"where({always}, {each}, 0)", (*outer, times, *inner), type)
            value = self.reshape(tiled, own := (*outer, wanted, *own[axis + 1 :]))
        return value

    def decoded(self, value: Value) -> Value:
        return value if value.type in ELEMENT_BYTES else self.let("values", f"dequantize({value})", value.shape)

    def converted(self, value: Value, type: str) -> Value:
        if value.type == type:
            return value
        if type in ELEMENT_BYTES:
            value = self.decoded(value)
            return value if value.type == type else self.let("as_" + type, f"{type}({value})", value.shape, type)
        return self.let("blocks", f"quantize({self.decoded(value)}, {type})", value.shape, type)

    def text(self, name: str) -> str:
        """Returns the kernel, without the statements that nothing uses."""
        returned = ", ".join(value.name for value, _ in self.results)
        lines, used = [f"  return {returned}"] * bool(returned), set(_WORD.findall(returned))
        for text, names in reversed(self._statements.items()):
            if not names or used.intersection(names):
                lines.insert(0, f"  {', '.join(names)} = {text}" if names else f"  {text}")
                used.update(_WORD.findall(text))
        parameters = "".join(f"  {name}: {each.type}{listed(each.shape)},\n" for name, each in self.parameters.items())
        types = [f"{each.type}{listed(each.shape)}" for _, each in self.results]
        arrow = f" -> {types[0]}" if len(types) == 1 else f" -> ({', '.join(types)})" if types else ""
        return "\n".join([*self.declarations, f"kernel {name}(\n{parameters}){arrow} {{", *lines, "}\n"])

    def _name(self, hint: str) -> str:
        self._counts[hint] += 1
        return f"{hint}_{self._counts[hint]}"

    def _now(self, shape: Shape) -> list[int]:
        return [self.sizes.peek(size) for size in shape]


def listed(shape: tuple[Size, ...]) -> str:
    return f"[{', '.join(map(str, shape))}]"


def number(value: float) -> str:
    text = "(inf - inf)" if math.isnan(value) else f"{value:.9g}"
    return f"({text})" if text.startswith("-") else text
