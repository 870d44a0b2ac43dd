"""The resources that a rule ends up with: `set-resources` beats the rule, which beats `default-resources`."""

from __future__ import annotations

import ast
import builtins
import math
import re
from collections import ChainMap

from gpulint.base.tuples import NamedTuple
from gpulint.base.values import is_digits, parse_duration
from gpulint.data.tables import table
from gpulint.facts.problems import Problem
from gpulint.frontends.snakemake import units
from gpulint.frontends.snakemake.executors import Executor
from gpulint.frontends.snakemake.language.statements import Interpreter
from gpulint.frontends.snakemake.language.syntax import parse_expression
from gpulint.frontends.snakemake.language.values import Arguments, Fields, Function, Value, text_of, unknown, wrap
from gpulint.frontends.snakemake.rules import Rule
from gpulint.frontends.snakemake.settings import Pair, Settings
from gpulint.frontends.snakemake.spelling import as_written_at
from gpulint.frontends.translation import refused_setting
from gpulint.text.placeholders import PLACEHOLDER
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, is_known

BUILT_IN, DEFAULTS, OWN, OVERRIDES = "Snakemake's default", "default-resources", "the rule", "set-resources"
_SIZES = {"mem": "mem_mb", "mem_mib": "mem_mb", "disk": "disk_mb", "disk_mib": "disk_mb"}
_OTHER_NAMES_IN_PROFILES = ("system_tmpdir", "shutil", "lookup", "branch", "evaluate", "exists", "subpath")


class Resource(NamedTuple):
    name: str  # as written
    value: Value
    key: Span
    origin: str

    @property
    def text(self) -> Text:
        return text_of(self.value)

    @property
    def number(self) -> int | None:
        if isinstance(self.value.data, int):
            return self.value.data
        return None

    def with_number(self, number: int) -> Resource:
        return self._replace(value=wrap(number, self.value.span))


class Resources(dict[str, Resource]):
    """By name, with every size in megabytes under `mem_mb` or `disk_mb`. Values are those of the first attempt."""

    def __init__(self, rule: Rule, settings: Settings, executor: Executor) -> None:
        super().__init__()
        self.rule = rule
        self.settings = settings
        self.executor = executor
        self.problems: list[Problem] = []
        self.code = ""  # of the rule's script or `run:` block
        self.job_values = _job_values(rule)
        self.threads = self._threads()
        self.job_values["threads"] = self.threads.value
        for layer in self._layers():
            self._add_layer(layer)
        self._apply_caps()

    def resolve(self, value: Value) -> Value:
        """What a directive's function gives for the job. Any other value is itself."""
        if not isinstance(value.data, Function):
            return value
        interpreter = Interpreter(ChainMap(), value.span)
        interpreter.hidden = self.rule.hidden
        return interpreter.apply(value.data, Arguments([unknown(value.span)], self.job_values, {}), value.span)

    def refuse(self, resource: Resource, message: str, advice: str) -> None:
        self.problems.append(refused_setting(resource.text.place, resource.name, message, advice))

    def _threads(self) -> Resource:
        threads = Resource("threads", wrap(1, self.rule.span), self.rule.span, BUILT_IN)
        own = self.rule.first("threads")
        if own:
            threads = Resource("threads", self.resolve(own), own.span, OWN)
        for pair in self.settings.pairs("set-threads"):
            if pair.name.text == self.rule.name:
                threads = Resource("threads", self._from_profile(pair.value), pair.name.place, "set-threads")
        if not isinstance(threads.value.data, int | float) or self.settings.has_unknown_pairs("set-threads"):
            return threads._replace(value=unknown(threads.value.span))
        threads = threads.with_number(round(threads.value.data))
        for name in ("max-threads", "cores"):
            cap = self.settings.word(name)
            if cap and cap.text != "all":
                threads = _capped(threads, cap, name)
        return threads

    def _layers(self) -> list[list[Resource]]:
        built_in = []
        if self.executor.kind != "unknown" and "default-resources" in self.settings:
            memory = Text(table("snakemake")["default-memory"], self.rule.span)
            built_in = [Resource("mem_mb", self._from_profile(memory), self.rule.span, BUILT_IN)]
        defaults = [self._of_pair(pair, DEFAULTS) for pair in self.settings.pairs("default-resources")]
        own = []
        for name, value in self.rule.keywords("resources").items():
            own.append(Resource(name, self.resolve(value), self.rule.directives["resources"].keys[name], OWN))
        overrides = []
        for pair in self.settings.pairs("set-resources"):
            if pair.name.text.startswith(f"{self.rule.name}:"):
                own_name = pair.name.slice(len(self.rule.name) + 1)
                overrides.append(self._of_pair(pair._replace(name=own_name), OVERRIDES))
        if self.has_unseen_own and self.rule.directives:  # they may replace any default
            return [own, overrides]
        return [built_in, defaults, own, overrides]

    @property
    def has_unseen_own(self) -> bool:
        own = self.rule.directives.get("resources")
        if own is None:
            return self.rule.has_unread_base
        return own.is_open

    def _of_pair(self, pair: Pair, origin: str) -> Resource:
        return Resource(pair.name.text, self._from_profile(pair.value), pair.name.place, origin)

    def _from_profile(self, text: Text) -> Value:
        """It is Python if it evaluates, and else text."""
        if not is_known(text.text):
            if is_known(text.text[0]) and "'" not in text.text:
                return Value(text, text.place)
            return unknown(text.place)
        if is_digits(text.text):
            return wrap(int(text.text), text.place)
        expression = parse_expression(text.text)
        if expression is None or not self._evaluates(expression):
            return Value(text, text.place)
        interpreter = Interpreter(ChainMap(dict(self.job_values)), text.place)
        value = interpreter.evaluate(expression)
        if isinstance(expression, ast.Constant):
            return value
        return Value(value.data, text.place)

    def _evaluates(self, expression: ast.expr) -> bool:
        if isinstance(expression, ast.Name) and hasattr(builtins, expression.id):  # a partition named `all`
            return False
        names = {node.id for node in ast.walk(expression) if isinstance(node, ast.Name)}
        unbound = names - {*self.job_values, *_OTHER_NAMES_IN_PROFILES, *dir(builtins)}
        return not unbound or isinstance(expression, ast.Call)

    def _add_layer(self, layer: list[Resource]) -> None:
        names: dict[str, str] = {}
        for resource in layer:
            slot = _SIZES.get(resource.name, resource.name)
            other = names.setdefault(slot, resource.name)
            if other != resource.name and self.executor.name and not self.executor.is_older:
                message = f"Snakemake 9.27 stops at a size that is given twice, as {other} and as {resource.name}"
                self.problems.append(refused_setting(resource.key, resource.name, message, f"keep only {other}"))
            is_overridden = self._is_overridden(resource, slot)
            if resource.value.data is None:
                self.pop(slot, None)
            elif not is_overridden:
                self[slot] = self._normalised(resource)

    def _is_overridden(self, resource: Resource, slot: str) -> bool:
        """A default is not even parsed for a rule that has its own."""
        own = {_SIZES.get(name, name) for name in self.rule.keywords("resources")}
        return resource.origin == DEFAULTS and slot in own

    def _normalised(self, resource: Resource) -> Resource:
        data, name = resource.value.data, resource.name
        if isinstance(data, int | float):
            number = round(data)
            if name.endswith("_mib") and name in _SIZES:
                number = math.floor(number / units.MEBIBYTES_PER_MEGABYTE)
            return resource.with_number(number)
        placeholder = PLACEHOLDER.search(resource.value.string or "")
        if placeholder and name != "slurm_extra":
            if name in table("snakemake")["resources"]:
                place = resource.text.slice(*placeholder.span()).place
                self.problems.append(Problem(kind="placeholder", span=place, value=placeholder[0]))
            return resource._replace(value=unknown(resource.value.span))
        if name in ("runtime", "mem", "disk", *table("snakemake")["whole-numbers"]):
            return self._amount_from_text(resource)
        return resource

    def _amount_from_text(self, resource: Resource) -> Resource:
        name, text = resource.name, resource.value.string
        if text is None:
            return resource._replace(value=unknown(resource.value.span))
        read = units.minutes if name == "runtime" else units.megabytes
        amount = read(text)
        if amount is not None and name in ("runtime", "mem", "disk"):
            return resource.with_number(amount)
        is_checked = name not in ("nodes", "cpus_per_task") or self.executor.is_strict
        if self.executor.is_older or not is_checked:
            return resource
        self._refuse_amount(resource, text, amount)
        return resource._replace(value=unknown(resource.value.span))

    def _refuse_amount(self, resource: Resource, text: str, amount: int | None) -> None:
        name = resource.name
        if name == "runtime":
            message = (
                f"Snakemake 8 and later stop at the runtime `{text}`: they take minutes, or one number with a unit"
            )
            amount = _minutes_meant(text)
            advice = f"write {as_written_at(resource.key, name, amount or '90m')}"
        elif name in ("mem", "disk"):
            message = f"Snakemake stops at `{text}`, which it cannot read as a size"
            advice = f"write one number with a unit, as in {as_written_at(resource.key, name, '16GB')}"
        else:
            message = f"Snakemake 9.27 stops at the text `{text}`: {name} must be a number"
            advice = "write a number with no quotes"
            if amount:
                advice = f"write {as_written_at(resource.key, name, amount)}"
        self.refuse(resource, message, advice)

    def _apply_caps(self) -> None:
        for pair in self.settings.pairs("resources"):
            slot = _SIZES.get(pair.name.text, pair.name.text)
            if slot in self:
                cap = self._normalised(self._of_pair(pair, "resources"))
                self[slot] = _capped(self[slot], cap.text, cap.origin)


def _job_values(rule: Rule) -> dict[str, Value]:
    """The arguments that a function in a rule may ask for."""
    inputs = rule.directives.get("input")
    has_inputs = rule.has_unread_base or bool(inputs and (inputs.positional or inputs.keywords or inputs.is_open))
    sizes = {"size_mb": wrap(0, rule.span)}
    if has_inputs:
        sizes = {}
    return {
        "wildcards": unknown(rule.span),
        "input": Value(Fields(attributes=sizes), rule.span),
        "attempt": wrap(1, rule.span),
        "rulename": wrap(rule.name, rule.span),
    }


def _capped(resource: Resource, cap: Text, origin: str) -> Resource:
    if resource.number is None:
        return resource
    if not is_digits(cap.text):
        return resource._replace(value=unknown(resource.value.span))
    if resource.number <= int(cap.text):
        return resource
    return resource._replace(value=wrap(int(cap.text), cap.place), origin=origin)


def _minutes_meant(text: str) -> int | None:
    """By one of Slurm's times, or by `1h30m`."""
    parts = [units.minutes(part) for part in re.findall(r"[0-9]+ ?[a-z]+", text)]
    if parts and None not in parts:
        return sum(filter(None, parts))
    duration = None
    if text.count(":") == 2 or "-" in text[1:]:
        duration = parse_duration(text)
    if duration is None:
        return None
    return int(duration)
