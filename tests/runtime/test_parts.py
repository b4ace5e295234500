"""An argument that is a dict, on the stand-in GPU. The kernel doubles the second of its two tensors."""

import sys
from dataclasses import replace

import numpy as np
import pytest

from tests.runtime import fake_torch, toy
from wavesmith.errors import ArgumentError
from wavesmith.runtime import manifest
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.module import module_of
from wavesmith.runtime.parts import Axis, GroupIndex, Part, PartsFormat

FORMAT = PartsFormat(
    block=4,
    parts=(Part("scales", "f16", (Axis(1, "N", per=2),)), Part("values", "f32", (Axis(1, "N"), Axis(4, "K", per=4)))),
    group_index=GroupIndex("groups", 4),
)
W = {"scales": np.ones(2, np.float16), "values": np.arange(24, dtype=np.float32).reshape(3, 8)}


class Tensor(fake_torch.Tensor):
    reads = 0

    def tolist(self):
        self.reads += 1
        return self.array.tolist()


def bundle(platform):
    parameters = (manifest.Scalar(8), manifest.Pointer("w.values"), manifest.Scalar(32), manifest.Pointer("y"))
    variant = manifest.Variant((), (manifest.Launch("twice", (1, "M", 1), (64, 1, 1), parameters),))
    w, y = manifest.Tensor("w", "split", ("M", 8), FORMAT), manifest.Tensor("y", "f32", ("M", 8))
    whole = toy.bundle(platform)
    return Bundle(replace(whole.manifest, kernels=(manifest.Kernel("twice", (w,), (y,), (variant,)),)), whole.files)


@pytest.fixture
def twice(machine, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", fake_torch)
    return module_of(bundle(machine.platform), "gpu").twice


def on_gpu(**changes):
    return {name: Tensor(array) for name, array in (W | changes).items()}


def test_arrays_are_copied_and_tensors_are_not(twice):
    np.testing.assert_array_equal(twice(W | {"values": np.asfortranarray(W["values"])}), 2 * W["values"])
    np.testing.assert_array_equal(twice(on_gpu()).array, 2 * W["values"])
    with pytest.raises(ArgumentError, match=r"'w\.values' has a stride of 64 bytes on axis 0, which must be dense"):
        twice(on_gpu(values=np.zeros((3, 16), np.float32)[:, :8]))
    with pytest.raises(ArgumentError, match=r"'w\.scales' is on a GPU and 'w\.values' is not"):
        twice(on_gpu() | {"values": W["values"]})


def test_a_group_index_on_a_gpu_is_read_once(twice):
    w = on_gpu(groups=np.arange(8) // 4)
    twice(w)
    twice(w)
    assert w["groups"].reads == 1
    with pytest.raises(ArgumentError, match="act-order"):
        twice(on_gpu(groups=np.arange(8) % 2))


def test_the_manifest_spells_out_the_parts():
    original = bundle("cuda").manifest
    written = original.to_json()
    assert written["kernels"][0]["arguments"][0]["format"] == {
        "kind": "parts",
        "block": 4,
        "column_order": None,
        "parts": [
            {"name": "scales", "type": "f16", "axes": [{"entries": 1, "dim": "N", "per": 2}], "most": None},
            {
                "name": "values",
                "type": "f32",
                "axes": [{"entries": 1, "dim": "N", "per": 1}, {"entries": 4, "dim": "K", "per": 4}],
                "most": None,
            },
        ],
        "group_index": {"name": "groups", "group": 4},
        "rows": 1,
        "side": None,
    }
    assert manifest.Manifest.from_json(written) == original
