"""Checks a schedule, and finds what schedules pin on each op."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lark import Token

from wavesmith.errors import suggestion
from wavesmith.formats.parser.source import Source, Span
from wavesmith.formats.parser.syntax import Syntax, number, span_of
from wavesmith.frontend.conditions import ALWAYS, Condition, ConditionChecker
from wavesmith.frontend.kernels import Kernel
from wavesmith.ir.graph.building import Value
from wavesmith.ir.graph.definition import Trait
from wavesmith.ir.graph.ops import OPS
from wavesmith.ir.graph.rules import RuleError
from wavesmith.ir.graph.schedule import AUTO, SCHEDULE_FIELDS, check_pin

_OVERRIDE = "WAVESMITH_SCHEDULE"
_OVERRIDE_ITEM = re.compile(r"(?P<field>\w+)\s*=\s*(?P<value>[^\s,;=]+)|[^\s,;]+", re.ASCII)


@dataclass(frozen=True)
class Setting:
    value: int | str
    span: Span


@dataclass(frozen=True)
class Schedule:
    kernel: str
    ops: frozenset[Value] | None
    """The ops that it covers, or None for all of the kernel's."""
    targets: tuple[str, ...] | None
    condition: Condition
    settings: Mapping[str, Setting]

    def applies_to(self, kernel: str, target: str) -> bool:
        return self.kernel == kernel and (self.targets is None or target in self.targets)


def check_schedule(source: Source, node: Syntax, kernel: Kernel) -> Schedule:
    kernel_name, value_name, target_list, condition_node, *pins = node.children
    if pins and not any(OPS[value.kind].schedule for value in kernel.ops):
        message = f"'{kernel_name}' has no matmul or attention, so there is nothing to schedule"
        raise span_of(source, kernel_name).error(message)
    ops = _named_ops(source, kernel, value_name) if value_name else None
    chosen = tuple(_target(source, name) for name in target_list.children) if target_list else None
    checker = ConditionChecker(source, kernel.dims, kernel.runtime_dims)
    condition = checker.check(condition_node) if condition_node else ALWAYS
    settings: dict[str, Setting] = {}
    for pin in pins:
        name, token = pin.children
        value = number(source, token) if token.type == "NUMBER" else token.lower()
        _add(settings, name.lower(), value, span_of(source, pin))
    return Schedule(kernel.name, ops, chosen, condition, settings)


def parse_override(text: str) -> dict[str, Setting]:
    """Reads the settings of a text such as `tile_m=128, stages=2`."""
    source = Source.of(re.sub(r"\s", " ", text), _OVERRIDE)
    settings: dict[str, Setting] = {}
    for item in _OVERRIDE_ITEM.finditer(source.text):
        span = Span(source, 1, item.start() + 1, 1, item.end() + 1)
        if item["field"] is None:
            raise span.error("expected field = value", "for example: tile_m = 128, stages = 2")
        is_number = re.fullmatch(r"[0-9]{1,18}", item["value"])
        _add(settings, item["field"].lower(), int(item["value"]) if is_number else item["value"].lower(), span)
    return settings


def pinned(value: Value, schedules: Iterable[Schedule], override: Mapping[str, Setting]) -> dict[str, Setting]:
    """Returns one op's pins. A schedule that names it wins over one for the kernel, and a later over an earlier."""
    settings: dict[str, Setting] = {}
    for schedule in sorted(schedules, key=lambda schedule: schedule.ops is not None):
        if schedule.ops is None or value in schedule.ops:
            settings |= schedule.settings
    settings |= override
    fields = OPS[value.kind].schedule
    own = {name: setting for name, setting in settings.items() if name in fields and setting.value != AUTO}
    # Like a field, a word that only another family of ops has does not apply.
    return {name: each for name, each in own.items() if each.value in (fields[name].values.words or [each.value])}


def check_invariance(value: Value, by_variant: Iterable[Mapping[str, Setting]]) -> None:
    """Checks that the variants in which an op is batch-invariant pin alike whatever decides its bits."""
    invariant = [pins for pins in by_variant if "batch_invariant" in pins and pins["batch_invariant"].value == "true"]
    for name in (name for name, field in OPS[value.kind].schedule.items() if not field.keeps_bits):
        if len({pins[name].value if name in pins else None for pins in invariant}) > 1:
            message = f"{name} changes a result's bits, so with batch_invariant it must be the same for every batch"
            raise next(pins[name] for pins in invariant if name in pins).span.error(message, "pin it without `when`")


def _add(settings: dict[str, Setting], name: str, value: object, span: Span) -> None:
    try:
        check_pin(SCHEDULE_FIELDS, name, value)
    except RuleError as error:
        raise span.error(*error.args) from None
    if name in settings:
        raise span.error(f"{name} is pinned twice")
    assert isinstance(value, int | str)
    settings[name] = Setting(value, span)


def _target(source: Source, name: Token) -> str:
    # The targets are slow to import, and most programs name none.
    from wavesmith import targets
    from wavesmith.targets.shipped import processors

    known = targets.names()
    if name.lower() not in processors():
        message = f"unknown target '{name}'{suggestion(name, known)}"
        raise span_of(source, name).error(message, f"the targets are {', '.join(known)}")
    return name.lower()


def _named_ops(source: Source, kernel: Kernel, name: Token) -> frozenset[Value]:
    """Returns the op that yields a name or, if that is a view or elementwise, those that feed it through such ops."""
    span = span_of(source, name)
    if name not in kernel.names:
        raise span.error(f"kernel '{kernel.name}' has no value '{name}'{suggestion(name, kernel.names)}")
    if kernel.names[name] not in kernel.values:
        raise span.error(f"no result of '{kernel.name}' needs '{name}', so there is nothing to schedule")
    reached = {kernel.names[name]}
    for value in reversed(kernel.ops):
        if value in reached and value.has(Trait.ELEMENTWISE | Trait.VIEW):
            reached.update(value.operands)
    scheduled = frozenset(value for value in kernel.ops if value in reached and OPS[value.kind].schedule)
    if not scheduled:
        raise span.error(f"'{name}' does not come from a matmul or attention, so there is nothing to schedule")
    return scheduled
