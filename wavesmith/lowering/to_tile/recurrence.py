"""The loop of some columns of a linear_attention's state over the tokens of one sequence."""

from __future__ import annotations

from mlir import ir

from wavesmith.ir.tile import building as tile
from wavesmith.ir.tile.program import Distribution, Program
from wavesmith.planning.recurrence import Recurrence

OPERANDS = {"queries": "q", "keys": "k", "values": "v", "decays": "log_decay", "betas": "beta", "state": "state"}
"""The operand of the graph's op that each `tile.operand` is a part of."""


def lower_recurrence(recurrence: Recurrence) -> Program:
    plan, given = recurrence.checked_plan(), recurrence.node.named_operands
    rows, columns = recurrence.key_size, plan.waves * recurrence.columns_per_wave(plan)
    lengths = {"queries": rows, "keys": rows, "values": columns, "decays": recurrence.decays, "betas": 1}
    wanted = Distribution(may_be_idle="ends" in given)
    with tile.program(recurrence.launch.name, distribution=wanted, sched_barriers="loads") as program:
        (work,) = program.block.arguments

        def operand(name: str, *shape: int | str) -> ir.Value:
            element = given[OPERANDS[name]].type.element
            return tile.value("operand", tile.tile_type("global", element, *shape), work, name=name)

        stored = operand("state", rows, columns)
        state = tile.value("load", tile.moved_to("registers", stored), stored)
        sources = {name: operand(name, "tokens", size) for name, size in lengths.items() if OPERANDS[name] in given}
        with tile.loop(tile.value("iterations", "i32", work), state) as loop:
            token = {}
            for name, source in sources.items():
                type = tile.tile_type("registers", given[OPERANDS[name]].type.element, lengths[name])
                token[name] = tile.value("load", type, source, loop.index, stages=2)
            loop.carry = [_step(loop.carry[0], token, loop.index, columns)]
        tile.create("update", *loop.results, stored)
    return program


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
