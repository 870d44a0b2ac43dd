"""Evaluates Python's expressions. Whatever needs a file, a sample or a library is unknown."""

from __future__ import annotations

import ast
import operator
from collections.abc import Hashable

from gpulint.frontends.literals import located
from gpulint.frontends.snakemake.language import operations
from gpulint.frontends.snakemake.language.values import (
    OPAQUE,
    Arguments,
    Branch,
    Container,
    Fields,
    File,
    Function,
    Items,
    Named,
    Scope,
    Table,
    Value,
    is_same,
    joined,
    key_of,
    truth,
    unknown,
    unknown_text,
    used_at,
    wrap,
)
from gpulint.text.source import Span
from gpulint.text.symbolic import Text


class Expressions:
    """`file` holds the code. It is None for an expression in a profile, all of which is placed at `outside`."""

    def __init__(self, scope: Scope, outside: Span) -> None:
        self.scope = scope
        self.file: File | None = None
        self.outside = outside
        self.branch: Branch | None = None
        self.hidden: frozenset[str] = frozenset()  # names that must have another value for this code to run
        self.steps = 0

    def call(self, node: ast.Call, span: Span) -> Value:
        raise NotImplementedError

    def span_of(self, node: ast.expr | ast.stmt | ast.keyword) -> Span:
        if self.file:
            return self.file.span_of(node)
        return self.outside

    def evaluate(self, node: ast.expr) -> Value:
        self.steps += 1
        span = self.span_of(node)
        method = getattr(self, f"_{type(node).__name__.lower()}", None)
        if method is None:
            return unknown(span)
        value: Value = method(node, span)
        return value

    def arguments(self, node: ast.Call) -> Arguments:
        positional = self._spread(node.args)
        keywords: dict[str, Value] = {}
        keys: dict[str, Span] = {}
        is_open = positional.is_open
        for keyword in node.keywords:
            value = self.evaluate(keyword.value)
            span = self.span_of(keyword)
            if keyword.arg:
                keywords[keyword.arg] = value
                keys[keyword.arg] = span._replace(end=min(span.start + len(keyword.arg), span.end))
                continue
            table = _as_table(value)
            is_open = is_open or table.is_open
            for name, entry in table.entries.items():
                keywords[str(name)] = used_at(entry, span)
                keys[str(name)] = span
        return Arguments(positional.items, keywords, keys, is_open)

    def function(self, node: ast.Lambda | ast.FunctionDef) -> Value:
        parameters = node.args
        positional = [*parameters.posonlyargs, *parameters.args]
        with_defaults = [
            *zip(reversed(positional), reversed(parameters.defaults), strict=False),
            *zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True),
        ]
        defaults = {parameter.arg: self.evaluate(default) for parameter, default in with_defaults if default}
        return Value(Function(node=node, defaults=defaults, scope=self.scope, file=self.file), self.span_of(node))

    def own(self, value: Value) -> Value:
        """Marks a new list or dict as made by the present branch."""
        if isinstance(value.data, Container):
            value.data.branch = self.branch
        return value

    def _spread(self, nodes: list[ast.expr]) -> Items:
        spread = Items(items=[], branch=self.branch)
        for node in nodes:
            if not isinstance(node, ast.Starred):
                spread.items.append(self.evaluate(node))
                continue
            items = operations.items_of(self.evaluate(node.value))
            self.steps += len(items or ())
            if items is None or len(items) > 1000:
                spread.is_open = True
            else:
                spread.items += items
        return spread

    # One method for each kind of node that can be told.

    def _constant(self, node: ast.Constant, span: Span) -> Value:
        if isinstance(node.value, str):
            return Value(located(node.value, span), span)
        return wrap(node.value, span)

    def _name(self, node: ast.Name, span: Span) -> Value:
        if node.id in self.hidden:
            return unknown(span)
        if node.id in self.scope:
            return used_at(self.scope[node.id], span)
        return Value(Named(node.id), span)

    def _attribute(self, node: ast.Attribute, span: Span) -> Value:
        owner = self.evaluate(node.value)
        if isinstance(owner.data, Named):
            return Value(Named(f"{owner.data.name}.{node.attr}"), span)
        if isinstance(owner.data, Fields) and node.attr in owner.data.attributes:
            return Value(owner.data.attributes[node.attr].data, span)
        return unknown(span)

    def _subscript(self, node: ast.Subscript, span: Span) -> Value:
        return operations.subscript(self.evaluate(node.value), self.evaluate(node.slice), span)

    def _call(self, node: ast.Call, span: Span) -> Value:
        return self.call(node, span)

    def _lambda(self, node: ast.Lambda, span: Span) -> Value:
        return self.function(node)

    def _list(self, node: ast.List | ast.Tuple | ast.Set, span: Span) -> Value:
        return Value(self._spread(node.elts), span)

    _tuple = _list
    _set = _list

    def _dict(self, node: ast.Dict, span: Span) -> Value:
        entries: dict[Hashable, Value] = {}
        is_open = False
        for key_node, value_node in zip(node.keys, node.values, strict=True):
            value = self.evaluate(value_node)
            added = _as_table(value)
            if key_node is not None:
                key = key_of(self.evaluate(key_node))
                added = Table(entries={key: value}, is_open=key is OPAQUE)
            if added.is_open:  # it may replace any entry before it
                entries = dict.fromkeys(entries, unknown(span))
                is_open = True
            entries |= added.entries
        return Value(Table(entries=entries, is_open=is_open, branch=self.branch), span)

    def _binop(self, node: ast.BinOp, span: Span) -> Value:
        return operations.binary(node.op, self.evaluate(node.left), self.evaluate(node.right), span)

    def _unaryop(self, node: ast.UnaryOp, span: Span) -> Value:
        operand = self.evaluate(node.operand)
        if isinstance(node.op, ast.USub):
            return operations.compute(operator.neg, [operand], span)
        if isinstance(node.op, ast.Not) and truth(operand) is not None:
            return Value(not truth(operand), span)
        return unknown(span)

    def _boolop(self, node: ast.BoolOp, span: Span) -> Value:
        stops_at = isinstance(node.op, ast.Or)
        for operand in node.values[:-1]:
            value = self.evaluate(operand)
            if truth(value) is None:
                return unknown(span)
            if truth(value) is stops_at:
                return value
        return self.evaluate(node.values[-1])

    def _compare(self, node: ast.Compare, span: Span) -> Value:
        left = self.evaluate(node.left)
        for kind, comparator in zip(node.ops, node.comparators, strict=True):
            right = self.evaluate(comparator)
            result = operations.compare(kind, left, right, span)
            if result.data is not True:
                return result
            left = right
        return Value(True, span)

    def _ifexp(self, node: ast.IfExp, span: Span) -> Value:
        is_true = truth(self.evaluate(node.test))
        if is_true is not None:
            return self.evaluate(node.body if is_true else node.orelse)
        first, second = self.evaluate(node.body), self.evaluate(node.orelse)
        if is_same(first, second):
            return first
        return unknown(span)

    def _joinedstr(self, node: ast.JoinedStr, span: Span) -> Value:
        # Before Python 3.12, the parts of an f-string do not have places of their own.
        parts = []
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                parts.append(self._field(part, span))
            elif isinstance(part, ast.Constant):
                parts.append(located(str(part.value), span))
        return Value(joined(parts, span), span)

    def _field(self, node: ast.FormattedValue, span: Span) -> Text:
        value = self.evaluate(node.value)
        specification: str | None = ""
        if node.format_spec:
            specification = self.evaluate(node.format_spec).string
        if specification is None or node.conversion not in (-1, ord("s")):
            return unknown_text(span)
        return operations.formatted(value, specification, span)


def _as_table(value: Value) -> Table:
    if isinstance(value.data, Table):
        return value.data
    return Table(entries={}, is_open=True)
