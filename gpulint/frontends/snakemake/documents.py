"""Reads a config or a profile into the values that Snakemake makes of it."""

from __future__ import annotations

import contextlib

from gpulint.data.documents import Node
from gpulint.frontends.literals import located
from gpulint.frontends.pyyaml import place_in, root_of, typed_scalar
from gpulint.frontends.snakemake.language.values import Items, Table, Value, unknown, wrap
from gpulint.text.source import Source, Span


class Document:
    """Raises GpulintError if the file is not YAML."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.root = root_of(source)
        # With this key, Snakemake evaluates what starts with `?`.
        self.is_template = "__use_yte__" in self.entries(self.root)

    def entries(self, node: Node) -> dict[str, Node]:
        if isinstance(node.value, dict):
            return node.value
        return {}

    def has_computed_keys(self, node: Node) -> bool:
        return self.is_template and any(key.startswith("?") for key in self.entries(node))

    def place(self, span: Span | None) -> Span:
        return place_in(self.source, span)

    def value(self, node: Node) -> Value:
        span = self.place(node.span)
        if isinstance(node.value, list):
            return Value(Items(items=[self.value(item) for item in node.value]), span)
        if isinstance(node.value, dict):
            table = Table(entries={key: self.value(item) for key, item in node.value.items()})
            table.is_open = self.has_computed_keys(node)
            return Value(table, span)
        if node.value is None:
            return Value(None, span)
        if self.is_template and node.value.startswith("?"):
            return unknown(span)
        if node.is_plain:
            with contextlib.suppress(ValueError):
                return wrap(typed_scalar(node.value), span)
        return Value(located(node.value, span), span)
