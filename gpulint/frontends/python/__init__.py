"""Python that submits jobs: with submitit, with dask-jobqueue, or by calling sbatch."""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.frontends.claims import FrontEnd

_EXECUTOR_NAMES = ("AutoExecutor", "SlurmExecutor", "update_parameters")
_STARTS_PROGRAMS = regex(r"subprocess|\bsystem\b|\bpopen\b")
_SLURM_COMMAND = regex(r"""(?m)^(?![ \t]*#)(?:(?!\s#\s).)*?(?<![\w.-])(?:sbatch|srun|salloc)(?:["' ]|\\?$)""")
_SBATCH_IN_STRING = regex(r"""["']sbatch(?: [-{%"']| \S+\.\w|["']\s*[,\]])""")
_SCRIPT_IN_STRING = regex(r"""(?s)["']\s*\\?\s*#(?:!|SBATCH)""")


def is_python(path: str, head: str) -> bool:
    return path.endswith(".py") or (head.startswith("#!") and "python" in head.partition("\n")[0])


def may_start_programs(code: str) -> bool:
    return _STARTS_PROGRAMS.search(code) is not None


def may_submit(code: str) -> bool:
    """Every Python file is asked, so a pattern is tried only once a plain word of it has been found."""
    if "SLURMCluster" in code:
        return True
    if ("submitit" in code or "slurm_" in code) and any(name in code for name in _EXECUTOR_NAMES):
        return True
    if "#SBATCH" in code and _SCRIPT_IN_STRING.search(code):
        return True
    if "sbatch" not in code and "srun" not in code and "salloc" not in code:
        return False
    return bool(_SBATCH_IN_STRING.search(code) or (may_start_programs(code) and _SLURM_COMMAND.search(code)))


FRONT_END = FrontEnd(may_claim=is_python, claims=lambda path, text: may_submit(text))
