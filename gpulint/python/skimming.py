"""Looks at Python without parsing it, to tell when a parse cannot change an answer. It may only err towards parsing.

Most modules are only ever skimmed, so each pattern starts with a plain word, which is the quickest to search for.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple

_MOST_OPENING_IMPORTS = 50
_FROM_IMPORT = regex(
    r"from(?<!\wfrom)[ \t]*+([\w.]++)[ \t\\\n]*+import[ \t]*+(\((?:[^()#]|#.*)*+\)|(?:[\w, \t]|\\\n)*+)"
)
_PLAIN_IMPORT = regex(r"import[ \t]((?:[\w., \t]|\\\n)*+)")
_NUMBER = regex(r"(?<![\w.-])([0-9]++)(?![.eE])([xXoObB_{]?)")
_DOTTED_NAME = regex(r"[\w.]+")


class Import(NamedTuple):
    module: str  # a relative one starts with its dots
    names: tuple[str, ...] = ()  # what `from` takes from it


def likely_imports(text: str) -> list[Import]:
    """There may be too many."""
    found = []
    for base, names in _FROM_IMPORT.findall(text):
        found.append(Import(base, tuple(_DOTTED_NAME.findall(names))))
    for match in _PLAIN_IMPORT.finditer(text):
        if _character_before(text, match.start()) in "\n;:":
            found += map(Import, _DOTTED_NAME.findall(match[1]))
    return found


def opening_imports(text: str) -> Iterator[tuple[str, int]]:
    """The packages that a module's first unindented lines seem to import, each with its offset."""
    imports = [(match[1], match.start()) for match in _FROM_IMPORT.finditer(text)]
    imports += [(match[1], match.start()) for match in _PLAIN_IMPORT.finditer(text)]
    for names, offset in sorted(imports, key=lambda item: item[1])[:_MOST_OPENING_IMPORTS]:
        first = _DOTTED_NAME.match(names)
        if first and not names.startswith(".") and text[offset - 1 : offset] in ("", "\n"):
            yield first[0].partition(".")[0], offset


def starts_statement(text: str, offset: int) -> bool:
    """True only if this line's start is certainly outside any string or bracket."""
    lines = text[:offset].splitlines()
    if all(map(_is_plain_line, lines)):
        return True
    from gpulint.python.builtin_parser import syntax_tree

    return syntax_tree(text[:offset]) is not None


def _is_plain_line(line: str) -> bool:
    """It opens nothing that the next line could lie in."""
    return line.startswith("#") or not any(character in line for character in "\"'([{\\")


def may_hold(text: str, pattern: str) -> bool:
    """It is found somewhere but on the lines that are comments."""
    return any(not _is_in_comment(text, offset) for offset in places_of(text, pattern))


def places_of(text: str, pattern: str) -> Iterator[int]:
    """Most patterns are a choice of plain words, which are quicker to find one by one."""
    words = pattern.split("|")
    if all(word.isidentifier() for word in words):
        for word in words:
            yield from offsets_of(text, word)
    else:
        yield from (match.start() for match in re.finditer(pattern, text))


def may_call(text: str, function: str) -> bool:
    """A name with this end is called, or is imported under another."""
    return next(calls_of(text, function), None) is not None


def calls_of(text: str, function: str) -> Iterator[re.Match[str]]:
    """Each ends after the opening bracket, or after the other name."""
    return _matches(text, function, r"(?:[\s\\)]*\(|[\s\\]+as[\s\\]+\w+[ \t]*(?:[,);#\n]|$))")


def may_pass(text: str, keyword: str) -> bool:
    return next(passings_of(text, keyword), None) is not None


def passings_of(text: str, keyword: str) -> Iterator[re.Match[str]]:
    """Each ends after the `=`."""
    return _matches(text, keyword, r"[\s\\]*=(?!=)")


def _matches(text: str, word: str, rest: str) -> Iterator[re.Match[str]]:
    if word not in text:
        return
    for match in re.finditer(re.escape(word) + rest, text):
        if not _is_in_comment(text, match.start()):
            yield match


def may_spell_number(code: str, least: int) -> bool:
    """It has a whole number that is at least this, one that is oddly written, or parts to put one together from."""
    for digits, rest in _NUMBER.findall(code):
        if rest or len(digits) > 9 or int(digits) >= least:
            return True
    return any(f"}}{following}" in code for following in "{0123456789")


def offsets_of(text: str, word: str) -> Iterator[int]:
    offset = text.find(word)
    while offset >= 0:
        yield offset
        offset = text.find(word, offset + 1)


def _is_in_comment(text: str, offset: int) -> bool:
    """Its line starts with `#`, and cannot end or interrupt a string that it may lie in."""
    nearby = text[max(offset - 200, 0) : offset]
    _, newline, line = nearby.rpartition("\n")
    if not newline and len(nearby) < offset:
        return False
    return line.lstrip().startswith("#") and not any(mark in line for mark in ('"""', "'''", "{"))


def _character_before(text: str, offset: int) -> str:
    """Past any blanks. Empty at the start."""
    while offset and text[offset - 1] in " \t":
        offset -= 1
    return text[offset - 1 : offset]
