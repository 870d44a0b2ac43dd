"""Formatting and editing of strings. Every part of a result keeps the place where it is written."""

from __future__ import annotations

import os.path
import re
import shlex
from collections.abc import Callable

from gpulint.python.values.model import as_string, is_constant, is_scalar, text_of, unknown_text
from gpulint.text.placed import Value, concatenated
from gpulint.text.source import Span
from gpulint.text.symbolic import is_known

Lookup = Callable[[str], Value | None]  # a template's argument, by its name or its position

_BRACE_FIELD = re.compile(r"\{\{|\}\}|\{(?P<name>[^{}!:]*)(?:!(?P<conversion>\w))?(?::(?P<spec>[^{}]*))?\}|[{}]")
_PERCENT_FIELD = re.compile(r"%(?:\((?P<name>[^()]*)\))?(?P<spec>[-+ #0]*[0-9]{0,2}(?:\.[0-9]{1,2})?.?)", re.DOTALL)
_DOLLAR_FIELD = re.compile(r"\$(?:\$|(?P<name>[A-Za-z_]\w*)|\{(?P<braced>[A-Za-z_]\w*)\})")
_HUGE_WIDTH = re.compile(r"[0-9]{3}")
_MOST_FIELDS = 2000


def part(whole: Value, start: int, end: int | None = None) -> Value:
    text = whole._replace(defaults=()).placed(whole.data).slice(start, end)
    return Value(text.text, text.place, whole.defaults)


def _common_start(texts: list[str]) -> str:
    return os.path.commonprefix(texts)  # noqa: RUF071 (they are not paths)


def _substituted(
    template: Value, pattern: re.Pattern[str], fill: Callable[[re.Match[str]], Value | None], span: Span
) -> Value:
    """`fill` gives None for a field that Python would stop at."""
    fields = list(pattern.finditer(template.data))
    if template.unknown or len(fields) > _MOST_FIELDS:
        return unknown_text(span, template)
    parts = []
    position = 0
    for field in fields:
        filling = fill(field)
        if filling is None:
            return unknown_text(span, template)
        parts += [part(template, position, field.start()), filling]
        position = field.end()
    return concatenated([*parts, part(template, position)], span)


def formatted(value: Value, conversion: str | None, spec: str | None) -> Value:
    """One field of an f-string or of `format`."""
    if conversion in (None, "s") and not spec:
        return as_string(value)
    if not is_constant(value) or _HUGE_WIDTH.search(spec or ""):
        return unknown_text(value.span, value)
    data = value.data
    if conversion in ("r", "a"):
        data = repr(data)
    try:
        return value._replace(data=format(data, spec or ""))
    except (TypeError, ValueError, OverflowError):
        return unknown_text(value.span, value)


def with_braces_filled(template: Value, lookup: Lookup, span: Span) -> Value:
    positions = iter(range(_MOST_FIELDS))

    def fill(field: re.Match[str]) -> Value | None:
        if field[0] in ("{{", "}}"):
            return part(template, field.start(), field.start() + 1)
        if field["name"] is None:
            return None
        value = lookup(field["name"] or str(next(positions)))
        if value is None:
            return unknown_text(part(template, *field.span()).span)
        return formatted(value, field["conversion"], field["spec"])

    return _substituted(template, _BRACE_FIELD, fill, span)


def with_percents_filled(template: Value, lookup: Lookup, span: Span) -> Value:
    positions = iter(range(_MOST_FIELDS))

    def fill(field: re.Match[str]) -> Value | None:
        if field[0] == "%%":
            return part(template, field.start(), field.start() + 1)
        value = lookup(field["name"] or str(next(positions)))
        if value is None:
            return unknown_text(part(template, *field.span()).span)
        if field["spec"] == "s" or (field["spec"] in ("d", "i") and not is_constant(value)):
            return as_string(value)
        if not is_constant(value):
            return unknown_text(value.span, value)
        try:
            return value._replace(data=f"%{field['spec']}" % value.data)
        except (TypeError, ValueError, OverflowError):
            return None

    return _substituted(template, _PERCENT_FIELD, fill, span)


def with_dollars_filled(template: Value, lookup: Lookup, span: Span) -> Value:
    """As `string.Template` does. A field for which `lookup` has nothing stays as it is."""

    def fill(field: re.Match[str]) -> Value:
        if field[0] == "$$":
            return part(template, field.start(), field.start() + 1)
        return as_string(lookup(field["name"] or field["braced"]) or part(template, *field.span()))

    return _substituted(template, _DOLLAR_FIELD, fill, span)


def replaced(text: Value, old: Value, new: Value, span: Span) -> Value | None:
    if not (is_constant(old) and isinstance(old.data, str) and old.data):
        return None
    return _substituted(text, re.compile(re.escape(old.data)), lambda _: as_string(new), span)


def stripped(text: Value, method: str, characters: str | None) -> Value:
    """An unknown part is taken to have nothing to strip."""
    start, end = 0, len(text.data)
    if method != "rstrip":
        start = len(text.data) - len(text.data.lstrip(characters))
    if method != "lstrip":
        end = len(text.data.rstrip(characters))
    return part(text, start, max(start, end))


def dedented(text: Value, span: Span) -> Value:
    indents = re.findall(r"(?m)^[ \t]*(?=[^ \t\n])", text.data)
    margin = _common_start(indents)
    removed = r"(?m)^[ \t]+$"
    if margin:
        removed += f"|^{margin}"
    return _substituted(text, re.compile(removed), lambda _: Value("", span), span)


def shell_quoted(word: Value) -> Value:
    text = as_string(word)
    if text.unknown or (is_known(text.data) and shlex.quote(text.data) == text.data):
        return text
    return in_single_quotes(text)


def in_single_quotes(text: Value) -> Value:
    """The quotes are placed, with no width, at the text's two ends."""
    opening, closing = part(text, 0, 0)._replace(data="'"), part(text, len(text.data))._replace(data="'")
    if "'" in text.data:
        text = replaced(text, Value("'", text.span), Value("'\\''", text.span), text.span) or text
    return concatenated([opening, text, closing], text.span)


def joined_path(steps: list[Value], span: Span) -> Value | None:
    """A Path is its text."""
    if not steps or not all(map(is_scalar, steps)):
        return None
    parts: list[Value] = []
    for step in steps:
        if text_of(step).startswith("/"):
            parts = []
        parts += [Value("/", span), as_string(step)]
    return concatenated(parts[1:], span)


def what_is_shared(values: list[Value]) -> Value | None:
    """For texts that branches have built: the lines, or the words, at their start and end that are the same in all."""
    texts: list[str] = [value.data for value in values]
    start = _common_start(texts)
    if "\n" in start:
        return _around_unknown(values, start.rindex("\n") + 1, "\n")
    is_appended_to = start in texts and (start.endswith(" ") or all(text[len(start) :][:1] in " " for text in texts))
    if start.strip() and is_appended_to:
        return _around_unknown(values, len(start), " ")
    return None


def _around_unknown(values: list[Value], length: int, separator: str) -> Value:
    longest = max(values, key=lambda value: len(value.data))
    rests = [separator + value.data[length:] for value in values]
    ending = _common_start([rest[::-1] for rest in rests])[::-1]
    parts = [part(longest, 0, length), unknown_text(part(longest, length).span, *values)]
    if separator == " ":
        parts.insert(1, Value(" ", longest.span))
    if separator in ending:
        kept = len(ending.partition(separator)[2])
        parts += [Value(separator, longest.span), part(longest, len(longest.data) - kept)]
    return concatenated(parts, longest.span)
