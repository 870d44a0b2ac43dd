"""Works out what simple Groovy comes to. Nothing is run: what it cannot follow is unsettled."""

from __future__ import annotations

from collections.abc import Sequence

from gpulint.base import limits
from gpulint.base.tuples import NamedTuple
from gpulint.errors import LimitError
from gpulint.frontends.nextflow.groovy import methods, nodes, operators
from gpulint.frontends.nextflow.groovy.changes import changed_names
from gpulint.frontends.nextflow.groovy.lexer import Token, names_in, sequences
from gpulint.frontends.nextflow.groovy.nodes import Node, Statement
from gpulint.frontends.nextflow.groovy.statements import statements_of
from gpulint.frontends.nextflow.groovy.values import (
    UNSETTLED,
    Closure,
    Data,
    Scope,
    Unsettled,
    Value,
    as_text,
    either,
    known_string,
    number_from,
    truth,
)
from gpulint.text.assumptions import assumed, assumptions_of
from gpulint.text.source import Span
from gpulint.text.symbolic import Text

_CONSTANTS: dict[str, Data] = {"null": None, "true": True, "false": False}
_MOST_STEPS = 2_000_000


class Budget:
    """Bounds the work on one pipeline, so that functions that call each other cannot take long."""

    def __init__(self) -> None:
        self.steps = 0
        self.depth = 0

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > _MOST_STEPS:
            raise LimitError(f"more than the limit of {_MOST_STEPS} steps to work out its settings")


class Outcome(NamedTuple):
    value: Value
    has_returned: bool = False


class Evaluator:
    def __init__(self, bindings: dict[str, Data], budget: Budget) -> None:
        self.bindings = bindings  # what Nextflow supplies: params, task, projectDir
        self.budget = budget

    def value(self, node: Node, scope: Scope) -> Value:
        self.budget.spend()
        if self.budget.depth >= limits.NESTING:
            return Value(UNSETTLED, scope.span(node))
        self.budget.depth += 1
        value = self._value(node, scope, scope.span(node))
        self.budget.depth -= 1
        return value

    def resolve(self, value: Value) -> Value:
        """The result of a closure, or any other value as it is. A directive may name a closure, which is a second."""
        for _ in range(2):
            if isinstance(value.data, Closure):
                value = self.call(value.data, [])
        return value

    def call(self, closure: Closure, arguments: list[Value]) -> Value:
        scope = Scope(closure.scope.source, closure.scope)
        for name in closure.block.parameters:
            scope.variables[name] = Value(UNSETTLED, scope.span(closure.block))
        scope.variables.update(zip(closure.block.parameters or ["it"], arguments, strict=False))
        return self.value(nodes.Try(closure.block.start, closure.block.end, closure.block), scope)

    def run(self, statements: Sequence[Statement], scope: Scope, span: Span) -> Outcome:
        """The value of the last statement, or of a `return`."""
        outcome = Outcome(Value(None, span))
        for statement in statements:
            outcome = self._execute(statement, scope)
            if outcome.has_returned:
                break
        return outcome

    def forget(self, tokens: Sequence[Token], scope: Scope) -> None:
        """Unsettle every variable that these tokens may change."""
        for sequence in sequences(tokens):
            self.budget.spend(len(sequence))
            for name in changed_names(sequence):
                scope.assign(name.text, Value(UNSETTLED, Span(scope.source, name.start, name.end)))

    # Statements

    def _execute(self, statement: Statement, scope: Scope) -> Outcome:
        node = statement.node
        span = scope.span(node)
        match node:
            case nodes.Return():
                return Outcome(self.value(node.value, scope), has_returned=True)
            case nodes.Function():
                function = Value(Closure(node.body, scope), span)
                scope.variables[node.name] = scope.variables[_overload(node.name, node.body.parameters)] = function
                return Outcome(Value(None, span))
            case nodes.Assignment(target=nodes.Name(name=name)):
                value = self.value(node.value, scope)
                if node.is_declaration:
                    scope.variables[name] = value
                scope.assign(name, value)
                return Outcome(value)
            case nodes.Try():
                return self._nested(node.body, scope)
            case nodes.If():
                return self._if(node, statement.tokens, scope)
            case nodes.Opaque():
                return self._pass_over(statement.tokens, scope, span)
            case nodes.Binary(operator="<<", left=nodes.Name(name=name)):
                scope.assign(name, self.value(node, scope))
                return Outcome(self._name(name, scope, span))
        value = self.value(node, scope)
        if isinstance(node, nodes.Call | nodes.Assignment | nodes.Binary):
            self.forget(statement.tokens, scope)
        return Outcome(value)

    def _if(self, node: nodes.If, tokens: Sequence[Token], scope: Scope) -> Outcome:
        holds = truth(self.value(node.condition, scope).data)
        if holds is None:
            return self._pass_over(tokens, scope, scope.span(node))
        branch = node.if_true if holds else node.if_false
        if branch is None:
            return Outcome(Value(None, scope.span(node)))
        return self._nested(branch, scope)

    def _nested(self, block: nodes.Block, scope: Scope) -> Outcome:
        self.budget.depth += 1
        outcome = self.run(statements_of(block), scope, scope.span(block))
        self.budget.depth -= 1
        return outcome

    def _pass_over(self, tokens: Sequence[Token], scope: Scope, span: Span) -> Outcome:
        self.forget(tokens, scope)
        return Outcome(Value(UNSETTLED, span), has_returned="return" in names_in(tokens))

    # Expressions

    def _value(self, node: Node, scope: Scope, span: Span) -> Value:
        match node:
            case nodes.Name():
                return self._name(node.name, scope, span)
            case nodes.Property():
                return self._member(node, node.name, scope)
            case nodes.Index():
                return self._member(node, known_string(self.value(node.key, scope).data), scope)
            case nodes.Call():
                return self._call(node, scope, span)
            case nodes.Binary():
                return self._binary(node, scope, span)
            case nodes.Ternary():
                return self._ternary(node, scope, span)
            case nodes.Cast():
                operand = self.value(node.operand, scope)
                return Value(operators.cast(operand, node.type_name), operand.span)
            case nodes.Try():
                return self.run(statements_of(node.body), scope, span).value
        return Value(self._data(node, scope, span), span)

    def _data(self, node: Node, scope: Scope, span: Span) -> Data:
        """The kinds of expression whose value is placed at the expression itself."""
        match node:
            case nodes.Number():
                return number_from(node.digits)
            case nodes.String():
                return self._string(node, scope)
            case nodes.Block():
                return Closure(node, scope)
            case nodes.ListOf():
                return [self.value(item, scope) for item in node.items]
            case nodes.MapOf():
                return {key: self.value(item, scope) for key, item in node.entries.items()}
            case nodes.Unary(operator="!"):
                holds = truth(self.value(node.operand, scope).data)
                if holds is None:
                    return UNSETTLED
                return not holds
            case nodes.Unary(operator="-"):
                return operators.binary("-", Value(0, span), self.value(node.operand, scope), span)
        return UNSETTLED

    def _name(self, name: str, scope: Scope, span: Span) -> Value:
        if name in _CONSTANTS:
            return Value(_CONSTANTS[name], span)
        if name in self.bindings:
            return Value(self.bindings[name], span)
        owner = scope.owner(name)
        if owner is None:
            return Value(UNSETTLED, span)
        value = owner.variables[name]
        if isinstance(value.data, Unsettled):
            return Value(value.data, span)
        return value

    def _string(self, node: nodes.String, scope: Scope) -> Data:
        texts = []
        for part in node.parts:
            span = Span(scope.source, part.start, part.end)
            if isinstance(part, Token):
                texts.append(Text(part.text, span))
                continue
            value = self.run(statements_of(part), scope, span).value
            texts.append(as_text(value.used_at(span)))
        inside = Span(scope.source, node.start + len(node.quote), node.end - len(node.quote))
        text = operators.joined(texts, inside)
        if isinstance(text, Text):
            self.budget.spend(len(text.text) // 100)
        return text

    def _member(self, node: nodes.Property | nodes.Index, name: str | None, scope: Scope) -> Value:
        span = scope.span(node)
        if name is None:
            return Value(UNSETTLED, span)
        owner = self.value(node.owner, scope)
        value = methods.property_of(owner.data, name, span)
        if isinstance(owner.data, dict):
            return value.used_at(span)
        return value

    def _call(self, node: nodes.Call, scope: Scope, span: Span) -> Value:
        arguments = [self.value(argument, scope) for argument in node.arguments]
        static = methods.call_static(".".join(nodes.dotted_name(node.callee) or ()), arguments, span)
        if static is not None:
            return static
        if isinstance(node.callee, nodes.Property) and node.callee.name != "call":
            return methods.call_method(self.value(node.callee.owner, scope), node.callee.name, arguments, span)
        callee = node.callee
        if isinstance(node.callee, nodes.Property):
            callee = node.callee.owner
        if isinstance(callee, nodes.Name) and scope.owner(_overload(callee.name, arguments)):
            callee = nodes.Name(callee.start, callee.end, _overload(callee.name, arguments))
        function = self.value(callee, scope).data
        if not isinstance(function, Closure):
            return Value(UNSETTLED, span)
        result = self.call(function, arguments)
        if isinstance(result.data, Unsettled):
            return Value(result.data, span)
        return result

    def _binary(self, node: nodes.Binary, scope: Scope, span: Span) -> Value:
        left = self.value(node.left, scope)
        if node.operator == "?:":
            return self._elvis(left, node.right, scope, span)
        if node.operator not in ("&&", "||"):
            right = self.value(node.right, scope)
            result = operators.binary(node.operator, left, right, span)
            return Value(result, assumed(span, *assumptions_of(left.span), *assumptions_of(right.span)))
        deciding = node.operator == "||"
        first = truth(left.data)
        if first is deciding:
            return Value(deciding, span)
        second = truth(self.value(node.right, scope).data)
        if second is deciding:
            return Value(deciding, span)
        if first is None or second is None:
            return Value(UNSETTLED, span)
        return Value(not deciding, span)

    def _elvis(self, left: Value, right: Node, scope: Scope, span: Span) -> Value:
        holds = truth(left.data)
        if holds:
            return left
        fallback = self.value(right, scope)
        # `params.queue ?: 'short'` states a default. `params.options ?: ''` is where users add what the files lack.
        is_default = isinstance(left.data, Unsettled) and left.data.is_unset and truth(fallback.data)
        is_left_to_user = left.data is False and known_string(fallback.data) == ""
        if is_default or (holds is False and not is_left_to_user):
            return fallback
        return Value(either(fallback.data), span)

    def _ternary(self, node: nodes.Ternary, scope: Scope, span: Span) -> Value:
        condition = self.value(node.condition, scope)
        holds = truth(condition.data)
        if holds is None:
            return Value(either(self.value(node.if_true, scope).data, self.value(node.if_false, scope).data), span)
        chosen = self.value(node.if_true if holds else node.if_false, scope)
        return chosen.assuming(*assumptions_of(condition.span))


def _overload(name: str, parameters: Sequence[object]) -> str:
    """Functions of one name are told apart by their number of parameters."""
    return f"{name}/{len(parameters)}"
