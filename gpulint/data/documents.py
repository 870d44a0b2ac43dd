"""Reads YAML and TOML into nodes that know their line. Scalars stay text until a schema says what they are.

That keeps `2.10` from becoming 2.1, and `no` from becoming false.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from gpulint.base import limits
from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.errors import GpulintError
from gpulint.text.source import Source, Span
from gpulint.text.stray_bytes import as_windows_1252, stray

_NO_BREAK_SPACE = regex("\xa0|" + stray(b"\xa0"))
_TOML_WORD = regex(r"""(?x) \#.* | "(?P<basic>(?:[^"\\]|\\.)*+)"? | '(?P<literal>[^']*+)'? | (?P<bare>[\w-]+)""")


class Node(NamedTuple):
    value: str | list[Node] | dict[str, Node] | None
    path: str
    line: int
    is_plain: bool = False  # an unquoted scalar
    size: int = 1  # nodes, with aliases expanded
    span: Span | None = None  # of a YAML scalar without its quotes, or of a collection's start
    key_span: Span | None = None  # of its key, in a mapping

    @property
    def items(self) -> list[Node]:
        """Where a list is expected, one item may stand alone."""
        if self.value is None:
            return []
        if isinstance(self.value, list):
            return self.value
        return [self]

    def error(self, cause: str) -> GpulintError:
        return GpulintError(f"{self.path}:{self.line}: {cause}")

    def at(self, *keys: str | int) -> Node:
        """The node under these keys, or the nearest one above it."""
        node = self
        for key in keys:
            node = _child(node, key) or node
        return node


def _child(node: Node, key: str | int) -> Node | None:
    child: Node | None = None
    if isinstance(node.value, dict) and isinstance(key, str):
        child = node.value.get(key)
    elif isinstance(node.value, list) and isinstance(key, int) and key < len(node.value):
        child = node.value[key]
    return child


def read_yaml(source: Source, *, lenient: bool = False) -> Node:
    """`lenient` is for other tools' files: of a key set twice the last wins, and a key need not be text."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    tree = _Tree(source, lenient)
    text = source.text if lenient else as_windows_1252(source.text)
    try:
        for event in YAML(typ="safe", pure=True).parse(text):
            tree.add(event)
    except (YAMLError, AssertionError, ValueError) as error:
        if "\t" in source.text and not lenient:
            return _read_indented_with_tabs(source)
        raise _syntax_error(source, error) from None
    if not tree.documents:
        return Node(None, source.path, 1)
    if len(tree.documents) > 1:
        raise tree.documents[1].error("a second YAML document starts here; keep one to a file")
    return tree.documents[0]


def _read_indented_with_tabs(source: Source) -> Node:
    """YAML forbids it, but format 1 of gpulint's own files allows it."""
    try:
        return read_yaml(Source(source.path, source.text.expandtabs(2)))
    except GpulintError as error:
        raise GpulintError(f"{error} (the file has tabs; indent with spaces)") from None


class _OpenCollection(NamedTuple):
    start: Any  # the parser's event
    children: list[Node]


class _Tree:
    """Built from the parser's events: its loader recurses without bound, and hides how far aliases expand."""

    def __init__(self, source: Source, lenient: bool) -> None:
        self.source = source
        self.lenient = lenient
        self.documents: list[Node] = []
        self._open = [_OpenCollection(None, self.documents)]
        self._anchors: dict[str, Node] = {}

    def add(self, event: Any) -> None:
        match type(event).__name__:
            case "ScalarEvent":
                self._append(self._scalar(event), event.anchor)
            case "AliasEvent":
                self._append(self._aliased(event), event.anchor)
            case "MappingStartEvent" | "SequenceStartEvent":
                self._start_collection(event)
            case "MappingEndEvent":
                self._end_collection(self._mapping)
            case "SequenceEndEvent":
                self._end_collection(list)

    def _append(self, node: Node, anchor: str | None) -> None:
        self._open[-1].children.append(node)
        if anchor is not None:
            self._anchors[anchor] = node

    def _scalar(self, event: Any) -> Node:
        is_plain = event.style is None
        value = event.value
        if is_plain and value in ("", "~", "null"):
            value = None
        quote = int(event.style in ("'", '"'))
        span = Span(self.source, event.start_mark.index + quote, event.end_mark.index - quote)
        return Node(value, self.source.path, _line_of(event), is_plain, span=span)

    def _aliased(self, event: Any) -> Node:
        if event.anchor not in self._anchors:
            raise self._error(event, f"no anchor is named `{event.anchor}`; quote a leading *")
        return self._anchors[event.anchor]

    def _start_collection(self, event: Any) -> None:
        self._open.append(_OpenCollection(event, []))
        if len(self._open) > limits.NESTING:
            raise self._error(event, f"nested deeper than the limit of {limits.NESTING} levels")

    def _end_collection(self, build: Callable[[list[Node]], list[Node] | dict[str, Node]]) -> None:
        start, children = self._open.pop()
        size = 1 + sum(child.size for child in children)
        if size > limits.YAML_NODES:
            raise self._error(start, f"with its aliases, larger than the limit of {limits.YAML_NODES} values")
        span = Span(self.source, start.start_mark.index, start.end_mark.index)
        self._append(Node(build(children), self.source.path, _line_of(start), size=size, span=span), start.anchor)

    def _mapping(self, keys_and_values: list[Node]) -> dict[str, Node]:
        mapping: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for key, value in zip(keys_and_values[::2], keys_and_values[1::2], strict=True):
            if not isinstance(key.value, str):
                if self.lenient:
                    continue  # nothing can ask for it
                raise key.error("a key must be text; quote a value that starts with { or [")
            if key.value in mapping and not self.lenient:
                raise key.error(f"`{key.value}` is set twice")
            if key.value == "<<" and isinstance(value.value, (dict, list)):
                merged |= _merged_keys(value)
            else:
                mapping[key.value] = value._replace(line=key.line, key_span=key.span)
        return merged | mapping

    def _error(self, event: Any, cause: str) -> GpulintError:
        return GpulintError(f"{self.source.path}:{_line_of(event)}: {cause}")


def _line_of(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _merged_keys(node: Node) -> dict[str, Node]:
    """What `<<: *a` or `<<: [*a, *b]` brings. Of several mappings, the first wins."""
    if isinstance(node.value, dict):
        return node.value
    if not isinstance(node.value, list):
        raise node.error("`<<` takes mappings only")
    keys: dict[str, Node] = {}
    for item in reversed(node.value):
        keys |= _merged_keys(item)
    return keys


def laid_over(base: Node, top: Node) -> Node:
    """Mappings are merged key by key, a list gains the items, and any other value is replaced."""
    if top.value is None:
        return base
    if isinstance(base.value, dict) and isinstance(top.value, dict):
        entries = base.value | top.value
        for key in base.value.keys() & top.value.keys():
            entries[key] = laid_over(base.value[key], top.value[key])
        return top._replace(value=entries)
    if isinstance(base.value, list) or isinstance(top.value, list):
        return top._replace(value=base.items + top.items)
    return top


def _syntax_error(source: Source, error: Exception) -> GpulintError:
    mark = getattr(error, "problem_mark", None)
    if mark:
        line = mark.line + 1
    else:
        line, _ = source.position(min(getattr(error, "position", 0), len(source.text)))
    cause = getattr(error, "problem", None) or str(error).splitlines()[0]
    odd_space = _NO_BREAK_SPACE.search(source.text)
    if odd_space:
        odd_line, _ = source.position(odd_space.start())
        cause += f" (line {odd_line} has a no-break space)"
    return GpulintError(f"{source.path}:{line}: not valid YAML: {cause}")


def read_toml_table(source: Source, *names: str) -> Node | None:
    """The table under these keys, if the file has it."""
    import tomllib

    try:
        table: Any = tomllib.loads(as_windows_1252(source.text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        position = re.search(r"line (\d+)", str(error))
        line = position[1] if position else 1
        raise GpulintError(f"{source.path}:{line}: not valid TOML: {error}") from None
    for name in names:
        if not isinstance(table, dict) or name not in table:
            return None
        table = table[name]
    heading = max(source.text.find(".".join(names)), 0)
    return _TomlLines(source).node(table, names[-1], source.position(heading)[0])


class _TomlLines:
    """tomllib keeps no positions, so a key or an item gets the first line that has it, from its parent's on."""

    def __init__(self, source: Source) -> None:
        self.path = source.path
        self._lines_with: dict[str, list[int]] = defaultdict(list)
        for number, line in enumerate(source.text.split("\n"), 1):
            for word in _TOML_WORD.finditer(line):
                if word.lastgroup:
                    self._lines_with[word[word.lastgroup]].append(number)

    def node(self, value: Any, name: str, parent_line: int) -> Node:
        line = self._line_with(name, parent_line)
        if isinstance(value, dict):
            return Node({key: self.node(item, key, line) for key, item in value.items()}, self.path, line)
        if isinstance(value, list):
            return Node([self.node(item, str(item), line) for item in value], self.path, line)
        if isinstance(value, bool):
            return Node(str(value).lower(), self.path, line)
        return Node(str(value), self.path, line)

    def _line_with(self, word: str, first: int) -> int:
        lines = self._lines_with[word]
        number = bisect_left(lines, first)
        if number == len(lines):
            return first
        return lines[number]
