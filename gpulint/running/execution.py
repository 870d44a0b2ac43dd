"""One job as it runs, for rules. Each fact first asks a cheap question, and loads its finder only if it must."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated

from gpulint.base.lazy import lazy
from gpulint.base.values import known
from gpulint.facts.things import fact
from gpulint.running.things import (
    Abandoned,
    Activation,
    Copies,
    Count,
    DeviceList,
    Log,
    Loss,
    MissingItem,
    Overlap,
    Prerequisite,
    Redirection,
    Signal,
    SplitValue,
)
from gpulint.shell.commands import Command
from gpulint.slurm.job import Job, JobPart
from gpulint.slurm.steps import Step
from gpulint.text.source import Span
from gpulint.workload.runs import VISIBLE_DEVICES
from gpulint.workload.workload import Workload

_MAY_SET_UP = frozenset(("source", ".", "conda", "mamba", "micromamba", "module", "ml"))


class Execution(JobPart):
    """What happens when one job runs."""

    work: Annotated[Workload, "What it runs."]
    file_jobs: Sequence[Job]

    @property
    def span(self) -> Span:
        return self.job.span

    @fact
    def steps(self) -> list[Step]:
        """Its steps, other than an srun that is the job itself."""
        return [step for step in self.work.steps if step.command is not self.job.submission]

    @fact
    def steps_without_cpu_count(self) -> list[Step]:
        """Those that neither their line nor SRUN_CPUS_PER_TASK gives the job's number of CPUs for each task."""
        if self.job.cpus_per_task is None or "SRUN_CPUS_PER_TASK" in self.job.body.mentioned:
            return []
        steps = [step for step in self.steps if not step.command.follows_unread_settings]
        return [step for step in steps if step.cpus_per_task is None and step.lacks("cpus-per-gpu", "whole")]

    @fact
    def sets_thread_count(self) -> bool:
        """The script sets OMP_NUM_THREADS to more than 1."""
        counts = filter(None, (step.command.variable("OMP_NUM_THREADS") for step in self.steps))
        return any(count.text.isdigit() and count.text != "1" for count in counts)

    @fact
    def abandoned(self) -> list[Abandoned]:
        """The last program that is still in the background when its script ends."""
        if not self._is_own_script or not any(command.context.in_background for command in self.job.commands):
            return []
        from gpulint.running.background import abandoned

        return abandoned(self.work)

    @fact
    def overlaps(self) -> list[Overlap]:
        """The steps that it starts while another runs in the background on all its nodes, without --overlap."""
        if not any(step.command.context.in_background for step in self.steps):
            return []
        from gpulint.running.overlaps import overlaps

        return list(overlaps(self.work))

    @fact
    def signals(self) -> list[Signal]:
        """The signal that it asks for."""
        setting = self.job.options.get("signal")
        if setting is None or not known(setting.value) or not self._is_own_script:
            return []
        from gpulint.running.signals import signals

        return signals(self.work, setting)

    @fact
    def copies(self) -> list[Copies]:
        """The programs that srun starts as several tasks, and that are known never to learn which task they are."""
        steps = [step for step in self.work.steps if (known(step.tasks) or 1) > 1]
        if not steps:
            return []
        from gpulint.running.copies import copies

        return list(copies(self.work, steps))

    @fact
    def ignores_array_index(self) -> bool:
        """It is an array, all its programs can be read, and nothing that differs between its tasks reaches one."""
        if not known(self.job.array) or not self._is_own_script:
            return False
        from gpulint.running.arrays import is_blind_to_index

        return is_blind_to_index(self.work)

    @fact
    def missing_items(self) -> list[MissingItem]:
        """What the first or last task of its array picks by its index, and does not find."""
        array = known(self.job.array)
        if array is None or not array.ranges:  # `--array=` has none
            return []
        if not self._is_own_script or "SLURM_ARRAY_TASK_ID" not in self.job.body.mentioned:
            return []
        from gpulint.running.indices import missing_items

        first = min(indices[0] for indices in array.ranges)
        last = max(indices[-1] for indices in array.ranges)
        return list(missing_items(self.work, first, last))

    @fact
    def prerequisites(self) -> list[Prerequisite]:
        """The values in its --dependency that come from an earlier sbatch."""
        setting = self.job.options.get("dependency")
        if setting is None or setting.text is None:
            return []
        from gpulint.running.dependencies import prerequisites

        return list(prerequisites(setting.text, self.file_jobs))

    @fact
    def losses(self) -> list[Loss]:
        """The steps from which an --export keeps something that they seem to need."""
        if not self.steps or not any("export" in request.options for request in (self.job, *self.steps)):
            return []
        from gpulint.running.exports import losses

        return list(losses(self.steps))

    @fact
    def split_values(self) -> list[SplitValue]:
        """The values with a comma in its --export, and in those of its steps."""
        settings = [request.options.get("export") for request in (self.job, *self.steps)]
        listings = [setting.text for setting in settings if setting and setting.text and "=" in setting.written]
        if not listings:
            return []
        from gpulint.running.exports import split_values

        found: list[SplitValue] = []
        for listing in listings:
            found += split_values(listing)
        return found

    @fact
    def logs(self) -> list[Log]:
        """The paths that its --output and --error name."""
        if self.job.command_name != "sbatch" or not self.job.sets_any("output", "error"):
            return []
        from gpulint.running.logs import logs

        return list(logs(self.work))

    @fact
    def shared_outputs(self) -> list[Redirection]:
        """The files in the folder of submission that every task of its array writes anew with `>`."""
        if not known(self.job.array) or not self._is_own_script:
            return []
        from gpulint.running.arrays import shared_outputs

        return list(shared_outputs(self.work))

    @fact
    def false_counts(self) -> list[Count]:
        """Its uses as a number of a variable that holds a list, or a GPU type."""
        has_typed_gpus = any(request.model for request in self.job.gpu_requests)
        if self.job.is_heterogeneous or not (self.job.least_nodes > 1 or has_typed_gpus):
            return []
        from gpulint.running.counts import false_counts

        return list(false_counts(self.work))

    @fact
    def device_lists(self) -> list[DeviceList]:
        """The values that it gives CUDA_VISIBLE_DEVICES for its programs."""
        if VISIBLE_DEVICES not in self.job.body.mentioned:
            return []
        from gpulint.running.devices import device_lists

        return list(device_lists(self.work))

    @fact
    def vain_activations(self) -> list[Activation]:
        """The environments and modules that it sets up where its later programs do not get them."""
        commands = self.job.commands
        if not self.job.body.is_whole or not _may_set_up_in_vain(commands):
            return []
        from gpulint.running.activations import vain_activations

        return list(vain_activations(commands))

    @lazy
    def _is_own_script(self) -> bool:
        """The user wrote all of the batch script, and all of it was read. A workflow tool wraps its jobs in its own."""
        job = self.job
        return job.command_name == "sbatch" and job.language == "sbatch" and job.body.is_whole


def _may_set_up_in_vain(commands: list[Command]) -> bool:
    """Spares the search in a script that sets up its software in the plain way, and has no pipe or subshell."""
    origins = set()
    for command in commands:
        if command.name not in _MAY_SET_UP:
            if any(word.text.endswith("bin/activate") for word in command.words[:2]):
                return True
        elif command.context.parent or command.context.in_background:
            return True
        else:
            origins.add(command.span.origin)
    return any("|" in origin.text or "(" in origin.text.replace("$(", "") for origin in origins)
