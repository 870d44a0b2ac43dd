"""What the `data` of a Python value may be: None, a bool, a number, a string, or one of the classes here.

A string may hold symbols, which stand for unknown text. `os.environ["N"]` is such a string; `int()` of it is Symbolic.
"""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Mapping
from typing import Any

from gpulint.base.lazy import Record
from gpulint.base.tuples import NamedTuple
from gpulint.text.placed import Value, label_of
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, is_known, symbol


class Symbolic(NamedTuple):
    """An unknown of any type."""

    character: str
    attribute: str = ""  # the name under which it was read from another value
    owner: Any = None  # the data of that value


class Dotted(NamedTuple):
    """Something imported or built in, by its full name: `os.environ`, `len`."""

    name: str


class Frame(Record):
    """The names of a module, or of one call of a function."""

    parent: Frame | None
    outer_names: dict[str, Frame]  # `global` and `nonlocal`


class Function(Record):
    """One that the file defines."""

    node: Any  # a FunctionDef or a Lambda
    frame: Frame
    receiver: Value | None = None  # `self`, once it is bound
    member_of: Class | None = None


class Class(Record):
    """One that the file defines."""

    node: Any
    members: dict[str, Value]
    fields: list[str]  # the annotated names, in order


class Box(Record):
    """A list, a dict or an object. What it holds changes as the program runs, so ask the machine for its Content."""

    kind: str  # `list` (a tuple or a set too), `dict` or `object`
    made_by: Class | str = ""  # for an object: the file's class, or a name that the observer chose


class Entry(NamedTuple):
    key: Span
    value: Value


class Content(NamedTuple):
    items: tuple[Value, ...] = ()  # of a list
    entries: Mapping[Hashable, Entry] = {}  # of a dict, or an object's attributes
    is_open: bool = False  # there may be more
    later: tuple[Value | None, ...] = ()  # of an open list: what follows the unknown stretch after `items`

    @property
    def outline(self) -> tuple[Value | None, ...]:
        """The items of a list, with None for each stretch that is unknown."""
        if self.is_open:
            return (*self.items, None, *self.later)
        return self.items

    @classmethod
    def outlined(cls, outline: tuple[Value | None, ...]) -> Content:
        items = tuple(filter(None, itertools.takewhile(bool, outline)))
        return cls(items, is_open=len(items) < len(outline), later=outline[len(items) + 1 :])

    def get(self, key: Hashable) -> Value | None:
        entry = self.entries.get(key)
        return entry.value if entry else None

    def with_entries(self, entries: Mapping[Hashable, Entry]) -> Content:
        return self._replace(entries={**self.entries, **entries})


class Alternatives(Record):
    """One of several boxes, depending on a branch."""

    values: list[Value]


class Invocation(Record):
    """A call, with its arguments worked out."""

    callee: Value
    name: str  # the last part of what is called: `run`
    arguments: list[Value]
    keywords: dict[str, Entry]
    has_more_arguments: bool = False  # `*x` of something unknown
    has_more_keywords: bool = False
    span: Span
    name_span: Span
    is_discarded: bool = False  # its result is not used
    owner: Value | None = None  # what it is a method of

    @property
    def dotted(self) -> str:
        """The full name, if it is imported or built in."""
        if isinstance(self.callee.data, Dotted):
            return self.callee.data.name
        return ""

    def argument(self, position: int | None, keyword: str = "") -> Value | None:
        if keyword in self.keywords:
            return self.keywords[keyword].value
        if position is not None and position < len(self.arguments):
            return self.arguments[position]
        return None

    def named_entries(self) -> dict[Hashable, Entry]:
        """The keywords, as the entries of a box."""
        entries: dict[Hashable, Entry] = {}
        entries.update(self.keywords.items())
        return entries

    def all_values(self) -> list[Value]:
        return [*self.arguments, *(entry.value for entry in self.keywords.values())]


class Foreign:
    """A library's object, whose behaviour an observer supplies. Each method gives None for "unknown"."""

    def attribute(self, name: Value, whole: Span) -> Value | None:
        return None

    def item(self, key: Value, whole: Span) -> Value | None:
        return None

    def some_item(self, span: Span) -> Value | None:
        """One that a loop over it gets. It is another each time."""
        return None

    def length(self, span: Span) -> Value | None:
        return None

    def call_method(self, call: Invocation) -> Value | None:
        return None


def unknown(span: Span, *sources: Value, identity: Hashable = None, **traits: Any) -> Value:
    """`sources` are what it is computed from. Without an identity it differs from every other unknown."""
    texts = tuple(text_of(source) for source in sources if is_scalar(source))
    return Value(Symbolic(symbol(label_of(span), identity, sources=texts, **traits)), span)


def unknown_text(span: Span, *sources: Value, identity: Hashable = None, **traits: Any) -> Value:
    """One that is certainly a string."""
    return Value(unknown(span, *sources, identity=identity, **traits).data.character, span)


def is_scalar(value: Value) -> bool:
    return value.data is None or isinstance(value.data, (str, int, float, Symbolic))


def is_constant(value: Value) -> bool:
    if isinstance(value.data, str):
        return is_known(value.data)
    return value.data is None or isinstance(value.data, (int, float))


def text_of(value: Value) -> str:
    """What `str()` gives, with a symbol for whatever is unknown."""
    if isinstance(value.data, Symbolic):
        return value.data.character
    if is_scalar(value):
        return str(value.data)
    return symbol(label_of(value.span), ("python", value.data))


def as_string(value: Value) -> Value:
    return value._replace(data=text_of(value))


def as_text(value: Value) -> Text:
    return value.placed(text_of(value))


def key_of(value: Value) -> Hashable:
    """As the key of a dict. It is a string with a symbol if it is unknown."""
    if not is_constant(value):
        return text_of(value)
    constant: Hashable = value.data
    return constant
