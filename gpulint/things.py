"""How Python declares the facts that YAML rules may name.

A fact is an attribute annotated with `Annotated[type, "meaning"]`, or a method under `@fact`, whose return
annotation and docstring say the same. Rules see nothing else, and docs/facts.md is generated from both.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar, dataclass_transform

if TYPE_CHECKING:
    from gpulint.source import Span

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


class fact(lazy[T]):  # noqa: N801
    """A lazy attribute that rules may name."""


class Thing(Record):
    """Something that rules loop over or look into."""

    def place(self, name: str | None = None) -> Span | None:
        """Where the named fact was written, or else the thing itself."""
        span: Span | None = getattr(self, "span", None)
        return span

    @property
    def subject(self) -> Thing:
        """The job or call that a finding about this thing belongs to, for `superseded-by`."""
        return self

    def __str__(self) -> str:
        return str(getattr(self, "name", type(self).__name__.lower()))
