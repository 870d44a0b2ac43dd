"""A process under one run: the variables that it sees, and the directives that it gives."""

from __future__ import annotations

import os.path
from dataclasses import dataclass, field

from gpulint.frontends.nextflow.config import project_bindings
from gpulint.frontends.nextflow.groovy import nodes
from gpulint.frontends.nextflow.groovy.branches import reached
from gpulint.frontends.nextflow.groovy.evaluator import Budget, Evaluator
from gpulint.frontends.nextflow.groovy.lexer import names_in
from gpulint.frontends.nextflow.groovy.nodes import Block, Node, Statement
from gpulint.frontends.nextflow.groovy.statements import statements_of
from gpulint.frontends.nextflow.groovy.values import UNSETTLED, Closure, Data, Scope, Value, either, known_string
from gpulint.frontends.nextflow.loading import Loader
from gpulint.frontends.nextflow.pipeline import Call
from gpulint.frontends.nextflow.scripts import DIRECTIVES, script_of
from gpulint.frontends.nextflow.settings import DIRECTIVE, Config, Selector, Setting, Settings, set_param
from gpulint.frontends.nextflow.table import nextflow_table, shapes_request
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text
from gpulint.workspace.named_files import real_folder

_GROOVY_FUNCTIONS = ("print", "println", "printf", "sleep", "error", "exit", "file", "files", "env", "tuple")


@dataclass
class Definition:
    name: str
    span: Span
    evaluator: Evaluator
    scope: Scope
    call: Call | None = None  # None for a process that stands in for those of a pipeline that is not here
    stands_for: Selector | None = None
    labels: list[str | None] = field(default_factory=list)  # None for one that is not known
    directives: Settings = field(default_factory=dict)
    unknown_directives: list[Span] = field(default_factory=list)


class Definitions:
    """Makes the definitions of one run."""

    def __init__(self, root: str, config: Config, loader: Loader, budget: Budget) -> None:
        self.root = root
        self.config = config
        self.loader = loader
        self.budget = budget
        self._modules: dict[tuple[str, str], tuple[Scope, dict[str, Value]]] = {}

    def of(self, calls: list[Call] | None) -> list[Definition]:
        if calls is None:
            return self._stand_ins()
        return [definition for definition in map(self._called, calls) if definition]

    def _called(self, call: Call) -> Definition | None:
        source = self.loader.read(call.paths[-1])
        if source is None:
            return None
        module_scope, params = self._module(source, call.paths[0])
        span = Span(source, call.process.name.start, call.process.name.end)
        scope = Scope(source, module_scope)
        for statement in call.process.sections.get("input", ()):
            scope.variables.update(dict.fromkeys(names_in(statement.tokens), Value(UNSETTLED, span)))
        evaluator = self._evaluator(UNSETTLED if call.has_own_params else params, span)
        definition = Definition(call.alias, span, evaluator, scope, call)
        for statement, is_certain in reached(call.process.sections[DIRECTIVES], evaluator, scope):
            _add_directive(definition, statement, is_certain=is_certain)
        return definition

    def _stand_ins(self) -> list[Definition]:
        """For a config without its pipeline: a process that no selector picks, and one for each selector."""
        definitions = []
        defaults = [*self.config.defaults.values(), *self.config.executor.values()]
        if defaults:
            span = (self.config.defaults.get("executor") or defaults[0]).key
            definitions.append(self._stand_in("any process", span, None))
        for selector, span in self.config.selector_spans.items():
            if selector.pattern and any(shapes_request(name) for name in self.config.selected[selector]):
                definitions.append(self._stand_in(str(selector), span, selector))
        return definitions

    def _stand_in(self, name: str, span: Span, selector: Selector | None) -> Definition:
        evaluator = self._evaluator(self.config.params, span)
        return Definition(name, span, evaluator, Scope(span.written().source), stands_for=selector)

    def _evaluator(self, params: Data, span: Span) -> Evaluator:
        module_folder = Text(real_folder(os.path.dirname(span.written().source.path)), span)
        return Evaluator(
            {"params": params, "moduleDir": module_folder, **project_bindings(self.root, span)}, self.budget
        )

    def _module(self, source: Source, entry: str) -> tuple[Scope, dict[str, Value]]:
        """A file's variables and parameters. The config's parameters beat the entry script's, which beat its own."""
        key = (source.path, entry)
        if key not in self._modules:
            entry_source = self.loader.read(entry)
            inherited = self.config.params
            if entry_source and entry_source is not source:
                _, inherited = self._module(entry_source, entry)
            self._modules[key] = self._read_module(source, dict(inherited))
        return self._modules[key]

    def _read_module(self, source: Source, params: dict[str, Value]) -> tuple[Scope, dict[str, Value]]:
        scope = Scope(source)
        start = Span(source, 0, 0)
        evaluator = self._evaluator(params, start)
        for statement in script_of(source.text).code:
            defaults = _param_defaults(statement.node)
            for name, node in defaults.items():
                if name not in params and not self.config.has_unseen_params:
                    set_param(params, [name], evaluator.value(node, scope))
            if not defaults and isinstance(statement.node, nodes.Assignment | nodes.Function | nodes.If):
                evaluator.run([statement], scope, start)
        return scope, params


def _param_defaults(node: Node) -> dict[str, Node]:
    """`params.x = 1`, or `params { x: Integer = 1 }`."""
    match node:
        case nodes.Assignment(target=nodes.Property(owner=nodes.Name(name="params"), name=name)):
            return {name: node.value}
        case nodes.Call(callee=nodes.Name(name="params"), arguments=[Block() as body]):
            return _typed_defaults(body)
    return {}


def _typed_defaults(body: Block) -> dict[str, Node]:
    defaults = {}
    label = None
    for statement in statements_of(body):
        node = statement.node
        if isinstance(node, nodes.Assignment):
            defaults[label or statement.tokens[0].text] = node.value
        label = node.name if isinstance(node, nodes.Label) else None
    return defaults


def _add_directive(definition: Definition, statement: Statement, *, is_certain: bool) -> None:
    first, scope = statement.tokens[0], definition.scope
    key = Span(scope.source, first.start, first.end)
    if not first.is_word(*nextflow_table().directives):
        _other_statement(definition, statement, key)
        return
    arguments = _arguments(statement.node)
    if first.text == "label":
        label = definition.evaluator.value(arguments[0], scope).data
        definition.labels.append(known_string(label) if is_certain else None)
        return
    for name, node in _named_values(first.text, arguments).items():
        value = _deferred(node, scope)
        if not is_certain:
            value = Value(either(definition.evaluator.value(node, scope).data), value.span)
        if name == "module" and name in definition.directives:
            value = Value([definition.directives[name].value, value], value.span)
        definition.directives[name] = Setting(value, key, DIRECTIVE)


def _arguments(node: Node) -> list[Node]:
    if isinstance(node, nodes.Call) and isinstance(node.callee, nodes.Name) and node.arguments:
        return node.arguments
    if isinstance(node, nodes.Assignment) and isinstance(node.target, nodes.Name):
        return [node.value]
    return [nodes.Opaque(node.start, node.end)]


def _named_values(name: str, arguments: list[Node]) -> dict[str, Node]:
    first, last = arguments[0], arguments[-1]
    if name == "ext" and isinstance(first, nodes.MapOf):
        return {f"ext.{key}": node for key, node in first.entries.items()}
    if len(arguments) == 1:
        return {name: first}
    if name == "accelerator" and isinstance(last, nodes.MapOf):
        return {name: nodes.MapOf(first.start, last.end, {"limit": first, **last.entries})}
    return {name: nodes.ListOf(first.start, last.end, arguments)}


def _deferred(node: Node, scope: Scope) -> Value:
    """A directive is worked out once the task is known, since even a plain string may name `task.cpus`."""
    if isinstance(node, Block):
        return Value(Closure(node, scope), scope.span(node))
    block = Block(node.start, node.end, (), statements=[Statement(node, ())])
    return Value(Closure(block, scope), scope.span(node))


def _other_statement(definition: Definition, statement: Statement, key: Span) -> None:
    node, scope = statement.node, definition.scope
    if isinstance(node, nodes.Assignment):
        definition.evaluator.run([statement], scope, key)
    elif isinstance(node, nodes.Call) and isinstance(node.callee, nodes.Name):
        name = node.callee.name
        is_function = scope.owner(name) or name in script_of(scope.source.text).includes or name in _GROOVY_FUNCTIONS
        if not is_function:
            definition.unknown_directives.append(key)
