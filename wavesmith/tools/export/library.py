"""The bundles of one export, checked to make one C library together."""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wavesmith.errors import ArgumentError
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.manifest import CODE_SUFFIXES, Kernel, Launch
from wavesmith.tools.export import features
from wavesmith.tools.export.arrays import Array, arrays_of

MAX_AXES = 8
_WORD = re.compile(r"[A-Za-z_]\w*", re.ASCII)
# The launcher's own names, and the targets that CMake or a system has already.
_TAKEN = re.compile(r"_\w*|(ws|wavesmith)(_\w*)?|all|clean|help|install|test|package|dl|pthread", re.IGNORECASE)


@dataclass(frozen=True)
class Build:
    """A kernel's code for one chip and one set of specialised dimensions, as a bundle of that alone."""

    bundle: Bundle

    @staticmethod
    def of(bundle: Bundle, kernel: Kernel) -> Build:
        """Each instance of a generic kernel gets a name of its own, such as `linear_q4_k`."""
        kernel = replace(kernel, name="_".join([kernel.name, *kernel.fixed_types.values()]), fixed_types={})
        manifest = replace(bundle.manifest, kernels=(kernel,))
        symbols = {launch.symbol for launch in manifest.launches}
        names = (name for name in bundle.files if name.partition(".")[0] in symbols and not name.endswith(".ll"))
        return Build(Bundle(manifest, {name: bundle.files[name] for name in names}))

    @property
    def target(self) -> str:
        return self.bundle.manifest.target

    @property
    def kernel(self) -> Kernel:
        return self.bundle.manifest.kernels[0]

    @functools.cached_property
    def arguments(self) -> dict[str, Array]:
        """All that its C function takes for the kernel: arrays and scalars."""
        return arrays_of(self.kernel)

    @functools.cached_property
    def arrays(self) -> dict[str, Array]:
        return {name: each for name, each in self.arguments.items() if each.shape}

    @property
    def scalars(self) -> list[str]:
        return [name for name in self.arguments if name not in self.arrays]

    @property
    def serves(self) -> str:
        """The shapes, with ranges of one product joined where they meet."""
        ranges = [variant.guards for variant in self.kernel.variants]
        for index in reversed(range(1, len(ranges))):
            match ranges[index - 1 : index + 1]:
                case [[before], [after]] if before.dims == after.dims and before.max == after.min - 1:
                    ranges[index - 1 : index + 1] = [(replace(before, max=after.max),)]
        shapes = ", ".join(map(str, self.arguments.values()))
        conditions = " or ".join(" and ".join(map(str, guards)) for guards in ranges)
        bounds = "".join(f", if {bound}" for bound in self.kernel.bounds)
        return (f"{shapes} where {conditions}" if conditions else shapes) + bounds


@dataclass(frozen=True)
class Library:
    name: str
    builds: tuple[Build, ...]

    @staticmethod
    def of(name: str, bundles: Sequence[Bundle]) -> Library:
        check_name(name)
        for bundle in bundles:
            features.require_known(bundle.manifest)
        every = [Build.of(bundle, kernel) for bundle in bundles for kernel in bundle.manifest.kernels]
        library = Library(name, tuple(build for index, build in enumerate(every) if build not in every[:index]))
        library._check()
        return library

    @property
    def platform(self) -> str:
        return self.builds[0].bundle.manifest.platform

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(build.target for build in self.builds))

    @property
    def kernels(self) -> dict[str, list[Build]]:
        names = dict.fromkeys(build.kernel.name for build in self.builds)
        return {name: [build for build in self.builds if build.kernel.name == name] for name in names}

    @functools.cached_property
    def folders(self) -> list[str]:
        """For each build, where its bundle goes."""
        seen: Counter[str] = Counter()
        folders = []
        for build in self.builds:
            dims = (f"-{name}{size}" for name, size in build.kernel.fixed_dims.items())
            seen[folder := f"kernels/{build.target}/{build.kernel.name}{''.join(dims)}"] += 1
            folders.append(folder if seen[folder] == 1 else f"{folder}-{seen[folder]}")
        return folders

    @functools.cached_property
    def codes(self) -> dict[tuple[int, Launch], int]:
        """A number for each launch of each build."""
        launches = ((index, each) for index, build in enumerate(self.builds) for each in build.bundle.manifest.launches)
        return {key: number for number, key in enumerate(dict.fromkeys(launches))}

    def code_file(self, index: int, launch: Launch) -> str:
        return f"{self.folders[index]}/{launch.symbol}{CODE_SUFFIXES[self.platform]}"

    def _check(self) -> None:
        if not self.codes:
            raise ArgumentError("there is no code to export")
        check_one_platform({build.target: build.bundle.manifest.platform for build in self.builds})
        for build in self.builds:
            _check_words(build)
        for name, builds in self.kernels.items():
            if len({tuple(array.form for array in build.arguments.values()) for build in builds}) > 1:
                raise ArgumentError(f"two kernels named '{name}' take different arguments; rename one")
        functions = Counter(["load", "error", *self.kernels, *(f"{name}_scratch" for name in self.kernels)])
        for function, count in functions.items():
            if count > 1:
                raise ArgumentError(
                    f"two functions would be named {self.name}_{function}; rename the kernel '{function}'"
                )


def check_name(name: str) -> None:
    if not _WORD.fullmatch(name) or _TAKEN.fullmatch(name):
        raise ArgumentError(f"'{name}' cannot name a C library; give --name an identifier, such as my_kernels")


def check_one_platform(platforms: dict[str, str]) -> None:
    """`platforms` is by target."""
    if len(set(platforms.values())) > 1:
        raise ArgumentError(f"one library serves one vendor, so {', '.join(platforms)} need two exports")


def _check_words(build: Build) -> None:
    """A bundle may come from anywhere, and its names end up in C and in paths."""
    kernel = build.kernel
    words = [build.target, kernel.name, *kernel.dims, *kernel.fixed_dims]
    words += [word for array in build.arguments.values() for word in (*array.name.split("."), array.type)]
    for word in words:
        if not _WORD.fullmatch(word):
            raise ArgumentError(f"cannot export {kernel.name!r}: {word!r} is not an identifier")
    for array in build.arrays.values():
        if len(array.shape) > MAX_AXES:
            raise ArgumentError(f"cannot export '{kernel.name}': '{array.name}' has more than {MAX_AXES} axes")
