"""How many workers a program starts, and on how many nodes it expects to be started."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from gpulint.base.values import Maybe, Unknown, known
from gpulint.facts.things import Thing, fact
from gpulint.slurm.job import Job
from gpulint.text.assumptions import assumed
from gpulint.text.source import Span
from gpulint.text.symbolic import Text
from gpulint.workload.runs import Run
from gpulint.workload.shares import may_have_whole_nodes

if TYPE_CHECKING:
    from gpulint.python.modules import Statement
    from gpulint.workload.launching.refusals import Refusal
    from gpulint.workload.launching.rendezvous import Rendezvous


class Launch(Thing):
    """A launcher such as torchrun, or Python that expects one process for each GPU."""

    name: Annotated[str, "`torchrun`, `accelerate`, `Trainer` and so on."]
    run: Annotated[Run, "The program."]
    is_per_task: Annotated[bool, "It starts no workers itself, but expects srun to start one task for each."] = False
    spreads: Annotated[bool, "It reaches other nodes by itself, or is started on them by mpirun."] = False
    processes: Annotated[Maybe[int], "Workers on each node, one GPU each."] = None
    takes_all_gpus: Annotated[bool, "It starts a worker for every GPU that it sees."] = False
    nodes: Annotated[Maybe[int], "The nodes that it waits for."] = None
    rank: Annotated[Maybe[int], "The node number that it is given, if it needs one."] = None
    process_option: Annotated[str, "The option that sets `processes`."] = ""
    counts_all_nodes: Annotated[bool, "That option counts the workers of all nodes."] = False
    node_option: Annotated[str, "The option that sets `nodes`."] = ""
    rank_option: Annotated[str, "The option that sets `rank`."] = ""
    host_option: Annotated[str, "The option without which it cannot use other nodes, even under srun."] = ""
    tasks_seen: Annotated[Maybe[int], "The tasks on each node that it checks its number of devices against."] = None
    tasks_in_all: Annotated[Maybe[int], "The tasks that Slurm tells it of, if it takes its workers from Slurm."] = None
    told_tasks_per_node: Annotated[Maybe[int], "The tasks on each node that Slurm tells it of, with srun or not."] = (
        None
    )
    dropped_processes: Annotated[int | None, "A number of workers that it is given, and pays no heed to."] = None
    rendezvous: Annotated[Rendezvous | None, "How its copies on several nodes find each other."] = None
    refusals: Annotated[list[Refusal] | None, "The options at which it stops with an error."] = None
    listed_gpus: list[int] | None = None
    texts: dict[str, Text]  # where each fact was written
    call: Statement | None = None  # the Python that makes it

    @property
    def subject(self) -> Thing:
        return self.run.job

    def place(self, name: str | None = None) -> Span:
        if self.call and name in ("processes", "nodes"):
            return assumed(self.call.span(), *self._defaults_behind(self.call, name))
        if name in self.texts:
            return self.texts[name].place
        return self.run.span

    def _defaults_behind(self, call: Statement, name: str) -> list[str]:
        keyword = {"processes": self.process_option, "nodes": self.node_option}[name]
        if self.run.program is None:
            return []
        return self.run.program.defaults_behind(call, keyword)

    @fact
    def job(self) -> Job:
        """The job."""
        return self.run.job

    @fact
    def gpus(self) -> Maybe[int]:
        """GPUs that its workers on one node have between them."""
        run = self.run
        if may_have_whole_nodes(self.job) or (run.step and run.step.may_leave_job):
            return run.gpus
        gpus = run.gpus
        if self.is_per_task and run.step:
            gpus = run.step.gpus_on_node
        total = known(self.job.gpus_per_job)
        nodes = known(self.job.node_count)
        if isinstance(gpus, Unknown) and total and nodes and self.started_nodes == nodes:
            return total // nodes  # however Slurm spreads --gpus, some node gets no more than the mean
        return gpus

    @fact
    def is_one_gpu_each(self) -> bool:
        """Nothing in its Python suggests that workers share a GPU, or take several each."""
        program = self.run.program
        if program is None:
            return True
        if program.computes(r"rank \* [2-8]$", "rank"):
            return False
        if program.says(r"\bdevice_map\b") and program.says(r"\b(auto|balanced)\b"):
            return False
        may_share = program.says(r"\bgloo\b") or program.computes(r"% .*device_count", "device_count")
        return not may_share or program.says("nccl")

    @fact
    def copies_per_node(self) -> Maybe[int]:
        """How many times srun starts it on a node; 1 without srun."""
        if self.run.step:
            return self.run.step.tasks_per_node
        return 1

    @fact
    def started_nodes(self) -> Maybe[int]:
        """On how many nodes srun starts it; 1 without srun."""
        if self.run.step:
            return self.run.step.node_count
        return 1
