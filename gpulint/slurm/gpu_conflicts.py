"""Requests for GPUs that contradict each other, or the job's nodes and tasks."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from gpulint.base.tuples import NamedTuple
from gpulint.base.values import first_unknown, known
from gpulint.facts.problems import Problem
from gpulint.slurm.conflicts import Conflict, first_problem, impossible, needs
from gpulint.slurm.job import Job
from gpulint.slurm.request import GPU_OPTIONS


class _GpuCount(NamedTuple):
    option: str  # that gives it
    gpus: int


class _GpuCounts(NamedTuple):
    """The counts that are known, from the whole job down to one task."""

    job: _GpuCount | None
    node: _GpuCount | None
    socket: _GpuCount | None
    task: _GpuCount | None


def find_gpu_conflicts(job: Job) -> list[Problem]:
    """The first conflict, as Slurm would meet it."""
    return first_problem(job, _conflicts(job)) or _overridden_gpus(job)


def _conflicts(job: Job) -> Iterator[Conflict]:
    counts = _gpu_counts(job)
    yield from _typed_and_untyped_gpus(job)
    if len(known(job.gpu_types) or ()) <= 1:
        yield from _gpu_multiples(counts)
        yield from _gpu_ratio(job, counts.job, counts.task, "ntasks")
        yield from _gpu_ratio(job, counts.node, counts.task, "ntasks-per-node")
        yield from _gpu_ratio(job, counts.node, counts.socket, "sockets-per-node")
        yield from _nodes_for_gpus(job, counts)
    yield from _tasks_for_node_gpus(job, counts)
    yield from _tasks_per_gpu(job, counts)
    yield from _gpus_without_layout(job, counts)
    yield from _shares_without_gpus(job)


def _overridden_gpus(job: Job) -> list[Problem]:
    """--gres beats --gpus-per-node wherever either stands, so the second cannot even override the first."""
    if "gpus-per-node" not in job.options or "gpu" not in job.gres_names:
        return []
    winner = job.options["gres"]
    loser = job.options["gpus-per-node"]
    if winner.origin not in ("header", loser.origin) or not known(loser.parsed):
        return []
    won = [item for item in winner.parsed if item.name == "gpu"]
    if [item.model for item in won] != [item.model for item in loser.parsed]:  # different types add up
        return []
    if won == loser.parsed or first_unknown(winner.value, loser.value):
        return []
    problem = Problem(kind="duplicate", span=loser.word.place, other=winner.word.place, is_refused=False)
    problem.option = winner.origin
    problem.value = str(loser)
    problem.detail = str(winner)
    return [problem]


def _gpu_counts(job: Job) -> _GpuCounts:
    node_option = "gres" if "gpu" in job.gres_names else "gpus-per-node"
    task_option = "gpus-per-task" if "gpus-per-task" in job.options else "tres-per-task"
    return _GpuCounts(
        job=_gpu_count("gpus", known(job.gpus_per_job)),
        node=_gpu_count(node_option, known(job.gpus_per_node)),
        socket=_gpu_count("gpus-per-socket", known(job.gpus_per_socket)),
        task=_gpu_count(task_option, known(job.gpus_per_task)),
    )


def _gpu_count(option: str, gpus: int | None) -> _GpuCount | None:
    if not gpus:
        return None
    return _GpuCount(option, gpus)


def _typed_and_untyped_gpus(job: Job) -> Iterator[Conflict]:
    untyped = [item for item in job.gpu_requests if item.model is None]
    if 0 < len(untyped) < len(job.gpu_requests):
        names = [name for name in GPU_OPTIONS if name in job.options]
        yield impossible(names[-1], names[0], "one request names a GPU type and another does not")


def _gpu_multiples(counts: _GpuCounts) -> Iterator[Conflict]:
    for whole, part in combinations(filter(None, counts), 2):
        may_leave_remainder = whole is counts.job and part is counts.socket and whole.gpus >= part.gpus
        if whole.gpus % part.gpus and not may_leave_remainder:
            yield impossible(part.option, whole.option, f"{whole.gpus} is not a multiple of {part.gpus}")


def _gpu_ratio(job: Job, whole: _GpuCount | None, part: _GpuCount | None, option: str) -> Iterator[Conflict]:
    """Two counts of GPUs settle what `option` counts."""
    if whole is None or part is None:
        return
    ratio = whole.gpus // part.gpus
    if ratio and known(job.get(option)) not in (None, ratio):
        yield impossible(option, part.option, f"--{whole.option} makes it {ratio}")


def _nodes_for_gpus(job: Job, counts: _GpuCounts) -> Iterator[Conflict]:
    if counts.job is None or not isinstance(job.most_nodes, int):
        return
    least = known(job.nodes) or 1
    least = min(least, known(job.get("ntasks")) or least)
    if counts.job.gpus < least:
        yield impossible("gpus", "nodes", "every node needs a GPU")
    if counts.node:
        needed = counts.job.gpus // counts.node.gpus
        if needed and not least <= needed <= job.most_nodes:
            yield impossible("gpus", "nodes", f"with --{counts.node.option} that makes {needed} nodes")


def _tasks_for_node_gpus(job: Job, counts: _GpuCounts) -> Iterator[Conflict]:
    if counts.task is None or counts.node is None or counts.job or not job.lacks("ntasks-per-node"):
        return
    tasks = known(job.get("ntasks") or job.nodes)
    needed = counts.node.gpus // counts.task.gpus
    if tasks and tasks < needed:
        yield impossible(counts.task.option, counts.node.option, f"that needs --ntasks of {needed} or more")


def _tasks_per_gpu(job: Job, counts: _GpuCounts) -> Iterator[Conflict]:
    tasks = known(job.get("ntasks"))
    per_gpu = known(job.get("ntasks-per-gpu"))
    if not (tasks and per_gpu):
        return
    if tasks % per_gpu and not job.gpu_requests:
        yield impossible("ntasks", "ntasks-per-gpu", f"{tasks} is not a multiple of {per_gpu}")
    if counts.node and not counts.job and job.most_nodes == 1:
        room = per_gpu * counts.node.gpus
        if tasks > room:
            yield impossible("ntasks", "ntasks-per-gpu", f"the job's GPUs take {room} tasks")


def _gpus_without_layout(job: Job, counts: _GpuCounts) -> Iterator[Conflict]:
    if counts.socket and job.lacks("sockets-per-node", "extra-node-info"):
        yield needs("gpus-per-socket", "sockets-per-node")
    if counts.task and not _can_count_tasks(job):
        yield needs(counts.task.option, "ntasks")


def _can_count_tasks(job: Job) -> bool:
    if not job.lacks("ntasks", "gpus"):
        return True
    has_nodes = not job.lacks("nodes", "nodelist")
    if not job.lacks("ntasks-per-node"):
        return has_nodes or not job.releases.all_since("26.05")
    # Given a layout within the node, sbatch works the tasks out.
    has_bare_cpus = "cpus-per-task" in job.options and job.lacks("hint", "threads-per-core", "extra-node-info")
    return has_nodes and not has_bare_cpus


def _shares_without_gpus(job: Job) -> Iterator[Conflict]:
    has_no_size = job.lacks("ntasks", "gpus", "nodes", "nodelist", "gres")
    if "ntasks-per-gpu" in job.options and not job.gpu_requests and has_no_size:
        yield needs("ntasks-per-gpu", "gpus")
    if job.wants_gpus is not False:
        return
    is_new = job.releases.all_since("26.05")
    if "mem-per-gpu" in job.options and job.get("mem-per-gpu") != 0 and (is_new or not job.gres_names):
        yield needs("mem-per-gpu", "gres")
    if "cpus-per-gpu" in job.options and is_new:
        yield needs("cpus-per-gpu", "gres")
