"""The ops of the `tile` dialect. Each is declared once, with its effects, and the dialect is generated from that.

A tile's type says where it lies: `!tile.global<"q4_k", [128, 4096]>`, `!tile.lds<...>` or `!tile.registers<...>`. Loops
are `scf.for` by 1, from 0 unless the first iteration is peeled.

An op with an `index` works on that iteration, or on one `ahead` of it. An iteration may have several slices
along k, and `slice` then says which.
"""

from __future__ import annotations

import enum
import functools
from dataclasses import dataclass

SPACES = ("global", "lds", "registers")


class Role(enum.Enum):
    """What a pass needs to know of an op, besides its effects."""

    SETUP = "computes an address, a count or a constant"
    TRANSFER = "moves a tile towards the registers"
    COMPUTE = "computes or stores"
    ORDER = "orders other ops"


@dataclass(frozen=True)
class Op:
    """Operands and results are written `name:kind`. A kind is `work`, `i32`, `i1`, or spaces joined by `|`.

    The last operand may end in `?`, and is then optional.
    """

    summary: str
    role: Role
    operands: str = ""
    results: str = ""
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    """`reads` and `writes` name the operands whose LDS the op reads and writes."""
    is_lazy: bool = False
    """Whether its work is done where its result is used, so that its operand lives until then."""
    has_body: bool = False
    phase: str = ""
    """The comment over its code in the HIP source. It may name operands, in braces."""

    @functools.cached_property
    def operand_names(self) -> list[str]:
        return [each.partition(":")[0] for each in self.operands.split()]


_SETUP, _TRANSFER, _COMPUTE, _ORDER = Role

OPS: dict[str, Op] = {
    # `lower` writes these ops.
    "alloc": Op("A buffer in LDS, with `stages` stages of `bytes` each", _SETUP, "", "buffer:lds"),
    "operand": Op("The part of the operand `name` that a work item reads", _SETUP, "work:work", "tile:global"),
    "iterations": Op("The iterations of a work item's loop", _SETUP, "work:work", "count:i32", phase="Set up the loop"),
    "initial": Op(
        "The first value of the state `name`, such as sums of zero",
        _SETUP,
        "",
        "value:registers",
        phase="Set up the loop",
    ),
    "load": Op(
        "Loads a tile into registers as it is stored. With `stages`, the pipeline loads it an iteration early",
        _TRANSFER,
        "source:global|lds index:i32?",
        "value:registers",
        reads=("source",),
        phase="Load {source}",
    ),
    "copy": Op(
        "Copies a tile into LDS `via` registers, async copies, direct loads or TMA. Its `scales` take registers,"
        " and with `stages = 1` the next slice is loaded as soon as this one is written",
        _TRANSFER,
        "source:global index:i32 to:lds mbarrier:lds?",
        writes=("to",),
        phase="Copy {source} into LDS",
    ),
    "touch": Op(
        "Loads a word from each of this workgroup's share of the cache lines of a tile that others read too, into L2",
        _SETUP,
        "source:global",
        "words:registers",
        phase="Fetch {source} into L2",
    ),
    "discard": Op("Keeps loads whose values nothing needs, and waits for them no sooner", _SETUP, "words:registers"),
    "write": Op(
        "Writes registers into LDS", _COMPUTE, "value:registers to:lds", writes=("to",), phase="Write {value} into LDS"
    ),
    "load_codebook": Op(
        "Loads each thread's part of the tables of the launch's vector codebook, which are constants",
        _SETUP,
        "",
        "words:registers",
        phase="Load the codebook",
    ),
    "write_codebook": Op(
        "Writes those into LDS", _SETUP, "words:registers to:lds", writes=("to",), phase="Write the codebook into LDS"
    ),
    "look_up": Op(
        "Gives stored weights the codebook that their indices point into",
        _COMPUTE,
        "stored:registers codebook:lds",
        "weights:registers",
        reads=("codebook",),
        is_lazy=True,
    ),
    "unpack": Op(
        "Turns stored weights, keys or values into operands, by the launch's `unpack`",
        _COMPUTE,
        "stored:registers index:i32",
        "operands:registers",
        is_lazy=True,
        phase="Unpack {stored}",
    ),
    "amplify": Op(
        "Gives each row of weights a gain against flushing, and rescales its sums where that falls",
        _COMPUTE,
        "weights:registers sums:registers gains:registers",
        "new_weights:registers new_sums:registers new_gains:registers",
        is_lazy=True,
        phase="Amplify the weights, which the chip would flush",
    ),
    "attach": Op(
        "Gives operands the scales of the activations, by which their MMAs' sums are multiplied",
        _COMPUTE,
        "operands:registers scales:lds",
        "scaled:registers",
        reads=("scales",),
        is_lazy=True,
    ),
    "mma": Op(
        "Multiplies on matrix instructions. If `async`, they read LDS themselves while the waves go on, unless the"
        " op has `awaited` them",
        _COMPUTE,
        "a:lds|registers b:lds|registers sums:registers?",
        "new_sums:registers",
        reads=("a", "b"),
        phase="Multiply {a} by {b}",
    ),
    "dot": Op(
        "Multiplies with each lane's packed dot products",
        _COMPUTE,
        "weights:registers activations:global|lds|registers index:i32 sums:registers",
        "new_sums:registers",
        reads=("activations",),
        phase="Unpack {weights} and multiply by {activations}",
    ),
    "transpose": Op(
        "Turns operands of K into those of V, which are some of its columns, by MMAs with an identity matrix",
        _COMPUTE,
        "rows:registers",
        "values:registers",
        phase="Transpose {rows}",
    ),
    "softmax": Op(
        "One step of an online softmax. The results so far must then be multiplied by `shrinkage`",
        _COMPUTE,
        "scores:registers top:registers total:registers index:i32 mask:registers?",
        "weights:registers new_top:registers new_total:registers shrinkage:registers",
        phase="Take a step of the online softmax",
    ),
    "scale": Op(
        "Multiplies each row by its factor",
        _COMPUTE,
        "value:registers by:registers",
        "scaled:registers",
        phase="Rescale {value}",
    ),
    "narrow": Op(
        "Rounds floats to operands. As an op of its own, it can follow the MMAs that still read the last ones."
        " In a recurrence, f16 takes a gain, which stays near that of the operand `beside`",
        _COMPUTE,
        "value:registers beside:registers?",
        "operands:registers",
        phase="Round {value} to operands",
    ),
    "normalize": Op(
        "Ends an online softmax",
        _COMPUTE,
        "results:registers top:registers total:registers",
        "normalized:registers",
        phase="End the softmax",
    ),
    "reduce": Op(
        "Adds the sums of the lanes that share a row, or those that waves have left in LDS",
        _COMPUTE,
        "sums:lds|registers",
        "totals:registers",
        reads=("sums",),
        phase="Add the sums of the lanes that share a row",
    ),
    "decay": Op(
        "Decays a recurrence's state or, `over` the tokens `before` or `after` each, the tokens of a chunk",
        _COMPUTE,
        "state:registers by:registers|lds",
        "decayed:registers",
        reads=("by",),
        phase="Decay {state}",
    ),
    "recall": Op(
        "Multiplies a state by a query or a key, each lane summing over its own rows, or on MMAs by those of a chunk",
        _COMPUTE,
        "state:registers by:registers|lds",
        "sums:registers",
        reads=("by",),
        phase="Multiply the state by {by}",
    ),
    "delta": Op(
        "The delta rule: the values less those that the state recalls, times beta unless a factor has that",
        _COMPUTE,
        "values:registers recalled:registers betas:registers?",
        "deltas:registers",
        phase="Subtract what the state recalls",
    ),
    "scan": Op(
        "Takes the tokens of a stage in turn, each by a `decay`, `recall`, `delta`, `outer` and `recall`",
        _COMPUTE,
        "state:registers tokens:lds",
        "new_state:registers results:registers",
        reads=("tokens",),
        phase="Take each token's step",
    ),
    "resume": Op(
        "Takes a recurrence's state through the summaries of the splits before this work item's",
        _COMPUTE,
        "state:registers summaries:global",
        "resumed:registers",
        phase="Take the state through the earlier splits",
    ),
    "outer": Op(
        "Adds the outer product of a key and a value to a state",
        _COMPUTE,
        "keys:registers values:registers state:registers",
        "new_state:registers",
        phase="Add to the state",
    ),
    "emit": Op(
        "Applies the launch's epilogue to one iteration's results, and stores them",
        _COMPUTE,
        "results:registers index:i32",
        phase="Apply the epilogue and store",
    ),
    "update": Op(
        "Writes a state back in place, or as the summary of a split",
        _COMPUTE,
        "state:registers to:global",
        phase="Write the state back",
    ),
    "store": Op(
        "Applies the launch's epilogue and stores or, if `partial`, leaves f32 sums for a second launch",
        _COMPUTE,
        "value:registers|lds work:work",
        reads=("value",),
        phase="Apply the epilogue and store",
    ),
    # `schedule-tiles` adds these.
    "for_each": Op(
        "Runs its body for each of the workgroup's work items, as `schedule` deals them",
        _SETUP,
        has_body=True,
        phase="Find the work of this workgroup",
    ),
    "fixup": Op(
        "Stream-K's fixup: the last workgroup of a tile adds the others' sums to its own, and only that one stores",
        _COMPUTE,
        "sums:registers work:work",
        "totals:registers",
        phase="Add the sums of the workgroups that share the tile",
    ),
    "prefetch": Op(
        "Has the L2 cache fetch the first weights of the workgroup's first work item",
        _SETUP,
        phase="Prefetch the first weights",
    ),
    "await_launch": Op("Waits for the launch before this one. Until then, no global memory is touched", _ORDER),
    # `pipeline` adds these.
    "stage": Op(
        "Stage (`index` * `scale` + `offset`) mod `stages` of a buffer", _SETUP, "buffer:lds index:i32", "stage:lds"
    ),
    "sched_barrier": Op("Keeps loads, or if `whole` all instructions, from being moved across it", _ORDER),
    "iterations_before": Op("The iterations of the workgroup's earlier work items", _SETUP, "work:work", "count:i32"),
    "items_before": Op("The count of the workgroup's earlier work items", _SETUP, "work:work", "count:i32"),
    "is_producer": Op("Whether this wave comes after the first `consumers`", _SETUP, "", "is:i1"),
    "is_leader": Op("Whether this is the first of each `threads` threads", _SETUP, "", "is:i1"),
    "set_registers": Op("Goes on with `count` registers a lane, which it releases or, if `claim`, waits for", _ORDER),
    # `insert-barriers` adds these.
    "barrier": Op(
        "Waits for the workgroup, whose writes to LDS are then visible", _ORDER, phase="Wait for the workgroup"
    ),
    "commit": Op("Closes a group of async copies", _ORDER),
    "wait": Op(
        "Waits for this lane's copies `via` one route, but for the last `pending` groups",
        _ORDER,
        phase="Wait for the copies",
    ),
    "proxy_fence": Op("Lets async matrix instructions see this lane's writes to LDS", _ORDER),
    "await_mma": Op(
        "Waits for async matrix instructions, but not for the `pending` that were started later",
        _ORDER,
        "in_flight:registers",
        "sums:registers",
    ),
    "await_turn": Op("Ping-pong: waits until it is the turn of this one of the `groups` of `threads`", _ORDER),
    "pass_turn": Op("Ping-pong: gives the turn to the next group or, if `first`, the first turn to the first", _ORDER),
    "mbarrier_init": Op("Prepares the mbarriers of a ring for so many `arrivals` each", _ORDER, "full:lds empty:lds"),
    "mbarrier_expect": Op("Arrives, and has the mbarrier wait for `bytes` of TMA copies", _ORDER, "mbarrier:lds"),
    "mbarrier_arrive": Op(
        "Arrives `after` this lane's copies, or for the wave after the next MMA has started, or at once",
        _ORDER,
        "mbarrier:lds condition:i1?",
    ),
    "mbarrier_wait": Op(
        "Waits for the phase of its stage or, if `earlier`, for the one before", _ORDER, "mbarrier:lds"
    ),
}


def dialect() -> str:
    """Returns the IRDL definition of these ops and of their types."""
    types = [
        f"irdl.type @{space} {{ %e = irdl.any\n%s = irdl.any\nirdl.parameters(element: %e, shape: %s) }}"
        for space in SPACES
    ]
    definitions = ["irdl.type @work {}", *types, *(_definition(name, op) for name, op in OPS.items())]
    return "irdl.dialect @tile {\n" + "\n".join(definitions) + "\n}"


def _definition(name: str, op: Op) -> str:
    lines = []
    for side, text in (("operands", op.operands), ("results", op.results)):
        entries = []
        for value, _, kind in (each.partition(":") for each in text.split()):
            lines += _constraint(value, kind.removesuffix("?"))
            entries.append(f"{value}: {'optional ' * kind.endswith('?')}%{value}")
        lines += [f"irdl.{side}({', '.join(entries)})"] * bool(entries)
    if op.has_body:
        lines += [*_constraint("work", "work"), "%body = irdl.region(%work) with size 1", "irdl.regions(body: %body)"]
    return f"irdl.operation @{name} {{\n" + "\n".join(lines) + "\n}"


def _constraint(value: str, kind: str) -> list[str]:
    if kind in ("i32", "i1"):
        return [f"%{value} = irdl.is {kind}"]
    if kind == "work":
        return [f"%{value} = irdl.base @tile::@work"]
    choices, parameters = {f"%{value}_{each}": each for each in kind.split("|")}, [f"%{value}_{each}" for each in "es"]
    lines = [f"{name} = irdl.any" for name in parameters]
    lines += [f"{name} = irdl.parametric @tile::@{each}<{', '.join(parameters)}>" for name, each in choices.items()]
    return [*lines, f"%{value} = irdl.any_of({', '.join(choices)})"]
