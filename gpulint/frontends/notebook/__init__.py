"""The code cells of a Jupyter notebook: `!` lines, shell cells, and the scripts that it writes."""

from __future__ import annotations

from gpulint.frontends.claims import FrontEnd

# In JSON a new line is `\n`, so a word may seem to start in the middle of another.
_WORDS = ("sbatch", "SBATCH", "srun ", "salloc", "submitit", "SLURMCluster", "oci ", "import oci", "from oci")


def _is_notebook(path: str, head: str) -> bool:
    return path.lower().endswith(".ipynb") and ".ipynb_checkpoints" not in path


def _claims(path: str, text: str) -> bool:
    return any(word in text for word in _WORDS)


FRONT_END = FrontEnd(may_claim=_is_notebook, claims=_claims, is_exclusive=True, size_limit=64 * 2**20)
