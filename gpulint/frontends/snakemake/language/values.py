"""Python's values, each with the place where it was written. Part of a string may be unknown."""

from __future__ import annotations

import ast
from collections import ChainMap
from collections.abc import Hashable
from typing import Any

from gpulint.base import limits
from gpulint.base.lazy import Record
from gpulint.base.tuples import NamedTuple
from gpulint.frontends.snakemake.language.syntax import Tree
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text, is_known, symbol

_LARGEST_NUMBER = 10**18


class _Opaque:
    """The data of a value that cannot be told without running the workflow."""


OPAQUE = _Opaque()


class Value(NamedTuple):
    data: Any  # a number, a bool, None, a Text, OPAQUE, or one of the classes below
    span: Span

    @property
    def is_known(self) -> bool:
        if isinstance(self.data, Text):
            return is_known(self.data.text)
        return self.data is not OPAQUE

    @property
    def string(self) -> str | None:
        """Its text, if it is a string and all of it is known."""
        if isinstance(self.data, Text) and self.is_known:
            return self.data.text
        return None


Scope = ChainMap[str, Value]


class Branch(Record):
    """A stretch of code that may not run."""

    is_ruled_out: bool = False  # with the config as it stands, it does not


class Container(Record):
    """A list or a dict. Only the branch that made it can change it for certain."""

    branch: Branch | None = None
    is_open: bool = False  # it may hold more than is known


class Items(Container):
    items: list[Value]


class Table(Container):
    entries: dict[Hashable, Value]


class Fields(Record):
    """An object of Snakemake's, such as `workflow`. An attribute that is not listed is unknown."""

    attributes: dict[str, Value]


class Named(NamedTuple):
    """A built-in or imported thing: `max`, `os.path.join`."""

    name: str


class File(NamedTuple):
    source: Source
    tree: Tree

    def span_of(self, node: ast.expr | ast.stmt | ast.keyword) -> Span:
        start = self.tree.offset(node.lineno, node.col_offset)
        end = self.tree.offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return Span(self.source, start, end)


class Function(Record):
    node: ast.Lambda | ast.FunctionDef
    defaults: dict[str, Value]
    scope: Scope
    file: File | None


class Arguments(NamedTuple):
    positional: list[Value]
    keywords: dict[str, Value]
    keys: dict[str, Span]  # where each keyword is written
    is_open: bool = False  # `*` or `**` adds some that are not known


class NotPlainError(Exception):
    """The value is not wholly known, or is no number, string or collection of them."""


def unknown(span: Span) -> Value:
    return Value(OPAQUE, span)


def plain(value: Value, depth: int = 0) -> Any:
    """The value as Python has it. Raises NotPlainError."""
    data = value.data
    if data is None or isinstance(data, int | float):
        return data
    if value.string is not None:
        return value.string
    if isinstance(data, Items) and not data.is_open and depth < 2 and len(data.items) <= limits.LISTED_WORDS:
        return [plain(item, depth + 1) for item in data.items]
    raise NotPlainError


def wrap(data: Any, span: Span) -> Value:
    """The result of a computation, placed at the expression that computed it."""
    if isinstance(data, str) and len(data) <= limits.VALUE_LENGTH:
        return Value(Text(data, whole(span)), span)
    if isinstance(data, list | tuple | range) and len(data) <= limits.LISTED_WORDS:
        return Value(Items(items=[wrap(item, span) for item in data]), span)
    if data is None or (isinstance(data, int | float) and abs(data) < _LARGEST_NUMBER):
        return Value(data, span)
    return unknown(span)


def whole(span: Span) -> Span:
    """The span, marked so that no fix takes it for plain text: `64G` in place of `64` would not be Python."""
    if span.via:
        return span
    return span._replace(via=span)


def used_at(value: Value, use: Span) -> Value:
    """The value as a name or a subscript carries it to another place."""
    span = value.span._replace(via=use)
    if isinstance(value.data, Text):
        return Value(Text(value.data.text, value.data.place._replace(via=use)), span)
    return Value(value.data, span)


def text_of(value: Value) -> Text:
    """What `str` gives."""
    if isinstance(value.data, Text):
        return value.data
    if value.data is None or isinstance(value.data, int | float):
        return Text(str(value.data), whole(value.span))
    return unknown_text(value.span)


def unknown_text(span: Span, label: str = "") -> Text:
    written = " ".join(span.text[:200].split())
    if len(written) > 60:
        written = written[:57] + "..."
    return Text(symbol(label or written, span=span), whole(span))


def joined(texts: list[Text], span: Span) -> Text:
    if sum(len(text.text) for text in texts) > limits.VALUE_LENGTH:
        return unknown_text(span)
    return Text.of([(text.text, text.place) for text in texts if text.text], span)


def truth(value: Value) -> bool | None:
    """None if it cannot be told."""
    data = value.data
    if isinstance(data, Text):
        if data.text and not any(map(is_known, data.text)):
            return None
        return bool(data.text)
    if (isinstance(data, Items) and data.items) or (isinstance(data, Table) and data.entries):
        return True
    if isinstance(data, Container) and not data.is_open:
        return False
    if data is None or isinstance(data, int | float):
        return bool(data)
    return None


def key_of(value: Value) -> Hashable:
    """What it is as a key of a dict. OPAQUE if that is not known."""
    if value.string is not None:
        return value.string
    if value.data is None or isinstance(value.data, int | float):
        return value.data
    return OPAQUE


def is_same(first: Value, second: Value) -> bool:
    if first.data is second.data:
        return True
    return key_of(first) is not OPAQUE and key_of(first) == key_of(second)
