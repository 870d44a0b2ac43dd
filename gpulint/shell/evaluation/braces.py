"""Brace expansion: `{a,b}` and `{1..9}`."""

from __future__ import annotations

import re

from gpulint.base import limits
from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.shell.evaluation.state import Shell
from gpulint.shell.syntax.nodes import Literal, Part
from gpulint.text.source import Span
from gpulint.text.symbolic import label, symbol

_BRACES = regex(
    r"""(?x) \{ (?:
        (?P<first> -?[0-9]{1,18} ) \.\. (?P<last> -?[0-9]{1,18} ) (?: \.\. -? (?P<step> [0-9]{1,18} ) )?
      | (?P<listed> [^{},]* (?: ,[^{},]* )+ )
    ) \}"""
)


class _Braces(NamedTuple):
    position: int  # among the word's parts
    literal: Literal
    match: re.Match[str]

    def replaced(self, parts: tuple[Part, ...], choice: str) -> tuple[Part, ...]:
        text = self.literal.text[: self.match.start()] + choice + self.literal.text[self.match.end() :]
        return (*parts[: self.position], self.literal._replace(text=text), *parts[self.position + 1 :])


def expand(shell: Shell, parts: tuple[Part, ...], span: Span) -> list[tuple[Part, ...]]:
    """The parts of each word that a word with braces stands for."""
    done: list[tuple[Part, ...]] = []
    pending = [parts]
    while pending:
        parts = pending.pop()
        braces = _first_braces(parts)
        if braces is None:
            done.append(parts)
            continue
        choices = _choices(shell, braces.match, span)
        shell.spend(len(braces.literal.text) * len(choices) // 256)
        if len(done) + len(pending) + len(choices) > limits.LISTED_WORDS or shell.is_exhausted:
            return [(braces.literal._replace(text=symbol(label(span))),)]
        pending += [braces.replaced(parts, choice) for choice in reversed(choices)]
    return done


def progression(shell: Shell, numbers: range, span: Span, width: int = 0) -> list[str]:
    """The numbers as words, or one unknown that stands for them if they are too many to list."""
    count = len(numbers[: limits.LISTED_WORDS + 1])
    if count <= limits.LISTED_WORDS:
        shell.spend(count // 16)
        return [str(number).zfill(width) for number in numbers]
    return [symbol(span.text, progression=(str(numbers.start), numbers.step))]


def inclusive_range(first: int, last: int, step: int) -> range:
    if step > 0:
        return range(first, last + 1, step)
    return range(first, last - 1, step)


def _first_braces(parts: tuple[Part, ...]) -> _Braces | None:
    for position, part in enumerate(parts):
        if isinstance(part, Literal) and not part.quoted and "{" in part.text:
            match = _BRACES.search(part.text)
            if match:
                return _Braces(position, part, match)
    return None


def _choices(shell: Shell, match: re.Match[str], span: Span) -> list[str]:
    if match["listed"] is not None:
        return match["listed"].split(",")
    first, last = match["first"], match["last"]
    step = int(match["step"] or 1) or 1
    if int(first) > int(last):
        step = -step
    width = 0
    if re.match("-?0.", first) or re.match("-?0.", last):
        width = max(len(first), len(last))
    return progression(shell, inclusive_range(int(first), int(last), step), span, width)
