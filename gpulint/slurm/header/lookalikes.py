"""Dashes, quotes and spaces that word processors and web pages put in place of the ASCII ones."""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.facts.problems import Problem
from gpulint.slurm.header import word_splitting
from gpulint.slurm.options.arguments import LOOKALIKE_DASHES
from gpulint.slurm.options.setting import Setting
from gpulint.slurm.options.table import OptionTable
from gpulint.text.odd_spaces import INVISIBLE, ODD_SPACES
from gpulint.text.source import Span
from gpulint.text.stray_bytes import code_of, stray
from gpulint.text.symbolic import Text, is_known, show

# The bytes are those of a file that Windows saved.
_OPENING_QUOTES = "\u2018\u201c\u201e" + stray(b"\x91\x93\x84")

_TO_ASCII = str.maketrans({
    **dict.fromkeys(LOOKALIKE_DASHES, "-"),
    **dict.fromkeys("\u2018\u2019" + stray(b"\x91\x92"), "'"),
    **dict.fromkeys("\u201c\u201d\u201e" + stray(b"\x93\x94\x84"), '"'),
    **dict.fromkeys(ODD_SPACES, " "),
    **dict.fromkeys(INVISIBLE, ""),
})  # fmt: skip
# In free text such as a job name, only these change what was meant.
_HARMFUL_IN_TEXT = regex(rf"^[{_OPENING_QUOTES}]|[{INVISIBLE}]|^[{ODD_SPACES}]|[{ODD_SPACES}]($|-)")
# A word processor makes one long dash out of two hyphens.
_LONG_OPTION_DASH = regex(rf"(?<=[\s{INVISIBLE}])(?:-?[{LOOKALIKE_DASHES}]+-?)(?=[a-z][a-z-]{{2}})")
_SPACE_AFTER_EQUALS = regex(rf"(?<==)[{ODD_SPACES}]+")


def in_ascii(directive: str) -> str:
    mended = _LONG_OPTION_DASH.sub("--", directive)
    mended = _SPACE_AFTER_EQUALS.sub("", mended).translate(_TO_ASCII)
    if directive.endswith((" ", "\t")):
        return mended
    return mended.rstrip(" ")


def find(line: Span, words: list[Text], settings: list[Setting], table: OptionTable) -> Problem | None:
    """The first character that changes what the directive means."""
    free_texts = [setting.written for setting in settings if setting.option.type in ("", "path")]
    for word in words:
        character = _harmful_character(word, free_texts)
        if character:
            return _problem(line, character, table)
    return None


def _harmful_character(word: Text, free_texts: list[str]) -> Text | None:
    position = next((index for index, letter in enumerate(word.text) if ord(letter) in _TO_ASCII), None)
    if position is None:
        return None
    free_text = next((text for text in free_texts if text and word.text.endswith(text)), "")
    is_in_free_text = position >= len(word.text) - len(free_text)
    if is_in_free_text and not _HARMFUL_IN_TEXT.search(free_text):
        return None
    return word.slice(position, position + 1)


def _problem(line: Span, character: Text, table: OptionTable) -> Problem:
    code = line._replace(end=line.start + 1 + word_splitting.comment_start(line.text[1:]))
    problem = Problem(
        kind="lookalike",
        span=character.place,
        value=code_of(character.text),
        suggestion=show(in_ascii(code.text)),
    )
    if is_known(code.text) and _reads_cleanly(in_ascii(code.text), line, table):
        problem.target = code
    return problem


def _reads_cleanly(directive: str, line: Span, table: OptionTable) -> bool:
    """A no-break space may have been all that held a value together."""
    body = Text(directive[word_splitting.body_start(directive, 0) :], line)
    return not word_splitting.read_directive_lines([body], table).problems
