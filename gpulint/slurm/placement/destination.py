"""The entries of the site file that a job's names, or the site's defaults, lead to, and what a partition offers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from gpulint.base.values import Duration, Maybe, Memory, Unknown, first_unknown, known
from gpulint.facts.things import Thing, fact
from gpulint.slurm.needs import Needs
from gpulint.slurm.request import times

if TYPE_CHECKING:
    from gpulint.sites.entries import Account, Qos
    from gpulint.sites.model import Site
    from gpulint.sites.partitions import Partition
    from gpulint.slurm.placement.candidates import Candidate


class Offer(Thing):
    """What one partition has for a job. An amount is not set if an earlier need already rules out every node."""

    partition: Annotated[Partition, "The partition."]
    can_run: Annotated[bool, "Nothing known stops the job from running there."] = True
    max_time: Annotated[Maybe[Duration], "The partition's time limit, if it binds the job."] = None
    has_gpus: Annotated[Maybe[bool], "The partition has GPUs."] = None
    gpu_types: Annotated[Maybe[list[str]], "The GRES types of its GPUs."] = None
    lacking_gpu_types: Annotated[list[str] | None, "The GRES types that the job names and its nodes lack."] = None
    matching_nodes: Annotated[Maybe[int], "Nodes left by the GPU type, --constraint, --nodelist and --exclude."] = None
    gpus_per_node: Annotated[Maybe[int], "The most GPUs on one of those."] = None
    cpus_per_node: Annotated[Maybe[int], "The most CPUs on one of those with enough GPUs."] = None
    memory_per_node: Annotated[Maybe[Memory], "The most memory on one of those with enough CPUs."] = None
    memory_needed: Annotated[Maybe[Memory], "The job's memory on one node, by its options or the defaults."] = None
    memory_per_gpu: Annotated[Maybe[Memory], "The largest share of a node's memory that goes with one GPU."] = None
    fits_hardware: Annotated[bool, "Some node has the sockets, cores, threads and disk that the job asks for."] = True
    lacking_gres: Annotated[str | None, "A kind of GRES, other than GPUs, of which no node has enough."] = None
    nodes: Annotated[Maybe[int], "How many nodes fit the job."] = None
    gpus: Annotated[Maybe[int], "Their GPUs in all."] = None
    cpus: Annotated[Maybe[int], "Their CPUs in all."] = None
    candidates: list[Candidate]


class Destination(Needs):
    """A job's partitions, account and QOS on its site, and the totals that their limits are compared with."""

    @fact
    def partitions(self) -> Maybe[list[Partition]]:
        """The site's partitions that it goes to: those that it names, or else the default or the site's pick."""
        site = self.site
        if site is None:
            return []
        if self.is_placed_by_site:
            return self._partitions_to_pick_from(site)
        names = self.partition_names or site.default_partition
        if isinstance(names, Unknown) or names is None:
            return names
        if isinstance(names, str):
            names = [names]
        for name in names:
            if name not in site.partitions:
                return Unknown(f"the site file has no partition {name}")
        return self._after_moves([site.partitions[name] for name in names], site)

    @fact
    def is_placed_by_site(self) -> bool:
        """It names no partition, and the site picks among those that fit it."""
        return self.site is not None and self.site.picks_partition and self.partition_names is None

    @fact
    def site_account(self) -> Account | None:
        """The site's entry for its account, or for the account that it gets by default."""
        if self.site is None or isinstance(self.account, Unknown):
            return None
        name = self.account or self.site.data.get("default-account")
        if not name:
            return None
        return self.site.account(name.lower())

    @fact
    def site_qos(self) -> Qos | None:
        """The site's entry for its QOS, or for the QOS that it gets by default."""
        if self.site is None or isinstance(self.qos, Unknown):
            return None
        if self.qos:
            return self.site.qos.get(self.qos)
        default = self.site.data.get("default-qos", "")
        if self.site_account:
            default = self.site_account.data.get("default-qos") or default
        return self.site.qos.get(default.lower())

    @property
    def is_free_of_partition_limits(self) -> bool:
        return self.site_qos is not None and self.site_qos.overrides_partition

    @fact
    def gpus_by_type(self) -> dict[str, int]:
        """Its GPUs in all under their GRES type, if it names exactly one."""
        types, gpus = known(self.gpu_types) or [], known(self.gpus)
        if len(types) != 1 or gpus is None:
            return {}
        return {types[0]: gpus}

    @fact
    def memory_in_all(self) -> Maybe[Memory]:
        """Memory over all its nodes, at least."""
        return self._memory_for(self.least_nodes, self.cpus, self.gpus)

    @fact
    def memory_ceiling(self) -> Maybe[Memory]:
        """The most memory that it can get over all its nodes, unless it takes whole nodes."""
        memory = self._memory_for(self.node_ceiling, self.cpu_ceiling, self.gpu_ceiling)
        return memory or Unknown("the job takes the default memory, or all of a node's")

    @fact
    def cpu_ceiling(self) -> Maybe[int]:
        """The most CPUs that it asks for, unless it takes whole nodes."""
        if self.wants_gpus is not False and not self.sets_cpus:
            return Unknown("the site may give CPUs for each GPU")
        if self.get("mincpus") is not None:
            return Unknown("--mincpus may add CPUs")
        return first_unknown(self.tasks, self.cpus_per_task, self.get("cpus-per-gpu"), self.gpus) or self.cpus

    def goes_to(self, site: Site) -> bool:
        """False if --clusters may send it to some other cluster."""
        if "clusters" not in self.options:
            return True
        clusters = known(self.get("clusters"))
        return isinstance(clusters, str) and all(site.is_cluster(name) for name in clusters.split(","))

    def names_by_kind(self) -> dict[str, list[str]]:
        """What a site can be recognised from, under the keys of a site file's `recognise`."""
        return {
            "accounts": _listed(known(self.account)),
            "qos": _listed(known(self.qos)),
            "partitions": known(self.partition_names) or [],
            "gpu-types": known(self.gpu_types) or [],
            "gres": [request.name for request in self.gpu_requests] + self.gres_names,
            "features": self.features,
            "nodes": (known(self.nodelist) or []) + (known(self.exclude) or []),
        }

    def _memory_for(self, nodes: Maybe[int], cpus: Maybe[int], gpus: Maybe[int]) -> Maybe[Memory]:
        if len(self.memory_options) > 1:
            return Unknown("the memory options conflict")
        for option, count in (("mem", nodes), ("mem-per-cpu", cpus), ("mem-per-gpu", gpus)):
            megabytes = times(self.get(option), count)
            if isinstance(megabytes, int):
                return Memory(megabytes)
            if megabytes is not None:
                return megabytes
        return None

    def _after_moves(self, partitions: list[Partition], site: Site) -> list[Partition] | Unknown:
        moved = []
        for partition in partitions:
            target = partition.data.get("cpu-jobs-go-to")
            if target is None or self.wants_gpus is True:
                moved.append(partition)
            elif isinstance(self.wants_gpus, Unknown):
                return self.wants_gpus
            else:
                moved.append(site.partitions[target])
        return list(dict.fromkeys(moved))

    def _partitions_to_pick_from(self, site: Site) -> list[Partition] | Unknown:
        if isinstance(self.wants_gpus, Unknown):
            return self.wants_gpus
        open_to_all = [partition for partition in site.partitions.values() if not partition.data.get("must-be-named")]
        if self.wants_gpus:
            types = known(self.gpu_types) or []
            fitting = [partition for partition in open_to_all if _may_have_gpus(partition, types, site)]
        else:
            fitting = [partition for partition in open_to_all if not partition.needs_gpu]
        fitting = [partition for partition in fitting if not (partition.is_retired or partition.is_closed)]
        return fitting or Unknown(f"the site file lacks the partition that {site} picks for this job")


def _may_have_gpus(partition: Partition, types: list[str], site: Site) -> bool:
    if not partition.nodes:
        return partition.has_gpus is not False
    own_types = {gpu.name for gpu in partition.gpus}
    return bool(own_types) and all(own_types.intersection(site.gpu_types_meant(name)) for name in types)


def _listed(name: str | None) -> list[str]:
    return [name] if name else []
