"""Builds the inventory, which has a row for each shape and its types."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from wavesmith.tools.shapes.calls import Gemm
from wavesmith.tools.shapes.logs import Tally

if TYPE_CHECKING:
    from wavesmith.tools.gguf_model import Attention

FROM_MODEL = "not logged"
"""This is the path of work that a model implies and no log shows."""
_SHOWN_OTHERS = 6
# Calls that set the library up, which nobody would take for lost work.
_HOUSEKEEPING = ("_handle", "_get_", "_set_", "_internal", "_backend", "_mode", "_query", "_is_", "_initialize")


@dataclass(frozen=True)
class Row:
    gemm: Gemm
    paths: Mapping[str, int]
    """The count of calls that each function served."""
    epilogues: frozenset[frozenset[str]] = field(default=frozenset([frozenset()]))
    role: str | None = None
    op: str = "matmul"
    experts: int = 0
    attention: Attention | None = None
    flop_each: int | None = None
    """These are the operations of one call, if they differ from the GEMM's."""

    @property
    def calls(self) -> int:
        return sum(self.paths.values())

    @property
    def tflop(self) -> float:
        """A complex product is four real ones."""
        m, n, k, batch, *_ = self.gemm
        each = self.flop_each or 2 * m * n * k * batch * (4 if self.gemm.a_type.endswith("_c") else 1)
        return each * self.calls / 1e12

    def to_json(self) -> dict[str, Any]:
        counts = {"calls": self.calls, "tflop": self.tflop, "paths": dict(self.paths)}
        epilogue = sorted(frozenset().union(*self.epilogues))
        return {**self.gemm._asdict(), **counts, "epilogue": epilogue, "op": self.op, "role": self.role}


def rows_of(tally: Tally, *, add_forms: bool) -> list[Row]:
    """A library writes each call once in every form that is on, so the forms' counts are not added unless asked."""
    paths: dict[Gemm, dict[str, int]] = defaultdict(dict)
    epilogues = defaultdict(set)
    for (gemm, path), forms in _by_form(tally).items():
        paths[gemm][path] = sum(forms.values()) if add_forms else max(forms.values())
    for call in tally.calls:
        epilogues[call.gemm].add(call.epilogue)
    return [Row(gemm, dict(sorted(paths[gemm].items())), frozenset(epilogues[gemm])) for gemm in paths]


def ranked(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (-row.tflop, row.gemm, row.op))


def remarks(tally: Tally, *, add_forms: bool) -> Iterator[str]:
    """Says what the rows leave out."""
    by_form = _by_form(tally)
    if not add_forms and (repeated := [forms for forms in by_form.values() if len(forms) > 1]):
        names = ", ".join(sorted({form for forms in repeated for form in forms}))
        unequal = sum(len(set(forms.values())) > 1 for forms in repeated)
        doubt = f". Their counts differ for {unequal:,} shape(s), where the largest is taken" if unequal else ""
        advice = "for logs of separate runs, give --add-forms"
        yield f"note: a call that is logged in several forms ({names}) counts once{doubt}; {advice}"
    libraries = Counter(gemm for gemm, _ in {(gemm, path.partition("_")[0]) for gemm, path in by_form})
    if both := sum(count > 1 for count in libraries.values()):
        yield f"note: {both:,} shape(s) are in both libraries' logs; a call that rocBLAS passed on counts twice"
    others = [(name, count) for name, count in tally.others.most_common() if not any(map(name.count, _HOUSEKEEPING))]
    if others:
        listed = ", ".join(f"{count:,} of {name}" for name, count in others[:_SHOWN_OTHERS])
        yield f"note: lines of other calls are left out: {listed}{', ...' * (len(others) > _SHOWN_OTHERS)}"
    if tally.unreadable:
        heading = f"warning: {tally.unreadable:,} line(s) look like calls and cannot be read"
        yield "\n  ".join([heading, *tally.samples, *["..."] * (tally.unreadable > len(tally.samples))])


def _by_form(tally: Tally) -> dict[tuple[Gemm, str], Counter[str]]:
    counts: dict[tuple[Gemm, str], Counter[str]] = defaultdict(Counter)
    for call, count in tally.calls.items():
        counts[call.gemm, call.path][call.form] += count
    return counts


@dataclass(frozen=True)
class Change:
    old: Row | None
    new: Row | None

    @property
    def row(self) -> Row:
        row = self.new or self.old
        assert row
        return row

    @property
    def status(self) -> str:
        if self.old is None or self.new is None:
            return "added" if self.new else "removed"
        return "unchanged" if self.old.paths == self.new.paths else "changed"

    def to_json(self) -> dict[str, Any]:
        sides = {"old": self.old, "new": self.new}
        shared = {**self.row.gemm._asdict(), "op": self.row.op, "role": self.row.role, "status": self.status}
        return shared | {
            f"{side}_{key}": getattr(row, key) if row else nothing
            for key, nothing in (("calls", 0), ("tflop", 0.0), ("paths", {}))
            for side, row in sides.items()
        }


def changes(old: Iterable[Row], new: Iterable[Row]) -> list[Change]:
    """Rows are sorted by shape, so that a shape whose types changed has its two rows together."""
    before, after = ({(row.gemm, row.op, row.role or ""): row for row in rows} for rows in (old, new))
    return [Change(before.get(key), after.get(key)) for key in sorted(before.keys() | after.keys())]
