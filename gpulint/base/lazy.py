"""Classes, attributes and modules that cost nothing until they are used."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable
from typing import Any, Generic, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(kw_only_default=True, eq_default=False)
class Record:
    """A typed bag of attributes. Real dataclasses cost a millisecond each to define, at every start."""

    def __init__(self, **fields: Any) -> None:
        self.__dict__ = fields


class lazy(Generic[T]):  # noqa: N801
    """An attribute computed on first use: functools.cached_property without its lock."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute

    def __get__(self, instance: object, owner: type | None = None) -> T:
        value = instance.__dict__[self.compute.__name__] = self.compute(instance)
        return value


class _LazyModule:
    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __getattr__(self, name: str) -> Any:
        member = self.__dict__[name] = getattr(importlib.import_module(self.__name__), name)
        return member


def load_on_use(package: str, *modules: str) -> None:
    """For a package's `__init__`: `from package import module` then loads it only when something in it is used."""
    for module in modules:
        setattr(sys.modules[package], module, _LazyModule(f"{package}.{module}"))
