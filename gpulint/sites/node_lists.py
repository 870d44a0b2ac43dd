"""Slurm's node lists, such as `compg[009-011,013],gpu1`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import product
from math import prod

from gpulint.base import limits


def expand(text: str) -> list[str]:
    """The names in a list, without repeats. Raises ValueError if the list is malformed."""
    names: list[str] = []
    for item in re.findall(r"(?:[^,\s\[]++|\[[^\]]*+\]?)++", text):
        choices = [_choices(part) for part in re.findall(r"\[[^\]]*\]?|[^\[]+", item)]
        _check_count(len(names) + prod(map(len, choices)))
        names.extend("".join(parts) for parts in product(*choices))
    return list(dict.fromkeys(names))


def _choices(part: str) -> list[str]:
    """Plain text stands for itself, and brackets for each of their numbers."""
    if not part.startswith("["):
        return [part]
    if not part.endswith("]"):
        raise ValueError("a [ is not closed")
    numbers: list[str] = []
    for piece in part[1:-1].split(","):
        match = re.fullmatch(r"([0-9]{1,18})(?:-([0-9]{1,18}))?", piece)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise ValueError(f"`{piece}` is not a number or a rising range")
        first, last = match[1], match[2] or match[1]
        span = range(int(first), int(last) + 1)
        _check_count(len(numbers) + len(span))
        numbers.extend(str(number).zfill(len(first)) for number in span)
    return numbers


def _check_count(count: int) -> None:
    if count > limits.HOSTS:
        raise ValueError(f"it names more than {limits.HOSTS} nodes")


def compress(names: Iterable[str]) -> str:
    """The short spelling of a list of names."""
    numbers_by_stem: dict[str, list[str]] = {}
    items = []
    for name in names:
        stem = name.rstrip("0123456789")
        if stem == name:
            items.append(name)
        else:
            numbers_by_stem.setdefault(stem, []).append(name[len(stem) :])
    for stem, numbers in sorted(numbers_by_stem.items()):
        if len(numbers) == 1:
            items.append(stem + numbers[0])
        else:
            items.append(f"{stem}[{','.join(_ranges(numbers))}]")
    return ",".join(items)


def _ranges(numbers: list[str]) -> list[str]:
    runs: list[list[str]] = []
    for number in sorted(numbers, key=lambda number: (len(number), number)):
        if runs and number == _next_in(runs[-1]):
            runs[-1].append(number)
        else:
            runs.append([number])
    ranges = []
    for first, *rest in runs:
        ranges.append("-".join([first, *rest[-1:]]))
    return ranges


def _next_in(run: list[str]) -> str:
    """A range pads all its numbers to the width of its first."""
    return str(int(run[-1]) + 1).zfill(len(run[0]))
