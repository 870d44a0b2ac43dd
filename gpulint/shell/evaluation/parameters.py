"""Expands `$name` and `${name...}` with its operators."""

from __future__ import annotations

import re

from gpulint.base.tuples import NamedTuple
from gpulint.shell.evaluation import patterns, storage
from gpulint.shell.evaluation.state import Shell
from gpulint.shell.syntax.nodes import Parameter, Part, Word
from gpulint.shell.variables import ARGUMENTS, Array
from gpulint.text.source import Span
from gpulint.text.symbolic import Symbol, Text, as_symbol, filled, is_known, label, show, symbol, unknown_at

_LONGEST_EDITED = 2000


class _Bounds(NamedTuple):
    """Of `${name:start:length}`."""

    start: int
    length: int | None


def expand(shell: Shell, parameter: Parameter, use: Span) -> list[Text]:
    """The values of a parameter: one, or one for each item of `$@` or `${name[@]}`."""
    name = parameter.name
    if name.isidentifier() and not (parameter.operator or parameter.prefix or parameter.subscript is not None):
        return [storage.read(shell, name, None, use) or Text("", use)]
    subscript = None
    if parameter.subscript is not None:
        subscript = shell.joined(parameter.subscript, use).text
    if name == "#":
        return _whole_list(shell, ARGUMENTS, parameter._replace(prefix="#"), "@", use)
    if not name or (name in ("@", "*") and parameter.prefix == "!"):
        return [unknown_at(use)]
    if name in ("@", "*"):
        return _whole_list(shell, ARGUMENTS, parameter, name, use)
    if subscript in ("@", "*"):
        return _whole_list(shell, name, parameter, subscript, use)
    return [_scalar(shell, parameter, storage.read(shell, name, subscript, use), use)]


def _scalar(shell: Shell, parameter: Parameter, value: Text | None, use: Span) -> Text:
    if parameter.prefix == "#":
        return _length(value or Text("", use), use)
    if parameter.prefix == "!":
        value = _indirect(shell, value, use)
    if not parameter.operator:
        return value or Text("", use)
    if parameter.operator[-1] in "-=+?":
        return _choose(shell, parameter, value, use)
    return _edit(shell, parameter, value or Text("", use), use)


def _length(value: Text, use: Span) -> Text:
    if not is_known(value.text):
        return unknown_at(use)
    return Text(str(len(value.text)), use)


def _indirect(shell: Shell, name: Text | None, use: Span) -> Text | None:
    if name is None or not re.fullmatch(r"\w+", name.text, re.ASCII):
        return unknown_at(use)
    return storage.read(shell, name.text, None, use)


def _whole_list(shell: Shell, name: str, parameter: Parameter, subscript: str, use: Span) -> list[Text]:
    values = _all_items(shell, name, parameter, use)
    if subscript == "@" or not parameter.quoted:
        return values
    custom = shell.variables.text("IFS")
    separator = custom.text[:1] if custom else " "
    return [Text.join(separator, values, use)]


def _all_items(shell: Shell, name: str, parameter: Parameter, use: Span) -> list[Text]:
    array = storage.as_array(shell, name, use)
    shell.spend(len(array.items) // 16)
    keys = array.keys_in_order()
    values = [array.items[key] for key in keys]
    operator = parameter.operator
    if parameter.prefix == "#":
        return [_count(array, use)]
    if not parameter.prefix and not operator:
        return values
    if operator in ("+", ":+"):  # `${a[@]+"${a[@]}"}` guards against `set -u`
        if not values:
            return []
        return shell.fields(Word(use.start, use.end, parameter.operand))
    if operator in ("-", ":-") and values:
        return values
    if parameter.prefix == "!" and not array.is_open:
        return [Text(str(key), use) for key in keys]
    if operator == ":":
        return _some_items(shell, name, values, parameter.operand, use)
    return [unknown_at(use, splits=True)]


def _count(array: Array, use: Span) -> Text:
    if array.is_open:
        return Text(symbol(label(use), is_filled=True), use)
    return Text(str(len(array.items)), use)


def _some_items(shell: Shell, name: str, values: list[Text], operand: tuple[Part, ...], use: Span) -> list[Text]:
    bounds = _bounds(shell, operand, use)
    if bounds is None:
        return [unknown_at(use, splits=True)]
    start = bounds.start
    if name == ARGUMENTS:  # they count from 1
        start -= 1
    if start < 0 or any(value.splits for value in values[: start + (bounds.length or 0)]):
        return [unknown_at(use, splits=True)]
    return values[start:][: bounds.length]


def _choose(shell: Shell, parameter: Parameter, value: Text | None, use: Span) -> Text:
    """The operators that ask whether the parameter has a value."""
    sign = parameter.operator[-1]
    has_value = _has_value(parameter.operator, value)
    if sign == "+":
        return _alternative(shell, parameter, has_value, use)
    if sign == "?" and has_value is False:
        return unknown_at(use)
    if value and (has_value or sign == "?"):
        return value
    result = shell.joined(parameter.operand, use)
    if value and has_value is None:
        result = _value_or_default(shell, parameter, value, result, use)
    if sign == "=":
        storage.write_named(shell, parameter.name, result)
    return result


def _has_value(operator: str, value: Text | None) -> bool | None:
    """With a colon, an operator takes an empty value for none."""
    if value is None:
        return False
    if not operator.startswith(":") and not as_symbol(value.text):
        return True
    return filled(value.text)


def _alternative(shell: Shell, parameter: Parameter, has_value: bool | None, use: Span) -> Text:
    """`${name:+word}`"""
    if has_value is False:
        return Text("", use)
    operand = shell.joined(parameter.operand, use)
    if has_value is None:
        return unknown_at(use)
    return operand


def _value_or_default(shell: Shell, parameter: Parameter, value: Text, default: Text, use: Span) -> Text:
    if not default.text:
        return value
    identity = ("default", value.text, default.text)
    choices = (value.text, default.text)
    unknown = as_symbol(value.text)
    if unknown is None or unknown.role != "environment":
        return Text(symbol(label(use), identity, choices=choices), use)
    assumed = _assumed_default(shell, parameter, unknown, default)
    return assumed or Text(symbol(label(use), identity, choices=choices, default=default), use)


def _assumed_default(shell: Shell, parameter: Parameter, unknown: Symbol, default: Text) -> Text | None:
    """The default, if the script is being run with its defaults and nothing may have set the parameter."""
    if parameter.prefix or parameter.subscript is not None:
        return None
    if not parameter.name.isdigit() and (shell.has_unread_settings or shell.host.may_inherit_more):
        return None
    shell.has_defaults = True
    if shell.assumptions is None:
        return None
    written = shell.origin.text[parameter.operand[0].start : parameter.operand[-1].end]
    return shell.assumptions.default(parameter.name, unknown, default, written)


def _edit(shell: Shell, parameter: Parameter, value: Text, use: Span) -> Text:
    """Substrings, pattern removal and replacement, and case."""
    operator = parameter.operator
    text = value.text
    operand = patterns.pattern_text(shell, parameter.operand)
    if operator == "%" and operand == "/*" and "/" in text and is_known(text.rpartition("/")[2]):
        return value.slice(0, text.rindex("/"))
    if is_known(text + operand) and len(text) <= _LONGEST_EDITED:
        edited = _edit_known(shell, parameter, value, operand, use)
        if edited:
            return edited
    role = ""
    if operator[0] in "/#%" and operand.replace("\\", "").rstrip("/") == '"':
        role = "unquoted"
    return Text(symbol(show(label(use)), (operator, text, operand), sources=(text,), role=role), use)


def _edit_known(shell: Shell, parameter: Parameter, value: Text, operand: str, use: Span) -> Text | None:
    shell.spend(len(value.text) // 16)
    if parameter.operator == ":":
        bounds = _bounds(shell, parameter.operand, use)
        if bounds:
            return value.slice(bounds.start).slice(0, bounds.length)
    edited = patterns.edit(parameter.operator, value.text, operand)
    if edited is None:
        return None
    return Text(edited, use)


def _bounds(shell: Shell, operand: tuple[Part, ...], use: Span) -> _Bounds | None:
    start_text, colon, length_text = shell.joined(operand, use).text.partition(":")
    start = shell.calculate(start_text, use)
    length = shell.calculate(length_text, use)
    if start.terms or length.terms:
        return None
    if not colon:
        return _Bounds(int(start.constant), None)
    return _Bounds(int(start.constant), int(length.constant))
