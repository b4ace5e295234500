"""Pads, with their arguments and results laid over ggml's memory as the backend lays them."""

import numpy as np
import pytest

import wavesmith as ws
from tests.ggml.test_translation import Nodes, serves
from wavesmith.ggml.jobs import compile_run
from wavesmith.ggml.runs import numbers_of, read_run
from wavesmith.ggml.translation import translate
from wavesmith.runtime import expression


def padding(x, pads, is_circular=False):
    """Each axis has a count before and a count after, outermost axis first."""
    nodes, sizes = Nodes(), np.add(x.shape, np.sum(pads, 1)).tolist()
    source = nodes.add("INPUT", x.shape[::-1], strides=x.strides[::-1])
    nodes[source]["is_plain"] = x.strides[-1] == x.itemsize
    nodes.add("PAD", sizes[::-1], source, params=[*np.ravel(pads[::-1]).tolist(), is_circular])
    return nodes


def padded(translation, run, x):
    numbers = numbers_of(run)
    numbers |= {name: expression.evaluate(value, numbers) for name, value in translation.sizes.definitions.items()}
    y = np.full(run[1].sizes[::-1], np.nan, np.float32)

    def view(memory):
        shape, strides, (offset,) = (
            [expression.evaluate(each, numbers) for each in own]
            for own in (memory.shape, memory.strides, [memory.offset])
        )
        return np.ndarray(shape, np.float32, y if memory.tensor.index else x.base, offset, strides)

    kernel = ws.compile(translation.text, device="reference").kernels[translation.name]
    results = kernel(*map(view, translation.arguments.values()))
    for memory, result in zip(translation.results, results if isinstance(results, tuple) else [results], strict=True):
        view(memory)[...] = result
    return y


def by_numpy(x, pads, is_circular):
    """A negative count crops."""
    whole = np.pad(x, np.maximum(pads, 0), "wrap" if is_circular else "constant")
    cuts = np.maximum(np.negative(pads), 0)
    return whole[tuple(slice(low, size - high) for (low, high), size in zip(cuts, whole.shape, strict=True))]


def elements(shape, order=(0, 1, 2, 3)):
    flat = np.arange(1, np.prod(shape) + 1, dtype=np.float32)
    flat[0], flat[-1] = np.inf, np.nan
    return flat.reshape(shape).transpose(order)


@pytest.mark.parametrize("seed", range(24))
def test_any_pad_is_numpys_and_so_is_any_other_that_its_kernel_serves(seed):
    rng, is_circular = np.random.default_rng(seed), seed % 3 == 2
    order, least = rng.permutation(4) if seed % 2 else range(4), -1 if seed % 4 == 3 else 0
    shape = rng.choice([3, 4] if least else [1, 3, 4], 4)
    pads = rng.integers(least, 6, (4, 2)) * (rng.random((4, 2)) < 0.5)
    translation = translate(read_run(padding(elements(shape, order), pads, is_circular)))
    for trial in range(12):
        x = elements(shape + bool(trial) * (rng.random(4) < 0.2), order)
        others = pads + bool(trial) * rng.choice([-1, 0, 0, 0, 0, 1], (4, 2)) * [0, 1]
        run = read_run(padding(x, others, is_circular))
        if min(run[1].sizes) > 0 and (not trial or serves(translation, run)):
            np.testing.assert_array_equal(padded(translation, run, x), by_numpy(x, others, is_circular))


@pytest.mark.parametrize("is_circular", [False, True])
def test_one_kernel_pads_any_count_of_tokens(is_circular):
    first, (x, pads) = elements((1, 2, 5, 8)), (elements((1, 2, 9, 8)), [(0, 0), (0, 0), (2, 7), (0, 0)])
    nodes = padding(first, [(0, 0), (0, 0), (2, 3), (0, 0)], is_circular)
    translation, run = translate(read_run(nodes)), read_run(padding(x, pads, is_circular))
    assert serves(translation, run) and isinstance(compile_run("sm_90", nodes), bytes)
    np.testing.assert_array_equal(padded(translation, run, x), by_numpy(x, pads, is_circular))
