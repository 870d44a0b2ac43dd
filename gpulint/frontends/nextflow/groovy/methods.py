"""The properties and methods that resource settings use. Any other gives UNSETTLED."""

from __future__ import annotations

import math
from collections.abc import Callable

from gpulint.frontends.nextflow.groovy import operators
from gpulint.frontends.nextflow.groovy.amounts import MINUTE, SECOND, Amount, Duration, Size, with_unit
from gpulint.frontends.nextflow.groovy.values import (
    UNSET,
    UNSETTLED,
    Data,
    Lookup,
    Value,
    as_text,
    known_string,
    or_unsettled,
    truth,
)
from gpulint.frontends.texts import stripped
from gpulint.text.source import Span
from gpulint.text.symbolic import Text

_DIVISORS: dict[type[Amount], dict[str, int]] = {
    Duration: {"millis": 1, "seconds": SECOND, "minutes": MINUTE, "hours": 60 * MINUTE, "days": 1440 * MINUTE},
    Size: {"bytes": 1, "kilo": 2**10, "mega": 2**20, "giga": 2**30},
}
_CASTS = {
    "toInteger": "int",
    "toLong": "int",
    "intValue": "int",
    "toString": "String",
    "toDuration": "Duration",
    "toMemory": "MemoryUnit",
}
_CONSTRUCTORS = {
    "Duration.of": "Duration",
    "Duration": "Duration",
    "MemoryUnit.of": "MemoryUnit",
    "MemoryUnit": "MemoryUnit",
}
_OPERATORS = {"plus": "+", "minus": "-", "multiply": "*", "div": "/", "equals": "=="}
_ROUNDINGS: dict[str, Callable[[float], float]] = {
    "Math.ceil": lambda number: float(math.ceil(number)),
    "Math.floor": lambda number: float(math.floor(number)),
    "Math.round": lambda number: math.floor(number + 0.5),
}
_TEXT_TESTS: dict[str, Callable[[str, str], bool]] = {
    "contains": str.__contains__,
    "startsWith": str.startswith,
    "endsWith": str.endswith,
}


def property_of(owner: Data, name: str, span: Span) -> Value:
    if isinstance(owner, dict):
        entries: dict[str, Value] = owner
        return entries.get(name, Value(UNSET, span))
    if isinstance(owner, Lookup):
        return Value(owner.get(name), span)
    if isinstance(owner, Amount) and name in _DIVISORS[type(owner)]:
        return Value(owner.count // _DIVISORS[type(owner)][name], span)
    number = operators.number_of(owner)
    if number is not None and number >= 0:
        return Value(with_unit(number, name) or UNSETTLED, span)
    return Value(UNSETTLED, span)


def call_static(name: str, arguments: list[Value], span: Span) -> Value | None:
    """A call such as `Math.min(a, b)`. None if the name is not one of these."""
    name = name.removeprefix("nextflow.util.")
    if name in ("Math.min", "Math.max"):
        return _extreme(name.removeprefix("Math."), arguments, span)
    if name == "Math.pow" and len(arguments) == 2:
        return Value(operators.binary("**", arguments[0], arguments[1], span), span)
    if len(arguments) != 1:
        return None
    if name in _CONSTRUCTORS:
        return Value(operators.cast(arguments[0], _CONSTRUCTORS[name]), arguments[0].span)
    number = operators.number_of(arguments[0].data)
    if name in _ROUNDINGS and number is not None:
        return Value(_ROUNDINGS[name](number), span)
    return None


def call_method(owner: Value, name: str, arguments: list[Value], span: Span) -> Value:
    if name in _CASTS and not arguments:
        if name == "toString" and isinstance(owner.data, Text):
            return owner
        return Value(operators.cast(owner, _CASTS[name]), owner.span)
    if name in ("min", "max") and isinstance(owner.data, list) and not arguments:
        return _extreme(name, owner.data, span)
    if not arguments:
        return Value(_without_argument(owner.data, name, span), span)
    if len(arguments) == 1:
        return Value(_with_argument(owner, name, arguments[0], span), span)
    return Value(UNSETTLED, span)


def _without_argument(owner: Data, name: str, span: Span) -> Data:
    if isinstance(owner, Amount):
        return property_of(owner, name.removeprefix("to").removeprefix("get").lower(), span).data
    if isinstance(owner, list) and name == "findAll":
        return [item for item in owner if truth(item.data) is not False]
    if not isinstance(owner, Text):
        return UNSETTLED
    if name == "stripIndent":
        return without_indent(owner)
    if name in ("trim", "strip"):
        return stripped(owner)
    return UNSETTLED


def _with_argument(owner: Value, name: str, argument: Value, span: Span) -> Data:
    if name in _OPERATORS:
        return operators.binary(_OPERATORS[name], owner, argument, span)
    if name == "compareTo":
        return or_unsettled(operators.compare(owner.data, argument.data))
    if name == "intdiv":
        return operators.cast(Value(operators.binary("/", owner, argument, span), span), "int")
    if name == "contains" and isinstance(owner.data, list):
        return operators.contains(owner.data, argument.data)
    word = known_string(argument.data)
    if word is None:
        return UNSETTLED
    if name == "join" and isinstance(owner.data, list):
        return _join(owner.data, as_text(argument), span)
    text = known_string(owner.data)
    if name in _TEXT_TESTS and text is not None:
        return _TEXT_TESTS[name](text, word)
    return UNSETTLED


def _join(items: list[Value], separator: Text, span: Span) -> Data:
    texts: list[Text] = []
    for item in items:
        texts += [separator, as_text(item)]
    return operators.joined(texts[1:], span)


def _extreme(which: str, values: list[Value], span: Span) -> Value:
    """The least or the greatest, which keeps its own place."""
    if not values:
        return Value(UNSETTLED, span)
    wanted = -1 if which == "min" else 1
    best = values[0]
    for value in values[1:]:
        order = operators.compare(value.data, best.data)
        if order is None:
            return Value(UNSETTLED, span)
        if order == wanted:
            best = value
    return best


def without_indent(text: Text) -> Text:
    """Take off the indentation that all lines share, as Nextflow does to a script."""
    lines = text.text.split("\n")
    indent = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    pieces = []
    offset = 0
    for line in lines:
        start = offset + min(indent, len(line))
        offset = min(offset + len(line) + 1, len(text.text))
        pieces.append((text.text[start:offset], Span(text, start, offset)))
    return Text.of(pieces, text.span)
