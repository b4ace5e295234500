"""Reads rocprofv3's counter CSVs, and turns their request counts into bytes."""

from __future__ import annotations

import csv
import itertools
import math
import statistics
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from wavesmith.errors import FileError
from wavesmith.tools import terminal, text_files

_NEEDED = ("kernel_name", "counter_name", "counter_value")
_MIB, _LONGEST_NAME = 1 << 20, 60
# Traffic one way is taken to be alone while that the other way is below this share of it.
_MIXED = 0.01


@dataclass(frozen=True)
class Fit:
    direction: str
    request_bytes: int
    offset: int
    fitted_mib: Sequence[int]
    needs_level: str


@dataclass(frozen=True)
class Reading:
    """A summary of one counter over the dispatches of a kernel at one grid size."""

    kernel: str
    grid: str
    counter: str
    dispatches: int
    value: float
    """This is the median over the dispatches."""
    bytes: int | None
    warnings: tuple[str, ...]


def read(paths: Iterable[Path], target: str) -> list[Reading]:
    totals: dict[tuple[str, str], dict[str, dict[object, float]]] = defaultdict(lambda: defaultdict(dict))
    for path in paths:
        for line, row, value in _rows(path):
            # A counter that is not summed has a row for each of its instances.
            dispatch = (path, row.get("process_id"), row.get("dispatch_id") or row.get("correlation_id") or line)
            kernel = row["kernel_name"].removesuffix(".kd"), row.get("grid_size", "").removesuffix(".0")
            values = totals[kernel][row["counter_name"]]
            values[dispatch] = values.get(dispatch, 0) + value
    fits = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")).get(target, {})
    fits = {counter: Fit(**fields) for counter, fields in fits.items()}
    readings = []
    for kernel, counters in totals.items():
        medians = {counter: statistics.median(values.values()) for counter, values in counters.items()}
        for counter, value in medians.items():
            readings.append(
                Reading(*kernel, counter, len(counters[counter]), value, *_converted(counter, medians, fits))
            )
    return readings


def lines(readings: Sequence[Reading], target: str) -> Iterator[str]:
    warnings = list(dict.fromkeys(warning for reading in readings for warning in reading.warnings))
    rows = []
    for each in readings:
        value = f"{each.value:,.{0 if each.value.is_integer() else 3}f}"
        marks = ", ".join(str(warnings.index(warning) + 1) for warning in each.warnings)
        size = "-" if each.bytes is None else f"{each.bytes:,}"
        names = [ascii(name)[1:-1][:_LONGEST_NAME] for name in (each.kernel, each.grid, each.counter)]
        rows.append([*names, f"{each.dispatches:,}", value, size, marks])
    yield terminal.table(["kernel", "grid", "counter", "dispatches", "median", "bytes", "warnings"], rows)
    yield from (f"warning {number}: {warning}" for number, warning in enumerate(warnings, 1))
    if all(reading.bytes is None and reading.value for reading in readings):
        yield f"note: none of these counters has a known conversion to bytes on {target}"


def _converted(
    counter: str, medians: Mapping[str, float], fits: Mapping[str, Fit]
) -> tuple[int | None, tuple[str, ...]]:
    value, fit = medians[counter], fits.get(counter)
    if fit is None:
        advice = f"; for traffic, use {' and '.join(fits)}" if fits else ""
        return None, () if value else (f"a zero may mean that the counter does not work on this chip{advice}",)
    if not value:
        unseen = f", or if under {-fit.offset * fit.request_bytes / _MIB:g} MiB is {fit.direction}" * (fit.offset < 0)
        return None, (f"{counter} is zero if the power level is not {fit.needs_level}{unseen}",)
    size, (least, most), warnings = max(round((value - fit.offset) * fit.request_bytes), 0), fit.fitted_mib, []
    if not least * _MIB <= size <= most * _MIB:
        warnings.append(f"{counter} was fitted only from {least} to {most} MiB {fit.direction}; this is outside that")
    if any(medians.get(other, 0) > _MIXED * value for other in fits if fits[other].direction != fit.direction):
        warnings.append("the fits are of kernels that only read or only write, and this one does both")
    return size, tuple(warnings)


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str], float]]:
    with text_files.opened(path) as file:
        number, first = next(((n, line) for n, line in enumerate(file, 1) if _NEEDED[-1] in line.lower()), (0, ""))
        reader = csv.reader(
            itertools.chain([first], file), delimiter=max(",;\t|", key=first.count), skipinitialspace=True
        )
        header, found = [name.strip().lower() for name in next(reader)], False
        if not set(_NEEDED) <= set(header):
            raise FileError(
                f"{path} has no columns Kernel_Name, Counter_Name and Counter_Value;"
                " `rocprofv3 --pmc COUNTER --output-format csv` writes them to *_counter_collection.csv"
            )
        try:
            for cells in ([" ".join(cell.split()) for cell in cells] for cells in reader):
                if any(cells) and [cell.lower() for cell in cells] != header:
                    found = True
                    yield number + reader.line_num - 1, *_checked(header, cells)
        except (csv.Error, ValueError) as error:
            raise FileError(f"{path}:{number + reader.line_num - 1}: error: {error}") from None
    if not found:
        raise FileError(f"{path} has no counter values; did any kernel run?")


def _checked(header: Sequence[str], cells: Sequence[str]) -> tuple[dict[str, str], float]:
    if len(cells) < len(header) or any(cells[len(header) :]):
        raise ValueError(f"this row has {len(cells)} cells, and the header has {len(header)}")
    row = dict(zip(header, cells, strict=False))
    try:
        if row["kernel_name"] and row["counter_name"] and 0 <= (value := float(row["counter_value"])) < math.inf:
            return row, value
    except ValueError:
        pass
    raise ValueError(f"expected a kernel, a counter and a number such as 4096.0, not {[row[name] for name in _NEEDED]}")
