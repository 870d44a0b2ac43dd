"""What a job gets without asking for it, and the most that it can cost."""

from __future__ import annotations

from gpulint.base.tuples import NamedTuple
from gpulint.base.values import UNLIMITED, Duration, Unknown, known
from gpulint.sites.partitions import Partition
from gpulint.slurm.job import Job


class Default(NamedTuple):
    option: str
    value: object
    owner: str  # whose default it is


def defaults(job: Job) -> list[Default]:
    partitions = _partitions(job)
    found = []
    if partitions and job.partition_names is None:
        found.append(Default("partition", partitions[0], "the site"))
    if job.qos is None:
        found.append(Default("qos", job.site_qos, "the site"))
    for partition in partitions:
        found += _defaults_of_partition(job, partition)
    if job.nodes is None and job.node_count == 1:
        found.append(Default("nodes", 1, "Slurm"))
    return [default for default in dict.fromkeys(found) if default.value]


def gpu_models(job: Job) -> list[str] | Unknown:
    offers = known(job.offers)
    if offers and all(offer.has_gpus is False for offer in offers):
        return []
    gpus = job.reachable_gpus
    if isinstance(gpus, Unknown):
        return gpus
    return [gpu.name for gpu in gpus or ()]


def gpu_hours(job: Job) -> float | Unknown:
    gpus = job.gpu_ceiling
    if not isinstance(gpus, int) or gpus == 0:
        return gpus or 0
    limit, array = _time_limit(job), job.array
    if limit is None or isinstance(array, Unknown) or job.is_exclusive is not False:
        return Unknown("not bounded")
    tasks = array.tasks if array else 1
    return round(gpus * tasks * int(limit) / 60, 2)


def _partitions(job: Job) -> list[Partition]:
    """Those of its partitions that can run it, or all if none can."""
    return [offer.partition for offer in known(job.offers) or ()] or known(job.partitions) or []


def _defaults_of_partition(job: Job, partition: Partition) -> list[Default]:
    found = []
    has_gpus = job.wants_gpus is True
    if job.time is None:
        found.append(Default("time", *_default_time(job, partition)))
    if has_gpus and job.cpus_per_task is None and job.get("cpus-per-gpu") is None:
        found.append(Default("cpus-per-gpu", partition.default_cpus_per_gpu, partition.name))
    if job.least_memory_per_node is not None:
        return found
    if has_gpus and partition.default_memory_per_gpu:
        return [*found, Default("mem-per-gpu", partition.default_memory_per_gpu, partition.name)]
    return [*found, Default("mem-per-cpu", partition.default_memory_per_cpu, partition.name)]


class _DefaultTime(NamedTuple):
    limit: Duration | None
    owner: str


def _default_time(job: Job, partition: Partition) -> _DefaultTime:
    if partition.default_time:
        return _DefaultTime(partition.default_time, partition.name)
    if job.site_qos and job.site_qos.max_time:
        return _DefaultTime(known(job.site_qos.max_time), job.site_qos.name)
    return _DefaultTime(known(partition.max_time), partition.name)


def _time_limit(job: Job) -> Duration | None:
    """None if there is none, or it is not known."""
    limit = job.time
    if limit is None:
        limits = [_default_time(job, partition).limit for partition in _partitions(job)]
        if limits and all(limits):
            limit = max(filter(None, limits))
    if limit == UNLIMITED:
        return None
    return known(limit)
