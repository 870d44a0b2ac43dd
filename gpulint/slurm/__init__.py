"""Slurm: headers, options, the jobs that they make, and where those can run."""

from gpulint.base.lazy import load_on_use

load_on_use(__name__, "gpu_conflicts")
