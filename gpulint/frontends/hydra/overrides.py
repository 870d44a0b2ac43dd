"""The words of a command line that set something in a config, by Hydra's grammar."""

from __future__ import annotations

import re

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.frontends.keywords import UNSETTLED, Entries, Given
from gpulint.frontends.texts import stripped
from gpulint.text.symbolic import Text, as_symbol

COMMAND_LINE = "command line"
_OVERRIDE = regex(r"(?s)(?P<mark>\+\+|\+|~)?(?P<key>[\w/@][\w./@-]*)(?:=(?P<value>.*))?")
_ITEM = r"""(?:'[^']*+'|"[^"]*+"|\[[^\]]*+\]|\{[^}]*+\}|\([^)]*+\)|\\.|[^,])+"""
_WORDS = {"null": None, "true": True, "false": False}
_SWEEP = regex(r"(?:choice|range|glob|interval)\(")


class Override(NamedTuple):
    mark: str  # `+`, `++`, `~` or nothing
    given: Given  # its name is the whole dotted key
    is_sweep: bool


def read_override(word: Text) -> Override | None:
    match = _OVERRIDE.fullmatch(word.text)
    if match is None:
        return None
    mark, key = match["mark"] or "", word.slice(*match.span("key"))
    given = Given(key.text, key.place, None, key.place, COMMAND_LINE)
    if match["value"] is None:
        return Override(mark, given, is_sweep=False)
    value = word.slice(match.start("value"))
    if len(value.words(_ITEM)) > 1 or _SWEEP.match(value.text):
        return Override(mark, given._replace(data=value.text, span=value.place), is_sweep=True)
    return Override(mark, _value(given, value, depth=0), is_sweep=False)


def _value(given: Given, written: Text, depth: int) -> Given:
    if written.text.strip():
        written = stripped(written)
    text, inner = written.text, written.slice(1, -1)
    given = given._replace(data=text, span=written.place)
    ends = text[:1] + text[1:][-1:]
    if ends in ("''", '""'):
        return given._replace(data=inner.text, span=inner.place)
    if as_symbol(text) or depth > 1 or re.match(r"\w+\(", text):
        return given._replace(data=UNSETTLED)
    if ends == "[]":
        return given._replace(data=[_value(given, item, depth + 1) for item in inner.words(_ITEM)])
    if ends == "{}":
        return given._replace(data=_mapping(given, inner, depth + 1))
    if re.fullmatch(r"[-+]?(0|[1-9][0-9]{0,17})", text):
        return given._replace(data=int(text))
    if re.fullmatch(r"[-+]?[0-9]{0,17}\.[0-9]+", text):
        return given._replace(data=float(text))
    return given._replace(data=_WORDS.get(text.lower(), re.sub(r"\\([, =:()\[\]])", r"\1", text)))


def _mapping(given: Given, inner: Text, depth: int) -> Entries:
    entries = Entries()
    for item in inner.words(_ITEM):
        if match := re.match(r"\s*([\w-]+)\s*:", item.text):
            named = given._replace(name=match[1], key=item.slice(*match.span(1)).place)
            entries[match[1]] = _value(named, item.slice(match.end()), depth)
    return entries
