"""Prints lane IR as HIP C++ that people can read and that needs no header."""

from __future__ import annotations

import math
import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import Any

from wavesmith.ir.lane.builder import NAME
from wavesmith.ir.lane.phases import phase_at
from wavesmith.ir.lane.value import GLOBAL
from wavesmith.lowering.emit import hip_errata
from wavesmith.lowering.emit import hip_spelling as spelling
from wavesmith.lowering.emit.calls import (
    Argument,
    arguments,
    instruction_for,
    instruction_name,
    is_seldom,
    least_waves_per_simd,
    unwanted_feature,
)
from wavesmith.lowering.emit.hip_names import Namer, listed_names
from wavesmith.lowering.emit.hip_spelling import Text, type_name
from wavesmith.targets.instruction import Instruction
from wavesmith.targets.target import Target

_WIDTH = 120
_LONGEST_INLINED = 72
# These stay where they are. Inside a selection, an exchange would leave some lanes out.
_STATEMENTS = (
    "lane.exchange",
    "lane.fetch",
    "lane.ballot",
    "lane.optimization_barrier_f32",
    "lane.load_transposed",
    "llvm.load",
)
_ARRIVAL = "  __builtin_amdgcn_s_barrier();"
_HELPERS = {
    "as": "template <class To, class From> DEVICE To as(From value) { return __builtin_bit_cast(To, value); }",
    "signed_min": "DEVICE u32 signed_min(u32 a, u32 b) { return __builtin_elementwise_min(i32(a), i32(b)); }",
    "signed_max": "DEVICE u32 signed_max(u32 a, u32 b) { return __builtin_elementwise_max(i32(a), i32(b)); }",
    "load": """template <class T, int Alignment> DEVICE T load(const u8* address) {
  typedef T __attribute__((may_alias, aligned(Alignment))) Aligned;
  return *reinterpret_cast<const Aligned*>(address);
}""",
    "store": """template <int Alignment, class T> DEVICE void store(u8* address, T value) {
  typedef T __attribute__((may_alias, aligned(Alignment))) Aligned;
  *reinterpret_cast<Aligned*>(address) = value;
}""",
    "lds_barrier": """// Unlike __syncthreads(), this leaves global loads in flight.
DEVICE void lds_barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", "local");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup", "local");
}""",
    "wave_barrier": """DEVICE void wave_barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}""",
}


def to_hip(function: Any, target: Target, header: Sequence[str]) -> str:
    """Returns the HIP source of one `gpu.func`. `header` holds the lines of its opening comment."""
    printer = _Printer(target)
    kernel = printer.kernel(function)
    wrappers = "\n\n".join(printer.wrappers.values())
    helpers = "\n\n".join(text for name, text in _HELPERS.items() if re.search(rf"\b{name}[<(]", wrappers + kernel))
    helpers = helpers.replace(_ARRIVAL, hip_errata.before_barrier(target) + _ARRIVAL)
    symbol, unwanted = function.attributes["sym_name"].value, unwanted_feature(function, target)
    sections = [
        "\n".join(f"// {line}".rstrip() for line in header),
        "// Fusing a multiplication and an addition where the source does not would change the results.\n"
        "#pragma clang fp contract(off)\n"
        "#define DEVICE static __attribute__((device, always_inline)) inline",
        hip_errata.opening(target, unwanted),
        f"namespace {symbol}_source {{",
        _type_definitions(helpers + wrappers + kernel),
        helpers,
        wrappers,
        kernel,
        f"}}  // namespace {symbol}_source",
        hip_errata.closing(target, unwanted),
        "#undef DEVICE",
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _type_definitions(code: str) -> str:
    used = set(re.findall(r"\b([uif]\d+|bf16)(?:x(\d+))?\b", code))
    lines = []
    for scalar, spelled in spelling.SCALARS.items():
        lengths = sorted(int(length or 1) for name, length in used if name == scalar)
        lines += [f"using {scalar} = {spelled};"] * bool(lengths)
        lines += [f"using {scalar}x{n} = {scalar} __attribute__((ext_vector_type({n})));" for n in lengths if n > 1]
    return "\n".join(lines)


class _Printer:
    """A value that is used once, has no name and reads no memory is printed where it is used."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.wrappers: dict[str, str] = {}
        self._texts: dict[Any, Text] = {}
        self._lines: list[str] = []
        self._depth = 1
        self._names: Counter[str] = Counter()
        self._read_only: set[Any] = set()
        self._stems: dict[Any, str] = {}
        self._namer = Namer(self._stems.get)
        self._phase: str | None = None
        self._announced: str | None = None

    def kernel(self, function: Any) -> str:
        block, parameters = function.regions[0].blocks[0], []
        for value, attributes in zip(block.arguments, function.attributes["arg_attrs"], strict=True):
            if "llvm.readonly" in attributes:
                self._read_only.add(value)
            restrict = " __restrict__" if "llvm.noalias" in attributes else ""
            # The prefix keeps the user's names apart from ours and from C++'s.
            parameters.append((self._type(value) + restrict, self._declare(value, f"arg_{attributes[NAME].value}")))
        self._block(block)
        threads, waves = math.prod(function.attributes["known_block_size"]), least_waves_per_simd(self.target)
        limits = f"__attribute__((amdgpu_flat_work_group_size({threads}, {threads}), amdgpu_waves_per_eu({waves})))"
        symbol = function.attributes["sym_name"].value
        return "\n".join(hip_errata.kernel(self.target, symbol, limits, parameters, self._lines))

    def _type(self, value: Any) -> str:
        return "const " * (value in self._read_only) + type_name(value.type)

    def _declare(self, value: Any, name: str) -> str:
        name = re.sub(r"\W", "_", name, flags=re.ASCII)
        self._stems[value], separator = name, "_" * name[-1].isdigit()
        while self._names[unique := f"{name}{separator}{self._names[name]}" if self._names[name] else name]:
            self._names[name] += 1
        self._names.update({name, unique})
        self._texts[value] = Text(unique)
        return unique

    def _line(self, code: str) -> None:
        indent = "  " * self._depth
        if self._phase not in (None, self._announced):
            self._announced = self._phase
            self._lines += [""] * (not self._lines[-1:] or self._lines[-1][-1] != "{")
            self._lines += textwrap.wrap(
                f"{self._phase}.", _WIDTH, initial_indent=indent + "// ", subsequent_indent=indent + "// "
            )
        if len(indent + code) <= _WIDTH:
            self._lines.append(indent + code)
        else:
            self._lines += textwrap.wrap(
                code, _WIDTH, initial_indent=indent, subsequent_indent=indent + "    ", break_long_words=False
            )

    def _block(self, block: Any) -> list[Text]:
        """Prints a block, and returns what it yields."""
        for op in (view.operation for view in block):
            self._phase = phase_at(op) or self._phase
            operands = [self._texts[operand] for operand in op.operands]
            if op.name in ("scf.yield", "gpu.return"):
                return operands
            self._op(op, operands)
        return []

    def _op(self, op: Any, operands: list[Text]) -> None:
        match op.name:
            case "arith.constant" | "llvm.mlir.constant":
                self._texts[op.result] = spelling.literal(op)
            case "scf.for":
                self._loop(op, operands)
            case "scf.if":
                self._branch(
                    op, spelling.call("__builtin_expect", [*operands, Text("0")]) if is_seldom(op) else operands[0]
                )
            case "gpu.barrier":
                self._line("lds_barrier();")
            case "lane.wave_barrier":
                self._line("wave_barrier();")
            case "lane.shared":
                name, size = self._declare(op.result, op.attributes[NAME].value), op.attributes["bytes"].value
                self._line(f"static __attribute__((shared, aligned(16))) u8 {name}[{size}];")
            case "lane.table":
                name, words = self._declare(op.result, "table"), ", ".join(map(str, op.attributes["words"]))
                self._read_only.add(op.result)
                self._line(f"alignas(16) static const int {name}_words[] = {{{words}}};")
                self._line(f"const u8* {name} = reinterpret_cast<const u8*>({name}_words);")
            case "llvm.load":
                function = f"load<{type_name(op.result.type)}, {op.attributes['alignment'].value}>"
                self._define(op, spelling.call(function, operands))
            case "llvm.store":
                self._line(f"store<{op.attributes['alignment'].value}>({operands[1].code}, {operands[0].code});")
            case name if name.startswith("lane."):
                call = spelling.call(self._wrapper(op), operands)
                if not op.results:
                    self._line(f"{call.code};")
                else:
                    self._define(op, call)
            case _:
                if op.name == "llvm.getelementptr" and op.operands[0] in self._read_only:
                    self._read_only.add(op.result)
                self._define(op, spelling.expression(op, operands))

    def _define(self, op: Any, text: Text) -> None:
        value = op.result
        name = op.attributes[NAME].value if NAME in op.attributes else None
        uses = [use.owner.operation for use in value.uses]
        is_short = op.name == "vector.extract" and name is None and len(text.code) < 24
        used_once_here = len(uses) == 1 and uses[0].block == op.block and uses[0].name != "scf.yield"
        if is_short or (
            name is None and op.name not in _STATEMENTS and used_once_here and len(text.code) <= _LONGEST_INLINED
        ):
            self._texts[value] = text
        else:
            self._line(f"{self._type(value)} {self._declare(value, name or self._namer.name(op))} = {text.code};")

    def _branch(self, op: Any, condition: Text) -> None:
        given = listed_names(op) or ["chosen"] * len(op.results)
        names = [self._declare(result, name) for result, name in zip(op.results, given, strict=True)]
        for name, result in zip(names, op.results, strict=True):
            self._line(f"{type_name(result.type)} {name};")
        for opening, region in zip((f"if ({condition.code}) {{", "} else {"), op.regions, strict=True):
            for block in region:
                self._line(opening)
                self._depth += 1
                for name, text in zip(names, self._block(block), strict=True):
                    self._line(f"{name} = {text.code};")
                self._depth -= 1
        self._line("}")

    def _loop(self, op: Any, operands: list[Text]) -> None:
        (start, stop, step, *initial), body = operands, op.regions[0].blocks[0]
        names = listed_names(op) or ["index", *["carried"] * len(initial)]
        index, *carried = (self._declare(value, name) for value, name in zip(body.arguments, names, strict=True))
        for name, result, text in zip(carried, op.results, initial, strict=True):
            self._line(f"{type_name(result.type)} {name} = {text.code};")
            self._texts[result] = Text(name)
        self._line("#pragma clang loop unroll(disable)")
        self._line(f"for (u32 {index} = {start.code}; {index} < {stop.code}; {index} += {step.code}) {{")
        self._depth += 1
        yielded = [text.code for text in self._block(body)]
        # The assignments are simultaneous, so any that reads another carried value goes through a copy.
        for place, (name, result) in enumerate(zip(carried, op.results, strict=True)):
            if yielded[place].partition("[")[0] in set(carried) - {name}:
                self._line(f"{type_name(result.type)} next_{name} = {yielded[place]};")
                yielded[place] = f"next_{name}"
        for name, code in zip(carried, yielded, strict=True):
            self._line(f"{name} = {code};")
        self._close()

    def _close(self) -> None:
        self._depth -= 1
        self._line("}")

    def _wrapper(self, op: Any) -> str:
        """Defines a function for one of the target's instructions, and returns its name."""
        name = instruction_name(op)
        if name not in self.wrappers:
            instruction = instruction_for(op, self.target)
            passed = [_argument(op, argument) for argument in arguments(instruction)]
            call = spelling.call(instruction.builtin, passed[: instruction.builtin_takes])
            if op.results and "x" in type_name(op.result.type):
                call = spelling.bit_cast(op.result.type, call)
            types = ("const " * (str(value.type) == str(GLOBAL)) + type_name(value.type) for value in op.operands)
            parameters = ", ".join(f"{type} {'abcde'[n]}" for n, type in enumerate(types))
            result = type_name(op.result.type) if op.results else "void"
            held = f'asm volatile("" : "+{instruction.register}"(a));\n  return a;'
            body = held if instruction.register else f"return {call.code};"
            if instruction.assembly:
                body = _inline_assembly(instruction, result)
            body = hip_errata.guarded(self.target, instruction.builtin, body)
            self.wrappers[name] = f"DEVICE {result} {name}({parameters}) {{\n{body}\n}}"
        return name


def _inline_assembly(instruction: Instruction, result: str) -> str:
    """Returns the body of a function that has a statement for its one result."""
    output, *inputs = instruction.constraints
    bound = ", ".join(f'"{constraint}"({name})' for constraint, name in zip(inputs, "abcde", strict=False))
    statement = instruction.assembly.replace("$", "%")
    return f'  {result} result;\n  asm("{statement}" : "{output}"(result) : {bound});\n  return result;'


def _argument(op: Any, argument: Argument | bool | int) -> Text:
    if not isinstance(argument, Argument):
        return Text(str(argument).lower() if argument < 16 else f"{argument:#x}")
    text, type = Text("abcde"[argument.operand]), argument.type or op.operands[argument.operand].type
    if pointer := re.fullmatch(r"!llvm\.ptr<(\d)>", str(type)):
        element = type_name(op.result.type, signed=True) if op.results else "void"
        return Text(f"(__attribute__((address_space({pointer[1]}))) {element}*){text.code}")
    if argument.type is None and not type_name(type).startswith("u32x"):
        return text
    # The builtins take their integers signed.
    return spelling.bit_cast(type, text, signed=True)
