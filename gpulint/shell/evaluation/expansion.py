"""Expands words into fields: tildes, substitutions and word splitting."""

from __future__ import annotations

import re

from gpulint.shell.evaluation import arithmetic, braces, parameters, storage
from gpulint.shell.evaluation.state import Shell
from gpulint.shell.syntax.nodes import Arithmetic, Literal, Parameter, Part, Substitution, Word
from gpulint.text.source import Span
from gpulint.text.symbolic import Piece, Sum, Text, as_symbol, is_known, label, symbol, unknown_at

_NEED_WORK = frozenset("{*?~")
_BLANKS = " \t\n"


def fields(shell: Shell, word: Word) -> list[Text]:
    span = Span(shell.origin, word.start, word.end)
    plain = word.plain
    if plain is not None and plain.isascii() and _NEED_WORK.isdisjoint(plain):
        return [Text(plain, span)]
    if len(word.parts) == 1:
        part = word.parts[0]
        if type(part) is Literal and part.quoted and part.text.isascii():
            return [Text(part.text, Span(shell.origin, part.start, part.end))]
    if "{" not in span.text.replace("${", ""):
        return _Splitter(shell, span).split(word.parts)
    words = []
    for parts in braces.expand(shell, word.parts, span):
        words += _Splitter(shell, span).split(parts)
    return words


def joined(shell: Shell, parts: tuple[Part, ...], span: Span) -> Text:
    pieces: list[Piece] = []
    for part in parts:
        if isinstance(part, Literal):
            pieces += _literal(shell, part, is_first=not pieces)
            continue
        use = Span(shell.origin, part.start, part.end)
        for number, value in enumerate(_values(shell, part, use)):
            if number > 0:
                pieces.append((" ", use))
            pieces.append(_piece(value, use))
    return shell.bounded(Text.of(pieces, span))


def string(shell: Shell, word: Word) -> Text:
    span = Span(shell.origin, word.start, word.end)
    if word.plain is not None and word.plain[:1] != "~" and len(word.plain) == word.end - word.start:
        return Text(word.plain, span)
    return joined(shell, word.parts, span)


def calculate(shell: Shell, text: str, span: Span) -> Sum:
    return arithmetic.evaluate(
        text,
        lambda name: storage.read_named(shell, name, span).text,
        lambda name, value: storage.write_named(shell, name, Text(value, span)),
    )


def _values(shell: Shell, part: Parameter | Arithmetic | Substitution, use: Span) -> list[Text]:
    if shell.assumptions:
        return shell.assumptions.marking(lambda: _expanded(shell, part, use))
    return _expanded(shell, part, use)


def _expanded(shell: Shell, part: Parameter | Arithmetic | Substitution, use: Span) -> list[Text]:
    if isinstance(part, Parameter):
        return parameters.expand(shell, part, use)
    if isinstance(part, Arithmetic):
        total = calculate(shell, joined(shell, part.parts, use).text, use)
        return [Text(arithmetic.as_text(total, use.text), use)]
    return [_substitute(shell, part, use)]


def _substitute(shell: Shell, substitution: Substitution, use: Span) -> Text:
    if substitution.body is None:
        return unknown_at(use)
    with shell.subshell(is_captured=True):
        output = shell.capture(substitution.body, use)
    if substitution.is_file:
        path = symbol(label(use), is_filled=True)
        shell.write_file(path, output)
        return Text(path, use)
    return output.slice(0, len(output.text.rstrip("\n")))


def _piece(value: Text, use: Span, start: int = 0, end: int | None = None) -> Piece:
    text = value.text[start:end]
    if len(text) == 1 and not is_known(text):  # nowhere is it written, so point at its use
        return text, use
    return text, Span(value, start, start + len(text), use)


def _literal(shell: Shell, part: Literal, is_first: bool) -> list[Piece]:
    if is_first and not part.quoted and part.text[:2] in ("~", "~/"):
        tilde = Span(shell.origin, part.start, part.start + 1)
        home = storage.read_named(shell, "HOME", tilde)
        return [(home.text, tilde), (part.text[1:], Span(shell.origin, part.start + 1, part.end))]
    return [(part.text, Span(shell.origin, part.start, part.end))]


class _Splitter:
    """Gathers the pieces of one word into fields."""

    __slots__ = ("fields", "is_anchored", "is_glob", "pieces", "shell", "span")

    def __init__(self, shell: Shell, span: Span) -> None:
        self.shell = shell
        self.span = span
        self.fields: list[Text] = []
        self.pieces: list[Piece] = []
        self.is_anchored = False  # the field has a piece that cannot vanish or split
        self.is_glob = False

    def split(self, parts: tuple[Part, ...]) -> list[Text]:
        for part in parts:
            if isinstance(part, Literal):
                self._add_literal(part)
            else:
                self._add_expansion(part)
        self._end_field()
        return self.fields

    def _add_literal(self, part: Literal) -> None:
        self.pieces += _literal(self.shell, part, is_first=not self.pieces)
        if part.quoted or part.text.isascii() or _is_one_word(part.text):
            self.is_anchored = True
        if not part.quoted and ("*" in part.text or "?" in part.text):
            self.is_glob = True

    def _add_expansion(self, part: Parameter | Arithmetic | Substitution) -> None:
        use = Span(self.shell.origin, part.start, part.end)
        for number, value in enumerate(_values(self.shell, part, use)):
            if number > 0:
                self._end_field()
            if isinstance(part, Arithmetic) or part.quoted:
                self.pieces.append(_piece(value, use))
                self.is_anchored = self.is_anchored or not value.splits
            else:
                self._add_unquoted(value, use)

    def _add_unquoted(self, value: Text, use: Span) -> None:
        end = 0
        for start, end in _words_in(self.shell, value.text):
            if start > 0:
                self._end_field()
            word = value.text[start:end]
            self.pieces.append(_piece(value, use, start, end))
            self.is_anchored = self.is_anchored or _is_one_word(word)
            self.is_glob = self.is_glob or "*" in word
        if end < len(value.text):
            self._end_field()

    def _end_field(self) -> None:
        if self.pieces:
            field = Text.of(self.pieces, self.span, splits=self.is_glob or not self.is_anchored)
            self.fields.append(self.shell.bounded(field))
        self.pieces = []
        self.is_anchored = False
        self.is_glob = False


def _is_one_word(text: str) -> bool:
    unknown = as_symbol(text)
    return not unknown or (unknown.is_filled and not unknown.progression)


def _words_in(shell: Shell, text: str) -> list[tuple[int, int]]:
    """Where each starts and ends, between the characters of IFS."""
    custom = shell.variables.text("IFS")
    separators = _BLANKS
    if custom and " " not in custom.text and is_known(custom.text):
        separators = custom.text or "\0"
    if text and frozenset(separators).isdisjoint(text):
        return [(0, len(text))]
    words = [match.span() for match in re.finditer(f"[^{re.escape(separators)}]+", text)]
    shell.spend(len(words) // 8)
    return words
