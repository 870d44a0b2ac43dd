"""Makes jobs and steps out of their layers of options."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import zip_longest
from typing import TYPE_CHECKING

from gpulint.base.tuples import NamedTuple
from gpulint.facts.problems import Problem
from gpulint.shell.commands import Command
from gpulint.slurm import gpu_conflicts
from gpulint.slurm.conflicts import find_conflicts
from gpulint.slurm.header import pbs_and_lsf
from gpulint.slurm.header.reader import Header
from gpulint.slurm.job import Body, Job
from gpulint.slurm.merging import merge, read_variables
from gpulint.slurm.options.arguments import Arguments
from gpulint.slurm.options.table import OptionTable, Releases, option_table
from gpulint.slurm.request import GPU_OPTIONS, Options
from gpulint.slurm.steps import Step
from gpulint.text.source import Origin, Source, Span

if TYPE_CHECKING:
    from gpulint.sites.model import Site

_ALLOCATING = frozenset(("account", "partition", "qos"))


class Cluster(NamedTuple):
    site: Site | None
    releases: Releases
    environment: Mapping[str, str]  # the variables of whoever submits

    def table(self, command: str) -> OptionTable:
        if self.site is None:
            return option_table(command, self.releases, None)
        return option_table(command, self.releases, tuple(self.site.data.get("plugin-options", ())))


class Batch(NamedTuple):
    """What goes into a batch job. A script that cannot be read has no origin."""

    origin: Origin | None
    header: Header | None
    given: list[Arguments]  # on the command line, for each component
    command: Command | None = None
    is_partial: bool = False  # more options may come from elsewhere, though none is taken to be overridden
    span: Span | None = None  # where to show a job that has neither header nor command


class _Asking(NamedTuple):
    """How a job is asked for, whatever its options."""

    command_name: str
    span: Span
    command: Command | None
    is_partial: bool
    unread_options: frozenset[str] = frozenset()


def batch_jobs(cluster: Cluster, batch: Batch) -> list[Job]:
    """One job for each component."""
    header = batch.header
    asking = _Asking("sbatch", _batch_span(batch), batch.command, batch.is_partial)
    if header is None:
        return _components(cluster, asking, _batch_layers(cluster, batch))
    asking = asking._replace(unread_options=frozenset(header.unread_options))
    jobs = _components(cluster, asking, _batch_layers(cluster, batch))
    first = jobs[0]
    first.add_problems(problem for problem in header.problems if not _is_overridden(problem, batch.given))
    if asking.span is header.span:
        first.in_header = True
        if len(jobs) == 1:
            first.new_option = header.last_line
    return jobs


def _is_overridden(problem: Problem, given: list[Arguments]) -> bool:
    """A variable in a directive does no harm if sbatch reads on, and the command line replaces the value."""
    if problem.kind != "variable" or problem.is_refused:
        return False
    return any(problem.option == f"--{name}" for name in _names_in(given))


def _batch_span(batch: Batch) -> Span:
    """A job is shown at its header, unless that is in another file."""
    if batch.command and (batch.header is None or isinstance(batch.origin, Source)):
        return batch.command.name_place
    if batch.header:
        return batch.header.span
    assert batch.span is not None
    return batch.span


def _batch_layers(cluster: Cluster, batch: Batch) -> list[list[Arguments]]:
    """The layers of each component."""
    table = cluster.table("sbatch")
    written = batch.header.components if batch.header else []
    exported = batch.command.variable if batch.command else None
    variables = read_variables(table, exported, cluster.environment)
    common = [variables]
    is_foreign = batch.origin and ("#PBS" in batch.origin.text or "#BSUB" in batch.origin.text)
    if batch.origin and is_foreign and "ignore-pbs" not in _names_in([*written, variables, *batch.given]):
        common.insert(0, pbs_and_lsf.read_foreign(batch.origin, table))
    components = zip_longest(written, batch.given)
    return [list(filter(None, (directives, *common, given))) for directives, given in components]


def _names_in(layers: list[Arguments]) -> set[str]:
    names: set[str] = set()
    for layer in layers:
        names.update(setting.name for setting in layer.settings)
    return names


def allocation_jobs(cluster: Cluster, command: Command, given: list[Arguments], inside: list[Command]) -> list[Job]:
    """The jobs of a `salloc`, or of an `srun` outside any job. `inside` is what it starts."""
    variables = read_variables(cluster.table(command.name), command.variable, cluster.environment)
    may_be_step = command.name == "srun" and _ALLOCATING.isdisjoint(_names_in([variables, given[0]]))
    asking = _Asking(command.name, command.name_place, command, is_partial=may_be_step)
    jobs = _components(cluster, asking, [[variables, component] for component in given])
    jobs[0].body = Body(commands=inside, exports=[], is_whole=command.is_followed)
    return jobs


def defined_job(cluster: Cluster, layers: list[Arguments], span: Span, *, is_partial: bool) -> Job:
    """The job of another tool, from the options that it gives sbatch. A later layer wins."""
    variables = read_variables(cluster.table("sbatch"), None, cluster.environment)
    [job] = _components(cluster, _Asking("sbatch", span, None, is_partial), [[variables, *layers]])
    return job


def step_of(job: Job, cluster: Cluster, command: Command, given: list[Arguments]) -> Step:
    step = Step(
        options=job.options,
        command_name="srun",
        span=command.name_place,
        releases=cluster.releases,
        job=job,
        command=command,
        problems=[],
    )
    if command is job.submission:
        return step
    merged = merge(given[:1], cluster.table("srun"))
    step.options = merged.options
    step.add_problems(merged.problems)
    for component in given[1:]:
        step.add_problems(problem for _, problem in component.problems)
    step.add_problems(find_conflicts(step))
    if not step.problems and len(given) == 1:
        from gpulint.slurm.step.ignored import problems_with_job

        for problem in problems_with_job(step):
            problem.owner = job  # a finding on the job's size may name the deeper cause
            step.problems.append(problem)
    return step


def _components(cluster: Cluster, asking: _Asking, layers: list[list[Arguments]]) -> list[Job]:
    table = cluster.table(asking.command_name)
    jobs = []
    previous = None
    options: Options | None = None
    for own_layers in layers:
        options, problems = merge(own_layers, table, options)
        options.is_open |= asking.is_partial
        options.meant |= asking.unread_options
        job = Job(
            options=options,
            command_name=asking.command_name,
            span=asking.span,
            releases=cluster.releases,
            site=cluster.site,
            problems=[],
            submission=asking.command,
            is_heterogeneous=len(layers) > 1,
            previous=previous,
        )
        if asking.command and not job.is_heterogeneous:
            name = asking.command.words[0]
            job.new_option = name.slice(len(name.text)).place
        job.add_problems(problems)
        job.add_problems(find_conflicts(job) or _gpu_conflicts(job))
        jobs.append(job)
        previous = job
    return jobs


def _gpu_conflicts(job: Job) -> list[Problem]:
    """Most jobs only say how many GPUs a node must have, which nothing can contradict."""
    about_gpus = [name for name in (*GPU_OPTIONS, "mem-per-gpu", "cpus-per-gpu") if name in job.options]
    if about_gpus in ([], ["gres"], ["gpus-per-node"]) and len(job.gpu_requests) <= 1:
        return []
    return gpu_conflicts.find_gpu_conflicts(job)
