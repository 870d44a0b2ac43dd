"""A cluster, as rules see it. A limit that the site file does not state is unknown."""

from __future__ import annotations

from typing import Any

from gpulint.base.lazy import lazy
from gpulint.base.values import Maybe, Version
from gpulint.facts.things import fact
from gpulint.sites import matches
from gpulint.sites.entries import Account, Limited, Qos
from gpulint.sites.gpus import Gpu, gpu_named, model_named_in
from gpulint.sites.partitions import Nodes, Partition


class Site(Limited):
    """A cluster and its policy."""

    KIND = "site"
    path: str
    lineage: list[str]  # its own name, then those of the sites that it extends
    warnings: list[str]  # about its files, each with the path and line

    @fact
    def date(self) -> str | None:
        """When the site file's facts were taken."""
        return self.optional("date", str)

    @fact
    def complete(self) -> list[str]:
        """The lists that are whole: `partitions`, `qos`, `accounts`, `nodes`, `features` and so on."""
        return list(self.data.get("complete", ()))

    @fact
    def partitions(self) -> dict[str, Partition]:
        """Its partitions by name."""
        return {name: self._partition(name, data) for name, data in self.data.get("partitions", {}).items()}

    @fact
    def qos(self) -> dict[str, Qos]:
        """Its QOS by lower-case name."""
        return {name.lower(): Qos(name=name, data=data) for name, data in self.data.get("qos", {}).items()}

    @fact
    def accounts(self) -> dict[str, Account]:
        """Its accounts by lower-case name or pattern."""
        return {name.lower(): Account(name=name, data=data) for name, data in self.data.get("accounts", {}).items()}

    @lazy
    def nodes(self) -> list[Nodes]:
        return [Nodes(data=data) for data in self.data.get("nodes", ())]

    @fact
    def node_names(self) -> dict[str, bool]:
        """The nodes that the site file names. Use it with `in`."""
        names: list[str] = []
        for nodes in self.nodes:
            names += sorted(nodes.names)
        return dict.fromkeys(names, True)

    @fact
    def features(self) -> list[str]:
        """The features that the site file names."""
        features: set[str] = set()
        for nodes in self.nodes:
            features.update(nodes.features)
        return sorted(features)

    @fact
    def gres(self) -> Maybe[list[str]]:
        """Every kind of GRES that it has."""
        return self.optional("gres", list)

    @fact
    def gpu_aliases(self) -> dict[str, list[str]]:
        """Words that may stand for a GRES type, each with the types that it means."""
        return dict(self.data.get("gpu-aliases", {}))

    @fact
    def gres_selectors(self) -> dict[str, str]:
        """Kinds of GRES that only choose among GPUs, each with what it sets the least of: `memory` or `capability`."""
        return dict(self.data.get("gres-selectors", {}))

    @fact
    def default_partition(self) -> Maybe[str]:
        """The partition of a job that names none."""
        return self.stated("default-partition", str)

    @fact
    def picks_partition(self) -> bool:
        """A job that names no partition goes to every one that fits it."""
        return bool(self.data.get("picks-partition"))

    @fact
    def enforces_all_partitions(self) -> bool:
        """A job must fit every partition that it lists: EnforcePartLimits=ALL."""
        return self.data.get("enforce-partition-limits") == "all"

    @fact
    def refused_lists(self) -> list[str]:
        """The lists that its submit plugin refuses: `qos`, `gres`, `mixed-partitions` or `typed-gpu-partitions`."""
        return list(self.data.get("refused-lists", ()))

    @fact
    def max_array_index(self) -> int | None:
        """The highest array index."""
        return self.optional("max-array-index", int)

    @fact
    def max_array_tasks(self) -> int | None:
        """The most tasks in one array."""
        return self.optional("max-array-tasks", int)

    @fact
    def gpu_accounts(self) -> list[str]:
        """Patterns of the accounts that GPU jobs must use. Empty if any will do."""
        return [name.lower() for name in self._within("gpu-accounts", "names") or ()]

    @fact
    def example_gpu_account(self) -> str | None:
        """The GPU account to suggest."""
        return self._within("gpu-accounts", "example") or next(iter(self.gpu_accounts), None)

    @fact
    def gpu_account_prefix(self) -> str:
        """A GPU account's name is this, then its group's CPU account."""
        return self._within("gpu-accounts", "cpu-prefix") or ""

    @fact
    def bills_gpu_accounts_higher(self) -> bool:
        """CPU jobs must not use the GPU accounts."""
        return bool(self._within("gpu-accounts", "billed-at-gpu-rate"))

    @fact
    def gpu_partitions_need_gpu(self) -> bool:
        """A job on a GPU partition must ask for a GPU."""
        return bool(self.data.get("gpu-partitions-need-gpu"))

    @fact
    def shares_memory_by_gpu(self) -> bool:
        """A job should take no more of a node's memory than of its GPUs."""
        return bool(self.data.get("memory-per-gpu-is-shared"))

    @fact
    def containers_see_gpus(self) -> bool:
        """A container sees the job's GPUs with neither --nv nor --rocm."""
        return bool(self.data.get("containers-see-gpus"))

    @fact
    def restricted_options(self) -> list[str]:
        """Options that need the admins' consent, without dashes."""
        return self._within("restricted-options", "options") or []

    @fact
    def restriction_reason(self) -> str:
        """Why they do, and whom to ask."""
        return self._within("restricted-options", "reason") or "the admins must agree first"

    @fact
    def modern_capability(self) -> Version | None:
        """The lowest compute capability that modern frameworks may run on."""
        text = self._within("modern-frameworks", "min-capability")
        if not text:
            return None
        return Version(text)

    @fact
    def modern_constraint(self) -> str | None:
        """The --constraint that the site advises for modern frameworks."""
        return self._within("modern-frameworks", "constraint") or None

    @fact
    def modern_features(self) -> list[str]:
        """The alternatives in that constraint."""
        if not self.modern_constraint:
            return []
        return self.modern_constraint.strip("[]()").split("|")

    @fact
    def modern_partition(self) -> str | None:
        """A partition to suggest for modern frameworks."""
        return self._within("modern-frameworks", "partition") or None

    def help_link(self, rule_id: str) -> str | None:
        """The site's own page for a rule's findings."""
        for pattern, link in self._help_links_by_priority:
            if matches(rule_id, [pattern]):
                return link.replace("{rule}", rule_id)
        return None

    def is_cluster(self, name: str) -> bool:
        """Whether --clusters with this name means this site."""
        own_names = [*self.lineage, self.data.get("cluster-name", "")]
        return name.lower() in (own.lower() for own in own_names)

    def account(self, name: str) -> Account | None:
        """The entry under this name, or else under the first pattern that matches it."""
        if name in self.accounts:
            return self.accounts[name]
        for pattern, account in self.accounts.items():
            if matches(name, [pattern]):
                return Account(name=name, data=account.data)
        return None

    def gpu(self, name: str) -> Gpu:
        stated = self._stated_about_gpu(name)
        if "slice-of" in stated:
            whole = self._stated_about_gpu(stated["slice-of"])
            stated = {key: whole[key] for key in ("capability", "vendor") if key in whole} | stated
        return gpu_named(name, stated)

    def gpu_types_meant(self, name: str) -> list[str]:
        """The GRES types, any of which a request for this one can get."""
        return self.gpu_aliases.get(name, [name])

    def lists_gpu_type(self, name: str) -> bool:
        return name in self.gpu_aliases or any(name in nodes.gpus for nodes in self.nodes)

    def has_feature(self, nodes: Nodes, feature: str) -> bool | None:
        """None if the site file does not show it."""
        if feature in nodes.features:
            return True
        if "features" in self.complete:
            return False
        if "gpu-features" not in self.complete:
            return None
        model = model_named_in(feature)
        if model is None and feature not in self.features:
            return None  # it is not about GPUs
        if "features" not in nodes.data and model in map(model_named_in, nodes.gpus):
            return None  # it may be the name that the site file lacks for these nodes' own model
        return False

    @lazy
    def _help_links_by_priority(self) -> list[tuple[str, str]]:
        """Longer patterns first, so that a rule's own id wins over `*`."""
        return sorted(self.data.get("help-links", {}).items(), key=lambda entry: -len(entry[0]))

    def _partition(self, name: str, data: dict[str, Any]) -> Partition:
        own_nodes = [nodes for nodes in self.nodes if name in nodes.data["partitions"]]
        types: dict[str, int] = {}
        for nodes in own_nodes:
            types |= nodes.gpus
        gpus = [self.gpu(gres_type) for gres_type in types]
        return Partition(name=name, data=data, nodes=own_nodes, gpus=gpus, site_data=self.data)

    def _stated_about_gpu(self, name: str) -> dict[str, Any]:
        stated = dict(self._within("gpu-types", name) or {})
        capability = self._within("gpu-models", name)
        if capability:
            stated["capability"] = capability
        return stated

    def _within(self, section: str, key: str) -> Any:
        return self.data.get(section, {}).get(key)
