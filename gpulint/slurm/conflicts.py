"""Options that cannot go together, and counts that cannot all be true."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from gpulint.base.tuples import NamedTuple
from gpulint.base.values import known
from gpulint.data.tables import table
from gpulint.facts.problems import Problem
from gpulint.slurm.job import Job
from gpulint.slurm.options.value_types import NodeRange
from gpulint.slurm.request import Request


class Conflict(NamedTuple):
    kind: str
    option: str
    other: str
    detail: str = ""


def find_conflicts(request: Request) -> list[Problem]:
    """The first conflict, as Slurm would meet it."""
    conflicts = _exclusive_options(request)
    if isinstance(request, Job):
        if request.get("nodes") == NodeRange(0, 0) and not request.sets_any("gpus", "nodelist"):
            place = request.options["nodes"].place()
            return [Problem(kind="invalid-value", span=place, option="--nodes", value="0", detail="a count from 1")]
        conflicts = chain(conflicts, _job_conflicts(request))
    return first_problem(request, conflicts)


def first_problem(request: Request, conflicts: Iterator[Conflict]) -> list[Problem]:
    conflict = next(conflicts, None)
    if conflict is None:
        return []
    setting = request.options[conflict.option]
    problem = Problem(
        kind=conflict.kind, span=setting.flag, option=str(setting), value=f"--{conflict.other}", detail=conflict.detail
    )
    if other := request.options.get(conflict.other):
        problem.value = str(other)
        problem.other = other.flag
    return [problem]


def _exclusive(option: str, other: str) -> Conflict:
    return Conflict("exclusive-options", option, other)


def impossible(option: str, other: str, detail: str) -> Conflict:
    return Conflict("impossible-counts", option, other, detail)


def needs(option: str, other: str) -> Conflict:
    return Conflict("needs-option", option, other)


def _exclusive_options(request: Request) -> Iterator[Conflict]:
    written = [name for name, setting in request.options.items() if setting.origin != "environment"]
    for group in table("slurm-options")["exclusive"]:
        present = [name for name in written if name in group["options"]]
        if len(present) < 2:
            continue
        if group.get("only-bare") and any(request.options[name].text for name in present):
            continue
        if request.command_name == "srun" and present[-1] == "mem":  # there, --mem undoes the others
            continue
        since = group.get("since", "")
        if not isinstance(request, Job):
            since = group.get("in-steps-since", since)
        if request.releases.all_since(since):
            yield _exclusive(present[1], present[0])
    if request.releases.all_since("26.05") and "gpus-per-node" in request.options and "gpu" in request.gres_names:
        yield _exclusive("gpus-per-node", "gres")


def _job_conflicts(job: Job) -> Iterator[Conflict]:
    yield from _times(job)
    yield from _node_lists(job)
    yield from _room_for_tasks(job)
    if job.is_heterogeneous and "array" in job.options and not job.previous:
        yield _exclusive("array", "hetjob")
    if job.releases.all_since("26.05"):
        yield from _segments_and_threads(job)
    yield from _other_companions(job)


def _times(job: Job) -> Iterator[Conflict]:
    limit = known(job.time)
    least = known(job.time_min)
    if limit and least and least > limit:
        yield impossible("time-min", "time", "the least time is above the limit")


def _node_lists(job: Job) -> Iterator[Conflict]:
    both = set(known(job.nodelist) or ()) & set(known(job.exclude) or ())
    # Where the site's nodes are known, placement finds that none is left.
    if both and not any(offer.matching_nodes == 0 for offer in known(job.offers) or ()):
        yield impossible("exclude", "nodelist", f"{min(both)} is both required and excluded")
    most = known(job.most_nodes)
    if most and job.listed_nodes > most and job.releases.all_until("22.05"):
        yield impossible("nodelist", "nodes", f"the list names {job.listed_nodes} nodes")


def _room_for_tasks(job: Job) -> Iterator[Conflict]:
    tasks = known(job.get("ntasks"))
    per_node = known(job.get("ntasks-per-node"))
    nodes = known(job.most_nodes)
    if tasks and per_node and nodes and tasks > per_node * nodes:
        yield impossible("ntasks", "ntasks-per-node", f"--nodes={nodes} leaves room for {per_node * nodes}")


def _segments_and_threads(job: Job) -> Iterator[Conflict]:
    segment = known(job.get("segment"))
    nodes = known(job.nodes)
    if segment and nodes and nodes == job.most_nodes and nodes > segment and nodes % segment:
        yield impossible("segment", "nodes", f"{nodes} is not a multiple of {segment}")
    tasks = known(job.get("ntasks-per-core"))
    threads = known(job.get("threads-per-core"))
    if tasks and threads and tasks > threads:
        yield impossible("ntasks-per-core", "threads-per-core", "a core has fewer threads than tasks")


def _other_companions(job: Job) -> Iterator[Conflict]:
    if "batch" in job.options and job.lacks("constraint"):
        yield needs("batch", "constraint")
    if job.get("distribution") == "arbitrary" and job.command_name == "sbatch" and job.lacks("nodelist", "nodefile"):
        yield needs("distribution", "nodelist")
