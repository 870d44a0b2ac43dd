"""Reads a justfile into its variables and recipes."""

from __future__ import annotations

import re

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.frontends.just.expressions import NAME, STRING, evaluate
from gpulint.frontends.texts import stripped, whole_text, within_limit
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text

_STATEMENT = regex(rf"(?P<code>(?:{STRING}|\\\n|[^#\n])*+)(?P<comment>#.*)?\n?")
_BODY = regex(r"(?:[ \t]+.*\n?|\n)*+")
_ASSIGNMENT = regex(rf"(?P<export>export[ \t]+)?(?P<name>{NAME})[ \t]*:=")
_PARAMETER = (
    rf"(?P<many>[+*]?)(?P<export>\$?)(?P<name>{NAME})"
    rf"(?:[ \t]*=[ \t]*(?P<default>{STRING}|(?:{NAME})?\((?:{STRING}|[^()\n]|\([^()\n]*\))*+\)|{NAME}))?"
)
_RECIPE = regex(rf"@?{NAME}(?P<parameters>(?:{STRING}|[^:])*+):(?!=)")
_EXPORTS_ALL = regex(r"set[ \t]+export(?:[ \t]*:=[ \t]*true)?\s*")


class Parameter(NamedTuple):
    name: Text
    default: Text | None  # an expression
    is_exported: bool


class Recipe(NamedTuple):
    heading: Span
    parameters: list[Parameter]
    body: Text
    is_script: bool  # by its attribute; a shebang shows in the body


class Justfile:
    def __init__(self, source: Source) -> None:
        self.recipes: list[Recipe] = []
        self.exported: set[str] = set()
        self.exports_all = False
        self.comments: list[Span] = []
        self.expressions: dict[str, Text] = {}
        self._values: dict[str, Text | None] = {}
        self._attributes = ""
        whole = whole_text(source)
        position = 0
        while position < len(source.text):
            position = self._read_item(whole, position)

    def value_of(self, name: str) -> Text | None:
        if name in self.expressions and name not in self._values:
            self._values[name] = None  # what it is to an expression that goes round in a circle
            value = within_limit(evaluate(self.expressions[name], self.value_of))
            self._values[name] = value if value.text else None  # an empty one is for the user to set
        return self._values.get(name)

    def _read_item(self, whole: Text, start: int) -> int:
        """Gives the position after it."""
        line = _STATEMENT.match(whole.text, start)
        assert line is not None
        if line["comment"]:
            self.comments.append(whole.slice(*line.span("comment")).place)
        code = whole.slice(*line.span("code"))
        heading = _RECIPE.match(code.text)
        if heading:
            indented = _BODY.match(whole.text, line.end())
            assert indented is not None
            parameters = _parameters(code.slice(*heading.span("parameters")))
            body = whole.slice(*indented.span())
            self.recipes.append(Recipe(code.place, parameters, body, is_script="script" in self._attributes))
            self._attributes = ""
            return indented.end()
        self._read_statement(code)
        return line.end()

    def _read_statement(self, code: Text) -> None:
        assignment = _ASSIGNMENT.match(code.text)
        if assignment:
            self.expressions[assignment["name"]] = stripped(code.slice(assignment.end()))
            if assignment["export"]:
                self.exported.add(assignment["name"])
        elif code.text.startswith("["):
            self._attributes += re.sub(STRING, "", code.text)
        elif _EXPORTS_ALL.fullmatch(code.text):
            self.exports_all = True


def _parameters(listing: Text) -> list[Parameter]:
    parameters = []
    for found in re.finditer(_PARAMETER, listing.text):
        default = listing.slice(*found.span("default")) if found["default"] else None
        parameters.append(Parameter(listing.slice(*found.span("name")), default, bool(found["export"])))
    return parameters
