"""Follows a file: its top level as a script, then each function that nothing ran, with unknown arguments."""

from __future__ import annotations

import contextlib
import io
import re
import tokenize
from collections import Counter
from typing import Any

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from gpulint.python import parsing
from gpulint.python.values import access, calls, expressions, statements
from gpulint.python.values.machine import Machine, NeverReturnsError, Observer
from gpulint.python.values.model import Class, Function, Invocation, unknown
from gpulint.python.values.trees import descendants
from gpulint.text.placed import Value
from gpulint.text.source import Origin, Span


def follow(code: Origin, observer: Observer) -> bool:
    """False if the code does not parse. Raises LimitError if it is too much to follow."""
    module = parsing.parse(code.text)
    if module is None:
        return False
    walker = Walker(code, module, observer)
    walker.write("__name__", Value("__main__", Span(code, 0, 0)))
    observer.begin()
    with contextlib.suppress(NeverReturnsError):
        walker.run(module)
    _EntryPoints(walker, module).run()
    return True


def comments(code: Origin) -> list[Span]:
    """Those that may be instructions to gpulint."""
    if "gpulint" not in code.text:
        return []
    starts = _line_starts(code.text)
    found = []
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(code.text).readline):
            if token.type == tokenize.COMMENT:
                start = starts[token.start[0] - 1] + token.start[1]
                found.append(Span(code, start, start + len(token.string)))
    return found


def _line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text)), len(text)]


class Walker(Machine):
    def __init__(self, code: Origin, module: cst.Module, observer: Observer) -> None:
        super().__init__(observer)
        self._code = code
        self._positions = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
        self._line_starts = _line_starts(code.text)

    def span(self, node: Any) -> Span:
        position = self._positions[node]
        start = self._line_starts[position.start.line - 1] + position.start.column
        return Span(self._code, start, self._line_starts[position.end.line - 1] + position.end.column)

    def evaluate(self, node: Any) -> Value:
        return expressions.evaluate(node, self)

    def run(self, node: Any) -> bool:
        return statements.run(node, self)

    def assign(self, target: Any, value: Value) -> None:
        statements.assign(target, value, self)


class _EntryPoints:
    """The functions that other code may call. Each is another way to run the file."""

    def __init__(self, machine: Machine, module: cst.Module) -> None:
        self._machine = machine
        self._functions = [node for node in descendants(module) if type(node) is cst.FunctionDef][::-1]
        self._mentions = {node: _names_in(node.body) for node in self._functions}
        self._instances: dict[Class, Value] = {}

    def run(self) -> None:
        wanted = self._of_interest()
        self._forget_globals()
        callers = Counter(name for names in self._mentions.values() for name in names)
        # Those that nothing mentions go first, since they show what the others are given.
        for node in sorted(wanted, key=lambda node: callers[node.name.value] > 0):
            if node not in self._machine.followed:
                self._enter(self._machine.defined.get(node) or Function(node=node, frame=self._machine.module))

    def _of_interest(self) -> list[cst.FunctionDef]:
        is_of_interest = self._machine.observer.is_of_interest
        wanted = []
        for node in self._functions:
            is_worth_it = self._machine.observer.is_worth_entering(self._machine.span(node).text)
            if is_worth_it or any(map(is_of_interest, self._mentions[node])):
                wanted.append(node)
        for found in wanted:
            wanted += [
                node for node in self._functions if found.name.value in self._mentions[node] and node not in wanted
            ]
        return [node for node in self._functions if node in wanted]

    def _forget_globals(self) -> None:
        """Any function may have run before."""
        for function in self._functions:
            declarations = [node for node in descendants(function.body) if type(node) is cst.Global]
            for declaration in declarations:
                for item in declaration.names:
                    self._machine.write(item.name.value, unknown(self._machine.span(item.name)))

    def _enter(self, function: Function) -> None:
        machine = self._machine
        if function.member_of and "staticmethod" not in access.decorators_of(function.node):
            receiver = self._instance_of(function.member_of)
            function = Function(node=function.node, frame=function.frame, receiver=receiver)
        if function.node in machine.followed:  # it was the initialiser
            return
        self._begin()
        with machine.memory.layer(), contextlib.suppress(NeverReturnsError):
            result = calls.call_function(function, self._call_from_outside(function.node.name), machine)
            if result:
                machine.observer.give_back(result)

    def _begin(self) -> None:
        self._machine.doubted = frozenset()
        self._machine.observer.begin()

    def _instance_of(self, kind: Class) -> Value:
        """As its initialiser leaves it, less whatever another method may set."""
        machine = self._machine
        if kind not in self._instances:
            self._begin()
            call = self._call_from_outside(kind.node.name)
            instance = unknown(call.span)
            with contextlib.suppress(NeverReturnsError):
                instance = calls.instantiate(kind, call, machine)
            for name in _attributes_set_later(kind):
                access.store(instance, Value(name, call.span), unknown(call.span), machine)
            self._instances[kind] = instance
        return self._instances[kind]

    def _call_from_outside(self, name: cst.Name) -> Invocation:
        span = self._machine.span(name)
        return Invocation(
            callee=unknown(span),
            name=name.value,
            arguments=[],
            keywords={},
            has_more_arguments=True,
            has_more_keywords=True,
            span=span,
            name_span=span,
        )


def _names_in(body: cst.CSTNode) -> set[str]:
    names = set()
    for node in descendants(body):
        if type(node) is cst.Name:
            names.add(node.value)
        elif type(node) is cst.Attribute:
            names.add(node.attr.value)
    return names


def _attributes_set_later(kind: Class) -> list[str]:
    names = []
    for name, member in kind.members.items():
        if name == "__init__" or not isinstance(member.data, Function):
            continue
        for node in descendants(member.data.node.body):
            if type(node) in (cst.AssignTarget, cst.AugAssign, cst.AnnAssign) and type(node.target) is cst.Attribute:
                names.append(node.target.attr.value)
    return names
