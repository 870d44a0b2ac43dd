"""Settings that Snakemake passes over, or misreads, without a word."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from gpulint.base.spelling import nearest
from gpulint.base.values import Duration, parse_duration
from gpulint.data.tables import table
from gpulint.facts.problems import Problem
from gpulint.frontends.pyyaml import BASE_60
from gpulint.frontends.snakemake import units
from gpulint.frontends.snakemake.dialect import PluginDialect
from gpulint.frontends.snakemake.language.values import Function, Value, truth
from gpulint.frontends.snakemake.resources import BUILT_IN, DEFAULTS, Resource, Resources
from gpulint.frontends.snakemake.settings import Settings
from gpulint.frontends.snakemake.spelling import as_written_at
from gpulint.frontends.translation import ignored_setting
from gpulint.slurm.job import Job
from gpulint.text.symbolic import Text, show

_GPU_RESOURCES = ("gres", "gpu", "gpu_model")
_SAME_PURPOSE = {"gres": _GPU_RESOURCES, "mem_mb": ("mem_mb", "mem_mb_per_cpu")}
_MATTER_IN_TEMPLATES = ("slurm_account", "slurm_partition", "qos", "constraint", "gres", "gpu", "runtime")


def meant_by(name: str) -> str | None:
    """The plugin's resource that this other name is usually written for."""
    data = table("snakemake")
    if name in data["resources"] or name in data["other-resources"]:
        return None
    for real, mistaken in data["mistaken-names"].items():
        if name in mistaken:
            return str(real)
    meant = nearest(name, [*data["resources"], "slurm_extra"], cutoff=0.88)
    # A longer name, such as `runtime_s`, is the user's own.
    if meant is None or name.startswith(f"{meant}_"):
        return None
    return meant


def unread_by_plugin(resources: Resources, job: Job) -> Iterator[Problem]:
    """A name of the user's own is a fair counter, so it is reported only where the real setting is missing."""
    for resource in resources.values():
        real = meant_by(resource.name)
        if real and _is_wasted(resource, resources) and _is_missing(real, resource, resources, job):
            message = (
                f"the {resources.executor.name} executor does not read `{resource.name}`, {_result(real, resources)}"
            )
            yield ignored_setting(resource.key, resource.name, message, _advice(real, resource, resources))
    per_node = resources.get("tasks_per_node")
    if per_node is None or per_node.number in (None, 1) or "mpi" in resources or not resources.executor.is_strict:
        return
    if _is_wasted(per_node, resources) and "ntasks-per-node" not in job.options:
        message = "the slurm executor reads tasks_per_node only for a rule that has the resource mpi"
        advice = f"add {as_written_at(per_node.key, 'mpi', 'srun')}, or remove tasks_per_node"
        yield ignored_setting(per_node.key, per_node.name, message, advice)


def unread_by_template(resources: Resources, template: Text, job: Job) -> Iterator[Problem]:
    options = table("snakemake")["resources"]
    for name in _MATTER_IN_TEMPLATES:
        resource = resources.get(name)
        if resource is None or f"resources.{name}" in template.text or not _is_wasted(resource, resources):
            continue
        is_missing = job.options[options[name]] is None
        flag = f"--{options[name]}="
        if name in _GPU_RESOURCES:
            is_missing = job.wants_gpus is False
        if name == "gpu":
            flag = "--gres=gpu:"
        is_counter = any(pair.name.text == name for pair in resources.settings.pairs("resources"))
        if is_missing and not is_counter:
            setting = resources.executor.template_name
            message = f"{setting} does not use `{name}`, so it never reaches Slurm"
            advice = f"add {flag}{{resources.{name}}} to {setting}, with a value in default-resources"
            yield ignored_setting(resource.key, name, message, advice)


def misread_times(resources: Resources) -> Iterator[Problem]:
    for resource in resources.values():
        written = resource.value.span.written()
        if resource.number is None or not BASE_60.fullmatch(written.text) or written.text.count(":") != 2:
            continue
        if written.source.text[written.start - 1] in "'\"=":
            continue
        template = resources.executor.template
        is_passed_on = template is not None and f"resources.{resource.name}" in template.text
        if resource.name == "runtime":
            advice = f"write the minutes: {int(parse_duration(written.text) or 0)}"
        elif is_passed_on:
            advice = f'put it in quotes: "{written.text}"'
        else:
            continue
        taken = f"{resource.number} minutes, which is {Duration(resource.number)}"
        message = f"YAML reads {written.text} as a number in base 60, so the job asks for {taken}"
        yield ignored_setting(resource.text.place, resource.name, message, advice)


def overrides_for_no_rule(settings: Settings, names: set[str]) -> Iterator[Problem]:
    for setting in ("set-resources", "set-threads"):
        for pair in settings.pairs(setting):
            name = pair.name.text.partition(":")[0]
            if name in names:
                continue
            meant = nearest(name, names, cutoff=0.75)
            advice = "remove it, or give the rule's present name"
            if meant:
                advice = f"did you mean `{meant}`?"
            message = f"no rule is named `{name}`, so this part of {setting} has no effect"
            yield ignored_setting(pair.name.slice(0, len(name)).place, name, message, advice)


def _is_wasted(resource: Resource, resources: Resources) -> bool:
    """It asks for something, and the rule's own code does not read it."""
    if truth(resource.value) is False or resource.value.string == "0":
        return False
    rule = resources.rule
    values = [*rule.keywords("params").values(), *filter(None, [rule.first("shell")])]
    code = "\n".join([*map(_code_of, values), resources.code])
    return not re.search(rf"""resources(\.|\[["']?|\.get\(["']){re.escape(resource.name)}\b""", code)


def _code_of(value: Value) -> str:
    if isinstance(value.data, Function):
        return ast.unparse(value.data.node)
    if isinstance(value.data, Text):
        return value.data.text
    return ""


def _is_missing(real: str, mistaken: Resource, resources: Resources, job: Job) -> bool:
    if real in ("gres", "gpu") and job.wants_gpus is not False:
        return False
    for name in _SAME_PURPOSE.get(real, (real,)):
        present = resources.get(name)
        if present is None or present.origin == BUILT_IN or truth(present.value) is False:
            continue
        if present.origin != DEFAULTS or mistaken.origin == DEFAULTS or present.text.text == mistaken.text.text:
            return False
    setting = job.options.get(table("snakemake")["resources"].get(real, ""))
    if setting is None:
        return True
    return setting.origin in (DEFAULTS, BUILT_IN) and setting.written != mistaken.text.text


def _result(real: str, resources: Resources) -> str:
    present = resources.get(real)
    if real in _GPU_RESOURCES:
        return "so the job gets no GPU"
    if present is None or present.origin == BUILT_IN:
        return "so it never reaches Slurm"
    return f"so the job gets the {real} of default-resources"


def _advice(real: str, mistaken: Resource, resources: Resources) -> str:
    value = show(mistaken.text.text)
    option = table("snakemake")["resources"].get(real)
    if not mistaken.value.is_known or option is None:
        return f"the resource is named {real}"
    if mistaken.name == "mem_gb":
        value += "G"
    if real == "gres" and not value.startswith("gpu"):
        option = "gpus-per-node"
    if real == "runtime" and units.minutes(value):
        value = str(units.minutes(value))
    if option.startswith("mem") and not value.endswith("G") and units.megabytes(value):
        value = str(units.megabytes(value))
    return f"write {PluginDialect(resources).spell_at(mistaken.key, option, value)}"
