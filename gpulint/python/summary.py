"""Reduces a Python module to its imports, calls and words, as JSON data."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import libcst as cst
from libcst.metadata import CodeRange, MetadataWrapper, PositionProvider

from gpulint.python.expressions import Expressions
from gpulint.python.names import Located, dotted, method_name
from gpulint.python.parsing import parse
from gpulint.python.walk import EnvironmentItem, Walk

_OPERATORS = {cst.Multiply: "*", cst.Modulo: "%"}


def summarise(text: str) -> dict[str, Any] | None:
    """None if the text is not Python that can be read safely."""
    module = parse(text)
    if module is None:
        return None
    try:
        return _Summary(module).data
    except RecursionError:
        return None


class _Summary:
    def __init__(self, module: cst.Module) -> None:
        walk = Walk(module)
        self._positions = _positions_in(module)
        self._walk = walk
        self._names = walk.names
        self._expressions = Expressions(walk.names)
        self._declare_options()
        imports = [
            self._entry(item.node, item.scope, item.guard, module=item.module, names=item.names)
            for item in walk.imports
        ]
        calls = [self._call(located) for located in walk.calls]
        calls += [self._indirect_call(located) for located in walk.calls if self._names.function_run_by(located.call)]
        calls += [self._environment_call(item) for item in walk.environment_items]
        self.data = {
            "imports": imports,
            "calls": calls,
            "mentioned": sorted(self._names.mentioned),
            "words": "\n".join(sorted(walk.words | self._names.mentioned)),
            "operations": "\n".join(filter(None, map(self._operation, walk.operations))),
            "has_main_block": walk.has_main_block,
        }

    def _declare_options(self) -> None:
        if "argv" in self._names.assigned_attributes:
            return
        if any(_sets_options_unseen(located.call) for located in self._walk.calls):
            return
        for call, scope, _ in self._walk.calls:
            self._expressions.declare_option(call, scope)

    def _entry(self, node: cst.CSTNode, scope: str, guard: int, **details: Any) -> dict[str, Any]:
        return {"place": self._place_of(node), "scope": scope, "guard": guard, **details}

    def _place_of(self, node: cst.CSTNode) -> list[int]:
        """The line and column of its start, and of its end."""
        position = self._positions.get(node)
        if position is None:
            return [1, 0, 1, 0]
        return [position.start.line, position.start.column, position.end.line, position.end.column]

    def _call(self, located: Located) -> dict[str, Any]:
        call, scope, guard = located
        return self._entry(
            call,
            scope,
            guard,
            name=self._name_of(call),
            arguments=self._expressions.arguments(call, scope),
            keywords=self._expressions.keywords(call, scope),
            is_open=any(item.star for item in call.args),
            is_only_reported=call in self._walk.only_reported,
        )

    def _name_of(self, call: cst.Call) -> str:
        """`?` stands for an object that has no name."""
        if name := self._names.full_name(call.func):
            return name
        if method := method_name(call):
            return f"?.{method}"
        return "?"

    def _indirect_call(self, located: Located) -> dict[str, Any]:
        """The call of `main` that `typer.run(main)` makes."""
        name = self._names.function_run_by(located.call)
        return self._entry(*located, name=name, arguments=[], keywords={}, is_open=True)

    def _environment_call(self, item: EnvironmentItem) -> dict[str, Any]:
        """A use of `os.environ[...]`, written as the call that Python makes for it."""
        arguments = [self._expressions.index(item.subscript, item.scope)]
        if isinstance(item.node, cst.Assign):
            arguments.append(self._expressions.value(item.node.value, item.scope))
        name = f"os.environ.{item.method}"
        return self._entry(
            item.node, item.scope, item.guard, name=name, arguments=arguments, keywords={}, is_open=False
        )

    def _operation(self, node: cst.BinaryOperation | cst.Comparison) -> str:
        """`rank * 2`, `rank % device_count()` or `device_count() <> 1`, where `<>` is any comparison."""
        if isinstance(node, cst.Comparison):
            return f"{self._operand(node.left)} <> {self._operand(node.comparisons[0].comparator)}"
        operator = _OPERATORS.get(type(node.operator))
        if operator is None:
            return ""
        return f"{self._operand(node.left)} {operator} {self._operand(node.right)}"

    def _operand(self, node: cst.BaseExpression) -> str:
        if isinstance(node, cst.Integer):
            return node.value
        if isinstance(node, cst.Call):
            return f"{self._name_of(node)}()"
        return dotted(node) or "?"


class _PositionsOnly(MetadataWrapper):
    def visit_batched(self, *_: Any, **__: Any) -> cst.CSTNode:
        """libcst would walk the whole tree for other kinds of metadata, though none is wanted."""
        return self.module


def _positions_in(module: cst.Module) -> Mapping[cst.CSTNode, CodeRange]:
    try:
        return _PositionsOnly(module, unsafe_skip_copy=True).resolve(PositionProvider)
    except RecursionError:  # hundreds of strings in a row: the file's start has to do
        return {}


def _sets_options_unseen(call: cst.Call) -> bool:
    """It gives argparse's options values other than their defaults and the program's command line."""
    method = method_name(call)
    if isinstance(call.func, cst.Attribute) and method == "update":
        return _is_attribute_mapping(call.func.value)
    if method == "set_defaults":
        return any(item.star for item in call.args)
    if not call.args:
        return False
    first = call.args[0].value
    if method in ("parse_args", "parse_known_args"):
        return not _is_command_line(first)
    return dotted(call.func) == "setattr" and dotted(first).startswith(("arg", "opt"))


def _is_attribute_mapping(node: cst.BaseExpression) -> bool:
    if isinstance(node, cst.Call):
        return dotted(node.func) == "vars"
    return dotted(node).endswith(".__dict__")


def _is_command_line(node: cst.BaseExpression) -> bool:
    if isinstance(node, cst.Subscript):
        return dotted(node.value) == "sys.argv"
    return dotted(node) == "argv"
