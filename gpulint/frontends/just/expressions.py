"""just's expressions: strings, names, `+`, `/` and the default of `env`. Any other is unknown."""

from __future__ import annotations

import re
from collections.abc import Callable

from gpulint.frontends.texts import as_default, joined, used_at
from gpulint.text.alignment import aligned
from gpulint.text.symbolic import Text, unknown_at

STRING = r"""'''(?s:.)*?'''|\"\"\"(?s:.)*?\"\"\"|```(?s:.)*?```|'[^']*'|"(?:[^"\\]|\\(?s:.))*+"|`[^`]*`"""
NAME = r"[A-Za-z_][\w-]*"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_READ_ENVIRONMENT = ("env", "env_var_or_default")

Lookup = Callable[[str], Text | None]


class _UnknownError(Exception):
    """The expression has something that is not followed."""


def evaluate(expression: Text, lookup: Lookup) -> Text:
    tokens = expression.words(rf"{STRING}|{NAME}|[^\s\\]")
    try:
        return _Evaluation(tokens, lookup).whole()
    except _UnknownError:
        return unknown_at(expression.place)


def default_for(name: str, value: Text) -> Text:
    """An empty one only keeps a place for what the user gives."""
    if not value.text:
        return unknown_at(value.place)
    return as_default(value, name)


class _Evaluation:
    def __init__(self, tokens: list[Text], lookup: Lookup) -> None:
        self.pending = tokens[::-1]
        self.lookup = lookup

    def whole(self) -> Text:
        value = self._sum()
        if self.pending:
            raise _UnknownError
        return value

    def _sum(self) -> Text:
        parts = [self._value()]
        while self._next_is("+") or self._next_is("/"):
            operator = self._take()
            if operator.text == "/":
                parts.append(operator)
            parts.append(self._value())
        return joined(parts, parts[0].place)

    def _value(self) -> Text:
        token = self._take()
        if token.text == "(":
            return self._arguments()[0]
        if re.fullmatch(STRING, token.text):
            return _string(token)
        if not re.fullmatch(NAME, token.text):
            raise _UnknownError
        if self._next_is("("):
            self._take()
            return self._call(token)
        value = self.lookup(token.text)
        if value is None:
            return unknown_at(token.place)
        return used_at(value, token.place)

    def _call(self, function: Text) -> Text:
        if self._next_is(")"):
            self._take()
            return unknown_at(function.place)
        arguments = self._arguments()
        if function.text in _READ_ENVIRONMENT and len(arguments) == 2:
            return default_for(arguments[0].text, arguments[1])
        return unknown_at(function.place)

    def _arguments(self) -> list[Text]:
        """Up to the closing bracket."""
        values = [self._sum()]
        while (separator := self._take().text) == ",":
            values.append(self._sum())
        if separator != ")":
            raise _UnknownError
        return values

    def _next_is(self, text: str) -> bool:
        return bool(self.pending) and self.pending[-1].text == text

    def _take(self) -> Text:
        if not self.pending:
            raise _UnknownError
        return self.pending.pop()


def _string(token: Text) -> Text:
    if token.text.startswith(("`", "'''", '"""')):  # a command's output, or text that loses its indent
        return unknown_at(token.place)
    inside = token.slice(1, -1)
    if token.text.startswith("'"):
        return inside
    value = re.sub(r"\\((?s:.))", lambda escape: _ESCAPES.get(escape[1], escape[1]), inside.text)
    return aligned(value, inside.place)
