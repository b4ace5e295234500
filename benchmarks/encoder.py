"""Sets the derived encoder's error and speed beside llama.cpp's. It compiles ggml-quants.c, and needs no GPU.

python -m benchmarks.encoder LLAMA_CPP_DIR                          # random weights
python -m benchmarks.encoder LLAMA_CPP_DIR q4_k iq2_s --weights MODEL_FOLDER --imatrix imatrix.gguf

The error is relative, in the Frobenius norm. With importance, each column's squares are weighted by it. Without
--imatrix the importance is log-normal. The `gguf` package decodes both sides. Times are of one core.
"""

from __future__ import annotations

import argparse
import ctypes
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import gguf
import numpy as np

import wavesmith as ws
from benchmarks.harness.tables import geometric_mean, print_table

FORMATS = ("q2_k", "q3_k", "q4_k", "q5_k", "q6_k", "iq4_nl", "iq4_xs")
# llama.cpp aborts on these without an importance matrix.
_NEED_IMPORTANCE = ("iq1_s", "iq2_xxs", "iq2_xs")
_BLOCK = 256
# All that ggml-quants.c takes from ggml.c. A row's size is set from here.
_REST_OF_GGML = """
#include <stdlib.h>
size_t row_bytes;
size_t ggml_row_size(void) { return row_bytes; }
size_t ggml_type_size(void) { abort(); }
const char *ggml_type_name(void) { abort(); }
void ggml_abort(void) { abort(); }
"""
Matrix = tuple[np.ndarray, np.ndarray]
Encoder = Callable[[np.ndarray, np.ndarray | None], np.ndarray]


def compiled(source: Path, folder: Path) -> ctypes.CDLL:
    (rest := folder / "rest.c").write_text(_REST_OF_GGML)
    files = [source / "ggml/src/ggml-quants.c", rest, f"-I{source}/ggml/include", f"-I{source}/ggml/src"]
    subprocess.run(["cc", "-O3", "-shared", "-fPIC", *files, "-o", folder / "quants.so", "-lm"], check=True)
    return ctypes.CDLL(str(folder / "quants.so"))


def peer(library: ctypes.CDLL, name: str) -> Encoder:
    type = gguf.GGMLQuantizationType[name.upper()]
    block, size = gguf.GGML_QUANT_SIZES[type]
    if name.startswith(("iq1", "iq2")):
        library.iq2xs_init_impl(int(type))
    elif name.startswith("iq3"):
        library.iq3xs_init_impl(256 if name == "iq3_xxs" else 512)

    def encode(w: np.ndarray, importance: np.ndarray | None) -> np.ndarray:
        data = np.zeros((len(w), w.shape[1] // block * size), np.uint8)
        ctypes.c_size_t.in_dll(library, "row_bytes").value = data.shape[1]
        function = getattr(library, f"quantize_{name.replace('_k', '_K')}")
        function(
            w.ctypes, data.ctypes, *map(ctypes.c_int64, w.shape), None if importance is None else importance.ctypes
        )
        return data

    return encode


def matrices(given: argparse.Namespace) -> Iterator[Matrix]:
    """Yields a model's matrices of every `--every` layer, cut to whole blocks, or else normal and heavy-tailed ones."""
    rng, shape = np.random.default_rng(0), (given.rows, 2048)
    if not given.weights:
        for values in (rng.standard_normal(shape), rng.standard_t(4, shape), rng.uniform(-1, 1, shape)):
            yield (0.02 * values).astype(np.float32), rng.lognormal(0, 1.5, shape[1]).astype(np.float32)
        return
    weights, imatrix = ws.read_safetensors(given.weights), given.imatrix and ws.read_imatrix(given.imatrix)
    for name in (each for each in weights if each.endswith("_proj.weight")):
        if int(name.partition("layers.")[2].partition(".")[0]) % given.every == 0:
            w = np.asarray(weights[name].data)
            importance = imatrix.of(name, w.shape) if imatrix else rng.lognormal(0, 1.5, w.shape[1])
            k = w.shape[1] // _BLOCK * _BLOCK
            yield w[: given.rows, :k].astype(np.float32), importance[:k].astype(np.float32)


def measured(encode: Encoder, name: str, cases: list[Matrix], *, weighted: bool) -> tuple[np.ndarray, float]:
    """Returns each matrix's error, and the nanoseconds a weight."""
    errors, seconds = [], 0.0
    encode(cases[0][0][:1], cases[0][1])
    for w, importance in cases:
        start = time.process_time()
        data = encode(w, importance if weighted else None)
        seconds += time.process_time() - start
        misses = gguf.dequantize(data, gguf.GGMLQuantizationType[name.upper()]).astype(np.float64) - w
        weights = importance if weighted else 1
        errors.append(np.sqrt((weights * misses**2).sum() / (weights * w.astype(np.float64) ** 2).sum()))
    return np.array(errors), 1e9 * seconds / sum(w.size for w, _ in cases)


def rows(library: ctypes.CDLL, names: list[str], cases: list[Matrix]) -> Iterator[list[str]]:
    for name in names:
        encoders = (lambda w, importance, name=name: ws.quantize(w, name, importance=importance), peer(library, name))
        for weighted in (True,) if name in _NEED_IMPORTANCE else (False, True):
            (ours, our_time), (theirs, their_time) = (
                measured(each, name, cases, weighted=weighted) for each in encoders
            )
            errors = (f"{geometric_mean(each):.4f}" for each in (ours, theirs))
            ratios = (f"{each:.3f}" for each in (geometric_mean(ours / theirs), max(ours / theirs)))
            yield [f"`{name}`", "yes" if weighted else "no", *errors, *ratios, f"{our_time:.0f}", f"{their_time:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", type=Path, help="llama.cpp's source")
    parser.add_argument("formats", nargs="*", default=FORMATS)
    parser.add_argument("--weights", type=Path, help="a model's folder of safetensors")
    parser.add_argument("--imatrix", type=Path, help="that model's importance matrix")
    parser.add_argument("--every", type=int, default=14, help="take one layer in so many")
    parser.add_argument("--rows", type=int, default=256, help="take so many rows of each matrix")
    given = parser.parse_args()
    header = ["Format", "Importance", "Error", "llama.cpp's", "Ratio", "Worst ratio", "ns a weight", "llama.cpp's"]
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, rows(compiled(given.source, Path(folder)), given.formats, list(matrices(given))))


if __name__ == "__main__":
    main()
