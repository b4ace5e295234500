"""What must hold for any draw: a clear refusal, or the reference's results through both back ends with no hazard."""

import copy
import re
from dataclasses import replace
from unittest import mock

import numpy as np

import wavesmith as ws
from wavesmith import targets
from wavesmith.ir.graph.definition import Trait
from wavesmith.ir.reference import evaluator as reference
from wavesmith.runtime import accuracy, signature
from wavesmith.runtime.host import POISON, aligned_bytes
from wavesmith.runtime.module import module_of
from wavesmith.runtime.views import numpy_dtype
from wavesmith.tools.selftest.building import Prepared
from wavesmith.tools.selftest.trials import outputs

_MOST_REFUSALS = 3


def check(draw):
    """Raises on a fault, and otherwise says how the draw ended."""
    try:
        return _check(*accepted(draw))
    except Exception as error:
        error.add_note(str(draw))
        raise


def _check(draw, prepared, bundle):
    if bundle is None:
        return "refused"
    if targets.load(draw.target).platform != "hip":
        return "compiled"
    results = _run(prepared, bundle)
    for ours, other in zip(results, _run(prepared, prepared.bundle(draw.target, "hip")), strict=True):
        assert ours.tobytes() == other.tobytes(), "LLVM IR and HIP give different bits"
    expected, bound = _reference(prepared), bound_of(prepared)
    for result, wanted, is_exact in zip(results, expected, draw.exact_outputs, strict=True):
        assert not is_exact or np.array_equal(result, wanted), "a result that involves no rounding differs"
    if (error := _distance(prepared, results, expected)) <= bound:
        return "equal"
    spread = sensitivity(prepared)
    assert error <= 2 * spread, (
        f"the error is {error:.2e}; the bound is {bound:.0e}, and rounding explains {spread:.2e}"
    )
    return "equal, given its conditioning"


def accepted(draw):
    """Takes the advice of each refusal. A value that is said to fit must."""
    advised = {}
    for _ in range(_MOST_REFUSALS):
        prepared = Prepared(draw.case)
        try:
            return draw, prepared, prepared.bundle(draw.target, "llvm")
        except ws.CompileError as refusal:
            advice = re.search(r"^ += (\w+ = \w+(?:, \w+ = \w+)*) fits", str(refusal), re.MULTILINE)
            # An invented format can take ten bytes a weight, and more registers than there are.
            if not advice and "registers a lane" in str(refusal) and "format invented" in draw.case.source:
                return draw, prepared, None
            if not advice or "| schedule drawn" not in str(refusal):
                raise
            pins = dict(setting.split(" = ") for setting in advice[1].split(", "))
            if draw.contractions == 1 and pins.keys() <= advised.keys():
                raise AssertionError(f"{advised} was said to fit") from refusal
            draw, advised = replace(draw, pins=draw.pins | pins), pins
    return draw, prepared, None


def bound_of(prepared):
    """The reference quantizes too, so blocks cost only what the floats do to which they may be decoded.

    That is f16, or bf16 for the activations of a matmul, which may be expanded first.
    """
    types = ["f16" if op.type.format else op.type.element for op in _rounded(prepared.kernel)]
    expands = any(op.has(Trait.CONTRACTION) and op.operands[0].type.format for op in prepared.kernel.ops)
    return accuracy.bound_for([*types, *["bf16"] * expands])


def _rounded(kernel):
    updated = (op.updated for op in kernel.ops if op.updated)
    return [
        *kernel.returned,
        *kernel.ops,
        *updated,
        *(
            replace(op, type=op.definition.multiplied_type(op.operand_types))
            for op in kernel.ops
            if op.has(Trait.CONTRACTION | Trait.RECURRENCE)
        ),
    ]


def sensitivity(prepared):
    """How far the reference moves if each op errs as a sound kernel may. A quantizer can make much of little."""
    expected, rng, bound = _reference(prepared), np.random.default_rng(0), bound_of(prepared)

    def jittered(op, operands):
        value = op.evaluate(**operands)
        if op.traits & (Trait.CONTRACTION | Trait.RECURRENCE):
            return value + bound / 4 * max(np.sqrt(np.mean(value**2)), 0.3) * rng.standard_normal(value.shape)
        is_inexact = getattr(value, "dtype", None) == np.float64 and op.kind not in ("gather", "dequantize", "store")
        return value * (1 + 1e-6 * rng.standard_normal(value.shape)) if is_inexact else value

    with mock.patch.object(reference, "_evaluated", jittered):
        return max(_distance(prepared, _reference(prepared), expected) for _ in range(6))


def _reference(prepared):
    arguments = copy.deepcopy(prepared.arguments)
    return outputs(prepared.reference.signature, arguments, prepared.reference(*arguments))


def output_types(prepared):
    written = (prepared.kernel.parameters[each.name] for each in prepared.reference.signature.written)
    return [*prepared.kernel.results, *written]


def _distance(prepared, results, expected):
    """The usual error, unless one element is off by far more, which a norm over many would hide."""
    errors = []
    for type, *pair in zip(output_types(prepared), results, expected, strict=True):
        ours, wanted = (np.float64(ws.dequantize(each, type.format) if type.format else each) for each in pair)
        errors += [accuracy.relative_error(ours, wanted), np.abs(ours - wanted).max() / (3 * np.abs(wanted).max() or 1)]
    return np.max(errors)


def _run(prepared, bundle):
    """Some of the arrays have gaps between their rows, which must be neither used nor written."""
    (function,), rng = module_of(bundle, "emulator").kernels.values(), np.random.default_rng(len(prepared.case.source))
    storages = [signature.storage_of(result, prepared.case.dims) for result in function.signature.results]
    arrays = [*prepared.arguments, *(np.zeros(each.shape, numpy_dtype(each.dtype)) for each in storages)]
    arrays, gaps = zip(*(_with_gaps(each, rng) for each in arrays), strict=True)
    arguments, results = arrays[: len(prepared.arguments)], arrays[len(prepared.arguments) :]
    function(*arguments, out=results)
    assert all((gap == POISON).all() for gap in gaps), "the gap between two rows was written"
    return [np.ascontiguousarray(each) for each in outputs(function.signature, arguments, results)]


def _with_gaps(array, rng):
    if isinstance(array, dict):
        return array, np.zeros(0)
    *leading, row = array.view(np.uint8).shape
    pitch = row + 16 * rng.choice([0, 0, 1, 5])
    whole = aligned_bytes(int(np.prod(leading)) * pitch).reshape(*leading, pitch)
    whole[..., :row], whole[..., row:] = array.view(np.uint8), POISON
    return whole[..., :row].view(array.dtype), whole[..., row:]
