"""One pass over a Python module, which collects its imports, calls, assignments and words."""

from __future__ import annotations

import dataclasses
import functools
import re
from typing import Any

import libcst as cst

from gpulint.base.tuples import NamedTuple
from gpulint.python.names import TOP_LEVEL, Located, Names, dotted, imported_module
from gpulint.python.reachability import ALWAYS, SOMETIMES

_LAYOUT_FIELD = re.compile(
    r".*(whitespace|lines|line|header|footer|indent).*|[lr](par|bracket|brace)|comma|semicolon|equal|dot|operator"
    r"|attr|keyword"  # names, but not of anything in this module
)
_BINDING = frozenset(
    (cst.Assign, cst.AnnAssign, cst.AugAssign, cst.For, cst.CompFor, cst.NamedExpr, cst.AsName, cst.Global)
)
_NOTED = frozenset(
    (
        cst.Attribute,
        cst.SimpleString,
        cst.FormattedStringText,
        cst.Subscript,
        cst.Del,
        cst.BinaryOperation,
        cst.Comparison,
    )
)
_LONGEST_WORD = 100
_REPORTERS = ("print", "logging.", "logger.", "log.")
_CONDITIONAL = frozenset((cst.BooleanOperation, cst.Lambda, cst.Match))


class ImportAt(NamedTuple):
    node: cst.Import | cst.ImportFrom
    module: str
    names: list[str]
    scope: str
    guard: int


class EnvironmentItem(NamedTuple):
    """A use of `os.environ[name]`."""

    node: cst.CSTNode
    subscript: cst.Subscript
    method: str  # `__getitem__`, `__setitem__` or `__delitem__`
    scope: str
    guard: int


class Walk:
    def __init__(self, module: cst.Module) -> None:
        self.names = Names()
        self.imports: list[ImportAt] = []
        self.calls: list[Located] = []
        self.environment_items: list[EnvironmentItem] = []
        self.operations: list[cst.BinaryOperation | cst.Comparison] = []
        self.words: set[str] = set()  # attributes, keywords, what is called or imported, and one-word strings
        self.only_reported: set[cst.Call] = set()  # their results are printed or asserted, and steer nothing
        self.has_main_block = False
        self._not_read: set[cst.Subscript] = set()
        self._visit(module, TOP_LEVEL, ALWAYS)
        for located in self.calls:
            called = self.names.function_run_by(located.call) or self.names.full_name(located.call.func)
            self.names.callers.setdefault(called, []).append(located)

    def _visit(self, node: Any, scope: str, guard: int) -> None:
        kind = type(node)  # libcst's classes are slow to test with isinstance
        if kind is list or kind is tuple:
            self._visit_each(node, scope, guard)
        elif kind is cst.Name:
            self.names.mentioned.add(node.value)
        elif kind is cst.Call:
            self._visit_call(node, scope, guard)
        elif kind is cst.Expr and type(node.value) is cst.SimpleString:
            return  # a docstring is prose
        elif kind is cst.Assert:
            self._visit_reported([node.test, node.msg], scope, guard)
        elif kind is cst.If or kind is cst.IfExp:
            self._visit_branches(node, scope, guard)
        elif kind is cst.FunctionDef or kind is cst.ClassDef:
            self._visit_definition(node, scope)
        elif kind is cst.Import:
            self._visit_import(node, scope, guard)
        elif kind is cst.ImportFrom:
            self._visit_import_from(node, scope, guard)
        else:
            self._visit_parts(node, scope, guard)

    def _visit_each(self, nodes: list[Any], scope: str, guard: int) -> None:
        for node in nodes:
            self._visit(node, scope, guard)
            if type(node) is cst.If and _leaves(node):
                guard = SOMETIMES

    def _visit_parts(self, node: Any, scope: str, guard: int) -> None:
        kind = node.__class__
        if kind in _BINDING:
            self._bind(node, scope, guard)
        if kind in _NOTED:
            self._note(node, scope, guard)
        if kind in _CONDITIONAL or (kind is cst.Try and node.handlers):
            guard = SOMETIMES
        for field in child_fields(kind):
            child = getattr(node, field)
            if child is not None:
                self._visit(child, scope, guard)

    def _visit_call(self, node: cst.Call, scope: str, guard: int) -> None:
        self.calls.append(Located(node, scope, guard))
        self.words.update(item.keyword.value for item in node.args if item.keyword)
        if type(node.func) is cst.Name:  # calling a function is not mentioning it
            self.words.add(node.func.value)
        else:
            self._visit(node.func, scope, guard)
        if dotted(node.func).startswith(_REPORTERS):
            self._visit_reported(list(node.args), scope, guard)
        else:
            self._visit(node.args, scope, guard)

    def _visit_reported(self, nodes: list[Any], scope: str, guard: int) -> None:
        first = len(self.calls)
        self._visit(nodes, scope, guard)
        self.only_reported.update(located.call for located in self.calls[first:])

    def _visit_branches(self, node: cst.If | cst.IfExp, scope: str, guard: int) -> None:
        if isinstance(node, cst.If) and not node.orelse and _only_raises(node):
            self._visit_reported([node.test], scope, guard)
        else:
            self._visit(node.test, scope, guard)
        self.has_main_block |= self.names.guard_of(node.test) == ALWAYS
        if not dotted(node.test).endswith("TYPE_CHECKING"):
            self._visit(node.body, scope, max(guard, self.names.guard_of(node.test)))
        self._visit(node.orelse, scope, SOMETIMES)

    def _visit_definition(self, node: cst.FunctionDef | cst.ClassDef, scope: str) -> None:
        name = f"{scope}.{node.name.value}".lstrip(".")
        parameters = []
        if isinstance(node, cst.FunctionDef):
            parameters = [*node.params.posonly_params, *node.params.params, *node.params.kwonly_params]
        for parameter in parameters:
            self.names.bind(parameter.name, None, name)
        if not node.decorators:  # a decorator may pass anything
            self.names.parameters.setdefault(name, [parameter.name.value for parameter in parameters])
        self._visit(node.body, name, ALWAYS)

    def _visit_import(self, node: cst.Import, scope: str, guard: int) -> None:
        for alias in node.names:
            if alias.evaluated_alias:
                self.names.aliases[alias.evaluated_alias] = alias.evaluated_name
            self.words.add(alias.evaluated_name)
            self.imports.append(ImportAt(node, alias.evaluated_name, [], scope, guard))

    def _visit_import_from(self, node: cst.ImportFrom, scope: str, guard: int) -> None:
        module = imported_module(node)
        taken = []
        if not isinstance(node.names, cst.ImportStar):
            for alias in node.names:
                self.names.aliases[alias.evaluated_alias or alias.evaluated_name] = f"{module}.{alias.evaluated_name}"
                taken.append(alias.evaluated_name)
        self.words.update([module, *taken])
        self.imports.append(ImportAt(node, module, taken, scope, guard))

    def _bind(self, node: cst.CSTNode, scope: str, guard: int) -> None:
        if isinstance(node, cst.Assign):
            self._assign(node, scope, guard)
        elif isinstance(node, cst.AnnAssign) and node.value:
            self.names.bind(node.target, node.value, scope)
        elif isinstance(node, (cst.AugAssign, cst.For, cst.CompFor, cst.NamedExpr)):
            self.names.bind(node.target, None, scope)
        elif isinstance(node, cst.AsName):
            self.names.bind(node.name, None, scope)
        elif isinstance(node, cst.Global):
            for item in node.names:
                self.names.bind(item.name, None, TOP_LEVEL)

    def _assign(self, node: cst.Assign, scope: str, guard: int) -> None:
        for assigned in node.targets:
            target = assigned.target
            self.names.bind(target, node.value, scope)
            self._note_environment(node, target, "__setitem__", scope, guard)

    def _note(self, node: cst.CSTNode, scope: str, guard: int) -> None:
        if isinstance(node, cst.Attribute):
            self.words.add(node.attr.value)
        elif isinstance(node, cst.SimpleString):
            self._note_string(node.raw_value)
        elif isinstance(node, cst.FormattedStringText):
            self._note_string(node.value)
        elif isinstance(node, (cst.BinaryOperation, cst.Comparison)):
            self.operations.append(node)
        elif isinstance(node, cst.Del):
            self._note_environment(node, node.target, "__delitem__", scope, guard)
        elif node not in self._not_read:
            self._note_environment(node, node, "__getitem__", scope, guard)

    def _note_string(self, text: str) -> None:
        if len(text) <= _LONGEST_WORD and len(text.split()) == 1:
            self.words.add(text)

    def _note_environment(self, node: cst.CSTNode, item: cst.CSTNode, method: str, scope: str, guard: int) -> None:
        if isinstance(item, cst.Subscript) and self.names.full_name(item.value) == "os.environ":
            self.environment_items.append(EnvironmentItem(node, item, method, scope, guard))
            self._not_read.add(item)


@functools.cache
def child_fields(kind: type) -> list[str]:
    """The fields of a node that hold code, and not layout."""
    if not issubclass(kind, cst.CSTNode):
        return []
    return [field.name for field in dataclasses.fields(kind) if not _LAYOUT_FIELD.fullmatch(field.name)]


def _small_statements(block: cst.BaseSuite) -> list[cst.CSTNode]:
    """The statements of a block, with those that share a line set apart."""
    found: list[cst.CSTNode] = []
    for statement in block.body:
        if isinstance(statement, cst.SimpleStatementLine):
            found += statement.body
        else:
            found.append(statement)
    return found


def _only_raises(node: cst.If) -> bool:
    return any(isinstance(statement, cst.Raise) for statement in _small_statements(node.body)[:1])


def _leaves(node: cst.If) -> bool:
    """Its body ends the function or the program, and not as a failure."""
    for statement in _small_statements(node.body):
        if isinstance(statement, (cst.Return, cst.Continue)):
            return True
        if isinstance(statement, cst.Expr) and _is_exit(statement.value):
            return _is_success(statement.value)
    return False


def _is_exit(node: cst.BaseExpression) -> bool:
    return isinstance(node, cst.Call) and dotted(node.func) in ("sys.exit", "exit", "quit")


def _is_success(exit_call: Any) -> bool:
    return not exit_call.args or getattr(exit_call.args[0].value, "value", None) == "0"
