"""GPU memory clusters in Python: calls of the OCI SDK, and calls of the CLI through `subprocess`."""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.frontends.claims import FrontEnd
from gpulint.frontends.python import is_python, may_start_programs

_GPU_MEMORY = regex(r"(?i)gpu[_-]?memory[_-]?(?:cluster|fabric)")
_FABRIC_SHAPE = regex(r"(?i)GB[23]00|GPU\.GB")
_CLI = regex(r"""oci(?<!\woci)["']?[\s,"']+(?:compute|--)""")  # a leading `\b` would slow the search tenfold


def may_call_oci(code: str) -> bool:
    """Every Python file is asked, so a pattern is tried only once a plain word of it has been found."""
    if _names_gpu_memory(code):
        return True
    if ("launch_instance" in code or "create_instance_pool" in code) and _FABRIC_SHAPE.search(code):
        return True
    return "oci" in code and _CLI.search(code) is not None and may_start_programs(code)


def _names_gpu_memory(code: str) -> bool:
    if "emory" not in code and "EMORY" not in code:
        return False
    return "gpu" in code.lower() and _GPU_MEMORY.search(code) is not None


FRONT_END = FrontEnd(may_claim=is_python, claims=lambda path, text: may_call_oci(text))
