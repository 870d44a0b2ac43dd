"""Which of a site's nodes are of the kind that a job asks for, and how much of each it can use."""

from __future__ import annotations

from gpulint.base.tuples import NamedTuple
from gpulint.base.values import Unknown, Version, known
from gpulint.sites.model import Site
from gpulint.sites.partitions import Nodes
from gpulint.slurm.needs import Needs
from gpulint.slurm.options.constraint import Constraint
from gpulint.slurm.options.gres import Gres

_BYTES_IN_MEGABYTE = 2**20


class Candidate(NamedTuple):
    nodes: Nodes
    size: int  # how many of the group's nodes the job may get
    is_certain: bool  # False if the site file does not show that it meets the constraint and the node lists


def exceeds(asked: object, limit: object) -> bool:
    return isinstance(asked, int) and isinstance(limit, int) and asked > limit


class Matcher:
    """Compares one job with groups of nodes."""

    def __init__(self, job: Needs, site: Site) -> None:
        self.job = job
        self.site = site
        self.wanted_types = known(job.gpu_types) or []
        self.listed = frozenset(known(job.nodelist) or ())
        self.excluded = frozenset(known(job.exclude) or ())

    def matching(self, groups: list[Nodes]) -> list[Candidate]:
        """Those that the constraint, the GRES that select GPUs and the node lists leave."""
        candidates = []
        for nodes in groups:
            verdicts = [self.meets("constraint", nodes), *self._selector_verdicts(nodes)]
            named, unnamed = self._left_by_node_lists(nodes)
            if False in verdicts or named + unnamed == 0:
                continue
            is_certain = None not in verdicts and (named > 0 or not (self.listed or self._strangers()))
            candidates.append(Candidate(nodes, named + unnamed, is_certain))
        return candidates

    def meets(self, option: str, nodes: Nodes) -> bool | None:
        """Whether the nodes have the features that --constraint or --prefer names."""
        constraint: Constraint | None = known(self.job.get(option))
        if constraint is None:
            return True
        return constraint.holds(lambda feature: self.site.has_feature(nodes, feature))

    def lacks_counted_features(self, candidates: list[Candidate]) -> bool:
        constraint: Constraint | None = known(self.job.get("constraint"))
        if constraint is None:
            return False
        for feature, count in constraint.counts:
            having = [each for each in candidates if self.site.has_feature(each.nodes, feature) is not False]
            if sum(each.size for each in having) < count:
                return True
        return False

    def lacks_a_listed_node(self, candidates: list[Candidate]) -> bool:
        if len(self.listed) > self.job.least_nodes and not self.job.releases.all_until("22.05"):
            return False  # Slurm picks from the list
        usable: set[str] = set()
        for candidate in candidates:
            usable |= candidate.nodes.names - self.excluded
        return any(name in self.site.node_names for name in self.listed - usable)

    def lacking_types(self, types: list[str]) -> list[str]:
        """The GRES types that the job names and none of these gives."""
        return [name for name in self.wanted_types if set(types).isdisjoint(self.site.gpu_types_meant(name))]

    def usable_types(self, nodes: Nodes) -> list[str]:
        if not self.wanted_types:
            return list(nodes.gpus)
        meant: set[str] = set()
        for name in self.wanted_types:
            meant.update(self.site.gpu_types_meant(name))
        return [name for name in nodes.gpus if name in meant]

    def gpus(self, nodes: Nodes) -> int:
        if self.lacking_types(list(nodes.gpus)):
            return 0
        return sum(nodes.gpus[name] for name in self.usable_types(nodes))

    def cpus(self, nodes: Nodes) -> int | Unknown:
        cpus = nodes.stated("cpus", int)
        if isinstance(cpus, Unknown):
            return cpus
        threads: int = nodes.data.get("threads-per-core", 1)
        cores = cpus // max(threads, 1)
        return cores * min(self._threads_used_of(threads), threads)

    def cpus_in_whole_tasks(self, nodes: Nodes) -> int | Unknown:
        cpus = self.cpus(nodes)
        if isinstance(cpus, Unknown):
            return cpus
        memory_per_cpu = known(self.job.get("mem-per-cpu"))
        if memory_per_cpu and "memory" in nodes.data:
            cpus = min(cpus, nodes.data["memory"] // memory_per_cpu)
        per_task = known(self.job.cpus_per_task) or 1
        return cpus // per_task * per_task

    def fits_hardware(self, nodes: Nodes) -> bool:
        amounts = {"tmp": nodes.data.get("disk")}
        sockets = nodes.data.get("sockets")
        if sockets is not None:  # without them, the site file's silence on threads means nothing
            threads = nodes.data.get("threads-per-core", 1)
            amounts |= {"sockets-per-node": sockets, "threads-per-core": threads}
            if sockets and threads and "cpus" in nodes.data:
                amounts["cores-per-socket"] = nodes.data["cpus"] // (sockets * threads)
        return not any(exceeds(self.job.get(option), amount) for option, amount in amounts.items())

    def lacking_gres(self, nodes: Nodes) -> list[str]:
        """The kinds of GRES other than GPUs, of which the job asks for more than the nodes have."""
        lacking = []
        for request in self._gres_requests():
            is_described = any(request.name in other.data.get("gres", ()) for other in self.site.nodes)
            if is_described and exceeds(request.amount, nodes.data.get("gres", {}).get(request.name, 0)):
                lacking.append(request.name)
        return lacking

    def _gres_requests(self) -> list[Gres]:
        return known(self.job.get("gres")) or []

    def _threads_used_of(self, threads: int) -> int:
        asked = self.job.get("threads-per-core")
        if isinstance(asked, int) and asked > 0:
            return asked
        hint = self.job.get("hint")
        may_ask_for_threads = asked is not None or self.job.sets_any("extra-node-info", "ntasks-per-core")
        if self.site.data.get("cpus-are-cores") and not may_ask_for_threads and hint in (None, "nomultithread"):
            return 1
        return threads

    def _selector_verdicts(self, nodes: Nodes) -> list[bool | None]:
        verdicts = []
        for request in self._gres_requests():
            selects_by = self.site.gres_selectors.get(request.name)
            if selects_by:
                verdicts.append(self._has_at_least(nodes, selects_by, known(request.amount)))
        return verdicts

    def _has_at_least(self, nodes: Nodes, selects_by: str, amount: int | None) -> bool | None:
        if amount is None or not nodes.gpus:
            return None
        if selects_by == "memory":
            megabytes = nodes.optional("gpu-memory", int)
            if megabytes is None:
                return None
            return megabytes * _BYTES_IN_MEGABYTE >= amount
        capabilities = [self.site.gpu(name).capability for name in nodes.gpus]
        stated = [capability for capability in capabilities if isinstance(capability, Version)]
        if len(stated) < len(capabilities):
            return None
        return max(stated) >= Version(f"{amount // 10}.{amount % 10}")

    def _strangers(self) -> set[str]:
        """The nodes that the job names and the site file does not."""
        return {name for name in self.listed | self.excluded if name not in self.site.node_names}

    def _left_by_node_lists(self, nodes: Nodes) -> tuple[int, int]:
        """How many of the group's named nodes, and of its unnamed ones, the job may get."""
        node_count = self.job.node_count
        is_kept_to_list = bool(self.listed) and isinstance(node_count, int) and node_count <= len(self.listed)
        if not is_kept_to_list:
            return len(nodes.names - self.excluded), nodes.count - len(nodes.names)
        named = len((nodes.names & self.listed) - self.excluded)
        if "nodes" in self.site.complete:
            return named, 0
        # A name that the site file lacks may be any node's.
        return named, len((self.listed & self._strangers()) - self.excluded)
