"""The functions of Python and its standard library that values pass through. Each gives None for "unknown"."""

from __future__ import annotations

import json
import math
import shlex
from collections.abc import Callable

from gpulint.base.values import parse_integer
from gpulint.python.values import access, methods, operators, strings
from gpulint.python.values.command_line import Parser
from gpulint.python.values.machine import Machine, NeverReturnsError
from gpulint.python.values.model import (
    Content,
    Dotted,
    Foreign,
    Invocation,
    Symbolic,
    as_string,
    is_constant,
    text_of,
    unknown,
    unknown_text,
)
from gpulint.text.placed import Value, concatenated
from gpulint.text.source import Span

_LONGEST_RANGE = 1000
_DEEPEST_JSON = 8
_ROUNDINGS: dict[str, Callable[[float], int]] = {"ceil": math.ceil, "floor": math.floor, "round": round}
_PATHS = ("pathlib.Path", "os.path.join", "os.path.abspath", "os.path.realpath")
_SORTINGS = ("sorted", "reversed", "set", "iter")

Builtin = Callable[[Invocation, Machine], Value | None]


def _exit(call: Invocation, machine: Machine) -> None:
    raise NeverReturnsError


def _of_first(function: Callable[[Value, Invocation, Machine], Value | None]) -> Builtin:
    def call_with_first(call: Invocation, machine: Machine) -> Value | None:
        if not call.arguments:
            return None
        return function(call.arguments[0], call, machine)

    return call_with_first


def _int(value: Value, call: Invocation, machine: Machine) -> Value | None:
    """Also for rounding: a share of an unknown count is still about that share."""
    if value.unknown:
        return value._replace(data=Symbolic(value.data))
    if isinstance(value.data, Symbolic):
        return value
    if isinstance(value.data, (int, float)) and math.isfinite(value.data):
        rounding = _ROUNDINGS.get(call.name, math.trunc)
        return value._replace(data=rounding(value.data))
    has_base = len(call.arguments) > 1
    if not isinstance(value.data, str) or has_base:
        return None
    number = parse_integer(value.data)
    if number is None:
        return None
    return value._replace(data=number)


def _len(value: Value, call: Invocation, machine: Machine) -> Value | None:
    if isinstance(value.data, Foreign):
        return value.data.length(call.span)
    items = access.known_items(value, machine)
    if items is None:
        return None
    return Value(len(items), call.span, value.defaults)


def _list(value: Value, call: Invocation, machine: Machine) -> Value | None:
    items = access.known_items(value, machine)
    if items is None:
        return _selection_from(value, call)
    if call.name == "reversed":
        items.reverse()
    elif call.name in ("sorted", "set"):
        if call.keywords or not all(isinstance(item.data, int) for item in items):
            return None
        items.sort(key=lambda item: item.data)
    return machine.new_list(items, call.span)


def _selection_from(value: Value, call: Invocation) -> Value | None:
    if not isinstance(value.data, Foreign):
        return None
    access.some_item(value, value.span)  # for the faults in it
    if call.name in _SORTINGS:
        return Value(access.Selection(lambda span: access.some_item(value, span)), call.span)
    return value


def _next(value: Value, call: Invocation, machine: Machine) -> Value | None:
    if isinstance(value.data, Foreign):
        return access.some_item(value, call.span)
    return None


def _extreme(first: Value, call: Invocation, machine: Machine) -> Value | None:
    if len(call.arguments) == 1 and isinstance(first.data, Foreign):
        return access.some_item(first, call.span)
    candidates: list[Value] | None = call.arguments
    if len(call.arguments) == 1:
        candidates = access.known_items(first, machine)
    if candidates is None or call.keywords:
        return None
    return operators.extreme("least" if call.name == "min" else "greatest", candidates, call.span)


def _range(first: Value, call: Invocation, machine: Machine) -> Value | None:
    span, bounds = call.span, call.arguments[:3]
    numbers = [bound.data for bound in bounds]
    if all(isinstance(number, int) for number in numbers) and numbers[2:] != [0]:
        items = range(*numbers)[: _LONGEST_RANGE + 1]
        if len(items) <= _LONGEST_RANGE:
            return machine.new_list([Value(item, span).resting_on(*bounds) for item in items], span)
    start, step = Value(0, span), Value(1, span)
    if len(bounds) > 1:
        start = first
    if len(bounds) > 2:
        step = bounds[2]
    return machine.new_list([start, operators.calculate("+", start, step, span, machine)], span, is_open=True)


def _enumerate(value: Value, call: Invocation, machine: Machine) -> Value | None:
    def pair(index: Value, item: Value) -> Value:
        return machine.new_list([index, item], call.span)

    items = access.known_items(value, machine)
    start = call.argument(1, "start") or Value(0, call.span)
    if items is None or not isinstance(start.data, int):
        return Value(access.Selection(lambda span: pair(unknown(span), access.some_item(value, span))), call.span)
    pairs = [pair(Value(index, call.span), item) for index, item in enumerate(items, start.data)]
    return machine.new_list(pairs, call.span)


def _zip(call: Invocation, machine: Machine) -> Value | None:
    columns = [access.known_items(argument, machine) for argument in call.arguments]
    known_columns = [column for column in columns if column is not None]
    if len(known_columns) < len(columns):
        return None
    rows = [machine.new_list(list(row), call.span) for row in zip(*known_columns, strict=False)]
    return machine.new_list(rows, call.span)


def _dict(call: Invocation, machine: Machine) -> Value | None:
    start = methods.given_mapping(call, machine) or Content(is_open=True)
    return machine.new_box("dict", start.with_entries(call.named_entries()), call.span)


def _setattr(call: Invocation, machine: Machine) -> Value | None:
    if len(call.arguments) == 3:
        access.store(call.arguments[0], call.arguments[1], call.arguments[2], machine)
    return Value(None, call.span)


def _getenv(name: Value, call: Invocation, machine: Machine) -> Value | None:
    default = call.argument(1, "default")
    if default and is_constant(default) and default.data not in (None, "") and is_constant(name):
        return default.as_default(str(name.data))
    if default and default.data is not None and not isinstance(default.data, str):
        return None
    return access.item_of(Value(Dotted("os.environ"), call.span), name, call.span, machine)


def _shell_split(value: Value, call: Invocation, machine: Machine) -> Value | None:
    if not isinstance(value.data, str) or value.unknown:
        return None
    try:
        words = shlex.split(value.data)
    except ValueError:
        return None
    return machine.new_list(operators.placed_words(words, value), call.span)


def _shell_join(value: Value, call: Invocation, machine: Machine) -> Value | None:
    parts = []
    for word in operators.items_or_unknown(value, machine):
        parts += [Value(" ", call.span), strings.shell_quoted(word)]
    return concatenated(parts[1:], call.span)


def _path(call: Invocation, machine: Machine) -> Value | None:
    if call.has_more_arguments:
        return None
    return strings.joined_path(call.arguments, call.span)


class _Template(Foreign):
    def __init__(self, text: Value, machine: Machine) -> None:
        self._text = text
        self._machine = machine

    def call_method(self, call: Invocation) -> Value | None:
        mapping = _dict(call, self._machine)
        content = mapping and self._machine.content(mapping)
        if call.name not in ("substitute", "safe_substitute") or content is None:
            return None

        def lookup(name: str) -> Value | None:
            if content.is_open and name not in content.entries:
                return unknown_text(call.span)
            return content.get(name)

        return strings.with_dollars_filled(self._text, lookup, call.span)


def _json_text(value: Value, call: Invocation, machine: Machine) -> Value | None:
    return Value(_as_json(value, call.span, machine, 0), call.span)


def _as_json(value: Value, span: Span, machine: Machine, depth: int) -> str:
    """An unknown stands bare, as it does in a shell script's JSON."""
    machine.take_step()
    if is_constant(value) or isinstance(value.data, str):
        return json.dumps(value.data, ensure_ascii=False)
    content = machine.content(value)
    if content is None:
        return text_of(value)
    if content.is_open or value.data.kind == "object" or depth > _DEEPEST_JSON:
        return text_of(unknown_text(span))
    if value.data.kind == "list":
        return "[" + ", ".join(_as_json(item, span, machine, depth + 1) for item in content.items) + "]"
    members = []
    for key, entry in content.entries.items():
        members.append(f"{json.dumps(str(key), ensure_ascii=False)}: {_as_json(entry.value, span, machine, depth + 1)}")
    return "{" + ", ".join(members) + "}"


BUILTINS: dict[str, Builtin] = {
    **dict.fromkeys(("exit", "quit", "sys.exit", "os._exit"), _exit),
    **dict.fromkeys(("int", "round", "math.floor", "math.ceil"), _of_first(_int)),
    **dict.fromkeys(("list", "tuple", *_SORTINGS), _of_first(_list)),
    **dict.fromkeys(("min", "max"), _of_first(_extreme)),
    **dict.fromkeys(("os.getenv", "os.environ.get"), _of_first(_getenv)),
    **dict.fromkeys(("str", "os.fspath"), _of_first(lambda value, call, machine: as_string(value))),
    **dict.fromkeys(_PATHS, _path),
    "argparse.ArgumentParser": lambda call, machine: Value(Parser(machine), call.span),
    "dict": _dict,
    "enumerate": _of_first(_enumerate),
    "input": lambda call, machine: unknown_text(call.span, role="environment"),
    "json.dumps": _of_first(_json_text),
    "len": _of_first(_len),
    "next": _of_first(_next),
    "range": _of_first(_range),
    "setattr": _setattr,
    "shlex.join": _of_first(_shell_join),
    "shlex.quote": _of_first(lambda value, call, machine: strings.shell_quoted(value)),
    "shlex.split": _of_first(_shell_split),
    "string.Template": _of_first(lambda value, call, machine: Value(_Template(as_string(value), machine), call.span)),
    "textwrap.dedent": _of_first(lambda value, call, machine: strings.dedented(as_string(value), call.span)),
    "zip": _zip,
}
