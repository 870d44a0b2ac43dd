"""The values that rules compare. Each is known, not set (None) or Unknown."""

from __future__ import annotations

import re
from typing import TypeAlias, TypeVar

T = TypeVar("T")


class Unknown:
    """A value that the script does not settle, with the reason that --verbose gives."""

    __slots__ = ("reason",)

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def __repr__(self) -> str:
        return f"Unknown({self.reason!r})"


Maybe: TypeAlias = T | Unknown | None


def known(value: T | Unknown | None) -> T | None:
    """The value if it is both set and known."""
    if isinstance(value, Unknown):
        return None
    return value


def first_unknown(*values: object) -> Unknown | None:
    for value in values:
        if isinstance(value, Unknown):
            return value
    return None


def divide_up(amount: int, parts: int) -> int:
    return -(-amount // parts)


class Duration(int):
    """Minutes. Prints the way --time is written."""

    def __str__(self) -> str:
        if self >= UNLIMITED:
            return "unlimited"
        hours, minutes = divmod(int(self), 60)
        if hours > 72:
            return f"{hours // 24}-{hours % 24:02}:{minutes:02}:00"
        return f"{hours}:{minutes:02}:00"


UNLIMITED = Duration(2**32 - 1)


class Memory(int):
    """Megabytes. Prints the way --mem is written."""

    def __str__(self) -> str:
        megabytes = int(self)
        if megabytes and megabytes % 1024 == 0:
            return f"{megabytes // 1024}G"
        return f"{megabytes}M"


class Version(tuple[int, ...]):
    """A dotted number that compares part by part, so that 2.10 is above 2.9 and 2.0 equals 2."""

    text: str

    def __new__(cls, text: str) -> Version:
        parts = [int(part) for part in text.split(".")]
        while parts and parts[-1] == 0:
            parts.pop()
        version = super().__new__(cls, parts)
        version.text = text
        return version

    def __str__(self) -> str:
        return self.text


def parse_duration(text: str) -> Duration | None:
    """Read a Slurm time limit. Seconds round up, and zero means no limit."""
    if text.upper() in ("-1", "INFINITE", "UNLIMITED"):
        return UNLIMITED
    match = re.fullmatch(r"(?:([0-9]{1,18})-)?([0-9]{1,18})(?::([0-9]{1,18}))?(?::([0-9]{1,18}))?", text)
    if not match:
        return None
    days, *rest = match.groups()
    fields = [int(field) for field in rest if field is not None]
    units = [3600, 60, 1]
    if days is None and len(fields) < 3:  # 5 and 5:30 start with minutes, but 1-5 and 5:30:00 with hours
        units = [60, 1]
    seconds = int(days or 0) * 86400 + sum(field * unit for field, unit in zip(fields, units, strict=False))
    return Duration(min(divide_up(seconds, 60), UNLIMITED)) or UNLIMITED


def parse_memory(text: str) -> Memory | None:
    """Read a Slurm memory size: a whole number, in megabytes unless K, G or T follows."""
    match = re.fullmatch(r"\s*(?:\+|-(?=0+(?![0-9])))?([0-9]{1,18})(?:([KMGT])B?)?", text, re.IGNORECASE | re.ASCII)
    if not match:
        return None
    kilobytes = int(match[1]) * 1024 ** "KMGT".index((match[2] or "M").upper())
    return Memory(divide_up(kilobytes, 1024))


def is_digits(text: str) -> bool:
    """Nothing but 0 to 9, and few enough for 64 bits."""
    return text.isdigit() and text.isascii() and len(text) <= 18


def parse_integer(text: str) -> int | None:
    if is_digits(text) or re.fullmatch(r"\s*[+-]?[0-9]{1,18}", text, re.ASCII):
        return int(text)
    return None


def parse_version(text: str) -> Version | None:
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})*", text):
        return Version(text)
    return None
