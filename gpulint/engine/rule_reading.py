"""Translates a rule file into checked data that can be cached."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from gpulint.data.documents import Node, read_yaml
from gpulint.data.schema import LinedText
from gpulint.engine.doubtful_names import Doubts
from gpulint.engine.interpreter import Code
from gpulint.engine.operations import Checked, ExpressionError, item_type
from gpulint.engine.rule import Data
from gpulint.engine.rule_format import CASE_KEYS, RULE
from gpulint.engine.type_checker import Scope, check_expression, check_template
from gpulint.engine.types import facts_of
from gpulint.errors import GpulintError
from gpulint.script import Script
from gpulint.text.source import Source

_LONGEST_CODE = 50_000  # names that each use the last twice would grow without bound
_EDIT_FORMS = ({"replace", "with"}, {"set", "option", "with"}, {"save-as"})


def read_rule(source: Source) -> Data:
    node = read_yaml(source)
    rule = RULE.read(node, "a rule")
    shared = {key: rule.pop(key) for key in CASE_KEYS if key in rule}
    cases = []
    warnings: set[LinedText] = set()
    for number, case in enumerate(rule.get("cases") or [{}]):
        reader = _CaseReader(node.at("cases", number), rule.get("plugin-options", []))
        cases.append(reader.read(shared, case))
        warnings.update(reader.warnings)
    for number, example in enumerate(rule.get("examples", [])):
        _check_example(example, node.at("examples", number))
    return rule | {"cases": cases, "warnings": sorted([line, text] for text, line in warnings)}


def _check_example(example: Data, node: Node) -> None:
    example["line"] = node.line
    if len(example.keys() & {"bad", "good", "undecided"}) != 1:
        raise node.error("an example needs exactly one of `bad`, `good` and `undecided`")


class _CaseReader:
    def __init__(self, node: Node, plugin_options: list[str]) -> None:
        self.node = node
        self.plugin_options = plugin_options
        self.scope: Scope = {name: found.type for name, found in facts_of(Script).items()}
        self.lets: dict[str, Code] = {}
        self.warnings: list[LinedText] = []

    def read(self, shared: Data, own: Data) -> Data:
        case = shared | own
        for key in ("for", "message"):
            if not case.get(key):
                raise self.node.error(f"a rule needs `{key}`")
        loops = [self._loop(name, text) for name, text in case["for"].items()]
        for name, text in (shared.get("let", {}) | own.get("let", {})).items():
            self._let(name, text)
        last_name = loops[-1][0]
        return {
            "severity": own.get("severity"),
            "for": loops,
            "when": self._expressions(shared.get("when", []) + own.get("when", [])),
            "at": self._optional(case.get("at")) or ["name", last_name],
            "also": [self._labelled_place(label, text) for label, text in case.get("also", {}).items()],
            "effect": case.get("effect", "policy"),
            "rejected-when": self._optional(case.get("rejected-when")),
            "message": self._template(case["message"]),
            "help": self._template(case.get("help", LinedText("", 0))),
            "fix": self._fix(case.get("fix")),
        }

    def _loop(self, name: str, text: LinedText) -> list[Any]:
        items = self._checked(text)
        with self._on_line(text.line):
            self.scope[name] = item_type(items.type)
        return [name, self._inline(items.code)]

    def _let(self, name: str, text: LinedText) -> None:
        value = self._checked(text)
        self.scope[name] = value.type
        self.lets[name] = self._inline(value.code)

    def _labelled_place(self, label: str, place: LinedText) -> list[Code]:
        return [self._template(LinedText(label, place.line)), self._expression(place)]

    def _fix(self, fix: Data | None) -> Data | None:
        if fix is None:
            return None
        return {
            "safe": fix.get("safe", False),
            "when": self._expressions(fix.get("when", [])),
            "edits": [self._edit(edit) for edit in fix["edits"]],
        }

    def _edit(self, edit: Data) -> Data:
        node = self.node.at("fix")
        if edit.keys() - {"only"} not in _EDIT_FORMS:
            raise node.error("an edit is `replace` and `with`; or `set`, `option` and `with`; or `save-as`")
        if "set" in edit and self._checked(edit["set"]).type.name != "Job":
            raise node.error("`set` needs a job")
        if "set" in edit:
            with self._on_line(edit["set"].line) as doubts:
                doubts.check_option(edit["option"])
        read = dict(edit)
        for key, text in edit.items():
            if key in ("replace", "only", "set"):
                read[key] = self._expression(text)
            elif key == "with":
                read[key] = self._template(text)
        return read

    def _optional(self, text: LinedText | None) -> Code | None:
        if text is None:
            return None
        return self._expression(text)

    def _expressions(self, texts: list[LinedText]) -> list[Code]:
        return [self._expression(text) for text in texts]

    def _expression(self, text: LinedText) -> Code:
        return self._inline(self._checked(text).code)

    def _checked(self, text: LinedText) -> Checked:
        with self._on_line(text.line) as doubts:
            return check_expression(text.text, self.scope, doubts)

    def _template(self, text: LinedText) -> Code:
        with self._on_line(text.line) as doubts:
            code = check_template(text.text, self.scope, doubts)
        return self._inline(code)

    @contextlib.contextmanager
    def _on_line(self, line: int) -> Iterator[Doubts]:
        """Gives this line to an error, and to the warnings."""
        doubts = Doubts(self.plugin_options)
        try:
            yield doubts
        except ExpressionError as error:
            raise GpulintError(f"{self.node.path}:{line}: {error}") from None
        self.warnings += [LinedText(warning, line) for warning in doubts.warnings]

    def _inline(self, code: Code, hidden: frozenset[str] = frozenset()) -> Code:
        """Put each `let` where it is used: so it is lazy, and `at` can see which fact it stands for."""
        if code[0] == "name" and code[1] not in hidden:
            return self.lets.get(code[1], code)
        if code[0] == "each":
            hidden |= {code[1]}
        inlined = list(code)
        for number, part in enumerate(code):
            if isinstance(part, list):
                inlined[number] = self._inline(part, hidden)
        if len(repr(inlined)) > _LONGEST_CODE:
            raise self.node.error("with its `let` names written out, an expression is too long")
        return inlined
