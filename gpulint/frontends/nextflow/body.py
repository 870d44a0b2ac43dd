"""The shell code that a task runs: its modules, its environment, and its script."""

from __future__ import annotations

import re

from gpulint.frontends.nextflow.groovy import nodes
from gpulint.frontends.nextflow.groovy.methods import without_indent
from gpulint.frontends.nextflow.groovy.values import Scope, Value, as_text, truth, unknown_text
from gpulint.frontends.nextflow.loading import Loader
from gpulint.frontends.nextflow.pipeline import inside
from gpulint.frontends.nextflow.task import Task
from gpulint.frontends.texts import substituted
from gpulint.text.source import Span
from gpulint.text.symbolic import Text
from gpulint.workspace.named_files import real_folder

_SHELL_SHEBANG = re.compile(r"#![^\n]*\b(?:ba|da|k|z)?sh\b")
_SHELL_PLACEHOLDER = re.compile(r"!\{([^{}\n]*)\}")
_FIRST_WORD = re.compile(r"(?m)^[ \t]*+([\w.-]++)(?=\s|$)")


def body_of(task: Task, root: str, loader: Loader) -> Text | None:
    """None if the script is not shell, or cannot be told."""
    script = _script(task)
    if script is None:
        return None
    script = without_indent(script)
    start = script.text.lstrip()
    if start.startswith("#!") and not _SHELL_SHEBANG.match(start):
        return None
    parts = [*_preamble(task), _with_project_programs(script, root, loader)]
    return Text.join("\n", parts, task.definition.span)


def _script(task: Task) -> Text | None:
    call = task.definition.call
    sections = call.process.sections if call else {}
    statements = sections.get("script") or sections.get("shell")
    if not statements:
        return None
    scope = Scope(task.definition.scope.source, task.definition.scope)
    script = task.evaluator.run(statements, scope, task.definition.span).value.data
    if not isinstance(script, Text):
        return None
    if "script" in sections:
        return script
    return _with_placeholders_filled(script, task, scope)


def _with_placeholders_filled(script: Text, task: Task, scope: Scope) -> Text:
    """A `shell:` block marks Nextflow's values as `!{task.cpus}`."""
    return substituted(
        script, _SHELL_PLACEHOLDER, lambda match, mark: _placeholder_text(match[1], mark.place, task, scope)
    )


def _placeholder_text(code: str, span: Span, task: Task, scope: Scope) -> Text:
    place = span.written()
    if place.source is not scope.source or not re.fullmatch(r"\w+(\.\w+){0,9}", code.strip()):
        return unknown_text(span)
    first, *members = code.strip().split(".")
    node: nodes.Node = nodes.Name(place.start, place.end, first)
    for member in members:
        node = nodes.Property(place.start, place.end, node, member)
    return as_text(task.evaluator.value(node, scope))


def _preamble(task: Task) -> list[Text]:
    """In the order of Nextflow's wrapper script."""
    lines = []
    before = task.value("beforeScript")
    if truth(before.data) is not False:
        lines.append(as_text(before))
    for module in _modules(task.value("module"), task):
        lines.append(Text.join("", [Text("module load ", module.place), module], module.place))
    for name, setting in task.config.environment.items():
        value = as_text(setting.value)
        if name.isidentifier() and '"' not in value.text:
            words = [Text(f'export {name}="', setting.key), value, Text('"', setting.value.span)]
            lines.append(Text.join("", words, setting.key))
    return lines


def _modules(value: Value, task: Task) -> list[Text]:
    names = []
    pending = [value]
    while pending:
        task.evaluator.budget.spend()
        item = task.evaluator.resolve(pending.pop())
        if isinstance(item.data, list):
            pending += reversed(item.data)
        elif truth(item.data) is not False:
            names += as_text(item).words("[^:]+")
    return names


def _with_project_programs(script: Text, root: str, loader: Loader) -> Text:
    """Nextflow puts the pipeline's bin/ on the PATH, so a line that starts with one of its programs runs that file."""
    folder = inside(root, "bin")
    programs = set(loader.workspace.names_in(folder))
    parts = []
    offset = 0
    for match in _FIRST_WORD.finditer(script.text):
        if match[1] in programs:
            start = match.start(1)
            parts += [script.slice(offset, start), Text(f"{real_folder(folder)}/", script.slice(start, start).place)]
            offset = start
    return Text.join("", [*parts, script.slice(offset)], script.span)
