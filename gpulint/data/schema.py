"""Shapes of users' files and of gpulint's tables. One declaration checks a file and gives its JSON Schema."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from gpulint.base.spelling import did_you_mean
from gpulint.base.tuples import NamedTuple
from gpulint.base.values import parse_duration, parse_integer, parse_memory, parse_version
from gpulint.data.documents import Node


class Shape:
    def read(self, node: Node, name: str) -> Any:
        raise NotImplementedError

    def json_schema(self) -> dict[str, Any]:
        raise NotImplementedError


class Scalar(Shape):
    """`parse` returns None, or raises ValueError with the cause, for text that it refuses."""

    def __init__(self, expected: str, parse: Callable[[str], Any], *types: str) -> None:
        self.expected = expected
        self.parse = parse
        self.types = types or ("string",)

    def read(self, node: Node, name: str) -> Any:
        if not isinstance(node.value, str):
            raise node.error(f"`{name}` must be {self.expected}")
        try:
            value = self.parse(node.value)
        except ValueError as error:
            raise node.error(f"`{name}`: {error}") from None
        if value is None:
            raise node.error(f"`{name}` must be {self.expected}, not `{node.value}`")
        return value

    def json_schema(self) -> dict[str, Any]:
        if len(self.types) == 1:
            return {"type": self.types[0]}
        return {"type": list(self.types)}


class Choice(Shape):
    def __init__(self, *choices: str) -> None:
        self.choices = choices

    def read(self, node: Node, name: str) -> str:
        text: str = TEXT.read(node, name)
        if text not in self.choices:
            raise node.error(f"`{name}` cannot be `{text}`{did_you_mean(text, self.choices)}")
        return text

    def json_schema(self) -> dict[str, Any]:
        return {"enum": list(self.choices)}


class LinedText(NamedTuple):
    text: str
    line: int


class Lined(Shape):
    """Text with its line, for a fault that shows only later."""

    def read(self, node: Node, name: str) -> LinedText:
        return LinedText(TEXT.read(node, name), node.line)

    def json_schema(self) -> dict[str, Any]:
        return {"type": ["string", "number", "boolean"]}


class ListOf(Shape):
    """A list. One item may stand alone."""

    def __init__(self, item: Shape) -> None:
        self.item = item

    def read(self, node: Node, name: str) -> list[Any]:
        return [self.item.read(item, name) for item in node.items]

    def json_schema(self) -> dict[str, Any]:
        return {"anyOf": [{"type": "array", "items": self.item.json_schema()}, self.item.json_schema()]}


class MapOf(Shape):
    def __init__(self, item: Shape) -> None:
        self.item = item

    def read(self, node: Node, name: str) -> dict[str, Any]:
        return {key: self.item.read(item, key) for key, item in _entries(node, name).items()}

    def json_schema(self) -> dict[str, Any]:
        return {"type": "object", "additionalProperties": self.item.json_schema()}


class Fields(Shape):
    """A mapping with fixed keys, each given as (shape, meaning)."""

    def __init__(self, fields: dict[str, tuple[Shape, str]], required: Sequence[str] = ()) -> None:
        self.fields = fields
        self.required = required

    def read(self, node: Node, name: str) -> dict[str, Any]:
        entries = _entries(node, name)
        for key, item in entries.items():
            if key not in self.fields:
                raise item.error(f"unknown key `{key}`{did_you_mean(key, self.fields)}")
        for key in self.required:
            if key not in entries:
                raise node.error(f"{name} needs `{key}`")
        values = {}
        for key, item in entries.items():
            shape, _ = self.fields[key]
            values[key] = shape.read(item, key)
        return values

    def json_schema(self) -> dict[str, Any]:
        properties = {key: {"description": text, **shape.json_schema()} for key, (shape, text) in self.fields.items()}
        schema: dict[str, Any] = {"type": "object", "properties": properties}
        if self.required:
            schema["required"] = list(self.required)
        return schema | {"additionalProperties": False}


def _entries(node: Node, name: str) -> dict[str, Node]:
    if node.value is None:
        return {}
    if isinstance(node.value, dict):
        return node.value
    if " " not in name:  # a key, and not a phrase such as "a rule"
        name = f"`{name}`"
    raise node.error(f"{name} must be a mapping of keys to values")


def format_version(current: int) -> tuple[Shape, str]:
    def check(text: str) -> int:
        if text != str(current):
            raise ValueError(f"this gpulint reads format {current}, not {text}; upgrade gpulint")
        return current

    return Scalar("a whole number", check, "integer"), f"The version of this file format: {current}."


def _count(text: str) -> int | None:
    number = parse_integer(text)
    if number is None or number < 0:
        return None
    return number


def _megabytes(text: str) -> int | None:
    memory = parse_memory(text)
    if memory is None:
        return None
    return int(memory)


def _minutes(text: str) -> int | None:
    duration = parse_duration(text)
    if duration is None:
        return None
    return int(duration)


def _version(text: str) -> str | None:
    if parse_version(text) is None:
        return None
    return text


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except (re.error, OverflowError) as error:
        raise ValueError(f"not a valid regular expression: {error}") from None
    return text


_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}

TEXT = Scalar("text", lambda text: text, "string", "number")
COUNT = Scalar("a whole number", _count, "integer")
FLAG = Scalar("true or false", lambda text: _TRUTHS.get(text.lower()), "boolean")
DURATION = Scalar("a time such as 4:00:00 or 2-12:00:00", _minutes, "string", "integer")
MEMORY = Scalar("a size such as 64G", _megabytes, "string", "integer")
VERSION = Scalar("a version such as 7.0", _version, "string", "number")
PATTERN = Scalar("a regular expression", _pattern)
NAMES = ListOf(TEXT)
