"""The NAME=VALUE words of a command line."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from wavesmith.errors import ArgumentError, suggestion

Size = int | tuple[int, int]
_SIZE = re.compile(r"(\d{1,18})(?:\.\.(\d{1,18}))?", re.ASCII)


def split_types(words: Iterable[str], parameters: Collection[str]) -> tuple[dict[str, str], list[str]]:
    """Separates the words that give these type parameters their types, such as `W=q4_k`, from the others."""
    types, others = dict[str, str](), list[str]()
    for word in words:
        name, _, value = word.partition("=")
        if name in types:
            raise ArgumentError(f"{name} is given twice")
        if name in parameters and value and not value[0].isdecimal():
            types[name] = value
        else:
            others.append(word)
    return types, others


@dataclass(frozen=True)
class Bindings:
    """`M=4` and `M=1..512` are sizes; any other value names a file, or is a scalar's."""

    sizes: Mapping[str, Size]
    files: Mapping[str, str]

    @staticmethod
    def parse(words: Iterable[str]) -> Bindings:
        sizes: dict[str, Size] = {}
        files: dict[str, str] = {}
        for word in words:
            name, _, value = word.partition("=")
            if not name.isidentifier() or not value:
                raise ArgumentError(f"'{word}' is not of the form NAME=VALUE, as in M=4 or x=x.npy")
            if name in sizes or name in files:
                raise ArgumentError(f"{name} is given twice")
            size = _SIZE.fullmatch(value)
            if size is None:
                files[name] = value
            elif size[2] is None:
                sizes[name] = int(size[1])
            elif int(size[1]) <= int(size[2]):
                sizes[name] = (int(size[1]), int(size[2]))
            else:
                raise ArgumentError(f"the range {word} is empty")
        return Bindings(sizes, files)

    @staticmethod
    def words_of(shape: str) -> list[str]:
        """Splits sizes into words. They may be spelled as on the command line, or as in `M=1, N = 4096`."""
        return re.sub(r"\s*=\s*", "=", re.sub(r",(?!\d)", " ", shape)).split()

    def check_names(self, dims: Collection[str], arguments: Collection[str] = ()) -> None:
        for name, value in self.files.items():
            if name in dims or not arguments:
                raise ArgumentError(f"{name}={value} is not a size: write a whole number, or a range such as 1..512")
            if name not in arguments:
                listed = ", ".join(arguments)
                raise ArgumentError(f"there is no argument '{name}' (there are {listed}){suggestion(name, arguments)}")
        for name in self.sizes:
            if name in arguments:
                raise ArgumentError(f"'{name}' is an argument, so give it a file: {name}=FILE.npy or FILE.gguf:TENSOR")
            if name not in dims:
                listed = f"there are {', '.join(dims)}" if dims else "there are none"
                raise ArgumentError(f"there is no dimension '{name}' ({listed}){suggestion(name, dims)}")

    def without(self, names: Collection[str]) -> Bindings:
        sizes = {name: size for name, size in self.sizes.items() if name not in names}
        return Bindings(sizes, {name: value for name, value in self.files.items() if name not in names})

    def exact_sizes(self) -> dict[str, int]:
        exact = {}
        for name, size in self.sizes.items():
            if not isinstance(size, int):
                raise ArgumentError(f"running takes one value of {name}, not the range {size[0]}..{size[1]}")
            exact[name] = size
        return exact
