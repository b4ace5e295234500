"""The `wavesmith` command. It imports only the command that was asked for, so a bundle runs without the compiler."""

from __future__ import annotations

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import wavesmith
from wavesmith.errors import Error, suggestion
from wavesmith.garbage import collect_seldom
from wavesmith.tools.bindings import split_types

COMMANDS = {
    "check": "report the errors and warnings of source files, without compiling them",
    "run": "run a kernel on a GPU or on the emulator, and check its result",
    "compile": "write a bundle: code objects, their HIP and LLVM text, and a manifest",
    "export": "write a C library: a header, a launcher, the code and a CMakeLists.txt",
    "ggml": "build a backend for llama.cpp, or compile a model's kernels for it ahead of time",
    "convert": "turn a safetensors checkpoint into nf12 or another format, and back",
    "explain": "show each decision with its reason, and the resources used",
    "format": "draw a format's block, and estimate what unpacking it costs on each target",
    "opt": "show the IR after each pass",
    "gate": "fail if generated code differs from what was recorded",
    "diff": "compare two bundles or code objects, anyone's, symbol by symbol",
    "emulate": "run any HIP, LLVM IR or assembly kernel on the emulator, and count what it does",
    "selftest": "run the conformance cases on a GPU, and write a report",
    "bench": "check a kernel on a GPU and time it, or compare two",
    "tune": "time candidate schedules on a GPU, and write the fastest to a table to compile with",
    "shapes": "list the GEMMs in rocBLAS and hipBLASLt logs, and write kernels that cover them",
    "roofline": "count the bytes and operations of a kernel or a model, and give their ceiling on a card",
    "doctor": "report the toolchain, drivers, GPUs and cache, and what to do about what is missing",
}
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0, or 1 after an error or a failed check, or 2 for a malformed command line."""
    collect_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names from users' files may be beyond the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return status
    except SystemExit as request:
        return int(request.code or 0)
    except Error as error:
        return _fail(str(error))
    except ModuleNotFoundError as error:
        return _fail(f"this needs the Python package '{error.name}'; install Wavesmith with its dependencies")
    except MemoryError:
        return _fail("out of memory; try smaller dimensions")
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except OSError as error:
        return _fail(f"cannot use {error.filename}: {error.strerror}" if error.filename else str(error))


def _dispatch(argv: list[str]) -> int:
    listing = "\n".join(f"  {name:9} {summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="wavesmith",
        usage="wavesmith COMMAND ...",
        description=f"A kernel compiler for quantized LLM weights on AMD GPUs.\n\ncommands:\n{listing}",
        epilog="`wavesmith COMMAND --help` shows a command's options and an example.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"wavesmith {wavesmith.__version__}")
    parser.add_argument("command", nargs="?", help=argparse.SUPPRESS)
    name = parser.parse_args(argv[:1]).command
    if name is None:
        parser.print_help(sys.stderr)
        return 2
    if name not in COMMANDS:
        parser.error(f"there is no command '{name}'{suggestion(name, COMMANDS)}")

    usage = importlib.import_module(f"wavesmith.tools.usage.{name}")
    parser = argparse.ArgumentParser(
        prog=f"wavesmith {name}",
        description=usage.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    usage.add_arguments(parser)
    given = parser.parse_intermixed_args(argv[1:])
    _check_sources(given)
    return int(importlib.import_module(f"wavesmith.tools.{name}").main(given))


def _check_sources(given: argparse.Namespace) -> None:
    """Reports an error in a source file before the compiler is imported, which takes many times as long.

    The bindings that name types move to `given.types`.
    """
    named: list[Any] = [getattr(given, "source", None), getattr(given, "subject", None), *getattr(given, "words", ())]
    paths = [Path(each) for each in named if str(each).lower().endswith(".ws") and Path(each).is_file()]
    if paths:
        from wavesmith import frontend

        given.programs = {path: frontend.load(path) for path in paths}
        for warning in dict.fromkeys(text for program in given.programs.values() for text in program.warnings):
            print(warning, file=sys.stderr)
    if paths and hasattr(given, "bindings"):
        parameters = {name for program in given.programs.values() for name in program.type_parameters}
        given.types, given.bindings = split_types(given.bindings, parameters)


def _fail(message: str) -> int:
    is_located = ": error: " in message.partition("\n")[0]
    print(message if is_located else f"error: {message}", file=sys.stderr)
    return 1
