"""One Python module, and the imports and calls in it.

libcst is slow, so each question is answered from the summary of an excerpt that holds all that it can depend on.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any, TypeVar

from gpulint.base.lazy import Record, lazy
from gpulint.python import skimming
from gpulint.python.reachability import SOMETIMES
from gpulint.python.skimming import Import
from gpulint.text.source import FIRST_SYMBOL, Origin, Source, Span
from gpulint.text.symbolic import is_known

if TYPE_CHECKING:
    from gpulint.python.reader import Reader, Summary

T = TypeVar("T")


class Statement(Record):
    """An import or a call. Two questions may give the same one, so it is equal to another at its place."""

    name: str
    module: Module
    data: dict[str, Any]  # as summary.py writes it

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Statement) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> tuple[object, ...]:
        return (self.module, self.name, *self.data.get("place", ()))

    @property
    def package(self) -> str:
        return self.name.partition(".")[0]

    @property
    def is_unconditional(self) -> bool:
        """Within its own function, nothing but the presence of a GPU decides whether it runs."""
        return bool(self.data["guard"] < SOMETIMES)

    def is_one_of(self, patterns: Iterable[str]) -> bool:
        return any(_is_like(self.name, pattern) for pattern in patterns)

    def given(self, key: str | int) -> list[Any]:
        """The summary's value for a keyword or positional argument of a call, in a list that is empty without one."""
        if isinstance(key, int):
            return list(self.data.get("arguments", [])[key : key + 1])
        if key in self.data.get("keywords", ()):
            return [self.data["keywords"][key]]
        return []

    def span(self) -> Span:
        return self.module.span_of(*self.data["place"])


def _is_like(name: str, pattern: str) -> bool:
    """`*` is a wildcard. Most patterns have none, and need not be compiled."""
    if "*" not in pattern:
        return name == pattern
    return fnmatchcase(name, pattern)


def _answered_once(question: Callable[..., T]) -> Callable[..., T]:
    """A job may run one module hundreds of times, and so may the other jobs of its project."""

    @functools.wraps(question)
    def answer(module: Module, *arguments: Any) -> T:
        key = (question, *arguments)
        if key not in module.answers:
            module.answers[key] = question(module, *arguments)
        found: T = module.answers[key]
        return found

    return answer


class Module(Record):
    origin: Origin
    folder: str | None  # for relative imports

    @lazy
    def answers(self) -> dict[object, Any]:
        return {}

    @lazy
    def text(self) -> str:
        """The code. What the shell would fill in stands as a name."""
        text = self.origin.text
        if is_known(text):
            return text
        return re.sub(f"[{FIRST_SYMBOL}-\U0010ffff]", "_", text)

    @lazy
    def likely_imports(self) -> list[Import]:
        """Found without parsing, so there may be too many."""
        return list(dict.fromkeys(skimming.likely_imports(self.text)))

    @_answered_once
    def may_hold(self, pattern: str) -> bool:
        """Fit only for sparing a parse, like the next three."""
        return skimming.may_hold(self.text, pattern)

    @_answered_once
    def may_call(self, function: str) -> bool:
        return skimming.may_call(self.text, function)

    @_answered_once
    def may_pass(self, keyword: str) -> bool:
        return skimming.may_pass(self.text, keyword)

    @_answered_once
    def text_behind(self, functions: tuple[str, ...], keywords: tuple[str, ...]) -> str | None:
        from gpulint.python.value_flow import text_behind

        return text_behind(self.text, functions, keywords)

    @lazy
    def is_readable(self) -> bool:
        return self._reader.is_readable()

    @lazy
    def import_statements(self) -> list[Statement]:
        entries = self._reader.about_imports().imports
        return [Statement(name=entry["module"], module=self, data=entry) for entry in entries]

    @lazy
    def imports(self) -> list[Import]:
        """One for each of `import_statements`."""
        return [Import(statement.name, tuple(statement.data["names"])) for statement in self.import_statements]

    @lazy
    def has_main_block(self) -> bool:
        return "__name__" in self.text and self._reader.about_name("__name__").has_main_block

    @_answered_once
    def says(self, pattern: str) -> bool:
        """Whether the pattern is found in a name or a one-word string of the code."""
        if not self.may_hold(pattern):
            return False
        return any(re.search(pattern, summary.words, re.MULTILINE) for summary in self._reader.about_text(pattern))

    @_answered_once
    def computes(self, pattern: str, word: str) -> bool:
        """Whether the pattern, which has this word in it, is found in an operation as summary.py writes them."""
        return re.search(pattern, self._about(f"*{word}*").operations, re.MULTILINE) is not None

    @_answered_once
    def calls_of(self, names: tuple[str, ...]) -> list[Statement]:
        summary = self._reader.about_calls(map(_identifier_in, names))
        return [call for call in self._calls_in(summary) if call.is_one_of(names)]

    @_answered_once
    def calls_passing(self, keywords: tuple[str, ...]) -> list[Statement]:
        summary = self._reader.about_calls(keywords)
        return [call for call in self._calls_in(summary) if any(map(call.given, keywords))]

    def callers_of(self, function: str) -> list[Statement]:
        """The calls whose name ends in this one. Their arguments are not to be relied on."""
        return [call for call in self._calls_in(self._about(function)) if call.name.rpartition(".")[2] == function]

    def mentions(self, name: str) -> bool:
        """It uses the name other than by calling it."""
        return name in self._about(name).mentioned

    def span_of(self, line: int, column: int, end_line: int, end_column: int) -> Span:
        starts = self._line_starts
        start = starts[min(line, len(starts)) - 1]
        end = starts[min(end_line, len(starts)) - 1]
        return Span(self.origin, start + column, end + end_column)

    @lazy
    def _line_starts(self) -> list[int]:
        return Source("", self.text).line_starts

    @_answered_once
    def _about(self, name: str) -> Summary:
        return self._reader.about_name(name)

    def _calls_in(self, summary: Summary) -> list[Statement]:
        return [Statement(name=entry["name"], module=self, data=entry) for entry in summary.calls]

    @lazy
    def _reader(self) -> Reader:
        from gpulint.python.reader import Reader  # most modules are only skimmed

        return Reader(self.text)


def _identifier_in(name: str) -> str:
    """One that any call of this name has. `os.environ[key]` counts as a call of its `__getitem__`."""
    if name.startswith("os.environ."):
        return "environ"
    return name.rpartition(".")[2]
