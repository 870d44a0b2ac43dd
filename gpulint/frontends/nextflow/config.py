"""Reads config files in order, with their includes and the chosen profiles."""

from __future__ import annotations

import os.path
from collections.abc import Sequence

from gpulint.base import limits
from gpulint.base.tuples import NamedTuple
from gpulint.frontends.interface import job_not_read
from gpulint.frontends.nextflow.groovy import nodes
from gpulint.frontends.nextflow.groovy.branches import reached
from gpulint.frontends.nextflow.groovy.evaluator import Budget, Evaluator
from gpulint.frontends.nextflow.groovy.lexer import names_in
from gpulint.frontends.nextflow.groovy.nodes import Block, Node, Statement
from gpulint.frontends.nextflow.groovy.operators import equals
from gpulint.frontends.nextflow.groovy.statements import SELECTORS, statements_of
from gpulint.frontends.nextflow.groovy.values import UNSETTLED, Data, Scope, Value, known_string
from gpulint.frontends.nextflow.loading import Loader, beside, syntax_of, syntax_problem
from gpulint.frontends.nextflow.settings import DEFAULT, Config, Selector, Setting, Settings, data_in, set_param
from gpulint.frontends.nextflow.table import nextflow_table, shapes_request
from gpulint.frontends.translation import refused_setting
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text, as_symbol, is_known
from gpulint.workspace.named_files import real_folder

_SCOPES = ("process", "executor", "params", "env", "profiles")
_NF_CORE_PROFILES = "custom_config_base"  # its file holds only profiles, and none applies unless it is named
_PLAIN_STATEMENTS = ("import", "throw", "assert")


class _Where(NamedTuple):
    """The place of a statement among the blocks."""

    scope: Scope
    names: tuple[str, ...] = ()
    selector: Selector | None = None
    profile: str | None = None
    is_certain: bool = True


def project_bindings(folder: str, span: Span) -> dict[str, Data]:
    return dict.fromkeys(("projectDir", "baseDir"), Text(real_folder(folder), span))


class ConfigReader:
    def __init__(self, loader: Loader, root: str, profiles: Sequence[str], budget: Budget) -> None:
        self.loader = loader
        self.profiles = profiles
        self.config = Config()
        bindings = project_bindings(root, Span(loader.checked, 0, 0))
        self.evaluator = Evaluator({"params": self.config.params, **bindings}, budget)
        self._fixed_params: set[str] = set()
        self._open_files: list[Source] = []
        self._profile_keys: set[Span] = set()  # of what profiles have set since the outermost file began

    def give_params(self, params: dict[str, Value], *, has_more: bool) -> None:
        """The command line's, which no file overrides. It may have more, which gpulint cannot see."""
        self.config.params.update(params)
        self.config.has_unseen_params = has_more
        self._fixed_params.update(params)

    def read(self, source: Source) -> None:
        self._profile_keys.clear()
        self._file(source, _Where(Scope(source)))

    def _file(self, source: Source, where: _Where) -> None:
        self.config.sources.append(source)
        if problem := syntax_problem(source):
            self.config.unread.append(problem)
            return
        scope = Scope(source, where.scope)
        where = where._replace(scope=scope)
        block = syntax_of(source.text).block
        functions = [statement for statement in statements_of(block) if isinstance(statement.node, nodes.Function)]
        self.evaluator.run(functions, scope, scope.span(block))
        self._open_files.append(source)
        self._block(block, where)
        self._open_files.pop()

    def _block(self, block: Block, where: _Where) -> None:
        budget = self.evaluator.budget
        if budget.depth >= limits.NESTING:
            self._cannot_read(where.scope.span(block), "this block", "it is nested too deeply")
            return
        budget.depth += 1
        for statement, is_certain in reached(statements_of(block), self.evaluator, where.scope):
            budget.spend()
            self._statement(statement, where._replace(is_certain=is_certain and where.is_certain))
        budget.depth -= 1

    def _statement(self, statement: Statement, where: _Where) -> None:
        node = statement.node
        match node:
            case nodes.Assignment():
                self._assignment(node, where)
                if node.is_declaration or shapes_request((nodes.dotted_name(node.target) or [""])[-1]):
                    self.config.request_code.append(statement.tokens)
            case nodes.Selector():
                pattern = nodes.plain_text(node.pattern) or known_string(self._value(node.pattern, where).data)
                self._selector(Selector(node.kind, pattern), where.scope.span(node.pattern), node.body, where)
            case nodes.Call(callee=nodes.Name(name="includeConfig"), arguments=[path]):
                self._include(path, statement, where)
            case nodes.Call(callee=nodes.Name() | nodes.String() | nodes.Property(), arguments=[Block() as body]):
                self._named_block(node.callee, body, statement, where)
            case nodes.Call(callee=nodes.Name(name=name)) if where.names == ("process",) and _bears_on_jobs(name):
                self._missing_equals(name, node, where)
            case nodes.Function():
                self.config.request_code.append(statement.tokens)
            case _:
                self._pass_over(statement, where)

    def _value(self, node: Node, where: _Where) -> Value:
        return self.evaluator.value(node, where.scope)

    # Blocks

    def _named_block(self, head: Node, body: Block, statement: Statement, where: _Where) -> None:
        names = nodes.dotted_name(head)
        if names is None or body.parameters or names[-1] == "each":
            self._pass_over(statement, where)
            return
        kind, colon, pattern = names[0].partition(":")
        if colon and kind in SELECTORS:
            self._selector(Selector(kind, pattern.strip()), where.scope.span(head), body, where)
            return
        inner = self._entered(names, where)
        if inner and inner.names == ("profiles",):
            self._profiles(body, inner)
        elif inner and (not inner.names or inner.names[0] in _SCOPES):
            self._block(body, inner)

    def _entered(self, names: Sequence[str], where: _Where) -> _Where | None:
        """None for a profile that is not chosen."""
        path = (*where.names, *names)
        if path[0] != "profiles" or len(path) == 1:
            return where._replace(names=path)
        self.config.profiles[path[1]] = None
        if path[1] not in self.profiles:
            return None
        return where._replace(names=path[2:], profile=path[1])

    def _profiles(self, body: Block, where: _Where) -> None:
        """Profiles apply in the order of the command line."""
        order = {name: number for number, name in enumerate(self.profiles)}
        statements = sorted(statements_of(body), key=lambda statement: order.get(statement.tokens[0].text, -1))
        self._block(Block(body.start, body.end, body.tokens, statements=statements), where)

    def _selector(self, selector: Selector, span: Span, body: Block, where: _Where) -> None:
        if where.names != ("process",) or where.selector:
            return
        self.config.selector_spans.setdefault(selector, span)
        self.config.selected.setdefault(selector, {})
        self._block(body, where._replace(selector=selector))

    def _include(self, argument: Node, statement: Statement, where: _Where) -> None:
        if where.names and where.names[0] not in _SCOPES:
            return
        path = _included_path(self._value(argument, where).data, where.scope.source)
        if path == os.devnull:
            return
        source = path and self.loader.read(path)
        if source and source not in self._open_files:
            self._file(source, where)
            return
        if _NF_CORE_PROFILES in names_in(statement.tokens) or where.names[:1] == ("env",):
            return
        cause = "there is no such file here"
        if path is None:
            cause = "its path is not known until the pipeline runs"
        elif source:
            cause = "it includes itself"
        self._cannot_read(where.scope.span(argument), "this config", cause)

    # Settings

    def _assignment(self, node: nodes.Assignment, where: _Where) -> None:
        names = nodes.dotted_name(node.target)
        if names is None:
            return
        key = Span(where.scope.source, max(node.target.end - len(names[-1]), node.target.start), node.target.end)
        if node.is_declaration or (len(names) == 1 and not where.names):
            value = self._value(node.value, where)
            if not where.is_certain:
                value = value.or_else()
            where.scope.variables[names[0]] = value
        if node.is_declaration:
            return
        inner = self._entered(names, where)
        if inner and inner.names and (len(inner.names) == 1 or inner.names[0] in _SCOPES):
            self._set(Setting(self._value(node.value, where), key, DEFAULT, inner.profile), inner)

    def _set(self, setting: Setting, where: _Where) -> None:
        names, data = where.names, setting.value.data
        is_scope = (len(names) == 1 and names[0] in _SCOPES) or names == ("process", "ext")
        if is_scope and isinstance(data, dict):
            for name, value in data.items():
                self._set(setting._replace(value=value), where._replace(names=(*names, name)))
            return
        match names:
            case ("params", name, *_) if name not in self._fixed_params:
                self._set_param(setting.value, where)
            case ("process", _, *_):
                self._set_for_process(setting, where)
            case ("executor",):  # as older releases name the executor
                self._put(self.config.executor, "name", setting, where)
            case ("executor", name):
                self._put(self.config.executor, name, setting, where)
            case ("executor", "$slurm", name):
                self._put(self.config.slurm_executor, name, setting, where)
            case ("env", name):
                self._put(self.config.environment, name, setting, where)
            case (name,):
                self._put(self.config.loose, name, setting, where)

    def _set_param(self, value: Value, where: _Where) -> None:
        if self.config.has_unseen_params or not where.is_certain:
            value = value.or_else()
        set_param(self.config.params, where.names[1:], value)

    def _set_for_process(self, setting: Setting, where: _Where) -> None:
        settings = self.config.defaults
        if where.selector:
            settings = self.config.selected[where.selector]
            setting = setting._replace(origin=str(where.selector))
        name, *inner = where.names[1:]
        if name == "resourceLimits" and inner:
            caps = {inner[0]: setting.value}
            earlier = data_in(settings, name)
            if isinstance(earlier, dict):
                caps = {**earlier, **caps}
            self._put(settings, name, setting._replace(value=Value(caps, setting.value.span)), where)
        elif name == "ext" or not inner:
            self._put(settings, ".".join(where.names[1:]), setting, where)

    def _put(self, settings: Settings, name: str, setting: Setting, where: _Where) -> None:
        earlier = settings.get(name)
        if setting.profile:
            self._profile_keys.add(setting.key)
        # Nextflow's older parser lets a profile beat what comes after it, and its newer one does not.
        is_disputed = earlier and earlier.key in self._profile_keys and not setting.profile
        if is_disputed or not where.is_certain:
            before = data_in(settings, name)
            if not equals(setting.value.data, before):
                setting = setting._replace(value=setting.value.or_else(before))
        settings[name] = setting

    def _missing_equals(self, name: str, call: nodes.Call, where: _Where) -> None:
        key = where.scope.span(call.callee)
        consequence = f"a config sets {name} with =, so Nextflow stops at this line"
        self.config.refused.append(refused_setting(key, name, consequence, f"write {name} = and then the value"))
        unsettled = Setting(Value(UNSETTLED, where.scope.span(call)), key, DEFAULT)
        self._set(unsettled, where._replace(names=("process", name)))

    def _pass_over(self, statement: Statement, where: _Where) -> None:
        self.evaluator.forget(statement.tokens, where.scope)
        if statement.tokens[0].is_word(*_PLAIN_STATEMENTS):
            return
        names = names_in(statement.tokens)
        in_scope = where.names[:1] in (("process",), ("executor",)) or "process" in names
        if "includeConfig" in names or (in_scope and any(_bears_on_jobs(name) for name in names)):
            first = statement.tokens[0]
            span = Span(where.scope.source, first.start, first.end)
            self._cannot_read(span, "this statement", "it is Groovy that gpulint does not follow")

    def _cannot_read(self, span: Span, what: str, cause: str) -> None:
        self.config.unread.append(job_not_read(span, what, cause, "check by hand what it sets"))


def _bears_on_jobs(name: str) -> bool:
    return name in nextflow_table().options or name in ("clusterOptions", "executor")


def _included_path(data: Data, includer: Source) -> str | None:
    if not isinstance(data, Text) or not is_known(data.text[1:]) or "\0" in data.text:
        return None
    folder = as_symbol(data.text[:1])
    if folder is None:
        return beside(includer.path, data.text)
    if folder.role == "folder":
        return os.path.normpath(folder.label + data.text[1:])
    return None
