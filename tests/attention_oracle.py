"""Calls of attention with every option, and their results in float64 NumPy, one query at a time.

Nothing here uses Wavesmith.
"""

from __future__ import annotations

import dataclasses
import random
from dataclasses import dataclass

import gguf
import ml_dtypes
import numpy as np

FLOATS = {"f32": np.float32, "f16": np.float16, "bf16": ml_dtypes.bfloat16}
BOUNDS = {"f16": 2e-3, "bf16": 8e-3}


@dataclass(frozen=True)
class Case:
    """`queries` and `keys` give each sequence's count. Slots that no sequence uses hold NaN."""

    type: str = "f16"
    size: int = 64
    heads: int = 1
    groups: int = 1
    queries: tuple[int, ...] = (1,)
    keys: tuple[int, ...] = (1,)
    causal: bool = False
    window: int | None = None
    scale: float | None = None
    softcap: float | None = None
    mask: str | None = None
    """This is the mask's type."""
    cache: tuple[str, str] | None = None
    """The types of k and v, if not that of q."""
    storage: str = "dense"
    """It is `dense`, `lengths`, `paged` or `packed`."""
    page: int = 16
    packed: bool = False
    schedule: str = ""
    value_size: int | None = None
    latent: bool = False
    """Whether v is the first `value_size` elements of k."""
    wide_queries: float | None = None
    """If given, q is f32, so many times as large, and the scale so many times as small."""
    sinks: bool = False
    alibi: bool = False
    chunk: int | None = None
    indices: int | None = None
    """The count of places in each query's list of keys."""
    lse: bool = False
    mask_runs: int | None = None
    """If given, the mask hides or leaves alone most runs of so many keys, alike for all queries."""

    @property
    def types(self) -> tuple[str, str]:
        return self.cache or (self.type, self.type)

    def source(self) -> str:
        batch = "1" if self.packed else "B"
        leading = {"paged": f"PAGES, G, {self.page}", "packed": "1, G, T"}.get(self.storage, "B, G, T")
        extra = {"mask": f"{self.mask}[S, T]"} if self.mask else {}
        extra |= {"kv_lengths": "i32[B]"} if self.storage in ("lengths", "paged") else {}
        extra |= {"block_table": "i32[B, P]"} if self.storage == "paged" else {}
        extra |= {"q_ends": "i32[B]"} if self.packed else {}
        extra |= {"kv_ends": "i32[B]"} if self.storage == "packed" else {}
        extra |= {name: "f32[H]" for name in ("sinks", "alibi") if getattr(self, name)}
        extra |= {"indices": f"i32[{batch}, S, N]"} if self.indices else {}
        last = str(self.value_size or "D")
        caches = [
            f"{n}: {type}[{leading}, {size}]" for n, type, size in zip("kv", self.types, ("D", last), strict=True)
        ]
        parameters = [
            f"q: {'f32' if self.wide_queries else self.type}[{batch}, H, S, D]",
            *caches[: 1 if self.latent else 2],
            *(f"{name}: {type}" for name, type in extra.items()),
        ]
        options = {name: getattr(self, name) for name in ("causal", "window", "scale", "softcap", "chunk")}
        options |= {"scale": self._scale} if self.wide_queries else {}
        options |= {name: name for name in extra} | ({"lse": True} if self.lse else {})
        v = f"k[:, :, :, :{last}]" if self.latent else "v"
        arguments = ", ".join(f"{name} = {value}" for name, value in options.items() if value is not None)
        results = f"f32[{batch}, H, S, {last}]"
        head = (
            f"kernel attend({', '.join(parameters)}) -> {f'({results}, f32[{batch}, H, S])' if self.lse else results}"
        )
        return f"{head} {{ return attention(q, k, {v}, {arguments}) }}\nschedule attend {{ {self.schedule} }}\n"

    @property
    def _scale(self) -> float:
        return (self.scale or self.size**-0.5) / (self.wide_queries or 1)

    def call(self, seed: int = 0) -> tuple[dict[str, np.ndarray], np.ndarray | tuple[np.ndarray, np.ndarray]]:
        """Returns the arguments, and the results that they should give."""
        rng, count = np.random.default_rng(seed), len(self.queries)
        q_ends, kv_ends = np.cumsum(self.queries, dtype=np.int32), np.cumsum(self.keys, dtype=np.int32)
        shape = (1, self.heads, q_ends[-1] + 2) if self.packed else (count, self.heads, self.queries[0])
        q = rng.standard_normal((*shape, self.size)) * (self.wide_queries or 1)
        q = q.astype(FLOATS["f32" if self.wide_queries else self.type])
        places, leading, arguments = self._places(rng, kv_ends)
        arguments |= {"q": q, "q_ends": q_ends} if self.packed else {"q": q}
        values, value_size = [], self.value_size or self.size
        for name, type, size in zip("k" if self.latent else "kv", self.types, (self.size, value_size), strict=False):
            stored, exact = _stored(rng.standard_normal((leading[0], self.groups, leading[1], size)), type)
            arguments[name] = np.full_like(stored, 0xFF if stored.dtype == np.uint8 else np.nan)
            for first, third, _ in places:
                arguments[name][first, :, third] = stored[first, :, third]
            values.append(exact)
        values += [values[0][..., :value_size]] * self.latent
        mask = np.zeros((shape[2], max(self.keys) + 1 if self.storage == "paged" else leading[1]))
        if self.mask:
            mask = np.where(rng.random(mask.shape) < 0.2, -np.inf, rng.standard_normal(mask.shape))
            if self.mask_runs:
                kinds = rng.choice(3, mask.shape[1], p=[0.45, 0.4, 0.15]).repeat(self.mask_runs)[: mask.shape[1]]
                mask = np.choose(kinds, [0, -np.inf, mask])
            mask = arguments["mask"] = mask.astype(FLOATS[self.mask])
        sinks, slopes = np.full(self.heads, -np.inf), np.zeros(self.heads)
        if self.sinks:
            sinks = arguments["sinks"] = np.float32(3 + 2 * rng.standard_normal(self.heads))
        if self.alibi:
            slopes = arguments["alibi"] = np.float32(2 ** (-8 * np.arange(1, self.heads + 1) / self.heads))
        if self.indices:
            # Some are negative, and some lie past the end of their sequence.
            choices = np.arange(-3, max(*self.keys, self.indices) + 2, dtype=np.int32)
            drawn = rng.permuted(np.tile(choices, (shape[0], shape[2], 1)), axis=2)
            arguments["indices"] = drawn[..., : self.indices].copy()

        result, lse = np.zeros((*shape, value_size)), np.zeros(shape) + sinks[:, None]
        for sequence, (first, third, columns) in enumerate(places):
            batch, start = (0, q_ends[sequence] - self.queries[sequence]) if self.packed else (sequence, 0)
            k, v = (np.repeat(each[first, :, third], self.heads // self.groups, axis=1) for each in values)
            for query in range(self.queries[sequence]):
                own, at = query + len(k) - self.queries[sequence], (batch, slice(None), start + query)
                listed = arguments["indices"][batch, start + query] if self.indices else range(len(k))
                seen = [key for key in listed if 0 <= key < len(k) and self._sees(own, key)]
                added = mask[start + query, columns[seen], None].astype(np.float64)
                added = added + np.outer(np.subtract(seen, own), slopes)
                result[at], lse[at] = self._one(q[at], k[seen], v[seen], added, sinks)
        return arguments, (result, lse) if self.lse else result

    def _sees(self, own: int, key: int) -> bool:
        is_near = (key <= own or not self.causal) and (not self.window or key > own - self.window)
        return is_near and (not self.chunk or key // self.chunk == own // self.chunk)

    def _one(self, q: np.ndarray, k: np.ndarray, v: np.ndarray, added: np.ndarray, sinks: np.ndarray) -> tuple:
        scores = np.einsum("hd,thd->th", q.astype(np.float64), k) * self._scale
        scores = (self.softcap * np.tanh(scores / self.softcap) if self.softcap else scores) + added
        lse = np.logaddexp.reduce([*scores, sinks])
        return np.einsum("th,thd->hd", np.exp(scores - np.where(np.isinf(lse), 0, lse)), v), lse

    def _places(self, rng: np.random.Generator, ends: np.ndarray) -> tuple[list, tuple[int, int], dict]:
        """For each sequence, its keys' places along k's first and third dimension and in the mask; then k's sizes."""
        count, lengths = len(self.keys), np.array(self.keys, np.int32)
        keys = [np.arange(length) for length in self.keys]
        if self.storage == "packed":
            slots = [own + end - len(own) for own, end in zip(keys, ends, strict=True)]
            return [(0 * own, own, own) for own in slots], (1, ends[-1] + 3), {"kv_ends": ends}
        if self.storage == "paged":
            width = max(self.keys) // self.page + 1
            table = rng.permutation(count * width).reshape(count, width).astype(np.int32)
            places = [(row[own // self.page], own % self.page, own) for row, own in zip(table, keys, strict=True)]
            table[np.arange(width) * self.page >= lengths[:, None]] = -1
            return places, (count * width, self.page), {"block_table": table, "kv_lengths": lengths}
        places = [(0 * own + sequence, own, own) for sequence, own in enumerate(keys)]
        if self.storage == "lengths":
            return places, (count, max(self.keys) + 5), {"kv_lengths": lengths}
        return places, (count, self.keys[0]), {}


def error(actual: np.ndarray | tuple, expected: np.ndarray | tuple) -> float:
    """Where all is masked, only zeros pass, and a log-sum-exp of minus infinity. NaN is below no bound."""
    if isinstance(expected, tuple):
        (result, lse), is_empty = actual, np.isneginf(expected[1])
        lse = np.where(is_empty & np.isneginf(lse), 0, lse)
        return float(np.max([error(result, expected[0]), error(lse, np.where(is_empty, 0, expected[1]))]))
    return float(np.linalg.norm(actual.astype(np.float64) - expected) / max(np.linalg.norm(expected), 1e-30))


def _stored(values: np.ndarray, type: str) -> tuple[np.ndarray, np.ndarray]:
    if type in FLOATS:
        return values.astype(FLOATS[type]), values.astype(FLOATS[type]).astype(np.float64)
    if type == "f8e4m3":
        blocks = values.reshape(*values.shape[:-1], -1, 32)
        scales = (np.abs(blocks).max(axis=-1, keepdims=True) / 400).astype(np.float16)
        codes = (blocks / scales).astype(ml_dtypes.float8_e4m3fn)
        stored = np.concatenate([scales.view(np.uint8), codes.view(np.uint8)], axis=-1)
        return stored.reshape(*values.shape[:-1], -1), (codes.astype(np.float64) * scales).reshape(values.shape)
    kind = gguf.GGMLQuantizationType[type.upper()]
    stored = gguf.quants.quantize(values.astype(np.float32), kind)
    return stored, gguf.quants.dequantize(stored, kind).astype(np.float64)


def sweep(seed: int, count: int) -> list[Case]:
    """Alternates decode and prefill, each with every way of storing keys. Counts lie just off the edges of tiles."""
    rng, cases = random.Random(seed), []
    for number in range(count):
        storage, is_decode = ("dense", "lengths", "paged", "packed")[number // 2 % 4], number % 2 == 0
        sequences, packed, groups = rng.choice([1, 1, 2, 3]), rng.random() < 0.3, rng.choice([1, 2, 3])
        counts = [1, 1, 2] if is_decode else [9, 17, 31, 65, 129, 150]
        queries = [rng.choice(counts + [0] * packed) for _ in range(sequences)]
        keys = [rng.choice([1, 15, 33, 63, 127, 129, 200, 257, 391, 0]) for _ in range(sequences)]
        keys[0], queries[0] = rng.choice([191, 257, 391]), rng.choice(counts)
        causal, size = rng.random() < 0.6, rng.choice([8, 24, 32, 40, 64, 64, 72, 80, 96, 128, 128, 200, 256])
        case = Case(
            type=rng.choice(["f16", "bf16"]),
            size=size,
            heads=groups * rng.choice([1, 2, 3, 4, 7] if is_decode else [1, 1, 2, 3]),
            groups=groups,
            queries=tuple(queries if packed else queries[:1] * sequences),
            keys=tuple(keys[:1] * sequences if storage == "dense" else keys),
            causal=causal,
            window=rng.choice([None, None, 1, 50, 170]) if causal else None,
            scale=rng.choice([None, None, None, 0.05, -0.1]),
            softcap=rng.choice([None, None, None, 1.5]),
            mask=rng.choice([None, None, None, None, "f16", "bf16", "f32"]),
            storage=storage,
            page=rng.choice([1, 16, 24, 256]),
            packed=packed,
            schedule=rng.choice(
                ["splits = 1", "splits = 2", "splits = 3", "splits = 16" if is_decode else "splits = 1"]
            ),
        )
        if size % 32 == 0 and rng.random() < 0.6:
            formats = ["q8_0", "q4_0", "f8e4m3", "q5_1", case.type]
            case = dataclasses.replace(case, cache=(rng.choice(formats), rng.choice(formats)))
        cases.append(case)
    return cases


def varied(seed: int, count: int) -> list[Case]:
    """Gives each case of a sweep some of the options that change its softmax, its keys or its heads."""
    rng, cases = random.Random(seed), []
    for case in sweep(seed, count):
        step = 32 if case.cache else 8
        size = rng.choice([case.size, case.size, case.size, 192, 320, 512, 576])
        changes = {
            "size": size,
            "value_size": rng.choice([size, max(step, size - 64), step * rng.randint(1, size // step)]),
            "latent": rng.random() < 0.4,
            "wide_queries": rng.choice([None, None, 1.0, 1e6, 1e-9]),
            "chunk": rng.choice([None, None, None, 7, 64, 100]),
            "indices": rng.choice([None, None, None, None, 5, 70]),
            "queries": tuple(min(each, 35) for each in case.queries),
            "mask": case.mask or rng.choice([None, None, "f16"]),
            "mask_runs": rng.choice([None, 32, 64, 100, 128]),
            **{name: rng.random() < 0.4 for name in ("sinks", "alibi", "lse")},
        }
        cases.append(dataclasses.replace(case, **changes))
    return cases
