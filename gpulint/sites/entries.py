"""The mappings of a site file, and the limits that a site, partition, QOS or account can hold."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Annotated, Any, ClassVar, TypeVar

from gpulint.base.values import Duration, Maybe, Memory, Unknown
from gpulint.facts.things import Thing, fact

T = TypeVar("T")


class Entry(Thing):
    """A mapping of a site file."""

    data: dict[str, Any]

    def stated(self, key: str, kind: Callable[[Any], T]) -> T | Unknown:
        """For a key whose absence says nothing about the cluster."""
        if key not in self.data:
            return Unknown(f"the site file does not state {key} for {self}")
        return kind(self.data[key])

    def optional(self, key: str, kind: Callable[[Any], T]) -> T | None:
        if key not in self.data:
            return None
        return kind(self.data[key])

    def lowered(self, key: str) -> list[str] | None:
        return self.optional(key, lambda names: [name.lower() for name in names])


class Requirement(Thing):
    """Something that every job must state."""

    options: Annotated[list[str], "Long names of options, any one of which meets it."]
    demanded_by: Annotated[str, "The name of the site or partition that demands it."]


class Limited(Entry):
    """A site, partition, QOS or account, as the holder of limits."""

    KIND: ClassVar[str]
    name: Annotated[str, "Its name."]

    @fact
    def kind(self) -> str:
        """`site`, `partition`, `QOS` or `account`."""
        return self.KIND

    @fact
    def max_time(self) -> Maybe[Duration]:
        """The longest time limit."""
        if self.KIND == "partition":  # every partition has one, whether the site file gives it or not
            return self.stated("max-time", Duration)
        return self.optional("max-time", Duration)

    @fact
    def max_gpus(self) -> int | None:
        """The most GPUs that a job can hold."""
        return self.optional("max-gpus", int)

    @fact
    def max_gpus_by_type(self) -> dict[str, int]:
        """The most GPUs of a GRES type that a job can hold."""
        return dict(self.data.get("max-gpus-by-type", {}))

    @fact
    def max_gpus_per_node(self) -> int | None:
        """The most GPUs that a job can hold on one node."""
        return self.optional("max-gpus-per-node", int)

    @fact
    def max_gpu_time(self) -> Duration | None:
        """The most that a job's GPUs times its time limit can come to."""
        return self.optional("max-gpu-time", Duration)

    @fact
    def max_cpus(self) -> int | None:
        """The most CPUs that a job can hold."""
        return self.optional("max-cpus", int)

    @fact
    def max_cpus_per_node(self) -> int | None:
        """The most CPUs that a job can hold on one node."""
        return self.optional("max-cpus-per-node", int)

    @fact
    def max_memory(self) -> Memory | None:
        """The most memory that a job can hold, over all its nodes."""
        return self.optional("max-memory", Memory)

    @fact
    def max_memory_per_node(self) -> Memory | None:
        """The most memory that a job can hold on one node."""
        return self.optional("max-memory-per-node", Memory)

    @fact
    def max_nodes(self) -> int | None:
        """The most nodes that a job can hold."""
        return self.optional("max-nodes", int)

    @fact
    def max_queued_jobs(self) -> int | None:
        """The most jobs that may be queued or running. Each task of an array counts."""
        return self.optional("max-queued-jobs", int)

    @fact
    def cap_scope(self) -> str:
        """Whose jobs count towards `max_gpus`: `job`, `user` or `project`."""
        return str(self.data.get("cap-scope", "user"))

    @fact
    def min_nodes(self) -> int | None:
        """The fewest nodes that a job may ask for."""
        return self.optional("min-nodes", int)

    @fact
    def min_gpus(self) -> int | None:
        """The fewest GPUs that a job may ask for."""
        return self.optional("min-gpus", int)

    @fact
    def min_cpus(self) -> int | None:
        """The fewest CPUs that a job may ask for."""
        return self.optional("min-cpus", int)

    @fact
    def min_memory(self) -> Memory | None:
        """The least memory that a job may ask for, over all its nodes."""
        return self.optional("min-memory", Memory)

    def requirements(self) -> list[Requirement]:
        stated = self.data.get("required-options", ())
        return [Requirement(options=names, demanded_by=self.name) for names in stated if names]


class Retirable(Limited):
    """A partition or QOS, which old scripts may still name after it has gone."""

    @fact
    def is_retired(self) -> bool:
        """It is no longer in use."""
        return bool(self.data.get("retired")) or self.is_renamed

    @fact
    def is_renamed(self) -> bool:
        """It lives on as its successor, and the old name may still be accepted."""
        return "renamed-to" in self.data

    @fact
    def successor(self) -> str | None:
        """What replaces it, if it is retired."""
        return self.optional("renamed-to", str) or self.optional("successor", str)


class Qos(Retirable):
    """A quality of service."""

    KIND = "QOS"

    @fact
    def boost(self) -> int:
        """Above zero if any GPU job may take it for a higher priority. The largest is the best."""
        return int(self.data.get("boost", 0))

    @fact
    def overrides_partition(self) -> bool:
        """The limits of a partition do not bind its jobs."""
        return bool(self.data.get("overrides-partition"))

    def without(self, keys: Iterable[str]) -> Qos:
        """The same QOS, less the limits that a partition replaces."""
        dropped = set(keys)
        return Qos(name=self.name, data={key: value for key, value in self.data.items() if key not in dropped})


class Account(Limited):
    """An account."""

    KIND = "account"

    @fact
    def qos(self) -> list[str] | None:
        """The only QOS that it may use."""
        return self.lowered("qos")
