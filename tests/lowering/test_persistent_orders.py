"""The orders in which persistent workgroups take their work, evaluated on Python's integers in place of lane IR."""

import contextlib
import operator
from collections import Counter, defaultdict
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wavesmith.ir.tile.program import Schedule
from wavesmith.lowering.to_lane.attention.ring.items import place_of
from wavesmith.lowering.to_lane.matmul.ring.fixup import FixupScheduler


class Number(int):
    """As much of a lane's Value as the orders use."""

    constant = None

    def like(self, other):
        return Number(other)

    def named(self, name):
        return self

    def at_most(self, limit):
        return Number(min(self, limit, key=int))

    def at_least(self, limit):
        return Number(max(self, limit, key=int))

    def compare(self, relation, other):
        return Number({"==": operator.eq}[relation](int(self), other))

    def select(self, then, otherwise):
        return Number(then if self else otherwise)


def _lifted(op):
    return lambda a, b: Number(op(a, b))


for _name in ("add", "sub", "rsub", "mul", "floordiv", "mod", "and", "lt", "ge"):
    setattr(Number, f"__{_name}__", _lifted(getattr(int, f"__{_name}__")))


def shares(workgroups, row_tiles, token_tiles, iterations, splits):
    """Lists each launched workgroup's assignments in order."""
    schedule, found = Schedule("stream_k", splits, workgroups, band=4, fixup=True), []
    for workgroup in range(min(workgroups, row_tiles * token_tiles * splits)):
        counts = []

        @contextlib.contextmanager
        def loop(name, count, *_, counts=counts):
            counts.append(count)
            yield SimpleNamespace(index=Number(0), carry=[])

        lane = SimpleNamespace(workgroup=Number(workgroup), constant=Number, loop=loop)
        scheduler = FixupScheduler(lane, schedule, row_tiles, Number(token_tiles), iterations, 2)
        with scheduler.assignments():
            found.append([scheduler.assignment(Number(item)) for item in range(counts[0])])
    return found


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(1, 24), st.integers(1, 9), st.integers(1, 9), st.integers(1, 30), st.integers(2, 8))
def test_a_fixup_adds_each_iteration_once_and_waits_for_no_later_work(workgroups, rows, tokens, iterations, splits):
    taken, parts = Counter(), defaultdict(list)
    for workgroup, own in enumerate(shares(workgroups, rows, tokens, iterations, splits)):
        leaves = [each.first + each.iterations < iterations for each in own]
        # It has one place in scratch, and fills that before it waits for any other's.
        assert sum(leaves) <= 1
        assert not any(each.split for each in own[: leaves.index(True) if any(leaves) else 0])
        for each in own:
            taken.update((each.row_tile, each.token_tile, each.first + step) for step in range(each.iterations))
            parts[each.row_tile, each.token_tile].append((workgroup, each))
    assert taken == Counter((n, m, k) for n in range(rows) for m in range(tokens) for k in range(iterations))
    for *others, (last, finishing) in parts.values():
        assert finishing.first + finishing.iterations == iterations and len(others) < splits
        assert [workgroup for workgroup, _ in others] == list(range(last - finishing.split, last))


@pytest.mark.parametrize(("heads", "tiles"), [(32, 64), (256, 16), (4, 224), (64, 16), (24, 47), (7, 1), (1, 900)])
def test_causal_items_are_each_taken_once_and_shared_evenly(heads, tiles):
    places = [place_of(Number(item), Number(heads), Number(tiles), 3 * 132) for item in range(heads * tiles)]
    assert sorted(places) == [(tile, head) for tile in range(tiles) for head in range(heads)]
    loads = [0] * 132
    for item, (tile, _) in enumerate(places):
        round, workgroup = divmod(item, 132)
        loads[131 - workgroup if round % 2 else workgroup] += tile + 1
    assert max(loads) <= max(1.1 * sum(loads) / 132, tiles)
