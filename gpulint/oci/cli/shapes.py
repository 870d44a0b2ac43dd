"""Steps through the shape of what a command prints.

A shape is a mapping for an object, a list of one shape for an array, or `string`, `number` or `any`.
"""

from __future__ import annotations

import re
from typing import Any

from gpulint.base.spelling import nearest
from gpulint.base.tuples import NamedTuple
from gpulint.text.symbolic import is_known


class Value(NamedTuple):
    shape: Any
    field: str = ""  # the key that it was last taken from
    depth: int = 0  # keys passed since the resource itself
    is_whole: bool = False  # a list as it was printed, with nothing filtered out
    factor: float = 1  # a number is the field times this, plus `offset`
    offset: float = 0
    columns: tuple[Value, ...] = ()  # of a row that jq has put together

    @property
    def label(self) -> str:
        return self.field or "the output"

    def listed(self) -> Value:
        return self._replace(shape=[self.shape], is_whole=False)

    def calculated(self, factor: float, offset: float) -> Value:
        if self.shape != "number":
            return UNKNOWN
        return self._replace(factor=self.factor * factor, offset=self.offset * factor + offset)


UNKNOWN = Value("any")
OTHER_KEYS = "*"  # in a shape that lists only some of its keys


class NoMatchError(Exception):
    def __init__(self, detail: str, suggestion: str | None = None) -> None:
        self.detail = detail
        self.suggestion = suggestion


def key_of(value: Value, name: str) -> Value:
    if isinstance(value.shape, list):
        raise NoMatchError(f"{value.label} is a list, with no `{name}`", _meant_in_list(value, name))
    if not isinstance(value.shape, dict) or not is_known(name):
        return UNKNOWN
    if name not in value.shape:
        if OTHER_KEYS in value.shape:
            return UNKNOWN
        raise NoMatchError(f"{value.label} has no `{name}`", _meant_in_object(value, name))
    depth = 0 if name in ("data", "items") else value.depth + 1
    return Value(value.shape[name], name, depth, is_whole=True)


def item_of(value: Value) -> Value:
    if isinstance(value.shape, list):
        return value._replace(shape=value.shape[0], is_whole=False)
    if not isinstance(value.shape, dict):
        return UNKNOWN
    meant = None
    if "items" in value.shape:
        meant = f"{value.field}.items"
    raise NoMatchError(f"{value.label} is an object, not a list", meant)


def apply_function(name: str, value: Value) -> Value:
    """The functions of jq and JMESPath whose result is still a known part of the output."""
    if name in ("floor", "ceil", "round", "tonumber", "to_number"):
        return value.calculated(1, 0)
    if name in ("first", "last"):
        return item_of(value)
    if not isinstance(value.shape, list):
        return UNKNOWN
    if name in ("max", "min", "max_by", "min_by"):
        return item_of(value)
    if name in ("sort", "sort_by", "reverse", "unique", "unique_by"):
        return value
    if name == "length" and value.is_whole and value.field == "items":
        return Value("number", "length")
    return UNKNOWN


def _meant_in_list(value: Value, name: str) -> str | None:
    item = value.shape[0]
    if isinstance(item, dict) and name in item:
        return f"{value.field}[0].{name}"
    if name == "items":
        return f"{value.field}[0]"
    return None


def _meant_in_object(value: Value, name: str) -> str | None:
    meant = nearest(re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name), value.shape, 0.7)
    if meant:
        return f'"{meant}"'
    if "items" in value.shape:
        return f"{value.field}.items[0].{name}"
    if "data" in value.shape:
        return f"data.{name}"
    return None
