"""`srun` and `salloc` lines: the command that they start, and what a step takes from its job."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gpulint.base.values import Maybe, Memory, Unknown, divide_up, known, parse_integer
from gpulint.facts.things import fact
from gpulint.shell.commands import Command, Wrapped
from gpulint.slurm.batch_environment import task_environment
from gpulint.slurm.options.arguments import Arguments
from gpulint.slurm.options.getopt import read_arguments
from gpulint.slurm.options.table import OptionTable
from gpulint.slurm.request import Request, first_set, times
from gpulint.slurm.step.layout import Layout
from gpulint.text.symbolic import Text

if TYPE_CHECKING:
    from gpulint.slurm.step.holdings import Holdings


def read_components(words: list[Text], table: OptionTable) -> list[Arguments]:
    """The arguments of each component of a command line. A lone `:` starts the next."""
    components = []
    while True:
        component = read_arguments(words, table, "command line")
        components.append(component)
        texts = [word.text for word in component.rest]
        if ":" not in texts:
            return components
        colon = texts.index(":")
        if colon > 0 and table.command != "srun":  # only srun gives each component a command
            return components
        words = component.rest[colon + 1 :]
        component.rest = component.rest[:colon]


def started_by(command: Command, table: OptionTable) -> Wrapped | None:
    components = read_components(command.words[1:], table)
    options = {setting.name: setting for setting in components[0].settings}
    words = components[-1].rest
    if not words or "multi-prog" in options:
        return None
    folder = options["chdir"].text if "chdir" in options else None
    if table.command != "srun":
        return Wrapped(words, {}, folder)
    if len(components) > 1:
        return None
    environment = task_environment(options)
    if _is_in_job_without_task_count(command):  # srun sets the count even where sbatch did not
        environment |= {"SLURM_NTASKS": None, "SLURM_NPROCS": None}
    return Wrapped(words, environment, folder)


def _is_in_job_without_task_count(command: Command) -> bool:
    if not command.variable("SLURM_NODEID"):
        return False
    count = command.variable("SLURM_NTASKS")
    return count is None or not count.text.isdigit()


class Step(Layout):
    """An `srun` inside a job."""

    @fact
    def gpus_in_all(self) -> Maybe[int]:
        """GPUs that its own --gpus or --gpus-per-task asks for."""
        return first_set(self.gpus_per_job, times(self.gpus_per_task, self.tasks))

    @fact
    def cpus(self) -> Maybe[int]:
        """CPUs that it needs, at least."""
        return self.least_cpus_per_task * self.least_tasks

    @fact
    def least_cpus_per_task(self) -> int:
        """CPUs for each task in any release: srun inherits the job's count, except in 22.05 and 23.02."""
        if self.cpus_per_task is not None:
            return known(self.cpus_per_task) or 1
        if exported := self.command.variable("SRUN_CPUS_PER_TASK"):
            is_read = self.releases.all_since("22.05") and self.releases.all_until("23.02")
            if not is_read:
                return 1
            return parse_integer(exported.text) or 1
        is_inherited = self.releases.all_since("23.11") or self.releases.all_until("21.08")
        if is_inherited and self.inherits("cpus-per-task") and self.lacks("cpus-per-gpu"):
            return known(self.job.cpus_per_task) or 1
        return 1

    @fact
    def overcommits(self) -> bool:
        """Its tasks may share CPUs."""
        if self.command.variable("SLURM_OVERCOMMIT"):
            return True
        return not (self.lacks("overcommit") and self.job.lacks("overcommit"))

    @fact
    def held(self) -> Holdings:
        """What its job has on the nodes that it can use."""
        from gpulint.slurm.step.holdings import Holdings

        return Holdings(job=self.job, nodes=self.node_ceiling)

    @fact
    def room_for_tasks(self) -> Maybe[int]:
        """The most of its tasks that fit in the job's CPUs, even where a core has two threads."""
        return self.held.room_for_tasks(self.least_cpus_per_task)

    def _gpu_count(self, option: str) -> int:
        """The GPUs that an option gives it for certain: its own, or the job's if srun takes that over."""
        # Later releases let some of a step's GPU options replace others of the job's.
        may_inherit = self.wants_gpus is False or self.releases.all_until("22.05")
        asker: Request = self
        if may_inherit and self.inherits(option) and not self._declines_gpus:
            asker = self.job
        return known(asker.gpus_by(option)) or 0

    @property
    def _declines_gpus(self) -> bool:
        return "gres" in self.options and self.wants_gpus is False

    @fact
    def least_gpus_per_node(self) -> int:
        """GPUs that each of its nodes must have."""
        per_node = known(self.gpus_per_node) or self._gpu_count("gpus-per-node")
        if not per_node and self.wants_gpus is False and not self._declines_gpus:
            return known(self.job.gpus_per_node) or 0
        return per_node

    @fact
    def least_gpus(self) -> int:
        """GPUs that it needs in all, by its own options and those that it inherits."""
        by_tasks = self._gpu_count("gpus-per-task") * self.least_tasks
        return max(self.gpus_to_spread, self.least_gpus_per_node * self.least_nodes, by_tasks)

    @fact
    def gpus_to_spread(self) -> int:
        """The count of its own --gpus, or of the job's if it inherits that. Zero if it has neither."""
        return self._gpu_count("gpus")

    @fact
    def least_memory_per_node(self) -> Memory | None:
        """Memory that its fullest node must have, by its own memory option."""
        nodes = known(self.node_ceiling)
        if "mem" in self.options:
            return known(self.memory)
        if per_cpu := known(self.get("mem-per-cpu")):
            tasks = divide_up(self.least_tasks, nodes or self.least_tasks)
            return Memory(per_cpu if self.overcommits else per_cpu * tasks * self.least_cpus_per_task)
        if per_gpu := known(self.get("mem-per-gpu")):
            spread = divide_up(self.least_gpus, nodes) if nodes else 0
            return Memory(per_gpu * max(self.least_gpus_per_node, spread))
        return None

    @fact
    def gpus_on_node(self) -> Maybe[int]:
        """GPUs that it has on each node."""
        if self.is_job_itself or (self.wants_gpus is False and "gres" not in self.options):
            return self.job.gpus_on_node
        on_one_node = self.gpus_per_job if self.node_count == 1 else None
        own = first_set(self.gpus_per_node, on_one_node, times(self.gpus_per_task, self.tasks_per_node))
        return own or Unknown("the step's GPUs are not known")

    @fact
    def gpus_seen_by_task(self) -> Maybe[int]:
        """GPUs that one task can see. --gpus-per-task hides the others, unless --gpu-bind says otherwise."""
        binding = self.get("gpu-bind") or self.job.get("gpu-bind")
        if isinstance(binding, str) and binding.startswith("single:"):
            return 1
        is_rebound = self.command.variable("SLURM_GPU_BIND") or self.sets_any("tres-bind")
        if is_rebound or self.job.sets_any("tres-bind") or binding not in (None, "none"):
            return Unknown("--gpu-bind picks the GPUs")
        if binding == "none":
            return self.gpus_on_node
        if self.gpus_per_task is not None:
            return self.gpus_per_task
        if self.wants_gpus is False and self.job.gpus_per_task is not None:
            return self.job.gpus_per_task
        if self.get("ntasks-per-gpu") or self.job.get("ntasks-per-gpu"):
            return 1
        return self.gpus_on_node
