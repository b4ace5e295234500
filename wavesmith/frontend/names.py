"""What a name stands for. It keeps its expression, which can so be read as a size, a list or a word too."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lark import Token

from wavesmith.formats.parser.syntax import Syntax
from wavesmith.frontend.diagnostics import ReportedError
from wavesmith.ir.graph.building import Value
from wavesmith.ir.graph.sizes import Size

if TYPE_CHECKING:
    from wavesmith.frontend.reader import Reader


@dataclass(eq=False)
class Named:
    """One with neither an expression nor a value has an error, which has been reported."""

    reader: Reader
    """The scope of its expression."""
    name: Token
    node: Syntax | None = None
    known: Value | None = None
    is_used: bool = False
    _size: Size | None = None
    _is_being_read: bool = False

    @property
    def is_value(self) -> bool:
        """Whether it is neither a list nor a word."""
        if self.known or self.node is None:
            return True
        with self.reading() as node:
            return self.reader.has_value(node.children[0]) if node.data == "variable" else bool(node.data != "list")

    @property
    def can_be_size(self) -> bool:
        return self.known is None or (self.node is not None and not self.known.type.shape)

    def value(self) -> Value:
        if self.known is None:
            with self.reading() as node:
                self.known = self.reader.value(node)
        return self.known

    def size(self) -> Size:
        if self._size is None:
            with self.reading() as node:
                self._size = self.reader.size(node)
        return self._size

    @contextlib.contextmanager
    def reading(self) -> Iterator[Syntax]:
        if self.node is None:
            raise ReportedError
        if self._is_being_read:
            raise self.reader.error(self.name, f"'{self.name}' is defined by itself")
        self._is_being_read = True
        try:
            with self.reader.nested(self.node):
                yield self.node
        finally:
            self._is_being_read = False
