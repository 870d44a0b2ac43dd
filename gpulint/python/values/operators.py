"""Truth, comparisons, arithmetic and the building of strings."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from gpulint.python.values import strings
from gpulint.python.values.machine import Machine
from gpulint.python.values.model import (
    Box,
    Class,
    Content,
    Function,
    Symbolic,
    as_string,
    is_constant,
    is_scalar,
    key_of,
    text_of,
    unknown,
    unknown_text,
)
from gpulint.shell.evaluation import arithmetic
from gpulint.text.placed import Value, concatenated, label_of
from gpulint.text.source import Span
from gpulint.text.symbolic import Sum, filled, is_known

_ON_NUMBERS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
}
_ORDERINGS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_OPPOSITES = {"!=": "==", "is not": "is", "not in": "in"}
_LARGEST_NUMBER = 10**18
_LONGEST_LIST = 4096


def truth(value: Value, machine: Machine) -> bool | None:
    """None if it cannot be told."""
    if is_constant(value):
        return bool(value.data)
    if isinstance(value.data, str):
        return filled(value.data)
    content = machine.content(value)
    if content is None:
        return None
    if content.items or value.data.kind == "object":
        return True
    if content.is_open or content.entries:  # an entry may be there on one branch only
        return None
    return False


def negated(value: Value, span: Span, machine: Machine) -> Value:
    is_true = truth(value, machine)
    if is_true is None:
        return unknown(span, value)
    return Value(not is_true, span, value.defaults)


def compare(name: str, left: Value, right: Value, span: Span, machine: Machine) -> Value:
    if name in _OPPOSITES:
        return negated(compare(_OPPOSITES[name], left, right, span, machine), span, machine)
    if name == "in":
        result = _contains(right, left, machine)
    elif name in ("==", "is"):
        result = _equals(left, right)
    else:
        result = _is_ordered(name, left, right)
    if result is None:
        return unknown(span, left, right)
    return Value(result, span).resting_on(left, right)


def _equals(left: Value, right: Value) -> bool | None:
    if is_constant(left) and is_constant(right):
        return bool(left.data == right.data)
    if left.data == right.data:
        return True
    is_none = left.data is None or right.data is None
    if not is_none or left.unknown or right.unknown:  # a string from outside the program may be None instead
        return None
    if any(isinstance(side.data, (str, Box, Function, Class)) for side in (left, right)):
        return False
    return None


def _is_ordered(name: str, left: Value, right: Value) -> bool | None:
    first, second = as_sum(left), as_sum(right)
    if first is None or second is None:
        return None
    gap = arithmetic.add(first, second, -1)
    if gap.terms:
        return None
    return bool(_ORDERINGS[name](gap.constant, 0))


def _contains(container: Value, item: Value, machine: Machine) -> bool | None:
    if isinstance(container.data, str) and isinstance(item.data, str):
        if item.data in container.data:
            return True
        if is_known(container.data + item.data):
            return False
        return None
    content = machine.content(container)
    if content is None:
        return None
    members = [*content.items, *(Value(key, container.span) for key in content.entries)]
    verdicts = [_equals(item, member) for member in members]
    entry = content.get(key_of(item))
    if entry and isinstance(entry.data, Symbolic):  # it may be there on one branch only
        return None
    if True in verdicts:
        return True
    if content.is_open or None in verdicts:
        return None
    return False


def as_sum(value: Value) -> Sum | None:
    if isinstance(value.data, (int, float)):
        return Sum(value.data, {})
    if isinstance(value.data, Symbolic):
        return arithmetic.as_sum(value.data.character)
    return None


def calculate(name: str, left: Value, right: Value, span: Span, machine: Machine) -> Value:
    if name == "%" and isinstance(left.data, str):
        return _percent_format(left, right, span, machine)
    if name == "+" and (isinstance(left.data, str) or isinstance(right.data, str)):
        return concatenated([as_string(left), as_string(right)], span)
    if name == "+" and (machine.content(left, "list") or machine.content(right, "list")):
        return machine.new_box("list", extended(machine.content(left, "list"), machine.content(right, "list")), span)
    if name == "/" and (isinstance(left.data, str) or isinstance(right.data, str)):
        return strings.joined_path([left, right], span) or unknown(span)
    result = _on_numbers(name, left, right, span) or unknown(span, left, right)
    return result.resting_on(left, right)


def extended(first: Content | None, second: Content | None) -> Content:
    """Two lists as one. None stands for one that is unknown."""
    start, end = _outline(first), _outline(second)
    if len(start) + len(end) > _LONGEST_LIST:
        return Content(Content.outlined(start).items, is_open=True)
    return Content.outlined(start + end)


def _outline(content: Content | None) -> tuple[Value | None, ...]:
    return content.outline if content else (None,)


def items_or_unknown(collection: Value, machine: Machine) -> list[Value]:
    """With one unknown string for each stretch that is not known."""
    return [item or unknown_text(collection.span) for item in _outline(machine.content(collection, "list"))]


def _on_numbers(name: str, left: Value, right: Value, span: Span) -> Value | None:
    if name not in _ON_NUMBERS:
        return None
    first, second = as_sum(left), as_sum(right)
    if first is None or second is None or (name in ("/", "//", "%") and second == Sum(0, {})):
        return None
    if not first.terms and not second.terms:
        number = _ON_NUMBERS[name](first.constant, second.constant)
        if abs(number) < _LARGEST_NUMBER:
            return Value(number, span)
        return None
    total = arithmetic.combine(name.replace("//", "/"), first, second)
    if not total.terms:
        return Value(int(total.constant), span)
    return Value(Symbolic(arithmetic.as_text(total, label_of(span))), span)


def _percent_format(template: Value, given: Value, span: Span, machine: Machine) -> Value:
    content = machine.content(given) or Content((given,))
    arguments = {str(position): item for position, item in enumerate(content.items)}
    arguments |= {str(key): entry.value for key, entry in content.entries.items()}
    return strings.with_percents_filled(template, arguments.get, span)


def extreme(role: str, candidates: list[Value], span: Span) -> Value | None:
    """`role` is `least` or `greatest`."""
    if not candidates or not all(is_scalar(candidate) and as_sum(candidate) for candidate in candidates):
        return None
    if all(is_constant(candidate) for candidate in candidates):
        choose = min if role == "least" else max
        return choose(candidates, key=lambda candidate: candidate.data).resting_on(*candidates)
    return unknown(span, *candidates, role=role, choices=tuple(map(text_of, candidates)))


def placed_words(words: list[str], whole: Value) -> list[Value]:
    """The parts that a string was split into, each at its own place if it stands there unchanged."""
    placed = []
    position = 0
    for word in words:
        start = whole.data.find(word, position)
        if start < 0:
            placed.append(whole._replace(data=word))
            continue
        position = start + len(word)
        placed.append(strings.part(whole, start, position))
    return placed
