"""Compiles a kernel's variants one at a time, as calls need them, unless the disk cache has them."""

from __future__ import annotations

import os
import threading
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from wavesmith import frontend, targets
from wavesmith.api.cache.keys import is_compiler_unchanged, key_of
from wavesmith.api.cache.store import Store
from wavesmith.options import Options
from wavesmith.runtime import records
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.manifest import Launch
from wavesmith.runtime.plan import select_variant

if TYPE_CHECKING:
    from mlir import ir

MLIR_LOCK = threading.Lock()
"""All modules share one MLIR context, which only one thread may use at a time."""


def schedule_override() -> str:
    return os.environ.get("WAVESMITH_SCHEDULE", "")


class Variants:
    def __init__(
        self,
        program: frontend.Program,
        kernel: frontend.Kernel,
        target: str,
        backend: str,
        options: Options,
        override: str | None = None,
    ) -> None:
        self._program, self._kernel, self._target, self._backend = program, kernel, target, backend
        self._options, self._override = options, schedule_override() if override is None else override
        self._store = Store.from_environment()
        self._built: dict[tuple[int, ...], list[Bundle]] = defaultdict(list)
        self._static_dims = kernel.static_dims

    def serving(self, dims: Mapping[str, int]) -> Bundle:
        built = self._built[tuple(dims[name] for name in self._static_dims)]
        if bundle := _find(built, dims):
            return bundle
        with MLIR_LOCK:
            # Another thread may have built it while this one waited.
            if bundle := _find(built, dims):
                return bundle
            bundle = self._cached(dims) if self._store.limit else self._compiled(self._graph(dims))
            built.append(replace(bundle, source_line=partial(self._source_line, dict(dims), bundle)))
            return built[-1]

    def stages(self, dims: Mapping[str, int]) -> dict[str, str]:
        from wavesmith.api.dumps import stages_of

        with MLIR_LOCK:
            return stages_of(self._graph(dims), self._backend)

    def _cached(self, dims: Mapping[str, int]) -> Bundle:
        sizes, module = [dims[name] for name in self._static_dims], None
        chip = records.to_json(targets.load(self._target).description) or self._target
        request = [self._program.texts, self._kernel.name, sizes, chip, self._backend, self._override]
        request.append(self._kernel.types)
        if self._options.passes:
            from wavesmith.ir.context import print_module
            from wavesmith.pipeline import run_plugins

            # A pass may read anything, from a global to a file, so only the IR that it leaves says what it does.
            # That text also has a digest of its code and its fields.
            run_plugins(module := self._graph(dims))
            request.append(print_module(module))
        key = key_of(*request, records.to_json(self._options.tuning))
        bundle = self._store.find(key, lambda each: _serves(each, dims))
        if bundle is None:
            bundle = self._compiled(module or self._graph(dims))
            if is_compiler_unchanged():
                self._store.add(key, bundle)
        return bundle

    def _compiled(self, module: ir.Module) -> Bundle:
        from wavesmith import compiler

        return compiler.build(module, self._backend, all_texts=False).bundle

    def _graph(self, dims: Mapping[str, int]) -> ir.Module:
        """Builds the graph of the variant that serves a call, or of all of them if a token count is left out."""
        from wavesmith import compiler

        return compiler.graph(
            self._program,
            self._kernel.name,
            self._target,
            dict(dims),
            override=self._override,
            whole_variant=dims.keys() >= set(self._kernel.dims),
            options=self._options,
        )

    def _source_line(self, dims: Mapping[str, int], bundle: Bundle, launch: Launch, line: int) -> str | None:
        from wavesmith.api.source_lines import source_line

        with MLIR_LOCK:
            return source_line(self._graph(dims), launch, bundle.files[f"{launch.symbol}.s"].decode(), line)


def _find(bundles: list[Bundle], dims: Mapping[str, int]) -> Bundle | None:
    return next((bundle for bundle in bundles if _serves(bundle, dims)), None)


def _serves(bundle: Bundle, dims: Mapping[str, int]) -> bool:
    return select_variant(bundle.manifest.kernels[0], dims) is not None
