"""Reads each recipe as a script: one shell for each line, or one for all under a shebang."""

from __future__ import annotations

import re

from gpulint.base.lazy_regex import regex
from gpulint.frontends.embedding import EmbeddedScript
from gpulint.frontends.interface import Context, Reading, job_not_read
from gpulint.frontends.just.expressions import STRING, Lookup, default_for, evaluate
from gpulint.frontends.just.justfile import Justfile, Recipe
from gpulint.frontends.shell import runs_slurm_or_oci
from gpulint.frontends.started_workflows import add_started_workflows, may_lead_to_jobs
from gpulint.frontends.texts import LOGICAL_LINE, joined, stripped, substituted
from gpulint.text.source import Source
from gpulint.text.symbolic import Text, unknown_at

_INTERPOLATION = regex(rf"\{{\{{\{{\{{|\{{\{{(?P<expression>(?:{STRING}|\}}(?!\}})|[^}}\n])*+)\}}\}}")
_COMMAND = rf"(?![\s@-]){LOGICAL_LINE}"  # without just's own prefixes
_SHELL_SHEBANG = regex(r"#!.*\b(?:ba|da|z)?sh\b")


def read(source: Source, context: Context) -> Reading:
    reading = read_justfile(source, context)
    add_started_workflows(reading, source, context)
    return reading


def read_justfile(source: Source, context: Context) -> Reading:
    justfile = Justfile(source)
    reading = Reading()
    reading.comments += justfile.comments
    for recipe in justfile.recipes:
        _read_recipe(recipe, justfile, reading, context)
    return reading


def _read_recipe(recipe: Recipe, justfile: Justfile, reading: Reading, context: Context) -> None:
    lookup = _lookup_in(recipe, justfile)
    body = _filled_in(_without_indent(recipe.body), lookup)
    if not may_lead_to_jobs("", body.text):
        return
    has_shebang = body.text.startswith("#!")
    if has_shebang and not _SHELL_SHEBANG.match(body.text):
        if runs_slurm_or_oci(body.text.replace('"', " ").replace("'", " ")):
            reading.problems.append(job_not_read(recipe.heading, "this recipe", "it is not written in shell"))
        return
    script = EmbeddedScript(recipe.heading)
    for exported in _exported_names(recipe, justfile):
        script.export(exported, lookup(exported) or unknown_at(recipe.heading))
    if has_shebang or recipe.is_script:
        script.run(body)
    else:
        for line in body.words(_COMMAND):
            script.run_in_new_shell(line)
    script.read_into(reading, context)


def _lookup_in(recipe: Recipe, justfile: Justfile) -> Lookup:
    """A parameter's default may use the parameters before it."""
    arguments: dict[str, Text] = {}

    def lookup(name: str) -> Text | None:
        return arguments.get(name) or justfile.value_of(name)

    for name, default, _ in recipe.parameters:
        value = evaluate(default, lookup) if default else Text("", name.place)
        arguments[name.text] = default_for(name.text, value)
    return lookup


def _exported_names(recipe: Recipe, justfile: Justfile) -> list[str]:
    if justfile.exports_all:
        return [*justfile.expressions, *(parameter.name.text for parameter in recipe.parameters)]
    own = [parameter.name.text for parameter in recipe.parameters if parameter.is_exported]
    return [*sorted(justfile.exported), *own]


def _without_indent(body: Text) -> Text:
    first = re.search(r"(?m)^[ \t]+(?=\S)", body.text)
    if first is None:
        return body
    lines = body.slice(first.start()).words(r".*\n|.+")
    return joined([line.slice(len(first[0])) if line.text.startswith(first[0]) else line for line in lines], body.place)


def _filled_in(body: Text, lookup: Lookup) -> Text:
    def value_of(found: re.Match[str], written: Text) -> Text:
        if found["expression"] is None:
            return Text("{{", written.place)
        return evaluate(stripped(written.slice(2, -2)), lookup)

    return substituted(body, _INTERPOLATION, value_of)
