"""Turns bash into the tokens of bashlex's grammar, with absolute offsets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.shell.syntax import double_brackets
from gpulint.shell.syntax.gaps import Gaps
from gpulint.shell.syntax.nodes import Assignment, Heredoc, Literal, Program, ShellSyntaxError, Substitution, Word
from gpulint.shell.syntax.words import WordScanner


class Token(NamedTuple):
    kind: str
    start: int
    end: int
    value: Any = None


_OPERATORS = {
    "&&": "AND_AND", "||": "OR_OR", "|": "BAR", "|&": "BAR_AND", "&": "AMPERSAND", "\n": "NEWLINE",
    ";": "SEMICOLON", ";;": "SEMI_SEMI", ";&": "SEMI_AND", ";;&": "SEMI_SEMI_AND",
    "(": "LEFT_PAREN", ")": "RIGHT_PAREN",
    "<": "LESS", ">": "GREATER", ">>": "GREATER_GREATER", ">|": "GREATER_BAR", "<>": "LESS_GREATER",
    "<<": "LESS_LESS", "<<-": "LESS_LESS_MINUS", "<<<": "LESS_LESS_LESS", "<&": "LESS_AND", ">&": "GREATER_AND",
    "&>": "AND_GREATER", "&>>": "AND_GREATER_GREATER",
}  # fmt: skip
_RESERVED = {
    **{word: word.upper() for word in ("if", "then", "else", "elif", "fi", "case", "esac", "for", "select", "in")},
    **{word: word.upper() for word in ("while", "until", "do", "done", "function", "coproc", "time")},
    "{": "LEFT_CURLY",
    "}": "RIGHT_CURLY",
    "!": "BANG",
    "[[": "COND_START",
    "]]": "COND_END",
}
_DECLARERS = frozenset(("declare", "typeset", "local", "export", "readonly", "alias", "eval", "let"))

_OPERATOR = regex(r"&&|\|\||;;&|;;|;&|\|&|[|;()\n]|&(?!>)")
_REDIRECT = regex(r"([0-9]*+|\{[A-Za-z_]\w*+\})(<<<|<<-|<<|<>|<&|>>|>\||>&|[<>](?!\())|(&>>?)")
_END_OF_COMMAND = regex(r"[|;()\n]|&(?!>)")
_ASSIGNMENT = regex(r"([A-Za-z_][A-Za-z0-9_]*+)(?:\+?=|(\[)(?=[^\n]*?\]\+?=))")
_PLAIN_ARGUMENT = regex(r"""(?:[ \t]++|\\\n)++([^ \t\n|&;()<>'"\\$`#][^ \t\n|&;()<>'"\\$`]*+)(?=[ \t\n;|&)])""")
# To bash `<project>` is two redirections, but in an argument or a value it is a blank that someone is to fill in.
_BLANK = regex(r"<[A-Za-z][\w.:/@#-]*+(?: [A-Za-z][\w./-]*+){0,5}>(?![A-Za-z0-9$>&|(])")


class Lexer:
    """Whether a word is reserved depends on where it stands, so `tokens` follows the shape of a command."""

    def __init__(self, scanner: WordScanner, program: Program, *, in_parentheses: bool) -> None:
        self.scanner = scanner
        self.text = scanner.text
        self.gaps = Gaps(scanner, program.comments, in_parentheses=in_parentheses)
        self.program = program

    def tokens(self) -> Iterator[Token]:
        after_pipe = False
        while self.gaps.skip_blanks():
            token = self._arithmetic_command() or self._operator()
            if token is None:
                yield from self._command(after_pipe)
                after_pipe = False
                continue
            yield token
            if token.kind.startswith("SEMI_"):
                yield from self._patterns()
            if token.kind != "NEWLINE":
                after_pipe = token.kind in ("BAR", "BAR_AND")

    def _arithmetic_command(self) -> Token | None:
        scanner = self.scanner
        if not self.text.startswith("((", scanner.position, scanner.end):
            return None
        arithmetic = scanner.arithmetic(2)
        if arithmetic is None:
            return None
        return Token("ARITH_CMD", arithmetic.start, arithmetic.end, arithmetic)

    def _command(self, after_pipe: bool) -> Iterator[Token]:
        scanner = self.scanner
        start = scanner.position
        if _REDIRECT.match(self.text, start, scanner.end) or _ASSIGNMENT.match(self.text, start, scanner.end):
            yield from self._simple(None)
            return
        if scanner.peek(2) == "!(":
            scanner.position += 1
            yield Token("BANG", start, start + 1)
            return
        word = scanner.word()
        kind = _RESERVED.get(word.plain or "")
        if kind is None or (kind == "TIME" and after_pipe):
            self.program.command_names.add(word.plain)
            yield from self._simple(word)
            return
        keyword = Token(kind, start, word.end)
        yield keyword
        yield from self._after_keyword(keyword)

    def _after_keyword(self, keyword: Token) -> Iterator[Token]:
        scanner = self.scanner
        kind, start = keyword.kind, keyword.start
        if kind == "COND_START":
            test = double_brackets.read_test(scanner, start, self.gaps.skip_lines)
            yield Token("COND_CMD", start, keyword.end, test)
            yield Token("COND_END", scanner.position - 2, scanner.position)
        elif kind in ("FOR", "SELECT", "CASE"):
            yield from self._subject(kind)
        elif kind == "FUNCTION" and (name := self._word()):
            yield name
        elif kind == "COPROC":
            self.gaps.skip(r"[ \t]+[A-Za-z_]\w*(?=[ \t]+[{(])")
        elif kind == "TIME":
            self.gaps.skip(r"(?:[ \t]+(?:-p|--)(?=\s))+")

    def _simple(self, first: Word | None) -> Iterator[Token]:
        """Assignments, words and redirections. Words in a row share a token, which spares the parser most steps."""
        scanner = self.scanner
        words: list[Word | Assignment] = [first] if first else []
        name = first
        while True:
            takes_assignments = name is None or name.plain in _DECLARERS
            if not takes_assignments:
                self._add_plain_arguments(words)
            if not self.gaps.skip_blanks() or _END_OF_COMMAND.match(self.text, scanner.position, scanner.end):
                break
            if redirect := self._match_redirect(after_name=name is not None):
                yield from _as_token(words)
                words = []
                yield from self._redirect(redirect)
            elif takes_assignments and (assignment := self._assignment()):
                if name is None:
                    yield Token("ASSIGNMENT_WORD", assignment.start, assignment.end, assignment)
                else:
                    words.append(assignment)
            else:
                word = self._word_with_blanks()
                name = name or word
                words.append(word)
        if name and self.text.startswith("-", name.start):
            self.program.has_option_as_command = True
        if len(words) > 1 and scanner.peek() == "(":  # not to be taken for a function's name
            raise ShellSyntaxError("unexpected `(`", scanner.position, scanner.position + 1)
        yield from _as_token(words)

    def _add_plain_arguments(self, words: list[Word | Assignment]) -> None:
        """Most arguments are plain words, and this is the lexer's hottest loop."""
        scanner = self.scanner
        while plain := _PLAIN_ARGUMENT.match(self.text, scanner.position, scanner.end):
            start, end = plain.span(1)
            scanner.position = end
            words.append(Word(start, end, (Literal(start, end, plain[1], False),), plain[1]))

    def _match_redirect(self, *, after_name: bool) -> re.Match[str] | None:
        scanner = self.scanner
        match = _REDIRECT.match(self.text, scanner.position, scanner.end)
        if match and after_name and _BLANK.match(self.text, scanner.position, scanner.end):
            return None
        return match

    def _word_with_blanks(self) -> Word:
        scanner = self.scanner
        word = scanner.word()
        if not self.text.startswith("<", word.end):
            return word
        parts = list(word.parts)
        while blank := _BLANK.match(self.text, scanner.position, scanner.end):
            self.program.blanks.append(blank.span())
            scanner.position = blank.end()
            parts += [Literal(*blank.span(), blank[0], True), *scanner.word().parts]
        if scanner.position == word.end:
            return word
        return Word(word.start, scanner.position, tuple(parts))

    def _assignment(self) -> Assignment | None:
        scanner = self.scanner
        start = scanner.position
        match = _ASSIGNMENT.match(self.text, start, scanner.end)
        if not match:
            return None
        scanner.position = match.end()
        subscript = None
        if match[2]:
            subscript = scanner.bracketed("[", "]")
            if not self.gaps.skip(r"\+?="):
                scanner.position = start
                return None
        appends = self.text[scanner.position - 2] == "+"
        value = self._assigned_value(start)
        return Assignment(start, scanner.position, match[1], subscript, appends, value)

    def _assigned_value(self, start: int) -> Word | list[Word]:
        scanner = self.scanner
        if scanner.peek() != "(":
            return self._word_with_blanks()
        items = self._array()
        if scanner.peek() in " \t\n|&;()<>":
            return items
        end = scanner.word().end  # `x=(a)b` is a plain string
        return Word(start, end, (Substitution(start, end, None, True),))

    def _array(self) -> list[Word]:
        scanner = self.scanner
        start = scanner.position
        scanner.position += 1
        words: list[Word] = []
        while self.gaps.skip_lines():
            if scanner.peek() == ")":
                scanner.position += 1
                return words
            word = scanner.word()
            if word.end == word.start:
                raise ShellSyntaxError(f"unexpected `{scanner.peek()}` in an array", word.start, word.start + 1)
            words.append(word)
        raise ShellSyntaxError("this ( is never closed", start, start + 1)

    def _redirect(self, match: re.Match[str]) -> Iterator[Token]:
        operator = match[2] or match[3]
        self.scanner.position = match.end()
        yield Token(_OPERATORS[operator], match.start(), match.end(), (operator, match[1] or ""))
        token = self._word()
        if token is None:
            raise ShellSyntaxError(f"`{operator}` needs a file name after it", match.start(), match.end())
        if operator in ("<<", "<<-"):
            written = self.text[token.start : token.end]
            delimiter = re.sub(r"""\\(.)|['"]""", r"\1", written)
            heredoc = Heredoc(delimiter, expands=delimiter == written, strips_tabs=operator == "<<-")
            self.gaps.heredocs.append(heredoc)
            token = token._replace(value=[heredoc])
        yield token

    def _subject(self, kind: str) -> Iterator[Token]:
        """What follows `for`, `select` or `case`, up to the body."""
        scanner = self.scanner
        self.gaps.skip_blanks()
        if kind == "FOR" and scanner.peek(2) == "((" and (header := scanner.arithmetic(2)):
            yield Token("ARITH_FOR_EXPRS", header.start, header.end, header)
            return
        subject = self._word()
        if subject is None:
            return
        yield subject
        self.gaps.skip_lines()
        if not self.gaps.skip(r"in(?=[\s;(]|$)"):
            return
        yield Token("IN", scanner.position - 2, scanner.position)
        if kind == "CASE":
            yield from self._patterns()
            return
        while word := self._word():
            yield word

    def _patterns(self) -> Iterator[Token]:
        self.gaps.skip_lines()
        if self.gaps.skip(r"esac(?=[\s;&|)<>]|$)"):
            yield Token("ESAC", self.scanner.position - 4, self.scanner.position)
            return
        while self.gaps.skip_blanks() and (token := self._operator() or self._word()):
            yield token
            if token.kind not in ("WORD", "BAR", "LEFT_PAREN"):
                return

    def _word(self) -> Token | None:
        self.gaps.skip_blanks()
        word = self.scanner.word()
        if word.end == word.start:
            return None
        return Token("WORD", word.start, word.end, [word])

    def _operator(self) -> Token | None:
        match = _OPERATOR.match(self.text, self.scanner.position, self.scanner.end)
        if not match:
            return None
        if match[0] == "\n":
            self.gaps.skip_lines()
        else:
            self.scanner.position = match.end()
        return Token(_OPERATORS[match[0]], match.start(), match.end())


def _as_token(words: list[Word | Assignment]) -> list[Token]:
    """One token for the words, or none if there are none."""
    if not words:
        return []
    return [Token("WORD", words[0].start, words[-1].end, words)]
