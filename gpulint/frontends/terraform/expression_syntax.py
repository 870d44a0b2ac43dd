"""Builds expressions from tree-sitter's nodes.

tree-sitter-hcl groups `a ? 1 : b ? 2 : 3` to the left, and leaves `.x` and `[0]` beside their operand. So each
expression is flattened into operands and operators, and grouped again here.
"""

from __future__ import annotations

from bisect import bisect_left
from itertools import accumulate, pairwise

from tree_sitter import Node

from gpulint.frontends.terraform import nodes, templates
from gpulint.frontends.terraform.nodes import Expression, Step
from gpulint.text.source import Source, Span

_LEVELS = ("||", "&&", "== !=", "< > <= >=", "+ -", "* / %")
_GROUPINGS = ("expression", "operation", "binary_operation", "unary_operation", "conditional")
_WRAPPERS = ("literal_value", "collection_value", "template_expr", "for_expr", "template_directive")
_STEPS = ("get_attr", "index", "splat")
_DIRECTIVES = ("template_interpolation", "template_directive")


def children_of(node: Node) -> list[Node]:
    return [child for child in node.children if child.type != "comment"]


def _of_type(node: Node, *types: str) -> list[Node]:
    return [child for child in node.children if child.type in types]


def _flatten(node: Node) -> list[Node]:
    tokens = []
    pending = [node]
    while pending:
        part = pending.pop()
        if part.type in _GROUPINGS:
            pending += reversed(children_of(part))
        else:
            tokens.append(part)
    return tokens


def _between(first: Span, last: Span) -> Span:
    return first._replace(end=last.end)


def _next_is(tokens: list[Node], *types: str) -> bool:
    return bool(tokens) and tokens[-1].type in types


class ExpressionBuilder:
    """The methods that take `tokens` pop them from the end."""

    def __init__(self, source: Source, data: bytes) -> None:
        self.source = source
        self._byte_starts: list[int] = []  # of each character, unless all are ASCII
        if len(data) != len(source.text):
            lengths = (len(character.encode(errors="replace")) for character in source.text)
            self._byte_starts = list(accumulate(lengths, initial=0))

    def span(self, node: Node) -> Span:
        return Span(self.source, self._offset(node.start_byte), self._offset(node.end_byte))

    def build(self, node: Node) -> Expression:
        return self._conditional(_flatten(node)[::-1])

    def _offset(self, byte: int) -> int:
        if self._byte_starts:
            byte = bisect_left(self._byte_starts, byte)
        return min(byte, len(self.source.text))

    def _conditional(self, tokens: list[Node]) -> Expression:
        condition = self._binary(tokens, 0)
        if not _next_is(tokens, "?"):
            return condition
        tokens.pop()
        if_true = self._conditional(tokens)
        tokens.pop()
        if_false = self._conditional(tokens)
        span = _between(condition.span, if_false.span)
        return nodes.Conditional(span=span, condition=condition, if_true=if_true, if_false=if_false)

    def _binary(self, tokens: list[Node], level: int) -> Expression:
        if level == len(_LEVELS):
            return self._unary(tokens)
        left = self._binary(tokens, level + 1)
        while _next_is(tokens, *_LEVELS[level].split()):
            operator = tokens.pop().type
            right = self._binary(tokens, level + 1)
            left = nodes.Operation(span=_between(left.span, right.span), operator=operator, operands=[left, right])
        return left

    def _unary(self, tokens: list[Node]) -> Expression:
        first = tokens.pop()
        if first.type in ("!", "-"):
            operand = self._unary(tokens)
            span = _between(self.span(first), operand.span)
            return nodes.Operation(span=span, operator=first.type, operands=[operand])
        if first.type == "(":
            inner = self._conditional(tokens)
            start: Expression = nodes.Template(span=_between(self.span(first), self.span(tokens.pop())), parts=[inner])
        else:
            start = self._term(first)
        step_nodes = []
        while _next_is(tokens, *_STEPS):
            step_nodes.append(tokens.pop())
        if not step_nodes:
            return start
        span = _between(start.span, self.span(step_nodes[-1]))
        return nodes.Traversal(span=span, start=start, steps=self._steps(step_nodes))

    def _steps(self, step_nodes: list[Node]) -> list[Step]:
        steps = []
        for position, node in enumerate(step_nodes):
            if node.type != "splat":
                steps.append(Step(span=self.span(node), key=self._key(node), inner=[]))
                continue
            splat = node.children[0]
            following = [*_of_type(splat, *_STEPS), *step_nodes[position + 1 :]]
            reach = len(following) if splat.type == "full_splat" else self._reach_of_older_splat(splat)
            inner, rest = following[:reach], following[reach:]
            return [*steps, Step(span=self.span(node), inner=self._steps(inner)), *self._steps(rest)]
        return steps

    def _reach_of_older_splat(self, splat: Node) -> int:
        """`.*` applies to the steps up to the first index in brackets."""
        steps = _of_type(splat, *_STEPS)
        for position, step in enumerate(steps):
            if self.span(step).text.startswith("["):
                return position
        return len(steps)

    def _key(self, step: Node) -> Expression:
        if step.type == "get_attr":
            name = self.span(step.children[-1])
            return nodes.Literal(span=name, value=name.text)
        index = step.children[0]
        if index.type == "legacy_index":
            return nodes.Literal(span=self.span(index), value=int(self.span(index).text.lstrip(". \t\n")))
        return self.build(_of_type(index, "expression")[0])

    def _term(self, node: Node) -> Expression:
        while node.type in _WRAPPERS:
            node = children_of(node)[0]
        span = self.span(node)
        if node.type == "numeric_lit":
            return nodes.Literal(span=span, value=_number(span.text))
        if node.type in ("bool_lit", "null_lit"):
            return nodes.Literal(span=span, value={"true": True, "false": False}.get(span.text))
        if node.type == "variable_expr":
            return nodes.Name(span=span, name=span.text)
        if node.type == "tuple":
            return nodes.Tuple(span=span, items=self._expressions_in(node))
        if node.type == "object":
            return nodes.Object(span=span, entries=[self._entry(entry) for entry in _of_type(node, "object_elem")])
        if node.type == "function_call":
            return self._function_call(node)
        if node.type in ("for_tuple_expr", "for_object_expr"):
            return self._for(node)
        return self._string(node)

    def _expressions_in(self, node: Node) -> list[Expression]:
        return [self.build(child) for child in _of_type(node, "expression")]

    def _entry(self, node: Node) -> tuple[Expression, Expression]:
        key, value = self._expressions_in(node)
        if isinstance(key, nodes.Name):
            key = nodes.Literal(span=key.span, value=key.name)
        return key, value

    def _function_call(self, node: Node) -> Expression:
        call = nodes.FunctionCall(span=self.span(node), name=self.span(node.children[0]).text, arguments=[])
        for arguments in _of_type(node, "function_arguments"):
            call.arguments = self._expressions_in(arguments)
            call.spreads_last = bool(_of_type(arguments, "ellipsis"))
        return call

    def _for(self, node: Node) -> Expression:
        *keys, result = self._expressions_in(node)
        loop = self._loop(_of_type(node, "for_intro")[0], result, self.span(node))
        loop.result_key = keys[0] if keys else None
        loop.is_grouping = bool(_of_type(node, "ellipsis"))
        for condition in _of_type(node, "for_cond"):
            loop.condition = self._expressions_in(condition)[0]
        return loop

    def _loop(self, intro: Node, result: Expression, span: Span) -> nodes.For:
        *key_names, value_name = [self.span(name).text for name in _of_type(intro, "identifier")]
        return nodes.For(
            span=span,
            key_name=key_names[0] if key_names else None,
            value_name=value_name,
            collection=self._expressions_in(intro)[0],
            result=result,
        )

    def _string(self, node: Node) -> Expression:
        span = self.span(node)
        if node.type == "heredoc_template":
            inside, style = templates.heredoc_body(span)
        else:
            inside, style = span._replace(start=span.start + 1, end=span.end - 1), templates.QUOTED
        template = self._template(node, inside, style)
        if not template.parts:
            return nodes.Literal(span=span, value="")
        return template

    def _template(self, parent: Node, inside: Span, style: templates.Style) -> nodes.Template:
        """tree-sitter drops the white space round directives, so the text is whatever lies between them."""
        parts: list[Expression] = []
        start = inside.start
        for directive in _of_type(parent, *_DIRECTIVES):
            span = self.span(directive)
            if inside.start <= span.start < inside.end:
                parts += templates.literals(Span(self.source, start, span.start), style)
                parts.append(self._directive(directive, style))
                start = span.end
        parts += templates.literals(Span(self.source, start, inside.end), style)
        return nodes.Template(span=inside, parts=parts)

    def _directive(self, node: Node, style: templates.Style) -> Expression:
        span = self.span(node)
        nothing = nodes.Literal(span=span, value="")
        if node.type == "template_interpolation":
            return next(iter(self._expressions_in(node)), nothing)
        node = node.children[0]
        marks = [child for child in node.children if child.type.endswith(("_intro", "_start", "_end"))]
        sections: list[Expression] = []
        for opening, closing in pairwise(marks):
            inside = Span(self.source, self.span(opening).end, self.span(closing).start)
            sections.append(self._template(node, inside, style))
        if node.type == "template_for":
            return nodes.FunctionCall(
                span=span, name="join", arguments=[nothing, self._loop(marks[0], sections[0], span)]
            )
        if_true, if_false, *_ = [*sections, nothing]
        condition = self._expressions_in(marks[0])[0]
        return nodes.Conditional(span=span, condition=condition, if_true=if_true, if_false=if_false)


def _number(text: str) -> float:
    if text.startswith("0x"):
        return int(text, 16)
    number = float(text)
    if number.is_integer():
        return int(number)
    return number
