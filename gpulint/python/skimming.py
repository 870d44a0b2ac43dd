"""Looks at Python without parsing it, to tell when a parse cannot change an answer. It may only err towards parsing."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from gpulint.base.lazy import lazy
from gpulint.base.lazy_regex import regex
from gpulint.python.builtin_parser import syntax_tree

_MOST_EXPRESSIONS = 500
_LONGEST_EXPRESSION = 5000
_MOST_OPENING_IMPORTS = 50
_TOP_IMPORT = regex(r"(?m)^(?:import|from) (\w+)")
_BINDING = regex(r"\b(\w++)(?=([\s\\]*+(?::[^=\n]{0,200})?=)(?!=))")  # an assignment or a keyword argument
_DEFINITION = regex(r"\bdef\s+(\w+)\s*\(")
_OPTION = regex(r"\badd_argument\s*\(")
_VARIABLE = regex(r"(?<![\w.])([^\W\d]\w*+)(?!\s*(?:[.(]|=(?!=)))")
_ATTRIBUTE = regex(r"\.\s*([^\W\d]\w*+)(?!\s*[.(])")
_PLAIN_STRING = regex(r"""(?<![\w"'])(?:"[^"'{\n]*"|'[^"'{\n]*')""")
_CALL_OR_ITEM = regex(r"([\w.]++)\s*[(\[]")
_FOLLOWED = ("int", "str", "device", "format", "get", "getenv", "environ")  # any other call or item has no value
_RENAMES_FOLLOWED = regex(rf"\b(?:{'|'.join(_FOLLOWED)})[ \t]+as[ \t]+\w+[ \t]*(?:[,)#\n]|$)")
_QUOTED_NAME = regex(r"""["']-*+([\w-]++)(?=["'])""")
_NAME = regex(r"\w+")
_REST_OF_LIST = regex(r"(?:[ \t]*,[ \t]*\w+)++[ \t]*(?=[\n#;]|$)")
_LAYOUT = regex(r"(?:\s|#.*)*+")
_PUNCTUATION = regex(r"""(?s)#[^\n]*|\\.|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|[()\[\]{},\n]""")


def opening_imports(text: str) -> Iterator[tuple[str, int]]:
    """The packages that a module's first unindented lines seem to import, each with its offset."""
    for number, match in enumerate(_TOP_IMPORT.finditer(text)):
        if number == _MOST_OPENING_IMPORTS:
            return
        yield match[1], match.start()


def starts_statement(text: str, offset: int) -> bool:
    """True only if this line's start is certainly outside any string or bracket."""
    return syntax_tree(text[:offset]) is not None


def text_behind(text: str, uses: str) -> str:
    """All the code that may give a value to the expressions which follow the matches of a pattern.

    It follows what expressions.py does (assignments, parameters and argparse's options) by bare names, in any scope.
    Where that goes too far, it is the whole text.
    """
    try:
        return _Flow(text).behind(uses)
    except _TooFarError:
        return text


class _TooFarError(Exception):
    pass


class _Flow:
    def __init__(self, text: str) -> None:
        self.text = text
        self.budget = _MOST_EXPRESSIONS

    def behind(self, uses: str) -> str:
        found = [self._value(match.end()) for match in re.finditer(uses, self.text)]
        if not found:
            return ""
        if _RENAMES_FOLLOWED.search(self.text):
            raise _TooFarError
        variables: set[str] = set()
        attributes: set[str] = set()
        for expression in found:  # it grows on the way
            code = _PLAIN_STRING.sub("", expression)
            for name in set(_VARIABLE.findall(code)) - variables:
                variables.add(name)
                found += map(self._value, self._bindings[name])
                found += self._passed_as(name)
            for name in set(_ATTRIBUTE.findall(code)) - attributes:
                attributes.add(name)
                found += self._option_kept_as(name)
        return "\n".join(found)

    @lazy
    def _bindings(self) -> dict[str, list[int]]:
        """Where the values start that each name is given."""
        starts = defaultdict(list)
        for match in _BINDING.finditer(self.text):
            starts[match[1]].append(match.end(2))
        return starts

    @lazy
    def _parameters(self) -> dict[str, list[tuple[str, int]]]:
        """By name: the functions that have it, each with its position."""
        holders = defaultdict(list)
        for definition in _DEFINITION.finditer(self.text):
            names = filter(None, (_NAME.match(self.text, start) for start in self._items(definition.end())))
            for position, name in enumerate(names):
                holders[name[0]].append((definition[1], position))
        return holders

    @lazy
    def _options(self) -> dict[str, list[int]]:
        """Where the `add_argument` calls open, by each attribute under which argparse may keep them."""
        starts = defaultdict(list)
        for option in _OPTION.finditer(self.text):
            for name in _QUOTED_NAME.findall(self._up_to(option.end(), ends="")):
                starts[name.replace("-", "_")].append(option.end())
        return starts

    def _passed_as(self, parameter: str) -> Iterator[str]:
        """What the calls of each function with this parameter have in its position."""
        for function, position in self._parameters[parameter]:
            self._spend()
            for call in re.finditer(rf"(?<!def )(?<![\w.]){function}\s*\(", self.text):
                yield from map(self._value, self._items(call.end())[position : position + 1])

    def _option_kept_as(self, attribute: str) -> Iterator[str]:
        """The flags and the defaults of the options that argparse may keep under this name."""
        for start in self._options[attribute]:
            for item in map(self._value, self._items(start)):
                if not re.match(r"(?!default\b)\w+\s*=", item):
                    yield item

    def _value(self, start: int) -> str:
        """The expression that starts here. Of a call whose result is not followed, only its name."""
        self._spend()
        start = self._after_layout(start)
        call = _CALL_OR_ITEM.match(self.text, start)
        if call and call[1].rpartition(".")[2] not in _FOLLOWED:
            return f"{call[1]}("
        expression = self._up_to(start, ends=",\n")
        more = _REST_OF_LIST.match(self.text, start + len(expression))
        if more:  # in `cards = 0, 1` the list does without its brackets
            return expression + more[0]
        return expression

    def _items(self, start: int) -> list[int]:
        """Where each argument or parameter starts, after an opening bracket."""
        starts = []
        while True:
            start = self._after_layout(start)
            starts.append(start)
            start += len(self._up_to(start, ends=","))
            if self.text[start : start + 1] != ",":
                return starts
            start += 1

    def _after_layout(self, start: int) -> int:
        layout = _LAYOUT.match(self.text, start)
        assert layout
        return layout.end()

    def _up_to(self, start: int, ends: str) -> str:
        """The text up to a closing bracket or one of the ends, outside any bracket that opens on the way."""
        depth = 0
        for mark in _PUNCTUATION.finditer(self.text, start, start + _LONGEST_EXPRESSION):
            if mark[0] in "([{":
                depth += 1
            elif mark[0] in ")]}":
                depth -= 1
            if depth < 0 or (depth == 0 and mark[0] in ends):
                return self.text[start : mark.start()]
        if start + _LONGEST_EXPRESSION < len(self.text):
            raise _TooFarError
        return self.text[start:]

    def _spend(self) -> None:
        self.budget -= 1
        if self.budget < 0:
            raise _TooFarError
