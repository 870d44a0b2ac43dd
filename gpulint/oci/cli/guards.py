"""Tests in a script that may keep a shape away from a launch, though the evaluator cannot decide them."""

from __future__ import annotations

import functools
import re

from gpulint.base.tuples import NamedTuple
from gpulint.shell.commands import Command
from gpulint.shell.syntax import nodes
from gpulint.shell.syntax.grammar import parse
from gpulint.text.source import Span
from gpulint.text.symbolic import Text

_EQUALITIES = ("=", "==", "!=")


class _Comparison(NamedTuple):
    is_by_pattern: bool  # `=~` or grep, which are never decided
    names_shape: bool  # of a GB200 or GB300
    variables: frozenset[str]


def may_be_guarded(shape: Text, command: Command, *, is_default: bool) -> bool:
    """For a shape that comes from a variable. Every test of a default is undecided, since the variable may be set."""
    variables = set()
    for place in shape.place.places()[1:]:
        variables.update(re.findall(r"\$\{?(\w+)", place.text))
    for code in _code_around(command):
        for comparison in _comparisons(code):
            is_undecided = is_default or comparison.is_by_pattern
            if is_undecided and (comparison.names_shape or comparison.variables & variables):
                return True
    return False


def _code_around(command: Command) -> set[str]:
    """The code that holds the command, and that of whatever calls, sources or starts it."""
    codes = set()
    for member in (command, *command.parents()):
        span: Span | None = member.span
        while span:
            codes.add(span.origin.text)
            span = span.via
    return codes


@functools.lru_cache(maxsize=4)
def _comparisons(code: str) -> frozenset[_Comparison]:
    found = set()
    for node in nodes.walk(parse(code).body):
        if isinstance(node, nodes.Test) and node.operator in (*_EQUALITIES, "=~"):
            found.add(_comparison(node.operands, is_by_pattern=node.operator == "=~"))
        elif isinstance(node, nodes.Case):
            found.add(_comparison([node.word, [clause.patterns for clause in node.clauses]], is_by_pattern=False))
        elif isinstance(node, nodes.Simple) and node.name == "grep":
            found.add(_comparison([node.words, node.redirects], is_by_pattern=True))
        elif isinstance(node, nodes.Simple) and node.name in ("[", "test") and _has_equality(node):
            found.add(_comparison(node.words, is_by_pattern=False))
    return frozenset(found)


def _has_equality(test: nodes.Simple) -> bool:
    return any(isinstance(word, nodes.Word) and word.plain in _EQUALITIES for word in test.words)


def _comparison(words: object, *, is_by_pattern: bool) -> _Comparison:
    parts = list(nodes.walk(words))
    return _Comparison(
        is_by_pattern,
        names_shape=any(isinstance(part, nodes.Literal) and "GB" in part.text.upper() for part in parts),
        variables=frozenset(part.name for part in parts if isinstance(part, nodes.Parameter)),
    )
