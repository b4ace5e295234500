"""Groups a function's ops into launches, so that as few values as possible pass through memory."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import networkx as nx
from mlir import ir

from wavesmith.ir.graph.definition import Trait
from wavesmith.ir.graph.editing import add_copy, copy_node, launch_name, wrap
from wavesmith.ir.graph.module import Function, Graph, Launch, Node
from wavesmith.ir.graph.placement import OWNS
from wavesmith.ir.graph.sharing import are_twins, argument_written, arguments_read, choice_sum, clash, extent
from wavesmith.ir.graph.types import shape_text
from wavesmith.planning.fusion.broadcasts import compute_where_used
from wavesmith.planning.fusion.halves import split_merged_weights
from wavesmith.planning.fusion.low_rank import fold_low_rank
from wavesmith.planning.fusion.views import erase_unused, settle_views


@dataclass(frozen=True)
class Fuse:
    """A matmul or attention takes in the elementwise ops on its result. All other ops but views form map launches."""

    name: ClassVar[str] = "fuse"

    def run(self, module: ir.Module) -> None:
        for function in Graph(module).functions:
            if function.launches:
                continue
            split_merged_weights(function)
            compute_where_used(function)
            fold_low_rank(function)
            _separate_results(function)
            _separate_stores(function)
            erase_unused(function)
            settle_views(function)
            for group in _Grouping(function).groups():
                if group[0].is_view:
                    group[0].op.move_before(function.terminator)
                    continue
                nodes = [*_own_scalars(group), *group]
                launch = wrap(nodes, launch_name(function, _label(group)), function.terminator)
                launch.explain(self.name, reasons_of(launch))
            erase_unused(function)


def _separate_results(function: Function) -> None:
    """Copies each result that is an argument or is returned twice, since every result has a buffer of its own."""
    results, end = function.results, function.terminator
    for position, result in enumerate(results):
        if result.is_argument or result in results[:position]:
            end.operands[position] = add_copy(result, end).result.value


def _separate_stores(function: Function) -> None:
    """Copies rows that move within a cache, so that all are read before any is written."""
    for store in function.stores:
        for position, (name, rows) in enumerate(store.named_operands.items()):
            if name != store.definition.updates and rows.source == argument_written(store):
                store.set_operand(position, add_copy(rows, store.op).result)


def _own_scalars(group: list[Node]) -> list[Node]:
    """Points a group at copies of the scalar ops that it needs, and returns those, each after its operands."""
    copies: dict[Node, Node] = {}

    def take(node: Node) -> Node:
        for position, operand in enumerate(node.operands):
            if (scalar := operand.producer) and scalar.is_scalar:
                if scalar not in copies:
                    copies[scalar] = take(copy_node(scalar, scalar.op))
                node.set_operand(position, copies[scalar].result)
        return node

    for node in group:
        take(node)
    return list(copies.values())


class _Grouping:
    """Groups a function's nodes. They are numbered in order, and a group has the number of its founding node."""

    def __init__(self, function: Function) -> None:
        self.nodes = [node for node in function.nodes if not node.is_scalar]
        self.shapes = [node.type.shape for node in self.nodes]
        numbers = {node.result: number for number, node in enumerate(self.nodes)}
        self.flow: nx.DiGraph[int] = nx.DiGraph()
        self.flow.add_nodes_from(range(len(self.nodes)))
        for number, node in enumerate(self.nodes):
            self.flow.add_edges_from((numbers[operand], number) for operand in node.operands if operand in numbers)
        self.group_of = [
            numbers[node.operands[0]] if node.has(Trait.BY_PRODUCT) else number
            for number, node in enumerate(self.nodes)
        ]
        written = [argument_written(node) for node in self.nodes]
        touched = [
            () if node.is_view else (*arguments_read(node), own) for node, own in zip(self.nodes, written, strict=True)
        ]
        # A store keeps its place among the ops that touch the same argument.
        self.orderings = [
            (min(store, other), max(store, other))
            for store in self.flow
            for other in self.flow
            if written[store] and other != store and written[store] in touched[other]
        ]

    def groups(self) -> list[list[Node]]:
        contractions = [number for number in self.flow if self.nodes[number].is_contraction]
        epilogues = {contraction: self._epilogue(contraction) for contraction in contractions}
        # From the last back, so that an op fed by two contractions waits for the later one and their order stays.
        for contraction in reversed(contractions):
            meeting = [
                other for other in contractions if other < contraction and epilogues[other] & epilogues[contraction]
            ]
            if self.group_of[contraction] == contraction and not any(
                self._pair(contraction, other) for other in reversed(meeting)
            ):
                self._take_consumers(contraction)
        for contraction in contractions:
            self._take_sum(self.group_of[contraction])
        self._take_producers()
        self._form_maps()
        order = nx.lexicographical_topological_sort(self._launch_graph(), key=lambda group: self._members(group)[0])
        return [[self.nodes[number] for number in self._members(group)] for group in order]

    def _epilogue(self, contraction: int) -> set[int]:
        """Returns a matmul or attention with the ops that its result reaches through elementwise ops alone."""
        reached = {contraction}
        for number in self.flow:
            if reached.intersection(self.flow.pred[number]) and self._is_free_for(number, contraction):
                reached.add(number)
        return reached

    def _members(self, group: int) -> list[int]:
        return [number for number, own in enumerate(self.group_of) if own == group]

    def _has_contraction(self, number: int) -> bool:
        return self.nodes[self.group_of[number]].is_contraction

    def _is_free_for(self, number: int, group: int) -> bool:
        is_alike = self.nodes[number].is_elementwise and self.shapes[number] == self.shapes[group]
        return is_alike and not self._has_contraction(number)

    def _launch_graph(self) -> nx.DiGraph[int]:
        graph: nx.DiGraph[int] = nx.DiGraph()
        graph.add_nodes_from(self.group_of)
        edges = (
            (self.group_of[producer], self.group_of[user]) for producer, user in (*self.flow.edges, *self.orderings)
        )
        graph.add_edges_from((producer, user) for producer, user in edges if producer != user)
        return graph

    def _merge(self, group: int, other: int) -> bool:
        """Moves `other` into `group`, unless the result could not run as one launch."""
        before = self.group_of
        self.group_of = [group if own == other else own for own in before]
        members = [self.nodes[number] for number in self._members(group)]
        if clash(members) or not nx.is_directed_acyclic_graph(self._launch_graph()):
            self.group_of = before
        return self.group_of is not before

    def _pair(self, contraction: int, twin: int) -> bool:
        """Joins two matmuls, with their consumers, if their results meet in those."""
        before = self.group_of
        if (
            before[twin] == twin
            and are_twins(self.nodes[contraction], self.nodes[twin])
            and self._merge(contraction, twin)
        ):
            self._take_consumers(contraction)
            if nx.is_weakly_connected(self.flow.subgraph(self._members(contraction))):
                return True
        self.group_of = before
        return False

    def _take_consumers(self, group: int) -> None:
        for number in self.flow:
            if group in self._groups_of(self.flow.pred[number]) and self._is_free_for(number, group):
                self._merge(group, number)

    def _take_sum(self, group: int) -> None:
        """Adds to a grouped matmul's group the sum over a single token's experts, and the ops after that."""
        for number in self.flow if self.nodes[group].kind == "grouped_matmul" else ():
            may_follow = self.nodes[number].kind == "sum" or self.nodes[number].is_elementwise
            if may_follow and group in self._groups_of(self.flow.pred[number]) and not self._has_contraction(number):
                self._merge(group, number)

    def _take_producers(self) -> None:
        """Moves into an epilogue each op that only it uses, such as the scaling of a bias, or an expert's bias."""
        for number in reversed(range(len(self.nodes))):
            users = self._groups_of(self.flow.succ[number])
            is_free = self.nodes[number].has(Trait.ELEMENTWISE | Trait.LOOKS_UP) and not self._has_contraction(number)
            if len(users) == 1 and self._has_contraction(users[0]) and is_free:
                self._merge(users[0], number)

    def _form_maps(self) -> None:
        searches = [number for number in self.flow if self.nodes[number].has(Trait.SHARES_SEARCH)]
        pairs = (
            pair for pair in itertools.combinations(searches, 2) if len({self.nodes[n].operands[0] for n in pair}) == 1
        )
        edges = sorted(self.flow.edges, key=lambda edge: edge[::-1])
        # A value that is broadcast can join a launch only once all its users are there.
        shared = [
            (value, user)
            for value, user in reversed(edges)
            if self.shapes[value] != self.shapes[user] and self.nodes[value].is_elementwise
        ]
        for pair in (*pairs, *edges, *shared):
            groups = self._groups_of(pair)
            if len(groups) == 2 and not any(map(self._has_contraction, groups)):
                self._merge(*groups)

    def _groups_of(self, numbers: Iterable[int]) -> list[int]:
        return sorted({self.group_of[number] for number in numbers})


def _label(group: list[Node]) -> str:
    """Returns the last name that the source gave in a group, or else the kind of its chief op."""
    group = [node for node in group if not node.has(Trait.BY_PRODUCT)]
    names = [node.name for node in group if node.name]
    kinds = [node.kind for node in group if not node.is_elementwise]
    return (names or kinds or ["map"])[-1]


def reasons_of(launch: Launch) -> list[str]:
    prologue = launch.prologue
    nodes = [node for node in launch.nodes if not (node.is_scalar or node.has(Trait.BY_PRODUCT) or node in prologue)]
    steps = ", ".join(node.definition.describe() for node in nodes if not node.is_contraction)
    if not launch.contractions:
        return [f"one pass over {shape_text(extent(nodes))}: {steps}", *_through_views(launch)]
    reasons = _through_views(launch)
    if len(launch.matmuls) == 2:
        reasons.append("two matmuls share their activations and meet in one expression, so they share a loop")
    if choice_sum(nodes):
        reasons.append("there is one token, so its experts share each workgroup and are summed there")
    if steps:
        reasons.append(f"applied before the result leaves the registers: {steps}")
    return reasons or [f"no elementwise op can join this {launch.contractions[0].kind}"]


def _through_views(launch: Launch) -> list[str]:
    owners = (node for node in launch.function.nodes if node.get(OWNS, bool) and node.result.source in launch.outputs)
    return [f"written in the order of {owner.type}, so that the views up to that cost nothing" for owner in owners]
