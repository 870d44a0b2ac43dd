"""The rules, sites and tables that ship with gpulint.

A table is a YAML file in rules/tables. Its `schema` key names the shape that the rest of it must have, as
`gpulint.package.module.NAME`. That module is imported only when the table is converted, never on a warm run.
With `extensible: true`, a project or a site can add entries, which must fit the same schema.
"""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar

from gpulint.base.tuples import NamedTuple
from gpulint.data import cache
from gpulint.data.cache_folder import PACKAGE_FOLDER
from gpulint.errors import GpulintError
from gpulint.text.source import Source, read_bytes

P = ParamSpec("P")
T = TypeVar("T")


class TableFile(NamedTuple):
    name: str  # of the table
    path: str
    content: bytes


def _rules_folder() -> str:
    in_wheel = os.path.join(PACKAGE_FOLDER, "_rules")
    if os.path.isdir(in_wheel):
        return in_wheel
    return os.path.join(os.path.dirname(PACKAGE_FOLDER), "rules")


RULES_FOLDER = _rules_folder()
_TABLES_FOLDER = os.path.join(RULES_FOLDER, "tables")


def converted(kind: str, path: str, content: bytes, convert: Callable[[Source], Any]) -> Any:
    """Convert a small file to JSON data, or recall the result. A warm run so never imports a YAML parser."""
    return cache.remembered(kind, content, lambda: convert(Source.decode(path, content)))


def table_names() -> list[str]:
    """Every table. The made-up sites that rules' examples use lie in the same folder, and are none."""
    files = sorted(os.listdir(_TABLES_FOLDER))
    return [name.removesuffix(".yaml") for name in files if name.endswith(".yaml") and not name.startswith("example-")]


class Tables:
    """The tables as one project or site sees them: gpulint's own, with these files laid over them in order."""

    def __init__(self, additions: Sequence[TableFile] = ()) -> None:
        self.additions = additions
        self.derived: dict[Hashable, Any] = {}
        self._tables: dict[str, Any] = {}
        for addition in additions:  # a fault shows at once, and not on the first script that needs the table
            self.get(addition.name)

    def get(self, name: str) -> Any:
        if name not in self._tables:
            self._tables[name] = self._load(name)
        return self._tables[name]

    def _load(self, name: str) -> Any:
        path = os.path.join(_TABLES_FOLDER, f"{name}.yaml")
        additions = [addition for addition in self.additions if addition.name == name]
        if not additions:
            return cache.shipped(f"table-{name}", lambda: [path], lambda: _convert(path))
        contents = [read_bytes(path), *(addition.content for addition in additions)]
        return cache.remembered("table", cache.joined(contents), lambda: _convert(path, *additions))

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        """Meanwhile, `table` gives these."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


BUILT_IN = Tables()
_current = ContextVar("tables", default=BUILT_IN)


def table(name: str) -> Any:
    """A table as JSON data, checked against its schema."""
    return _current.get().get(name)


def derived(compute: Callable[P, T]) -> Callable[P, T]:
    """functools.cache for a function that reads an extensible table: each project and site has its own results."""

    @functools.wraps(compute)
    def recall(*arguments: P.args, **keywords: P.kwargs) -> T:
        results = _current.get().derived
        key = (compute, arguments, *keywords.items())
        if key not in results:
            results[key] = compute(*arguments, **keywords)
        result: T = results[key]
        return result

    return recall


def _convert(path: str, *additions: TableFile) -> Any:
    from pkgutil import resolve_name

    from gpulint.data.documents import laid_over, read_yaml

    node = read_yaml(Source.decode(path, read_bytes(path)))
    if not isinstance(node.value, dict) or "schema" not in node.value:
        raise node.error("a table must name its `schema`")
    schema = node.value.pop("schema")
    is_extensible = node.value.pop("extensible", None)
    for addition in additions:
        if not is_extensible:
            raise GpulintError(f"{addition.path}: the table `{addition.name}` takes no entries of your own")
        entries = read_yaml(Source.decode(addition.path, addition.content))
        if entries.value and not isinstance(entries.value, dict):
            raise entries.error("a table must be a mapping of keys to values")
        node = laid_over(node, entries)
    return resolve_name(str(schema.value)).read(node, "the table")
