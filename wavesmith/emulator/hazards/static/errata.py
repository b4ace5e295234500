"""Single instructions that a chip can execute wrongly. See docs/inspect/errata.md."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wavesmith.emulator.hazards.static.code import Code, Hazard
from wavesmith.emulator.hazards.static.ops import FIRST_VGPR, VGPRS, halves, names


def vopd_source_parity(code: Code) -> Iterator[Hazard]:
    for at in code.named("v_dual"):
        x, y = halves(code.ops[at].text)
        for slot, (one, other) in enumerate(zip(x.sources[:2], y.sources[:2], strict=False)):
            if one & VGPRS and other & VGPRS and one != other and (one.bit_length() - other.bit_length()) % 2 == 0:
                problem = (
                    f"the halves read {names(one)} and {names(other)}, of equal parity, as source {slot}, so one can "
                    "be read before it is written; compile with -mllvm -amdgpu-enable-vopd=0"
                )
                yield Hazard("VOPD source parity erratum", problem, at, at)
                break


def packed_f32_op_sel(code: Code) -> Iterator[Hazard]:
    for at in code.named("v_pk_add_f32", "v_pk_mul_f32", "v_pk_fma_f32"):
        op = code.ops[at]
        high = op.modifier("op_sel") if "op_sel:" in op.text else []
        if any(high[1:]) if op.name == "v_pk_fma_f32" else high[:2] == [0, 1]:
            problem = (
                "with this op_sel the low result is sometimes wrong; "
                'give the kernel __attribute__((target("no-packed-fp32-ops")))'
            )
            yield Hazard("packed f32 op_sel erratum", problem, at, at)


def wide_multiply_overlap(code: Code) -> Iterator[Hazard]:
    for at in code.named("v_mad_u64_u32", "v_mad_i64_i32"):
        op = code.ops[at]
        if shared := next((factor & op.writes & VGPRS for factor in op.sources[:2] if factor & op.writes & VGPRS), 0):
            problem = f"{names(shared)} is a factor and a part of the result, which is forwarded within the instruction"
            yield Hazard("64-bit multiply-add erratum", problem, at, at)


def scalar_f16_constants(code: Code) -> Iterator[Hazard]:
    for at in code.named("v_s_"):
        op = code.ops[at]
        if op.name.endswith("f16") and re.search(r", [-|]*\d+\.\d", op.text):
            problem = "it does not take an inline constant; pass the value in an SGPR"
            yield Hazard("scalar f16 transcendental erratum", problem, at, at)


def wide_shift_amount(code: Code) -> Iterator[Hazard]:
    """Finds a 64-bit shift whose amount is in the wave's last VGPR. VGPRs are allocated in eights."""
    for at in code.named("v_lshlrev_b64", "v_lshrrev_b64", "v_ashrrev_i64"):
        amount = sum(code.ops[at].sources[:1]) & VGPRS
        ends_a_block = amount and (amount.bit_length() - FIRST_VGPR) % 8 == 0
        if ends_a_block and all((op.reads | op.writes) & VGPRS < 2 * amount for op in code.ops):
            problem = f"the amount is in {names(amount)}, the last VGPR that the wave has"
            yield Hazard("64-bit shift erratum", problem, at, at)
