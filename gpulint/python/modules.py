"""One Python module, and the imports and calls in it."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable
from fnmatch import fnmatchcase
from typing import Any, TypeVar

from gpulint.base.lazy import Record, lazy
from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.data import cache
from gpulint.python import skimming
from gpulint.python.reachability import SOMETIMES
from gpulint.text.source import FIRST_SYMBOL, Origin, Source, Span
from gpulint.text.symbolic import is_known

T = TypeVar("T")

_FROM_IMPORT = regex(r"\bfrom[ \t]*+([\w.]++)[ \t\\\n]*+import[ \t]*+(\([^()]*+\)|(?:[\w, \t]|\\\n)*+)")
_PLAIN_IMPORT = regex(r"(?:^|[\n;:])[ \t]*+import[ \t]((?:[\w., \t]|\\\n)*+)")


class Import(NamedTuple):
    module: str  # a relative one starts with its dots
    names: tuple[str, ...] = ()  # what `from` takes from it


class Statement(Record):
    """An import or a call."""

    name: str
    module: Module
    data: dict[str, Any]

    @property
    def package(self) -> str:
        return self.name.partition(".")[0]

    @property
    def is_unconditional(self) -> bool:
        """Within its own function, nothing but the presence of a GPU decides whether it runs."""
        return bool(self.data["guard"] < SOMETIMES)

    def is_one_of(self, patterns: Iterable[str]) -> bool:
        return any(fnmatchcase(self.name, pattern) for pattern in patterns)

    def given(self, key: str | int) -> list[Any]:
        """The summary's value for a keyword or positional argument of a call, in a list that is empty without one."""
        if isinstance(key, int):
            return list(self.data.get("arguments", [])[key : key + 1])
        if key in self.data.get("keywords", ()):
            return [self.data["keywords"][key]]
        return []

    def span(self) -> Span:
        return self.module.span_of(self.data["number"])


class Module(Record):
    origin: Origin
    folder: str | None  # for relative imports

    @lazy
    def text(self) -> str:
        """The code. What the shell would fill in stands as a name."""
        text = self.origin.text
        if is_known(text):
            return text
        return re.sub(f"[{FIRST_SYMBOL}-\U0010ffff]", "_", text)

    @property
    def is_readable(self) -> bool:
        return self._summary is not None

    @lazy
    def calls(self) -> list[Statement]:
        return [Statement(name=call["name"], module=self, data=call) for call in self._entries("calls")]

    @lazy
    def import_statements(self) -> list[Statement]:
        return [Statement(name=item["module"], module=self, data=item) for item in self._entries("imports")]

    @lazy
    def imports(self) -> list[Import]:
        """One for each of `import_statements`."""
        return [Import(item["module"], tuple(item["names"])) for item in self._entries("imports")]

    @property
    def mentioned(self) -> list[str]:
        """The names that it uses other than by calling them."""
        return self._entries("mentioned")

    @lazy
    def likely_imports(self) -> list[Import]:
        """Found without parsing, so there may be too many."""
        found = []
        for base, names in _FROM_IMPORT.findall(self.text):
            found.append(Import(base, tuple(re.findall(r"\w+", names))))
        for names in _PLAIN_IMPORT.findall(self.text):
            found += [Import(name) for name in re.findall(r"[\w.]+", names)]
        return found

    @property
    def has_main_block(self) -> bool:
        return self.is_readable and bool(self._summary["has_main_block"])

    def may_hold(self, pattern: str) -> bool:
        """Whether the pattern is anywhere in the text, comments too. Fit only for sparing a parse."""
        return self._once(("text", pattern), lambda: re.search(pattern, self.text) is not None)

    def text_behind(self, uses: str) -> str:
        """As `skimming.text_behind`, and fit only for sparing a parse."""
        return self._once(("behind", uses), lambda: skimming.text_behind(self.text, uses))

    def says(self, pattern: str) -> bool:
        """Whether the pattern is found in a name or a one-word string of the code."""
        return self.may_hold(pattern) and self._finds("words", pattern)

    def computes(self, pattern: str) -> bool:
        """Whether the pattern is found in an operation, as summary.py writes them."""
        return self._finds("operations", pattern)

    def calls_of(self, names: tuple[str, ...]) -> list[Statement]:
        return self._once(("of", names), lambda: [call for call in self.calls if call.is_one_of(names)])

    def calls_passing(self, keywords: tuple[str, ...]) -> list[Statement]:
        return self._once(
            ("passing", keywords), lambda: [call for call in self.calls if any(map(call.given, keywords))]
        )

    def span_of(self, number: int) -> Span:
        line, column, end_line, end_column = self._positions[number]
        starts = Source("", self.text).line_starts
        start = starts[min(line, len(starts)) - 1]
        end = starts[min(end_line, len(starts)) - 1]
        return Span(self.origin, start + column, end + end_column)

    def _entries(self, key: str) -> list[Any]:
        if self._summary is None:
            return []
        entries: list[Any] = self._summary[key]
        return entries

    def _finds(self, key: str, pattern: str) -> bool:
        if not self.is_readable:
            return False
        return self._once((key, pattern), lambda: re.search(pattern, self._summary[key], re.MULTILINE) is not None)

    def _once(self, question: Hashable, answer: Callable[[], T]) -> T:
        """A job may run one module hundreds of times."""
        if question not in self._answers:
            self._answers[question] = answer()
        found: T = self._answers[question]
        return found

    @lazy
    def _answers(self) -> dict[Hashable, Any]:
        return {}

    @lazy
    def _summary(self) -> Any:
        return cache.remembered("python", self.text.encode(), lambda: _reader().summarise(self.text))

    @lazy
    def _positions(self) -> Any:
        return cache.remembered("positions", self.text.encode(), lambda: _reader().positions(self.text))


def _reader() -> Any:
    from gpulint.python import summary  # libcst costs more to import than a whole run may take

    return summary
