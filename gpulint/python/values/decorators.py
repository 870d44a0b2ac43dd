"""The strings that a module gives to a decorator."""

from __future__ import annotations

import libcst as cst

from gpulint.python.names import dotted
from gpulint.python.parsing import parse
from gpulint.python.values.trees import descendants


def strings_given_to(decorator: str, text: str) -> dict[str, str | None] | None:
    """By keyword, or by position as a string; None for an argument that is not known. None if it is not used."""
    module = parse(text)
    if module is None:
        return None
    nodes = list(descendants(module))[::-1]
    for node in nodes:
        if isinstance(node, cst.Call) and dotted(node.func) == decorator:
            return {_key(number, given): _string(given.value, nodes) for number, given in enumerate(node.args)}
    return None


def _key(position: int, argument: cst.Arg) -> str:
    if argument.keyword:
        return argument.keyword.value
    return str(position)


def _string(expression: cst.BaseExpression, nodes: list[cst.CSTNode]) -> str | None:
    """A literal, or a name to which the module assigns one, once."""
    if isinstance(expression, cst.Name):
        assignments = [node for node in nodes if isinstance(node, cst.Assign)]
        values = [node.value for node in assignments if dotted(node.targets[0].target) == expression.value]
        if len(values) == 1:
            expression = values[0]
    if isinstance(expression, cst.SimpleString):
        return expression.raw_value
    return None
