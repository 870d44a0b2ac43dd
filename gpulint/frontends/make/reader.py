"""Reads each recipe as a script in which every line has a shell of its own."""

from __future__ import annotations

import re

from gpulint.base.lazy_regex import regex
from gpulint.errors import LimitError
from gpulint.frontends.embedding import EmbeddedScript
from gpulint.frontends.interface import Context, Reading, job_not_read
from gpulint.frontends.make.makefile import Makefile, Rule
from gpulint.frontends.make.variables import Scope, Variable
from gpulint.frontends.shell import mentions_slurm_or_oci, runs_slurm_or_oci
from gpulint.frontends.started_workflows import add_started_workflows, may_lead_to_jobs
from gpulint.frontends.texts import LOGICAL_LINE, substituted
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text, is_known

_CONTINUING_TAB = regex(r"(?<=\n)\t")
_MOST_TARGETS = 4  # of one rule, which are read one by one. With more, the target is unknown


def read(source: Source, context: Context) -> Reading:
    reading = read_makefile(source, context)
    add_started_workflows(reading, source, context)
    return reading


def read_makefile(source: Source, context: Context) -> Reading:
    try:
        makefile = Makefile(source, context.files)
    except LimitError:
        if mentions_slurm_or_oci(source.path, source.text):
            raise
        return Reading()  # it was claimed only for what it might include
    if not any(may_lead_to_jobs(file.path, file.text) for file in makefile.sources):
        return Reading()
    return _read_recipes(makefile, source, context)


def _read_recipes(makefile: Makefile, source: Source, context: Context) -> Reading:
    reading = Reading()
    reading.comments += makefile.comments
    for rule in makefile.rules:
        for target in _distinct_targets(rule, makefile):
            _read_recipe(rule, _scope_of(rule, target, makefile), makefile, reading, context)
    for command in makefile.scope.work.shell_commands:
        if mentions_slurm_or_oci(source.path, command.text):
            script = EmbeddedScript(command.place)
            script.run(command)
            script.read_into(reading, context)
    for place in _unread_commands(makefile, source):
        cause = "it is put together by a function or a conditional that gpulint does not follow"
        reading.problems.append(job_not_read(place, "this command", cause))
    return reading


def _distinct_targets(rule: Rule, makefile: Makefile) -> list[Text | None]:
    """None stands for all those that share the Makefile's own variables."""
    if len(rule.targets) <= _MOST_TARGETS:
        return list(rule.targets)
    special: list[Text | None] = [target for target in rule.targets if target.text in makefile.own_assignments]
    return special if len(special) == len(rule.targets) else [*special, None]


def _scope_of(rule: Rule, target: Text | None, makefile: Makefile) -> Scope:
    scope = Scope(makefile.scope)
    for assignment in makefile.assignments_for(target.text if target else ""):
        assignment.apply(scope)
    first_prerequisite = rule.prerequisites[0] if rule.prerequisites else None
    for automatic, value in (("@", target), ("<", first_prerequisite)):
        if value and is_known(value.text) and "%" not in value.text:
            scope.variables[automatic] = Variable(value, is_expanded=True)
    return scope


def _read_recipe(rule: Rule, scope: Scope, makefile: Makefile, reading: Reading, context: Context) -> None:
    """A line that a conditional may leave out is a script of its own."""
    certain = []
    doubtful = []
    for line in rule.recipe:
        commands = [_for_the_shell(command) for command in scope.expand(line.text).words(LOGICAL_LINE)]
        if line.is_certain:
            certain += commands
        else:
            doubtful.append(commands)
    anchor = rule.targets[0].place
    for commands in (certain, *doubtful):
        if not any(may_lead_to_jobs("", command.text) for command in commands):
            continue
        script = EmbeddedScript(anchor)
        _export_variables(script, scope, makefile, anchor)
        if ".ONESHELL" in makefile.special_targets:
            commands = [Text.join("\n", commands, anchor)]
        for command in commands:
            script.run_in_new_shell(command)
        script.read_into(reading, context)


def _for_the_shell(command: Text) -> Text:
    """Without make's own prefixes, and the tab that starts each continued line."""
    prefixes = re.match(r"[\s@+-]*", command.text)
    code = command.slice(prefixes.end() if prefixes else 0)
    return substituted(code, _CONTINUING_TAB, lambda _, tab: Text("", tab.place))


def _export_variables(script: EmbeddedScript, scope: Scope, makefile: Makefile, anchor: Span) -> None:
    names = scope.exported
    if makefile.exports_all or ".EXPORT_ALL_VARIABLES" in makefile.special_targets:
        names = set(scope.variables)
    for name in sorted(names):
        script.export(name, scope.value_of(name, anchor))


def _unread_commands(makefile: Makefile, source: Source) -> list[Span]:
    """Those in text that was never expanded, and in the variables that only such text uses."""
    work = makefile.scope.work
    texts = list(work.unfollowed)
    mentioned = {name for text in texts for name in re.findall(r"[\w.-]+", text.text)}
    for name in sorted(mentioned - work.used_names):
        if name in makefile.scope.variables:
            texts.append(makefile.scope.variables[name].value)
    places = [text.words()[0].place for text in texts if runs_slurm_or_oci(text.text)]
    return [place for place in places if place.written().source is source]
