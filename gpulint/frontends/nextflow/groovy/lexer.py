"""Groovy text as a tree of tokens: a bracket holds what is between it and its partner, and a string holds its parts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gpulint.base import limits
from gpulint.base.tuples import NamedTuple

_TOKEN = re.compile(
    r"""[^\S\n]*+(?:
      (?P<newline> \n\s* )
    | (?P<quote> \"\"\" | ''' | " | ' | \$/ )
    | (?P<name> (?:[^\W\d]|\$)[\w$]* )
    | (?P<open> [(\[{] )
    | (?P<close> [)\]}] )
    | (?P<comment> //[^\n]* | \A\#![^\n]* | /\*.*?\*/ )
    | (?P<unclosed> /\* )
    | (?P<number> (?: [0-9][0-9_]*+ (?:\.[0-9]+)? | \.[0-9]+ ) \w* )
    | (?P<continuation> \\\n )
    | (?P<operator> ==~ | <=> | \.\.< | \?[.:] | \*[.*] | \.\. | -> | =~ | << | >> | && | \|\| | \+\+ | --
                  | [-+*/%=!<>?]= | \S )
    | (?P<end> \Z )
    )""",
    re.VERBOSE | re.DOTALL,
)
_PARTNERS = {"(": ")", "[": "]", "{": "}"}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "s": " ", "\n": ""}
_SHORT_INTERPOLATION = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*)*")
# For each opening quote: what ends the string or interrupts its plain text.
_STRING_STOPS = {
    "'": re.compile(r"(?P<close>')|(?P<escape>\\.)|(?P<unclosed>\n)", re.DOTALL),
    "'''": re.compile(r"(?P<close>''')|(?P<escape>\\.)", re.DOTALL),
    '"': re.compile(r'(?P<close>")|(?P<escape>\\.)|(?P<dollar>\$)|(?P<unclosed>\n)', re.DOTALL),
    '"""': re.compile(r'(?P<close>"""(?!"))|(?P<escape>\\.)|(?P<dollar>\$)', re.DOTALL),
    "/": re.compile(r"(?P<close>/)|(?P<escape>\\/)|(?P<dollar>\$)"),
    "$/": re.compile(r"(?P<close>/\$)|(?P<escape>\$[$/])|(?P<dollar>\$)"),
}
ENDS_VALUE = frozenset(("name", "number", "string", "(", "[", "{", "++", "--"))


class GroovyError(Exception):
    """The text cannot be cut into tokens, so Nextflow cannot compile it either."""

    def __init__(self, cause: str, offset: int) -> None:
        super().__init__(cause)
        self.cause = cause
        self.offset = offset


@dataclass(slots=True, eq=False)
class Token:
    kind: str  # name, number, string, text (a plain part of a string), an opening bracket, or the operator itself
    text: str
    start: int
    end: int
    starts_line: bool = False
    children: Sequence[Token] = ()

    def is_word(self, *words: str) -> bool:
        return self.kind == "name" and self.text in words


class Comment(NamedTuple):
    start: int
    end: int


class Tokens(NamedTuple):
    root: Token  # the whole text, as if it were in braces
    comments: list[Comment]


def tokenize(text: str) -> Tokens:
    lexer = _Lexer(text)
    children = lexer.sequence(None, 0)
    return Tokens(Token("{", "", 0, len(text), children=children), lexer.comments)


def sequences(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """These tokens, then the contents of every bracket and string among them, however deep."""
    pending = [tokens]
    while pending:
        sequence = pending.pop()
        yield sequence
        pending += [token.children for token in reversed(sequence) if token.children]


def names_in(tokens: Sequence[Token]) -> list[str]:
    """Every name that the tokens mention, each once."""
    names: dict[str, None] = {}
    for sequence in sequences(tokens):
        names.update((token.text, None) for token in sequence if token.kind == "name")
    return list(names)


class _Lexer:
    def __init__(self, text: str) -> None:
        self.text = text
        self.offset = 0
        self.comments: list[Comment] = []

    def sequence(self, opening: Token | None, depth: int) -> list[Token]:
        """The tokens up to the partner of the opening bracket, or to the end of the text."""
        if depth > limits.NESTING:
            raise GroovyError(f"brackets are nested deeper than the limit of {limits.NESTING}", self.offset - 1)
        tokens: list[Token] = []
        starts_line = False
        while True:
            match = _TOKEN.match(self.text, self.offset)
            assert match is not None
            kind = str(match.lastgroup)
            start, self.offset = match.span(kind)
            if kind in ("close", "end", "unclosed"):
                _check_partner(opening, match[kind], start)
                return tokens
            if kind == "newline":
                starts_line = True
            elif kind == "comment":
                self.comments.append(Comment(start, self.offset))
                starts_line |= "\n" in match[kind]
            elif kind != "continuation":
                token = Token(kind, match[kind], start, self.offset, starts_line)
                self._complete(token, tokens, depth)
                tokens.append(token)
                starts_line = False

    def _complete(self, token: Token, earlier: list[Token], depth: int) -> None:
        if token.kind == "open":
            token.kind = token.text
            token.children = self.sequence(token, depth + 1)
        elif token.kind == "quote" or (token.text == "/" and _expects_value(earlier)):
            token.kind = "string"
            token.children = self._string_parts(token, depth)
        elif token.kind == "operator":
            token.kind = token.text
        token.end = self.offset

    def _string_parts(self, quote: Token, depth: int) -> list[Token]:
        parts: list[Token] = []
        while True:
            stop = _STRING_STOPS[quote.text].search(self.text, self.offset)
            if stop is None or stop.lastgroup == "unclosed":
                raise GroovyError(f"the {quote.text} that opens a string here is never closed", quote.start)
            if stop.start() > self.offset:
                parts.append(Token("text", self.text[self.offset : stop.start()], self.offset, stop.start()))
            self.offset = stop.end()
            if stop.lastgroup == "close":
                return parts
            if stop.lastgroup == "escape":
                escaped = stop[0][1]
                parts.append(Token("text", _ESCAPES.get(escaped, escaped), stop.start() + 1, stop.end()))
            else:
                parts.append(self._interpolation(stop.start(), depth))

    def _interpolation(self, dollar: int, depth: int) -> Token:
        """`${...}` or `$a.b` as a token in braces. Any other dollar is itself."""
        token = Token("{", "{", dollar, self.offset)
        if self.text.startswith("{", self.offset):
            self.offset += 1
            token.children = self.sequence(token, depth + 1)
        elif path := _SHORT_INTERPOLATION.match(self.text, self.offset):
            token.children = _path_tokens(path)
            self.offset = path.end()
        else:
            return Token("text", "$", dollar, self.offset)
        token.end = self.offset
        return token


def _path_tokens(path: re.Match[str]) -> list[Token]:
    tokens = []
    offset = path.start()
    for name in path[0].split("."):
        tokens.append(Token("name", name, offset, offset + len(name)))
        offset += len(name) + 1
        tokens.append(Token(".", ".", offset - 1, offset))
    return tokens[:-1]


def _expects_value(earlier: list[Token]) -> bool:
    """Whether a slash here opens a string, rather than divides."""
    return not earlier or earlier[-1].kind not in ENDS_VALUE or earlier[-1].is_word("return", "case", "in")


def _check_partner(opening: Token | None, closing: str, offset: int) -> None:
    if closing == "/*":
        raise GroovyError("the /* that opens a comment here is never closed", offset)
    if opening is None:
        if closing:
            raise GroovyError(f"this {closing} closes nothing", offset)
        return
    if closing != _PARTNERS[opening.text]:
        raise GroovyError(f"this {opening.text} is never closed", opening.start)
