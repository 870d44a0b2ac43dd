"""Conditions, `try` and `match`."""

from __future__ import annotations

import functools
from collections.abc import Callable

import libcst as cst

from gpulint.python.values import operators
from gpulint.python.values.machine import Machine
from gpulint.python.values.memory import Changes
from gpulint.python.values.model import unknown
from gpulint.python.values.trees import descendants
from gpulint.shell.commands import Arm
from gpulint.text.placed import Value

Way = Callable[[], bool]


def choose(condition: Value, if_true: Way, if_false: Way, machine: Machine) -> bool:
    is_true = operators.truth(condition, machine)
    if is_true is None:
        machine.note_undecided(condition)
        return machine.fork([if_true, if_false])
    taken, other = if_true, if_false
    if not is_true:
        taken, other = if_false, if_true
    if not condition.defaults:
        return taken()
    return _by_default(taken, other, condition.defaults, machine)


def _by_default(taken: Way, other: Way, defaults: tuple[str, ...], machine: Machine) -> bool:
    """The other way is walked too, but nothing is known there of the values that these defaults gave."""
    fork = object()
    changes = machine.try_way(taken, Arm(fork=fork))
    trusting = machine.doubted
    machine.doubted = trusting.union(defaults)
    other_changes = machine.try_way(other, Arm(fork=fork))
    if changes is None:
        return machine.join([other_changes])  # the doubt stays, since only other values get this far
    machine.doubted = trusting
    return machine.join([changes])


def run_if(node: cst.If, machine: Machine) -> bool:
    def otherwise() -> bool:
        if node.orelse is None:
            return True
        if isinstance(node.orelse, cst.Else):
            return machine.run(node.orelse.body)
        return machine.run(node.orelse)

    return choose(machine.evaluate(node.test), lambda: machine.run(node.body), otherwise, machine)


def run_match(node: cst.Match, machine: Machine) -> bool:
    machine.note_undecided(unknown(machine.span(node.subject), machine.evaluate(node.subject)))

    def run_case(case: cst.MatchCase) -> bool:
        for pattern in descendants(case.pattern):
            if isinstance(pattern, (cst.MatchAs, cst.MatchStar)) and pattern.name:
                machine.write(pattern.name.value, unknown(machine.span(pattern.name)))
        return machine.run(case.body)

    return machine.fork([*(functools.partial(run_case, case) for case in node.cases), lambda: True])


def run_try(node: cst.Try | cst.TryStar, machine: Machine) -> bool:
    fork = object()
    first_number = machine.number
    tried: Changes = {}

    def attempt() -> bool:
        depth = machine.memory.depth - 1
        caught, machine.caught = machine.caught, (*machine.caught, *_named_exceptions(node))
        try:
            leads_on = machine.run(node.body)
        finally:
            machine.caught = caught
            tried.update(machine.memory.changes_since(depth))
        return leads_on and (node.orelse is None or machine.run(node.orelse.body))

    def recover(handler: cst.ExceptHandler | cst.ExceptStarHandler) -> bool:
        machine.memory.merge([{}, tried])  # the attempt may have failed anywhere
        if handler.name:
            machine.assign(handler.name.name, unknown(machine.span(handler.name.name)))
        return machine.run(handler.body)

    # An attempt is a branch only if its success ends something, as in a loop that retries.
    success = None
    if _ends_by_leaving(node.orelse or node):
        success = Arm(fork=fork)
    outcomes = [machine.try_way(attempt, success)]
    failed = range(first_number, machine.number)
    for handler in node.handlers:
        outcomes.append(machine.try_way(functools.partial(recover, handler), Arm(fork=fork, after_failure_of=failed)))
    leads_on = machine.join(outcomes)
    if node.finalbody is None:
        return leads_on
    return machine.run(node.finalbody.body) and leads_on


def _named_exceptions(node: cst.Try | cst.TryStar) -> list[str]:
    parts = descendants([handler.type for handler in node.handlers])
    return [part.value for part in parts if type(part) is cst.Name]


def _ends_by_leaving(clause: cst.Try | cst.TryStar | cst.Else) -> bool:
    last: cst.CSTNode = clause.body.body[-1]
    if isinstance(last, cst.SimpleStatementLine):
        last = last.body[-1]
    return isinstance(last, (cst.Break, cst.Return))
