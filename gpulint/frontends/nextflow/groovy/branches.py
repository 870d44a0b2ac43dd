"""Which statements of a config or of a process's directives may take effect."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from gpulint.base.tuples import NamedTuple
from gpulint.frontends.nextflow.groovy import nodes
from gpulint.frontends.nextflow.groovy.evaluator import Evaluator
from gpulint.frontends.nextflow.groovy.nodes import Statement
from gpulint.frontends.nextflow.groovy.statements import statements_of
from gpulint.frontends.nextflow.groovy.values import Scope, truth


class Reached(NamedTuple):
    statement: Statement
    is_certain: bool


def reached(
    statements: Sequence[Statement], evaluator: Evaluator, scope: Scope, *, is_certain: bool = True
) -> Iterator[Reached]:
    """The statements that may take effect, with each `if` and `try` opened up."""
    for statement in statements:
        node = statement.node
        if isinstance(node, nodes.Try):
            yield from reached(statements_of(node.body), evaluator, scope, is_certain=is_certain)
        elif isinstance(node, nodes.If):
            holds = truth(evaluator.value(node.condition, scope).data)
            is_branch_certain = is_certain and holds is not None
            if holds is not False:
                yield from reached(statements_of(node.if_true), evaluator, scope, is_certain=is_branch_certain)
            if holds is not True and node.if_false:
                yield from reached(statements_of(node.if_false), evaluator, scope, is_certain=is_branch_certain)
        else:
            yield Reached(statement, is_certain)
