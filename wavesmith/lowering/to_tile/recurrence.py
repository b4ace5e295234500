"""The loop of some columns of a linear_attention's state over the tokens of one sequence."""

from __future__ import annotations

from abc import ABC, abstractmethod

from mlir import ir

from wavesmith.ir.tile import building as tile
from wavesmith.ir.tile.program import Distribution, Program, part_name
from wavesmith.planning.plans import RecurrencePlan
from wavesmith.planning.recurrence.layouts import CHUNK
from wavesmith.planning.recurrence.view import FALLBACK, OPERANDS, SUMMARIES, Recurrence


def lower_recurrence(recurrence: Recurrence) -> Program:
    """Returns the launch's main program, with any other parts beside it."""
    parts = recurrence.parts(recurrence.checked_plan())
    return {part: _lower_part(recurrence, plan, part) for part, plan in parts.items()}[None]


def _lower_part(recurrence: Recurrence, plan: RecurrencePlan, part: str | None) -> Program:
    may_be_idle = "ends" in recurrence.node.named_operands or part in (SUMMARIES, FALLBACK)
    may_be_idle |= recurrence.falls_back(plan)
    wanted = Distribution(plan.splits, prefetches=plan.prefetches_state, may_be_idle=may_be_idle)
    # ptxas would start the arithmetic of a single token before its last loads, and so wait for memory twice.
    name, holding = part_name(recurrence.launch.name, part), "loads" if plan.matrix or plan.staged_tokens else "whole"
    with tile.program(name, distribution=wanted, sched_barriers=holding) as program:
        (work,) = program.block.arguments
        recurrent = _StagedTokens if plan.staged_tokens else _Tokens
        body = _Chunks(recurrence, plan, work, part) if plan.matrix else recurrent(recurrence, plan, work)
        stored = body.operand("state", recurrence.key_size, body.columns)
        state = tile.value("load", tile.moved_to("registers", stored), stored)
        if plan.splits > 1:
            summaries = tile.value("operand", stored.type, work, name=SUMMARIES)
            if part == SUMMARIES:
                stored = summaries
            else:
                state = tile.value("resume", state.type, state, summaries)
        with tile.loop(tile.value("iterations", "i32", work), state) as loop:
            loop.carry = [body.step(loop.carry[0], loop.index)]
        tile.create("update", *loop.results, stored)
    return program


class _Body(ABC):
    def __init__(self, recurrence: Recurrence, plan: RecurrencePlan, work: ir.Value) -> None:
        self.recurrence, self.plan, self._work = recurrence, plan, work
        self.columns = plan.waves * recurrence.columns_per_wave(plan)

    def element(self, name: str) -> str:
        return self.recurrence.node.named_operands[OPERANDS.get(name, "q")].type.element

    def operand(self, name: str, *shape: int | str) -> ir.Value:
        return tile.value("operand", tile.tile_type("global", self.element(name), *shape), self._work, name=name)

    @abstractmethod
    def step(self, state: ir.Value, index: ir.Value) -> ir.Value:
        """Builds one iteration, and returns the state after it."""


class _Tokens(_Body):
    """The recurrent form."""

    def __init__(self, recurrence: Recurrence, plan: RecurrencePlan, work: ir.Value) -> None:
        super().__init__(recurrence, plan, work)
        rows, given = recurrence.key_size, recurrence.node.named_operands
        lengths = {"values": self.columns, "queries": rows, "keys": rows, "decays": recurrence.decays, "betas": 1}
        self._lengths = {name: size for name, size in lengths.items() if OPERANDS[name] in given}
        self._sources = {name: self.operand(name, "tokens", size) for name, size in self._lengths.items()}

    def step(self, state: ir.Value, index: ir.Value) -> ir.Value:
        types = {name: tile.tile_type("registers", self.element(name), size) for name, size in self._lengths.items()}
        token = {name: tile.value("load", type, self._sources[name], index, stages=2) for name, type in types.items()}
        row, values = tile.tile_type("registers", "f32", self.columns), token["values"]
        if "decays" in token:
            state = tile.value("decay", state.type, state, token["decays"])
        if "betas" in token:
            recalled = tile.value("reduce", row, tile.value("recall", row, state, token["keys"]))
            values = tile.value("delta", row, values, recalled, token["betas"])
        state = tile.value("outer", state.type, token["keys"], values, state)
        tile.create("emit", tile.value("reduce", row, tile.value("recall", row, state, token["queries"])), index)
        return state


class _StagedTokens(_Body):
    """The recurrent form, with several tokens in each iteration."""

    def __init__(self, recurrence: Recurrence, plan: RecurrencePlan, work: ir.Value) -> None:
        super().__init__(recurrence, plan, work)
        size, length = recurrence.stage_bytes(plan)["tokens"], sum(recurrence.staged_lengths(plan).values())
        type = tile.tile_type("lds", "f32", plan.staged_tokens, length)
        self._lds = tile.value("alloc", type, name="tokens", stages=plan.stages, bytes=size)
        self._source = self.operand("tokens", "tokens", length)

    def step(self, state: ir.Value, index: ir.Value) -> ir.Value:
        tile.create("copy", self._source, index, self._lds, via="registers")
        types = state.type, tile.tile_type("registers", "f32", self.plan.staged_tokens, self.columns)
        state, results = tile.create("scan", state, self._lds, results=types).op.results
        tile.create("emit", results, index)
        return state


class _Chunks(_Body):
    """The chunked form. `to_lane/recurrence/factors.py` says what each factor is."""

    def __init__(self, recurrence: Recurrence, plan: RecurrencePlan, work: ir.Value, part: str | None) -> None:
        super().__init__(recurrence, plan, work)
        self._record, sizes = recurrence.record(plan), recurrence.stage_bytes(plan, part)
        self._has_results = part != SUMMARIES
        rows = CHUNK * (1 + self._has_results)
        shapes = {"queries_and_keys": (rows, recurrence.key_size), "values": (CHUNK, self.columns)}
        shapes["factors"] = (1, self._record.bytes // 2)
        types = {name: tile.tile_type("lds", self.element(name), *shapes[name]) for name in sizes}
        self._lds = {
            name: tile.value("alloc", type, name=name, stages=plan.stages, bytes=sizes[name])
            for name, type in types.items()
        }
        self._sources = {name: self.operand(name, "chunks", *shapes[name]) for name in sizes}

    def step(self, state: ir.Value, index: ir.Value) -> ir.Value:
        for name, buffer in self._lds.items():
            tile.create("copy", self._sources[name], index, buffer, via=self.plan.staging)
        record, factors, element = self._record, self._lds["factors"], self.element("queries")
        keys = self._lds.get("queries_and_keys", factors)
        sums, operand = (tile.tile_type("registers", each, CHUNK, self.columns) for each in ("f32", element))
        both = tile.tile_type("registers", "f32", CHUNK * (self._has_results + record.has_beta), self.columns)

        before = tile.value("narrow", tile.tile_type("registers", element, record.key_size, self.columns), state)
        recalled = tile.value("recall", both, before, keys) if self._has_results or record.has_beta else None
        if recalled is not None and record.decays == 1:
            recalled = tile.value("decay", both, recalled, factors, over="before")
        values = tile.value("load", sums, self._lds["values"])
        if record.has_beta:
            values = tile.value("delta", sums, values, recalled)
        added = narrowed = tile.value("narrow", operand, values, before)
        if record.has_beta:
            added = tile.value("narrow", operand, tile.value("mma", sums, narrowed, factors, factor="inverse"))
        elif record.has_remains:
            added = tile.value("narrow", operand, tile.value("decay", sums, values, factors, over="after"), before)
        results = tile.value("mma", sums, narrowed, factors, recalled, factor="scores") if self._has_results else None
        if record.decays:
            state = tile.value("decay", state.type, state, factors)
        state = tile.value("mma", state.type, added, keys, state, factor="transposed_keys")
        if results is not None:
            tile.create("emit", results, index)
        return state
