"""Finds the ideal scale and offset for each group of a block's values, as if they could be any numbers."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wavesmith.formats.encoding.form import Factor, Form
from wavesmith.formats.encoding.quantizers import TableQuantizer
from wavesmith.formats.encoding.scratch import Array, Scratch
from wavesmith.formats.encoding.terms import Term, call, look_up, reduce_over, term
from wavesmith.formats.expr import Input
from wavesmith.formats.unpack.levels import Vectors
from wavesmith.formats.unpack.symbolic import IrregularError

# With so few levels, a scale that reaches the outliers leaves too little for the other values.
_FEW_LEVELS = 8


@dataclass(frozen=True)
class Fit:
    """For each group, a line of slope `scale` that takes the level `level` to `value`."""

    scale: Array
    level: Callable[[Term], Term]
    value: Callable[[Term], Term]


class Fitter:
    """Fits scales and offsets. Its group is all the scale groups that share an offset or, with none stored, a scale."""

    def __init__(self, form: Form, scratch: Scratch) -> None:
        if isinstance(form.levels, Vectors):
            raise IrregularError("its levels are vectors from a codebook, which only ws.quantize searches")
        self.form, self.scratch, self.quantizer = form, scratch, form.levels
        self.levels = sorted(form.unit * value + form.rest for value in self.quantizer.values)
        self.has_offset = bool(form.offset and form.offset.factors)
        factors = form.offset.factors if form.offset and self.has_offset else form.scale
        keys = [tuple(factor.bits[scale_group] for factor in factors) for scale_group in range(form.scale_groups)]
        self.group_of = [list(dict.fromkeys(keys)).index(key) for key in keys]
        self.groups = [
            [element for element in range(len(form.codes)) if self.group_of[element // form.group_size] == group]
            for group in range(max(self.group_of) + 1)
        ]

    @property
    def slack(self) -> float:
        """The fraction by which a scale may fall short, and so clip the largest value by just under a step."""
        low, high = self.levels[0], self.levels[-1]
        step = high - self.levels[-2] if high >= -low else self.levels[1] - low
        return 0.999 * step / (high - low if self.has_offset else max(high, -low))

    def fit(self) -> Fit:
        least, most = (self._over_groups(op, op, _input) for op in ("min", "max"))
        fit = self._spanning(least, most) if self.has_offset else self._covering(least, most)
        is_coarse = isinstance(self.quantizer, TableQuantizer) and len(self.levels) <= _FEW_LEVELS
        is_even = len(set(map(len, self.groups))) == 1
        return self._refined(fit) if is_coarse and is_even and self.form.scale else fit

    def group(self, scale_group: Term) -> Term:
        return look_up(self.group_of, scale_group)

    def setting(self, level: Term) -> Term:
        """Returns the code that is nearest to a level."""
        return self.quantizer.setting((level - self.form.rest) * (1 / self.form.unit))

    def _over_groups(self, name: str, op: str, body: Callable[[Term], Term]) -> Array:
        return self.scratch.array(name, len(self.groups), lambda group: reduce_over(op, self.groups, group, body))

    def _covering(self, least: Array, most: Array) -> Fit:
        """Finds the smallest scale that clips nothing. It may be negative if each group has a sign of its own."""
        low, high = self.levels[0], self.levels[-1]
        shift = self.form.offset.constant if self.form.offset else 0.0

        def cover(below: Term, above: Term) -> Term:
            needs = [end * (1 / level) for end, level, sign in ((below, low, -1), (above, high, 1)) if level * sign > 0]
            return functools.reduce(functools.partial(call, "max"), needs, term(0.0))

        def scale(group: Term) -> Term:
            below, above = least[group] - shift, most[group] - shift
            upright, flipped = cover(below, above), cover(above * -1.0, below * -1.0)
            if low == -high or not has_own_sign(self.form.scale, len(self.groups)):
                return upright
            # Levels of one sign cannot cover both, so they serve the larger side.
            return (flipped < upright if low < 0 < high else flipped > upright).select(flipped * -1.0, upright)

        return Fit(self.scratch.array("cover", len(self.groups), scale), lambda _: term(0.0), lambda _: term(shift))

    def _spanning(self, least: Array, most: Array) -> Fit:
        """Fits the range from the least value to the greatest, and out to zero if the offset cannot cross it."""
        assert self.form.offset is not None
        low, high, offset = self.levels[0], self.levels[-1], self.form.offset
        side = offset_side(offset.constant, offset.factors, len(self.groups))

        def scale(group: Term) -> Term:
            span = (most[group] - least[group]) * (1 / (high - low))
            if side < 0 < high:
                return call("max", span, most[group] * (1 / high))
            return call("max", span, least[group] * (1 / low)) if low < 0 < side else span

        scales = self.scratch.array("span", len(self.groups), scale)
        return Fit(scales, lambda _: term((low + high) / 2), lambda group: least[group] * 0.5 + most[group] * 0.5)

    def _refined(self, fit: Fit) -> Fit:
        """Refines a fit by least squares, once every value has taken its nearest level."""
        form, scratch, count, size = self.form, self.scratch, len(self.groups), len(self.groups[0])
        inverse = scratch.array("inverse", count, lambda group: fit.scale[group].reciprocal())

        def nearest(element: Term) -> Term:
            group = self.group(element / form.group_size)
            wanted = (_input(element) - fit.value(group)) * inverse[group] + fit.level(group)
            return self.quantizer.value(self.setting(wanted)) * form.unit + form.rest

        levels = scratch.array("level", len(form.codes), nearest)
        mean_level, mean_value = fit.level, fit.value
        if self.has_offset:
            mean_level = self._over_groups(
                "mean_level", "sum", lambda element: levels[element] * (1 / size)
            ).__getitem__
            mean_value = self._over_groups("mean", "sum", lambda element: _input(element) * (1 / size)).__getitem__

        def slope(group: Term) -> Term:
            def total(first: Callable[[Term], Term], mean: Callable[[Term], Term]) -> Term:
                def product(element: Term) -> Term:
                    return (first(element) - mean(group)) * (levels[element] - mean_level(group))

                return reduce_over("sum", self.groups, group, product)

            spread = total(levels.__getitem__, mean_level)
            return (spread > 1e-6 * self.levels[-1] ** 2).select(total(_input, mean_value) / spread, fit.scale[group])

        return Fit(scratch.array("slope", count, slope), mean_level, mean_value)


def offset_side(constant: float, factors: Sequence[Factor], groups: int) -> int:
    """Returns the sign that offsets keep to: 0 if each has its own, and else negative if it can be."""
    if has_own_sign(factors, groups):
        return 0
    return -1 if constant < 0 or any(factor.quantizer.values[0] < 0 for factor in factors) else 1


def has_own_sign(factors: Sequence[Factor], groups: int) -> bool:
    return any(len(factor.instances) >= groups and factor.quantizer.values[0] < 0 for factor in factors)


def _input(element: Term) -> Term:
    return Term(Input(element.expr))
