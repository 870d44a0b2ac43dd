"""The types of rule expressions, and the facts that each kind of thing declares."""

from __future__ import annotations

import ast
import functools
import importlib
import inspect
import sys
import typing
from types import NoneType, UnionType
from typing import Any

from gpulint.base.tuples import NamedTuple
from gpulint.base.values import Duration, Memory, Unknown, Version
from gpulint.facts.things import Thing, fact
from gpulint.text.source import Span


class Type(NamedTuple):
    name: str
    item: Type | None = None  # of a list, or a mapping's values
    thing: type[Thing] | None = None

    @property
    def is_mapping(self) -> bool:
        return self.name == "mapping"

    def __str__(self) -> str:
        if self.item:
            return f"{self.name} of {self.item}"
        return self.name


class Fact(NamedTuple):
    type: Type
    meaning: str


BOOL = Type("bool")
NUMBER = Type("number")
TEXT = Type("text")
DURATION = Type("duration")
MEMORY = Type("memory")
VERSION = Type("version")
PLACE = Type("place")
NOTHING = Type("nothing")

_SCALARS = {
    bool: BOOL,
    int: NUMBER,
    float: NUMBER,
    str: TEXT,
    Duration: DURATION,
    Memory: MEMORY,
    Version: VERSION,
    Span: PLACE,
}


def type_of(annotation: Any) -> Type:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, UnionType):  # any fact may be unknown or not set
        return type_of(next(argument for argument in arguments if argument not in (Unknown, NoneType)))
    if isinstance(annotation, type) and issubclass(annotation, dict):
        return type_of(vars(annotation)["__orig_bases__"][0])
    if origin is list:
        return Type("list", type_of(arguments[0]))
    if origin is dict:
        return Type("mapping", type_of(arguments[1]))
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    return Type(annotation.__name__, thing=annotation)


def facts_of(thing: type[Thing]) -> dict[str, Fact]:
    facts: dict[str, Fact] = {}
    for owner in reversed(thing.__mro__):
        facts |= _declared_by(owner)
    return facts


@functools.cache
def _declared_by(owner: type) -> dict[str, Fact]:
    if not issubclass(owner, Thing):
        return {}
    namespace = _names_in(owner.__module__)
    facts = {}
    for name, text in vars(owner).get("__annotations__", {}).items():
        if text.startswith("Annotated["):
            annotation, meaning = typing.get_args(_resolve(text, namespace))
            facts[name] = Fact(type_of(annotation), meaning)
    for name, member in vars(owner).items():
        if isinstance(member, fact):
            annotation = _resolve(member.compute.__annotations__["return"], namespace)
            meaning = inspect.getdoc(member.compute) or ""
            facts[name] = Fact(type_of(annotation), " ".join(meaning.split()))
    return facts


@functools.cache
def _names_in(module_name: str) -> dict[str, Any]:
    """With those under `if TYPE_CHECKING:`, which is how a run is spared the modules of facts that no rule asks for."""
    module = sys.modules[module_name]
    names = dict(vars(module))
    if "TYPE_CHECKING" not in names:
        return names
    guards = [node for node in ast.parse(inspect.getsource(module)).body if isinstance(node, ast.If)]
    imports = [node for guard in guards for node in guard.body if isinstance(node, ast.ImportFrom)]
    for node in imports:
        origin = importlib.import_module(str(node.module))
        names |= {alias.asname or alias.name: getattr(origin, alias.name) for alias in node.names}
    return names


def _resolve(text: str, namespace: dict[str, Any]) -> Any:
    """Evaluate one of gpulint's own annotations."""
    holder = type("Holder", (), {"__annotations__": {"value": text}})
    return typing.get_type_hints(holder, namespace, include_extras=True)["value"]
