"""What a partition has for a job. Each need narrows its nodes in turn, so the first that leaves none is the cause."""

from __future__ import annotations

from collections.abc import Callable

from gpulint.base.values import Maybe, Memory, Unknown, first_unknown, known
from gpulint.sites import matches
from gpulint.sites.model import Site
from gpulint.sites.partitions import Nodes, Partition
from gpulint.slurm.placement.candidates import Candidate, Matcher, exceeds
from gpulint.slurm.placement.destination import Destination, Offer
from gpulint.slurm.request import times

_Amount = Callable[[Nodes], int | Unknown]


def deciding_offers(job: Destination, site: Site, partitions: list[Partition]) -> list[Offer]:
    matcher = Matcher(job, site)
    offers = [_offer(job, matcher, partition) for partition in partitions]
    able = [offer for offer in offers if offer.can_run]
    if job.is_placed_by_site:
        return able or [max(offers, key=_nearness)]
    if not able:
        return [offer for offer in offers if not _is_wrong_kind(job, offer)] or offers
    if site.enforces_all_partitions:
        failed = [offer for offer in offers if not offer.can_run and not offer.partition.is_closed]
        return able + [_offer_at_submission(job, matcher, offer) for offer in failed]
    return able


def _nearness(offer: Offer) -> list[int]:
    """Greater for an offer that met more of the needs, or that falls less short of the same one."""
    latest_first = (offer.nodes, offer.memory_per_node, offer.cpus_per_node, offer.gpus_per_node)
    return [known(amount) or 0 for amount in latest_first]


def _is_wrong_kind(job: Destination, offer: Offer) -> bool:
    """Whether asking for less would not help. In a list, the other partitions then show what to change."""
    if offer.partition.is_retired or offer.partition.is_closed or offer.lacking_gpu_types:
        return True
    return job.wants_gpus is True and offer.has_gpus is False


def _offer(job: Destination, matcher: Matcher, partition: Partition) -> Offer:
    offer = Offer(partition=partition, candidates=[])
    if partition.is_retired or partition.is_closed:
        offer.can_run = False
        return offer
    offer.has_gpus = partition.has_gpus
    if job.wants_gpus is True and offer.has_gpus is False:
        offer.can_run = False
    elif partition.nodes:
        offer.can_run = _Narrowing(job, matcher, offer).leaves_enough()
    else:
        offer.gpus_per_node = offer.nodes = Unknown(f"the site file does not list the nodes of {partition}")
    if not job.is_free_of_partition_limits:
        offer.max_time = partition.max_time
        if _breaks_a_limit(job, partition):
            offer.can_run = False
    if _is_denied(job, partition):
        offer.can_run = False
    return offer


def _breaks_a_limit(job: Destination, partition: Partition) -> bool:
    array = known(job.get("array"))
    amounts_and_caps = [
        (job.time, partition.max_time),
        (job.least_nodes, partition.max_nodes),
        (job.cpus, partition.max_cpus),
        (job.least_cpus_per_node, partition.max_cpus_per_node),
        (job.memory_in_all, partition.max_memory),
        (job.least_memory_per_node, partition.max_memory_per_node),
        (job.gpus, partition.max_gpus),
        (job.least_gpus_per_node, partition.max_gpus_per_node),
        (times(job.gpus, job.time), partition.max_gpu_time),
        (array.tasks if array else 1, partition.max_queued_jobs),
        *((gpus, partition.max_gpus_by_type.get(name)) for name, gpus in job.gpus_by_type.items()),
    ]
    minimums_and_amounts = [
        (partition.min_nodes, job.most_nodes),
        (partition.min_gpus, job.gpu_ceiling),
        (partition.min_cpus, job.cpu_ceiling),
        (partition.min_memory, job.memory_ceiling),
    ]
    return any(exceeds(*pair) for pair in amounts_and_caps + minimums_and_amounts)


def _is_denied(job: Destination, partition: Partition) -> bool:
    if _is_shut_out(job.account, partition.accounts, partition.denied_accounts):
        return True
    return _is_shut_out(job.qos, partition.qos, partition.denied_qos)


def _is_shut_out(name: Maybe[str], allowed: list[str] | None, denied: list[str]) -> bool:
    if not isinstance(name, str):
        return False
    if matches(name, denied):
        return True
    return bool(allowed) and not matches(name, allowed or ())


def _offer_at_submission(job: Destination, matcher: Matcher, failed: Offer) -> Offer:
    """What EnforcePartLimits=ALL looks at: each partition's time, size and node names, but not its kind of node."""
    offer = Offer(partition=failed.partition, can_run=False, max_time=failed.max_time, candidates=[])
    everything = [Candidate(nodes, nodes.count, is_certain=True) for nodes in failed.partition.nodes]
    if not everything:
        return offer
    if matcher.lacks_a_listed_node(everything):
        offer.matching_nodes = 0
    elif job.nodes or (job.gpus_per_job and not job.get("ntasks-per-node")):
        offer.nodes = sum(candidate.size for candidate in everything)
        offer.cpus = _total(everything, _all_cpus)
    return offer


class _Narrowing:
    """Fills in an offer, one need at a time."""

    def __init__(self, job: Destination, matcher: Matcher, offer: Offer) -> None:
        self.job = job
        self.matcher = matcher
        self.offer = offer
        self.partition = offer.partition
        self.left: list[Candidate] = []

    def leaves_enough(self) -> bool:
        if not (self._has_gpu_types() and self._keep_matching()):
            return False
        self.offer.candidates = self.left  # kept if the amounts fail, so that a second fault still shows
        self._keep_large_enough()
        self._keep_equipped()
        if not self.left:
            return False
        self.offer.candidates = self.left
        return self._add_up()

    def _has_gpu_types(self) -> bool:
        types = [gpu.name for gpu in self.partition.gpus]
        self.offer.gpu_types = types
        self.offer.lacking_gpu_types = self.matcher.lacking_types(types)
        return not self.offer.lacking_gpu_types

    def _keep_matching(self) -> bool:
        groups = self.partition.nodes
        if self.job.wants_gpus is True:
            groups = [nodes for nodes in groups if self.matcher.gpus(nodes)]
        self.left = self.matcher.matching(groups)
        self.offer.matching_nodes = sum(candidate.size for candidate in self.left)
        if self.matcher.lacks_a_listed_node(self.left) or self.matcher.lacks_counted_features(self.left):
            self.offer.matching_nodes = 0
        # Such a cluster refuses a job at submission when no node has what it prefers.
        if self.matcher.site.enforces_all_partitions and not self._may_have_preferred():
            self.offer.matching_nodes = 0
        return bool(self.offer.matching_nodes)

    def _may_have_preferred(self) -> bool:
        return any(self.matcher.meets("prefer", candidate.nodes) is not False for candidate in self.left)

    def _keep_large_enough(self) -> None:
        job, offer, partition = self.job, self.offer, self.partition
        offer.gpus_per_node = self._keep(job.least_gpus_per_node, self.matcher.gpus, None)
        offer.cpus_per_node = self._keep(job.least_cpus_per_node, self.matcher.cpus, partition.max_cpus_per_node)
        offer.memory_per_gpu = _largest_memory_share(self.left)
        offer.memory_needed = self._memory_needed()
        memory = self._keep(offer.memory_needed, _memory, partition.max_memory_per_node)
        offer.memory_per_node = Memory(memory) if isinstance(memory, int) else memory

    def _keep(self, need: Maybe[int], amount_of: _Amount, cap: int | None) -> Maybe[int]:
        """Drops the nodes that have less than the need, and gives the most that any had."""
        amounts = [amount_of(candidate.nodes) for candidate in self.left]
        if cap is not None:
            amounts = [min(known(amount) or cap, cap) for amount in amounts]
        self.left = [each for each, amount in zip(self.left, amounts, strict=True) if not exceeds(need, amount)]
        return first_unknown(*amounts) or max((amount for amount in amounts if isinstance(amount, int)), default=None)

    def _keep_equipped(self) -> None:
        if not self.left:
            return
        fitting = [candidate for candidate in self.left if self.matcher.fits_hardware(candidate.nodes)]
        self.offer.fits_hardware = bool(fitting)
        self.left = [candidate for candidate in fitting if not self.matcher.lacking_gres(candidate.nodes)]
        if fitting and not self.left:
            self.offer.lacking_gres = self.matcher.lacking_gres(fitting[0].nodes)[0]

    def _add_up(self) -> bool:
        job, offer = self.job, self.offer
        offer.nodes = sum(candidate.size for candidate in self.left)
        gpus = sum(self.matcher.gpus(candidate.nodes) * candidate.size for candidate in self.left)
        offer.gpus = min(gpus, self.partition.data.get("total-gpus", gpus))
        offer.cpus = _total(self.left, self.matcher.cpus_in_whole_tasks)
        if exceeds(job.least_nodes, offer.nodes):
            return False
        return not (exceeds(job.gpus, offer.gpus) or exceeds(job.cpus, offer.cpus))

    def _memory_needed(self) -> Maybe[Memory]:
        job, partition = self.job, self.partition
        memory_per_cpu = known(job.get("mem-per-cpu"))
        default_cpus = (partition.default_cpus_per_gpu or 0) * (known(job.gpus_per_node) or 0)
        if memory_per_cpu and default_cpus and len(job.memory_options) == 1 and not job.sets_cpus:
            return Memory(memory_per_cpu * max(default_cpus, job.least_cpus_per_node))
        # A default is compared only with the nodes' true sizes.
        if job.least_memory_per_node is not None or "nodes" not in self.matcher.site.complete:
            return job.least_memory_per_node
        if partition.default_memory_per_gpu and job.wants_gpus is not False:
            return Memory(partition.default_memory_per_gpu * (known(job.least_gpus_per_node) or 0))
        if partition.default_memory_per_cpu is None:
            return None
        return Memory(partition.default_memory_per_cpu * job.least_cpus_per_node)


def _memory(nodes: Nodes) -> int | Unknown:
    return nodes.stated("memory", int)


def _all_cpus(nodes: Nodes) -> int | Unknown:
    return nodes.stated("cpus", int)


def _largest_memory_share(candidates: list[Candidate]) -> Maybe[Memory]:
    largest = 0
    for candidate in candidates:
        memory, gpus = _memory(candidate.nodes), sum(candidate.nodes.gpus.values())
        if isinstance(memory, Unknown):
            return memory
        if gpus:
            largest = max(largest, memory // gpus)
    return Memory(largest) or None


def _total(candidates: list[Candidate], amount_of: _Amount) -> int | Unknown:
    total = 0
    for candidate in candidates:
        amount = amount_of(candidate.nodes)
        if isinstance(amount, Unknown):
            return amount
        total += amount * candidate.size
    return total
