"""Loops and comprehensions. One of unknown length is walked twice, to show how its values move."""

from __future__ import annotations

import functools
from collections.abc import Callable

import libcst as cst

from gpulint.python.values import access, operators
from gpulint.python.values.branches import choose
from gpulint.python.values.machine import Machine
from gpulint.python.values.model import Content, Frame, unknown
from gpulint.python.values.trees import descendants
from gpulint.shell.commands import Context, Loop
from gpulint.text.placed import Value
from gpulint.text.source import Span

_MOST_ROUNDS = 64  # of all nested loops together

Round = Callable[[], bool]


def run_for(node: cst.For, machine: Machine) -> bool:
    collection = machine.evaluate(node.iter)

    def run_round(item: Value) -> bool:
        machine.assign(node.target, item)
        return _run_body(node, machine)

    def run_all() -> bool:
        span = machine.span(node.target)
        return _go_through(collection, run_round, span, _may_stop(node), machine) and _run_else(node, machine)

    return bool(machine.run_to_landing("break", run_all).outcomes)


def run_while(node: cst.While, machine: Machine) -> bool:
    def run_round() -> bool:
        condition = machine.evaluate(node.test)
        if operators.truth(condition, machine) is False:
            return machine.leave("break")
        return _run_body(node, machine)

    def run_all() -> bool:
        loop = Loop(rounds=None, may_stop=True)
        landing = machine.landings["break"]
        for _ in range(_rounds_left(machine)):
            is_decided = operators.truth(machine.evaluate(node.test), machine) is not None
            if not is_decided or landing.outcomes or isinstance(node.test, cst.Name):
                break
            with machine.within(_inside(loop, machine)):
                if not run_round():
                    return False
        _sample([run_round, run_round], loop, machine)
        return _run_else(node, machine)

    return bool(machine.run_to_landing("break", run_all).outcomes)


def _run_body(node: cst.For | cst.While, machine: Machine) -> bool:
    return bool(machine.run_to_landing("continue", lambda: machine.run(node.body)).outcomes)


def _run_else(node: cst.For | cst.While, machine: Machine) -> bool:
    return node.orelse is None or machine.run(node.orelse.body)


def _may_stop(node: cst.For) -> bool:
    return any(type(part) in (cst.Break, cst.Return) for part in descendants(node.body))


def _inside(loop: Loop, machine: Machine) -> Context:
    return machine.context._replace(loops=(*machine.context.loops, loop))


def _rounds_left(machine: Machine) -> int:
    left = _MOST_ROUNDS
    for loop in machine.context.loops:
        left //= loop.rounds or 8
    return left


def _go_through(
    collection: Value, run_round: Callable[[Value], bool], span: Span, may_stop: bool, machine: Machine
) -> bool:
    items = access.known_items(collection, machine)
    if items is not None and len(items) <= max(_rounds_left(machine), 2):
        loop = Loop(rounds=len(items), may_stop=may_stop)
        with machine.within(_inside(loop, machine)):
            return all(run_round(item.resting_on(collection)) for item in items)
    content = machine.content(collection, "list") or Content()
    samples = list(content.items[:2])
    for place in (collection.span, span)[len(samples) :]:
        samples.append(access.some_item(collection, place))
    _sample([functools.partial(run_round, item) for item in samples], Loop(rounds=None, may_stop=may_stop), machine)
    return True


def _sample(rounds: list[Round], loop: Loop, machine: Machine) -> None:
    """A first round, and a second that there may never be. Afterwards, whatever they change is unknown."""
    first, second = rounds
    inside = _inside(loop, machine)
    with machine.within(inside), machine.memory.layer() as changes:
        if first() and _rounds_left(machine):
            with machine.within(inside._replace(is_speculative=True)):
                second()
    machine.memory.forget(changes)


def comprehension(node: cst.ListComp | cst.SetComp | cst.GeneratorExp | cst.DictComp, machine: Machine) -> Value:
    span, clause = machine.span(node), node.for_in
    collection = machine.evaluate(clause.iter)
    frame = Frame(parent=machine.frame, outer_names={})
    results: list[Value] = []
    verdicts: list[bool | None] = []

    def run_round(item: Value) -> bool:
        machine.assign(clause.target, item)
        conditions = [machine.evaluate(condition.test) for condition in clause.ifs]
        undecided = [condition for condition in conditions if operators.truth(condition, machine) is not True]
        verdicts.extend(operators.truth(condition, machine) for condition in undecided)
        if undecided:
            return choose(undecided[0], add_result, lambda: True, machine)
        return add_result()

    def add_result() -> bool:
        element = node.value if isinstance(node, cst.DictComp) else node.elt
        results.append(machine.evaluate(element))
        return True

    if clause.inner_for_in:
        return unknown(span)
    outer, machine.frame = machine.frame, frame
    try:
        _go_through(collection, run_round, machine.span(clause.target), False, machine)
    finally:
        machine.frame = outer
    if isinstance(node, cst.DictComp):
        return unknown(span)
    items = access.known_items(collection, machine)
    is_complete = items is not None and len(results) + len(verdicts) == len(items) and None not in verdicts
    if is_complete and type(node) is not cst.SetComp:
        return machine.new_list(results, span)
    if items is not None:
        return unknown(span, *results)
    return Value(_selection_of(results), span)


def _selection_of(samples: list[Value]) -> access.Selection:
    """The two samples stand for all the results."""

    def next_sample(place: Span) -> Value:
        if samples:
            return samples.pop(0)
        return unknown(place)

    return access.Selection(next_sample)
