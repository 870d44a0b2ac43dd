"""What a job needs of its cluster: its size, and the partitions, account, QOS and features that it names."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gpulint.base.values import Maybe, known
from gpulint.facts.things import fact
from gpulint.slurm.size import Size

if TYPE_CHECKING:
    from gpulint.sites.model import Site
    from gpulint.slurm.options.constraint import Constraint


class Needs(Size):
    """All that decides where a job can be placed."""

    site: Site | None

    @fact
    def account(self) -> Maybe[str]:
        """Its account, in lower case."""
        account: Maybe[str] = self.get("account")
        return account

    @fact
    def qos(self) -> Maybe[str]:
        """Its QOS, in lower case."""
        qos: Maybe[str] = self.get("qos")
        return qos

    @fact
    def partition_names(self) -> Maybe[list[str]]:
        """The partitions that it names."""
        return self.get("partition") or None

    @fact
    def features(self) -> list[str]:
        """The features that --constraint names."""
        return self._features_in("constraint")

    @fact
    def preferred_features(self) -> list[str]:
        """The features that --prefer names."""
        return self._features_in("prefer")

    def _features_in(self, option: str) -> list[str]:
        constraint: Constraint | None = known(self.get(option))
        if constraint is None:
            return []
        return constraint.features
