"""Turns the limit columns of sacctmgr into the limits of a site file, and notes those that it cannot."""

from __future__ import annotations

import math
import re
from typing import Any, TypeVar

from gpulint.base.tuples import NamedTuple
from gpulint.base.values import UNLIMITED, Duration, Memory, parse_duration, parse_integer
from gpulint.sites.format import SIZE_SUFFIXES
from gpulint.sites.importing.slurm_output import Row

T = TypeVar("T")
Entry = dict[str, Any]

_IN_ALL = {"gres/gpu": "max-gpus", "cpu": "max-cpus", "node": "max-nodes", "mem": "max-memory"}
_KEYS_BY_COLUMN = {
    "MaxTRES": _IN_ALL,
    "MaxTRESPU": _IN_ALL,
    "MaxTRESPA": _IN_ALL,
    "GrpTRES": _IN_ALL,
    "MaxTRESPerNode": {"gres/gpu": "max-gpus-per-node", "cpu": "max-cpus-per-node", "mem": "max-memory-per-node"},
    "MaxTRESMins": {"gres/gpu": "max-gpu-time"},
    "MinTRES": {"gres/gpu": "min-gpus", "cpu": "min-cpus", "node": "min-nodes", "mem": "min-memory"},
    "MaxWall": {"": "max-time"},
    "MaxSubmit": {"": "max-queued-jobs"},
    "MaxSubmitPU": {"": "max-queued-jobs"},
    "MaxSubmitPA": {"": "max-queued-jobs"},
    "GrpSubmit": {"": "max-queued-jobs"},
}
_SCOPES = {"MaxTRES": "job", "MaxTRESPU": "user", "MaxTRESPA": "project", "GrpTRES": "project"}
_TYPED_GPU = "gres/gpu:"


class Limit(NamedTuple):
    """One amount in one column: `gres/gpu=4` in MaxTRES. A column that holds a single amount has no resource."""

    column: str
    resource: str
    text: str

    @property
    def key(self) -> str | None:
        """The key of a site file that holds it."""
        if self.amount is None:
            return None
        if self.column in _SCOPES and self.resource.startswith(_TYPED_GPU):
            return "max-gpus-by-type"
        return _KEYS_BY_COLUMN.get(self.column, {}).get(self.resource)

    @property
    def amount(self) -> int | None:
        """In minutes for a time, and in megabytes for memory."""
        if self.column == "MaxWall":
            return minutes(self.text)
        match = re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]{1,6})?)([KMGTP]?)", self.text)
        if match is None:
            return None
        power = SIZE_SUFFIXES.index(match[2])
        if self.resource == "mem" and power:
            power -= SIZE_SUFFIXES.index("M")
        return math.ceil(float(match[1]) * math.pow(1024, power))

    def __str__(self) -> str:
        if self.resource:
            return f"{self.column} {self.resource}={self.text}"
        return f"{self.column}={self.text}"


def limits_in(row: Row) -> list[Limit]:
    limits = []
    for column, text in row.items():
        if not column.startswith(("Max", "Min", "Grp")):
            continue
        for item in text.split(","):
            resource, _, amount = item.rpartition("=")
            limits.append(Limit(column, resource, amount))
    return limits


def entry_of(limits: list[Limit]) -> Entry:
    """Where several columns come to one key, the strictest stands."""
    entry: Entry = {}
    for limit in limits:
        key, amount = limit.key, limit.amount
        if key is None or amount is None:
            continue
        if key == "max-gpus-by-type":
            tighten(entry, {key: {limit.resource.removeprefix(_TYPED_GPU): amount}})
        elif key == "max-gpus":
            tighten(entry, {key: amount, "cap-scope": _SCOPES[limit.column]})
        elif amount or not key.endswith("-time"):  # a site file reads a time of zero as no limit
            tighten(entry, {key: amount})
    return entry


def tighten(entry: Entry, limits: Entry) -> None:
    """Adds limits to an entry, where they are stricter than its own."""
    for key, amount in limits.items():
        if key == "max-gpus-by-type":
            by_type = entry.setdefault(key, {})
            for name, count in amount.items():
                by_type[name] = min(count, by_type.get(name, count))
        elif key.startswith("min-"):
            entry[key] = max(amount, entry.get(key, 0))
        elif key.startswith("max-") and (key not in entry or amount < entry[key]):
            entry[key] = amount
            if key == "max-gpus":
                entry["cap-scope"] = limits["cap-scope"]


def minutes(text: str | None) -> int | None:
    """None for no limit."""
    limit = parse_duration(text or "")
    if limit is None or limit >= UNLIMITED:
        return None
    return int(limit)


def number(row: Row, key: str) -> int | None:
    return parse_integer(row.get(key, ""))


def the_only(values: set[T]) -> T | None:
    """The value, if all were the same."""
    if len(values) == 1:
        return next(iter(values))
    return None


def stated(entry: Entry) -> Entry:
    return {key: value for key, value in entry.items() if value}


def as_written(key: str, value: Any) -> Any:
    """Times and sizes in the form that people write."""
    if not isinstance(value, int) or isinstance(value, bool):
        return value
    if key.endswith("-time"):
        return str(Duration(value))
    if "memory" in key or key == "disk":
        return str(Memory(value))
    return value
