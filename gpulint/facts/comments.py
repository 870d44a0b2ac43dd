"""The `# gpulint: ...` comments of a file. Its front end says what is a comment."""

from __future__ import annotations

import re
from typing import Annotated

from gpulint.base.lazy_regex import regex
from gpulint.base.spelling import nearest
from gpulint.base.tuples import NamedTuple
from gpulint.facts.problems import Problem
from gpulint.facts.things import Thing
from gpulint.text.source import Place, Source, Span

# Without its colon, only what is plainly one of the instructions counts: `# gpulint finds ...` is prose.
_INSTRUCTION = regex(
    r"""(?mx)
    (?: (?<!\S) \#+ | // | /\* | <!-- ) [ \t]*
    (?P<name> (?i:gpulint) (?: [ \t]*: | [ \t]+ (?= [\w-]+ (?: \[ | [ \t]*= ) ) ) ) [ \t]*
    (?P<kind> [\w-]* ) (?P<rest> .*? ) (?: [ \t]* (?: --> | \*/ ) )? $
    """
)
_FORMS = {
    "ignore": "ignore[RULE-ID]",
    "ignore-file": "ignore-file[RULE-ID]",
    "site": "site=NAME",
    "sbatch-args": "sbatch-args=OPTIONS",
}


class Ignore(Thing):
    """One rule id in an ignore comment."""

    rule: Annotated[str, "The id as written. Empty if the comment names none."]
    is_used: Annotated[bool, "It silences a finding, or its rule did not run."] = False
    known_rules: Annotated[list[str], "The ids of all rules."]
    span: Span
    path: str
    lines: range | None  # None for the whole file


class Stated(NamedTuple):
    """The value of a `site=` or `sbatch-args=` comment."""

    value: str
    path: str
    line: int


class Comments(NamedTuple):
    ignores: list[Ignore]
    settings: dict[str, Stated]
    problems: list[Problem]


class _Instruction(NamedTuple):
    source: Source
    start: int
    name: Span  # `gpulint:`
    kind: Span
    rest: Span

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]

    @property
    def stands_alone(self) -> bool:
        line, column = self.source.position(self.start)
        before = self.source.line_text(line)[: column - 1].strip()
        if self.source.path.endswith(".ipynb"):  # each line of a cell is a JSON string
            before = before.removeprefix('"').strip()
        return not before


def likely_comments(source: Source) -> list[Span]:
    """What looks like an instruction to gpulint, for a file whose comments no parser has found."""
    if "gpulint" not in source.text:
        return []
    return [Span(source, *match.span()) for match in _INSTRUCTION.finditer(source.text)]


def read_comments(spans: list[Span]) -> Comments:
    instructions = _instructions(spans)
    covered = _CoveredLines(instructions)
    comments = Comments([], {}, [])
    for instruction in instructions:
        kind, path = instruction.kind.text, instruction.source.path
        if not _is_well_formed(instruction):
            comments.problems.append(_malformed(instruction))
        elif kind in ("ignore", "ignore-file"):
            lines = covered.by(instruction) if kind == "ignore" else None
            for rule, span in _named_rules(instruction):
                comments.ignores.append(Ignore(rule=rule, span=span, path=path, lines=lines, known_rules=[]))
        else:
            comments.settings[kind] = Stated(_stated_value(kind, instruction.rest.text), path, instruction.line)
    return comments


def _is_well_formed(instruction: _Instruction) -> bool:
    kind, rest = instruction.kind.text, instruction.rest.text
    if instruction.name.text != "gpulint:" or kind not in _FORMS:
        return False
    if kind.startswith("ignore"):
        return True  # one that names no rule is an unused ignore
    if not rest.lstrip().startswith("="):
        return False
    return kind == "sbatch-args" or bool(_stated_value(kind, rest))


def _malformed(instruction: _Instruction) -> Problem:
    span = Span(instruction.source, instruction.name.start, instruction.rest.end)
    meant = nearest(instruction.kind.text, _FORMS)
    suggestion = _form_meant(meant, instruction.rest.text) if meant else None
    forms = ", ".join(_FORMS.values())
    return Problem(kind="invalid-comment", span=span, value=span.text, detail=forms, suggestion=suggestion)


def _form_meant(kind: str, rest: str) -> str:
    value = rest.lstrip(" \t:=").rstrip()
    if not value:
        return _FORMS[kind]
    if not kind.startswith("ignore"):
        return f"{kind}={value}"
    if value.startswith("["):
        return kind + value
    return _FORMS[kind]


def _instructions(spans: list[Span]) -> list[_Instruction]:
    """A comment may be given twice: by two front ends, or for each time that its code is read."""
    places = dict.fromkeys(span.written() for span in spans if "gpulint" in span.text.lower())
    return list(dict.fromkeys(found for place in places for found in _instructions_in(place)))


def _instructions_in(comment: Place) -> list[_Instruction]:
    source, offset = comment.source, comment.start
    found = []
    for match in _INSTRUCTION.finditer(comment.text):
        parts = [
            Span(source, offset + match.start(part), offset + match.end(part)) for part in ("name", "kind", "rest")
        ]
        found.append(_Instruction(source, offset + match.start(), *parts))
    return found


def _stated_value(kind: str, rest: str) -> str:
    value = rest.lstrip().removeprefix("=").strip()
    if kind == "site":
        return value.partition(" ")[0]  # a reason may follow
    return value


def _named_rules(instruction: _Instruction) -> list[tuple[str, Span]]:
    """Each id between the brackets with its place, or else an empty id at the word `ignore`."""
    listing = re.match(r"[ \t]*\[([^\]]*)\]", instruction.rest.text)
    names = []
    if listing:
        start = instruction.rest.start + listing.start(1)
        for name in re.finditer(r"[^\s,]+", listing[1]):
            names.append((name[0], Span(instruction.source, start + name.start(), start + name.end())))
    return names or [("", instruction.kind)]


class _CoveredLines:
    """An ignore covers its own command, or if it stands alone the next one, with any continuation lines."""

    def __init__(self, instructions: list[_Instruction]) -> None:
        self._alone = {(found.source, found.line) for found in instructions if found.stands_alone}
        self._last_run: dict[Source, range] = {}  # so that a run of many comments is walked once

    def by(self, instruction: _Instruction) -> range:
        source, first = instruction.source, instruction.line
        last = self._end_of_command(source, first)
        while first > 1 and source.line_text(first - 1).endswith("\\"):
            first -= 1
        return range(first, last + 1)

    def _end_of_command(self, source: Source, first: int) -> int:
        run = self._last_run.get(source, range(0))
        if first in run:
            return run[-1]
        last = first
        while last < len(source.line_starts) and self._goes_on(source, last):
            last += 1
        self._last_run[source] = range(first, last + 1)
        return last

    def _goes_on(self, source: Source, line: int) -> bool:
        return (source, line) in self._alone or source.line_text(line).endswith("\\")
