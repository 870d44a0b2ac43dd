"""Parses the values of Slurm's options. Each parser returns None for what Slurm refuses."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Annotated, Any

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.base.values import UNLIMITED, Duration, Maybe, Unknown, parse_duration, parse_integer, parse_memory
from gpulint.data.tables import table
from gpulint.facts.things import Thing
from gpulint.sites import node_lists
from gpulint.slurm.options import constraint, gres
from gpulint.slurm.options.gres import items_of
from gpulint.slurm.options.table import Releases

_JOB = r"\s*\+?0*[1-9][0-9]*(?:_(?:\*|[0-9]*|\[[0-9,-]+\]))?"
_DEPENDENCY = regex(
    rf"singleton|(?:after(?:ok|notok|any|corr|burstbuffer)?|expand)(?::{_JOB}(?:\+0*[1-9][0-9]*)?(?:\(\w+\))?)+|{_JOB}",
    re.IGNORECASE,
)
_ARRAY_RANGE = regex(
    r"\[?\s*\+?(?P<first>[0-9]{0,18})\]?(?:-\+?(?P<last>[0-9]{0,18})\]?(?::(?P<step>[0-9]{0,18})\]?)?)?(?:%.*)?"
)
_NODE_SIZES = regex(r"[0-9]{1,5}(-[0-9]{1,5}(:[0-9]{1,5})?)?(,[0-9]{1,5}(-[0-9]{1,5})?)*,?")
_NODE_RANGE = regex(
    r"(?:\s*\+?(?P<least>[0-9]{1,18})(?P<least_unit>[km]?)\s*)?"
    r"(?P<dash>-(?:(?P<most>[0-9]{1,18})(?P<most_unit>[km]?))?)?",
    re.IGNORECASE,
)
_ANY_NUMBER_OF_NODES = 2**31
_LONGEST_FORM = 500  # characters that the patterns of the table look at
_MOST_INDICES_LISTED = 10**5  # to count those that overlapping ranges share only once


class Array(Thing):
    """The indices of a job array."""

    tasks: Annotated[int, "How many tasks it has."]
    last: Annotated[int, "Its highest index."]
    throttle: Annotated[int | None, "How many may run at once: the N of `%N`."]
    ranges: list[range]  # its indices


class NodeRange(NamedTuple):
    least: int
    most: int


def parse(type_name: str, text: str, releases: Releases) -> Any:
    if not type_name:
        return text
    if type_name in _PARSERS:
        return _PARSERS[type_name](text, releases)
    for form in filter(releases.overlap, value_type(type_name)["forms"]):
        if re.fullmatch(form["pattern"], text[:_LONGEST_FORM], re.IGNORECASE):
            return text
    return None


def value_type(name: str) -> dict[str, Any]:
    found: dict[str, Any] = table("slurm-values").get(name, {})
    return found


def is_checked_last(type_name: str) -> bool:
    """The controller reads such a value, not the command, so only the one that wins is checked."""
    return bool(value_type(type_name).get("last"))


def unknown_mail_events(text: str) -> list[str]:
    events = value_type("mail-events")["words"]
    return [word for word in items_of(text) if word.upper() not in events]


def _time(text: str, releases: Releases) -> Duration | None:
    # Slurm reads a leading dash as a negative number of days, and that wraps round to a huge limit.
    if text.startswith("-") and re.fullmatch("-[0-9]+", text):
        return UNLIMITED
    if text.endswith("-") and re.fullmatch("[0-9]+-", text):
        return parse_duration(text + "0")
    return parse_duration(text)


def _count(text: str, releases: Releases) -> int | None:
    number = parse_integer(text)
    if number is None or number < 1:
        return None
    return number


def _nodes(text: str, releases: Releases) -> NodeRange | None:
    if count := _count(text, releases):
        return NodeRange(count, count)
    if ("," in text or ":" in text) and _NODE_SIZES.fullmatch(text):
        return _node_sizes(text, releases)
    match = _NODE_RANGE.fullmatch(text)
    if not match or not text:
        return None
    least = gres.scaled(match["least"] or "1", match["least_unit"])
    if not match["dash"]:
        return NodeRange(least, least)
    if not match["most"]:
        return None
    most = gres.scaled(match["most"], match["most_unit"]) or _ANY_NUMBER_OF_NODES
    if least > most:
        return None
    return NodeRange(max(least, 1), most)


def _node_sizes(text: str, releases: Releases) -> NodeRange | None:
    """A choice of sizes: `1,2,4` or `2-8:2`."""
    if releases.all_until("22.05"):
        return None
    sizes = [int(size) for size in re.findall(r"(?<![:0-9])[0-9]+", text)]
    return NodeRange(min(sizes), max(sizes))


def _hosts(text: str, releases: Releases) -> Maybe[list[str]]:
    if "/" in text or "{" in text:
        return Unknown("the nodes are named by a file or a function")
    try:
        return node_lists.expand(text)
    except ValueError:
        return None


def _array(text: str, releases: Releases) -> Array | None:
    ranges = []
    for item in items_of(text):
        indices = _array_range(item)
        if indices is None:
            return None
        ranges.append(indices)
    tasks = sum(map(len, ranges))
    if len(ranges) > 1 and tasks < _MOST_INDICES_LISTED:
        tasks = len(set[int]().union(*ranges))
    last = max((indices.stop - 1 for indices in ranges), default=0)
    return Array(tasks=tasks, last=last, throttle=_throttle(text), ranges=ranges)


def _array_range(item: str) -> range | None:
    match = _ARRAY_RANGE.fullmatch(item)
    if not match or item.lstrip("[").startswith("-"):
        return None
    numbers = {name: int(digits or 0) for name, digits in match.groupdict().items() if digits is not None}
    first = numbers["first"]
    last = numbers.get("last", first)
    step = numbers.get("step", 1)
    if last < first or step == 0:
        return None
    return range(first, last + 1, step)


def _throttle(text: str) -> int | None:
    match = re.search(r"%([0-9]{1,18})", text)
    if match is None:
        return None
    return int(match[1]) or None


def _dependency(text: str, releases: Releases) -> str | None:
    if text in ("", "0"):
        return text
    if "," in text and "?" in text and releases.all_since("26.05"):
        return None
    has_bare_id = False
    for item in re.split(r"\?|,(?![^\[]*\])", text):
        if not _DEPENDENCY.fullmatch(item):
            return None
        if has_bare_id and ":" in item:  # Slurm takes no typed dependency after a bare job id
            return None
        has_bare_id = has_bare_id or item[0].isdigit()
    return text


def _mail_events(text: str, releases: Releases) -> str | None:
    """One known event is enough: Slurm drops the others."""
    if len(unknown_mail_events(text)) == len(items_of(text)):
        return None
    return text


def _names(text: str, releases: Releases) -> list[str] | None:
    names = items_of(text)
    if not names and releases.all_until("22.05"):
        return None
    return names


_PARSERS: dict[str, Callable[[str, Releases], Any]] = {
    "time": _time,
    "memory": lambda text, _: parse_memory(text),
    "count": _count,
    "nodes": _nodes,
    "hosts": _hosts,
    "gres": gres.parse_gres,
    "gpus": gres.parse_gpus,
    "tres": gres.parse_tres,
    "array": _array,
    "constraint": lambda text, _: constraint.parse(text),
    "dependency": _dependency,
    "mail-events": _mail_events,
    "names": _names,
    "name": lambda text, _: text.lower() or None,
}
