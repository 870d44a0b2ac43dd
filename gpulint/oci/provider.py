"""The resource types of the OCI provider, for Terraform's files and its plans alike."""

from __future__ import annotations

import functools
from typing import Any

from gpulint.base.tuples import NamedTuple
from gpulint.data.tables import table
from gpulint.facts.problems import Problem
from gpulint.oci.generated import generated_table
from gpulint.text.source import Span


class ResourceType(NamedTuple):
    operation: str
    schema: dict[str, Any] | None  # only the GPU memory types have one
    later_names: list[str]
    shape_path: list[str]
    configuration_path: list[str]

    @property
    def launches(self) -> bool:
        return bool(self.configuration_path)

    @property
    def is_checked(self) -> bool:
        """The others only give their id to these."""
        return self.schema is not None or self.launches


@functools.lru_cache(maxsize=256)
def resource_type(mode: str, name: str) -> ResourceType | None:
    """`mode` is `resource` or `data`."""
    key = f"{mode} {name}"
    entry = table("oci-terraform")["types"].get(key)
    if entry is None:
        return None
    return ResourceType(
        operation=entry["operation"],
        schema=generated_table("oci-terraform-schema")["types"].get(key),
        later_names=entry.get("later-names", []),
        shape_path=entry.get("shape", []),
        configuration_path=entry.get("configuration", []),
    )


def problem(kind: str, span: Span, **details: Any) -> Problem:
    """One that holds for the release of the provider which the schema comes from."""
    return Problem(kind=kind, span=span, version=generated_table("oci-terraform-schema")["version"], **details)


def is_whole_number(attribute: str) -> bool:
    return attribute in table("oci-terraform")["whole-numbers"]
