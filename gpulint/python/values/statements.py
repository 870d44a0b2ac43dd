"""What each kind of statement does. Each gives True if what follows it is reached."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import libcst as cst

from gpulint.python.names import imported_module
from gpulint.python.values import access, branches, calls, expressions, loops, operators
from gpulint.python.values.machine import Machine
from gpulint.python.values.model import Box, Class, Dotted, Foreign, Frame, Function, unknown
from gpulint.text.placed import Value


def run(node: Any, machine: Machine) -> bool:
    handler = _HANDLERS.get(type(node))
    return handler is None or handler(node, machine)


def assign(target: Any, value: Value, machine: Machine) -> None:
    if isinstance(target, cst.Name):
        machine.write(target.value, value)
    elif isinstance(target, cst.Attribute):
        name = Value(target.attr.value, machine.span(target.attr))
        access.store(machine.evaluate(target.value), name, value, machine)
    elif isinstance(target, cst.Subscript):
        owner = machine.evaluate(target.value)
        access.store(owner, expressions.key_in(target, machine) or unknown(value.span), value, machine)
    elif isinstance(target, (cst.Tuple, cst.List)):
        _unpack(target, value, machine)


def _unpack(targets: cst.Tuple | cst.List, value: Value, machine: Machine) -> None:
    items = access.known_items(value, machine)
    is_starred = any(isinstance(element, cst.StarredElement) for element in targets.elements)
    if items is None or is_starred or len(items) != len(targets.elements):
        items = [unknown(machine.span(element.value)) for element in targets.elements]
    for element, item in zip(targets.elements, items, strict=True):
        assign(element.value, item, machine)


def _block(node: Any, machine: Machine) -> bool:
    return all(run(statement, machine) for statement in node.body)


def _expression(node: cst.Expr, machine: Machine) -> bool:
    if isinstance(node.value, cst.Call):
        calls.evaluate_call(node.value, machine, is_discarded=True)
    else:
        machine.evaluate(node.value)
    return True


def _assignment(node: cst.Assign, machine: Machine) -> bool:
    value = machine.evaluate(node.value)
    for target in node.targets:
        assign(target.target, value, machine)
    return True


def _annotated_assignment(node: cst.AnnAssign, machine: Machine) -> bool:
    if node.value:
        assign(node.target, machine.evaluate(node.value), machine)
    return True


def _augmented_assignment(node: cst.AugAssign, machine: Machine) -> bool:
    before, given = machine.evaluate(node.target), machine.evaluate(node.value)
    name = expressions.operator_of(node.operator, machine).removesuffix("=")
    content = machine.content(before, "list")
    if content and name == "+":  # a list grows in place
        machine.memory.put(before.data, operators.extended(content, machine.content(given, "list")))
        return True
    assign(node.target, operators.calculate(name, before, given, machine.span(node), machine), machine)
    return True


def _return(node: cst.Return, machine: Machine) -> bool:
    if node.value is None:
        return machine.leave("return", Value(None, machine.span(node)))
    return machine.leave("return", machine.evaluate(node.value))


def _assert(node: cst.Assert, machine: Machine) -> bool:
    return branches.choose(machine.evaluate(node.test), lambda: True, lambda: machine.leave("raise"), machine)


def _delete(node: cst.Del, machine: Machine) -> bool:
    if isinstance(node.target, (cst.Attribute, cst.Subscript)):
        machine.release(machine.evaluate(node.target.value))
    return True


def _with(node: cst.With, machine: Machine) -> bool:
    for item in node.items:
        manager = machine.evaluate(item.item)
        if item.asname is None:
            continue
        if isinstance(manager.data, (Box, Foreign)):  # most managers give themselves
            assign(item.asname.name, manager, machine)
        else:
            assign(item.asname.name, unknown(manager.span), machine)
    return run(node.body, machine)


def _import(node: cst.Import, machine: Machine) -> bool:
    for alias in node.names:
        name = alias.evaluated_name
        if alias.asname is None:  # `import a.b` binds `a`
            name = name.partition(".")[0]
        machine.write(alias.evaluated_alias or name, Value(Dotted(name), machine.span(alias.name)))
    return True


def _import_from(node: cst.ImportFrom, machine: Machine) -> bool:
    if isinstance(node.names, cst.ImportStar):
        return True
    module = imported_module(node)
    for alias in node.names:
        imported = Value(Dotted(f"{module}.{alias.evaluated_name}"), machine.span(alias.name))
        machine.write(alias.evaluated_alias or alias.evaluated_name, imported)
    return True


def _outer_names(node: cst.Global | cst.Nonlocal, machine: Machine) -> bool:
    home = machine.module
    if isinstance(node, cst.Nonlocal) and machine.frame.parent:
        home = machine.frame.parent
    machine.frame.outer_names.update({item.name.value: home for item in node.names})
    return True


def _function(node: cst.FunctionDef, machine: Machine) -> bool:
    function = Function(node=node, frame=machine.frame)
    machine.defined.setdefault(node, function)
    machine.write(node.name.value, Value(function, machine.span(node.name)))
    return True


def _class(node: cst.ClassDef, machine: Machine) -> bool:
    kind = Class(node=node, members={}, fields=[])
    for base in reversed(node.bases):
        inherited = machine.evaluate(base.value).data
        if isinstance(inherited, Class):
            kind.members |= inherited.members
            kind.fields += inherited.fields
    outer, machine.frame = machine.frame, Frame(parent=machine.frame, outer_names={})
    try:
        for statement in node.body.body:
            _add_member(kind, statement, outer, machine)
    finally:
        machine.frame = outer
    machine.write(node.name.value, Value(kind, machine.span(node.name)))
    return True


def _add_member(kind: Class, statement: Any, outer: Frame, machine: Machine) -> None:
    if isinstance(statement, cst.FunctionDef):
        method = Function(node=statement, frame=outer, member_of=kind)
        machine.defined.setdefault(statement, method)
        kind.members[statement.name.value] = Value(method, machine.span(statement.name))
        return
    run(statement, machine)
    if not isinstance(statement, cst.SimpleStatementLine):
        return
    first = statement.body[0]
    if isinstance(first, cst.Assign) and isinstance(first.targets[0].target, cst.Name):
        kind.members[first.targets[0].target.value] = machine.evaluate(first.targets[0].target)
    elif isinstance(first, cst.AnnAssign) and isinstance(first.target, cst.Name):
        kind.fields.append(first.target.value)
        if first.value:
            kind.members[first.target.value] = machine.evaluate(first.target)


_HANDLERS: dict[type, Callable[[Any, Machine], bool]] = {
    cst.AnnAssign: _annotated_assignment,
    cst.Assert: _assert,
    cst.Assign: _assignment,
    cst.AugAssign: _augmented_assignment,
    cst.Break: lambda node, machine: machine.leave("break"),
    cst.ClassDef: _class,
    cst.Continue: lambda node, machine: machine.leave("continue"),
    cst.Del: _delete,
    cst.Expr: _expression,
    cst.For: loops.run_for,
    cst.FunctionDef: _function,
    cst.Global: _outer_names,
    cst.If: branches.run_if,
    cst.Import: _import,
    cst.ImportFrom: _import_from,
    cst.IndentedBlock: _block,
    cst.Match: branches.run_match,
    cst.Module: _block,
    cst.Nonlocal: _outer_names,
    cst.Raise: lambda node, machine: machine.leave("raise"),
    cst.Return: _return,
    cst.SimpleStatementLine: _block,
    cst.SimpleStatementSuite: _block,
    cst.Try: branches.run_try,
    cst.TryStar: branches.run_try,
    cst.While: loops.run_while,
    cst.With: _with,
}
