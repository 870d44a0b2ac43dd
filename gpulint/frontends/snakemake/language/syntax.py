"""Parses a Snakefile by rewriting its keywords as Python, in place, so that every expression keeps its position.

A line that opens a block, such as `rule align:`, becomes `if 0      :`. A directive, such as `threads: 4`, becomes
the call `threads( 4)`. Tables by line number say which statements these are.
"""

from __future__ import annotations

import ast
import functools
import io
import re
import sys
import tokenize
import warnings
from tokenize import TokenInfo

from gpulint.base.tuples import NamedTuple
from gpulint.frontends.snakemake.language.newer_strings import without_newer_strings
from gpulint.python.builtin_parser import syntax_tree

_WORKFLOW_DIRECTIVES = re.compile(
    "include|workdir|configfile|pepfile|pepschema|report|envvars|pathvars|wildcard_constraints|singularity|container"
    "|containerized|conda|scattergather|inputflags|outputflags|resource_scopes|storage"
)
_NAME_LISTS = ("localrules", "ruleorder")  # of rules, whose names may be Python's keywords
_HANDLERS = ("onstart", "onsuccess", "onerror")
_DEFINITIONS = ("rule", "checkpoint", "module", "subworkflow")
_USE = re.compile(
    r"use rule (?P<rules>.+?)(?: from (?P<module>\w+))?(?: exclude (?P<excluded>.+?))?"
    r"(?: as (?P<alias>[\w* ]+?))?(?: with :)?"
)
_LAYOUT = (tokenize.NL, tokenize.COMMENT, tokenize.ENDMARKER)


class SnakefileError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line
        self.cause = cause


class Header(NamedTuple):
    """A statement of Snakemake's own that is not a directive."""

    keyword: str  # `rule`, `use`, `module`, `localrules`, `run` and so on
    start: int  # of the word that names what it defines
    end: int
    names: tuple[str, ...] = ()
    module: str = ""  # this and the rest are parts of `use rule`
    excluded: tuple[str, ...] = ()
    alias: str = ""


class Tree(NamedTuple):
    statements: list[ast.stmt]
    headers: dict[int, Header]  # by line
    directive_lines: set[int]
    comments: list[range]  # the offsets of each
    lines: list[str]
    line_starts: list[int]
    block_ends: dict[int, int]  # the last line of each block of Python, by its first

    def offset(self, line: int, byte_column: int) -> int:
        """`ast` counts columns in bytes."""
        text = self.lines[line - 1]
        column = byte_column
        if not text.isascii():
            column = len(text.encode()[:byte_column].decode(errors="ignore"))
        return self.line_starts[line - 1] + min(column, len(text))


class _Line(NamedTuple):
    """A logical line."""

    tokens: list[TokenInfo]
    depth: int


@functools.lru_cache(maxsize=512)
def parse(text: str) -> Tree:
    """Raises SnakefileError."""
    text = re.sub("[\r\f]", " ", text)
    try:
        return _parse(text)
    except SnakefileError:
        if sys.version_info >= (3, 12):
            raise
        return _parse(without_newer_strings(text))


def _parse(text: str) -> Tree:
    rewriter = _Rewriter(text)
    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes such as "\d"
            module = ast.parse(rewriter.as_python())
    except SyntaxError as error:
        raise SnakefileError(min(error.lineno or 1, len(rewriter.lines)), error.msg) from None
    except tokenize.TokenError as error:
        raise SnakefileError(rewriter.statement_line, "a bracket or a quote is never closed") from error
    except (RecursionError, MemoryError, ValueError):
        raise SnakefileError(1, "it is nested too deeply") from None
    return Tree(
        statements=module.body,
        headers=rewriter.headers,
        directive_lines=rewriter.directive_lines,
        comments=rewriter.comments,
        lines=rewriter.lines,
        line_starts=rewriter.line_starts,
        block_ends=rewriter.block_ends,
    )


def parse_block(tree: Tree, line: int) -> ast.If:
    """The `run:` block that starts on this line, as the body of an `if`. Raises SnakefileError."""
    first, *others = tree.lines[line - 1 : tree.block_ends[line]]
    keyword, _, rest = first.partition(":")
    code = "\n".join(["if 1".ljust(len(keyword)) + ":" + rest, *others])
    module = syntax_tree("\n" * (line - 1) + code)
    if module is None:
        raise SnakefileError(line, "the block is not Python")
    block = module.body[0]
    assert isinstance(block, ast.If)
    return block


def parse_expression(text: str) -> ast.expr | None:
    """None for text that is no Python expression."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class _Rewriter:
    def __init__(self, text: str) -> None:
        self.text = text
        self.characters = list(text)
        self.lines = text.split("\n")
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self.headers: dict[int, Header] = {}
        self.directive_lines: set[int] = set()
        self.comments: list[range] = []
        self.block_ends: dict[int, int] = {}
        self.statement_line = 1
        self.logical: list[_Line] = []
        self.position = 0

    def as_python(self) -> str:
        self._split_into_lines()
        while self.position < len(self.logical):
            self._statement(self._take())
        return "".join(self.characters)

    def _split_into_lines(self) -> None:
        depth = 0
        tokens: list[TokenInfo] = []
        for token in tokenize.generate_tokens(io.StringIO(self.text).readline):
            if token.type == tokenize.COMMENT:
                self.comments.append(range(self._start(token), self._end(token)))
            if token.type == tokenize.INDENT:
                depth += 1
            elif token.type == tokenize.DEDENT:
                depth -= 1
            elif token.type == tokenize.NEWLINE and tokens:
                self.logical.append(_Line(tokens, depth))
                tokens = []
                self.statement_line = min(token.start[0] + 1, len(self.lines))
            elif token.type not in _LAYOUT and token.string.strip():
                tokens.append(token)

    def _take(self) -> _Line:
        self.position += 1
        return self.logical[self.position - 1]

    def _has_line_under(self, line: _Line) -> bool:
        return self.position < len(self.logical) and self.logical[self.position].depth > line.depth

    def _with_lines_under(self, line: _Line) -> list[TokenInfo]:
        tokens = list(line.tokens)
        while self._has_line_under(line):
            tokens += self._take().tokens
        return tokens

    def _statement(self, line: _Line) -> None:
        words = [token.string for token in line.tokens[:3]]
        keyword = words[0]
        if words[:2] == ["use", "rule"]:
            self._use(line)
        elif ":" not in words[1:]:
            return
        elif keyword in _DEFINITIONS and words[1] != "[":
            self._definition(line, words.index(":"))
        elif keyword == "storage" and words[1].isidentifier():
            self._write(line.tokens[1], line.tokens[1], "")
            self._directive(line._replace(tokens=[line.tokens[0], *line.tokens[2:]]))
        elif words[1] != ":":
            return
        elif keyword in _HANDLERS:
            self._code(line)
        elif keyword in _NAME_LISTS:
            self._name_list(line)
        elif _WORKFLOW_DIRECTIVES.fullmatch(keyword):
            self._directive(line)

    def _definition(self, line: _Line, colon: int) -> None:
        keyword, name = line.tokens[0], line.tokens[colon - 1]
        names = () if name is keyword else (name.string,)
        self.headers[keyword.start[0]] = Header(keyword.string, self._start(name), self._end(name), names)
        rest = line.tokens[colon + 1 :]
        if not rest and not self._has_line_under(line):
            self._write(keyword, line.tokens[colon], "0")
            return
        self._write(keyword, name, "if 0")
        if rest:
            self._member(line._replace(tokens=rest))
        self._members(line)

    def _use(self, line: _Line) -> None:
        tokens = line.tokens
        words = [token.string for token in tokens]
        length = len(words)
        if ":" in words:
            length = words.index(":") + 1
        match = _USE.fullmatch(" ".join(words[:length]))
        if match is None:
            raise SnakefileError(tokens[0].start[0], "expected `use rule NAME from MODULE as NEW_NAME with:`")
        named = tokens[2]
        if match["alias"]:
            named = tokens[words.index("as") + 1]
        self.headers[tokens[0].start[0]] = Header(
            keyword="use",
            start=self._start(named),
            end=self._end(named),
            names=tuple(re.findall(r"[\w*]+", match["rules"])),
            module=match["module"] or "",
            excluded=tuple(re.findall(r"\w+", match["excluded"] or "")),
            alias=(match["alias"] or "").replace(" ", ""),
        )
        if words[length - 1] != ":":
            self._write(tokens[0], tokens[-1], "0")
            return
        self._write(tokens[0], tokens[length - 2], "if 0")
        if tokens[length:]:
            self._member(line._replace(tokens=tokens[length:]))
        self._members(line)

    def _members(self, definition: _Line) -> None:
        while self._has_line_under(definition):
            self._member(self._take())

    def _member(self, line: _Line) -> None:
        words = [token.string for token in line.tokens[:2]]
        if words == ["run", ":"]:
            self._code(line)
        elif words[1:] == [":"]:
            self._directive(line)
        elif line.tokens[0].type == tokenize.NAME:
            raise SnakefileError(line.tokens[0].start[0], f"expected a colon after `{words[0]}`")

    def _directive(self, line: _Line) -> None:
        tokens = self._with_lines_under(line)
        self.directive_lines.add(tokens[0].start[0])
        self._write(tokens[1], tokens[1], "(")
        self.characters[self._end(tokens[-1]) - 1] += ")"

    def _code(self, line: _Line) -> None:
        """A block of Python that runs later, if at all. It becomes a directive with no arguments."""
        tokens = self._with_lines_under(line)
        self.directive_lines.add(tokens[0].start[0])
        self.block_ends[tokens[0].start[0]] = tokens[-1].end[0]
        self._write(tokens[1], tokens[-1], "(")
        self.characters[self._start(tokens[1])] += ")"

    def _name_list(self, line: _Line) -> None:
        tokens = self._with_lines_under(line)
        keyword = tokens[0]
        names = tuple(token.string for token in tokens[2:] if token.type == tokenize.NAME)
        self.headers[keyword.start[0]] = Header(keyword.string, self._start(keyword), self._end(keyword), names)
        self._write(keyword, tokens[-1], "0")

    def _write(self, first: TokenInfo, last: TokenInfo, text: str) -> None:
        """Puts the text in place of these tokens, and keeps their lines."""
        start, end = self._start(first), self._end(last)
        self.characters[start:end] = re.sub("[^\n]", " ", self.text[start:end])
        self.characters[start : start + len(text)] = text
        if text == "if 0":  # its colon may be lines below
            self._join_lines(start, end)

    def _join_lines(self, start: int, end: int) -> None:
        for offset in range(start, end):
            if self.characters[offset] == "\n":
                self.characters[offset] = "\\\n"

    def _start(self, token: TokenInfo) -> int:
        return self.line_starts[token.start[0] - 1] + token.start[1]

    def _end(self, token: TokenInfo) -> int:
        return min(self.line_starts[token.end[0] - 1] + token.end[1], len(self.text))
