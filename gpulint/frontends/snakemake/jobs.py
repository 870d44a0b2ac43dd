"""Makes the jobs of one run of a workflow."""

from __future__ import annotations

import os.path
import re
import shlex

from gpulint.data.tables import table
from gpulint.facts.problems import Problem
from gpulint.frontends.interface import Context, Reading, job_not_read
from gpulint.frontends.snakemake import dropped
from gpulint.frontends.snakemake.configs import Configs
from gpulint.frontends.snakemake.dialect import PluginDialect, TemplateDialect
from gpulint.frontends.snakemake.executors import Executor
from gpulint.frontends.snakemake.fields import Filler
from gpulint.frontends.snakemake.language.values import Value, joined, text_of, whole
from gpulint.frontends.snakemake.plugin import PluginRequest
from gpulint.frontends.snakemake.requests import Request
from gpulint.frontends.snakemake.resources import Resources
from gpulint.frontends.snakemake.rules import Rule, Workflow
from gpulint.frontends.snakemake.run_blocks import shell_code_of
from gpulint.frontends.snakemake.settings import Settings
from gpulint.frontends.snakemake.software import add_software
from gpulint.frontends.snakemake.templates import TemplateRequest
from gpulint.frontends.translation import Definition, add_job
from gpulint.slurm.dialect import Dialect
from gpulint.slurm.job import Job
from gpulint.slurm.request import GPU_OPTIONS
from gpulint.text.symbolic import Text, show


class JobMaker:
    def __init__(self, workflow: Workflow, executor: Executor, configs: Configs, context: Context) -> None:
        self.workflow = workflow
        self.executor = executor
        self.run = configs.run
        self.project = configs.project
        self.context = context
        self.is_partly_seen = self.run.is_partly_seen or executor.kind == "unknown"
        name = self.run.settings.word("cluster-config")
        self.cluster_config = None
        if name:
            self.cluster_config = configs.load(Value(name, name.place))

    def add(self, rule: Rule, reading: Reading) -> None:
        if not self.workflow.is_submitted(rule):  # a time or a size that cannot be read still stops the run
            reading.problems += Resources(rule, Settings(), self.executor._replace(is_strict=False)).problems
            return
        resources = Resources(rule, self.run.settings, self.executor)
        resources.code = self._python_of(rule)
        template = self.executor.template
        if template is None:
            job = self._define(PluginRequest(resources, self.context), PluginDialect(resources), resources, reading)
            if self.executor.kind == "plugin" and self._is_wholly_seen(resources):
                resources.problems += dropped.unread_by_plugin(resources, job)
        else:
            job = self._add_templated(template, resources, reading)
        for problem in [*resources.problems, *dropped.misread_times(resources)]:
            job.add_problem(problem)
            reading.problems.append(problem)

    def _add_templated(self, template: Text, resources: Resources, reading: Reading) -> Job:
        request = TemplateRequest(template, resources, self.cluster_config, self.context)
        dialect = TemplateDialect(resources, template, self.context.cluster.table("sbatch"))
        job = self._define(request, dialect, resources, reading)
        if not request.is_read:
            reading.problems.append(_unread_command(template))
        elif self._is_wholly_seen(resources):
            request.check_fields(template)
            resources.problems += dropped.unread_by_template(resources, template, job)
        return job

    def _is_wholly_seen(self, resources: Resources) -> bool:
        return not (self.is_partly_seen or self._may_have_more(resources))

    def _may_have_more(self, resources: Resources) -> bool:
        """The rule itself, or `set-resources`, may give it resources that are not seen."""
        return resources.has_unseen_own or self.run.settings.has_unknown_pairs("set-resources")

    def _define(self, request: Request, dialect: Dialect, resources: Resources, reading: Reading) -> Job:
        rule = resources.rule
        unseen = list(request.unseen)
        if self.is_partly_seen:
            unseen += table("snakemake")["usual-defaults"]
            if not _describes_its_own_job(resources):
                unseen += GPU_OPTIONS
        definition = Definition(
            name=rule.name,
            span=rule.span,
            dialect=dialect,
            options=request.options,
            body=self._body(resources),
            folder=self.run.folder,
            is_open=request.is_open or self._may_have_more(resources) or self._is_grouped(rule),
            unseen=tuple(unseen),
        )
        job = add_job(reading, definition, self.context)
        add_software(job, rule, self.run.settings, self.project)
        return job

    def _is_grouped(self, rule: Rule) -> bool:
        """It shares a job with other rules, and Snakemake adds up their requests."""
        is_named = any(pair.name.text == rule.name for pair in self.run.settings.pairs("groups"))
        return is_named or rule.is_piped or rule.is_set("group") is not False

    def _body(self, resources: Resources) -> Text | None:
        rule = resources.rule
        if self._is_grouped(rule):
            return None
        command, script = rule.first("shell"), rule.first("script")
        if command and isinstance(command.data, Text):
            filler = Filler(resources)
            parts = [filler.fill(text) for text in (self.workflow.shell_prefix, command.data) if text]
        elif script and script.string:
            interpreter = table("snakemake")["interpreters"].get(os.path.splitext(script.string)[1])
            if interpreter is None:
                return None
            path = os.path.relpath(os.path.join(rule.folder, script.string), self.run.folder)
            parts = [Text(f"{interpreter} {shlex.quote(path)}", whole(script.span))]
        elif code := shell_code_of(resources):
            prefix = self.workflow.shell_prefix
            parts = [code]
            if prefix:
                parts = [Filler(resources).fill(prefix), Text("\n", whole(rule.span)), code]
        else:
            return None
        return joined([*self._module_loads(rule), *parts], rule.span)

    def _module_loads(self, rule: Rule) -> list[Text]:
        settings = self.run.settings
        methods = [word.text for word in settings.words("software-deployment-method")]
        modules = rule.directives.get("envmodules")
        if modules is None or not ("use-envmodules" in settings or "env-modules" in methods):
            return []
        texts = []
        for module in modules.positional:
            texts += [Text("module load ", whole(module.span)), text_of(module), Text("\n", whole(module.span))]
        return texts

    def _python_of(self, rule: Rule) -> str:
        """Its `run:` block or its script, either of which may read a resource."""
        script = rule.first("script")
        source = None
        if script and script.string:
            source = self.project.read(os.path.join(rule.folder, script.string))
        if source:
            return source.text
        if "run" not in rule.directives:
            return ""
        place = rule.span.written()
        return re.split(r"\n\s*(?:rule|checkpoint) \w+:", place.source.text[place.end :], maxsplit=1)[0]


def _describes_its_own_job(resources: Resources) -> bool:
    """A rule that names its account or partition is taken to name its GPUs too."""
    if any("gpu" in name and name not in ("gpu", "gpu_model") for name in resources):
        return False
    return any(name in resources for name in ("slurm_account", "slurm_partition", "gres", "gpu"))


def _unread_command(template: Text) -> Problem:
    cause = f"`{show(template.text).strip()[:60]}` does not call sbatch itself"
    advice = "gpulint follows `executor: slurm`, and a submit command that starts sbatch"
    return job_not_read(template.place, "what each rule asks of Slurm", cause, advice)
