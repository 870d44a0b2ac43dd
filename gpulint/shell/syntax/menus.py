"""Branches that choose by the value of one word: a `case`, or an `if` that only compares that word."""

from __future__ import annotations

from gpulint.base.tuples import NamedTuple
from gpulint.shell.syntax import nodes
from gpulint.shell.syntax.nodes import Block, Node, Word


class Choice(NamedTuple):
    pattern: str  # the first, if it has several
    body: Block


class Menu(NamedTuple):
    subject: Word
    choices: list[Choice]


class _Comparison(NamedTuple):
    subject: Word
    value: str


def as_menu(node: Node, text: str) -> Menu | None:
    """`text` is what the node was parsed from. Expanding a menu's subject runs nothing."""
    menu = None
    if isinstance(node, nodes.Case):
        menu = _of_case(node)
    elif isinstance(node, nodes.If):
        menu = _of_if(node, text)
    if menu is None or not all(isinstance(part, (nodes.Literal, nodes.Parameter)) for part in menu.subject.parts):
        return None
    return menu


def _of_case(node: nodes.Case) -> Menu | None:
    choices = []
    for clause in node.clauses:
        pattern = clause.patterns[0].literal
        if clause.falls_through or pattern is None:
            return None
        choices.append(Choice(pattern, clause.body))
    return Menu(node.word, choices)


def _of_if(node: nodes.If, text: str) -> Menu | None:
    subjects = {}
    choices = []
    for condition, body in node.clauses:
        comparison = _comparison(condition)
        if comparison is None:
            return None
        subject = comparison.subject
        subjects[text[subject.start : subject.end].strip('"')] = subject
        choices.append(Choice(comparison.value, body))
    if len(subjects) != 1:
        return None
    if node.otherwise:
        choices.append(Choice("*", node.otherwise))
    return Menu(subjects.popitem()[1], choices)


def _comparison(condition: Node) -> _Comparison | None:
    match condition:
        case Block([nodes.Test("=" | "==", (Word() as left, Word(literal=str() as value)))]):
            return _Comparison(left, value)
        case Block([nodes.Simple(name="[" | "test", words=[_, *operands])]):
            return _compared_operands(operands)
    return None


def _compared_operands(operands: list[Word | nodes.Assignment]) -> _Comparison | None:
    match operands:
        case [Word() as left, Word(plain="=" | "=="), Word(literal=str() as value), *rest] if len(rest) <= 1:
            return _Comparison(left, value)
    return None
