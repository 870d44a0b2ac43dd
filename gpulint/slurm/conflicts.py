"""Options that cannot go together, and counts that cannot all be true."""

from __future__ import annotations

from collections.abc import Iterator

from gpulint.problems import Problem
from gpulint.slurm.getopt import Setting
from gpulint.slurm.job import Job
from gpulint.slurm.request import Request
from gpulint.tables import table
from gpulint.values import Unknown, known

_Conflict = tuple[str, str, str, str]  # kind, one option, the other, detail


def find_conflicts(request: Request) -> list[Problem]:
    """The first conflict, as Slurm would meet it. The values concerned are unknown from then on."""
    conflict = next(_exclusive(request), None)
    if conflict is None and isinstance(request, Job):
        conflict = next(_counts(request), None) or next(_gpu_counts(request), None)
    if conflict is None:
        return []
    kind, name, other_name, detail = conflict
    setting, other = request.options[name], request.options.get(other_name)
    return [
        Problem(
            kind=kind,
            span=setting.flag,
            option=str(setting),
            value=str(other) if other else f"--{other_name}",
            detail=detail,
            other=other.flag if other else None,
        )
    ]


def _exclusive(request: Request) -> Iterator[_Conflict]:
    options = request.options
    for group in table("slurm-options")["exclusive"]:
        present = [name for name in options if name in group["options"] and options[name].origin != "environment"]
        is_checked = request.wants_gpus is True or not group.get("needs-gpus") or request.releases.all_since("23.11")
        is_step_memory = request.command_name == "srun" and present[-1:] == ["mem"]  # there, --mem undoes the others
        if len(present) > 1 and request.releases.all_since(group.get("since", "")) and is_checked and not is_step_memory:
            yield "exclusive-options", present[1], present[0], ""
    if request.releases.all_since("26.05") and "gpus-per-node" in options and "gpu" in request.gres_names:
        yield "exclusive-options", "gpus-per-node", "gres", ""


def _counts(job: Job) -> Iterator[_Conflict]:
    options, releases = job.options, job.releases
    tasks, per_node, most = known(job.get("ntasks")), known(job.get("ntasks-per-node")), known(job.most_nodes)
    time, least_time = known(job.time), known(job.get("time-min"))
    if time and least_time and least_time > time:
        yield "impossible-counts", "time-min", "time", "the least time is above the limit"
    if both := set(known(job.nodelist) or ()) & set(known(job.exclude) or ()):
        yield "impossible-counts", "exclude", "nodelist", f"{min(both)} is both required and excluded"
    if most and job.listed_nodes > most and releases.all_until("22.05"):
        yield "impossible-counts", "nodelist", "nodes", f"the list names {job.listed_nodes} nodes"
    if tasks and per_node and most and tasks > per_node * most:
        yield "impossible-counts", "ntasks", "ntasks-per-node", f"{most} nodes hold {per_node * most} tasks"
    if job.is_heterogeneous and "array" in options and not job.component:
        yield "exclusive-options", "array", "hetjob", ""
    segment, nodes = known(job.get("segment")), known(job.nodes)
    if segment and nodes and nodes == most and nodes > segment and nodes % segment and releases.all_since("26.05"):
        yield "impossible-counts", "segment", "nodes", f"{nodes} is not a multiple of {segment}"
    cores, threads = known(job.get("ntasks-per-core")), known(job.get("threads-per-core"))
    if cores and threads and cores > threads and releases.all_since("26.05"):
        yield "impossible-counts", "ntasks-per-core", "threads-per-core", "a core has fewer threads than tasks"


def _gpu_counts(job: Job) -> Iterator[_Conflict]:
    options, is_new = job.options, job.releases.all_since("26.05")
    node_option = "gpus-per-node" if "gpus-per-node" in options else "gres"
    task_option = "gpus-per-task" if "gpus-per-task" in options else "tres-per-task"
    levels = [
        (name, amount)
        for name, amount in (
            ("gpus", job.gpus_per_job),
            (node_option, job.gpus_per_node),
            ("gpus-per-socket", job.gpus_per_socket),
            (task_option, job.gpus_per_task),
        )
        if isinstance(amount, int) and amount
    ]
    amounts = dict(levels)
    if len({item.model is None for item in job.gpu_requests}) > 1 and len(levels) > 1:
        yield "impossible-counts", levels[1][0], levels[0][0], "one names a GPU type and the other does not"
    if len(known(job.gpu_types) or ()) > 1:
        return
    for number, (outer, whole) in enumerate(levels):
        for inner, part in levels[number + 1 :]:
            if whole % part and (whole < part or (outer, inner) != ("gpus", "gpus-per-socket")):
                yield "impossible-counts", inner, outer, f"{whole} is not a multiple of {part}"
    if "gpus-per-socket" in amounts and job.get("sockets-per-node") is None and "extra-node-info" not in options:
        yield "needs-option", "gpus-per-socket", "sockets-per-node", ""
    ratios = (
        ("gpus", task_option, "ntasks"),
        (node_option, task_option, "ntasks-per-node"),
        (node_option, "gpus-per-socket", "sockets-per-node"),
    )
    for outer, inner, counted in ratios:
        stated = known(job.get(counted))
        if stated and outer in amounts and inner in amounts and amounts[outer] // amounts[inner] != stated:
            yield "impossible-counts", counted, inner, f"--{outer} makes it {amounts[outer] // amounts[inner]}"
    if "gpus" in amounts and "nodes" in options and isinstance(job.most_nodes, int):
        least = min(known(job.nodes) or 1, known(job.get("ntasks")) or 2**31)
        needed = amounts["gpus"] // amounts[node_option] if node_option in amounts else None
        if amounts["gpus"] < least:
            yield "impossible-counts", "gpus", "nodes", "every node needs a GPU"
        elif needed and not least <= needed <= job.most_nodes:
            yield "impossible-counts", "gpus", "nodes", f"with --{node_option} that makes {needed} nodes"
    counts_tasks = [job.get(name) for name in ("ntasks", "gpus", "nodes", "nodelist")]
    if task_option in amounts and not any(counts_tasks) and (is_new or job.get("ntasks-per-node") is None):
        yield "needs-option", task_option, "ntasks", ""
    per_gpu, tasks = known(job.get("ntasks-per-gpu")), known(job.get("ntasks"))
    if per_gpu and tasks and tasks % per_gpu and not job.gpu_requests:
        yield "impossible-counts", "ntasks", "ntasks-per-gpu", f"{tasks} is not a multiple of {per_gpu}"
    if per_gpu and not job.gpu_requests and not any(counts_tasks) and not isinstance(job.get("gres"), Unknown):
        yield "needs-option", "ntasks-per-gpu", "gpus", ""
    for name in ("mem-per-gpu", "cpus-per-gpu") if is_new else ():
        if isinstance(options.get(name), Setting) and job.wants_gpus is False:
            yield "needs-option", name, "gres", ""
