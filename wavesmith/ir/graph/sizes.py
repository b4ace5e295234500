"""Sizes that the source computes from dimensions, such as `H * D` or `N - 4`.

Such a formula is held as its text, which is canonical: two are equal exactly when their values must be.
"""

from __future__ import annotations

import functools
import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TypeAlias

from wavesmith.ir.graph.rules import RuleError
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression

Size: TypeAlias = int | str
Powers: TypeAlias = tuple[tuple[str, int], ...]
Terms: TypeAlias = Mapping[Powers, Fraction]
"""A sum of products of dimensions, each with its factor."""

_MOST_TERMS = 32
_FORMULA = re.compile(r"(- )?(?!0)\w+( [-+*/] (?!0)\w+)*", re.ASCII)


def is_formula(size: Size) -> bool:
    return isinstance(size, str) and " " in size


@functools.lru_cache(maxsize=4096)
def terms_of(size: Size) -> Terms:
    if isinstance(size, int):
        return {(): Fraction(size)}
    if not is_formula(size):
        return {((size, 1),): Fraction(1)}
    if not _FORMULA.fullmatch(size):
        raise RuleError(f"'{size}' is not a size", "one is written like 2 * S + T - 1")
    terms: dict[Powers, Fraction] = {}
    for sign, term in re.findall(r"([+-]) ([^+-]+)", size if size[0] == "-" else f"+ {size}"):
        powers, factor = Powers(), Fraction(-1 if sign == "-" else 1)
        for operator, word in re.findall(r"([*/]) (\w+)", f"* {term}"):
            power = -1 if operator == "/" else 1
            if word.isdigit():
                factor *= Fraction(word) ** power
            else:
                powers = _joined(powers, ((word, power),))
        terms[powers] = terms.get(powers, 0) + factor
    return terms


def is_whole(size: Size) -> bool:
    """Whether it divides by nothing, and so is a whole number whatever its dimensions are."""
    terms = terms_of(size).items()
    return all(factor.denominator == 1 and all(power > 0 for _, power in powers) for powers, factor in terms)


def sides(size: Size) -> tuple[Expression, Expression]:
    """Returns the sum of a whole size's positive terms, and that of its negative ones."""
    found: tuple[list[Expression], list[Expression]] = [], []
    for powers, factor in terms_of(size).items():
        found[factor < 0].append(expression.mul(int(abs(factor)), *factors_of(powers)))
    return expression.add(*found[0]), expression.add(*found[1])


def factors_of(powers: Powers) -> tuple[str, ...]:
    return tuple(name for name, power in powers for _ in range(power))


def as_expression(size: Size) -> Expression:
    """Returns it as the runtime computes it, which takes a negative size for 0."""
    if not is_formula(size):
        return size
    divisor = math.lcm(*(factor.denominator for factor in terms_of(size).values()))
    return expression.ceildiv(expression.sub(*sides(multiply(size, divisor))), divisor)


def names_in(size: Size) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for powers in terms_of(size) for name, _ in powers))


def add(left: Size, right: Size) -> Size:
    return _size([*terms_of(left).items(), *terms_of(right).items()])


def subtract(left: Size, right: Size) -> Size:
    return add(left, multiply(right, -1))


def multiply(*factors: Size) -> Size:
    product: Size = 1
    for factor in factors:
        pairs = itertools.product(terms_of(product).items(), terms_of(factor).items())
        product = _size((_joined(a, b), a_factor * b_factor) for (a, a_factor), (b, b_factor) in pairs)
    return product


def divide(dividend: Size, divisor: Size) -> Size:
    if divisor == 0 or len(terms_of(divisor)) > 1:
        raise RuleError(f"a size cannot be divided by {divisor}")
    ((powers, factor),) = terms_of(divisor).items()
    inverse = tuple((name, -power) for name, power in powers)
    return _size((_joined(each, inverse), own / factor) for each, own in terms_of(dividend).items())


def steps_in(length: Size, step: int) -> Size:
    """Returns `length / step`, rounded up. The terms with dimensions must divide evenly."""
    constant = math.floor(terms_of(length).get((), 0))
    return add(divide(subtract(length, constant), step), -(-constant // step))


def sign(size: Size) -> int | None:
    """Returns -1, 0 or 1, or None if the sign depends on the dimensions."""
    signs = {(factor > 0) - (factor < 0) for factor in terms_of(size).values()}
    return signs.pop() if len(signs) == 1 else None


def bound(size: Size, sizes: Mapping[str, int]) -> Size:
    """Puts numbers in place of the dimensions that are given."""
    if not is_formula(size):
        return sizes.get(size, size) if isinstance(size, str) else size
    terms = [
        (
            tuple((name, power) for name, power in powers if name not in sizes),
            factor * math.prod(Fraction(sizes[name]) ** power for name, power in powers if name in sizes),
        )
        for powers, factor in terms_of(size).items()
    ]
    if any(powers for powers, _ in terms):
        return _size(terms)
    value = sum((factor for _, factor in terms), Fraction())
    if value < 0 or value.denominator > 1:
        raise RuleError(f"{size} is {value}, which is {'negative' if value < 0 else 'not a whole number'}")
    return int(value)


def _joined(left: Powers, right: Powers) -> Powers:
    powers = Counter(dict(left))
    powers.update(dict(right))
    return tuple(sorted((name, power) for name, power in powers.items() if power))


def _size(terms: Iterable[tuple[Powers, Fraction]]) -> Size:
    summed: dict[Powers, Fraction] = defaultdict(Fraction)
    for powers, factor in terms:
        summed[powers] += factor
    order = sorted(summed, key=lambda powers: (summed[powers] < 0, not powers, powers))
    kept = {powers: summed[powers] for powers in order if summed[powers]}
    if not any(kept):
        if (number := summed[()]).denominator > 1:
            raise RuleError(f"this size is {number}, which is not a whole number")
        return int(number)
    if len(kept) > _MOST_TERMS:
        raise RuleError(f"a size may have at most {_MOST_TERMS} terms")
    return " ".join(_term(*each) for each in kept.items()).removeprefix("+ ")


def _term(powers: Powers, factor: Fraction) -> str:
    above = list(factors_of(powers))
    below = [name for name, power in powers for _ in range(-power)]
    above = [str(abs(factor.numerator))] * (abs(factor.numerator) > 1 or not above) + above
    below = [str(factor.denominator)] * (factor.denominator > 1) + below
    return f"{'-' if factor < 0 else '+'} {' / '.join([' * '.join(above), *below])}"
