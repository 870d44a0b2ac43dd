"""What follows from where a job can run: its limits, its GPUs, and what its nodes are like."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from gpulint.base.values import Maybe, Unknown, first_unknown, known
from gpulint.facts.things import fact
from gpulint.sites import gpus
from gpulint.slurm.placement.destination import Destination, Offer

if TYPE_CHECKING:
    from gpulint.sites.entries import Limited, Qos, Requirement
    from gpulint.sites.gpus import Gpu
    from gpulint.sites.partitions import Partition
    from gpulint.slurm.placement.candidates import Candidate, Matcher

_NO_SITE = Unknown("no site is chosen")
_SIZE_CAPS = ("max-gpus", "max-cpus", "max-nodes")


class Placed(Destination):
    """A job on its site's nodes."""

    @fact
    def offers(self) -> Maybe[list[Offer]]:
        """What the partitions that decide its fate have: all of them if none can run it, else those that can."""
        if self.site is None:
            return []
        if not isinstance(self.partitions, list):
            return self.partitions
        from gpulint.slurm.placement.offers import deciding_offers

        partitions = self.partitions
        types = known(self.gpu_types) or ()
        if self.site.data.get("other-gpu-types") and not all(map(self.site.lists_gpu_type, types)):
            # The partitions' limits still hold, but nothing is known of the nodes that have such GPUs.
            partitions = [partition.without_nodes() for partition in partitions]
        return deciding_offers(self, self.site, partitions)

    @fact
    def reachable_gpus(self) -> Maybe[list[Gpu]]:
        """The GPU models that it can get. If it names no partition and the default has none, any of the site's."""
        if self.wants_gpus is False:
            return []
        if self.site is None:  # a GRES type tells the model on any cluster
            return [gpus.gpu_named(name) for name in known(self.gpu_types) or ()]
        from gpulint.slurm.placement.candidates import Matcher

        matcher = Matcher(self, self.site)
        candidates = self._gpu_candidates(matcher)
        if isinstance(candidates, Unknown):
            return candidates
        certain = _types_of([candidate for candidate in candidates if candidate.is_certain], matcher)
        possible = _types_of(candidates, matcher)
        if not certain and len(possible) > 1:
            return Unknown("the site file does not show which nodes meet the job's constraint")
        return [self.site.gpu(name) for name in certain or possible]

    @fact
    def limits(self) -> list[Limited]:
        """The partitions, QOS, account and site whose caps bind it. A partition's caps replace those of the QOS."""
        partitions = [offer.partition for offer in known(self.offers) or ()]
        if self.is_free_of_partition_limits:
            partitions = []
        holders: list[Limited] = [*partitions]
        if self.site_qos and not isinstance(self.offers, Unknown):
            holders.append(_less_partition_limits(self.site_qos, partitions))
        if self.site_account:
            holders.append(self.site_account)
        if self.site:
            holders.append(self.site)
        return holders

    @fact
    def requirements(self) -> list[Requirement]:
        """What its site demands that it state, and what every one of its partitions does."""
        if self.site is None:
            return []
        requirements = self.site.requirements()
        partitions = known(self.partitions)
        if not partitions:
            return requirements
        for requirement in partitions[0].requirements():
            if all(requirement.options in other.data.get("required-options", ()) for other in partitions):
                requirements.append(requirement)
        return requirements

    @fact
    def gets_whole_nodes(self) -> Maybe[bool]:
        """Its partition hands out whole nodes, with all their CPUs and GPUs, whatever it asks for."""
        if self.site is None:
            return _NO_SITE
        if not isinstance(self.partitions, list):
            return self.partitions
        answers = {partition.gives_whole_nodes for partition in self.partitions}
        if len(answers) > 1:
            return Unknown("only some of the job's partitions hand out whole nodes")
        return answers.pop()

    @fact
    def architecture(self) -> Maybe[str]:
        """The CPU architecture of its nodes, if all that it can get have the same: `x86_64`, `aarch64` or `ppc64le`."""
        architecture: Maybe[str] = self._common_to_its_nodes("architecture")
        return architecture

    @fact
    def has_internet(self) -> Maybe[bool]:
        """Its nodes can reach the internet."""
        has_internet: Maybe[bool] = self._common_to_its_nodes("internet")
        return has_internet

    def _gpu_candidates(self, matcher: Matcher) -> list[Candidate] | Unknown:
        choices = [self.offers, self.gpu_types, self.get("constraint"), self.nodelist, self.exclude]
        if matcher.site.gres_selectors:
            choices.append(self.get("gres"))
        unknown = first_unknown(*choices)
        if unknown:
            return unknown
        offers = known(self.offers) or []
        if self.partition_names is None and all(offer.has_gpus is False for offer in offers):
            return matcher.matching([nodes for nodes in matcher.site.nodes if matcher.gpus(nodes)])
        candidates: list[Candidate] = []
        for offer in offers:
            candidates += offer.candidates
        if not candidates and any(offer.can_run and not offer.partition.nodes for offer in offers):
            return Unknown(f"the site file does not list the nodes of {offers[0].partition}")
        return candidates

    def _common_to_its_nodes(self, key: str) -> Any:
        if self.site is None:
            return _NO_SITE
        if not isinstance(self.offers, list):
            return self.offers
        values: set[object] = set()
        for offer in self.offers:
            groups = [candidate.nodes for candidate in offer.candidates] or offer.partition.nodes
            values.update(offer.partition.inherited(key, nodes) for nodes in groups)
            if not groups:
                values.add(offer.partition.inherited(key))
        if None in values:
            return Unknown(f"the site file does not state `{key}` for the job's nodes")
        if len(values) > 1:
            return Unknown(f"the nodes that the job can get differ in `{key}`")
        return values.pop()


def _types_of(candidates: list[Candidate], matcher: Matcher) -> list[str]:
    names: list[str] = []
    for candidate in candidates:
        names += matcher.usable_types(candidate.nodes)
    return list(dict.fromkeys(names))


def _less_partition_limits(qos: Qos, partitions: list[Partition]) -> Qos:
    """Each limit of a partition replaces the QOS's own. Any one of its caps on size replaces all three."""
    replaced: set[str] = set()
    for partition in partitions:
        replaced.update(key for key in partition.data if key.startswith(("max-", "min-")) and key != "max-time")
    if replaced.intersection(_SIZE_CAPS):
        replaced.update(_SIZE_CAPS)
    if not replaced:
        return qos
    return qos.without(replaced)
