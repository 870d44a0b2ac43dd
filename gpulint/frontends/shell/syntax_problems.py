"""Faults in a script's shell code: what bash refuses, and what it reads otherwise than was meant."""

from __future__ import annotations

import re
from itertools import chain

from gpulint.base.lazy_regex import regex
from gpulint.facts.problems import Problem
from gpulint.frontends.shell import COMMAND_NAMES
from gpulint.frontends.shell.job_scripts import is_template
from gpulint.frontends.shell.languages import interpreter, is_bash
from gpulint.shell.commands import Command
from gpulint.shell.syntax.continuations import StrayOption, broken_continuations, stray_options
from gpulint.shell.syntax.grammar import parse
from gpulint.shell.syntax.nodes import Literal, Program, ShellSyntaxError, walk
from gpulint.text.odd_spaces import INVISIBLE, ODD_SPACES
from gpulint.text.placeholders import PLACEHOLDER
from gpulint.text.source import Origin, Span, line_end, line_start
from gpulint.text.stray_bytes import code_of
from gpulint.text.symbolic import show

_TEMPLATE_MARK = regex(r"\{\{ *[A-Za-z_]|\{%|<%|\[% |</?#[a-z]|@[A-Z_]+@|%\(\w+\)s|(?m:^[ \t]*% ?(?:if|for) .*:$)")
_TEMPLATE_STATEMENTS = ("{%", "<%", "[%")
_BLANK_TO_FILL = regex(r"(?<!<)<[A-Za-z][\w ./-]*(?<! )>")
_COMMAND_END = regex(r"[ \t]*(?:[\n;#|&<)]|$)")
_ODD_SPACES = regex(f"[{ODD_SPACES}{INVISIBLE}]+")
_LONGEST_SHOWN = 40


def runs_slurm_or_oci(origin: Origin, commands: list[Command]) -> bool:
    """A command that does not parse was not evaluated, but its name was read."""
    if any(command.name in COMMAND_NAMES for command in commands):
        return True
    return is_bash(origin) and any(name in COMMAND_NAMES for name in parse(origin.text).command_names)


def problems_of(origin: Origin, *, is_fragment: bool) -> list[Problem]:
    """A fragment need not be complete shell."""
    problems = []
    refusal = _syntax_problem(origin)
    if refusal and not is_fragment:
        problems.append(refusal)
    if not is_bash(origin):
        return problems
    problems += _broken_continuations(origin)
    if parse(origin.text).error is None and not is_template(origin):
        problems += filter(None, (_missing_continuation(origin, option) for option in stray_options(origin.text)))
    return problems


def _syntax_problem(origin: Origin) -> Problem | None:
    """What `bash -n` would refuse. A template is not shell until it is filled in."""
    if interpreter(origin) not in ("", "bash", "sh"):
        return None
    program = parse(origin.text)
    error = program.error
    if error is None:
        return _unfilled_blank(origin, program)
    mark = _template_mark(origin.text, program, error)
    if mark:
        return _placeholder(Span(origin, *mark.span()))
    if is_template(origin):
        return None
    span = Span(origin, error.start, error.end)
    return Problem(kind="shell-syntax", span=span, detail=show(error.message), is_refused=False)


def _unfilled_blank(origin: Origin, program: Program) -> Problem | None:
    for start, end in program.blanks:
        # Where a word follows, `<in> out` may be the redirections that bash takes it for.
        if _COMMAND_END.match(origin.text, end):
            return _placeholder(Span(origin, start, end))
    return None


def _template_mark(text: str, program: Program, error: ShellSyntaxError) -> re.Match[str] | None:
    """One that may be why the text is not shell: not a mention in a comment or a string."""
    start, end = line_start(text, error.start), line_end(text, error.start)
    quoted = _quoted_offsets(program, 0) | _quoted_offsets(parse(text[start : error.start]), start)
    for mark in chain(_TEMPLATE_MARK.finditer(text), _BLANK_TO_FILL.finditer(text, start, end)):
        comment = program.comments.start_of_one_at(mark.start())
        if comment is not None and not text.startswith("#SBATCH", comment):
            continue
        if mark.start() in quoted and not mark[0].startswith(_TEMPLATE_STATEMENTS):
            continue
        if error.end <= mark.start() < end and _starts_comment(text[error.end : mark.start()]):
            continue
        return PLACEHOLDER.match(text, mark.start()) or mark
    return None


def _quoted_offsets(program: Program, shift: int) -> set[int]:
    offsets: set[int] = set()
    for node in walk(program.body):
        if isinstance(node, Literal) and node.quoted and (node.start, node.end) not in program.blanks:
            offsets.update(range(node.start + shift, node.end + shift))
    return offsets


def _starts_comment(rest_of_line: str) -> bool:
    """The parser has passed over what follows an error on its line."""
    return any(word.startswith("#") for word in rest_of_line.split())


def _placeholder(span: Span) -> Problem:
    return Problem(kind="placeholder", span=span, value=show(span.text))


def _broken_continuations(origin: Origin) -> list[Problem]:
    problems = []
    for start, end in broken_continuations(origin.text):
        span = Span(origin, start, end)
        problem = Problem(kind="broken-continuation", span=span, target=span)
        # A comment after the backslash has to go somewhere else, which is for its author to decide.
        if "#" not in span.text:
            problem.suggestion = "\\"
        problems.append(problem)
    return problems


def _missing_continuation(origin: Origin, option: StrayOption) -> Problem | None:
    text = origin.text
    span = Span(origin, option.word.start, option.word.end)
    flag = span.text.partition("=")[0][:_LONGEST_SHOWN]
    problem = Problem(kind="missing-continuation", span=span, value=show(flag), detail="command", is_refused=False)
    previous = option.previous
    if previous is None:
        return problem
    last_line = text[line_start(text, previous.end) : line_end(text, previous.end)]
    if text[previous.end - 2 : previous.end] in ("\\ ", "\\\t") or _TEMPLATE_MARK.search(last_line):
        return None  # a broken continuation, or a line that a template fills in
    problem.detail = _what_ends_command(text[previous.end : span.start])
    if problem.detail == "backslash":
        problem.target = Span(origin, previous.end, line_end(text, previous.end))
        problem.suggestion = " \\"
    return problem


def _what_ends_command(gap: str) -> str:
    """`gap` lies between a command and the option. `command` is given when the option follows no command at all."""
    if re.fullmatch(r"[ \t]*\n[ \t]*", gap):
        return "backslash"
    if re.fullmatch(r"[ \t]*\\\n\s*", gap):
        return "empty line"
    if re.fullmatch(r"[ \t]*(\\\n\s*)?(#.*\n\s*)+", gap):
        return "comment"
    return "command"


def odd_spaces(commands: list[Command]) -> list[Problem]:
    """Commands that would be Slurm's or OCI's, if the space before or after their name were a plain one."""
    problems = []
    for command in commands:
        name = command.words[0]
        if name.text.isascii() or not _ODD_SPACES.search(name.text):
            continue
        meant = _ODD_SPACES.sub(" ", name.text).split()
        if meant and meant[0] in COMMAND_NAMES:
            space = name.words(_ODD_SPACES.pattern)[0]
            problems.append(
                Problem(
                    kind="odd-space-in-command",
                    span=space.place,
                    target=space.place,
                    value=code_of(space.text[0]),
                    detail=meant[0],
                    is_refused=False,
                )
            )
    return problems
