"""Directives below the first command, and whether they can be moved up without harm."""

from __future__ import annotations

import re
from collections.abc import Callable

from gpulint.base.lazy_regex import regex
from gpulint.facts.problems import Problem
from gpulint.shell.syntax.grammar import parse
from gpulint.slurm.header.in_file import file_line
from gpulint.slurm.header.templates import Branches
from gpulint.slurm.header.top import SHEBANG, Top
from gpulint.slurm.options.table import OptionTable
from gpulint.text.source import Span, line_end, line_start
from gpulint.text.symbolic import is_known, show

_LATE = regex(r"(?m)^[ \t]*+(#SBATCH)(?:[ \t]*-|[ \t]+hetjob).*")
_CODE_LINE = regex(r"(?m)^[ \t]*+[^#\n]")
_EXIT = regex(r"(?m)^exit\b")
_LONGEST_QUOTE = 60
_MOST_MOVES = 8  # each costs a parse of the script


def find(top: Top, is_comment: Callable[[int], bool]) -> list[re.Match[str]]:
    matches = list(_LATE.finditer(top.origin.text, top.stop))
    if matches and not top.starts and not is_comment(matches[0].start(1)):
        return []  # it writes job scripts and is none itself, so these lines were only put aside
    return [match for match in matches if is_comment(match.start(1))]


def problems(top: Top, late: list[re.Match[str]], table: OptionTable) -> list[Problem]:
    """One for each run of late directives with no command between them."""
    text = top.origin.text
    first_command = Span(top.origin, top.stop, line_end(text, top.stop))
    found: list[Problem] = []
    for block in _blocks(text, late):
        problem = Problem(
            kind="late",
            span=Span(top.origin, block[0].start(1), block[0].end()),
            value=str(len(block)),
            detail=show(first_command.text.strip()[:_LONGEST_QUOTE]),
            other=first_command,
            is_refused=False,
        )
        if len(found) < _MOST_MOVES and _belongs_to_header(top, block, late, table):
            _add_move(problem, top, block)
        found.append(problem)
    return found


def _blocks(text: str, late: list[re.Match[str]]) -> list[list[re.Match[str]]]:
    blocks: list[list[re.Match[str]]] = []
    for match in late:
        if not blocks or _CODE_LINE.search(text[blocks[-1][-1].end() : match.start()]):
            blocks.append([])
        blocks[-1].append(match)
    return blocks


def _belongs_to_header(top: Top, block: list[re.Match[str]], late: list[re.Match[str]], table: OptionTable) -> bool:
    """Whether the block's author plainly meant it to apply to this job, always."""
    text = top.origin.text
    start = block[0].start()
    if any(match.start() != match.start(1) for match in block):  # sbatch would pass over it up there too
        return False
    if SHEBANG.search(text, top.stop, block[-1].start()) or _EXIT.search(text, top.stop, start):  # another script's
        return False
    branches = Branches(text)
    if branches.hold(start) or branches.hold(block[-1].start()) or branches.hold(top.last_line or 0):
        return False
    own = table.options_in("\n".join(match[0] for match in block))
    other_lines = [text[other : line_end(text, other)] for other in top.starts]
    other_lines += [match[0] for match in late if not start <= match.start() <= block[-1].start()]
    if own & table.options_in("\n".join(other_lines)):  # only its author knows which value is right
        return False
    return parse(text[:start]).error is None  # else it is inside an `if`, a loop or a function


def _add_move(problem: Problem, top: Top, block: list[re.Match[str]]) -> None:
    """Whole lines of the file move, so that they keep their margin."""
    origin = top.origin
    if not is_known(origin.text[block[0].start() : block[-1].end()]):
        return
    anchor = top.last_line or 0
    above = file_line(origin, anchor)
    first = file_line(origin, block[0].start())
    last = file_line(origin, block[-1].start())
    if not (above and first and last) or not (above.source is first.source is last.source):
        return
    source = first.source
    lines_in_script = origin.text.count("\n", line_start(origin.text, anchor), block[-1].start())
    if source.text.count("\n", above.start, last.start) != lines_in_script:  # the file writes it in several parts
        return
    destination = above.start if top.last_line is None else above.end
    problem.target = Span(source, first.start, last.end)
    problem.suggestion = problem.target.text.rstrip("\n") + "\n"
    problem.destination = Span(source, destination, destination)
