"""Sets a block's scales, then its offsets and then its codes, each for what the earlier ones were rounded to."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from wavesmith.errors import ArgumentError
from wavesmith.formats.encoding.fit import Fit, Fitter, offset_side
from wavesmith.formats.encoding.form import Factor, Form, form_of
from wavesmith.formats.encoding.scratch import Array, Scratch
from wavesmith.formats.encoding.terms import Term, call, look_up, reduce, reduce_over, term
from wavesmith.formats.expr import SCALARS, Input
from wavesmith.formats.format import Encoding, Format
from wavesmith.formats.unpack.levels import Bits
from wavesmith.formats.unpack.symbolic import IrregularError

ByScaleGroup = Callable[[Term], Term]


@functools.cache
def with_encoder(format: Format) -> Format:
    """Returns the format itself if it has an encode clause, and else a copy with a derived one."""
    if format.encode is not None:
        return format
    try:
        if format.tensors:
            raise IrregularError("it is made of several tensors")
        return replace(format, encode=_derive(format, form_of(format)))
    except IrregularError as reason:
        raise ArgumentError(
            f"format '{format.name}' has no encode clause, and none can be derived because {reason}"
        ) from None


def _derive(format: Format, form: Form) -> tuple[Encoding, ...]:
    scratch = Scratch(format)
    fitter = Fitter(form, scratch)
    fit = fitter.fit()
    scale = _set_factors(scratch, form.scale, lambda scale_group: fit.scale[fitter.group(scale_group)], fitter.slack)
    offset = _set_offset(fitter, fit, scale)
    inverse = scratch.array("inverse", form.scale_groups, lambda scale_group: scale(scale_group).reciprocal())

    def code(element: Term) -> Term:
        value, scale_group = Term(Input(element.expr)), element / form.group_size
        return fitter.setting((value - offset(scale_group) if offset else value) * inverse[scale_group])

    codes = scratch.array("code", format.block, code, fitter.quantizer.scalar)
    if form.multipliers:
        _place_digits(scratch, form, form.multipliers, codes)
    else:
        scratch.place(codes, form.codes)
    return scratch.encodings()


def _set_offset(fitter: Fitter, fit: Fit, scale: ByScaleGroup) -> ByScaleGroup | None:
    if (offset := fitter.form.offset) is None:
        return None
    side = offset_side(offset.constant, offset.factors, len(fitter.groups))

    def unit(scale_group: Term) -> Term:
        return scale(scale_group) * offset.constant if offset.is_zero_point else term(offset.constant)

    def wanted(scale_group: Term) -> Term:
        group = fitter.group(scale_group)
        best = fit.value(group) - scale(scale_group) * fit.level(group)
        allowed = call("min" if side < 0 else "max", best, 0.0) if side else best
        return allowed * unit(scale_group).reciprocal()

    product = _set_factors(fitter.scratch, offset.factors, wanted, math.inf)
    return fitter.scratch.array(
        "offset", fitter.form.scale_groups, lambda scale_group: unit(scale_group) * product(scale_group)
    ).__getitem__


def _set_factors(scratch: Scratch, factors: Sequence[Factor], wanted: ByScaleGroup, slack: float) -> ByScaleGroup:
    """Brings the product of the factors near to what each scale group wants, and returns that product."""
    product: ByScaleGroup = _one
    for index, factor in enumerate(factors):
        product = _set_factor(scratch, factor, factors[index + 1 :], wanted, product, slack)
    return product


def _one(scale_group: Term) -> Term:
    return term(1.0)


def _set_factor(
    scratch: Scratch, factor: Factor, finer: Sequence[Factor], wanted: ByScaleGroup, coarser: ByScaleGroup, slack: float
) -> ByScaleGroup:
    """Sets each instance of a factor so that its most demanding scale group uses the finer factors to the full."""
    instances, scale_groups = factor.instances, range(len(factor.bits))
    served = [
        [scale_group for scale_group in scale_groups if factor.bits[scale_group] == instance] for instance in instances
    ]
    ranges = [(each.quantizer.values[0], each.quantizer.values[-1]) for each in finer]
    reach = math.prod(min(-low, high) if low < 0 else high for low, high in ranges)
    left = scratch.array(
        "wanted", len(scale_groups), lambda scale_group: wanted(scale_group) * coarser(scale_group).reciprocal()
    )

    def setting(instance: Term) -> Term:
        demand = reduce_over("extreme", served, instance, left.__getitem__) / reach
        is_sign_left = any(low < 0 for low, _ in ranges)
        return factor.quantizer.setting(call("abs", demand) if is_sign_left else demand, slack)

    settings = scratch.array("setting", len(instances), setting, factor.quantizer.scalar)
    scratch.place(settings, instances)
    owners = [instances.index(bits) for bits in factor.bits]

    def product(scale_group: Term) -> Term:
        return coarser(scale_group) * factor.quantizer.value(settings[look_up(owners, scale_group)])

    return scratch.array("product", len(scale_groups), product).__getitem__


def digit_slots(form: Form, multipliers: Sequence[int]) -> tuple[list[Bits], list[int], list[int]]:
    """Returns the bytes of base-3 digits, and for each of their five digits in turn its element and its weight."""
    places = list(dict.fromkeys(form.codes))
    elements = {key: element for element, key in enumerate(zip(form.codes, multipliers, strict=True))}
    slots = [(bits, 3**place) for bits in places for place in range(5)]
    members = [elements.get(slot, 0) for slot in slots]
    return places, members, [81 // slot[1] if slot in elements else 0 for slot in slots]


def _place_digits(scratch: Scratch, form: Form, multipliers: Sequence[int], digits: Array) -> None:
    """Packs base-3 digits. Each byte is the least fraction of 256 that starts with its five digits."""
    places, members, weights = digit_slots(form, multipliers)

    def byte(index: Term) -> Term:
        number = reduce("sum", 5, lambda n: digits[look_up(members, index * 5 + n)] * look_up(weights, index * 5 + n))
        return (number * 256 + 242) / 243

    scratch.place(scratch.array("byte", len(places), byte, SCALARS["u8"]), places)
