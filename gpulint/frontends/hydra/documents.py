"""A config file as OmegaConf reads it: YAML 1.1, where `no` is false and `12:00:00` is a number."""

from __future__ import annotations

import functools

from gpulint.base.lazy_regex import regex
from gpulint.data.documents import Node, read_yaml
from gpulint.frontends.keywords import Entries, Given
from gpulint.frontends.snakemake.documents import typed_scalar
from gpulint.frontends.snakemake.language.strings import located
from gpulint.text.source import Source, Span

_HEADER = regex(r"(?:[ \t]*+(?:#.*+)?\n)*?[ \t]*+#[ \t]*+@package[ \t:]++(\S+)")


def package_header(source: Source) -> str | None:
    """Where a comment at the top of the file says that its content belongs."""
    match = _HEADER.match(source.text)
    return match[1] if match else None


def content_of(source: Source) -> Given:
    """Raises GpulintError if the file is not YAML."""
    return _given("", _parse(source.path, source.text), source)


@functools.lru_cache(maxsize=512)
def _parse(path: str, text: str) -> Node:
    return read_yaml(Source(path, text), lenient=True)


def _given(name: str, node: Node, source: Source) -> Given:
    span = _place(node.span, source)
    given = Given(name, _place(node.key_span or node.span, source), node.value, span, "config")
    if isinstance(node.value, list):
        return given._replace(data=[_given(name, item, source) for item in node.value])
    if isinstance(node.value, dict):
        return given._replace(data=Entries({key: _given(key, item, source) for key, item in node.value.items()}))
    if node.value is None:
        return given
    if not node.is_plain:
        text = located(node.value, span)
        return given._replace(data=text.text, span=text.place)
    try:
        return given._replace(data=typed_scalar(node.value))
    except ValueError:
        return given


def _place(span: Span | None, source: Source) -> Span:
    """The parse is shared between checks, and each has its own Source."""
    if span is None:
        return Span(source, 0, 0)
    return Span(source, min(span.start, len(source.text)), min(span.end, len(source.text)))
