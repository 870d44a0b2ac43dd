"""Generic resources: the values of --gres, the --gpus options and --tres-per-task.

Each parser returns None for what Slurm refuses.
"""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.base.values import Maybe, Unknown
from gpulint.slurm.options.table import Releases
from gpulint.text.symbolic import is_known, settled

_COUNT = regex(r"(?i)\+?([0-9]{1,18})(?:([kmgtp])(?:i?b)?)?")
_BAD_COUNT = regex(r"-[0-9]+|[0-9]+\.[0-9]+")
_NAME = regex(r"[A-Za-z][\w.-]*")
_UNITS = ("", "k", "m", "g", "t", "p")


class Gres(NamedTuple):
    name: str
    model: str | Unknown | None
    amount: int | Unknown


def scaled(number: str, unit: str | None) -> int:
    return int(int(number) * 1024 ** _UNITS.index((unit or "").lower()))


def items_of(text: str) -> list[str]:
    """The items of a list with commas. Slurm passes over empty ones."""
    return [item for item in text.split(",") if item]


def parse_gres(text: str, releases: Releases) -> Maybe[list[Gres]]:
    if text.lower() in ("none", "help", "list"):
        return []
    is_old = releases.all_until("22.05")
    if is_old and (not text or text.endswith(",")):
        return None
    found = []
    for item in items_of(text):
        if not releases.all_since("26.05"):
            item = item.removeprefix("gres:")
        if not is_old:
            item = item.removeprefix("gres/")
        gres = _parse_item(item, takes_equals=not is_old)
        if not isinstance(gres, Gres):
            return gres
        found.append(gres)
    return found


def parse_gpus(text: str, releases: Releases) -> Maybe[list[Gres]]:
    return _parse_items([f"gpu:{item}" for item in items_of(text)], releases)


def parse_tres(text: str, releases: Releases) -> Maybe[list[Gres]]:
    items = [item for item in items_of(text) if not item.startswith("license")]
    for item in items:
        if is_known(item[0]) and not item.lower().startswith(("cpu", "gres")):
            return None
    return _parse_items([item.replace("gres:", "gres/") for item in items], releases)


def _parse_items(items: list[str], releases: Releases) -> Maybe[list[Gres]]:
    if not items:
        return []
    return parse_gres(",".join(items), releases)


def _parse_item(item: str, *, takes_equals: bool) -> Maybe[Gres]:
    """NAME[:TYPE][:COUNT], where newer releases also take = before the count."""
    head, equals, count = item.partition("=")
    name, *fields = head.split(":")
    if not is_known(name):
        return Unknown("the kind of GRES is not known until the script runs")
    if not _is_valid_name(name) or (equals and not takes_equals):
        return None
    if equals:
        fields.append(count)
    elif not fields or (len(fields) == 1 and _is_type(fields[0])):
        fields.append("1")
    if len(fields) > 2 or "" in fields:
        return None
    amount = _parse_count(fields[-1])
    if amount is None or (name.isdigit() and isinstance(amount, int)):
        return None
    if len(fields) == 2:
        return Gres(name, settled(fields[0]), amount)
    return Gres(name, None, amount)


def _is_valid_name(name: str) -> bool:
    if name == "gpu":
        return True
    if name.lower() in ("gpu", "gpus", "gres"):
        return False
    return name.isdigit() or _NAME.fullmatch(name) is not None


def _is_type(field: str) -> bool:
    return is_known(field) and not _COUNT.fullmatch(field) and not _BAD_COUNT.fullmatch(field)


def _parse_count(field: str) -> Maybe[int]:
    count = settled(field)
    if isinstance(count, Unknown):
        return count
    match = _COUNT.fullmatch(count)
    if match is None:
        return None
    return scaled(match[1], match[2])
