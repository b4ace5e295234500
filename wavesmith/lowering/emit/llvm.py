"""Lane IR to LLVM IR: our ops become the target's intrinsics, and upstream conversions do the rest."""

from __future__ import annotations

import hashlib
from typing import Any

import numpy as np
from mlir import ir
from mlir.dialects import llvm
from mlir.passmanager import PassManager

from wavesmith.errors import CompileError
from wavesmith.ir.lane.builder import MOST_REGISTERS, TENSOR_MAP, UNVECTORIZED
from wavesmith.ir.lane.value import GENERIC, GLOBAL, SHARED
from wavesmith.lowering.emit import vectors, warpgroup_mma
from wavesmith.lowering.emit.calls import (
    Argument,
    Short,
    arguments,
    instruction_for,
    is_seldom,
    least_waves_per_simd,
    operations,
    unwanted_feature,
)
from wavesmith.targets.instruction import Instruction
from wavesmith.targets.target import Target

_CONVERSIONS = {"hip": "convert-gpu-to-rocdl{{chipset={chip}}}", "cuda": "convert-gpu-to-nvvm,convert-nvvm-to-llvm"}
_LINE_TABLES = "builtin.module(ensure-debug-info-scope-on-llvm-func{emission-kind=LineTablesOnly})"
_BY_VALUE = "{llvm.byval = !llvm.array<128 x i8>, llvm.align = 64 : i64, nvvm.grid_constant}"
# The upstream conversions would turn these into calls of a device library, which we do not link.
_INTRINSICS = {
    "math.fma": "llvm.fma",
    "math.ctpop": "llvm.ctpop",
    "math.absf": "llvm.fabs",
    "math.copysign": "llvm.copysign",
    "math.trunc": "llvm.trunc",
    "math.floor": "llvm.floor",
    "math.roundeven": "llvm.roundeven",
    "arith.maxnumf": "llvm.maxnum",
    "arith.minnumf": "llvm.minnum",
}


def has_dynamic_lds(target: Target) -> bool:
    """CUDA gives a kernel more than 48 KiB only as dynamic shared memory, sized at the launch."""
    return target.platform == "cuda"


def to_llvm(function: Any, target: Target, *, lines: bool = False) -> str:
    """Returns the LLVM module of one `gpu.func`, with a table of the source's `lines` if they are asked for."""
    with function.context, ir.Location.unknown():
        module = ir.Module.parse("gpu.module @kernel {}")
        container = module.body.operations[0]
        body = container.regions[0].blocks[0]
        kernel = function.clone(ir.InsertionPoint(body))
        if lines:
            kernel.walk(_forget_pins)
        named = [(op.name, op) for op in operations(kernel.regions[0].blocks[0])]
        _place_regions([op for name, op in named if name == "lane.shared"], body, target)
        for op in (op for name, op in named if name != "lane.shared"):
            _convert(op, body, target)
        maps = [TENSOR_MAP in each for each in kernel.attributes["arg_attrs"]]
        if target.platform == "hip":
            kernel.attributes["rocdl.waves_per_eu"] = ir.Attribute.parse(f"{least_waves_per_simd(target)} : i32")
        else:
            if MOST_REGISTERS in kernel.attributes:
                most = kernel.attributes[MOST_REGISTERS].value
                kernel.attributes["nvvm.maxnreg"] = ir.Attribute.parse(f"{most} : i32")
            # Loads that are known to be invariant cross every fence, barrier and wait in ptxas.
            kernel.attributes["arg_attrs"] = ir.ArrayAttr.get([ir.DictAttr.get()] * len(kernel.attributes["arg_attrs"]))
        conversion = _CONVERSIONS[target.platform].format(chip=target.processor)
        pipeline = f"builtin.module(gpu.module(convert-scf-to-cf,{conversion},reconcile-unrealized-casts))"
        try:
            passes = PassManager.parse(pipeline)
            passes.enable_verifier(False)
            passes.run(module.operation)
            module.operation.verify()
            converted = next(op for op in operations(body) if op.name == "llvm.func" and op.regions[0].blocks)
            if feature := unwanted_feature(function, target):
                converted.attributes["target_features"] = ir.Attribute.parse(f'#llvm.target_features<["-{feature}"]>')
            if UNVECTORIZED in function.attributes:
                # This is the one attribute by which a function turns the SLP vectorizer off.
                converted.attributes["passthrough"] = ir.Attribute.parse('["noimplicitfloat"]')
            if any(maps):
                attributes = (ir.Attribute.parse(_BY_VALUE if is_map else "{}") for is_map in maps)
                converted.attributes["arg_attrs"] = ir.ArrayAttr.get(list(attributes))
            if lines:
                PassManager.parse(_LINE_TABLES).run(module.operation)
            return str(llvm.translate_module_to_llvmir(container.operation))
        except (ir.MLIRError, ValueError) as error:
            raise CompileError(f"this lane IR cannot become LLVM IR: {error}") from None


def _forget_pins(op: Any) -> Any:
    """A location also holds those of its op's pins, and LLVM makes line 0 of places on several lines."""
    if op.location.is_a_fused():
        op.location = op.location.locations[0]
    return ir.WalkResult.ADVANCE


def _convert(op: Any, module_body: Any, target: Target) -> None:
    name = op.name
    if is_seldom(op):
        with ir.InsertionPoint(op), op.location:
            never = _values(op, False)
            op.operands[0] = _intrinsic("llvm.expect", never[0].type, [op.operands[0], *never])
    if name not in _INTRINSICS and not name.startswith("lane.") and name != "gpu.barrier":
        return
    with ir.InsertionPoint(op), op.location:
        if name in _INTRINSICS:
            results = [_intrinsic(_INTRINSICS[name], op.result.type, list(op.operands))]
        elif name == "lane.warpgroup_mma":
            results = [warpgroup_mma.start(op, target)]
        elif name == "lane.warpgroup_result":
            results = [warpgroup_mma.wait(op)]
        elif name == "lane.table":
            results = [_table(op, module_body)]
        elif name == "lane.wave_barrier" and target.platform == "hip":
            # The intrinsic alone does not keep LLVM from moving accesses across it.
            llvm.FenceOp(llvm.AtomicOrdering.release, syncscope="wavefront")
            results = _call(op, instruction_for(op, target))
            llvm.FenceOp(llvm.AtomicOrdering.acquire, syncscope="wavefront")
        elif name != "gpu.barrier":
            results = _call(op, instruction_for(op, target))
        elif target.platform == "hip":
            # Unlike gpu.barrier, this does not wait for global loads.
            results = list(ir.Operation.create("amdgpu.lds_barrier").results)
        else:
            return
    for old, new in zip(op.results, results, strict=True):
        old.replace_all_uses_with(new)
    op.erase()


def _place_regions(regions: list[Any], module_body: Any, target: Target) -> None:
    """Each region of LDS is a variable, so that LLVM knows them apart. Dynamic LDS is one, in which they follow."""
    is_dynamic, offset = has_dynamic_lds(target), 0
    for number, op in enumerate(regions):
        name, size = "lds" if is_dynamic or not number else f"lds{number}", op.attributes["bytes"].value
        if not offset:
            array = ir.Type.parse(f"!llvm.array<{0 if is_dynamic else size} x i8>")
            linked = ir.Attribute.parse(f"#llvm.linkage<{'external' if is_dynamic else 'internal'}>")
            alignment = op.attributes["alignment"].value if "alignment" in op.attributes else 16
            with ir.InsertionPoint.at_block_begin(module_body):
                llvm.GlobalOp(array, name, linked, alignment=alignment, addr_space=3)
        with ir.InsertionPoint(op):
            pointer = llvm.AddressOfOp(op.result.type, name).result
            if offset:
                pointer = llvm.GEPOp(pointer.type, pointer, [], [offset], ir.Type.parse("i8"), 3).result
        op.result.replace_all_uses_with(pointer)
        op.erase()
        offset += size * is_dynamic


def _table(op: Any, module_body: Any) -> Any:
    """Defines a constant table. It is named by its content, so that each is defined once."""
    words = np.array(list(op.attributes["words"]), "<i4")
    name = f"table_{hashlib.sha256(words.tobytes()).hexdigest()[:16]}"
    if name not in ir.SymbolTable(module_body.owner):
        with ir.InsertionPoint.at_block_begin(module_body):
            array, linked = (
                ir.Type.parse(f"!llvm.array<{len(words)} x i32>"),
                ir.Attribute.parse("#llvm.linkage<internal>"),
            )
            value = ir.DenseElementsAttr.get(words)
            llvm.GlobalOp(array, name, linked, constant=True, value=value, alignment=16, addr_space=1)
    return llvm.AddressOfOp(op.result.type, name).result


def _call(op: Any, instruction: Instruction) -> list[Any]:
    if instruction.assembly and op.results:
        constraints = ",".join(instruction.constraints)
        return [llvm.InlineAsmOp(op.result.type, list(op.operands), instruction.assembly, constraints).result]
    if instruction.assembly:
        constraints = ",".join([*instruction.constraints, *["~{memory}"] * bool(instruction.constraints)])
        llvm.InlineAsmOp(
            None, [*map(_as_register, op.operands)], instruction.assembly, constraints, has_side_effects=True
        )
        return []
    if instruction.register:
        held = llvm.InlineAsmOp(
            op.result.type, list(op.operands), "", f"={instruction.register},0", has_side_effects=True
        )
        return [held.result]
    values = [value for argument in arguments(instruction) for value in _values(op, argument)]
    if not op.results:
        _intrinsic(instruction.intrinsic, None, values)
        return []
    type = op.result.type
    if not instruction.returns_struct:
        return [_intrinsic(instruction.intrinsic, type, values)]
    return [vectors.from_struct(_intrinsic(instruction.intrinsic, vectors.struct_type(type), values), type)]


def _as_register(value: Any) -> Any:
    bits = {str(SHARED): 32, str(GENERIC): 64, str(GLOBAL): 64}.get(str(value.type))
    return llvm.PtrToIntOp(ir.IntegerType.get_signless(bits), value).result if bits else value


def _values(op: Any, argument: Argument | bool | int) -> list[Any]:
    if not isinstance(argument, Argument):
        type = ir.IntegerType.get_signless(
            1 if isinstance(argument, bool) else 16 if isinstance(argument, Short) else 32
        )
        return [llvm.ConstantOp(type, ir.IntegerAttr.get(type, int(argument))).result]
    values = [op.operands[argument.operand]]
    if argument.spread and isinstance(values[0].type, ir.VectorType):
        values = vectors.entries(values[0])
    if argument.type is not None:
        values = [llvm.BitcastOp(ir.Type.parse(str(argument.type)), value).result for value in values]
    return values


def _intrinsic(name: str, result: Any, values: list[Any]) -> Any:
    call = llvm.CallIntrinsicOp(result, name, values, [], [])
    return call.operation.result if result else None
