"""Reads a Makefile's lines into variables and rules."""

from __future__ import annotations

import os.path
from collections.abc import Iterator

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.frontends.make.conditionals import Conditionals
from gpulint.frontends.make.variables import EXPANDED, Scope, Variable, find_outside_references
from gpulint.frontends.shell import COMMAND_NAMES
from gpulint.frontends.texts import LOGICAL_LINE, stripped, substituted, whole_text
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text, is_known
from gpulint.workspace.named_files import Files, real_folder

_MODIFIERS = regex(r"\s*(?:(?:export|override|private)[ \t]+(?![:?+!]*=))*")
_DEFINE = regex(r"define[ \t]+(?P<name>[^\s=:?+!]+)[ \t]*(?P<operator>[:?+!]*=)?")
_DIRECTIVE = regex(r"\s*(?P<word>[-s]?include|export)(?:[ \t]+|$)")
_COMMENT = regex(r"(?<!\\)#")
_FOLD = regex(r"\\\n[ \t]*")
_MOST_FILES = 32


class Assignment(NamedTuple):
    name: str
    operator: str
    value: Text
    modifiers: list[str]  # `export`, `override`, `private`
    is_certain: bool

    def apply(self, scope: Scope) -> None:
        if "export" in self.modifiers:
            scope.exported.add(self.name)
        if "override" in self.modifiers:
            scope.overridden.add(self.name)
        elif self.name in scope.overridden:  # only another `override` can change it
            return
        if self.is_certain:
            scope.assign(self.name, self.operator, self.value)
        else:
            scope.work.unfollowed.append(self.value)
            scope.forget(self.name, self.value.place)


class RecipeLine(NamedTuple):
    text: Text
    is_certain: bool  # it is in no conditional that may leave it out


class Rule(NamedTuple):
    targets: list[Text]
    prerequisites: list[Text]
    recipe: list[RecipeLine]


class Makefile:
    def __init__(self, source: Source, files: Files) -> None:
        self.scope = Scope()
        self.rules: list[Rule] = []  # of the checked file: those of an included one are judged when that is checked
        self.own_assignments: dict[str, list[Assignment]] = {}  # by target or pattern
        self._patterns: list[str] = []  # those among its keys
        self.special_targets: set[str] = set()
        self.exports_all = False
        self.comments: list[Span] = []
        self._source = source
        self._files = files
        self.sources = [source]
        self._conditionals = Conditionals(self.scope)
        self._rule: Rule | None = None
        start = Span(source, 0, 0)
        self.scope.variables["MAKE"] = Variable(Text("make", start), is_expanded=True)
        self.scope.variables["CURDIR"] = Variable(Text(real_folder(files.home), start), is_expanded=True)
        self._read(source)

    def assignments_for(self, target: str) -> list[Assignment]:
        """Those of the patterns that it fits, then its own. For a pattern, those of a target that fits may apply."""
        assignments = []
        for pattern in self._patterns:
            if pattern != target and _fits(target, pattern):
                assignments += self.own_assignments[pattern]
        assignments += self.own_assignments.get(target, [])
        if "%" not in target:
            return assignments
        for other, own in self.own_assignments.items():
            if _fits(other, target) and not _fits(target, other):
                assignments += [assignment._replace(is_certain=False) for assignment in own]
        return assignments

    def _read(self, source: Source) -> None:
        lines = iter(whole_text(source).words(LOGICAL_LINE))
        for line in lines:
            if line.text.startswith("\t") and self._rule:
                self._add_to_recipe(self._rule, line.slice(1))
                continue
            statement = _unfolded(self._without_comment(line))
            if not statement.text.strip() or self._conditionals.take(statement):
                continue
            definition = self._definition(statement, lines)
            if self._conditionals.holds is False:
                continue
            self._rule = None
            if definition:
                definition.apply(self.scope)
            else:
                self._read_statement(statement, source)

    def _add_to_recipe(self, rule: Rule, line: Text) -> None:
        if self._conditionals.holds is not False:
            rule.recipe.append(RecipeLine(line, self._is_certain))

    @property
    def _is_certain(self) -> bool:
        return self._conditionals.holds is True

    def _without_comment(self, line: Text) -> Text:
        comment = _COMMENT.search(line.text)
        if comment is None:
            return line
        self.comments.append(line.slice(comment.start()).place)
        return line.slice(0, comment.start())

    def _definition(self, statement: Text, lines: Iterator[Text]) -> Assignment | None:
        """Takes the lines of a `define`, which must be passed over even where it does not count."""
        modifiers = _modifiers(statement)
        opening = _DEFINE.match(statement.text, len(modifiers))
        if opening is None:
            return None
        body = []
        for line in lines:
            if line.text.split()[:1] == ["endef"]:
                break
            body.append(line)
        value = Text.join("\n", body, statement.place)
        return Assignment(opening["name"], opening["operator"] or "=", value, modifiers.split(), self._is_certain)

    def _read_statement(self, statement: Text, source: Source) -> None:
        assignment = self._assignment(statement)
        directive = _DIRECTIVE.match(statement.text)
        colon = find_outside_references(statement.text, ":")
        if assignment:
            assignment.apply(self.scope)
        elif directive:
            self._read_directive(directive["word"], self.scope.expand(statement.slice(directive.end())).words())
        elif colon is not None:
            self._read_rule(statement, colon, source)
        else:
            self.scope.expand(statement)  # for what it runs, and what it leaves unread

    def _assignment(self, statement: Text) -> Assignment | None:
        modifiers = _modifiers(statement)
        equals = find_outside_references(statement.text, "=")
        if equals is None:
            return None
        name_end = len(statement.text[:equals].rstrip(":?+!"))
        if find_outside_references(statement.text[:name_end], ":;") is not None:
            return None
        name = self.scope.expand(statement.slice(len(modifiers), name_end)).text.strip()
        operator = statement.text[name_end : equals + 1]
        value = statement.slice(equals + 1)
        value = value.slice(len(value.text) - len(value.text.lstrip()))
        return Assignment(name, operator, value, modifiers.split(), self._is_certain)

    def _read_directive(self, word: str, names: list[Text]) -> None:
        if word == "export":
            self.exports_all = self.exports_all or not names
            self.scope.exported.update(name.text for name in names)
            return
        for name in names:
            self._include(name)

    def _include(self, name: Text) -> None:
        source = None
        if is_known(name.text) and len(self.sources) < _MOST_FILES:
            source = self._files.read_real(os.path.normpath(os.path.join(self._files.home, name.text)))
        if source is None:
            self._forget_settings(name.place)
        elif source not in self.sources:
            self.sources.append(source)
            self._read(source)
            self._rule = None

    def _forget_settings(self, place: Span) -> None:
        """A file that is not there is often each user's own, made to replace the plain values above it."""
        for name, variable in list(self.scope.variables.items()):
            if len(variable.value.text.split()) == 1 and variable.value.text not in COMMAND_NAMES:
                self.scope.forget(name, place)

    def _read_rule(self, statement: Text, colon: int, source: Source) -> None:
        targets = self.scope.expand(statement.slice(0, colon)).words()
        separator = "::" if statement.text.startswith("::", colon) else ":"
        rest = statement.slice(colon + len(separator))
        assignment = self._assignment(rest)
        if assignment:
            for target in targets:
                self._add_own_assignment(target.text, assignment)
            return
        self.special_targets.update(target.text for target in targets if target.text.startswith("."))
        semicolon = find_outside_references(rest.text, ";")
        self._rule = Rule(targets, self.scope.expand(rest.slice(0, semicolon)).words(), [])
        if semicolon is not None:
            self._add_to_recipe(self._rule, stripped(rest.slice(semicolon + 1)))
        if source is self._source and targets:
            self.rules.append(self._rule)

    def _add_own_assignment(self, target: str, assignment: Assignment) -> None:
        """`?=` and `:=` look at the variables as they are here, and the others as they are in the recipe."""
        if "%" in target and target not in self.own_assignments:
            self._patterns.append(target)
        earlier = self.own_assignments.setdefault(target, [])
        scope = Scope(self.scope)
        for other in earlier:
            other.apply(scope)
        if assignment.operator == "?=" and assignment.name in scope.variables:
            return
        if assignment.operator.startswith(":"):
            assignment = assignment._replace(operator=EXPANDED, value=scope.expand(assignment.value))
        elif assignment.operator == "?=":
            assignment = assignment._replace(operator="=")
        earlier.append(assignment)


def _fits(target: str, pattern: str) -> bool:
    start, _, end = pattern.partition("%")
    return "%" in pattern and target.startswith(start) and target[len(start) :].endswith(end)


def _modifiers(statement: Text) -> str:
    found = _MODIFIERS.match(statement.text)
    return found[0] if found else ""


def _unfolded(line: Text) -> Text:
    """Outside a recipe, a backslash at the end of a line is a space."""
    return substituted(line, _FOLD, lambda _, fold: Text(" ", fold.place))
