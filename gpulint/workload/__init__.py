"""What a job launches: wrappers, launchers, programs, modules and frameworks."""

from gpulint.base.lazy import load_on_use

load_on_use(
    __name__,
    "command_lines",
    "confinement",
    "container_environment",
    "containers",
    "environment_modules",
    "frameworks",
    "gpu_signs",
    "known_programs",
    "python_programs",
    "python_runners",
    "shares",
    "slurm_variables",
    "tasks",
    "threads",
)
