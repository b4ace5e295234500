"""The two JSON files of `bench`, field for field: a case's description, and the results.

Released files must open for ever. A new field takes a default and raises FORMAT_VERSION.
"""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from wavesmith.errors import FileError
from wavesmith.runtime import records, seals

FORMAT_VERSION = 1
LEAST_ROUNDS = 6
"""With fewer rounds, even the least and the greatest sample do not bound the median with 95% confidence."""
T = TypeVar("T")
_SHAPES = (seals.json_with("format_version", "results", "differences"), seals.json_with("format_version", "readings"))
RECORD = seals.Kind("record", seals.json_key, lambda content: any(is_so(content) for is_so in _SHAPES))


@dataclass(frozen=True)
class Origin:
    """Where code came from. A plain bundle gives only its `source` and `code_sha256`."""

    source: str
    code_sha256: str
    commit: str | None = None
    compiler: str | None = None
    toolchain: str | None = None
    backend: str | None = None
    schedule: Mapping[str, Mapping[str, bool | int | str]] = field(default_factory=dict)
    """What the passes chose for each launch."""


@dataclass(frozen=True)
class Counted:
    """These are the bytes and operations of a call, as the roofline counts them."""

    bytes: int
    operations: int
    least_seconds: Mapping[str, float]
    """The roofline's time on each card of the target."""


@dataclass(frozen=True)
class StoredArray:
    file: str
    dtype: str
    shape: tuple[int, ...]


@dataclass(frozen=True)
class Description:
    dims: Mapping[str, int]
    origin: Origin
    counted: Counted | None
    arguments: tuple[StoredArray, ...]
    expected: tuple[StoredArray, ...]


@dataclass(frozen=True)
class Machine:
    product: str
    target: str
    driver: str
    clock_policy: str


@dataclass(frozen=True)
class Result:
    """The times are seconds for one call, one sample a round."""

    name: str
    kernel: str
    dims: Mapping[str, int]
    origin: Origin
    machine: Machine
    date: str
    error: float | None
    counted: Counted | None
    times: Mapping[str, tuple[float, ...]]
    """The keys are `warm`, and `cold` if the arrays could be made to outgrow the caches."""

    def __post_init__(self) -> None:
        for samples in self.times.values():
            if len(samples) < LEAST_ROUNDS or not all(0 < sample < math.inf for sample in samples):
                raise ValueError(f"times are lists of {LEAST_ROUNDS} or more numbers above 0")
        if "warm" not in self.times:
            raise ValueError("it has no warm times")


@dataclass(frozen=True)
class Difference:
    ratio: float
    """This is the first case's time over the second's."""
    noise: float
    """A ratio may be this far from 1 by chance."""
    alternated: bool


@dataclass(frozen=True)
class Report:
    results: tuple[Result, ...]
    differences: Mapping[str, Difference] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.results:
            raise ValueError("it has no results")


def dumps(record: Description | Report) -> str:
    return json.dumps({"format_version": FORMAT_VERSION, **records.to_json(record)}, indent=1) + "\n"


def loads(kind: type[T], content: bytes, place: object) -> T:
    try:
        fields = json.loads(content)
        version = fields.pop("format_version", None) if isinstance(fields, dict) else None
        if version != FORMAT_VERSION:
            raise ValueError(f"its format version is {version}, and this Wavesmith reads {FORMAT_VERSION}")
        fields.pop(seals.JSON_KEY, None)
        return records.from_json(kind, fields, kind.__name__.lower())
    except (ValueError, RecursionError) as error:
        raise FileError(f"cannot use {place}: {error}") from None
