"""rules/tables/nextflow.yaml, with types."""

from __future__ import annotations

import functools

from gpulint.base.tuples import NamedTuple
from gpulint.data.tables import table

_ALSO_IN_REQUEST = ("clusterOptions", "executor", "accelerator", "resourceLimits")


class Table(NamedTuple):
    options: dict[str, str]
    directives: frozenset[str]
    mistaken: dict[str, str]
    time_units: dict[str, int]
    memory_units: dict[str, int]


@functools.cache
def nextflow_table() -> Table:
    data = table("nextflow")
    return Table(
        options=data["options"],
        directives=frozenset([*data["options"], *data["other-directives"]]),
        mistaken=data["mistaken"],
        time_units=data["time-units"],
        memory_units=data["memory-units"],
    )


def shapes_request(name: str) -> bool:
    """Whether a setting of this name bears on what Slurm is asked for, or was meant to."""
    known = nextflow_table()
    return name in known.options or name in known.mistaken or name in _ALSO_IN_REQUEST


def directive_for(option: str) -> str | None:
    """The directive that becomes this sbatch option."""
    return next((directive for directive, name in nextflow_table().options.items() if name == option), None)
