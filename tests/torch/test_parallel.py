import copy
import datetime

import numpy as np
import pytest
import torch
from torch import distributed

import wavesmith as ws
import wavesmith.torch as wt
from tests.torch.families import decoded, model_of
from tests.torch.toolkit import IDS, error, tiny
from wavesmith.formats.builtins import builtin_names


def random_weight(rows, columns, format):
    weight, rng = wt.Weight.empty(rows, columns, format), np.random.default_rng(0)
    if weight.declared.parts and weight.declared.parts.side:
        return wt.Weight.quantize(torch.from_numpy(rng.normal(size=(rows, columns)) ** 5).bfloat16(), format)
    for tensor in weight.tensors:
        stored = tensor.view(torch.uint8)
        stored.copy_(torch.from_numpy(rng.integers(0, 120, stored.shape, dtype=np.uint8)))
    return weight


@pytest.mark.parametrize("format", builtin_names())
def test_the_parts_of_every_format_hold_the_same_values(format):
    weight = random_weight(80, 1280, format)
    for axis, by in enumerate(["rows", "columns"]):
        parts = wt.split(weight, by, 3)
        assert torch.equal(torch.cat([part.dequantize() for part in parts], axis), weight.dequantize())


def test_cuts_are_as_even_as_the_blocks_allow():
    weight = wt.Weight.empty(10, 1280, "q4_k")
    assert [part.columns for part in wt.split(weight, "columns", 2)] == [768, 512]
    assert [part.rows for part in wt.split(weight, "rows", 2, multiple=4)] == [8, 2]
    with pytest.raises(ws.ArgumentError, match="only every 256 columns, so not into 6 parts"):
        wt.split(weight, "columns", 6)
    with pytest.raises(ws.ArgumentError, match="did you mean 'columns'"):
        wt.split(weight, "column", 2)


def worker(rank, store):
    torch.set_num_threads(1)
    timeout = datetime.timedelta(seconds=120)
    distributed.init_process_group("gloo", init_method=f"file://{store}", rank=rank, world_size=2, timeout=timeout)
    torch.manual_seed(0)
    linear, x = wt.Linear.quantize(torch.nn.Linear(96, 37), "q4_0"), torch.randn(2, 3, 96)
    whole = linear(x)
    by_rows, by_columns = wt.shard(linear, "rows"), wt.shard(linear, "columns")
    assert (by_rows.weight.shape, by_columns.weight.shape) == [((19, 96), (37, 64)), ((18, 96), (37, 32))][rank]
    assert torch.equal(by_rows(x), whole)
    assert torch.equal(wt.shard(linear, "rows", gather=False)(x), whole.split(19, -1)[rank])
    assert error(by_columns(x), whole) < 1e-6
    assert error(by_columns(x.split(64, -1)[rank]), whole) < 1e-6
    both = torch.compile(lambda x: by_rows(x) + by_columns(x), fullgraph=True, backend="eager")
    assert error(both(x), 2 * whole) < 1e-6

    plain = tiny(attention_bias=True)
    expected = wt.swap(copy.deepcopy(plain), "q4_0")(IDS).logits
    for fuse in (True, False):
        model = wt.swap(copy.deepcopy(plain), "q4_0", fuse=fuse, group=distributed.group.WORLD)
        assert model.model.layers[0].mlp.down_proj.weight.columns == [64, 32][rank]
        assert error(model(IDS).logits, expected) < 1e-3
    with pytest.raises(ws.ArgumentError, match="o_proj would be cut every 16 columns"):
        wt.swap(tiny(head_dim=8), "q4_0", group=distributed.group.WORLD)
    for family in ("qwen3_moe", "gpt_oss", "nemotron_h"):
        plain = model_of(family, moe_intermediate_size=96)
        for by, shape in {"experts": (2, 64), "rows": (4, 64)}.items():
            model = wt.swap(copy.deepcopy(plain), ["q8_0", None], group=distributed.group.WORLD, split_experts=by)
            down = next(each for name, each in model.named_modules() if name.endswith("experts.down_proj"))
            assert down.shape[:2] == shape
            assert by == "experts" or down.columns < (64 if family == "gpt_oss" else 96)
            assert error(decoded(model, IDS, 1), decoded(plain, IDS, 1)) < 1e-5
    distributed.destroy_process_group()


@pytest.mark.sweep
# A fresh process would take longer to import transformers than all of this takes.
@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_two_processes_give_the_unsplit_result(tmp_path):
    torch.multiprocessing.start_processes(worker, (tmp_path / "store",), nprocs=2, start_method="fork")
