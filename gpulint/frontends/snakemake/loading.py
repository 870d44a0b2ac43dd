"""Follows a Snakefile, with what it includes and the modules that it uses, and collects the rules."""

from __future__ import annotations

import ast
import os.path
from collections import ChainMap
from collections.abc import Collection

from gpulint.base import limits
from gpulint.base.spelling import nearest
from gpulint.base.tuples import NamedTuple
from gpulint.data.tables import table
from gpulint.errors import LimitError
from gpulint.frontends.interface import job_not_read
from gpulint.frontends.snakemake.configs import Configs
from gpulint.frontends.snakemake.language import changes
from gpulint.frontends.snakemake.language.statements import Interpreter
from gpulint.frontends.snakemake.language.syntax import Header, SnakefileError, parse
from gpulint.frontends.snakemake.language.values import Arguments, Fields, File, Table, Value, text_of, unknown, wrap
from gpulint.frontends.snakemake.rules import Rule, Workflow
from gpulint.frontends.translation import refused_setting
from gpulint.text.source import Place, Source, Span

_WITHOUT_EFFECT = ("message", "benchmark", "wildcard_constraints")
_MOST_RULES = 5000
_MOST_FILES = 2000  # a module's count again for each use


class _Module(NamedTuple):
    span: Span
    snakefile: Value | None
    config: Value | None


def load(snakefile: Source, configs: Configs, only: Collection[Source] | None = None) -> Workflow:
    """With `only`, a rule in any other file has just its name."""
    workflow = Workflow(only)
    is_fragment = snakefile.path.endswith(".smk") and configs.run.script is None
    config = Value(Table(entries={}, is_open=is_fragment), Span(snakefile, 0, 0))
    configs.apply_command_line(config)
    loader = _Loader(workflow, configs, config, snakefile, ())
    loader.include(snakefile)
    workflow.rules = loader.rules
    return workflow


def _keyword_of(directive: ast.Call) -> str:
    if isinstance(directive.func, ast.Name):
        return directive.func.id
    return ast.unparse(directive.func)


class _Loader(Interpreter):
    """Reads the main Snakefile or one module. `above` holds the modules that use this one."""

    def __init__(
        self, workflow: Workflow, configs: Configs, config: Value, snakefile: Source, above: tuple[Source, ...]
    ) -> None:
        start = Span(snakefile, 0, 0)
        self.facts = Fields(attributes={"basedir": wrap(os.path.dirname(os.path.abspath(snakefile.path)), start)})
        super().__init__(ChainMap({"config": config, "workflow": Value(self.facts, start)}), start)
        self.workflow = workflow
        self.configs = configs
        self.project = configs.project
        self.config = config
        self.reads_configfiles = True
        self.chain = (*above, snakefile)
        self.rules: list[Rule] = []
        self.modules: dict[str, _Module] = {}
        self.module_rules: dict[str, list[Rule] | None] = {}
        self.included: set[Source] = set()
        self.has_pipe = False

    @property
    def folder(self) -> str:
        assert self.file is not None
        return self.project.folder_of(self.file.source)

    def include(self, source: Source) -> None:
        if source in self.included:
            return
        if not self.is_ruled_out:
            self.included.add(source)
        self.workflow.sources.append(source)
        if len(self.workflow.sources) > _MOST_FILES:
            raise LimitError(f"the workflow includes more than the limit of {_MOST_FILES} files")
        try:
            tree = parse(source.text)
        except SnakefileError as error:
            self.workflow.errors.append(f"{source.path}:{error.line}: not a valid Snakefile: {error.cause}")
            self.workflow.is_whole = False
            return
        self.workflow.comments += [Span(source, comment.start, comment.stop) for comment in tree.comments]
        outer = self.file
        self._enter(File(source, tree))
        self.run(tree.statements)
        self._enter(outer)

    def _enter(self, file: File | None) -> None:
        self.file = file
        if file:
            self.facts.attributes["snakefile"] = wrap(os.path.abspath(file.source.path), self.outside)
            self.facts.attributes["current_basedir"] = wrap(os.path.abspath(self.folder), self.outside)

    def run_special(self, node: ast.stmt) -> bool:
        if self.file is None:
            return False
        header = self.file.tree.headers.get(node.lineno)
        call = self._directive_call(node)
        if header:
            self._run_header(header, node, Span(self.file.source, header.start, header.end))
        elif call:
            self._run_directive(_keyword_of(call), self.arguments(call))
        return bool(header or call)

    def run_ruled_out(self, block: list[ast.stmt], test: ast.expr) -> None:
        """Rules that another config would define are read too, without the values that rule them out."""
        if not block or self.file is None or self.call_depth:
            return
        tree = self.file.tree
        lines = range(block[0].lineno, (block[-1].end_lineno or 0) + 1)
        if not any(line in tree.headers or line in tree.directive_lines for line in lines):
            return
        names, hidden = dict(self.scope.maps[0]), self.hidden
        self.hidden |= {node.id for node in ast.walk(test) if isinstance(node, ast.Name) and node.id in self.scope}
        with self.in_branch(is_ruled_out=True):
            self.run(block)
        self.scope.maps[0].update(names)
        self.hidden = hidden

    def call_special(self, name: str, arguments: Arguments, span: Span) -> Value | None:
        given = arguments.positional
        if not given:
            return None
        name = name.removeprefix("snakemake.utils.")
        if name in ("source_path", "srcdir") and given[0].string:
            return wrap(os.path.abspath(os.path.join(self.folder, given[0].string)), span)
        if name == "validate":  # the schema's defaults are filled in
            changes.leave_open(given[0])
        elif name == "update_config" and given[1:]:
            changes.merge(given[0], given[1], self.branch)
        elif name == "shell.prefix" and not self.is_ruled_out:
            self.workflow.shell_prefix = text_of(given[0])
        elif name in ("pipe", "service"):
            self.has_pipe = True
            return given[0]
        else:
            return None
        return Value(None, span)

    def _directive_call(self, node: ast.stmt) -> ast.Call | None:
        is_directive = self.file is not None and node.lineno in self.file.tree.directive_lines
        if is_directive and isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            return node.value
        return None

    def _run_directive(self, keyword: str, arguments: Arguments) -> None:
        if not arguments.positional:
            return
        name = arguments.positional[0]
        if keyword == "include":
            source = self._find(name, "this included file")
            if source:
                self.include(source)
        elif keyword == "configfile" and self.reads_configfiles and not self.is_ruled_out:
            changes.merge(self.config, self.configs.load(name), self.branch)
            self.configs.apply_command_line(self.config)

    def _find(self, name: Value, what: str) -> Source | None:
        source = None
        if name.string:
            source = self.project.read(os.path.join(self.folder, name.string))
        if source is None:
            cause = "its path is not a plain path in the project"
            if name.string:
                cause = "it is not in the project"
            use = name.span.via or name.span
            self.workflow.problems.append(job_not_read(use, what, cause, "check that file where it is kept"))
            self.workflow.is_whole = False
        return source

    def _run_header(self, header: Header, node: ast.stmt, span: Span) -> None:
        self.has_pipe = False
        directives = self._directives_of(node, is_rule=header.keyword in ("rule", "checkpoint", "use"))
        rule = Rule("", span, directives, self.folder, self.scope, self.hidden, self.is_ruled_out, self.has_pipe)
        if "run" in directives:
            rule = rule._replace(run_keyword=self._run_keyword(node))
        if header.keyword == "localrules":
            self.workflow.local_names.update(header.names)
        elif header.keyword in ("rule", "checkpoint"):
            self._add(rule._replace(name=self._name_of(rule, header)))
        elif header.keyword == "module" and header.names:
            snakefile = rule.first("snakefile") or rule.first("meta_wrapper")
            self.modules[header.names[0]] = _Module(span, snakefile, rule.first("config"))
        elif header.keyword == "use":
            self._use(header, rule)

    def _run_keyword(self, node: ast.stmt) -> Place | None:
        assert self.file is not None and isinstance(node, ast.If)
        blocks = [member for member in node.body if member.lineno in self.file.tree.block_ends]
        if not blocks:
            return None
        start = self.file.tree.offset(blocks[0].lineno, blocks[0].col_offset)
        return Place(self.file.source, start, start + len("run"))

    def _directives_of(self, node: ast.stmt, *, is_rule: bool) -> dict[str, Arguments]:
        directives: dict[str, Arguments] = {}
        if not isinstance(node, ast.If):
            return directives
        assert self.file is not None
        is_wanted = not is_rule or self.workflow.wants(self.file.source)
        for call in filter(None, map(self._directive_call, node.body)):
            keyword = _keyword_of(call)
            if keyword != "name" and not is_wanted:
                continue
            if is_rule:
                self._check_spelling(keyword, self.span_of(call.func))
            if keyword not in _WITHOUT_EFFECT:
                self.task_start = self.steps
                directives[keyword] = self.arguments(call)
        return directives

    def _check_spelling(self, keyword: str, span: Span) -> None:
        """A word that is like none of them may be a newer release's."""
        known = table("snakemake")["directives"]
        if keyword in known:
            return
        meant = nearest(keyword, known, cutoff=0.85)
        if meant:
            message = f"Snakemake stops here: a rule has no directive `{keyword}`"
            self.workflow.problems.append(refused_setting(span, keyword, message, f"write `{meant}:`"))

    def _name_of(self, rule: Rule, header: Header) -> str:
        computed = rule.first("name")
        if computed and computed.string:
            return computed.string
        if computed:
            self.workflow.is_whole = False
        if header.names:
            return header.names[0]
        return str(len(self.rules) + 1)

    def _add(self, rule: Rule, *, replaces: bool = False) -> None:
        if len(self.rules) >= _MOST_RULES:
            raise LimitError(f"the workflow has more than the limit of {_MOST_RULES} rules")
        namesakes = [other for other in self.rules if other.name == rule.name]
        if namesakes and rule.is_ruled_out:
            return
        for other in namesakes:
            if replaces or other.is_ruled_out or other.span == rule.span:
                self.rules.remove(other)
        self.rules.append(rule)

    def _use(self, header: Header, overrides: Rule) -> None:
        bases: list[Rule] | None = self.rules
        if header.module:
            bases = self._rules_of_module(header.module)
        chosen = [base for base in bases or () if base.name in header.names or "*" in header.names]
        missing = set(header.names) - {"*", *(base.name for base in chosen)}
        chosen += [overrides._replace(name=name, has_unread_base=True) for name in sorted(missing)]
        for base in chosen:
            if base.name not in header.excluded:
                self._add(self._derived(base, header, overrides), replaces=self.branch is None)

    def _derived(self, base: Rule, header: Header, overrides: Rule) -> Rule:
        """A directive replaces the whole of the base's, except `params`."""
        directives = base.directives | overrides.directives
        if "params" in base.directives:
            directives["params"] = directives["params"]._replace(
                keywords=base.keywords("params") | overrides.keywords("params")
            )
        name = header.alias.replace("*", base.name) or base.name
        if header.module and base.name in self.workflow.local_names:
            self.workflow.local_names.add(name)
        if "*" not in header.names:
            base = base._replace(span=overrides.span)
        if "output" in overrides.directives:
            base = base._replace(is_piped=overrides.is_piped)
        return base._replace(
            name=self._name_of(overrides, header._replace(names=(name,))),
            directives=directives,
            hidden=base.hidden | overrides.hidden,
            is_ruled_out=base.is_ruled_out or overrides.is_ruled_out,
        )

    def _rules_of_module(self, name: str) -> list[Rule] | None:
        if name not in self.module_rules and name in self.modules:
            self.module_rules[name] = self._load_module(name, self.modules[name])
        return self.module_rules.get(name)

    def _load_module(self, name: str, module: _Module) -> list[Rule] | None:
        source = self._find(module.snakefile or unknown(module.span), f"the module {name}")
        if source is None or source in self.chain or len(self.chain) > limits.IMPORT_DEPTH:
            self.workflow.is_whole = False
            return None
        config = module.config or Value(Table(entries={}), module.span)
        loader = _Loader(self.workflow, self.configs, config, source, self.chain)
        loader.reads_configfiles = module.config is None
        loader.steps = self.steps
        loader.include(source)
        self.steps = loader.steps
        return loader.rules
