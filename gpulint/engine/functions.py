"""The functions that rules can call. Each takes known values: an unknown argument makes the result unknown."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gpulint.base.spelling import nearest
from gpulint.base.tuples import NamedTuple
from gpulint.base.values import Duration, Memory, is_digits, parse_memory, parse_version
from gpulint.engine import patterns


class Function(NamedTuple):
    parameters: tuple[str, ...]  # type names; `list` is any list or mapping, `item` its item, `any` anything
    result: str
    call: Callable[..., Any]
    meaning: str


def display(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, (list, dict)):
        return ", ".join(map(display, value))
    if isinstance(value, float):
        return f"{value:g}"
    return str(value)


def _like(text: str, wildcards: str | list[str]) -> bool:
    from fnmatch import fnmatchcase

    if isinstance(wildcards, str):
        return fnmatchcase(text, wildcards)
    return any(fnmatchcase(text, wildcard) for wildcard in wildcards)


def _matches(text: str, pattern: str) -> bool:
    return patterns.search(pattern, text) is not None


def _groups(text: str, pattern: str) -> list[str] | None:
    match = patterns.search(pattern, text)
    if match is None:
        return None
    return [match[0], *match.groups("")]


def _replace(text: str, pattern: str, new: str) -> str:
    return patterns.substitute(pattern, new, text)


def _typo_of(name: str, names: list[Any]) -> str | None:
    from gpulint.sites.typos import typo_of

    return typo_of(name, map(display, names))


def _hostlist(names: list[str]) -> str:
    from gpulint.sites.node_lists import compress

    return compress(names)


def _count(number: float, noun: str) -> str:
    if number == 1:
        return f"{display(number)} {noun}"
    return f"{display(number)} {noun}s"


def _number(text: str) -> int | None:
    if is_digits(text):
        return int(text)
    return None


PATTERN_FUNCTIONS = ("matches", "groups", "replace")  # their second argument is a regular expression
FUNCTIONS = {
    "any": Function(("list",), "bool", any, "Whether some item is true. One true item outweighs unknown ones."),
    "all": Function(("list",), "bool", all, "Whether every item is true. True of an empty list."),
    "len": Function(("list",), "number", len, "The number of items."),
    "sum": Function(("list",), "item", sum, "The items added up."),
    "min": Function(("list",), "item", lambda items: min(items, default=None), "The least item, if any."),
    "max": Function(("list",), "item", lambda items: max(items, default=None), "The greatest item, if any."),
    "first": Function(("list",), "item", lambda items: next(iter(items), None), "The first item, if any."),
    "values": Function(("list",), "values", lambda mapping: list(mapping.values()), "The values of a mapping."),
    "known": Function(("any",), "same", lambda value: value, "The value, or not set if it is unknown."),
    "like": Function(("text", "any"), "bool", _like, "Whether text matches a wildcard pattern, or one of a list."),
    "matches": Function(("text", "text"), "bool", _matches, "Whether a regular expression is found in the text."),
    "groups": Function(
        ("text", "text"), "texts", _groups, "The match of a regular expression, then its groups, if it is found."
    ),
    "replace": Function(
        ("text", "text", "text"), "text", _replace, "The text with every match of a regular expression replaced."
    ),
    "join": Function(
        ("text", "list"),
        "text",
        lambda separator, items: separator.join(map(display, items)),
        "The items as text, with a separator.",
    ),
    "nearest": Function(
        ("text", "list"),
        "text",
        lambda name, names: nearest(name, map(display, names)),
        "The name in the list that was probably meant, if any.",
    ),
    "typo_of": Function(
        ("text", "list"),
        "text",
        _typo_of,
        "The one name in the list that is a single slip away, if any. A different number is never a slip.",
    ),
    "spell": Function(
        ("Job", "text", "any"),
        "text",
        lambda job, option, value: job.dialect.spell(option, display(value)),
        "An option with its value, in the job's own language: `--time 4:00:00`, or `runtime=240` in a Snakefile.",
    ),
    "option_name": Function(
        ("Job", "text"),
        "text",
        lambda job, option: job.dialect.name_of(option),
        "An option's name in the job's own language: `--time`, or `runtime` in a Snakefile.",
    ),
    "hostlist": Function(("list",), "text", _hostlist, "Node names in Slurm's short form."),
    "count": Function(("number", "text"), "text", _count, "A number and its noun: `1 GPU`, `2 GPUs`."),
    "number": Function(("text",), "number", _number, "Text as a whole number, if it is one."),
    "size": Function(("text",), "memory", parse_memory, "Text as a memory size, if it is one."),
    "version": Function(("text",), "version", parse_version, "A version to compare: `version('8.0')`."),
    "minutes": Function(("number",), "duration", Duration, "A duration."),
    "hours": Function(("number",), "duration", lambda number: Duration(number * 60), "A duration."),
    "days": Function(("number",), "duration", lambda number: Duration(number * 1440), "A duration."),
    "mb": Function(("number",), "memory", Memory, "A memory size."),
    "gb": Function(("number",), "memory", lambda number: Memory(number * 1024), "A memory size."),
}
