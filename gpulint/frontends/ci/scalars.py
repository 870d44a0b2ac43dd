"""The values of a CI file, with what the service fills in taken as unknown."""

from __future__ import annotations

import re

from gpulint.base.lazy_regex import regex
from gpulint.data.documents import Node
from gpulint.frontends.texts import decoded_at, substituted
from gpulint.text.symbolic import Text, label, symbol

_EXPRESSION = regex(r"(?s)\$\{\{.{0,2000}?\}\}|\$\[\[.{0,2000}?\]\]")


def entries(node: Node | None, *keys: str) -> dict[str, Node]:
    """The mapping under these keys. Empty if there is none."""
    for key in keys:
        node = entries(node).get(key)
    if node is None or not isinstance(node.value, dict):
        return {}
    return node.value


def listed(holder: Node | None, key: str) -> list[Node]:
    node = entries(holder).get(key)
    return node.items if node else []


def text_of(node: Node | None) -> Text | None:
    if node is None or node.span is None or not isinstance(node.value, str):
        return None
    return substituted(decoded_at(node.value, node.span), _EXPRESSION, _unknown_for)


def _unknown_for(match: re.Match[str], expression: Text) -> Text:
    same_everywhere = ("ci", "".join(expression.text.split()))
    return Text(symbol(label(expression.place), same_everywhere), expression.place)
