"""Parses what stands between `[[` and `]]`, which bashlex's grammar takes as one token."""

from __future__ import annotations

from collections.abc import Callable

from gpulint.base.lazy_regex import regex
from gpulint.shell.syntax.nodes import ShellSyntaxError, Test, Word
from gpulint.shell.syntax.words import WordScanner, check_nesting

_BINARY_TESTS = frozenset(
    ("=", "==", "!=", "=~", "<", ">", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef")
)
_UNARY_TEST = regex(r"-[abcdefghknoprstuvwxzGLNORS]")
_SYMBOL = regex(r"&&|\|\||[()]|[<>](?!\()|(?:\]\]|!)(?=[\s;&|()<>]|$)")


def read_test(scanner: WordScanner, start: int, skip_lines: Callable[[], bool]) -> Test:
    reader = _Reader(scanner, start, skip_lines)
    test = reader.alternatives(0)
    reader.expect("]]")
    return test


class _Reader:
    def __init__(self, scanner: WordScanner, start: int, skip_lines: Callable[[], bool]) -> None:
        self.scanner = scanner
        self.start = start
        self.skip_lines = skip_lines

    def alternatives(self, depth: int) -> Test:
        return self._joined("||", lambda: self._joined("&&", lambda: self._term(depth)))

    def expect(self, symbol: str) -> None:
        if not self._accept(symbol):
            raise self._error()

    def _joined(self, operator: str, read_operand: Callable[[], Test]) -> Test:
        tests = [read_operand()]
        while self._accept(operator):
            tests.append(read_operand())
        if len(tests) == 1:
            return tests[0]
        return Test(operator, tuple(tests))

    def _term(self, depth: int) -> Test:
        check_nesting(depth)
        if self._accept("!"):
            return Test("!", (self._term(depth + 1),))
        if self._accept("("):
            test = self.alternatives(depth + 1)
            self.expect(")")
            return test
        left = self._word()
        if _UNARY_TEST.fullmatch(left.plain or ""):
            return Test(left.plain or "", (self._word(),))
        symbol = self._symbol()
        if symbol in ("]]", "&&", "||", ")"):
            return Test("-n", (left,))
        if symbol:
            self._accept(symbol)
        operator = symbol or self._word().plain
        if operator not in _BINARY_TESTS:
            raise self._error()
        return Test(operator or "", (left, self._word(is_regex=operator == "=~")))

    def _symbol(self) -> str | None:
        self.skip_lines()
        match = _SYMBOL.match(self.scanner.text, self.scanner.position, self.scanner.end)
        return match[0] if match else None

    def _accept(self, symbol: str) -> bool:
        found = self._symbol() == symbol
        if found:
            self.scanner.position += len(symbol)
        return found

    def _word(self, *, is_regex: bool = False) -> Word:
        if self._symbol() == "]]":
            raise self._error()
        word = self.scanner.word(is_regex=is_regex)
        if word.end == word.start:
            raise self._error()
        return word

    def _error(self) -> ShellSyntaxError:
        message = "this [[ test is malformed (`]]` and each operator need a space on both sides)"
        return ShellSyntaxError(message, self.start, self.start + 2)
