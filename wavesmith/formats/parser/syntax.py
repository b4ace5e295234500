"""From text to a parse tree, with syntax errors put into words."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib.util
import io
import math
import re
import struct
from pathlib import Path
from typing import Any, cast

import lark
from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken
from lark.lexer import PatternStr

from wavesmith.errors import CompileError, suggestion
from wavesmith.formats.parser.source import MAX_SOURCE_BYTES, Source, Span

MAX_NESTING = 100
MAX_NAME = 64
MAX_ERRORS = 20
_DECLARATIONS = ("import", "format", "const", "def", "kernel", "schedule")
_DECLARATION_LINE = re.compile(rf'^(?:{"|".join(_DECLARATIONS)})[ \t]+[\w"]', re.MULTILINE)
_TERMINAL_WORDS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "a quoted file name",
    "$END": "the end of the file",
}
_OPERATORS = {"||", "&&", "|", "^", "&", "==", "!=", "<", "<=", ">", ">=", "<<", ">>", "+", "-", "*", "/", "%", "?"}


class Syntax(Tree[Any]):
    """A node of the parse tree. Its rule in the grammar says which children are nodes, tokens or None."""

    children: list[Any]


_OPTIONS: dict[str, Any] = {"parser": "lalr", "propagate_positions": True, "tree_class": Syntax}
_DIGEST_BYTES = 32


@functools.cache
def _parser() -> Lark:
    """Loads the parser. Its tables are slow to build, so they are kept beside our bytecode.

    Whoever can write there can change our code too. The file's name has a hash of all that the tables depend on.
    """
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    key = hashlib.sha256(repr((grammar, _OPTIONS, lark.__version__)).encode()).hexdigest()[:16]
    kept = Path(importlib.util.cache_from_source(__file__)).with_suffix(f".{key}.tables")
    with contextlib.suppress(OSError):
        content = kept.read_bytes()
        if hashlib.sha256(content[_DIGEST_BYTES:]).digest() == content[:_DIGEST_BYTES]:
            return Lark.load(io.BytesIO(content[_DIGEST_BYTES:]))
    parser, tables = Lark(grammar, **_OPTIONS), io.BytesIO()
    parser.save(tables)
    # A file that is cut short, or that two processes write at once, fails its digest and is built again.
    with contextlib.suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(hashlib.sha256(tables.getvalue()).digest() + tables.getvalue())
    return parser


def parse_source(source: Source) -> Syntax:
    if len(source.text) > MAX_SOURCE_BYTES:
        raise CompileError(f"{source.name}: error: the source is too large; the limit is {MAX_SOURCE_BYTES:,} bytes")
    tree = _parsed(source)
    # Two names go into that of a file, which may have 255 bytes.
    for child in (child for node in tree.iter_subtrees() for child in node.children):
        if isinstance(child, Token) and child.type == "NAME" and len(child) > MAX_NAME:
            raise span_of(source, child).error(f"a name may have at most {MAX_NAME} characters")
    return tree


def _parsed(source: Source) -> Syntax:
    """After a syntax error, it looks for more from the next line that starts a declaration."""
    errors, start = list[CompileError](), 0
    while len(errors) < MAX_ERRORS:
        try:
            tree = _parser().parse(re.sub(r"[^\n]", " ", source.text[:start]) + source.text[start:])
        except (UnexpectedCharacters, UnexpectedToken) as error:
            is_token = isinstance(error, UnexpectedToken)
            errors.append((_unexpected_token if is_token else _unexpected_character)(source, cast(Any, error)))
            if following := _DECLARATION_LINE.search(source.text, max(error.pos_in_stream or 0, start) + 1):
                start = following.start()
                continue
        if not errors:
            return cast(Syntax, tree)
        break
    raise CompileError("\n\n".join(map(str, errors)))


def _unexpected_character(source: Source, error: UnexpectedCharacters) -> CompileError:
    where = Span(source, error.line, error.column, error.line, error.column + 1)
    notes = [] if error.char.isascii() else ["outside comments, a program is written in ASCII"]
    return where.error(f"unexpected character {error.char!r}", *notes)


def _unexpected_token(source: Source, error: UnexpectedToken) -> CompileError:
    token = error.token
    patterns = {terminal.name: terminal.pattern for terminal in _parser().terminals}
    accepted = error.accepts or error.expected
    literals = {patterns[name].value for name in accepted if isinstance(patterns.get(name), PatternStr)}
    words = [word for name, word in _TERMINAL_WORDS.items() if name in accepted]
    if "~" in literals:
        words, literals = ["an expression"], literals - {"(", "-", "~", "!"}
    elif "*" in literals:
        words, literals = ["an operator", *words], literals - _OPERATORS - {"(", "[", ";"}
    if "NAME" in accepted:
        literals -= {"block", "table", "value", "encode", "let", "gguf_type", "assume", "side", "order", "by"}
        literals -= {"columns", "require", "if", "else", *_DECLARATIONS}
    *others, last = [*(f"'{literal}'" for literal in sorted(literals)), *words]
    expected = f"{', '.join(others)} or {last}" if others else last
    found = _TERMINAL_WORDS["$END"] if token.type == "$END" else f"'{token[:40]}'"
    hint = suggestion(token, filter(str.isalpha, literals)) if token.type == "NAME" else ""
    return span_of(source, token).error(f"expected {expected}, but found {found}{hint}")


def span_of(source: Source, node: Syntax | Token) -> Span:
    place = node if isinstance(node, Token) else node.meta
    return Span(source, place.line or 1, place.column or 1, place.end_line or 1, place.end_column or 1)


def words_of(source: Source, node: Syntax) -> str:
    """Returns the text of a node on one line, without comments."""
    text = source.text[node.meta.start_pos : node.meta.end_pos]
    return " ".join(re.sub(r"#.*", "", text).split())


def number(source: Source, token: Token) -> int | float:
    """Returns the value of a literal: an integer of at most 63 bits, or a float rounded to f32."""
    text = token.lower()
    base = {"0x": 16, "0b": 2}.get(text[:2], 10)
    if base == 10 and not text.isdigit():
        if math.isinf(rounded := as_f32(float(text))):
            raise span_of(source, token).error("this number is too large for an f32")
        return rounded
    if len(text) > 70 or int(text, base) >> 63:
        raise span_of(source, token).error("this integer does not fit 63 bits")
    return int(text, base)


def as_f32(exact: float) -> float:
    """Rounds to the nearest f32, or to an infinity."""
    try:
        return float(struct.unpack("<f", struct.pack("<f", exact))[0])
    except OverflowError:
        return math.copysign(math.inf, exact)


def whole_number(source: Source, token: Token, what: str, lowest: int, highest: int) -> int:
    value = number(source, token)
    if not isinstance(value, int) or not lowest <= value <= highest:
        raise span_of(source, token).error(f"{what} must be a whole number from {lowest} to {highest:,}, not {token}")
    return value
