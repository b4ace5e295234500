"""Takes one run from its description to its entry."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

from wavesmith.api.variants import Variants
from wavesmith.errors import CompileError, Error
from wavesmith.ggml.entries import entry_of, split_entry
from wavesmith.ggml.runs import Run, read_run
from wavesmith.ggml.translation import name_of, translate
from wavesmith.options import Options

TUNING_VARIABLE = "GGML_WAVESMITH_TUNING"


def compile_run(chip: str, described: Sequence[Mapping[str, Any]]) -> bytes | str:
    """Returns the entry, or else an error's text."""
    run = read_run(described)
    try:
        options = Options.of(os.environ.get(TUNING_VARIABLE) or None)
        return _entry(run, chip, options)
    except (Error, OSError) as error:
        nodes = "; ".join(f"{each.op} {each.type}{list(each.sizes)}" for each in run)
        return f"cannot compile {name_of(run)} for {chip} ({nodes}): {error}"


def _entry(run: Run, chip: str, options: Options) -> bytes:
    try:
        translation = translate(run)
        program = translation.program
        variants = Variants(program, program.kernel(translation.name), chip, "llvm", options)
        return entry_of(translation, variants.serving(translation.bindings))
    except CompileError as error:
        if sum(each.op not in ("INPUT", "VIEW") for each in run) == 1:
            raise
        return split_entry(run, str(error))
