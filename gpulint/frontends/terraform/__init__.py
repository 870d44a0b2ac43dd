"""GPU memory clusters in Terraform: a folder is a module, with its variables, tfvars files and local modules."""

from __future__ import annotations

from gpulint.frontends.claims import FrontEnd

ENDINGS = (".tf", ".tfvars", ".tfvars.json", ".tf.json")
GPU_MEMORY_TYPES = "oci_core_compute_gpu_memory"  # how their names start
CHECK_THE_PLAN = "check the plan: terraform show -json PLAN | gpulint -"


def _is_terraform(path: str, text: str) -> bool:
    """Whether a file matters depends on the rest of its module, so that is for the reader to say."""
    return path.endswith(ENDINGS)


FRONT_END = FrontEnd(may_claim=_is_terraform, claims=_is_terraform, is_exclusive=True)
