"""Reads the types of a kernel's parameters and results."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from lark import Token

from wavesmith.errors import ArgumentError
from wavesmith.formats.format import Format
from wavesmith.formats.parser.syntax import Syntax, whole_number
from wavesmith.frontend.reader import Reader
from wavesmith.ir.graph import sizes
from wavesmith.ir.graph.types import ELEMENTS, MAX_DIMENSION, SCALARS, TensorType, check_type


def declared_dims(kernel: Syntax, constants: Collection[str]) -> list[str]:
    """Returns the dimensions that stand alone in some parameter's shape, from where a call takes their sizes."""
    shapes = (parameter.children[1].children[2:] for parameter in kernel.children[2].children)
    names = (str(size.children[0]) for shape in shapes for size in shape if size.data == "variable")
    return [name for name in dict.fromkeys(names) if name not in constants]


def type_of(reader: Reader, node: Syntax, *, is_result: bool) -> TensorType:
    name, arguments, *dimensions = node.children
    shape = tuple(_dimension(reader, each, is_result=is_result) for each in dimensions)
    if arguments and name.lower() == "prepacked":
        type = TensorType("f32", shape, _prepacked(reader, arguments))
    else:
        named = _named_type(reader, name, "type", arguments.children if arguments else ())
        type = TensorType(named.element, shape, named.format)
    if not shape and is_result:
        raise reader.error(node, "a result is a tensor, so it needs a shape", f"{name}[1] holds one number")
    if not shape and (type.format or type.element not in SCALARS):
        raise reader.error(node, f"a scalar is {' or '.join(SCALARS)}", f"a tensor has a shape, as in {name}[M, K]")
    with reader.at(node).checking():
        check_type(type)
    return type


def _named_type(reader: Reader, name: Token, what: str, options: Sequence[Syntax]) -> TensorType:
    types = reader.context.types
    if options and (name in types or name.lower() in ELEMENTS):
        raise reader.error(name, f"'{name}' takes no parameters")
    if options and options[0].data != "option":
        usage = "a format's parameters are given by name, as in gptq(bits = 3)"
        raise reader.error(options[0], f"unknown type '{name}(...)'", "only prepacked(FORMAT) takes an argument", usage)
    if name in types:
        return types[name]
    if name.lower() in ELEMENTS:
        return TensorType(name.lower(), ())
    return TensorType("f32", (), reader.format(name, what, (*ELEMENTS, *types) if what == "type" else (), options))


def _prepacked(reader: Reader, node: Syntax) -> Format:
    # Prepacking needs the codec and the unpack analysis, which most programs can be checked without.
    from wavesmith.formats.prepacking.declaration import prepacked

    inner, *options = node.children
    usage, number = "it is prepacked(FORMAT, layout = 1)", None
    if inner.data not in ("variable", "call") or options[1:] or any(each.data != "option" for each in options):
        raise reader.error(node, "prepacked takes a format, and perhaps a layout", usage)
    for option, value in (each.children for each in options):
        if option != "layout":
            raise reader.error(option, f"prepacked has no option '{option}'", usage)
        if value.data != "number":
            raise reader.error(value, "a layout is a number", usage)
        number = value.children[0]
    name, *parameters = inner.children
    if (stored := (type := _named_type(reader, name, "format", parameters)).format) is None:
        raise reader.error(name, f"{type.element} is not a block format, so there is nothing to prepack")
    try:
        return prepacked(stored, whole_number(reader.source, number, "a layout", 1, MAX_DIMENSION) if number else 1)
    except ArgumentError as error:
        raise reader.error(node, str(error)) from None


def _dimension(reader: Reader, node: Syntax, *, is_result: bool) -> sizes.Size:
    match node.data, node.children:
        case "number", [token]:
            return whole_number(reader.source, token, "a dimension", 1, MAX_DIMENSION)
        case "variable", [token] if token in reader.context.declarations.constants:
            pass
        case "variable", [token] if not token[0].isupper():
            raise reader.error(token, f"a dimension's name is in upper case; write '{token.upper().lstrip('_')}'")
        case "variable", [token] if token in reader.context.types:
            raise reader.error(token, f"'{token}' is a type, so it cannot name a dimension")
        case "variable", [token]:
            return str(token)
    names = (each.children[0] for each in node.find_data("variable"))
    if not is_result and (free := [name for name in names if not reader.has_value(str(name))]):
        message = f"a parameter's dimension is a number or a name, unless another gives the size of {free[0]}"
        raise reader.error(node, message, "reshape can split it afterwards")
    size = reader.size(node)
    if any(power < 0 for powers in sizes.terms_of(size) for _, power in powers):
        raise reader.error(node, "the size of a parameter or a result cannot be divided by a dimension")
    return size
