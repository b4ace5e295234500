"""A format's parameters: their values, and the items that those values keep."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import cast

from lark import Token

from wavesmith.errors import suggestion
from wavesmith.formats.expr import SCALARS, Const
from wavesmith.formats.format import Setting
from wavesmith.formats.parser.expressions import ExpressionChecker, Meaning
from wavesmith.formats.parser.syntax import Syntax, words_of
from wavesmith.runtime.parts import COLUMNS, ROWS

WHOLE = 1 << 31
"""What a parameter that is N or K counts as in an expression: a power of two beyond any dimension."""
_WORDS = {name.lower(): name for name in (ROWS, COLUMNS, *SCALARS)}


class Parameters:
    """`values` has every parameter, and `changed` those of `given` that differ from their defaults."""

    def __init__(self, expressions: ExpressionChecker, node: Syntax | None, given: Mapping[str, Setting]) -> None:
        self.expressions, self.error = expressions, expressions.error
        self.values: dict[str, Setting] = {}
        self.changed: dict[str, Setting] = {}
        self.scope: dict[str, Meaning] = {}
        for name, default in (option.children for option in (node.children if node else ())):
            if name in self.values or name in (ROWS, COLUMNS):
                raise self.error(name, f"'{name}' cannot name {'another' if name in self.values else 'a'} parameter")
            value = self._default(default)
            if name in given and (own := self._like(value, name, given[name], default)) != value:
                value = self.changed[str(name)] = own
            self.values[str(name)], self.scope[str(name)] = value, _meaning(value)

    def kept(self, items: list[Syntax]) -> Iterator[Syntax]:
        """Yields the items, each `if` replaced by those of one arm, and checks each `require`."""
        for item in items:
            if item.data == "condition":
                test, then, otherwise = item.children
                if arm := then if self._holds(test) else otherwise:
                    yield from self.kept(arm.children)
            elif item.data != "require":
                yield item
            elif not self._holds(test := item.children[0]):
                names = dict.fromkeys(str(each.children[0]) for each in test.find_data("variable"))
                values = " and ".join(f"{name} is {self.values[name]}" for name in names if name in self.values)
                words = words_of(self.expressions.source, test)
                raise self.error(item, f"it requires {words}" + f", and {values}" * bool(values))

    def _holds(self, test: Syntax) -> bool:
        for name in (cast(Token, each.children[0]) for each in test.find_data("variable")):
            if name not in self.values and name not in SCALARS:
                raise self.error(name, f"'{name}' is not a parameter{suggestion(name, self.values)}")
        return bool(self.expressions.constant(test, self.scope, "a condition").value)

    def _default(self, node: Syntax) -> Setting:
        if node.data == "variable" and (
            word := self.values.get(node.children[0], _WORDS.get(node.children[0].lower()))
        ):
            return word
        number = self.expressions.constant(node, self.scope, "a parameter")
        if number.is_float or number.value < 0:
            raise self.error(
                node, f"a parameter is a whole number, {ROWS}, {COLUMNS} or a field type, not {number.value}"
            )
        return int(number.value)

    def _like(self, default: Setting, name: str, given: Setting, node: Syntax) -> Setting:
        """Checks that a value is of its default's kind."""
        value = _WORDS.get(given.lower(), given) if isinstance(given, str) else given
        if default in SCALARS:
            if value not in SCALARS:
                raise self.error(node, f"{name} is a field type, such as {default}, not {given}")
        elif value not in (ROWS, COLUMNS) and not (isinstance(value, int) and 0 <= value < WHOLE):
            whole = f"{COLUMNS} for a whole row or {ROWS} for all rows"
            raise self.error(node, f"{name} is a whole number, {whole}, not {given}")
        return value


def _meaning(value: Setting) -> Meaning:
    return Const(value, is_float=False) if isinstance(value, int) else SCALARS.get(value, Const(WHOLE, is_float=False))
