"""The main loop of AMD assembly as a strip of instruction classes, and how well its MMAs hide the rest."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import networkx as nx

CLASSES = {
    "M": "matrix",
    "v": "vector",
    "x": "transcendental",
    "r": "LDS read",
    "w": "LDS write",
    "g": "global memory",
    "s": "scalar",
    ".": "wait",
    "|": "barrier",
}
_PATTERNS = {
    "M": r"v_(mfma|smfmac|wmma|swmmac)",
    "x": r"v_(exp|log|rcp|rsq|sqrt|sin|cos)_",
    "v": r"v_",
    "w": r"ds_(write|store)",
    "r": r"ds_",
    "g": r"(global|buffer|flat|scratch)_",
    "|": r"s_barrier",
    ".": r"s_(wait|nop|delay|clause)",
    "s": r"",
}
_CLASS = re.compile("|".join(f"({pattern})" for pattern in (re.sub(r"\(", "(?:", each) for each in _PATTERNS.values())))
_LEAVES = re.compile(r"s_(c?branch|setpc|endpgm)")
_LABEL = re.compile(r"(?<=[ (])(?!\.Lpost_getpc)[\w.$]+(?![\w.$:])")


@dataclass(frozen=True)
class MainLoop:
    """The two halves of a dual-issue pair are two instructions."""

    instructions: tuple[str, ...]
    lines: tuple[int, ...] = ()
    """For each, its line of the assembly, counted from 1."""

    @property
    def strip(self) -> str:
        """A key of CLASSES for each instruction."""
        return "".join(map(class_of, self.instructions))

    @property
    def mix(self) -> dict[str, int]:
        counts = Counter(self.strip)
        return {name: counts[letter] for letter, name in CLASSES.items()}

    @property
    def overlap(self) -> float | None:
        """The runs of vector instructions between MMAs, each capped at twice their mean, over their sum.

        The run after the last MMA goes on into the next iteration. None if the loop lacks either kind.
        """
        first, *runs = (len(re.findall("[vx]", run)) for run in self.strip.split("M"))
        if not runs or not first + sum(runs):
            return None
        runs[-1] += first
        return sum(min(run, 2 * sum(runs) / len(runs)) for run in runs) / sum(runs)


def class_of(instruction: str) -> str:
    found = _CLASS.match(instruction)
    assert found is not None and found.lastindex is not None
    return list(_PATTERNS)[found.lastindex - 1]


def main_loop(assembly: str) -> MainLoop | None:
    """Of the innermost loops: the leanest of those with the most MMAs, or if none has any, the longest."""
    lines, loops = [line.partition(";")[0].strip() for line in assembly.split("\n")], []
    flow = _control_flow(lines)
    for blocks in sorted(_innermost_loops(flow), key=lambda blocks: blocks[0].start):
        usual = (block for block in blocks if not _is_detour(flow, block))
        code = [number for block in usual for number in block if _is_instruction(lines[number])]
        halves = [(half.strip(), number + 1) for number in code for half in lines[number].split("::")]
        loops.append(MainLoop(tuple(text for text, _ in halves), tuple(number for _, number in halves)))

    def rank(loop: MainLoop) -> tuple[int, int]:
        steps = loop.strip.count("M")
        return steps, -len(loop.instructions) if steps else len(loop.instructions)

    return max(loops, key=rank, default=None)


def _is_detour(flow: nx.DiGraph[range], block: range) -> bool:
    """Whether a block is one that LLVM has moved out of the way as unlikely: the usual path falls through past it."""
    if flow.in_degree(block) != 1 or flow.out_degree(block) != 1:
        return False
    (before,), (after,) = flow.pred[block], flow.succ[block]
    return before.stop == after.start != block.start and flow.has_edge(before, after)


def _is_instruction(line: str) -> bool:
    return bool(line) and line[0] != "." and line[-1] != ":"


def _control_flow(lines: Sequence[str]) -> nx.DiGraph[range]:
    """Between basic blocks, each a range of lines."""
    labels = {line[:-1]: number for number, line in enumerate(lines) if line.endswith(":")}
    ends = (number + 1 for number, line in enumerate(lines) if _LEAVES.match(line))
    starts = sorted({0, len(lines), *labels.values(), *ends})
    blocks = {start: range(start, end) for start, end in itertools.pairwise(starts)}
    flow: nx.DiGraph[range] = nx.DiGraph()
    for block in blocks.values():
        last = lines[block[-1]]
        # A long branch names its label earlier, where it adds the distance to the program counter.
        named = " ".join(lines[block.start : block.stop]) if last.startswith("s_setpc") else last
        successors = [labels[name] for name in _LABEL.findall(named) if name in labels] if _LEAVES.match(last) else []
        successors += [block.stop] * (not _LEAVES.match(last) or last.startswith("s_cbranch"))
        flow.add_edges_from((block, blocks[start]) for start in successors if start in blocks)
    return flow


def _innermost_loops(flow: nx.DiGraph[range]) -> Iterator[list[range]]:
    """A loop is a cycle. A branch backwards need not close one, since LLVM puts unlikely blocks at the end."""
    for blocks in nx.strongly_connected_components(flow):
        body = flow.subgraph(blocks).copy()
        if body.number_of_edges():
            ordered = sorted(blocks, key=lambda block: block.start)
            header = next((block for block in ordered if set(flow.pred[block]) - blocks), ordered[0])
            body.remove_edges_from(list(body.in_edges(header)))
            yield from list(_innermost_loops(body)) or [ordered]
