"""Makes the calls that candidates run: recipes for their arguments, and samples of the reference's results."""

from __future__ import annotations

import math
import zlib
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from wavesmith import frontend
from wavesmith.api.reference import ReferenceFunction
from wavesmith.ir.graph.building import Value
from wavesmith.runtime import signature
from wavesmith.runtime.manifest import Tensor
from wavesmith.runtime.parts import PartsFormat
from wavesmith.runtime.views import Array
from wavesmith.tools import ids
from wavesmith.tools.random_inputs import random_argument
from wavesmith.tools.selftest.trials import outputs
from wavesmith.tools.tune.pack import Call, Contents
from wavesmith.tools.tune.samples import POOL_UNITS, Recipe, sample_of

# A prime, so that no tile's tokens are those of the next.
_PERIOD = 13


class Calls:
    def __init__(self, program: frontend.Program, kernel: frontend.Kernel, contents: Contents) -> None:
        self._program, self._kernel, self._contents = program, kernel, contents
        self._reference = ReferenceFunction(program, kernel)
        self._formats = {format.name: format for value in kernel.values if (format := value.type.format)}
        self._period = _PERIOD if _has_lone_tokens(kernel) else None
        self._samples: dict[tuple[int, ...], tuple[Recipe, ...]] = {}

    def at(self, dims: Mapping[str, int]) -> Call:
        """Independent tokens are repeated, so that one small reference serves every token count."""
        checked = {**dims, **dict.fromkeys(self._kernel.runtime_dims, self._period)} if self._period else dims
        if (key := tuple(checked.values())) not in self._samples:
            self._samples[key] = self._expected(checked)
        open_dims = {name: dims[name] for name in self._kernel.runtime_dims}
        return Call(open_dims, self._recipes(dims), self._samples[key], self._period)

    def _expected(self, dims: Mapping[str, int]) -> tuple[Recipe, ...]:
        declared = self._reference.signature
        arrays = [recipe.made(self._contents[recipe.pool]) for recipe in self._recipes(dims)]
        arguments = signature.grouped(declared.arguments, arrays)
        expected = outputs(declared, arguments, self._reference.unrounded(dims, arguments))
        return tuple(self._whole(sample_of(each, self._period)) for each in expected)

    def _recipes(self, dims: Mapping[str, int]) -> tuple[Recipe, ...]:
        recipes, uses = [], ids.uses_in(self._program, self._kernel, dims)
        for tensor, value in zip(self._reference.signature.arguments, self._kernel.values, strict=False):
            seed = zlib.crc32(tensor.name.encode())
            if not tensor.shape:
                recipes.append(self._whole(np.asarray(random_argument(tensor, {}, {}, np.random.default_rng(seed)))))
                continue
            if value.type.holds_ids:
                drawn = ids.drawn(tensor, uses, dims, np.random.default_rng(seed), full=True)
                shape = tuple(map(int, value.type.bound(dims).shape))
                positions = np.arange(math.prod(shape), dtype=np.int32).reshape(shape)
                recipes.append(self._whole(positions if drawn is None else drawn))
                continue
            if tensor.parts and (tensor.parts.rows > 1 or tensor.parts.side):
                recipes += self._of_whole_blocks(tensor, tensor.parts, dims, seed)
                continue
            storages = signature.part_storages(tensor, dims).values() if tensor.parts else ()
            period = self._period if value.type.shape[0] in self._kernel.runtime_dims else None
            pools = self._pools(tensor, np.random.default_rng(seed))
            for pool, storage in zip(pools, storages or [signature.storage_of(tensor, dims)], strict=True):
                name = self._contents.add(pool.tobytes())
                recipes.append(Recipe(name, seed + len(recipes), storage.dtype, tuple(storage.shape), period))
        return tuple(recipes)

    def _of_whole_blocks(self, tensor: Tensor, format: PartsFormat, dims: Mapping[str, int], seed: int) -> list[Recipe]:
        """Every matrix draws its blocks from one pool, alike in all its tensors, and has that pool's side table."""
        pooled = replace(tensor, shape=(format.rows, POOL_UNITS * format.block))
        drawn = random_argument(pooled, {}, self._formats, np.random.default_rng(seed))
        arrays = dict(zip(pooled.part_entries, signature.flattened([pooled], [drawn]), strict=True))
        storages, recipes = signature.part_storages(tensor, dims), []
        experts = math.prod(storages[format.parts[0].name].shape[: len(tensor.shape) - 2])
        for name, (dtype, _, shape) in storages.items():
            if format.block_bytes(name):
                recipes.append(Recipe(self._contents.add(arrays[name].tobytes()), seed, dtype, shape))
            elif format.side and name == format.side.offsets:
                recipes.append(self._whole(np.arange(experts + 1, dtype=dtype) * len(arrays[format.side.name])))
            elif format.side and name == format.side.name:
                recipes.append(self._whole(np.tile(arrays[name], (experts, 1))))
            else:
                recipes.append(self._whole(np.resize(arrays[name], shape)))
        return recipes

    def _pools(self, tensor: Tensor, rng: np.random.Generator) -> list[Array]:
        block = tensor.format.block if tensor.format else 1
        drawn = random_argument(replace(tensor, shape=(POOL_UNITS, block)), {}, self._formats, rng)
        if isinstance(drawn, np.ndarray):
            return [drawn]
        return [np.resize(part, POOL_UNITS) for part in drawn.values()]

    def _whole(self, array: Array) -> Recipe:
        return Recipe(self._contents.add(array.tobytes()), None, array.dtype.name, array.shape)


def _has_lone_tokens(kernel: frontend.Kernel) -> bool:
    """Whether each token's results depend on that token alone, and do the same work whichever it is."""
    if len(kernel.runtime_dims) != 1 or any(value.type.holds_ids for value in kernel.values):
        return False
    (tokens,) = kernel.runtime_dims
    if any(tokens in op.dims for op in kernel.ops if not op.operands):
        return False

    def is_by_token(value: Value) -> bool:
        return value.type.shape[:1] == (tokens,) and value.type.dims.count(tokens) == 1

    touched = [op for op in kernel.ops if any(tokens in each.type.dims for each in (op, *op.operands))]
    is_plain = all(is_by_token(value) or tokens not in value.type.dims for value in kernel.values)
    return is_plain and all(is_by_token(op) and op.kind != "attention" for op in (*touched, *kernel.returned))
