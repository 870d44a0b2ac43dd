"""The most that a job can give one of its steps, whichever way Slurm laid the job out."""

from __future__ import annotations

from gpulint.base.lazy import lazy
from gpulint.base.values import Maybe, Memory, Unknown, divide_up, known
from gpulint.facts.things import Thing, fact
from gpulint.slurm.batch_environment import TASK_COUNT_OPTIONS
from gpulint.slurm.job import Job
from gpulint.slurm.request import first_set, lowest, times

_THREADS_PER_CORE = 2  # at most, on the clusters that are taken into account


class Holdings(Thing):
    """What a job has on the nodes that a step can use. Each amount is an upper bound."""

    job: Job
    nodes: Maybe[int]  # the most that the step can use

    @fact
    def cpus(self) -> Maybe[int]:
        """The CPUs that the job asked for there."""
        return self._on_nodes(self.cpus_per_node, self._cpus_for(self._tasks, self.job.gpu_ceiling))

    @fact
    def cpus_per_node(self) -> Maybe[int]:
        """The CPUs that the job asked for on its fullest node."""
        return self._cpus_for(self._tasks_per_node, self.gpus_per_node)

    def room_for_tasks(self, cpus_per_task: int) -> Maybe[int]:
        """How many such tasks fit, even if every task of the job was given whole cores."""
        in_all = self._rounded_cpus(self._tasks, self.job.gpu_ceiling)
        per_node = self._rounded_cpus(self._tasks_per_node, self.gpus_per_node)
        return self._on_nodes(_whole_parts(per_node, cpus_per_task), _whole_parts(in_all, cpus_per_task))

    @fact
    def gpus(self) -> Maybe[int]:
        """The GPUs there."""
        return self._whole_nodes or self._on_nodes(self.gpus_per_node, self.job.gpu_ceiling)

    @fact
    def gpus_per_node(self) -> Maybe[int]:
        """The GPUs on the job's fullest node."""
        job = self.job
        if self._whole_nodes:
            return self._whole_nodes
        if isinstance(job.gpus_on_node, int) or job.wants_gpus is not True:
            return job.gpus_on_node
        by_tasks = times(job.gpus_per_task, self._tasks_per_node)
        return lowest(by_tasks, self._left_by_other_nodes(job.gpu_ceiling)) or Unknown("the job's GPUs are not known")

    @fact
    def memory_per_node(self) -> Maybe[Memory]:
        """The memory on the job's fullest node. Taking whole nodes does not enlarge --mem."""
        job = self.job
        if len(job.memory_options) != 1:
            return Unknown("the job's memory is the cluster's default")
        cpus = self._rounded_cpus(self._tasks_per_node, self.gpus_per_node)
        by_cpus = times(job.get("mem-per-cpu") if job.sets_any("mem-per-cpu") else None, cpus)
        by_gpus = times(job.get("mem-per-gpu") if job.sets_any("mem-per-gpu") else None, self.gpus_per_node)
        amount = first_set(by_cpus, by_gpus, job.memory)
        if isinstance(amount, int) and amount > 0:
            return Memory(amount)
        return Unknown("the job's memory is not known")

    @lazy
    def _whole_nodes(self) -> Unknown | None:
        if self.job.is_exclusive is not False or self.job.gets_whole_nodes is True:
            return Unknown("the job may have whole nodes")
        return None

    @lazy
    def _unknown_cpus(self) -> Unknown | None:
        job = self.job
        if self._whole_nodes:
            return self._whole_nodes
        if not job.lacks("mincpus", "overcommit", "extra-node-info", "sockets-per-node", "cores-per-socket"):
            return Unknown("the job's CPUs do not follow from its tasks")
        if job.wants_gpus is not False and not job.sets_cpus:
            return Unknown("the partition may give a number of CPUs with each GPU")
        counts_cpus = not job.lacks("ntasks", "ntasks-per-node", "cpus-per-gpu") or (known(job.cpus_per_task) or 1) > 1
        if not counts_cpus and job.gets_whole_nodes is not False:
            return Unknown("the job counts only nodes, and the partition may hand them out whole")
        return None

    @lazy
    def _tasks(self) -> Maybe[int]:
        """The tasks that it has CPUs for. Each node has those of --ntasks-per-node, even with fewer tasks."""
        if isinstance(self.job.tasks, int) and self.job.lacks("ntasks-per-node"):
            return self.job.tasks
        return times(self._tasks_per_node, self.job.node_ceiling)

    @lazy
    def _tasks_per_node(self) -> Maybe[int]:
        job = self.job
        if job.lacks(*TASK_COUNT_OPTIONS):
            return 1
        return first_set(job.get("ntasks-per-node"), self._left_by_other_nodes(job.tasks))

    def _left_by_other_nodes(self, total: Maybe[int]) -> Maybe[int]:
        """Every other node of the job has at least one."""
        if isinstance(total, int):
            return max(total - (self.job.least_nodes - 1), 1)
        return total

    def _cpus_for(self, tasks: Maybe[int], gpus: Maybe[int]) -> Maybe[int]:
        if self._unknown_cpus:
            return self._unknown_cpus
        if "cpus-per-gpu" not in self.job.options:
            return times(tasks, self.job.cpus_per_task or 1)
        by_gpus = times(gpus, self.job.get("cpus-per-gpu"))
        if isinstance(by_gpus, int) and isinstance(tasks, int):
            return max(by_gpus, tasks)
        return Unknown("the job's CPUs are not known")

    def _rounded_cpus(self, tasks: Maybe[int], gpus: Maybe[int]) -> Maybe[int]:
        """Slurm hands out whole cores, and may give each task cores of its own."""
        job = self.job
        cpus = self._cpus_for(tasks, gpus)
        if not isinstance(cpus, int) or not isinstance(tasks, int):
            return self._unknown_cpus or Unknown("the job's CPUs are not known")
        if not job.lacks("hint", "threads-per-core", "ntasks-per-core"):  # it may use one thread of each core
            return cpus * _THREADS_PER_CORE
        if "cpus-per-gpu" in job.options:
            return max(_in_whole_cores(known(gpus) or 0, job.get("cpus-per-gpu")), tasks * _THREADS_PER_CORE)
        return _in_whole_cores(tasks, cpus // tasks)

    def _on_nodes(self, per_node: Maybe[int], in_all: Maybe[int]) -> Maybe[int]:
        return first_set(lowest(in_all, times(per_node, self.nodes)), in_all)


def _in_whole_cores(parts: int, cpus_each: int) -> int:
    return parts * divide_up(cpus_each, _THREADS_PER_CORE) * _THREADS_PER_CORE


def _whole_parts(amount: Maybe[int], size: int) -> Maybe[int]:
    if isinstance(amount, int):
        return amount // size
    return amount
