"""A config file as OmegaConf reads it."""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.data.documents import Node
from gpulint.frontends.keywords import Entries, Given
from gpulint.frontends.literals import located
from gpulint.frontends.pyyaml import place_in, root_of, typed_scalar
from gpulint.text.source import Source

_HEADER = regex(r"(?:[ \t]*+(?:#.*+)?\n)*?[ \t]*+#[ \t]*+@package[ \t:]++(\S+)")


def package_header(source: Source) -> str | None:
    """Where a comment at the top of the file says that its content belongs."""
    match = _HEADER.match(source.text)
    return match[1] if match else None


def content_of(source: Source) -> Given:
    """Raises GpulintError if the file is not YAML."""
    return _given("", root_of(source), source)


def _given(name: str, node: Node, source: Source) -> Given:
    span = place_in(source, node.span)
    given = Given(name, place_in(source, node.key_span or node.span), node.value, span, "config")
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
