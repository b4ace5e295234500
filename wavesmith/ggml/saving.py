"""A kernel as the backend saves it: after comments that explain its dimensions, and give commands with their sizes."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator

from wavesmith.ggml.translation import Translation

_TOKENS, _KEYS = "tokens", "keys in the context"
# For an op, what an axis of a source counts. A source of None is the node itself.
_MEANINGS = {
    "FLASH_ATTN_EXT": ((0, 1, _TOKENS), (0, 3, "sequences"), (1, 1, _KEYS), (3, 0, _KEYS)),
    "MUL_MAT": ((None, 1, _TOKENS), (None, 2, "sequences")),
    "MUL_MAT_ID": ((None, 2, _TOKENS),),
    "ROPE": ((None, 2, _TOKENS),),
    "SET_ROWS": ((None, 1, "cells of a cache"),),
    "GET_ROWS": ((1, 0, "rows that are picked"), (0, 1, "rows to pick from")),
}
_TUNED = re.compile(r"(?:matmul|attention)\((?!.*specialise)")
# The last count of each variant up to llama.cpp's default --ubatch-size. One token has a kernel of its own.
_TOKEN_COUNTS = "4,8,16,32,64,128,256,512"


def file_stem(translation: Translation) -> str:
    return f"{translation.name}-{hashlib.sha256(translation.text.encode()).hexdigest()[:8]}"


def saved_text(translation: Translation, chip: str) -> str:
    meanings, sizes = _meanings(translation), translation.bindings
    ranges = sizes | {dim: _TOKEN_COUNTS for dim in sizes if meanings[dim] == _TOKENS}
    start = f"{file_stem(translation)}.ws --target {chip}"
    explain, tune = ("".join(f" {dim}={size}" for dim, size in each.items()) for each in (sizes, ranges))
    lines = [f"{dim}: {meaning}" for dim, meaning in meanings.items()] + [f"wavesmith explain {start}{explain}"]
    lines += [f"wavesmith tune {start}{tune} -o tuned.json"] * bool(_TUNED.search(translation.text))
    return "".join(f"# {line}\n" for line in lines) + f"\n{translation.text}"


def _meanings(translation: Translation) -> dict[str, str]:
    """Where several ops have a dimension, the first one names it."""
    known = dict(reversed(list(_named_sizes(translation))))
    return {dim: known.get(size) or _place_of(size, translation) for dim, size in translation.dims.items()}


def _named_sizes(translation: Translation) -> Iterator[tuple[int | str, str]]:
    for node in translation.run:
        for source, axis, meaning in _MEANINGS.get(node.op, ()):
            if tensor := node if source is None else node.sources[source]:
                yield translation.sizes.of(tensor.size_name(axis)), meaning


def _place_of(size: str, translation: Translation) -> str:
    arrays = translation.arguments.items()
    places = (f"axis {each.shape.index(size)} of {name}" for name, each in arrays if size in each.shape)
    return next(places, "an axis of a result")
