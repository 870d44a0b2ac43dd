"""GPU models: what the table of well-known ones and a site file say about a GRES type."""

from __future__ import annotations

import re
from typing import Annotated, Any

from gpulint.base.values import Maybe, Memory, Unknown, Version
from gpulint.data.tables import table
from gpulint.facts.things import Thing


class Gpu(Thing):
    """A GPU model."""

    name: Annotated[str, "Its GRES type."]
    capability: Annotated[Maybe[Version], "Its CUDA compute capability. Unknown for a GPU that is not NVIDIA's."]
    vendor: Annotated[Maybe[str], "`nvidia`, `amd` or `intel`."]
    slice_of: Annotated[str | None, "For a MIG slice, the GRES type of the whole GPU."]
    max_cpus: Annotated[int | None, "The most CPUs that a job may take with each one."]
    max_memory: Annotated[Memory | None, "The most memory that a job may take with each one."]


def model_named_in(name: str) -> str | None:
    """The well-known GPU model that a GRES type or a feature names."""
    plain = name.lower().replace("_", "-")
    if "tx-" in plain:
        plain = re.sub(r"(?<=tx)-(?=[0-9])", "", plain)  # rtx_8000 is rtx8000
    for model in table("gpus"):
        if model in plain and _stands_in(plain, model):
            return str(model)
    return None


def _stands_in(name: str, model: str) -> bool:
    """a10 is not named by a100, l40 by l40s, nor h200 by gh200."""
    start = name.find(model)
    while start >= 0:
        before, after = name[:start], name[start + len(model) :]
        goes_on = after[:1].isdigit() or after.partition("-")[0] == "s"
        if not before[-1:].isalnum() and not goes_on:
            return True
        start = name.find(model, start + 1)
    return False


def gpu_named(name: str, stated: dict[str, Any] | None = None) -> Gpu:
    """`stated` is the site file's entry for the type, which wins over the table."""
    stated = stated or {}
    model = model_named_in(stated.get("slice-of", name))
    facts = table("gpus").get(model, {}) | stated
    gpu = Gpu(
        name=name,
        capability=Unknown(f"the capability of {name} is not known"),
        vendor=facts.get("vendor") or Unknown(f"the maker of {name} is not known"),
        slice_of=facts.get("slice-of"),
        max_cpus=facts.get("max-cpus"),
        max_memory=None,
    )
    if "capability" in facts:
        gpu.capability = Version(facts["capability"])
        gpu.vendor = "nvidia"
    if "max-memory" in facts:
        gpu.max_memory = Memory(facts["max-memory"])
    return gpu
