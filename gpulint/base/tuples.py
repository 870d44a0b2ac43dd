"""`NamedTuple` as in `typing`, but a tenth as costly to define.

`typing` compiles every annotation and then a constructor, for each class at every start: over a Python start in all.
Here annotations stay text, and classes with the same number of fields share one compiled constructor.
"""

from __future__ import annotations

import collections
import functools
from collections.abc import Iterable
from types import FunctionType
from typing import TYPE_CHECKING, Any

__all__ = ["NamedTuple"]


class _Fields(tuple[Any, ...]):
    __slots__ = ()
    _fields: tuple[str, ...]

    @classmethod
    def _make(cls, values: Iterable[Any]) -> Any:
        return cls(*values)

    def _replace(self, /, **changes: Any) -> Any:
        changed = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise ValueError(f"{type(self).__name__} has no field {', '.join(changes)}")
        return changed

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
        return f"{type(self).__name__}({shown})"


@functools.cache
def _model(size: int) -> Any:
    return collections.namedtuple("Model", [f"field{number}" for number in range(size)])


class _Definer(type):
    def __new__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> Any:
        fields = tuple(members["__annotations__"])
        defaults = tuple(members[field] for field in fields if field in members)
        model = _model(len(fields))
        code = model.__new__.__code__.replace(co_varnames=("_cls", *fields), co_qualname=name)
        members["__new__"] = FunctionType(code, model.__new__.__globals__, "__new__", defaults)
        for field, model_field in zip(fields, model._fields, strict=True):
            members[field] = getattr(model, model_field)
        return type(name, (_Fields,), members | {"__slots__": (), "_fields": fields, "__match_args__": fields})


if TYPE_CHECKING:
    from typing import NamedTuple
else:
    NamedTuple = type.__new__(_Definer, "NamedTuple", (), {})
