"""A Python program: its main module, the local modules that it imports, and the calls that it makes."""

from __future__ import annotations

import os.path
import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from gpulint import cache, limits
from gpulint.shell.files import Files
from gpulint.shell.text import is_known
from gpulint.source import Origin, Source, Span
from gpulint.things import Record, lazy
from gpulint.values import Unknown, first_unknown

ALWAYS, WITH_GPU, SOMETIMES, NEVER = range(4)  # the first three as in reader.py, which is slow to import
_IMPORT_LINE = re.compile(r"(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import[ \t(]+([\w, ]*)|import[ \t]+([\w., ]+))")


class Variable(NamedTuple):
    """A value read from the environment, or returned by a call, whose name may tell what it is."""

    name: str


class Module(Record):
    origin: Origin
    folder: str | None  # for relative imports

    @lazy
    def text(self) -> str:
        text = self.origin.text
        return text if is_known(text) else "".join(letter if is_known(letter) else "_" for letter in text)

    @lazy
    def summary(self) -> dict[str, Any] | None:
        def summarise() -> Any:
            from gpulint.python.reader import summarise

            return summarise(self.text)

        found: dict[str, Any] | None = cache.remembered("python", self.text.encode(), summarise)
        return found

    def span_of(self, number: int) -> Span:
        def positions() -> Any:
            from gpulint.python.reader import positions

            return positions(self.text)

        line, column, end_line, end_column = cache.remembered("positions", self.text.encode(), positions)[number]
        starts = Source("", self.text).line_starts
        return Span(
            self.origin,
            starts[min(line, len(starts)) - 1] + column,
            starts[min(end_line, len(starts)) - 1] + end_column,
        )


class Statement(Record):
    """An import or a call."""

    name: str
    module: Module
    data: dict[str, Any]
    guard: int  # under which conditions the program gets to it

    def span(self) -> Span:
        return self.module.span_of(self.data["number"])


class Program(Record):
    main: Module
    search_path: list[str]
    arguments: list[str]
    variable: Callable[[str], str | None]
    files: Files
    loaded: dict[str, Module]  # by path, shared by one script's programs

    @property
    def is_readable(self) -> bool:
        return self.main.summary is not None

    def mentions(self, pattern: str) -> bool:
        """A cheap look at the text, to spare parsing a program that cannot matter."""
        return any(re.search(pattern, module.text) for module in self._skimmed)

    @lazy
    def _skimmed(self) -> list[Module]:
        def imported(module: Module) -> Iterator[tuple[str, list[str]]]:
            for base, names, plain in _IMPORT_LINE.findall(module.text):
                yield from (
                    [(base, re.findall(r"\w+", names))]
                    if base
                    else ((name, []) for name in re.findall(r"[\w.]+", plain))
                )

        return list(self._closure(imported))

    def _closure(self, imported: Callable[[Module], Iterable[tuple[str, list[str]]]]) -> Iterator[Module]:
        depths = {self.main: 0}
        pending = [self.main]
        for module in pending:
            yield module
            for name, names in imported(module) if depths[module] < limits.IMPORT_DEPTH else ():
                for found in self._local(module, name, names):
                    if found not in depths and len(depths) < limits.PYTHON_MODULES:
                        depths[found] = depths[module] + 1
                        pending.append(found)

    def modules(self) -> Iterator[Module]:
        return self._closure(
            lambda module: ((item["module"], item["names"]) for item in (module.summary or {}).get("imports", ()))
        )

    def _local(self, importer: Module, name: str, names: list[str]) -> list[Module]:
        dots = len(name) - len(name.lstrip("."))
        folders = (
            self.search_path
            if not dots
            else [os.path.join(importer.folder, *[".."] * (dots - 1))]
            if importer.folder
            else []
        )
        parts = [part for part in name.split(".") if part]
        for folder in folders:
            if parts and not any(os.path.exists(os.path.join(folder, parts[0] + ending)) for ending in ("", ".py")):
                continue
            stems = [parts[: length + 1] for length in range(len(parts))] + [[*parts, item] for item in names]
            paths = [os.path.join(folder, *stem) + ending for stem in stems for ending in (".py", "/__init__.py")]
            if found := [
                module for path in paths if os.path.isfile(path) and (module := load(path, self.files, self.loaded))
            ]:
                return found
        return []

    def imports(self) -> Iterator[Statement]:
        """Imports of what is not read as part of the program. A module that cannot be read counts as one, named `?`."""
        seen = set()
        for module in self.modules():
            seen.add(module)
            if module.summary is None:
                yield Statement(name="?", module=module, data={}, guard=SOMETIMES)
            for item in (module.summary or {}).get("imports", ()):
                if not self._local(module, item["module"], item["names"]):
                    guard = item["guard"] if module is self.main and not item["scope"] else SOMETIMES
                    yield Statement(name=item["module"], module=module, data=item, guard=guard)
        inner = [
            found
            for module in seen
            for item in (module.summary or {}).get("imports", ())
            for found in self._local(module, item["module"], item["names"])
        ]
        if not seen.issuperset(inner):  # beyond the bounds
            yield Statement(name="?", module=self.main, data={}, guard=SOMETIMES)

    @lazy
    def _calls(self) -> list[Statement]:
        summaries = {module: module.summary for module in self.modules() if module.summary}
        entries = [(module, call) for module, summary in summaries.items() for call in summary["calls"]]
        mentioned = {name for summary in summaries.values() for name in summary["mentioned"]}
        guards: dict[str, int] = {}  # by the name of a function or class

        def guard_of(module: Module, call: dict[str, Any]) -> int:
            scope = call["scope"].removesuffix(".__init__")
            if not scope:  # an imported module skips its `__main__` block, which the summary does not set apart
                return int(call["guard"]) if module is self.main or "__main__" not in module.text else NEVER
            fallback = SOMETIMES if scope.partition(".")[0] in mentioned else NEVER
            return max(int(call["guard"]), min(guards.get(scope, NEVER), fallback))

        for _ in range(4):  # calls are followed this many functions deep
            for module, call in entries:
                callee = call["name"].rpartition(".")[2]
                guards[callee] = min(guards.get(callee, NEVER), guard_of(module, call))
        calls = [
            Statement(name=call["name"], module=module, data=call, guard=guard_of(module, call))
            for module, call in entries
        ]
        return [call for call in calls if call.guard != NEVER]

    def calls(self, patterns: Iterable[str] = ("*",)) -> list[Statement]:
        """The calls that the program may make, of functions whose full name matches."""
        return [call for call in self._calls if any(fnmatchcase(call.name, pattern) for pattern in patterns)]

    def named(self, patterns: Iterable[str]) -> set[Statement]:
        """The same calls, remembered, to test others against."""
        key = tuple(patterns)
        if key not in self._named:
            self._named[key] = set(self.calls(key))
        return self._named[key]

    @lazy
    def _named(self) -> dict[tuple[str, ...], set[Statement]]:
        return {}

    def numbers_near(self, pattern: str) -> list[int]:
        """The numbers that closely follow a pattern in the text, and those among the arguments."""
        texts = [
            module.text[match.end() : match.end() + 120]
            for module in self._skimmed
            for match in re.finditer(pattern, module.text)
        ]
        texts = [text.partition(")")[0] for text in texts]
        return [
            int(number)
            for text in (*texts, *self.arguments)
            for number in re.findall(r"(?<![\w.])[0-9]{1,3}(?![\w.])", text)
        ]

    def argument(self, call: Statement, key: str | int) -> Any:
        """A keyword or positional argument: its value, a Variable, Unknown, or None if it is not passed."""
        given = call.data["keywords"] if isinstance(key, str) else dict(enumerate(call.data["arguments"]))
        if key not in given:
            return Unknown("the call's arguments come from a mapping") if call.data["is_open"] else None
        return self._resolve(given[key])

    def _resolve(self, value: list[Any] | None) -> Any:
        unknown = Unknown("the Python computes the value as it runs")
        kind, *rest = value or ["unknown"]
        if kind in ("constant", "name"):
            return rest[0]
        if kind == "option":
            return self._option(rest[0], rest[1])
        if kind in ("variable", "call"):
            text = self.variable(rest[0]) if kind == "variable" else None
            return _typed(text) if text is not None and is_known(text) else Variable(str(rest[0]))
        items = [self._resolve(item) for item in rest]
        if kind == "text" and len(items) == 2 and items[0] == "cuda:" and isinstance(items[1], Variable):
            return items[1]
        if kind == "unknown" or any(isinstance(item, Variable) for item in items):
            return unknown
        return first_unknown(*items) or (items if kind == "list" else "".join(map(str, items)))

    def _option(self, flags: list[str], default: list[Any] | None) -> Any:
        value = self._resolve(default)
        for word, following in zip(self.arguments, [*self.arguments[1:], ""], strict=False):
            name, equals, text = word.partition("=")
            if name in flags:
                text = text if equals else following
                value = _typed(text) if is_known(text) else Unknown(f"{name} is not known until the script runs")
            elif word == "\0" or (
                len(name) > 2 and name.startswith("--") and any(flag.startswith(name) for flag in flags)
            ):
                value = Unknown("the program's arguments are not all known")
        return value


def _typed(text: str) -> int | str:
    return int(text) if re.fullmatch("-?[0-9]{1,9}", text) else text


def load(path: str, files: Files, loaded: dict[str, Module]) -> Module | None:
    path = os.path.normpath(path)
    if path not in loaded and (source := files.read_real(path, limits.PYTHON_BYTES)):
        loaded[path] = Module(origin=source, folder=os.path.dirname(path) or ".")
    return loaded.get(path)
