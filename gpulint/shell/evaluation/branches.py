"""`if`, `case`, `&&` and `||`. Where a condition is unknown, every way is taken and the results are merged."""

from __future__ import annotations

from collections import deque
from functools import partial

from gpulint.base.tuples import NamedTuple
from gpulint.shell.commands import Arm
from gpulint.shell.evaluation import patterns
from gpulint.shell.evaluation.conditions import any_of
from gpulint.shell.evaluation.state import WAYS_OUT, Shell, Status
from gpulint.shell.syntax import default_idioms, menus, nodes
from gpulint.shell.syntax.nodes import Block, Link, Node
from gpulint.shell.variables import Changes

_NOTHING = Block([])
_EXPECTED_TO_SUCCEED = frozenset(("cd", "mkdir", "source", ".", "module", "export"))
_LONGEST_CHAIN = 7  # each link of a chain is one more level of branching


class _Failure(NamedTuple):
    """The way that is taken only if these commands failed."""

    way: int
    commands: range


def _fork(shell: Shell, node: Node, ways: list[Node], failure: _Failure | None = None) -> None:
    """Take each of the node's exclusive ways."""
    context = shell.context
    identity = object()
    mark = shell.variables.mark()
    arrivals: list[Changes] = []
    ways_out = []
    for number, way in enumerate(ways):
        arm = Arm(fork=identity)
        if failure and failure.way == number:
            arm.after_failure_of = failure.commands
        shell.context = context._replace(arms=(*context.arms, arm))
        if way is not _NOTHING:
            shell.run(way)
        changes = shell.variables.undo(mark)
        if shell.leaving:
            ways_out.append(shell.leaving)
            shell.leave_later(arm, changes)
        else:
            arrivals.append(changes)
    shell.context = context
    shell.variables.merge(arrivals)
    if any(arrivals) and not shell.has_choices:
        shell.has_choices = _may_offer_choice(shell, node)
    if not arrivals:
        shell.leaving = min(ways_out, key=WAYS_OUT.index)


def _may_offer_choice(shell: Shell, node: Node) -> bool:
    """Whether it is a menu, gives a default, or stands in a loop that may read the script's options."""
    if any(loop.rounds is None for loop in shell.context.loops):
        return True
    return bool(menus.as_menu(node, shell.origin.text) or default_idioms.assignment_if_empty(node))


def _take_one_of(shell: Shell, node: Node, ways: list[Node], failure: _Failure | None = None) -> Status:
    if len(ways) == 1:
        return shell.run(ways[0])
    _fork(shell, node, ways, failure)
    return None


def run_if(shell: Shell, node: nodes.If) -> Status:
    ways: list[Node] = []
    failure = None
    for number, (condition, body) in enumerate(node.clauses):
        start = len(shell.commands)
        status = shell.run(condition)
        if status is False:
            shell.skip(body)
            continue
        ways.append(body)
        if status is True:
            shell.skip(nodes.If(node.clauses[number + 1 :], node.otherwise))
            return _take_one_of(shell, node, ways, failure)
        if number == 0:
            failing_way = 0 if _is_negated(condition) else 1
            failure = _Failure(failing_way, range(start, len(shell.commands)))
    ways.append(node.otherwise or _NOTHING)
    return _take_one_of(shell, node, ways, failure)


def _is_negated(condition: Node) -> bool:
    if not isinstance(condition, Block) or len(condition.commands) != 1:
        return False
    return isinstance(condition.commands[0], nodes.Not)


def run_case(shell: Shell, node: nodes.Case) -> Status:
    ways: list[Node] = []
    shell.matches(node.word, partial(_add_case_ways, shell, node, ways))
    return _take_one_of(shell, node, ways)


def _add_case_ways(shell: Shell, node: nodes.Case, ways: list[Node], subject: str) -> Status:
    """True if just one way is left, and None if that is open."""
    falls_through = any(clause.falls_through for clause in node.clauses)
    is_settled = False
    for clause in node.clauses:
        status = _matches_any(shell, subject, clause.patterns)
        if falls_through:
            ways.append(clause.body)
        elif is_settled or status is False:
            shell.skip(clause.body)
        else:
            ways.append(clause.body)
            is_settled = status is True
    if not is_settled:
        ways.append(_NOTHING)
    return len(ways) == 1 or None


def _matches_any(shell: Shell, subject: str, words: list[nodes.Word]) -> Status:
    return any_of([patterns.matches(subject, patterns.pattern_text(shell, word.parts)) for word in words])


def run_chain(shell: Shell, node: nodes.Chain) -> Status:
    start = len(shell.commands)
    status = shell.run(node.first)
    links = deque(node.rest)
    while links:
        operator, command = links.popleft()
        is_short_circuited = status is (operator == "||")
        if shell.leaving or is_short_circuited:
            shell.skip(command)
        elif status is not None:
            status = shell.run(command)
        elif operator == "||":
            _run_on_failure(shell, node, command, start)
        else:
            _run_as_if(shell, node, command, links, start)
    return status


def _run_as_if(shell: Shell, chain: nodes.Chain, command: Node, links: deque[Link], start: int) -> None:
    """`a && b && c || d` is read as `if a; then b; c; else d; fi`. This takes the links that it uses."""
    steps = [command]
    while links and links[0].operator == "&&":
        steps.append(links.popleft().command)
    otherwise: Node = _NOTHING
    if links:
        otherwise = links.popleft().command
    if not _is_expected_to_succeed(chain.first):
        _fork(shell, chain, [_one_after_another(steps), otherwise])
        return
    shell.run(_one_after_another(steps))
    if otherwise is not _NOTHING and not shell.leaving:
        _run_on_failure(shell, chain, otherwise, start)


def _run_on_failure(shell: Shell, chain: nodes.Chain, command: Node, start: int) -> None:
    _fork(shell, chain, [_NOTHING, command], _Failure(1, range(start, len(shell.commands))))


def _one_after_another(steps: list[Node]) -> Node:
    if len(steps) > _LONGEST_CHAIN:
        return Block(steps)
    return nodes.Chain(steps[0], [Link("&&", step) for step in steps[1:]])


def _is_expected_to_succeed(node: Node) -> bool:
    """It does work rather than ask a question: `cd src && N=4 && run`."""
    return isinstance(node, nodes.Simple) and node.name in _EXPECTED_TO_SUCCEED
