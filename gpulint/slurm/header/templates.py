"""The parts of a header that a template fills in, and the directives that it may leave out."""

from __future__ import annotations

import re
from bisect import bisect_right

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.facts.problems import Problem
from gpulint.slurm.header import word_splitting
from gpulint.text import placeholders
from gpulint.text.symbolic import Text, as_symbol, is_known, show, symbol

VARIABLE = regex(r"\$(?:\{[^}]*\}?|\([^)]*\)*|[A-Za-z_]\w*|[0-9@*])|`[^`]+`?")
_NO_SHELL_VARIABLE = regex(r"\$\{[a-z]\w*(?:[-.][a-z]\w*)+\}")  # `${job-name}` and `${job.name}`
_INSIDE_VARIABLE = regex(r"\$\{?\w*$")
_LONGEST_NAME = 100
_WANTS_VALUE = regex(r"(?:[=:]|\s-(?:\w|-[\w-]+)\s+)$")
_ONLY_A_BLANK = regex(r"\s+([A-Z][A-Z0-9_]{3,}|%s|\[[A-Za-z][\w ]*\])\s*$")  # `#SBATCH EXTRA_OPTIONS`
_BRACKETED_VALUE = regex(r"(?<=[= ])\[[A-Za-z][\w./-]*(?: [\w./-]+)+\]")  # `--account=[project name]`

_TAG_ENDS = {"{%": "%}", "{#": "#}", "{{": "}}", "<%": "%>", "[%": "%]", "<#": ">", "</#": ">"}
_LINE_STATEMENT = r"^[ \t]*+(?:%[ \t]*+|[#@](?=if\b.*\$|if[n]?def\b|end[ ]?if\b))"  # Mako, Cheetah, cpp
_STATEMENT = regex(r"%[ \t]*+(?:if|elif|else|endif|for|endfor)\b|%s$")
_BRANCH = regex(
    rf"""(?mx)
      (?: (?: \{{% | \{{\{{ | <% | \[% ) [-+~\ ]*+ | <\# | {_LINE_STATEMENT} )
      (?: (?P<opens> (?i: if (?:n?def)? | unless | for (?:each)? | range | case | with ) \b )
        | (?P<closes> (?i: end (?: \ ?if | for | unless | case | with )? ) \b | \}} \ *+ -?%> ) )
    | (?P<opens_section> \{{\{{ [\#^] ) | (?P<closes_section> \{{\{{ / | </\# )
    """
)


class Blanked(NamedTuple):
    line: Text  # with an unknown in place of each placeholder
    problems: list[Problem]


def is_unknown_line(line: str) -> bool:
    """Whether variables alone make up a line among the directives, so that it may turn out to be more of them."""
    characters = "".join(line.split())
    return not is_known(characters) and all(map(as_symbol, characters))


def end_of_markup(text: str, start: int, line: str) -> int | None:
    """Where the markup ends that `line`, at `start`, begins with. None if the line is a command."""
    opening = next((opening for opening in _TAG_ENDS if line.startswith(opening)), None)
    if opening is not None and _TAG_ENDS[opening] not in line:  # a tag of several lines
        end = text.find(_TAG_ENDS[opening], start)
        return end if end >= 0 else None
    is_tag = opening is not None and (opening != "{{" or line.endswith("}}") or "#SBATCH" in line)
    if is_tag or _STATEMENT.match(line) or placeholders.PLACEHOLDER.fullmatch(line):
        return start
    return None


class Branches:
    """The stretches of a text that its template writes only under some condition."""

    def __init__(self, text: str) -> None:
        self._stretches: list[range] = []
        if not re.search(r"\{[%{]|<[%#]|\[%|(?m:^[ \t]*+(?:%|[#@]if))", text):
            return
        openings = []
        for mark in _BRANCH.finditer(text):
            if mark["opens"] or mark["opens_section"]:
                openings.append(mark.start())
            elif openings:
                self._add(range(openings.pop(), mark.start()))

    def _add(self, stretch: range) -> None:
        while self._stretches and self._stretches[-1].start > stretch.start:  # those nested in it
            self._stretches.pop()
        self._stretches.append(stretch)

    @property
    def first(self) -> int | None:
        """Where the first condition is written."""
        return min((stretch.start for stretch in self._stretches), default=None)

    def hold(self, offset: int) -> bool:
        before = bisect_right(self._stretches, offset, key=lambda stretch: stretch.start)
        return before > 0 and offset in self._stretches[before - 1]


def blank_placeholders(line: Text, *, is_template: bool) -> Blanked:
    """In a file that is named as a template, `$NAME` is a placeholder too."""
    parts = []
    problems = []
    position = 0
    for blank in _blanks(line.text, is_template):
        if blank.start < position:
            continue
        written = line.slice(blank.start, blank.stop)
        problems.append(Problem(kind="placeholder", span=written.place, value=show(written.text)))
        parts += [line.slice(position, blank.start), Text(symbol(show(written.text)), written.place)]
        position = blank.stop
    if not parts:
        return Blanked(line, [])
    return Blanked(Text.join("", [*parts, line.slice(position)], line.span), problems)


def _blanks(line: str, is_template: bool) -> list[range]:
    """In order, and the longer first of two that start together."""
    end = word_splitting.comment_start(line)
    if whole := _ONLY_A_BLANK.fullmatch(line, 0, end):
        return [range(*whole.span(1))]
    matches = placeholders.find_all(line)
    if "$" in line or "`" in line:
        matches += (VARIABLE if is_template else _NO_SHELL_VARIABLE).finditer(line)
    if "[" in line:
        matches += _BRACKETED_VALUE.finditer(line)
    if end < len(line) and _WANTS_VALUE.search(line, 0, end):  # `--nodes=#NODES#` is no comment
        end += 1
    in_code = [match for match in matches if match.start() < end]
    blanks = [range(*match.span()) for match in in_code if not _is_inside_variable(match)]
    return sorted(blanks, key=lambda blank: (blank.start, -blank.stop))


def _is_inside_variable(match: re.Match[str]) -> bool:
    """`$RUN_XX` and `${TEMPLATE}` are variables."""
    before = match.string[max(match.start() - _LONGEST_NAME, 0) : match.start()]
    return _INSIDE_VARIABLE.search(before) is not None
