"""The methods of strings, lists and dicts. Each gives None for "unknown"."""

from __future__ import annotations

from typing import Any

from gpulint.python.values import access, operators, strings
from gpulint.python.values.machine import Machine
from gpulint.python.values.model import (
    Content,
    Entry,
    Invocation,
    as_string,
    is_constant,
    key_of,
    unknown,
)
from gpulint.text.placed import Value, concatenated

_STRIPS = ("strip", "rstrip", "lstrip")
_KEEP_THE_TEXT = ("decode", "encode", "resolve", "absolute", "as_posix")  # the last three are a Path's
_ON_KNOWN_TEXT = ("lower", "upper", "startswith", "endswith", "removeprefix", "removesuffix")


def call_method(owner: Value, call: Invocation, machine: Machine) -> Value | None:
    if isinstance(owner.data, str):
        return _of_string(owner, call, machine)
    content = machine.content(owner)
    if content is None:
        return None
    if call.name == "copy":
        return machine.new_box(owner.data.kind, content, call.span, owner.data.made_by)
    if owner.data.kind == "list":
        return _of_list(owner, content, call, machine)
    if owner.data.kind == "dict":
        return _of_dict(owner, content, call, machine)
    return None


def _of_string(text: Value, call: Invocation, machine: Machine) -> Value | None:
    if call.name in _KEEP_THE_TEXT or (text.unknown and call.name in _STRIPS and not call.arguments):
        return text
    if call.name == "replace" and len(call.arguments) == 2:
        return strings.replaced(text, call.arguments[0], call.arguments[1], call.span)
    if call.name == "format":
        return strings.with_braces_filled(text, lambda name: _field(name, call, machine), call.span)
    if call.name == "join":
        return _join(text, call, machine)
    return _with_plain_arguments(text, call, machine)


def _with_plain_arguments(text: Value, call: Invocation, machine: Machine) -> Value | None:
    arguments: list[Any] = [_plain(argument, machine) for argument in call.arguments]
    if None in arguments or call.keywords:
        return None
    try:
        if call.name in _STRIPS and not text.unknown:
            return strings.stripped(text, call.name, next(iter(arguments), None))
        if call.name in ("split", "splitlines") and not text.unknown:
            words = getattr(text.data, call.name)(*arguments)
            return machine.new_list(operators.placed_words(words, text), call.span)
        if call.name in _ON_KNOWN_TEXT and is_constant(text):
            return Value(getattr(text.data, call.name)(*arguments), call.span).resting_on(text, *call.arguments)
    except (TypeError, ValueError):
        return None
    return None


def _plain(value: Value, machine: Machine) -> object:
    """A constant, or a tuple of them."""
    items = access.known_items(value, machine)
    if items is not None and all(map(is_constant, items)):
        return tuple(item.data for item in items)
    return value.data if is_constant(value) else None


def _field(name: str, call: Invocation, machine: Machine) -> Value | None:
    """What `format` puts in for `{0}`, `{name}` or `{args.name}`."""
    first, *attributes = name.split(".")
    is_position = first.isdecimal() and len(first) < 5
    value = call.argument(int(first) if is_position else None, first)
    for attribute in attributes:
        value = value and access.attribute_of(value, Value(attribute, call.span), call.span, machine)
    return value


def _join(separator: Value, call: Invocation, machine: Machine) -> Value:
    if not call.arguments:
        return concatenated([], call.span)
    items = access.known_items(call.arguments[0], machine)
    if items is None:
        items = operators.items_or_unknown(call.arguments[0], machine)
    parts = []
    for item in items:
        parts += [separator, as_string(item)]
    return concatenated(parts[1:], call.span)


def _of_list(owner: Value, content: Content, call: Invocation, machine: Machine) -> Value | None:
    if call.name == "append" and call.arguments:
        machine.memory.put(owner.data, operators.extended(content, Content((call.arguments[0],))))
    elif call.name == "extend" and call.arguments:
        machine.memory.put(owner.data, operators.extended(content, machine.content(call.arguments[0], "list")))
    else:
        return None
    return Value(None, call.span)


def _of_dict(owner: Value, content: Content, call: Invocation, machine: Machine) -> Value | None:
    span = call.span
    if call.name == "get" and call.arguments:
        return _get(owner, content, call, machine)
    if call.name == "update":
        content = updated(content, given_mapping(call, machine))
        machine.memory.put(owner.data, content.with_entries(call.named_entries()))
        return Value(None, span)
    keys = [Value(key, entry.key) for key, entry in content.entries.items()]
    items = [entry.value for entry in content.entries.values()]
    if call.name == "items":
        items = [machine.new_list(list(pair), span) for pair in zip(keys, items, strict=True)]
    elif call.name == "keys":
        items = keys
    elif call.name != "values":
        return None
    return machine.new_list(items, span, is_open=content.is_open)


def _get(owner: Value, content: Content, call: Invocation, machine: Machine) -> Value:
    key = call.arguments[0]
    is_certain = is_constant(key) and not content.is_open
    if is_certain and key_of(key) not in content.entries:
        return call.argument(1) or Value(None, call.span)
    return access.item_of(owner, key, call.span, machine)


def updated(content: Content, other: Content | None) -> Content:
    """As `dict.update` does it. None stands for a dict that is unknown, which may replace any entry."""
    if other is None or other.is_open:
        entries = {key: Entry(entry.key, unknown(entry.key)) for key, entry in content.entries.items()}
        content = Content(entries=entries, is_open=True)
    if other is None:
        return content
    return content.with_entries(other.entries)


def given_mapping(call: Invocation, machine: Machine) -> Content | None:
    """What `dict` or `update` takes in before its named keywords. None if that is unknown."""
    if call.has_more_keywords:
        return None
    if call.arguments:
        return machine.content(call.arguments[0], "dict")
    return Content()
