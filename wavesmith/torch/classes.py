"""Gives one module of `transformers` other methods, and leaves its class and all other models as they are."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any


def extend(module: Any, mixin: type) -> None:
    """Moves a module to a subclass that has the mixin's methods. transformers knows classes by name, so that stays."""
    if not isinstance(module, mixin):
        kind: type = type(module)
        module.__class__ = _subclass(kind, mixin)


def original_of(module: Any) -> type:
    original: type = vars(type(module)).get("_original", type(module))
    return original


def with_globals(function: Any, replaced: Mapping[str, Any]) -> Callable[..., Any]:
    """Returns a copy of a function that finds these objects under some of its module's names."""
    # With a module's name among them, `torch.compile` would look the functions up in that module.
    names = {name: value for name, value in function.__globals__.items() if name != "__name__"} | dict(replaced)
    copy = FunctionType(function.__code__, names, function.__name__, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


@functools.cache
def _subclass(original: type, mixin: type) -> type:
    def reduce(self: Any, protocol: int) -> tuple[Any, ...]:
        return _new, (original, mixin), self.__getstate__()

    members = {"__module__": original.__module__, "__qualname__": original.__qualname__, "__doc__": original.__doc__}
    return type(original.__name__, (mixin, original), {**members, "_original": original, "__reduce_ex__": reduce})


def _new(original: type, mixin: type) -> Any:
    """Makes an empty module for `pickle` and `deepcopy`, which could not find the subclass by its name."""
    return object.__new__(_subclass(original, mixin))
