"""Checks a format declaration."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from dataclasses import replace
from weakref import WeakValueDictionary

from lark import Token

from wavesmith.errors import CompileError, suggestion
from wavesmith.formats.expr import SCALARS, Expr, Field, Load, Reduce, Scalar, Side, Table, walk
from wavesmith.formats.format import INDEX, Encoding, Format, Setting
from wavesmith.formats.parser.expressions import MAX_COUNT, ExpressionChecker, Inputs, Let, Meaning
from wavesmith.formats.parser.parameters import Parameters
from wavesmith.formats.parser.source import Source
from wavesmith.formats.parser.syntax import MAX_NAME, Syntax, as_f32, parse_source, whole_number, words_of
from wavesmith.formats.parser.tensors import MAX_PERIOD, ROW, TensorChecker
from wavesmith.formats.ranges import MAX_STEPS, Proof, TooMuchWorkError, UnsafeError
from wavesmith.runtime.parts import Part, PartsFormat, order_part
from wavesmith.runtime.spellings import instance_name

MAX_BLOCK = 4096
MAX_BLOCK_BYTES = 16_384
MAX_ITEMS = 256
# A format is met in its source, and again in the IR.
_CHECKED: WeakValueDictionary[str, Format] = WeakValueDictionary()
_TENSOR_EXAMPLE = "a tensor's shape names N and K, as in: packed: u8[N, K / 2]"


@functools.lru_cache(maxsize=256)
def parse_format(declaration: str, name: str = "<format>", *, is_proven: bool = False) -> Format:
    """Parses a text that declares one format and nothing else. `name` is what errors call the text.

    Proving its indices, shifts and divisors safe takes most of the time, and is left out if that `is_proven`.
    """
    source = Source.of(declaration, name)
    items = parse_source(source).children
    if len(items) != 1 or items[0].data != "format":
        raise CompileError(f"{name}: error: expected the declaration of one format and nothing else")
    return check_format(source, items[0], is_proven=is_proven)


def check_format(source: Source, node: Syntax, *, is_proven: bool = False) -> Format:
    """Checks a declaration, with its parameters at their defaults."""
    name, defaults, *items = node.children
    head = f"{name}({words_of(source, defaults)})" if defaults else name
    declaration = f"format {head} {_one_line(source, items)}"
    if (format := _CHECKED.get(declaration)) is None:
        format = _CHECKED[declaration] = _FormatChecker(source, node, is_proven, {}).check(declaration)
    return format


@functools.lru_cache(maxsize=256)
def with_parameters(
    declaration: str, given: tuple[tuple[str, Setting], ...], name: str | None = None, *, is_proven: bool = False
) -> Format:
    """Checks a declaration with other values for its parameters. Unless it is given a `name`, they make its name.

    The result's own declaration has those values as its defaults, and only the items that they keep.
    """
    source = Source.of(declaration, "<format>")
    (node,) = parse_source(source).children
    checker = _FormatChecker(source, node, is_proven, dict(given))
    if not name and not checker.parameters.changed:
        return check_format(source, node, is_proven=is_proven)
    checker.name = checker.name.update(value=name or instance_name(checker.name, checker.parameters.changed))
    if len(checker.name) > MAX_NAME:
        raise checker.error(checker.name, f"its name, {checker.name}, would have over {MAX_NAME} characters")
    values = ", ".join(f"{key} = {value}" for key, value in checker.parameters.values.items())
    own = f"format {checker.name}({values}) {_one_line(source, checker.items)}"
    return _CHECKED.get(own) or _CHECKED.setdefault(own, checker.check(own))


def _one_line(source: Source, items: list[Syntax]) -> str:
    def words(item: Syntax) -> str:
        if item.data == "condition":
            test, *arms = filter(None, item.children)
            return f"if {words_of(source, test)} " + " else ".join(_one_line(source, arm.children) for arm in arms)
        return f"encode {_one_line(source, item.children)}" if item.data == "encode" else words_of(source, item)

    return "{ " + "; ".join(map(words, items)) + " }"


class _FormatChecker:
    def __init__(self, source: Source, node: Syntax, is_proven: bool, given: Mapping[str, Setting]) -> None:
        self.source, self.is_proven = source, is_proven
        self.name: Token = node.children[0]
        self.expressions = ExpressionChecker(source)
        self.error = self.expressions.error
        self.parameters = Parameters(self.expressions, node.children[1], given)
        self.items = list(self.parameters.kept(node.children[2:]))
        self.scope: dict[str, Meaning] = dict(self.parameters.scope)
        *rows, columns = filter(None, self._required("block", "block 32").children)
        self.rows = self.expressions.count(rows[0], self.scope, "the block's rows", MAX_PERIOD) if rows else 1
        self.block = self.expressions.count(columns, self.scope, "the block's size", MAX_BLOCK // self.rows)
        self.tensors = TensorChecker(self.expressions, self.scope, self.block, self.rows)
        self.parts: dict[str, Part] = {}

    def check(self, declaration: str) -> Format:
        block, value_node = self.block, self._required("value", "value(i) = ...")
        gguf_node, encode_node = self._optional("gguf_type"), self._optional("encode")
        gguf_type = whole_number(self.source, gguf_node.children[0], "a type id", 0, 2**32 - 1) if gguf_node else None

        self._declare_lets(self.items, self.scope)
        for item in self.items:
            if item.data == "table":
                self._declare(item.children[0], self._table(item), self.scope)
        fields = self._fields()
        tensors, row, side = self._tensors(), self._row(fields), self._side()
        self._check_lets(self.items, self.scope)

        proof = Proof(block)
        value = self._value(value_node, block, proof)
        if side and encode_node:
            raise self.error(encode_node, "a format with a side table has no encode clause; its encoder is derived")
        encode, order = self._encode(encode_node, fields, proof) if encode_node else None, self._order(proof)
        format = Format(str(self.name), declaration, block, fields, value, encode, parameters=self.parameters.values)
        if row is None or tensors is None:
            return replace(format, gguf_type=gguf_type)
        period = self.tensors.period(row, [value, order or value, *(encoding.value for encoding in encode or ())])
        format = replace(format, fields=(*fields, row), tensors=tensors, period=period)
        return self._with_escape(format, tensors, side, order) if side else format

    def _side(self) -> Side | None:
        if (node := self._optional("side")) is None:
            return None
        if not self.parts:
            raise self.error(node, "only a format made of several tensors can have a side table", _TENSOR_EXAMPLE)
        if self._optional("columns"):
            raise self.error(node, "a format with a side table cannot order its columns")
        name, type_name, width, offsets = node.children
        side = Side(str(name), self._scalar(type_name), self.expressions.count(width, self.scope, "a row's length"), 0)
        self._declare(name, side, self.scope)
        if offsets in self.scope:
            raise self.error(offsets, f"'{offsets}' is declared twice in format '{self.name}'")
        return side

    def _order(self, proof: Proof) -> Expr | None:
        if (node := self._optional("order")) is None:
            return None
        if not self._optional("side"):
            raise self.error(node, "an order numbers the rows of a side table, and this format has none")
        index, body = node.children
        order = self.expressions.integer(body, {**self.scope, str(index): INDEX}, "the order of escapes")
        self._prove(proof, order, body, index, self.block)
        return order

    def _with_escape(self, format: Format, tensors: PartsFormat, side: Side, order: Expr | None) -> Format:
        # These import NumPy.
        from wavesmith.formats.parser.escapes import EscapeChecker
        from wavesmith.formats.unpack.traces import Elements

        node = self._required("side", "")
        if format.period != self.rows:
            message = f"with a side table, a format must repeat with its blocks, not every {format.period} rows"
            raise self.error(node, message, f"write: block {format.period} by {self.block}")
        own = [field for field in format.fields if tensors.block_bytes(field.name)]
        checker = EscapeChecker(self.expressions, Elements(self.block, self.rows, format.row), own)
        escape, table = checker.check(side, node.children[3], format.value, order)
        return replace(format, tensors=replace(tensors, side=table), escape=escape)

    def _scalar(self, type_name: Token) -> Scalar:
        if isinstance(own := self.scope.get(type_name), Scalar):
            return own
        if (scalar := SCALARS.get(type_name.lower())) is None:
            message = f"unknown field type '{type_name}'{suggestion(type_name, SCALARS)}"
            raise self.error(type_name, message, f"the types are {' '.join(SCALARS)}")
        return scalar

    def _optional(self, kind: str) -> Syntax | None:
        found = [item for item in self.items if item.data == kind]
        if len(found) > 1:
            raise self.error(found[1], f"format '{self.name}' has a second '{kind}'")
        return found[0] if found else None

    def _required(self, kind: str, example: str) -> Syntax:
        if (found := self._optional(kind)) is None:
            raise self.error(self.name, f"format '{self.name}' has no '{kind}'", f"add a line such as: {example}")
        return found

    def _declare(self, name: Token, meaning: Field | Table | Let, scope: dict[str, Meaning]) -> None:
        if name in scope:
            raise self.error(name, f"'{name}' is declared twice in format '{self.name}'")
        if len(scope) >= MAX_ITEMS:
            raise self.error(name, f"a format may declare at most {MAX_ITEMS} names")
        scope[str(name)] = meaning

    def _declare_lets(self, items: list[Syntax], scope: dict[str, Meaning]) -> None:
        for name, names, body in (item.children for item in items if item.data == "let"):
            parameters = tuple(names.children) if names else ()
            if len(set(parameters)) < len(parameters):
                raise self.error(names, f"'{name}' has two parameters of one name")
            self._declare(name, Let(name, parameters, body, scope), scope)

    def _check_lets(self, items: list[Syntax], scope: dict[str, Meaning]) -> None:
        """Finds mistakes in lets that nothing uses, too. An integer argument suits any parameter."""
        for let in (scope[item.children[0]] for item in items if item.data == "let"):
            assert isinstance(let, Let)
            self.expressions.expand(let, [INDEX] * len(let.parameters), let.name)

    def _table(self, node: Syntax) -> Table:
        name, *entry_nodes = node.children
        if isinstance(listed := entry_nodes[0], Token):
            return Table(str(name), tuple(int(each, 0) for each in listed[1:-1].replace(",", " ").split()), False)
        if len(entry_nodes) > MAX_COUNT:
            raise self.error(name, f"table '{name}' has {len(entry_nodes):,} entries; the limit is {MAX_COUNT:,}")
        entries = [self.expressions.constant(entry, self.scope, "a table's entry") for entry in entry_nodes]
        if any(entry.is_float for entry in entries):
            return Table(str(name), tuple(as_f32(entry.value) for entry in entries), is_float=True)
        return Table(str(name), tuple(int(entry.value) for entry in entries), is_float=False)

    def _fields(self) -> tuple[Field, ...]:
        fields, offset = [], 0
        items = [item for item in self.items if item.data == "field"]
        are_tensors = any(self.tensors.dims_in(item.children[2]) for item in items if item.children[2])
        for item in items:
            name, type_name, shape, most = item.children
            scalar = self._scalar(type_name)
            if are_tensors:
                part = self.tensors.part(name, scalar, shape)
                self.parts[str(name)] = self.tensors.bounded(part, scalar, most) if most else part
                count = math.prod(axis.entries for axis in part.in_blocks_of(self.rows, self.block).axes)
            elif most:
                raise self.error(most, "only a value for the whole tensor can have a bound", _TENSOR_EXAMPLE)
            elif self.rows > 1:
                raise self.error(item, "where a block spans rows, the fields are tensors", _TENSOR_EXAMPLE)
            elif shape and len(shape.children) > 1:
                raise self.error(shape, "a field of a block has one axis", "a tensor's shape names N or K")
            else:
                count = self.expressions.count(shape.children[0], self.scope, "a field's length") if shape else 1
            fields.append(Field(str(name), scalar, count, offset))
            self._declare(name, fields[-1], self.scope)
            offset += fields[-1].size
            if offset > MAX_BLOCK_BYTES:
                raise self.error(item, f"this brings the block to {offset:,} bytes; the limit is {MAX_BLOCK_BYTES:,}")
        if not fields:
            raise self.error(self.name, f"format '{self.name}' has no fields", "add a line such as: qs: u8[16]")
        return tuple(fields)

    def _tensors(self) -> PartsFormat | None:
        assume_node, order_node = self._optional("assume"), self._optional("columns")
        if not self.parts:
            if assume_node:
                raise self.error(assume_node, "only a format made of several tensors can assume another")
            if order_node:
                raise self.error(order_node, "only a format made of several tensors can order its columns")
            return None
        if gguf_node := self._optional("gguf_type"):
            raise self.error(gguf_node, "GGUF cannot hold a format made of several tensors")
        group_index = self.tensors.group_index(assume_node) if assume_node else None
        order = str(order_node.children[0]) if order_node else None
        parts = (*self.parts.values(), *([order_part(order, self.block)] if order else []))
        try:
            return PartsFormat(self.block, parts, group_index, self.rows, column_order=order)
        except ValueError as error:
            raise self.error(self.name, f"in format '{self.name}', {error}") from None

    def _row(self, fields: tuple[Field, ...]) -> Field | None:
        if not self.parts:
            return None
        if ROW in self.scope:
            raise self.error(self.name, f"'{ROW}' is the row's index in format '{self.name}', so it cannot be declared")
        row = self.scope[ROW] = Field(ROW, SCALARS["u8"], 1, sum(part.size for part in fields))
        return row

    def _value(self, node: Syntax, block: int, proof: Proof) -> Expr:
        index, body = node.children
        value = self.expressions.as_float(self.expressions.check(body, {**self.scope, str(index): INDEX}), body)
        for part in walk(value):
            if isinstance(part, Reduce):
                raise self.error(self.expressions.origin(part), "a reduction can be used only to encode")
        self._prove(proof, value, body, index, block)
        return value

    def _encode(self, node: Syntax, fields: tuple[Field, ...], proof: Proof) -> tuple[Encoding, ...]:
        scope = {**self.scope, "x": Inputs()}
        items = list(self.parameters.kept(node.children))
        self._declare_lets(items, scope)
        self._check_lets(items, scope)
        pending = {part.name: part for part in fields}
        encodings = []
        for store in (item for item in items if item.data == "store"):
            name = store.children[0]
            if name not in pending:
                if any(part.name == name for part in fields):
                    raise self.error(name, f"field '{name}' is encoded twice")
                message = f"'{name}' is not a field{suggestion(name, pending)}"
                raise self.error(name, message, f"to name a value, write: let {name} = ...")
            encodings.append(self._encoding(store, pending, scope, proof))
            del pending[name]
        if pending:
            raise self.error(node, f"the encode clause gives no value to {', '.join(map(repr, pending))}")
        return tuple(encodings)

    def _encoding(self, node: Syntax, pending: dict[str, Field], scope: dict[str, Meaning], proof: Proof) -> Encoding:
        name, index, body = node.children
        part = pending[name]
        if index is None and part.count > 1:
            raise self.error(name, f"'{name}' has {part.count} entries", f"write {name}[j] = ... to encode entry j")
        inner = {**scope, str(index): INDEX} if index else scope
        if part.scalar.is_float:
            value = self.expressions.as_float(self.expressions.check(body, inner), body)
        else:
            value = self.expressions.integer(body, inner, f"the value of {part.scalar.name} field '{name}'")
        if self.parts:
            self.tensors.check_encodable(name, self.parts[name].in_blocks_of(self.rows, self.block), part.scalar, value)
        for load in walk(value):
            if isinstance(load, Load) and load.field.name in pending:
                raise self.error(self.expressions.origin(load), f"'{load.field.name}' is read before it is encoded")
        self._prove(proof, value, body, index, part.count)
        return Encoding(part, value)

    def _prove(self, proof: Proof, value: Expr, node: Syntax, index: str | None, count: int) -> None:
        if self.is_proven:
            return
        try:
            proof.prove(value, INDEX, count)
        except UnsafeError as unsafe:
            names = {name: index if name == INDEX.name else name.partition(".")[0] for name in unsafe.indices}
            where = ", ".join(f"{shown} = {unsafe.indices[name][0]}" for name, shown in names.items() if shown)
            notes = [f"at {where}"] if where else []
            raise self.error(self.expressions.origin(unsafe.expr), str(unsafe), *notes) from None
        except TooMuchWorkError:
            raise self.error(node, f"this takes over {MAX_STEPS:,} operations a block, which is too many") from None
