"""Parses a block into statements. One that cannot be parsed becomes Opaque, and the next is read as usual."""

from __future__ import annotations

from gpulint.frontends.nextflow.groovy import nodes
from gpulint.frontends.nextflow.groovy.expressions import (
    ExpressionParser,
    UnfollowedError,
    closure,
    parameter_names,
    string,
)
from gpulint.frontends.nextflow.groovy.lexer import ENDS_VALUE
from gpulint.frontends.nextflow.groovy.nodes import Block, Node, Statement

SELECTORS = ("withLabel", "withName")
ASSIGNING = ("=", "+=", "-=", "*=", "/=")
_TYPES = ("def", "final", "var", "static", "int", "long", "float", "double", "boolean", "void")
_UNFOLLOWED = ("for", "while", "switch", "class", "enum", "import", "throw", "assert", "include")
_STARTS_ARGUMENT = ("name", "number", "string", "!")
_CONTINUES_LINE = (".", "?.", "?", ":", "?:", "&&", "||", "|", "{")


def statements_of(block: Block) -> list[Statement]:
    if block.statements is None:
        block.statements = _StatementParser(block.tokens).statements()
    return block.statements


class _StatementParser(ExpressionParser):
    def statements(self) -> list[Statement]:
        statements = []
        while self.position < len(self.tokens):
            if not self.accept(";"):
                statements.append(self._statement())
        return statements

    def _statement(self) -> Statement:
        first, depth = self.position, self.depth
        try:
            self.descend()
            node = self._any_form()
        except UnfollowedError:
            self.position = first
            node = self._skip()
        self.depth = depth
        return Statement(node, self.tokens[first : self.position])

    def _skip(self) -> nodes.Opaque:
        """Pass over the rest of a statement, by the look of its line breaks."""
        first = self.take()
        while self.peek().kind not in ("end", ";"):
            token = self.peek()
            is_complete = self.tokens[self.position - 1].kind in ENDS_VALUE or first.is_word("import")
            continues = token.kind in _CONTINUES_LINE or token.is_word("from")
            if token.starts_line and is_complete and not continues:
                break
            self.take()
        return nodes.Opaque(first.start, self.last_end)

    def _any_form(self) -> Node:
        first = self.peek()
        if first.kind == "name" and self.peek(1).kind == ":":
            return self._labelled()
        if first.is_word(*_UNFOLLOWED):
            raise UnfollowedError
        if first.is_word("if"):
            return self._if()
        if first.is_word("try"):
            return self._try()
        if first.is_word("return"):
            self.take()
            value = self._value()
            return nodes.Return(first.start, value.end, value)
        if self._is_at_type():
            return self._declaration()
        return self._simple()

    def _labelled(self) -> Node:
        word = self.take()
        self.take(":")
        if word.text not in SELECTORS:
            return nodes.Label(word.start, word.end, word.text)
        written = [self.take()]
        while self.peek().kind != "{" and not self.peek().starts_line:
            written.append(self.take())
        body = closure(self.take("{"))
        pattern: Node = nodes.Name(written[0].start, written[-1].end, "".join(token.text for token in written))
        if written[0].kind == "string" and len(written) == 1:
            pattern = string(written[0])
        elif any(token.children for token in written):
            pattern = nodes.Opaque(pattern.start, pattern.end)
        return nodes.Selector(word.start, body.end, word.text, pattern, body)

    def _if(self) -> Node:
        start = self.take().start
        condition = self.one_in(self.take("("))
        if_true = self._branch()
        if self.peek().kind == ";" and self.peek(1).is_word("else"):
            self.take()
        if_false = None
        if self.peek().is_word("else"):
            self.take()
            if_false = self._branch()
        return nodes.If(start, self.last_end, condition, if_true, if_false)

    def _branch(self) -> Block:
        if self.peek().kind == "{":
            return closure(self.take())
        statement = self._statement()
        return Block(statement.node.start, statement.node.end, statement.tokens, statements=[statement])

    def _try(self) -> Node:
        start = self.take().start
        body = closure(self.take("{"))
        while self.peek().is_word("catch", "finally"):
            self.take()
            self.accept("(")
            self.take("{")
        return nodes.Try(start, self.last_end, body)

    def _is_at_type(self) -> bool:
        token, following = self.peek(), self.peek(1)
        if token.kind != "name" or following.kind != "name" or following.starts_line:
            return False
        return token.text in _TYPES or (token.text[0].isupper() and self.peek(2).kind in ("=", "("))

    def _declaration(self) -> Node:
        start = self.peek().start
        while self._is_at_type():
            self.take()
        word = self.take("name")
        if self.peek().kind == "(":
            parameters = parameter_names(self.take().children)
            if self.accept("->"):
                self.take("name")
            body = closure(self.take("{"))
            body.parameters = parameters
            return nodes.Function(start, body.end, word.text, body)
        value: Node = nodes.Name(word.start, word.end, "null")
        if self.accept("="):
            value = self._value()
        target = nodes.Name(word.start, word.end, word.text)
        return nodes.Assignment(start, value.end, target, value, is_declaration=True)

    def _simple(self) -> Node:
        """An expression, an assignment, or a call without brackets such as `cpus 4`."""
        node = self.expression()
        following = self.peek()
        if following.kind in ASSIGNING:
            self.take()
            value = self._value()
            if following.kind != "=":
                value = nodes.Binary(value.start, value.end, following.kind[0], node, value)
            return nodes.Assignment(node.start, value.end, node, value)
        is_callable = isinstance(node, nodes.Name | nodes.Property)
        if is_callable and following.kind in _STARTS_ARGUMENT and not following.starts_line:
            arguments = self.arguments()
            node = nodes.Call(node.start, self.last_end, node, arguments)
        self._expect_end()
        return node

    def _value(self) -> Node:
        """The expression that ends a statement. If it cannot be parsed, the statement still stands."""
        first = self.position
        try:
            value = self.expression()
            self._expect_end()
        except UnfollowedError:
            self.position = first
            return self._skip()
        return value

    def _expect_end(self) -> None:
        token = self.peek()
        if not (token.starts_line or token.kind == ";" or token.is_word("else")):
            raise UnfollowedError
