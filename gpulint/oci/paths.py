"""Follows a `--query` or a jq filter through the shape of what a command prints.

A shape is a mapping for an object, a list of one shape for an array, or `string`, `number` or `any`.
"""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from gpulint.shell.text import is_known
from gpulint.spelling import nearest

_JQ_STEP = re.compile(r"""\.?\["([^"]*)"\]|\."([^"]*)"|\.([A-Za-z_][\w-]*)|\.?\[(-?\d*)\]|\.|\?""")


class Value(NamedTuple):
    shape: Any
    field: str = ""  # the key that it was last taken from
    depth: int = 0  # keys passed since the resource itself


UNKNOWN = Value("any")


class NoMatchError(Exception):
    def __init__(self, detail: str, suggestion: str | None = None) -> None:
        self.detail = detail
        self.suggestion = suggestion


def _key(value: Value, name: str) -> Value:
    if isinstance(value.shape, list):
        raise NoMatchError(
            f"{value.field or 'the output'} is a list, with no `{name}`",
            f"{value.field}[0].{name}" if name != "items" else f"{value.field}[0]",
        )
    if not isinstance(value.shape, dict) or not is_known(name):
        return UNKNOWN
    if name not in value.shape:
        within = f"{value.field}.items[0].{name}" if "items" in value.shape else None
        meant = nearest(re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name), value.shape, 0.7)
        raise NoMatchError(
            f"{value.field or 'the output'} has no `{name}`",
            f'"{meant}"' if meant else within or (f"data.{name}" if "data" in value.shape else None),
        )
    return Value(value.shape[name], name, 0 if name in ("data", "items") else value.depth + 1)


def _item(value: Value) -> Value:
    if isinstance(value.shape, dict):
        raise NoMatchError(
            f"{value.field or 'the output'} is an object, not a list",
            f"{value.field}.items" if "items" in value.shape else None,
        )
    return value._replace(shape=value.shape[0]) if isinstance(value.shape, list) else UNKNOWN


def follow_query(value: Value, query: str) -> Value:
    import jmespath

    if query.startswith("query://") or len(query) > 1000:
        return UNKNOWN
    try:
        tree = jmespath.compile("".join(letter if is_known(letter) else "_" for letter in query)).parsed
    except (jmespath.exceptions.JMESPathError, RecursionError):
        if is_known(query) and (name := re.search(r"""(?<![\w"'`-])[a-z]+(?:-[a-z]+)+(?![\w"'`-])""", query)):
            raise NoMatchError("a name with hyphens needs double quotes, inside single ones", f'"{name[0]}"') from None
        return UNKNOWN
    return _walk(value, tree)


def _walk(value: Value, node: Any) -> Value:
    kind, children = node["type"], node["children"]
    if kind == "field":
        return UNKNOWN if "_" in node["value"].split("-") or node["value"].endswith("_") else _key(value, node["value"])
    if kind in ("subexpression", "index_expression", "pipe"):
        for child in children:
            value = _walk(value, child)
        return value
    if kind == "index":
        return _item(value)
    if kind in ("projection", "filter_projection"):
        item = _item(_walk(value, children[0]))
        for condition in children[2:]:
            _walk(item, condition)
        result = _walk(item, children[1])
        return result._replace(shape=[result.shape])
    if kind == "flatten":
        inner = _walk(value, children[0])
        return _item(inner) if isinstance(_item(inner).shape, list) else inner
    if kind in ("identity", "current", "slice"):
        return value
    if kind in (
        "comparator",
        "and_expression",
        "multi_select_list",
        "multi_select_dict",
        "key_val_pair",
        "function_expression",
    ):
        for child in children:
            _walk(value, child)
    return UNKNOWN


def follow_jq(value: Value, program: str) -> Value:
    """Plain paths joined by `|`, with `select`, `first` and a `//` default. Anything else is unknown."""
    path, alternative, default = program.partition("//")
    if alternative and default.strip().startswith("."):
        return UNKNOWN
    for stage in re.split(r"\|(?![^(]*\))", path[:1000]):
        stage = stage.strip()
        if stage in ("first", "last"):
            value = _item(value)
        elif not stage.startswith("select("):
            steps = list(_JQ_STEP.finditer(stage))
            if not stage.startswith(".") or sum(len(step[0]) for step in steps) != len(stage):
                return UNKNOWN
            for step in steps:
                value = _jq_step(value, step)
    return value


def _jq_step(value: Value, step: re.Match[str]) -> Value:
    if step[3] and re.search("-[a-z]", step[3]):
        raise NoMatchError("jq reads a hyphen as a minus sign", f'."{step[3]}"')
    if step[4] == "" and isinstance(value.shape, dict):  # `[]` gives an object's values
        return Value(value.shape["items"], "items") if list(value.shape) == ["items"] else UNKNOWN
    if step[4] is not None:
        return _item(value)
    name = step[1] or step[2] or step[3]
    return value if name is None else UNKNOWN if step[3] and "-" in name else _key(value, name)
