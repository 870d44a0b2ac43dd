"""What `terraform validate` refuses in the block of a GPU memory resource or data source."""

from __future__ import annotations

import re
from typing import Any

from gpulint.base.spelling import nearest
from gpulint.facts.problems import Problem
from gpulint.frontends.terraform import values
from gpulint.frontends.terraform.bodies import Body
from gpulint.frontends.terraform.nodes import Block
from gpulint.frontends.terraform.resources import META_ARGUMENTS
from gpulint.oci import provider
from gpulint.oci.provider import ResourceType
from gpulint.text.placed import Value, label_of
from gpulint.text.source import Span

_META_BLOCKS = ("lifecycle", "provisioner", "connection")
_TRUTHS = ("true", "false", "1", "0")


def check_names(block: Block, kind: ResourceType) -> list[Problem]:
    """These hold whatever the variables are, and though the block has no instances."""
    assert kind.schema
    return _check_block(block, kind.schema, [*META_ARGUMENTS, *kind.later_names], _META_BLOCKS)


def check_values(body: Body, schema: dict[str, Any]) -> list[Problem]:
    problems = []
    for name in body.block.attributes:
        if name not in _arguments_in(schema):
            continue
        value = body.argument(name)
        if value is None:
            if name in schema["required"]:  # null is the same as leaving it out
                problems.append(
                    provider.problem("terraform-missing-argument", body.block.attributes[name].span, option=name)
                )
            continue
        expected = _what_is_expected(name, schema["shape"][name], value)
        if expected:
            shown = _shown(value)
            problems.append(
                provider.problem("terraform-invalid-value", value.span, option=name, value=shown, detail=expected)
            )
    for name, inner_schema in schema["blocks"].items():
        inner = body.nested(name)
        if isinstance(inner, Body):
            problems += check_values(inner, inner_schema)
    return problems


def _arguments_in(schema: dict[str, Any]) -> list[str]:
    return [*schema["required"], *schema["optional"]]


def _shown(value: Value) -> str:
    if isinstance(value.data, (list, dict)):
        return label_of(value.span)
    return values.as_string(value) or '""'


def _check_block(
    block: Block, schema: dict[str, Any], other_arguments: list[str], other_blocks: tuple[str, ...]
) -> list[Problem]:
    arguments = _arguments_in(schema)
    problems = []
    for name, attribute in block.attributes.items():
        if name not in arguments + other_arguments:
            problems.append(_unknown(name, attribute.name, "argument", schema))
    seen = set()
    for inner in block.blocks:
        name = inner.type
        if inner.type == "dynamic" and inner.labels:
            name = inner.labels[0]
        if name in schema["blocks"]:
            problems += _check_nested(inner, schema["blocks"][name], is_repeat=inner.type in seen)
            seen.add(name)
        elif name not in other_blocks:
            problems.append(_unknown(name, inner.header, "block", schema))
    meant = [problem.suggestion for problem in problems]
    missing = [name for name in schema["required"] if name not in block.attributes and name not in meant]
    if missing:
        problems.append(provider.problem("terraform-missing-argument", block.header, option=", ".join(missing)))
    return problems


def _check_nested(block: Block, schema: dict[str, Any], *, is_repeat: bool) -> list[Problem]:
    if is_repeat and schema["most"] == 1:
        return [provider.problem("terraform-invalid-value", block.header, option=block.type, detail="only one block")]
    contents = [block]
    if block.type == "dynamic":
        contents = block.nested("content")
    if contents:
        return _check_block(contents[0], schema, [], ())
    return []


def _unknown(name: str, span: Span, sort: str, schema: dict[str, Any]) -> Problem:
    arguments = _arguments_in(schema)
    if name in schema["blocks"]:
        meant: str | None = f"{name} {{ ... }}, with no `=`"
    elif name in arguments:
        meant = f"{name} = ..."
    else:
        meant = nearest(name, [*arguments, *schema["blocks"]], 0.7)
    return provider.problem("terraform-unknown-argument", span, option=name, detail=sort, suggestion=meant)


def _what_is_expected(name: str, shape: object, value: Value) -> str | None:
    """None if the provider takes the value, or may."""
    if shape not in ("string", "bool"):
        return None
    if isinstance(value.data, (list, dict)):
        return "a single value"
    if not values.is_settled(value):
        return None
    text = values.as_string(value)
    if provider.is_whole_number(name) and not re.fullmatch(r"[+-]?[0-9]+", text):
        return "a whole number"
    if shape == "bool" and not isinstance(value.data, bool) and value.data not in _TRUTHS:
        return "true or false"
    return None
