"""Follows Python's statements and calls. Where a condition is unknown, it takes both ways and keeps what they share."""

from __future__ import annotations

import ast
import contextlib
import enum
import re
from collections.abc import Iterator

from gpulint.base import limits
from gpulint.errors import LimitError
from gpulint.frontends.snakemake.language import changes, operations
from gpulint.frontends.snakemake.language.expressions import Expressions
from gpulint.frontends.snakemake.language.values import (
    OPAQUE,
    Arguments,
    Branch,
    Container,
    Fields,
    Function,
    Named,
    Scope,
    Value,
    is_same,
    key_of,
    truth,
    unknown,
)
from gpulint.text.source import Span

_MOST_STEPS = 2_000_000  # for a whole workflow
_STEPS_PER_TASK = 5000  # after these, a statement's or a resource's calls and loops are no longer followed
_DEEPEST_CALL = 12
_ONLY_READS = re.compile(r"print|log|dump|write|info|warn|debug|error|check|valid", re.IGNORECASE)


class Flow(enum.Enum):
    """How a block ends."""

    ON = enum.auto()
    RETURN = enum.auto()
    RAISE = enum.auto()
    BREAK = enum.auto()
    CONTINUE = enum.auto()


class Interpreter(Expressions):
    def __init__(self, scope: Scope, outside: Span) -> None:
        super().__init__(scope, outside)
        self.results: list[Value] = []  # all that the present function may return
        self.call_depth = 0
        self.loop_depth = 0
        self.task_start = 0

    @property
    def is_ruled_out(self) -> bool:
        return self.branch is not None and self.branch.is_ruled_out

    def run_special(self, node: ast.stmt) -> bool:
        """Runs a statement that is Snakemake's own, and says whether it was one."""
        return False

    def run_ruled_out(self, block: list[ast.stmt], test: ast.expr) -> None:
        """Is told of a block that a known condition skips."""

    def call_special(self, name: str, arguments: Arguments, span: Span) -> Value | None:
        """Calls a function that is Snakemake's own. None if it is not."""
        return None

    def run(self, block: list[ast.stmt]) -> Flow:
        for node in block:
            if self.call_depth == 0 and self.loop_depth == 0:
                self.task_start = self.steps
            self.steps += 1
            if self.steps > _MOST_STEPS:
                raise LimitError(f"the workflow takes more than the limit of {_MOST_STEPS} steps to read")
            if self.run_special(node):
                continue
            method = getattr(self, f"_run_{type(node).__name__.lower()}", self._run_other)
            flow: Flow | None = method(node)
            if flow not in (None, Flow.ON):
                return flow
        return Flow.ON

    def call(self, node: ast.Call, span: Span) -> Value:
        arguments = self.arguments(node)
        if not isinstance(node.func, ast.Attribute):
            return self._call_value(self.evaluate(node.func), arguments, span)
        owner, name = self.evaluate(node.func.value), node.func.attr
        if isinstance(owner.data, Named):
            return self._call_value(Value(Named(f"{owner.data.name}.{name}"), span), arguments, span)
        if isinstance(owner.data, Fields):
            return self.call_special(name, arguments, span) or unknown(span)
        if isinstance(owner.data, Container) and name in changes.CHANGING_METHODS:
            changes.call_changing_method(owner, name, arguments, self.branch)
            if name == "setdefault" and arguments.positional:
                return operations.subscript(owner, arguments.positional[0], span)
            return unknown(span)
        result = operations.call_method(owner, name, arguments, span)
        if name == "get":
            return result
        return self.own(result)

    def apply(self, function: Function, arguments: Arguments, span: Span) -> Value:
        if self.call_depth == 0 and self.file is None:
            self.task_start = self.steps
        if self.call_depth >= _DEEPEST_CALL or self._is_tired() or arguments.is_open:
            return unknown(span)
        saved = self.scope, self.file, self.results, self.branch
        self.scope = function.scope.new_child(_parameters(function, arguments, span))
        self.file, self.results = function.file, []
        self.call_depth += 1
        try:
            if isinstance(function.node, ast.Lambda):
                return self.evaluate(function.node.body)
            if self.run(function.node.body) is Flow.ON:
                self.results.append(Value(None, span))
            if self.results and all(is_same(result, self.results[0]) for result in self.results):
                return self.results[0]
            return unknown(span)
        finally:
            self.scope, self.file, self.results, self.branch = saved
            self.call_depth -= 1

    def _call_value(self, callee: Value, arguments: Arguments, span: Span) -> Value:
        if isinstance(callee.data, Function):
            return self.apply(callee.data, arguments, span)
        if not isinstance(callee.data, Named):
            return unknown(span)
        name = callee.data.name
        special = self.call_special(name, arguments, span)
        return special or self.own(operations.call_function(name, arguments, span))

    def _is_tired(self) -> bool:
        return self.steps - self.task_start > _STEPS_PER_TASK

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(value.data, Named):
            value = unknown(value.span)
        if isinstance(target, ast.Name):
            self.scope[target.id] = value
        elif isinstance(target, ast.Subscript):
            changes.store(self.evaluate(target.value), key_of(self.evaluate(target.slice)), value, self.branch)
        elif isinstance(target, ast.Starred):
            self._assign(target.value, unknown(value.span))
        elif isinstance(target, ast.Tuple | ast.List):
            items = operations.items_of(value)
            if items is None or len(items) != len(target.elts):
                items = [unknown(value.span)] * len(target.elts)
            for element, item in zip(target.elts, items, strict=True):
                self._assign(element, item)

    def _forget_assigned(self, node: ast.stmt) -> None:
        for inner in ast.walk(node):
            if isinstance(inner, ast.Name) and not isinstance(inner.ctx, ast.Load):
                self.scope[inner.id] = unknown(self.span_of(inner))

    @contextlib.contextmanager
    def in_branch(self, *, is_ruled_out: bool = False) -> Iterator[None]:
        outer = self.branch
        self.branch = Branch(is_ruled_out=is_ruled_out or self.is_ruled_out)
        try:
            yield
        finally:
            self.branch = outer

    def _run_either(self, blocks: list[list[ast.stmt]]) -> Flow:
        """One of the blocks runs. A name keeps its value only if all that go on agree on it."""
        names = self.scope.maps[0]
        before = dict(names)
        outcomes: list[dict[str, Value]] = []
        flows = set()
        for block in blocks:
            with self.in_branch():
                flow = self.run(block)
            flows.add(flow)
            if flow not in (Flow.RETURN, Flow.RAISE):
                outcomes.append(dict(names))
            names.clear()
            names.update(before)
        self._keep_shared(outcomes, before)
        if len(flows) == 1:
            return flows.pop()
        if flows - {Flow.ON, Flow.RAISE}:  # what follows may be skipped
            self.branch = Branch(is_ruled_out=self.is_ruled_out)
        return Flow.ON if outcomes else Flow.RETURN

    def _keep_shared(self, outcomes: list[dict[str, Value]], before: dict[str, Value]) -> None:
        changed: dict[str, list[Value]] = {}
        for outcome in outcomes:
            for name, value in outcome.items():
                if before.get(name) is not value:
                    changed[name] = [other[name] for other in outcomes if name in other]
        for name, values in changed.items():
            is_agreed = all(is_same(value, values[0]) for value in values)
            if is_agreed:
                self.scope[name] = values[0]
            else:
                self.scope[name] = unknown(values[0].span)

    # One method for each kind of statement that can be followed.

    def _run_other(self, node: ast.stmt) -> None:
        self._forget_assigned(node)

    def _run_expr(self, node: ast.Expr) -> Flow:
        result = self.evaluate(node.value)
        if not isinstance(node.value, ast.Call) or result.data is not OPAQUE:
            return Flow.ON
        name = ast.unparse(node.value.func)
        if name in ("exit", "sys.exit"):
            return Flow.RAISE
        if not _ONLY_READS.search(name) and name.rpartition(".")[2] not in changes.CHANGING_METHODS:
            # A call whose result is dropped is made for what it changes.
            for argument in node.value.args:
                changes.forget(self.evaluate(argument), self.branch)
        return Flow.ON

    def _run_assign(self, node: ast.Assign) -> None:
        value = self.evaluate(node.value)
        for target in node.targets:
            self._assign(target, value)

    def _run_annassign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self._assign(node.target, self.evaluate(node.value))

    def _run_augassign(self, node: ast.AugAssign) -> None:
        present, operand = self.evaluate(node.target), self.evaluate(node.value)
        result = operations.binary(node.op, present, operand, self.span_of(node))
        changes.forget(present, self.branch)  # other names may share it
        self._assign(node.target, self.own(result))

    def _run_functiondef(self, node: ast.FunctionDef) -> None:
        self.scope[node.name] = self.function(node)
        if node.decorator_list:
            self.scope[node.name] = unknown(self.span_of(node))

    def _run_classdef(self, node: ast.ClassDef) -> None:
        self.scope[node.name] = unknown(self.span_of(node))

    def _run_global(self, node: ast.Global) -> None:
        for name in node.names:
            if name != "config":
                self.scope.maps[-1][name] = unknown(self.span_of(node))

    def _run_import(self, node: ast.Import) -> None:
        for alias in node.names:
            if alias.asname:
                self.scope[alias.asname] = Value(Named(alias.name), self.span_of(node))

    def _run_importfrom(self, node: ast.ImportFrom) -> None:
        for alias in node.names:
            self.scope[alias.asname or alias.name] = Value(Named(f"{node.module}.{alias.name}"), self.span_of(node))

    def _run_return(self, node: ast.Return) -> Flow:
        result = Value(None, self.span_of(node))
        if node.value:
            result = self.evaluate(node.value)
        self.results.append(result)
        return Flow.RETURN

    def _run_raise(self, node: ast.Raise) -> Flow:
        return Flow.RAISE

    def _run_break(self, node: ast.Break) -> Flow:
        return Flow.BREAK

    def _run_continue(self, node: ast.Continue) -> Flow:
        return Flow.CONTINUE

    def _run_if(self, node: ast.If) -> Flow:
        is_true = truth(self.evaluate(node.test))
        if is_true is None:
            return self._run_either([node.body, node.orelse])
        taken, skipped = node.body, node.orelse
        if not is_true:
            taken, skipped = skipped, taken
        flow = self.run(taken)
        self.run_ruled_out(skipped, node.test)
        return flow

    def _run_with(self, node: ast.With) -> Flow:
        for item in node.items:
            if item.optional_vars:
                self._assign(item.optional_vars, unknown(self.span_of(item.context_expr)))
        return self.run(node.body)

    def _run_try(self, node: ast.Try) -> Flow:
        flow = self._run_either([[*node.body, *node.orelse], *(handler.body for handler in node.handlers)])
        self.run(node.finalbody)
        return flow

    def _run_while(self, node: ast.While | ast.For) -> Flow:
        """The body runs any number of times."""
        outer = self.branch
        self._forget_assigned(node)
        self._run_either([node.body, []])
        self._forget_assigned(node)
        self.branch = outer
        return Flow.ON

    def _run_for(self, node: ast.For) -> Flow:
        items = operations.items_of(self.evaluate(node.iter))
        if not items or len(items) > limits.LOOP_ROUNDS:
            return self._run_while(node)
        outer = self.branch
        self.loop_depth += 1
        try:
            for item in items:
                if self._is_tired() or self.branch is not outer:  # or a round may have left the loop
                    self.branch = outer
                    return self._run_while(node)
                self._assign(node.target, item)
                flow = self.run(node.body)
                if flow is Flow.BREAK:
                    return Flow.ON
                if flow in (Flow.RETURN, Flow.RAISE):
                    return flow
        finally:
            self.loop_depth -= 1
        if self.branch is not outer:
            self.branch = outer
            self._forget_assigned(node)
        return self.run(node.orelse)


def _parameters(function: Function, arguments: Arguments, span: Span) -> dict[str, Value]:
    declared = function.node.args
    positional = [parameter.arg for parameter in (*declared.posonlyargs, *declared.args)]
    others = [parameter.arg for parameter in (*declared.kwonlyargs, declared.vararg, declared.kwarg) if parameter]
    values = dict.fromkeys([*positional, *others], unknown(span)) | function.defaults
    values |= {name: value for name, value in arguments.keywords.items() if name in values}
    return values | dict(zip(positional, arguments.positional, strict=False))
