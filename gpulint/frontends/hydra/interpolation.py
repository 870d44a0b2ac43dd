"""Resolves OmegaConf's `${a.b}`. Of its resolvers, only the defaults of `oc.env` and `oc.select` are known."""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.frontends.hydra.trees import Package, find
from gpulint.frontends.keywords import Entries, Given
from gpulint.frontends.texts import as_default, joined, substituted
from gpulint.text.source import Span
from gpulint.text.symbolic import Text

_INNERMOST = regex(r"(?<!\\)\$\{([^{}]*)\}")
_ESCAPE = regex(r"\\(?=\$\{)")
_PATH = regex(r"(\.*)([\w-]+(?:\.[\w-]+)*)")
_WITH_DEFAULT = regex(r"""oc\.(?P<resolver>env|select):\s*(?P<name>[\w.-]+)\s*,\s*(['"]?)(?P<default>[\w.:/-]+)\3""")
_MOST_STEPS = 2000
_DEEPEST = 20
_LONGEST = 10_000


class Resolver:
    def __init__(self, tree: Entries) -> None:
        self._tree = tree
        self._steps = 0

    def resolved(self, given: Given, parent: Package, depth: int = 0) -> Given:
        """`parent` is where the setting lies, for a relative `${.a}`."""
        self._steps += 1
        if depth > _DEEPEST or self._steps > _MOST_STEPS or given.data == "???":
            return given.unsettled()
        inside = (*parent, given.name)
        if isinstance(given.data, list):
            return given._replace(data=[self.resolved(item, inside, depth + 1) for item in given.data])
        if isinstance(given.data, Entries):
            entries = {key: self.resolved(item, inside, depth + 1) for key, item in given.data.items()}
            return given._replace(data=Entries(entries))
        if isinstance(given.data, str) and "${" in given.data:
            return self._string(given, parent, depth)
        return given

    def _string(self, given: Given, parent: Package, depth: int) -> Given:
        text = given.text
        while match := _INNERMOST.search(text.text):
            use = text.slice(*match.span()).place
            value = self._value(given._replace(span=use), text.slice(*match.span(1)), parent, depth)
            if match[0] == text.text:
                return given._replace(data=value.data, span=value.span)
            text = joined([text.slice(0, match.start()), value.text, text.slice(match.end())], given.span)
            self._steps += 1
            if len(text.text) > _LONGEST or self._steps > _MOST_STEPS:
                return given.unsettled()
        unescaped = substituted(text, _ESCAPE, lambda _, backslash: Text("", backslash.place))
        return given._replace(data=unescaped.text, span=unescaped.place)

    def _value(self, use: Given, expression: Text, parent: Package, depth: int) -> Given:
        if call := _WITH_DEFAULT.fullmatch(expression.text.strip()):
            if call["resolver"] == "select" and self._target(call["name"], parent):
                return self._lookup(use, call["name"], parent, depth)
            if call["default"] == "null":
                return use.unsettled()
            start = expression.text.rindex(call["default"])
            default = as_default(expression.slice(start, start + len(call["default"])), call["name"])
            return use._replace(data=default.text, span=default.place)
        return self._lookup(use, expression.text.strip().replace("hydra:", "hydra."), parent, depth)

    def _target(self, path: str, parent: Package) -> Package | None:
        match = _PATH.fullmatch(path)
        if match is None:
            return None
        dots = len(match[1])
        start = parent[: len(parent) - dots + 1] if dots else ()
        keys = (*start, *match[2].split("."))
        return keys if find(self._tree, keys) else None

    def _lookup(self, use: Given, path: str, parent: Package, depth: int) -> Given:
        keys = self._target(path, parent)
        found = find(self._tree, keys) if keys else None
        if keys is None or found is None:
            return use.unsettled()
        value = self.resolved(found, keys[:-1], depth + 1)
        return value._replace(span=Span(Text(value.span.text, value.span), 0, len(value.span.text), via=use.span))
