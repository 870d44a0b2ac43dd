"""Python's operators, and those of its functions and methods that only compute."""

from __future__ import annotations

import ast
import math
import operator
import posixpath
import re
from collections.abc import Callable
from typing import Any

from gpulint.frontends.snakemake.language.strings import fill
from gpulint.frontends.snakemake.language.values import (
    OPAQUE,
    Arguments,
    Items,
    NotPlainError,
    Table,
    Value,
    joined,
    key_of,
    plain,
    text_of,
    unknown,
    unknown_text,
    used_at,
    wrap,
)
from gpulint.text.source import Span
from gpulint.text.symbolic import Text

_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: lambda base, exponent: base ** min(exponent, 64),
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, collection: item in collection,
    ast.NotIn: lambda item, collection: item not in collection,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "bool": bool,
    "float": float,
    "int": int,
    "len": len,
    "max": max,
    "min": min,
    "range": range,
    "round": lambda number, digits=None: round(number, digits and max(digits, -20)),
    "sorted": sorted,
    "sum": sum,
    "math.ceil": math.ceil,
    "math.floor": math.floor,
    "os.path.basename": posixpath.basename,
    "os.path.dirname": posixpath.dirname,
    "os.path.join": posixpath.join,
    "os.path.normpath": posixpath.normpath,
    "pathlib.Path": posixpath.join,
}
_STRING_METHODS = ("lower", "upper", "strip", "lstrip", "rstrip", "split", "startswith", "endswith", "isdigit")
_WIDE_FIELD = re.compile(r"%[^a-z%]*(\d{3}|\*)")
_SHORT_FORMAT = re.compile(r"\D*\d{0,2}(\.\d{1,2})?\D?")


def compute(function: Callable[..., Any], operands: list[Value], span: Span) -> Value:
    try:
        return wrap(function(*map(plain, operands)), span)
    except (NotPlainError, ArithmeticError, TypeError, ValueError, LookupError):
        return unknown(span)


def binary(kind: ast.operator, left: Value, right: Value, span: Span) -> Value:
    if isinstance(left.data, int | float) and isinstance(right.data, int | float) and type(kind) in _ARITHMETIC:
        return compute(_ARITHMETIC[type(kind)], [left, right], span)
    if isinstance(kind, ast.Add) and (isinstance(left.data, Text) or isinstance(right.data, Text)):
        return Value(joined([text_of(left), text_of(right)], span), span)
    if isinstance(kind, ast.Add) and isinstance(left.data, Items) and isinstance(right.data, Items):
        return compute(operator.add, [left, right], span)
    if isinstance(kind, ast.Div) and isinstance(left.data, Text):  # paths are held as strings
        return compute(posixpath.join, [left, right], span)
    if isinstance(kind, ast.Mod):
        return _percent_format(left, right, span)
    return unknown(span)


def _percent_format(template: Value, right: Value, span: Span) -> Value:
    if template.string is None or _WIDE_FIELD.search(template.string):
        return unknown(span)
    operands = [right]
    if isinstance(right.data, Items):
        operands = right.data.items
    return compute(lambda text, *parts: text % parts, [template, *operands], span)


def compare(kind: ast.cmpop, left: Value, right: Value, span: Span) -> Value:
    if isinstance(kind, ast.In | ast.NotIn) and isinstance(right.data, Table):
        key = key_of(left)
        is_there = key in right.data.entries
        if key is OPAQUE or (right.data.is_open and not is_there):
            return unknown(span)
        return Value(is_there == isinstance(kind, ast.In), span)
    if isinstance(kind, ast.Is | ast.IsNot) and right.data is None and isinstance(left.data, Table | Items | Text):
        return Value(isinstance(kind, ast.IsNot), span)
    return compute(_COMPARISONS[type(kind)], [left, right], span)


def subscript(container: Value, index: Value, span: Span) -> Value:
    data, key = container.data, key_of(index)
    if isinstance(data, Table) and key in data.entries:
        return used_at(data.entries[key], span)
    is_whole_list = isinstance(data, Items) and not data.is_open
    if is_whole_list and isinstance(key, int) and -len(data.items) <= key < len(data.items):
        return used_at(data.items[key], span)
    return unknown(span)


def items_of(value: Value) -> list[Value] | None:
    """What a loop over the value gives, if that is known."""
    data = value.data
    if isinstance(data, Items) and not data.is_open:
        return list(data.items)
    if isinstance(data, Table) and not data.is_open:
        return [wrap(key, value.span) for key in data.entries]
    return None


def formatted(value: Value, specification: str, span: Span) -> Text:
    if not specification:
        return text_of(value)
    if not _SHORT_FORMAT.fullmatch(specification):
        return unknown_text(span)
    return text_of(compute(lambda data: format(data, specification), [value], span))


def call_function(name: str, arguments: Arguments, span: Span) -> Value:
    given = arguments.positional
    if name == "dict" and not given:
        return Value(Table(entries=dict(arguments.keywords.items()), is_open=arguments.is_open), span)
    if arguments.keywords or arguments.is_open or not given:
        return unknown(span)
    if name == "str":
        return Value(text_of(given[0]), given[0].span)
    if name == "int" and type(given[0].data) is int:
        return given[0]
    if name in ("list", "tuple"):
        items = items_of(given[0])
        if items is None:
            return unknown(span)
        return Value(Items(items=items), span)
    if name in _FUNCTIONS:
        return compute(_FUNCTIONS[name], given, span)
    return unknown(span)


def call_method(owner: Value, name: str, arguments: Arguments, span: Span) -> Value:
    """A method that leaves its object as it is."""
    if arguments.is_open:
        return unknown(span)
    if isinstance(owner.data, Table):
        return _table_method(owner.data, name, arguments.positional, span)
    if not isinstance(owner.data, Text):
        return unknown(span)
    if name == "format":
        return Value(_format(owner.data, arguments), span)
    if name == "join" and arguments.positional:
        return _join(owner.data, arguments.positional[0], span)
    if name in _STRING_METHODS and not arguments.keywords:
        return compute(getattr(str, name), [owner, *arguments.positional], span)
    return unknown(span)


def _table_method(table: Table, name: str, given: list[Value], span: Span) -> Value:
    if name == "get" and given:
        key = key_of(given[0])
        if key in table.entries:
            return used_at(table.entries[key], span)
        if key is OPAQUE or table.is_open:
            return unknown(span)
        if given[1:]:
            return given[1]
        return Value(None, span)
    if name == "copy":
        return Value(Table(entries=dict(table.entries), is_open=table.is_open), span)
    keys = [wrap(key, span) for key in table.entries]
    values = list(table.entries.values())
    pairs = [Value(Items(items=list(pair)), span) for pair in zip(keys, values, strict=True)]
    views = {"keys": keys, "values": values, "items": pairs}
    if name in views:
        return Value(Items(items=views[name], is_open=table.is_open), span)
    return unknown(span)


def _join(separator: Text, parts: Value, span: Span) -> Value:
    items = items_of(parts)
    if items is None:
        return unknown(span)
    texts = []
    for item in items:
        texts += [separator, text_of(item)]
    return Value(joined(texts[1:], span), span)


def _format(template: Text, arguments: Arguments) -> Text:
    remaining = iter(arguments.positional)
    named = {str(number): value for number, value in enumerate(arguments.positional)} | arguments.keywords

    def value_of(field: str, place: Span) -> Text:
        name, _, specification = field.partition(":")
        value = named.get(name)
        if not name:
            value = next(remaining, None)
        return formatted(value or unknown(place), specification, place)

    return fill(template, value_of)
