"""Reads one logged call of rocBLAS or hipBLASLt, in any of their forms."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Mapping
from typing import NamedTuple

START = r"\{ *\"?\w+\"?: |rocblas[_-]|hipblaslt-bench|rocblaslt_matmul\]"
"""Matches the place in a line where a call may start."""
_CALL = re.compile(r"\{ *\"?\w+\"?: |rocblas_\w+,(?! )|rocblas-bench|hipblaslt-bench")
_GEMM = re.compile(r"(?:rocblas_)?([hsdcz]?)(gemm(?:_strided)?(?:_batched)?(?:_ex)?)3?(?:_64)?")
_PRECISIONS = {"h": "f16_r", "s": "f32_r", "d": "f64_r", "c": "f32_c", "z": "f64_c"}
_KEY_AND_VALUE = re.compile(r"[\"']?(\w+)[\"']? *: *[\"']?([^,\"'} ]*)")
_FLAG = re.compile(r"(?<!\S)--?([A-Za-z]\w*)(?:[ \t]+(?!--?[A-Za-z](?!an\b|nf\b))(\S+)|=(\S+))?")
_TYPE = re.compile(r"(?:c_)?([a-z]+\d+\w*?)(_r|_c|(?<=f32))")
# rocBLAS has misspelt the first, and hipBLASLt has two names for bf16.
_TYPE_SPELLINGS = {"i_r32": "i32_r", "b16_r": "bf16_r"}
_SYNONYMS = {"transposeA": "transA", "transposeB": "transB", "composite_compute_type": "compute_type"}
_SYNONYMS |= {"M": "m", "N": "n", "K": "k", "sizem": "m", "sizen": "n", "sizek": "k"}
_SYNONYMS |= {"f": "function", "rocblas_function": "function", "precision": "r"}
_UNSET = ("0", "false", "none")
_FLAGGED = {"scaleA": "scales", "scaleB": "scales", "scaleC": "scales", "scaleD": "scales"}
_FLAGGED |= {"scaleAlpha_vector": "scales", "gradient": "gradient", "use_e": "auxiliary output"}


class Gemm(NamedTuple):
    """Column-major: D [m, n] = op(A) op(B). In a linear layer, A is the weights and n counts tokens."""

    m: int
    n: int
    k: int
    batch: int
    trans_a: str
    trans_b: str
    a_type: str
    b_type: str
    d_type: str
    compute_type: str


class Call(NamedTuple):
    gemm: Gemm
    path: str
    """The function that served the call, without its precision and `_64`."""
    form: str
    epilogue: frozenset[str]
    """What the call does besides the matmul: `alpha`, `beta`, `bias TYPE`, an activation, and so on."""
    times: int


class Other(NamedTuple):
    """A call that is no GEMM, or one in a form that has no sizes."""

    function: str


class Unreadable(NamedTuple):
    reason: str


Finding = Call | Other | Unreadable


@functools.lru_cache(maxsize=4096)
def findings(text: str) -> tuple[Finding, ...]:
    """Reads a line from its first START. Threads that log at once may put several calls on one line."""
    starts = sorted({0, *(found.start() for found in _CALL.finditer(text))})
    found: list[Finding] = []
    for start, end in itertools.pairwise([*starts, len(text)]):
        try:
            found += _read(text[start:end].strip())
        except ValueError as error:
            found.append(Unreadable(str(error)))
    return tuple(found)


def _read(text: str) -> list[Finding]:
    if text.startswith("{"):
        return _profile(text)
    if re.match(r"(rocblas|hipblaslt)-bench(\.exe)?\s+-", text):
        return _bench(text)
    if text.startswith("rocblaslt_matmul]"):
        return [Other("rocblaslt_matmul (for its sizes, set HIPBLASLT_LOG_MASK=32)")]
    return _trace(text) if re.match(r"rocblas_\w+,(?! )", text) else []


def _trace(text: str) -> list[Finding]:
    # A complex number is (real,imaginary).
    name, *values = re.sub(r"\(([^,()]*),([^,()]*)\)", r"\1+\2j", text).split(",")
    if (gemm := _GEMM.fullmatch(name)) is None:
        return [Other(name)]
    if len(values) <= len(keys := _trace_keys(gemm[2])):
        raise ValueError(f"it ends after {len(values)} values")
    fields = dict(zip(keys, values, strict=False))
    for key in keys:
        if key.startswith(("ld", "stride")) and not re.fullmatch(r"-?\d+", fields[key]):
            raise ValueError(f"{key} is '{fields[key][:20]}'")
    return [_rocblas(name, "trace", fields)]


@functools.cache
def _trace_keys(family: str) -> tuple[str, ...]:
    """Lists the fields up to the last that is needed. Another always follows that one."""
    is_extended = family.endswith("_ex")

    def matrix(name: str) -> list[str]:
        return [name, *[f"{name}_type"] * is_extended, f"ld{name}", *[f"stride_{name}"] * ("strided" in family)]

    keys = ["transA", "transB", "m", "n", "k", "alpha", *matrix("a"), *matrix("b"), "beta", *matrix("c")]
    return (
        *keys,
        *matrix("d") * is_extended,
        *["batch_count"] * ("batched" in family),
        *["compute_type"] * is_extended,
    )


def _bench(text: str) -> list[Finding]:
    pairs = [(_SYNONYMS.get(key, key), spaced or joined or "true") for key, spaced, joined in _FLAG.findall(text)]
    fields = dict(pairs)
    if text.startswith("rocblas"):
        name = "rocblas_" + _field(fields, "function")
        return [_rocblas(name, "bench", fields)] if _GEMM.fullmatch(name) else [Other(name)]
    sizes = [[value for key, value in pairs if key == axis] for axis in "mnk"]
    if len(set(map(len, sizes))) > 1 or not sizes[0]:
        raise ValueError("it does not have -m, -n and -k equally often")
    path = "hipblaslt_grouped" if len(sizes[0]) > 1 or "grouped_gemm" in fields else "hipblaslt"
    return [_call(path, "bench", fields | {"m": m, "n": n, "k": k}) for m, n, k in zip(*sizes, strict=True)]


def _profile(text: str) -> list[Finding]:
    body, closed, _ = text.partition("}")
    fields = {_SYNONYMS.get(key, key): value for key, value in _KEY_AND_VALUE.findall(body)}
    name = fields.get("function", "")
    if name != "matmul" and not _GEMM.fullmatch(name):
        return [Other(name)] if name.startswith("rocblas_") else []
    if not closed:
        raise ValueError("it has no closing brace")
    return [_call("hipblaslt", "profile", fields) if name == "matmul" else _rocblas(name, "profile", fields)]


def _rocblas(name: str, form: str, fields: Mapping[str, str]) -> Call:
    gemm = _GEMM.fullmatch(name)
    assert gemm
    if "batched" in name:
        _field(fields, "batch_count")
    if not name.endswith(("_ex", "_ex3", "_ex_64")):
        fields = {**fields, "r": _PRECISIONS[gemm[1]] if gemm[1] else _field(fields, "r")}
    return _call(f"rocblas_{gemm[2]}", form, fields)


def _call(path: str, form: str, fields: Mapping[str, str]) -> Call:
    types = [_type(fields, key) for key in ("a_type", "b_type", "d_type", "compute_type")]
    m, n, k = (_count(fields, key) for key in "mnk")
    gemm = Gemm(m, n, k, _count(fields, "batch_count", "1"), _op(fields, "transA"), _op(fields, "transB"), *types)
    return Call(gemm, path, form, _epilogue(fields), _count(fields, "call_count", "1"))


def _epilogue(fields: Mapping[str, str]) -> frozenset[str]:
    steps = {step for key, step in _FLAGGED.items() if fields.get(key, "0") not in _UNSET}
    for key, neutral in (("alpha", 1), ("beta", 0)):
        try:
            is_neutral = complex(fields.get(key, neutral)) == neutral
        except ValueError:
            is_neutral = False
        steps |= set() if is_neutral else {key}
    if fields.get("bias_vector", "0") not in _UNSET:
        steps.add(f"bias {_type(fields, 'bias_type' if 'bias_type' in fields else 'd_type')}")
    return frozenset(steps | {fields.get("activation_type", "none")} - {"none"})


def _field(fields: Mapping[str, str], key: str, default: str | None = None) -> str:
    if (value := fields.get(key, default)) is None:
        raise ValueError(f"it has no {key}")
    return value


def _count(fields: Mapping[str, str], key: str, default: str | None = None) -> int:
    if not re.fullmatch(r"[0-9]{1,19}", value := _field(fields, key, default)):
        raise ValueError(f"{key} is '{value[:20]}'")
    return int(value)


def _op(fields: Mapping[str, str], key: str) -> str:
    if (value := _field(fields, key).upper()) not in ("N", "T", "C"):
        raise ValueError(f"{key} is '{value[:20]}'")
    return value


def _type(fields: Mapping[str, str], key: str) -> str:
    """`f16_r` is `f16`, and `f32_c` stays."""
    value = _field(fields, key, fields.get("r"))
    if (found := _TYPE.fullmatch(_TYPE_SPELLINGS.get(value, value))) is None:
        raise ValueError(f"{key} is '{value[:20]}'")
    return found[1] + "_c" * (found[2] == "_c")
