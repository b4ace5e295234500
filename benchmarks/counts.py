"""Counts what AMD kernels execute, on the emulator, at N = 12288 and K = 4096. Nothing here is a timing.

python -m benchmarks.counts                 # every built-in format
python -m benchmarks.counts q4_k iq4_xs --target gfx90a
"""

from __future__ import annotations

from typing import NamedTuple

from benchmarks.harness.building import variant
from benchmarks.harness.commands import parser_for
from benchmarks.harness.tables import print_table
from wavesmith import targets
from wavesmith.api.codec import resolve_format
from wavesmith.formats.builtins import builtin_names
from wavesmith.formats.unpack.patterns import has_patterns
from wavesmith.tools import counting
from wavesmith.tools.bindings import Bindings

N, K = 12288, 4096
QUANTIZED_ONCE = "fuse_stage = false"
CHIPS = ["gfx1151", "gfx1201", "gfx942", "gfx950"]


class Counted(NamedTuple):
    operations_per_weight: float
    """Vector instructions, once for each lane of a wave."""
    lds_instructions: int
    conflict_share: float
    spills: int


def count(chip: str, weights: str, activations: str, tokens: int, every: int = 23, schedule: str = "") -> Counted:
    """Sums over all launches of one call of the variant that serves this many tokens, from a sample of its tiles."""
    x, type = ("x", activations) if activations in ("f16", "bf16") else (f"quantize(x, {activations})", "f16")
    source = f"kernel k(x: {type}[M, K], w: {weights}[N, K]) -> f32[M, N] {{ return matmul({x}, w) }}"
    bundle = variant(source, chip, {"M": tokens, "N": N, "K": K}, schedule)
    counts = counting.count_call(bundle, Bindings.parse([f"M={tokens}"]), every)
    vector, lds, cycles, conflicts = (
        sum(each[key] for each in counts.values()) for key in ("valu", "lds", "lds_cycles", "lds_conflict_cycles")
    )
    spills = sum(launch.resources.spills + launch.resources.scratch_bytes for launch in bundle.manifest.launches)
    return Counted(vector * targets.load(chip).wave_size / (N * K), lds, conflicts / max(cycles, 1), spills)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("formats", nargs="*", default=builtin_names())
    parser.add_argument("--target", action="append", choices=targets.amd_names())
    given = parser.parse_args()
    formats, chips = given.formats, given.target or CHIPS
    cases = [(name, "bf16" if has_patterns(resolve_format(name)) else "q8_1", 1) for name in formats]
    rows = (
        [
            *case,
            *(f"{count(chip, *case, every=1, schedule=QUANTIZED_ONCE).operations_per_weight:.2f}" for chip in chips),
        ]
        for case in cases
    )
    print_table(["Weights", "Activations", "M", *chips], rows)


if __name__ == "__main__":
    main()
