"""Checks and times Wavesmith's sm_90 code on a Hopper GPU, beside the fastest peers.

The two steps may be on two machines: building needs no GPU, and the rest needs no compiler.

    python benchmarks/hopper.py build out/speed               # the cases that the README quotes
    python benchmarks/hopper.py time out/speed
    python benchmarks/hopper.py build out/ragged --conform    # small awkward shapes, for errors only
    python benchmarks/hopper.py conform out/ragged

`time` needs torch with CUDA, gguf, ml_dtypes, humming-kernels 0.1.19 and vllm-gguf-plugin 0.0.3 (both with --no-deps).
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from hopper_cases import ACTIVATIONS, SHAPES, WEIGHTS
from oracle import NEW_FORMAT


def shape(text: str) -> tuple[int, int]:
    n, k = text.split("x")
    return int(n), int(k)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    build = commands.add_parser("build", help="compile the cases into a folder")
    build.add_argument("--formats", nargs="+", choices=[*WEIGHTS, NEW_FORMAT])
    build.add_argument("--prepacked", action="store_true", help="time each format prepacked as well")
    build.add_argument("--activations", nargs="+", choices=ACTIVATIONS)
    build.add_argument("--tokens", nargs="+", type=int, metavar="M")
    build.add_argument("--shapes", nargs="+", type=shape, default=SHAPES, metavar="NxK")
    build.add_argument("--schedule", action="append", default=[], help='one more candidate, as "waves=4,unroll=2"')
    build.add_argument("--conform", action="store_true", help="build the cases of `conform`, not those of `time`")
    build.add_argument("--brief", action="store_true", help="with --conform, build one variant of each regime")
    build.add_argument("--gguf", type=Path, help="with --conform, add this file's matrices")
    time = commands.add_parser("time", help="check and time a folder's cases")
    time.add_argument("--json", type=Path, help="also write the results to this file")
    conform = commands.add_parser("conform", help="check a folder's cases against their saved expectations")
    for command in (build, time, conform):
        command.add_argument("folder", type=Path)
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    # The GPU machine may have this checkout and no installation of it.
    sys.path.append(str(Path(__file__).resolve().parents[1]))
    if options.command == "build":
        import hopper_build

        return hopper_build.build(options)
    import hopper_report

    if options.command == "time":
        return hopper_report.time_folder(options.folder, options.json)
    return hopper_report.conform_folder(options.folder)


if __name__ == "__main__":
    sys.exit(main())
