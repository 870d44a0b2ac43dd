"""Reads the `#SBATCH` lines of a script the way sbatch does. They are not shell."""

from __future__ import annotations

from collections.abc import Callable

from gpulint.base.lazy import Record
from gpulint.base.lazy_regex import regex
from gpulint.facts.problems import Problem
from gpulint.slurm.header import ignored_lines, templates
from gpulint.slurm.header.component import Component, separator_at
from gpulint.slurm.header.top import Top
from gpulint.slurm.options.arguments import Arguments
from gpulint.slurm.options.table import OptionTable
from gpulint.text.source import Origin, Span, line_end
from gpulint.text.symbolic import show

_OLD_DIRECTIVE = regex(r"#SLURM\s{1,33}-")  # `#SLURM settings` is only a heading
_LONGEST_QUOTE = 60


class Header(Record):
    span: Span  # the first directive
    last_line: Span | None  # the start of the line below which one more directive would go
    components: list[Arguments]  # several in a heterogeneous job
    problems: list[Problem]
    unread_options: set[str]  # written on lines that sbatch never reads


def read_header(
    origin: Origin, table: OptionTable, is_comment: Callable[[int], bool], is_template: bool
) -> Header | None:
    """The header, or None if the text is not a job. `is_comment` tells directives from heredocs and strings."""
    top = Top(origin)
    problems: list[Problem] = []
    unread_options: set[str] = set()
    if top.may_miss_directives:
        unread = ignored_lines.Unread(top, table, is_comment)
        problems, unread_options = unread.problems, unread.options
    if not problems and not any(_is_certain_directive(origin.text, start) for start in top.starts):
        return None
    components = [Component(origin, starts, table, is_template=is_template) for starts in _by_component(top)]
    header = Header(
        span=_first_directive(top, problems),
        last_line=None,
        components=[component.arguments for component in components],
        problems=problems,
        unread_options=unread_options,
    )
    if top.last_line is not None:
        header.last_line = Span(origin, top.last_line, top.last_line)
    if top.may_have_conditions:
        _allow_for_template(header, top, components, table)
    for component in components:
        header.problems += component.problems
    return header


def _is_certain_directive(text: str, start: int) -> bool:
    return text.startswith("#SBATCH", start) or _OLD_DIRECTIVE.match(text, start) is not None


def _allow_for_template(header: Header, top: Top, components: list[Component], table: OptionTable) -> None:
    """A template may add directives, and leave others out."""
    branches = templates.Branches(top.text)
    if top.markup:
        header.problems.append(_markup_problem(top.origin, top.markup[0].start))
    elif branches.first is not None:  # its conditions are written as comments
        header.problems.append(_markup_problem(top.origin, branches.first))
    if header.last_line and branches.hold(header.last_line.start):
        header.last_line = None
    for component in components:
        component.set_aside(branches.hold)
    header.components[0].is_open |= top.is_open or branches.first is not None
    inline = [line.text for line in top.markup if "#SBATCH" in line.text]  # `{% if big %}#SBATCH -N 8{% endif %}`
    header.components[0].forget(table.options_in("\n".join(inline)))


def _first_directive(top: Top, unread: list[Problem]) -> Span:
    start = top.starts[0] if top.starts else unread[0].span.start
    return Span(top.origin, start, line_end(top.origin.text, start))


def _markup_problem(origin: Origin, start: int) -> Problem:
    line = Span(origin, start, line_end(origin.text, start))
    return Problem(kind="placeholder", span=line, value=show(line.text.strip()[:_LONGEST_QUOTE]))


def _by_component(top: Top) -> list[list[int]]:
    groups: list[list[int]] = [[]]
    for start in top.starts:
        if separator_at(top.origin.text, start):
            groups.append([])
        groups[-1].append(start)
    return groups
