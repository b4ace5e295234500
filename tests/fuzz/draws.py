"""A seed as a program, its sizes, a schedule and a target."""

import re
from dataclasses import dataclass, replace
from random import Random

from tests.fuzz.graphs import CODE_PAIRS, FLOATS, Graph
from tests.fuzz.steps import STARTS, STEPS
from wavesmith import targets
from wavesmith.formats.unpack.strategies import STRATEGIES
from wavesmith.ir.graph.schedule import AUTO, SCHEDULE_FIELDS
from wavesmith.tools.selftest.cases import Case

_NUMBERS = {
    "waves": [1, 2, 4, 8, 16],
    "tile_m": [1, 2, 3, 8, 16, 32, 64, 128],
    "tile_n": [1, 4, 16, 32, 64, 128, 256],
    "tile_k": [32, 64, 128, 256],
    "splits": [1, 2, 3, 7, 16],
    "lanes_per_row": [1, 2, 4, 8, 16, 32, 64],
}


@dataclass(frozen=True)
class Draw:
    unscheduled: Case
    target: str
    pins: dict
    contractions: int
    exact_outputs: tuple
    """For each result, and then each argument that is written."""

    @property
    def case(self):
        settings = ", ".join(f"{field} = {value}" for field, value in self.pins.items())
        schedule = f"schedule drawn {{ {settings} }}\n" if settings else ""
        return replace(self.unscheduled, source=self.unscheduled.source + schedule)

    def __str__(self):
        sizes = " ".join(f"{name}={size}" for name, size in self.case.dims.items())
        return f"# {self.case.name}: --target {self.target} {sizes}\n{self.case.source}"


def draw(seed, target=None):
    random = Random(seed)
    chosen = random.choice(targets.names())
    graph = Graph(random, random.choice(CODE_PAIRS) if seed % 8 == 7 else None)
    value = random.choice(STARTS)(graph)
    for _ in range(random.choice([0, 0, 1, 2] if graph.contractions else [1, 1, 2, 2, 3, 4, 5])):
        value = random.choice(STEPS)(graph, value)
    others = [each for each in graph.values if each is not value and graph.chance(0.2)]
    results = [_result(graph, each) for each in (value, *others)]
    parameters = ", ".join(f"{each.text}: {each.declared}" for each in graph.parameters)
    lines = [*graph.lines, f"return {', '.join(each.text for each in results)}"]
    source = "".join(f"{declaration}\n" for declaration in graph.declarations + graph.preamble)
    source += f"kernel drawn({parameters}) -> ({', '.join(each.declared for each in results)}) {{\n"
    source += "".join(f"  {line}\n" for line in lines) + "}\n"
    dims, given = graph.settle()
    dims = {name: size for name, size in dims.items() if re.search(rf"\b{name}\b", parameters)}
    pins = _pins(random, targets.load(target or chosen)) if graph.contractions and graph.chance(0.55) else {}
    caches = [each for each in graph.parameters if each in graph.updated]
    exact = tuple(each.is_exact for each in results + caches)
    return Draw(Case(f"seed-{seed}", source, dims, given), target or chosen, pins, graph.contractions, exact)


def _result(graph, value):
    type = graph.format(value.shape[-1], written=True) if graph.chance(0.12) else graph.pick([*FLOATS, "f32", "f32"])
    return replace(graph.floats(value), type=type)


def _pins(random, target):
    names = {"unpack": [*STRATEGIES, "general"], "matrix": [matrix.name for matrix in target.matrices]}
    fields = random.sample(sorted(SCHEDULE_FIELDS), random.randint(1, 4))
    words = {name: (AUTO, *field.values.words) for name, field in SCHEDULE_FIELDS.items() if field.values.words}
    return {field: random.choice((words | names | _NUMBERS).get(field, [1, 2, 3, 4])) for field in fields}
