"""Parses bash by running bashlex's LALR tables over our own tokens. The only importer of bashlex.

`bashlex.parse` refuses a quarter of real job scripts, but the fault is in its tokenizer and tree builder:
its grammar is bash's own. The tables are cached because importing bashlex rebuilds them.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from gpulint.base import limits
from gpulint.base.tuples import NamedTuple
from gpulint.data import cache
from gpulint.errors import LimitError
from gpulint.shell.syntax import endings
from gpulint.shell.syntax.comments import Comments
from gpulint.shell.syntax.lexer import Lexer, Token
from gpulint.shell.syntax.nodes import Block, Node, Opaque, Program, ShellSyntaxError
from gpulint.shell.syntax.productions import Builder, builder_for, simple_command
from gpulint.shell.syntax.words import WordScanner, check_nesting

_MOST_RECOVERIES = 20
_LONGEST_SNIPPET = 4096
_CLOSERS = {
    "IF": "fi", "CASE": "esac", "FOR": "done", "WHILE": "done", "UNTIL": "done", "SELECT": "done",
    "LEFT_CURLY": "}", "LEFT_PAREN": ")",
}  # fmt: skip


class _Rows(dict[int, dict[str, int]]):
    """A table's row for each state, decoded on first use: a script reaches only a few of the 350."""

    def __init__(self, encoded: list[str]) -> None:
        self.encoded = encoded

    def __missing__(self, state: int) -> dict[str, int]:
        cells = self.encoded[state].split()
        row = self[state] = dict(zip(cells[::2], map(int, cells[1::2]), strict=True))
        return row


class _Tables(NamedTuple):
    actions: _Rows  # above zero: shift to that state; below: reduce by that production
    gotos: _Rows
    productions: list[tuple[str, int, Builder | None]]


def _extract_tables() -> dict[str, Any]:
    from bashlex.parser import yaccparser

    states = range(len(yaccparser.action))
    productions = [production.str.replace("<empty>", "").split() for production in yaccparser.productions]
    return {
        "actions": [_encoded(yaccparser.action[state]) for state in states],
        "gotos": [_encoded(yaccparser.goto.get(state, {})) for state in states],
        "productions": [(name, len(symbols)) for name, _arrow, *symbols in productions],
    }


def _encoded(row: dict[str, int]) -> str:
    return " ".join(f"{symbol} {number}" for symbol, number in row.items())


@functools.cache
def tables() -> _Tables:
    data = cache.shipped("grammar", list, _extract_tables)
    productions = [(name, length, builder_for(name, length)) for name, length in data["productions"]]
    return _Tables(_Rows(data["actions"]), _Rows(data["gotos"]), productions)


def parse(text: str) -> Program:
    """Parse a script. After a syntax error, parsing goes on at the next line."""
    if len(text) > _LONGEST_SNIPPET:
        return _recent_files(text)
    return _recent_snippets(text)


def _parse(text: str) -> Program:
    _check_size(text)
    parser = _Parser(text)
    program = parser.program
    commands = program.body.commands
    position = 0
    for _attempt in range(_MOST_RECOVERIES):
        stack: list[Any] = []
        try:
            block, _ = parser.commands(position, len(text), 0, stack)
            commands += block.commands
            break
        except ShellSyntaxError as error:
            commands += _salvaged(stack)
            if program.error is None and _drop_text_after_exit(program, text, error):
                break
            program.error = program.error or error
            position = text.find("\n", max(error.start, parser.reached)) + 1
            if position == 0:
                break
    return program


def _drop_text_after_exit(program: Program, text: str, error: ShellSyntaxError) -> bool:
    """False unless bash has left before it reads the line with the error."""
    reached = endings.up_to_exit(program.body.commands)
    if reached is None or "\n" not in text[endings.last_offset(reached[-1]) : error.start]:
        return False
    program.body = Block(reached)
    return True


def _salvaged(stack: list[Any]) -> list[Node]:
    """The commands that were complete when parsing failed, and then the unfinished one."""
    blocks = [value for value in stack if isinstance(value, Block)]
    if len(stack) > 2 and isinstance(stack[2], Block):
        return [*blocks[0].commands, Opaque(blocks[1:])]
    return [Opaque(blocks)]


# Kept apart, so that the strings that a long script hands to `eval` or `bash -c` do not push out its own tree.
_recent_files = functools.lru_cache(4)(_parse)
_recent_snippets = functools.lru_cache(16)(_parse)


def _check_size(text: str) -> None:
    if len(text) < 2 * limits.COMMAND_LINES:
        return
    code = re.sub(r"(?m)^[ \t]*+(?:#.*+)?\n", "", text)
    if code.count("\n") + code.count(";") + code.count("&") + code.count("|") > limits.COMMAND_LINES:
        raise LimitError(f"longer than the limit of {limits.COMMAND_LINES} commands")
    if sum(map(code.count, " \t$\\'\"`<>")) - code.count("  ") * 2 > limits.SHELL_WORDS:
        raise LimitError(f"longer than the limit of {limits.SHELL_WORDS} shell words")


def _past_plain_lines(tokens: Iterator[Token], values: list[Any]) -> Iterator[Token]:
    """Add a line that is one plain command straight to the list before it, which spares the tables ten steps."""
    for token in tokens:
        while token.kind in ("WORD", "ASSIGNMENT_WORD") and _ends_with_a_line(values):
            following = next(tokens)
            if following.kind != "NEWLINE":
                yield token
                token = following
                break
            values[-2].commands.append(simple_command([token]))
            token = next(tokens)
        yield token


def _ends_with_a_line(values: list[Any]) -> bool:
    return type(values[-1]) is Token and values[-1].kind == "NEWLINE" and type(values[-2]) is Block


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.program = Program(body=Block([]), comments=Comments(text), blanks=[], command_names=set())
        self.reached = 0  # where the last token at the top level starts

    def commands(
        self, start: int, end: int, depth: int, values: list[Any], *, in_parentheses: bool = False
    ) -> tuple[Block, int]:
        """Parse a list of commands as the inside of a subshell, the one rule that takes any number of lines."""
        check_nesting(depth)

        lexer = self._lexer(start, end, depth, in_parentheses)
        grammar = tables()
        states = [0, grammar.actions[0]["LEFT_PAREN"]]
        values.append(Token("LEFT_PAREN", start - 2, start))
        last = Token("RIGHT_PAREN", end, end)
        is_empty = True
        for token in _past_plain_lines(chain(lexer.tokens(), (Token("NEWLINE", end, end), last)), values):
            kind = token.kind
            if depth == 0:
                self.reached = token.start
            closes = kind == "RIGHT_PAREN" and (token is last) != in_parentheses
            if is_empty and closes:
                return Block([]), token.end
            is_empty = is_empty and kind == "NEWLINE"
            action = _reduce(grammar, states, values, kind)
            outermost = kind == "RIGHT_PAREN" and len(values) == 2 and action > 0 and isinstance(values[1], Block)
            if outermost and closes:
                return values[1], token.end
            if action == 0 or outermost or token is last:
                raise self._error(token, values, in_parentheses)
            states.append(action)
            values.append(token)
        raise AssertionError("the last token ends the loop")

    def _lexer(self, start: int, end: int, depth: int, in_parentheses: bool) -> Lexer:
        def parse_nested(inner_start: int, inner_end: int | None) -> tuple[Block, int]:
            if inner_end is None:
                return self.commands(inner_start, scanner.end, scanner.depth + 1, [], in_parentheses=True)
            return self.commands(inner_start, inner_end, scanner.depth + 1, [])

        scanner = WordScanner(self.text, start, end, depth, parse_nested)
        return Lexer(scanner, self.program, in_parentheses=in_parentheses)

    def _error(self, token: Token, values: list[Any], in_parentheses: bool) -> ShellSyntaxError:
        if token.end > token.start:
            return ShellSyntaxError(f"unexpected {self._describe(token)}", token.start, token.end)
        if not in_parentheses:
            values = values[1:]  # the opening parenthesis is ours
        tokens = [value for value in values if isinstance(value, Token)]
        for opener in reversed(tokens):
            if opener.kind in _CLOSERS:
                message = f"this {self._describe(opener)} has no `{_CLOSERS[opener.kind]}`"
                return ShellSyntaxError(message, opener.start, opener.end)
        culprit = tokens[-1] if tokens else token
        return ShellSyntaxError("the script ends in the middle of a command", culprit.start, culprit.end)

    def _describe(self, token: Token) -> str:
        if token.kind == "NEWLINE":
            return "end of line"
        return f"`{self.text[token.start : token.end][:40]}`"


def _reduce(grammar: _Tables, states: list[int], values: list[Any], next_kind: str) -> int:
    """Apply every production that the next token allows. Gives the state to shift to, or 0 if there is none."""
    actions, gotos, productions = grammar
    while True:
        action = actions[states[-1]].get(next_kind, 0)
        if action >= 0:
            return action
        name, length, build = productions[-action]
        if length == 1:
            states[-1] = gotos[states[-2]][name]
            if build:
                values[-1] = build([values[-1]])
            continue
        cut = len(values) - length
        values[cut:] = [build(values[cut:]) if build else None]
        del states[cut + 1 :]
        states.append(gotos[states[-1]][name])
