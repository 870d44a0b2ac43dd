"""What each kind of expression is worth."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import libcst as cst

from gpulint.python.builtin_parser import literal_value
from gpulint.python.values import access, branches, calls, loops, methods, operators, strings
from gpulint.python.values.machine import Machine, NeverReturnsError
from gpulint.python.values.memory import merged
from gpulint.python.values.model import Content, Entry, Function, as_string, is_constant, unknown, unknown_text
from gpulint.text.alignment import aligned
from gpulint.text.placed import Value, concatenated
from gpulint.text.source import FIRST_SYMBOL, Span

_CONSTANTS = {"True": True, "False": False, "None": None}
_LONGEST_NUMBER = 18


def evaluate(node: Any, machine: Machine) -> Value:
    machine.take_step()
    handler = _HANDLERS.get(type(node))
    if handler is None:
        return unknown(machine.span(node))
    return handler(node, machine)


def operator_of(node: Any, machine: Machine) -> str:
    return " ".join(machine.span(node).text.replace("\\", " ").split())


def _decoded(literal: str, span: Span) -> Value:
    data = literal_value(literal)
    if isinstance(data, str):
        return _placed(re.sub(f"[{FIRST_SYMBOL}-\U0010ffff]", "\ufffd", data), span)
    if isinstance(data, (int, float)):
        return Value(data, span)
    return unknown(span)


def _placed(text: str, span: Span) -> Value:
    """Despite escapes and doubled braces, each word of a literal is at its own place."""
    if text == span.text:
        return Value(text, span)
    return Value(text, aligned(text, span).place)


def _number(node: cst.Integer | cst.Float, machine: Machine) -> Value:
    span = machine.span(node)
    if len(node.value) > _LONGEST_NUMBER:
        return unknown(span)
    return _decoded(node.value, span)


def _string(node: cst.SimpleString, machine: Machine) -> Value:
    span = machine.span(node)
    if node.raw_value:
        span = span._replace(start=span.start + len(node.prefix) + len(node.quote), end=span.end - len(node.quote))
    return _decoded(node.value, span)


def _formatted_string(node: cst.FormattedString, machine: Machine) -> Value:
    parts = []
    for part in node.parts:
        span = machine.span(part)
        if isinstance(part, cst.FormattedStringText):
            text = part.value.replace("{{", "{").replace("}}", "}")
            prefix = "r" if "r" in node.prefix else ""
            # The space keeps a last quote or backslash from joining the closing quotes.
            decoded = _decoded(f"{prefix}{node.quote}{text} {node.quote}", span)
            if is_constant(decoded):
                decoded = _placed(decoded.data[:-1], span)
            parts.append(as_string(decoded))
        elif isinstance(part, cst.FormattedStringExpression):
            parts.append(_field(part, machine))
    return concatenated(parts, machine.span(node))


def _field(node: cst.FormattedStringExpression, machine: Machine) -> Value:
    value = machine.evaluate(node.expression)
    spec = node.format_spec or ()
    texts = [part.value for part in spec if isinstance(part, cst.FormattedStringText)]
    if node.equal or len(texts) < len(spec):
        return unknown_text(machine.span(node), value)
    return strings.formatted(value, node.conversion, "".join(texts))


def _adjacent_strings(node: cst.ConcatenatedString, machine: Machine) -> Value:
    parts = [as_string(machine.evaluate(node.left)), as_string(machine.evaluate(node.right))]
    return concatenated(parts, machine.span(node))


def _name(node: cst.Name, machine: Machine) -> Value:
    span = machine.span(node)
    if node.value in _CONSTANTS:
        return Value(_CONSTANTS[node.value], span)
    return machine.read(node.value, span).used_at(span)


def _attribute(node: cst.Attribute, machine: Machine) -> Value:
    span = machine.span(node)
    name = Value(node.attr.value, machine.span(node.attr))
    return access.attribute_of(machine.evaluate(node.value), name, span, machine).used_at(span)


def key_in(node: cst.Subscript, machine: Machine) -> Value | None:
    """None for a slice."""
    inside = node.slice[0].slice
    if len(node.slice) == 1 and isinstance(inside, cst.Index):
        return machine.evaluate(inside.value)
    return None


def _subscript(node: cst.Subscript, machine: Machine) -> Value:
    span = machine.span(node)
    owner, key = machine.evaluate(node.value), key_in(node, machine)
    if key is None:
        return unknown(span, owner)
    return access.item_of(owner, key, span, machine).used_at(span)


def _list(node: cst.List | cst.Tuple | cst.Set, machine: Machine) -> Value:
    content = Content()
    for element in node.elements:
        value = machine.evaluate(element.value)
        if isinstance(element, cst.StarredElement):
            content = operators.extended(content, machine.content(value, "list"))
        else:
            content = operators.extended(content, Content((value,)))
    return machine.new_box("list", content, machine.span(node))


def _dict(node: cst.Dict, machine: Machine) -> Value:
    content = Content()
    for element in node.elements:
        if not isinstance(element, cst.DictElement):
            content = methods.updated(content, machine.content(machine.evaluate(element.value), "dict"))
            continue
        key, value = machine.evaluate(element.key), machine.evaluate(element.value)
        if is_constant(key):
            content = content.with_entries({key.data: Entry(key.span, value)})
        else:
            content = content._replace(is_open=True)
    return machine.new_box("dict", content, machine.span(node))


def _unary(node: cst.UnaryOperation, machine: Machine) -> Value:
    span, operand = machine.span(node), machine.evaluate(node.expression)
    if isinstance(node.operator, cst.Not):
        return operators.negated(operand, span, machine)
    return operators.calculate(operator_of(node.operator, machine), Value(0, span), operand, span, machine)


def _binary(node: cst.BinaryOperation, machine: Machine) -> Value:
    left, right = machine.evaluate(node.left), machine.evaluate(node.right)
    return operators.calculate(operator_of(node.operator, machine), left, right, machine.span(node), machine)


def _comparison(node: cst.Comparison, machine: Machine) -> Value:
    span, left = machine.span(node), machine.evaluate(node.left)
    verdicts = []
    for target in node.comparisons:
        right = machine.evaluate(target.comparator)
        verdicts.append(operators.compare(operator_of(target.operator, machine), left, right, span, machine))
        left = right
    for verdict in verdicts:
        if verdict.data is False:
            return verdict
    if all(verdict.data is True for verdict in verdicts):
        return verdicts[0].resting_on(*verdicts)
    return unknown(span, *verdicts)


def _either(condition: Value, if_true: Callable[[], Value], if_false: Callable[[], Value], machine: Machine) -> Value:
    results = []

    def take(way: Callable[[], Value]) -> bool:
        results.append(way())
        return True

    if not branches.choose(condition, lambda: take(if_true), lambda: take(if_false), machine):
        raise NeverReturnsError
    if operators.truth(condition, machine) is None:
        return merged(results)
    return results[0].resting_on(condition)


def _conditional(node: cst.IfExp, machine: Machine) -> Value:
    condition = machine.evaluate(node.test)
    return _either(condition, lambda: machine.evaluate(node.body), lambda: machine.evaluate(node.orelse), machine)


def _boolean(node: cst.BooleanOperation, machine: Machine) -> Value:
    left = machine.evaluate(node.left)
    ways = [lambda: machine.evaluate(node.right), lambda: left]
    if isinstance(node.operator, cst.Or):
        ways.reverse()
    return _either(left, ways[0], ways[1], machine)


def _named(node: cst.NamedExpr, machine: Machine) -> Value:
    value = machine.evaluate(node.value)
    machine.assign(node.target, value)
    return value


def _yield(node: cst.Yield, machine: Machine) -> Value:
    machine.generators.update(machine.running[-1:])
    if isinstance(node.value, cst.BaseExpression):
        machine.evaluate(node.value)
    return unknown(machine.span(node))


_HANDLERS: dict[type, Callable[[Any, Machine], Value]] = {
    cst.Attribute: _attribute,
    cst.Await: lambda node, machine: machine.evaluate(node.expression),
    cst.BinaryOperation: _binary,
    cst.BooleanOperation: _boolean,
    cst.Call: calls.evaluate_call,
    cst.Comparison: _comparison,
    cst.ConcatenatedString: _adjacent_strings,
    cst.Dict: _dict,
    cst.DictComp: loops.comprehension,
    cst.Float: _number,
    cst.FormattedString: _formatted_string,
    cst.GeneratorExp: loops.comprehension,
    cst.IfExp: _conditional,
    cst.Integer: _number,
    cst.Lambda: lambda node, machine: Value(Function(node=node, frame=machine.frame), machine.span(node)),
    cst.List: _list,
    cst.ListComp: loops.comprehension,
    cst.Name: _name,
    cst.NamedExpr: _named,
    cst.Set: _list,
    cst.SetComp: loops.comprehension,
    cst.SimpleString: _string,
    cst.Subscript: _subscript,
    cst.Tuple: _list,
    cst.UnaryOperation: _unary,
    cst.Yield: _yield,
}
