"""What each field of a plan means. Those that a schedule can pin have their meaning where they are defined."""

from __future__ import annotations

from collections.abc import Collection

from wavesmith.ir.graph.schedule import fields_of

_ANY = {
    "strategy": "how stored bits become operands",
    "alternative": "which of the strategy's programs, where it has several",
    "operand": "the type that is multiplied",
    "strides": "which elements a lane unpacks together: the distance along k that each bit of their number stands for",
    "width": "consecutive elements of a row that one lane computes",
    "waves_along_m": "groups of waves that each take a part of the tile's tokens",
    "pitch": "bytes from one row to the next in LDS; any beyond the row's own are padding against bank conflicts",
    "spread": "rows between those that neighbouring threads write to LDS, so that they reach different banks",
    "swizzle": "the bits of a row's number that are XORed into its LDS addresses, in place of padding; 0 is none",
    "direct": "whether loads go straight into LDS, and not through registers",
    "quantizes": "whether the matmul quantizes its own activations as it stages them",
    "normalizes": "whether the matmul does the rms_norm of its activations as it stages them",
    "codes_in_place": "whether the activations' codes are read where they lie, and scales wait for their group's end",
    "quads": "whether decode multiplies on small MMAs, in which four lanes with a row each share four tokens",
    "interleaved": "whether loads, LDS accesses and unpacking lie between the matrix instructions",
    "slices": "the fewest LDS stages' worth of k in one loop iteration",
    "bursts": "the groups in which an iteration loads its weights",
    "sums_pitch": "bytes from one token's sums to the next as they leave through LDS; with 0, they do not",
    "band": "tiles of tokens that run side by side, to share their weights in L2; 0 is any order",
    "token_parts": "the parts of a slice's tokens, which pass through LDS one after another",
    "l2_prefetch": "whether the workgroups that share activations first fetch them into L2",
    "boxed_activations": "whether activations are loaded by TMA",
    "boxed_weights": "whether weights are loaded by TMA",
    "column_lanes": "neighbouring lanes that take adjacent columns of a recurrence's state",
    "prefetches_state": "whether the state is fetched into L2 while the launch before still runs",
    "short_tokens": "packed sequences of up to this many tokens go a token at a time, in a launch of their own",
    "short_width": "the width in that launch",
    "staged_tokens": "tokens whose operands the recurrent form copies into LDS at once; with 0, it needs no LDS",
    "prepared": "whether a first launch leaves a recurrence's queries and keys in scratch, as operands",
}
_ATTENTION = {
    "slices": "waves that share their queries, and each accumulate a part of the head",
    "producers": "waves that only fill a ring of stages with Q, K and V",
    "registers": "the most registers that a lane may use",
    "skew": "further bytes of LDS between the rows of one matrix instruction and those of the next",
    "bundle": "neighbouring keys that a thread loads, to write them side by side",
    "across": "neighbouring threads that load chunks of one key",
    "across_rest": "the same as across, for the chunks that are left after whole rounds",
    "spread": "rows over which the LDS writes of neighbouring groups of threads are scattered",
}


def meaning(field: str, beside: Collection[str]) -> str | None:
    """`keys.pitch` is the pitch of K. `beside` are the plan's other fields, which tell whether it is attention's."""
    is_attention, name = "interleave" in beside, field.rpartition(".")[2]
    if pinnable := fields_of("attention" if is_attention else "matmul").get(name):
        return pinnable.doc
    return (_ANY | _ATTENTION if is_attention else _ANY).get(name)
