"""The loop of some columns of a linear_attention's state over the tokens of one sequence."""

from __future__ import annotations

from mlir import ir

from wavesmith.ir.tile import building as tile
from wavesmith.ir.tile.program import Distribution, Program
from wavesmith.planning.chunks import CHUNK
from wavesmith.planning.recurrence import Recurrence

OPERANDS = {"queries": "q", "keys": "k", "values": "v", "decays": "log_decay", "betas": "beta", "state": "state"}
"""The operand of the graph's op that each `tile.operand` is a part of."""


def lower_recurrence(recurrence: Recurrence) -> Program:
    plan, given = recurrence.checked_plan(), recurrence.node.named_operands
    rows, columns = recurrence.key_size, plan.waves * recurrence.columns_per_wave(plan)
    wanted, matrix = Distribution(may_be_idle="ends" in given), recurrence.matrix_of(plan)
    with tile.program(recurrence.launch.name, distribution=wanted, sched_barriers="loads") as program:
        (work,) = program.block.arguments

        def operand(name: str, *shape: int | str) -> ir.Value:
            element = given[OPERANDS.get(name, "q")].type.element
            return tile.value("operand", tile.tile_type("global", element, *shape), work, name=name)

        def loaded(name: str, index: ir.Value, *shape: int) -> ir.Value:
            type = tile.tile_type("registers", given[OPERANDS[name]].type.element, *shape)
            return tile.value("load", type, sources[name], index, stages=2)

        lengths = {"values": columns}
        if matrix:
            size = recurrence.stage_bytes(plan)
            type = tile.tile_type("lds", matrix.operand, size // 2)
            lds = tile.value("alloc", type, name="factors", stages=2, bytes=size)
            factors = operand("factors", "chunks", recurrence.record.bytes // 2)
        else:
            lengths |= {"queries": rows, "keys": rows, "decays": recurrence.decays, "betas": 1}
        sources = {name: operand(name, "tokens", size) for name, size in lengths.items() if OPERANDS[name] in given}
        stored = operand("state", rows, columns)
        state = tile.value("load", tile.moved_to("registers", stored), stored)
        with tile.loop(tile.value("iterations", "i32", work), state) as loop:
            (state,), index = loop.carry, loop.index
            if matrix:
                values = loaded("values", index, CHUNK, columns)
                tile.create("copy", factors, index, lds, via="registers")
                loop.carry = [_chunk(recurrence, state, values, lds, index, columns)]
            else:
                loop.carry = [
                    _step(state, {name: loaded(name, index, lengths[name]) for name in sources}, index, columns)
                ]
        tile.create("update", *loop.results, stored)
    return program


def _chunk(
    recurrence: Recurrence, state: ir.Value, values: ir.Value, factors: ir.Value, index: ir.Value, columns: int
) -> ir.Value:
    element = recurrence.node.operands[0].type.element
    sums, operand = (tile.tile_type("registers", each, CHUNK, columns) for each in ("f32", element))
    before = tile.value("narrow", tile.tile_type("registers", element, recurrence.key_size, columns), state)
    results = tile.value("mma", sums, before, factors, factor="queries")
    if recurrence.has_beta:
        missed = tile.value("delta", sums, values, tile.value("mma", sums, before, factors, factor="keys"))
        values = tile.value("mma", sums, tile.value("narrow", operand, missed), factors, factor="inverse")
    added = tile.value("narrow", operand, values, before)
    results = tile.value("mma", sums, added, factors, results, factor="scores")
    if recurrence.decays:
        state = tile.value("decay", state.type, state, factors)
    state = tile.value("mma", state.type, added, factors, state, factor="transposed_keys")
    tile.create("emit", results, index)
    return state


def _step(state: ir.Value, token: dict[str, ir.Value], index: ir.Value, columns: int) -> ir.Value:
    row, values = tile.tile_type("registers", "f32", columns), token["values"]
    if "decays" in token:
        state = tile.value("decay", state.type, state, token["decays"])
    if "betas" in token:
        recalled = tile.value("reduce", row, tile.value("recall", row, state, token["keys"]))
        values = tile.value("delta", row, values, recalled, token["betas"])
    state = tile.value("outer", state.type, token["keys"], values, state)
    tile.create("emit", tile.value("reduce", row, tile.value("recall", row, state, token["queries"])), index)
    return state
