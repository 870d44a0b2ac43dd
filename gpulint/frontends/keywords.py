"""Settings that are written as keywords in Python or as keys in YAML, and the advice and fixes for them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.findings import Edit, Location
from gpulint.slurm.dialect import Dialect, Written, replace
from gpulint.text.source import Place, Source, Span, line_start
from gpulint.text.symbolic import Text, is_known, show, unknown_at

UNSETTLED = object()  # the data of a value of which not even the type is known
_LABELS = ("job_name", "comment")
_PLAIN_WORD = regex(r"[\w@%+=,./-]+")


class Given(NamedTuple):
    """One setting. A string may hold symbols."""

    name: str  # the user's own
    key: Span
    data: Any  # None, a bool, a number, a string, a list of Given, Entries or UNSETTLED
    span: Span
    origin: str

    @property
    def is_settled(self) -> bool:
        if isinstance(self.data, str):
            return is_known(self.data)
        return self.data is not UNSETTLED

    @property
    def text(self) -> Text:
        """What `str()` makes of it."""
        if self.data is None or isinstance(self.data, (str, int, float)):
            return Text(str(self.data), self.span)
        return unknown_at(self.span)

    @property
    def items(self) -> list[Given]:
        """Of a list. One unknown item stands for a list that is not known."""
        if isinstance(self.data, list):
            return self.data
        if self.data is None:
            return []
        return [self.unsettled()]

    def unsettled(self) -> Given:
        return self._replace(data=UNSETTLED)


class Entries(dict[str, Given]):
    is_open = False  # there may be more


def texts_of(given: Given | None) -> list[Text]:
    """The items of a list that may not be set."""
    if given is None:
        return []
    return [item.text for item in given.items]


def signature(settings: Mapping[str, Given]) -> Hashable:
    """Equal for two sets of settings that ask for the same, at the same places."""
    return tuple((name, given.key.written(), _shown(given)) for name, given in settings.items() if name not in _LABELS)


def _shown(given: Given) -> Hashable:
    if isinstance(given.data, Entries):
        return signature(given.data)
    if isinstance(given.data, list):
        return tuple(map(_shown, given.data))
    return show(given.text.text)


def quoted(value: str) -> str:
    """`a or b`, as rules give a choice, becomes `"a" or "b"`."""
    return " or ".join(f'"{choice}"' for choice in value.split(" or "))


class KeywordDialect(Dialect):
    """`neighbour` is the key before which another setting may be written."""

    separator = "="

    def __init__(self, neighbour: Span | None) -> None:
        self.neighbour = neighbour

    def keyword_for(self, option: str) -> str | None:
        """None if the option is passed on among other options of sbatch."""
        raise NotImplementedError

    def set_option(self, job: Written, option: str, value: str, source: Source) -> Edit | None:
        if not _PLAIN_WORD.fullmatch(value):
            return None
        if option not in job.options:
            return self._add(option, value, source)
        setting = job.options[option]
        if setting.option.type in ("time", "memory"):  # the tool has converted what is written
            return None
        return replace(setting.place(), value, source)

    def _add(self, option: str, value: str, source: Source) -> Edit | None:
        if self.neighbour is None or self.keyword_for(option) is None:
            return None
        place = self.neighbour.written()
        if place.source is not source or not source.text.startswith(self.separator.strip(), place.end):
            return None
        margin = source.text[line_start(source.text, place.start) : place.start]
        is_python = self.separator == "="
        if not margin.strip():  # each setting has a line of its own
            ending = f",\n{margin}" if is_python else f"\n{margin}"
        elif is_python:
            ending = ", "
        else:
            return None
        return Edit(Location.of(Place(source, place.start, place.start)), self.spell(option, value) + ending)
