"""Reads any one file of a workflow together with the others, as each way of running the workflow has them."""

from __future__ import annotations

import os.path
import re
from collections import ChainMap

from gpulint.data.tables import table
from gpulint.facts.comments import likely_comments
from gpulint.frontends.interface import Context, Reading, job_not_read
from gpulint.frontends.snakemake import dropped, is_profile, is_snakefile, runs_snakemake
from gpulint.frontends.snakemake.configs import Configs
from gpulint.frontends.snakemake.executors import Executor, executor_of
from gpulint.frontends.snakemake.jobs import JobMaker
from gpulint.frontends.snakemake.loading import load
from gpulint.frontends.snakemake.membership import Membership
from gpulint.frontends.snakemake.project import Project
from gpulint.frontends.snakemake.rules import Rule, Workflow
from gpulint.frontends.snakemake.runs import Run, Runs
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import show

_MOST_RUNS = 16
_RULES = re.compile(r"(?m)^\s*(rule|checkpoint|use rule)\b")
_SLURM_RESOURCE = re.compile(r"slurm_\w+|gres|qos")


def read(source: Source, context: Context) -> Reading:
    return _Reader(source, context).read()


class _Reader:
    def __init__(self, source: Source, context: Context) -> None:
        self.source = source
        self.context = context
        self.project = Project(context.files)
        self.runs = Runs(self.project, context)
        self.membership = Membership(self.project)
        self.reading = Reading()
        self.lacks_jobs = False  # some run or some rule of the workflow is not the checked file's concern
        self.is_snakefile = is_snakefile(source.path, source.text)
        self.has_rules = self.is_snakefile and bool(_RULES.search(source.text))

    def read(self) -> Reading:
        runs = self._distinct(self._runs())
        if len(runs) > _MOST_RUNS:
            self.reading.exceeded.append(f"the workflow is run in more than the limit of {_MOST_RUNS} ways")
        for run in runs[:_MOST_RUNS]:
            self._read_run(run)
        reading = self.reading
        reading.companions = [source for source in dict.fromkeys(reading.companions) if source is not self.source]
        reading.comments = [span for span in dict.fromkeys(reading.comments) if "gpulint" in span.text]
        reading.errors = list(dict.fromkeys([*self.runs.errors, *reading.errors]))
        if runs:
            reading.covered = self._covered(runs)
        return reading

    def _runs(self) -> list[Run]:
        source = self.source
        if self.is_snakefile:
            return self.runs.of_workflow(self.membership.main_snakefile(source))
        if runs_snakemake(source.path, source.text):
            self.lacks_jobs = True
            return list(filter(self.runs.may_use_slurm, self.runs.of_script(source)))
        runs = []
        snakefiles = self.membership.snakefiles_above(source)
        for snakefile in snakefiles:
            runs += self.runs.of_workflow(snakefile)
        if not is_profile(source.path, source.text):
            return runs
        own = [run for run in runs if source in run.profiles]
        self.lacks_jobs = not own or len(own) < len(runs)
        if own or not (snakefiles or re.match(r"config|profile", os.path.basename(source.path))):
            return own
        alone = [self.runs.with_profile(snakefile, source) for snakefile in snakefiles]
        return list(filter(self.runs.may_use_slurm, alone or [self.runs.with_profile(None, source)]))

    def _distinct(self, runs: list[Run]) -> list[Run]:
        usage = table("snakemake")["command-line"]
        names = [name for name in (*usage["one-value"], *usage["many-values"]) if name != "jobs"]
        by_content: dict[object, Run] = {}
        for run in runs:
            words = [[word.text for word in run.settings.words(name)] for name in names]
            by_content.setdefault((run.snakefile, *run.profiles, repr(words)), run)
        return list(by_content.values())

    def _covered(self, runs: list[Run]) -> list[Source]:
        """If every job of every run was made: the other files whose own checks would make some of the same."""
        main = runs[0].snakefile
        if main is None or self.lacks_jobs or not self.reading.jobs or any(run.snakefile is not main for run in runs):
            return []
        with_jobs = {job.span.written().source for job in self.reading.jobs}
        covered = []
        for source in self.reading.companions:
            if source is main:
                is_covered = self.membership.main_snakefile(main) is main
            elif is_snakefile(source.path, source.text):
                gives_jobs = source in with_jobs or not _RULES.search(source.text)
                is_covered = gives_jobs and self.membership.has_first_claim(main, source)
            else:
                is_script = runs_snakemake(source.path, source.text)
                is_covered = not is_script and self.membership.snakefiles_above(source) == [main]
            if is_covered:
                covered.append(source)
        return covered

    def _read_run(self, run: Run) -> None:
        executor = executor_of(run.settings)
        if executor is None:
            return
        configs = Configs(run, self.project)
        workflow = self._workflow_of(run, configs)
        maker = JobMaker(workflow, executor, configs, self.context)
        others = [*run.profiles, *configs.sources, *filter(None, [run.script])]
        is_concerned = self.source in (*workflow.sources, *others)
        self.lacks_jobs |= self._is_part_of(run) or not is_concerned
        if not is_concerned:
            return
        reading = self.reading
        reading.errors += workflow.errors
        if not (executor.name or self._seems_meant_for_slurm(workflow, run)):
            return
        reading.errors += configs.errors
        reading.companions += [*workflow.sources, *others]
        reading.comments += workflow.comments
        for other in others:
            reading.comments += likely_comments(other)
        for rule in workflow.rules:
            if self._answers_for(rule.span, run):
                maker.add(rule, reading)
        reading.problems += [problem for problem in workflow.problems if self._answers_for(problem.span, run)]
        if not self._is_part_of(run):
            self._add_problems_of_run(run, executor, workflow)

    def _is_part_of(self, run: Run) -> bool:
        """An included file answers for its own rules only. One with none may hold values for any rule."""
        return self.has_rules and self.source is not run.snakefile

    def _answers_for(self, span: Span, run: Run) -> bool:
        return not self._is_part_of(run) or span.written().source is self.source

    def _workflow_of(self, run: Run, configs: Configs) -> Workflow:
        if run.snakefile is None:
            return _implied_workflow(run)
        if self._is_part_of(run) and "use rule" not in self.source.text:
            return load(run.snakefile, configs, only=[self.source])
        return load(run.snakefile, configs)

    def _seems_meant_for_slurm(self, workflow: Workflow, run: Run) -> bool:
        """For a run with no executor in sight."""
        names = {
            pair.name.text.rpartition(":")[2]
            for key in ("default-resources", "set-resources")
            for pair in run.settings.pairs(key)
        }
        for rule in workflow.rules:
            names.update(rule.keywords("resources"))
        if run.missing_profile and "slurm" in run.missing_profile.text:
            return True
        return any(map(_SLURM_RESOURCE.fullmatch, names)) or bool(names and self.context.cluster.site)

    def _add_problems_of_run(self, run: Run, executor: Executor, workflow: Workflow) -> None:
        problems = self.reading.problems
        submitted = list(filter(workflow.is_submitted, workflow.rules))
        if run.missing_profile:
            what = f"the profile {show(run.missing_profile.text)}"
            advice = "keep the profile in the project, so that its defaults are checked too"
            problems.append(job_not_read(run.missing_profile.place, what, "it is not found in the project", advice))
        elif submitted and not executor.name:
            cause = "no profile or `snakemake` command in the project names an executor"
            advice = "put `executor: slurm` and your default-resources in profiles/default/config.yaml"
            problems.append(job_not_read(submitted[0].span, "what the rules leave unset", cause, advice))
        if run.snakefile and workflow.is_whole:
            problems += dropped.overrides_for_no_rule(run.settings, self._rule_names(run, workflow))

    def _rule_names(self, run: Run, workflow: Workflow) -> set[str]:
        """Several workflows may share a profile."""
        names = {rule.name for rule in workflow.rules}
        if "set-resources" in run.settings or "set-threads" in run.settings:
            for snakefile in self.project.snakefiles_under(run.folder):
                names.update(re.findall(r"(?m)^\s*(?:rule|checkpoint|use rule .* as) (\w+)", snakefile.text))
        return names


def _implied_workflow(run: Run) -> Workflow:
    """What a profile alone says of its workflow: the rules that it names, and the others, which get its defaults."""
    places = {}
    for name in ("executor", "cluster", "default-resources"):
        if name in run.settings:
            places = {"default-resources": run.settings[name].key}
    for pair in run.settings.pairs("set-resources"):
        name = pair.name.text.partition(":")[0]
        places[name] = pair.name.slice(0, len(name)).place
    workflow = Workflow()
    workflow.rules = [
        Rule(name, span, {}, run.folder, ChainMap(), has_unread_base=True) for name, span in places.items()
    ]
    return workflow
