"""Turns a run of ggml's nodes into the text of a kernel."""

from __future__ import annotations

import itertools
import re
import string
from collections.abc import Mapping
from dataclasses import dataclass

from wavesmith import frontend
from wavesmith.errors import CompileError
from wavesmith.ggml.memory import Memory
from wavesmith.ggml.ops import RULES
from wavesmith.ggml.runs import Run
from wavesmith.ggml.sizes import Sizes
from wavesmith.ggml.writer import Writer

_SIZE = re.compile(r"\bn\d+\b")
_FIRST_LETTERS = "MTB"
_LONGEST_NAME = 40


@dataclass(frozen=True)
class Translation:
    run: Run
    name: str
    text: str
    program: frontend.Program
    arguments: Mapping[str, Memory]
    results: tuple[Memory, ...]
    dims: Mapping[str, str]
    """For each of the kernel's dimensions, its name among the sizes."""
    sizes: Sizes

    @property
    def bindings(self) -> dict[str, int]:
        return {dim: self.sizes.peek(size) for dim, size in self.dims.items()}


def translate(run: Run) -> Translation:
    """Writes the kernel again until no more is learned of its sizes."""
    sizes, name = Sizes(run), name_of(run)
    while True:
        writer = _settled(run, sizes)
        text = writer.text(name)
        letters = itertools.chain(_FIRST_LETTERS, (each for each in string.ascii_uppercase if each not in "MTB"))
        letters = itertools.chain(letters, (f"D{count}" for count in itertools.count()))
        named = dict(zip(dict.fromkeys(_SIZE.findall(text)), letters, strict=False))
        text = _SIZE.sub(lambda found, named=named: named[found[0]], text)  # type: ignore[misc]
        dims = {dim: size for size, dim in named.items()}
        program = frontend.parse(text)
        specialised = program.kernel(name).static_dims
        if not specialised:
            results = tuple(memory for _, memory in writer.results)
            return Translation(run, name, text, program, writer.parameters, results, dims, sizes)
        for dim in specialised:
            sizes.fix(dims[dim])


def name_of(run: Run) -> str:
    """Names a kernel after its nodes' ops."""
    ops = dict.fromkeys(tensor.op.lower() for tensor in run if tensor.op not in ("INPUT", "VIEW"))
    names = itertools.accumulate(ops, lambda name, op: f"{name}_{op}", initial="ggml")
    return [name for name in names if len(name) <= _LONGEST_NAME][-1]


def _settled(run: Run, sizes: Sizes) -> Writer:
    while True:
        writer, changes = Writer(run, sizes), sizes.changes
        for tensor in run:
            if tensor.op == "INPUT":
                continue
            if tensor.op not in RULES:
                raise CompileError(f"ggml's {tensor.op} has no translation")
            if value := RULES[tensor.op](writer, tensor):
                writer.define(tensor, value)
        if sizes.changes == changes:
            sizes.fix_all_but(size for each in writer.parameters.values() for size in each.shape)
        if sizes.changes == changes:
            return writer
