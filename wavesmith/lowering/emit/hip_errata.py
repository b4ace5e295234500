"""Keeps a chip's errata out of HIP under any compiler, by its text alone. Our own builds mend the assembly instead."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from wavesmith.targets.target import Target
from wavesmith.targets.toolchain import ERRATA_HANDLED

_ON_DEVICE = "defined(__HIP_DEVICE_COMPILE__)"
_UNHANDLED = f"#if {_ON_DEVICE} && !defined({ERRATA_HANDLED})"
_EXPORTED = 'extern "C" __attribute__((global))'


def opening(target: Target, unwanted: str = "") -> str:
    """Says what is done and why, and turns off the target features that an erratum needs, and one that is slow here."""
    errata = [each for each in target.errata.values() if each.feature or each.option]
    if not errata and not unwanted:
        return ""
    paragraphs = [f"On {target.processor}, {each.summary} ({each.sources[0]})." for each in errata]
    pragmas = []
    if options := _options(target):
        paragraphs.append("Only optnone keeps LLVM from that without an option, and it makes slow code.")
        paragraphs.append(f"For fast code, compile with -D{ERRATA_HANDLED} {options}.")
        pragmas.append(f'#pragma message("this kernel is safe but slow without -D{ERRATA_HANDLED} {options}")')
    if _features(target):
        paragraphs.append(f"Define {ERRATA_HANDLED} only if your compiler avoids that by itself.")
    if features := _features(target, unwanted):
        pragmas.append(_push(features))
    if unwanted:
        paragraphs.append(f"Without {unwanted}, vector instructions can run beside the MMAs.")
        pragmas += [f"#elif {_ON_DEVICE}", _push(f"no-{unwanted}")]
    comment = textwrap.wrap(
        " ".join(paragraphs), 120, initial_indent="// ", subsequent_indent="// ", break_on_hyphens=False
    )
    return "\n".join([*comment, _UNHANDLED, *pragmas, "#endif"])


def before_barrier(target: Target) -> str:
    """Returns the lines that `lds_barrier` needs before its `s_barrier`. They cost so little that they always stay."""
    return _waits(target, "__builtin_amdgcn_s_barrier")


def guarded(target: Target, builtin: str, body: str) -> str:
    """Returns the body of a function that calls a builtin with no result, after any wait that it needs."""
    if not (waits := _waits(target, builtin)):
        return f"  {body}"
    # Nothing may be scheduled between the wait and the call.
    fence, call = "  __builtin_amdgcn_sched_barrier(0);\n", f"  {body.removeprefix('return ')}\n"
    return f"{_UNHANDLED}\n{fence}{waits}{call}{fence}#else\n{call}#endif"


def closing(target: Target, unwanted: str = "") -> str:
    condition = f"#if {_ON_DEVICE}" if unwanted else _UNHANDLED
    return f"{condition}\n#pragma clang attribute pop\n#endif" if _features(target, unwanted) else ""


def kernel(
    target: Target, symbol: str, attributes: str, parameters: Sequence[tuple[str, str]], body: Sequence[str]
) -> list[str]:
    """Returns the lines of a kernel. Each parameter is a type and a name.

    LLVM skips its optional passes in an `optnone` function. The body is a function of its own then, so that its
    variables are in registers by the time it is inlined.
    """
    declared = ",\n".join(f"    {type} {name}" for type, name in parameters) + ") {"
    head = [_EXPORTED, attributes, f"void {symbol}("]
    if not _options(target):
        return [*head, declared, *body, "}"]
    call = f"{symbol}_body({', '.join(name for _, name in parameters)});"
    return [
        *(_UNHANDLED, f"DEVICE void {symbol}_body(", "#else", *head, "#endif", declared, *body, "}", ""),
        *(_UNHANDLED, f"{_EXPORTED} __attribute__((optnone))", *head[1:], declared),
        *textwrap.wrap(call, 120, initial_indent="  ", subsequent_indent="      ", break_long_words=False),
        *("}", "#endif"),
    ]


def _options(target: Target) -> str:
    return " ".join(f"-mllvm {each.option}" for each in target.errata.values() if each.option)


def _features(target: Target, unwanted: str = "") -> str:
    features = dict.fromkeys([*(each.feature for each in target.errata.values()), unwanted])
    return ",".join(f"no-{each}" for each in features if each)


def _push(features: str) -> str:
    return f'#pragma clang attribute push(__attribute__((target("{features}"))), apply_to = function)'


def _waits(target: Target, builtin: str) -> str:
    errata = (each for each in target.errata.values() if each.wait and each.before == builtin)
    return "".join(f'  // {each.summary}.\n  asm volatile("{each.wait}" ::: "memory");\n' for each in errata)
