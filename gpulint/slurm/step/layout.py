"""The nodes and tasks of a step. What its line leaves out, srun takes from the variables of the job."""

from __future__ import annotations

from typing import Annotated

from gpulint.base.lazy import lazy
from gpulint.base.values import Maybe, Unknown, first_unknown, known, parse_integer
from gpulint.facts.things import fact
from gpulint.shell.commands import Command
from gpulint.slurm.batch_environment import TASK_COUNT_OPTIONS, is_from_slurm, variable_of
from gpulint.slurm.job import JobPart
from gpulint.slurm.request import Request, first_set, lowest, shared, times
from gpulint.text.symbolic import as_symbol

_HETEROGENEOUS = Unknown("the job is heterogeneous")


class Layout(Request, JobPart):
    command: Annotated[Command, "The srun command."]

    @property
    def is_job_itself(self) -> bool:
        return self.command is self.job.submission

    @fact
    def may_leave_job(self) -> bool:
        """It may use another allocation: it names some other --jobid, or the script has dropped the job's id."""
        variables = [self.command.variable("SLURM_JOB_ID"), self.command.variable("SLURM_JOBID")]
        own_ids = [variable.text for variable in variables if variable]
        if "jobid" in self.options:
            return self.options["jobid"].written not in own_ids
        return self.job.command_name == "sbatch" and len(own_ids) < len(variables)

    def inherits(self, option: str) -> bool:
        """srun certainly takes this option over from the job: its line has none, and the variable is untouched."""
        if self.is_job_itself or not self.lacks(option) or option not in self.job.options:
            return False
        return is_from_slurm(self.command.variable(variable_of(option)))

    @fact
    def node_count(self) -> Maybe[int]:
        """The number of nodes that it runs on."""
        if self.job.is_heterogeneous:
            return _HETEROGENEOUS
        if self.is_job_itself:
            return self.job.node_count
        tasks = self._set_tasks
        nodes = self._wanted_nodes
        wants_one_node = nodes == 1 and (self.most_nodes or 1) == 1
        if tasks == 1 or wants_one_node:
            return 1
        if self.nodes != self.most_nodes and isinstance(self.nodes, int):
            return Unknown("--nodes is a range")
        if "ntasks" in self.options and isinstance(tasks, Unknown):
            return tasks
        if isinstance(nodes, int) and isinstance(tasks, int):
            return min(nodes, tasks)
        return first_unknown(self.get("ntasks")) or nodes

    @fact
    def least_nodes(self) -> int:
        """The fewest nodes that it accepts. srun lowers the count to that of the tasks."""
        nodes = self._wanted_nodes
        if self.lacks("nodes", "nodelist", "exclude"):
            nodes = self.job.least_nodes
        counts = [self._set_tasks, self._tasks_in_some_release]
        if not isinstance(nodes, int) or first_unknown(*counts):
            return 1
        return min([nodes, *(count for count in counts if isinstance(count, int))])

    @fact
    def node_ceiling(self) -> Maybe[int]:
        """The most nodes that it can get."""
        return first_set(lowest(self.most_nodes, self.get("ntasks"), self.job.node_ceiling), self.job.node_ceiling)

    @lazy
    def _wanted_nodes(self) -> Maybe[int]:
        listed: Maybe[list[str]] = self.get("nodelist")
        if self.nodes is not None:
            return self.nodes
        if isinstance(listed, list):
            return len(set(listed))
        if "exclude" in self.options:
            return Unknown("the step leaves out some nodes")
        return listed or self.job.node_count

    @lazy
    def _set_tasks(self) -> Maybe[int]:
        """The count that srun is given, by its line or by the job, in every release."""
        own: Maybe[int] = self.get("ntasks")
        if own is not None:
            return own
        if self._may_drop_inherited_tasks and not self.releases.all_until("22.05"):
            return None
        return self._inherited_tasks

    @lazy
    def _tasks_in_some_release(self) -> Maybe[int]:
        """The job's count, where old releases keep it and new ones drop it."""
        if self.lacks("ntasks") and self._may_drop_inherited_tasks and not self.releases.all_since("23.02"):
            return self._inherited_tasks
        return None

    @property
    def _may_drop_inherited_tasks(self) -> bool:
        """From 23.02, srun counts the tasks anew when it is given nodes and has a number of tasks for each."""
        return "nodes" in self.options and self._tasks_for_each_node is not None

    @lazy
    def _tasks_for_each_node(self) -> Maybe[int]:
        asker = self.job if self.inherits("ntasks-per-node") else self
        tasks: Maybe[int] = asker.get("ntasks-per-node")
        return tasks

    @lazy
    def _inherited_tasks(self) -> Maybe[int]:
        variable = self.command.variable("SLURM_NTASKS")
        if variable is None:
            return self._tasks_without_variable()
        symbol = as_symbol(variable.text)
        if symbol and symbol.is_absent:
            return None
        return parse_integer(variable.text) or Unknown("SLURM_NTASKS is not known")

    def _tasks_without_variable(self) -> Maybe[int]:
        if self.job.sets_any("ntasks", "ntasks-per-node"):
            return Unknown("the script changes SLURM_NTASKS")
        if self.job.lacks(*TASK_COUNT_OPTIONS):
            return None
        if self.releases.all_until("22.05") or self.lacks("nodes", "nodelist", "ntasks-per-node"):
            return self.job.tasks
        return Unknown("whether the job hands on its number of tasks depends on the Slurm release")

    @fact
    def tasks(self) -> Maybe[int]:
        """The number of tasks that it starts."""
        if self.is_job_itself:
            return self.job.tasks
        if self.lacks("ntasks"):
            if self.job.is_heterogeneous:
                return _HETEROGENEOUS
            if "ntasks-per-gpu" in self.options or (self.gpus_per_task and self.gpus_per_job):
                return Unknown("the step's tasks follow from its GPUs")
        if self._set_tasks is not None:
            return self._set_tasks
        if self._tasks_for_each_node is None:
            return self._default_tasks()
        tasks = times(self._tasks_for_each_node, self.node_count)
        if self._tasks_in_some_release not in (None, tasks):
            return Unknown("the number of tasks depends on the Slurm release")
        return tasks

    def _default_tasks(self) -> Maybe[int]:
        """One for each node. Given --cpus-per-task, srun starts as many as fit."""
        if self.cpus_per_task is not None and self.cpus_per_task != self.job.cpus_per_task:
            return Unknown("srun starts as many tasks as fit in the job's CPUs")
        return self.node_count

    @fact
    def least_tasks(self) -> int:
        """The fewest tasks that it starts, in any release."""
        if isinstance(self.tasks, int):
            return self.tasks
        if self._set_tasks is None and isinstance(self._tasks_for_each_node, int):
            counted_anew = self._tasks_for_each_node * self.least_nodes
            if isinstance(self._tasks_in_some_release, Unknown):
                return 1
            return min(counted_anew, self._tasks_in_some_release or counted_anew)
        return known(self._set_tasks) or self.least_nodes

    @fact
    def tasks_per_node(self) -> Maybe[int]:
        """Tasks on its fullest node, at least."""
        has_no_total = self.lacks("ntasks") and self.job.lacks("ntasks")
        if not (has_no_total and isinstance(self.node_count, Unknown)):
            return shared(self.tasks, self.node_count)
        if self.lacks("nodes", "nodelist") and not self.job.is_heterogeneous:
            return first_set(self.get("ntasks-per-node"), self.job.get("ntasks-per-node"), self.node_count)
        return first_set(self.get("ntasks-per-node"), self.node_count)
