"""The errors and warnings of one check, gathered so that a user sees them all at once."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from wavesmith.errors import CompileError
from wavesmith.formats.parser.syntax import MAX_ERRORS


class ReportedError(Exception):
    """Something cannot be checked, because it depends on something whose error has been reported."""


@dataclass
class Diagnostics:
    errors: dict[str, str] = field(default_factory=dict)
    """The first error at each place, by that place."""
    warnings: dict[str, None] = field(default_factory=dict)
    failures: int = 0
    """How many steps have failed, whether with an error of their own or for an earlier one."""

    @contextlib.contextmanager
    def step(self, *, passing: type[Exception] | tuple[()] = ()) -> Iterator[None]:
        """Records an error of the block, and goes on after the block. One that is `passing` is raised again."""
        try:
            yield
        except passing:
            raise
        except CompileError as error:
            self.add(error)
        except ReportedError:
            self.failures += 1

    def add(self, error: CompileError) -> None:
        self.errors.setdefault(str(error).partition(": error: ")[0], str(error))
        self.failures += 1

    def warn(self, text: str) -> None:
        self.warnings[text] = None

    def raise_errors(self) -> None:
        """Raises one error that has them all, in the order of their lines, if there is any."""
        files = list(dict.fromkeys(place.rsplit(":", 2)[0] for place in self.errors))

        def order(place: str) -> list[int]:
            file, *numbers = place.rsplit(":", 2)
            return [files.index(file), *(int(each) for each in numbers if each.isdecimal())]

        texts = [self.errors[place] for place in sorted(self.errors, key=order)]
        if more := texts[MAX_ERRORS:]:
            texts[MAX_ERRORS:] = [f"and {len(more):,} more"]
        if texts:
            raise CompileError("\n\n".join(texts))
