"""Everything that one job runs, as rules see it. Each fact asks a cheap question before it loads its finder."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from gpulint.base import limits
from gpulint.base.lazy import lazy
from gpulint.base.values import Maybe, Unknown, known
from gpulint.data.tables import table
from gpulint.facts.things import fact
from gpulint.shell.commands import Command
from gpulint.slurm.job import JobPart
from gpulint.slurm.steps import Step
from gpulint.text.source import Span
from gpulint.text.symbolic import Symbol, Text
from gpulint.workload import (
    containers,
    environment_modules,
    frameworks,
    gpu_signs,
    job_commands,
    slurm_variables,
    threads,
)
from gpulint.workload.runs import Run
from gpulint.workspace.named_files import Files

if TYPE_CHECKING:
    from gpulint.python.codebase import Codebase
    from gpulint.sites.partitions import Partition
    from gpulint.workload.containers import Container
    from gpulint.workload.demands.demand import Demand
    from gpulint.workload.environment_modules import ModuleLoad
    from gpulint.workload.frameworks import Framework
    from gpulint.workload.launching.launch import Launch
    from gpulint.workload.slurm_variables import Use
    from gpulint.workload.software.facts import Software

T = TypeVar("T")

_LAUNCHING_CALLS = ("trainers", "one-gpu-per-task", "engines", "process-groups", "spawners")  # in frameworks.yaml


class Workload(JobPart):
    """What one job runs."""

    steps: list[Step]
    files: Files
    script_commands: Sequence[Command] = ()  # of the whole file, in the job or not

    @property
    def span(self) -> Span:
        return self.job.span

    @fact
    def runs(self) -> list[Run]:
        """Its programs, less shell utilities."""
        return self._runs_of(self._programs[: limits.PROGRAMS])

    @fact
    def programs_left_out(self) -> int:
        """How many programs it has beyond those in `runs`, which has a limit."""
        return len(self._programs) - len(self.runs)

    @fact
    def is_whole(self) -> Maybe[bool]:
        """`runs` holds everything that it runs."""
        if self.programs_left_out:
            return Unknown(f"the job runs more than the limit of {limits.PROGRAMS} programs")
        return self.job.body.is_whole or self._own_python is not None

    @fact
    def runs_afterwards(self) -> list[Run]:
        """For a `srun` or `salloc`: the programs that its script runs once it has ended, outside any job."""
        commands = job_commands.after_allocation(self.job, self.script_commands, self.files)
        return self._runs_of(commands[: limits.PROGRAMS])

    @fact
    def gpu_code_afterwards(self) -> list[Run]:
        """Those of them that are launchers, or are certain to fail without a GPU."""
        return [run for run in self.runs_afterwards if _gpu_need(run) or _launches_several(run)]

    @fact
    def launches(self) -> list[Launch]:
        """Its launchers."""
        return self._gather(_launches_of)

    @fact
    def reaches_other_nodes(self) -> bool:
        """It uses ssh or the like, or leaves an srun in the background, so other nodes may be served unseen."""
        return any(map(job_commands.reaches_other_nodes, self.job.commands))

    @fact
    def uses_srun(self) -> bool:
        """It has an srun step, or is itself started by srun."""
        return bool(self.steps) or any(command.name == "srun" for command in self.job.commands)

    @fact
    def frameworks(self) -> list[Framework]:
        """The frameworks that it uses."""
        return frameworks.find_frameworks(self.job.commands, self.runs, self.files)

    @fact
    def software(self) -> Software:
        """Its builds, the architectures that they are for, and its downloads."""
        from gpulint.workload.software.facts import Software

        return Software(job=self.job, runs=self.runs, files=self.files)

    @fact
    def unread_python(self) -> list[Run]:
        """Its Python programs that are missing or cannot be parsed."""
        runs = [run for run in self.runs if run.python_call and not run.is_python_tool and not run.usage]
        return [run for run in runs if run.program is None or not run.program.is_readable]

    @fact
    def is_cpu_only(self) -> Maybe[bool]:
        """It runs programs, and all of them are known never to touch a GPU."""
        if self.is_whole is False or not self.runs:
            return False
        for run in self.runs:
            if run.is_cpu_only is not True:
                return run.is_cpu_only
        if all(run.is_probe for run in self.runs):
            return False
        return self.is_whole

    @fact
    def shows_gpu_code(self) -> bool:
        """Something suggests that it is meant to use a GPU: a framework, a launcher, or an option such as `--cuda`."""
        if any(map(gpu_signs.command_shows_gpu, self.job.commands)):
            return True
        return any(map(gpu_signs.run_shows_gpu, self.runs)) or bool(self.frameworks)

    @fact
    def gpu_uses(self) -> list[Demand]:
        """Everything in its programs that fails without a GPU, whether or not a run gets to it."""
        return self._gather(_gpu_uses)

    @fact
    def gpu_needs(self) -> list[Demand]:
        """What in its programs fails without a GPU."""
        return list(filter(None, (_gpu_need(run) for run in self.runs if not run.is_conditional)))

    @fact
    def device_uses(self) -> list[Demand]:
        """Every GPU that its programs pick by number, whether or not it is there."""
        return self._gather(lambda run: self._device_uses(run, seeks_missing=False))

    @fact
    def devices(self) -> list[Demand]:
        """The GPUs that its programs pick by number. Of those that Python calls name, only the ones that it lacks."""
        uses = self._gather(lambda run: self._device_uses(run, seeks_missing=True))
        return [use for use in uses if _is_missing_or_listed(use) and use.is_certain]

    @fact
    def worker_counts(self) -> list[Demand]:
        """Every number of threads or data-loading workers that its programs are given."""
        return self._gather(lambda run: _worker_counts(run, seeks_excess=False))

    @fact
    def workers(self) -> list[Demand]:
        """The threads and data-loading workers that its programs start. Of those in Python, only the excessive."""
        counts = self._gather(lambda run: _worker_counts(run, seeks_excess=True))
        return [count for count in counts if _is_excessive_or_given(count) and count.is_certain]

    @fact
    def task_counts_as_threads(self) -> list[Use]:
        """The thread counts that it takes from `$SLURM_NTASKS`."""
        return self._gather(threads.task_counts_as_threads)

    @fact
    def feature_uses(self) -> list[Demand]:
        """Every GPU feature that its programs use."""
        from gpulint.workload.demands.features import feature_uses

        return self._gather(feature_uses)

    @fact
    def gpu_features(self) -> list[Demand]:
        """The GPU features that its programs use, and that some GPU which it can get lacks."""
        capabilities = [known(gpu.capability) for gpu in known(self.job.reachable_gpus) or ()]
        oldest = min(filter(None, capabilities), default=None)
        if oldest is None:
            return []
        from gpulint.workload.demands.features import is_lacking

        return [use for use in self.feature_uses if is_lacking(use, oldest)]

    @fact
    def gpu_containers(self) -> list[Container]:
        """The containers in which it runs GPU code."""
        if not any(wrapping.is_container for run in self.runs for wrapping in run.wrappers):
            return []
        return containers.gpu_containers(self.runs)

    @fact
    def modules(self) -> list[ModuleLoad]:
        """The modules that it loads."""
        if not any(command.name in ("module", "ml") for command in self.job.commands):
            return []
        programs = {run.command for run in self.runs if run.name not in ("source", ".")}
        return environment_modules.find_loads(self.job, self._partition, programs)

    @fact
    def runs_on_default_path(self) -> list[Run]:
        """Its programs that are named bare, before anything that may have changed PATH."""
        first_setup = next(filter(environment_modules.may_extend_path, self.job.commands), None)
        found = []
        for run in self.runs:
            if first_setup and run.command.number >= first_setup.number:
                break
            if not run.wrappers and not run.variable("PATH") and run.command.words[0].text == run.name:
                found.append(run)
        return found

    @fact
    def runs_off_path(self) -> list[Run]:
        """Its bare uses of programs that are off the site's PATH, before anything that may have put them on it."""
        if self._partition is None:
            return []
        return [run for run in self.runs_on_default_path if run.name in self._partition.tools_off_path]

    @fact
    def unset_variables(self) -> list[Use]:
        """Its uses of `SLURM_*` variables that none of its options sets."""
        if not self._doubtful_values:
            return []
        return list(slurm_variables.unset_variables(self.job, self._doubtful_values))

    @fact
    def lost_variables(self) -> list[Use]:
        """Its other uses of `SLURM_*` variables that have no value: misspelt, dropped by a container, or in Python."""
        if not self._doubtful_values and not any(run.program and run.program.may_name("SLURM_") for run in self.runs):
            return []
        return [
            *slurm_variables.misspelt_variables(self.job, self._doubtful_values),
            *slurm_variables.cleaned_variables(self.job, self._doubtful_values),
            *self._gather(slurm_variables.required_by_python),
        ]

    @fact
    def spool_paths(self) -> list[Use]:
        """Its paths that start from `$0`, which is Slurm's copy of the script."""
        if not self._doubtful_values:
            return []
        return list(slurm_variables.spool_paths(self.job))

    @lazy
    def _doubtful_values(self) -> list[tuple[Symbol, Text]]:
        return job_commands.doubtful_values(self.job)

    @lazy
    def _launch_by_run(self) -> dict[Run, Launch]:
        return {launch.run: launch for launch in self.launches}

    @lazy
    def _own_python(self) -> Command | None:
        return job_commands.interpreter_of_python_job(self.job, self.files)

    @lazy
    def _programs(self) -> list[Command]:
        if self._own_python:
            return [self._own_python]
        return list(filter(job_commands.is_program, self.job.commands))

    @lazy
    def _partition(self) -> Partition | None:
        partitions = known(self.job.partitions) or []
        if len(partitions) == 1:
            return partitions[0]
        return None

    def _runs_of(self, commands: list[Command]) -> list[Run]:
        codebases: dict[object, Codebase] = {}
        steps = {step.command: step for step in self.steps}
        runs = []
        for command in commands:
            step = next((steps[parent] for parent in command.parents() if parent in steps), None)
            runs.append(Run(job=self.job, command=command, step=step, files=self.files, codebases=codebases))
        return runs

    def _gather(self, find: Callable[[Run], Iterable[T]]) -> list[T]:
        found: list[T] = []
        for run in self.runs:
            found += find(run)
        return found

    def _device_uses(self, run: Run, *, seeks_missing: bool) -> Iterable[Demand]:
        if not (run.listed_devices or run.launcher or run.usage or run.program):
            return []
        from gpulint.workload.demands.devices import device_uses

        return device_uses(run, self._launch_by_run.get(run), seeks_missing=seeks_missing)


def _launches_of(run: Run) -> list[Launch]:
    if run.launcher:
        from gpulint.workload.launching.from_command import launch_of

        return [launch_of(run, run.launcher)]
    if run.is_fanned_out or not known(run.job.gpus) or run.program is None:
        return []
    if not any(run.program.may_call(table("frameworks")[kind]) for kind in _LAUNCHING_CALLS):
        return []
    from gpulint.workload.launching.from_python import python_launches

    return python_launches(run, run.program)


def _launches_several(run: Run) -> bool:
    """It is a launcher that is told to start a worker for each of several GPUs."""
    if run.launcher is None:
        return False
    (launch,) = _launches_of(run)
    return launch.takes_all_gpus or (known(launch.processes) or 0) > 1


def _gpu_uses(run: Run) -> Iterable[Demand]:
    if not (run.usage or run.program):
        return []
    from gpulint.workload.demands.gpu_needs import gpu_uses

    return gpu_uses(run)


def _gpu_need(run: Run) -> Demand | None:
    """The first thing in the program that is certain to fail without a GPU."""
    return next((use for use in _gpu_uses(run) if use.is_certain), None)


def _worker_counts(run: Run, *, seeks_excess: bool) -> Iterable[Demand]:
    names = table("frameworks")
    is_given_count = any(map(run.variable, names["thread-variables"])) or run.may_be_given(names["worker-options"])
    if not (is_given_count or run.program):
        return []
    from gpulint.workload.demands.workers import worker_counts

    return worker_counts(run, seeks_excess=seeks_excess)


def _is_missing_or_listed(use: Demand) -> bool:
    return use.is_listed or (isinstance(use.available, int) and use.amount >= use.available)


def _is_excessive_or_given(count: Demand) -> bool:
    return not count.is_in_python or (isinstance(count.available, int) and count.amount > count.available)
