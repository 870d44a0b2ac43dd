"""The recipes of a justfile."""

from __future__ import annotations

from gpulint.frontends.claims import FrontEnd
from gpulint.frontends.started_workflows import may_lead_to_jobs


def _is_justfile(path: str, head: str) -> bool:
    return path.lower().endswith((".just", ".justfile", "/justfile")) or path.lower() == "justfile"


FRONT_END = FrontEnd(may_claim=_is_justfile, claims=may_lead_to_jobs, is_exclusive=True)
