"""The shell steps of GitHub Actions and GitLab CI."""

from __future__ import annotations

import os.path

from gpulint.frontends.claims import FrontEnd
from gpulint.frontends.shell import mentions_slurm_or_oci


def is_gitlab(path: str) -> bool:
    return "gitlab-ci" in os.path.basename(path) or "/.gitlab/" in os.path.abspath(path)


def _is_ci_file(path: str, head: str) -> bool:
    if not path.endswith((".yml", ".yaml")):
        return False
    if "gitlab-ci" not in path and "action." not in path and ".git" not in os.getcwd() + path:  # spares abspath
        return False
    folder, name = os.path.split(os.path.abspath(path))
    return is_gitlab(path) or folder.endswith("/.github/workflows") or name in ("action.yml", "action.yaml")


FRONT_END = FrontEnd(may_claim=_is_ci_file, claims=mentions_slurm_or_oci)
