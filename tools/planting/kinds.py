"""Each kind of fault, with the rules whose finding names it."""

from collections.abc import Callable
from typing import NamedTuple

from planting import body_faults as body
from planting import header_faults as header


class Kind(NamedTuple):
    title: str
    plant: Callable
    rules: str  # any of them catches it; for a kind with no rule, any finding at all does
    is_on_bmrc: bool = False


KINDS = [
    Kind("Option misspelt", header.option_misspelt, "unknown-option"),
    Kind("`#SBATCH` misspelt or indented", header.marker_misspelt, "directive-misspelled directive-after-command"),
    Kind("One dash for two", header.dash_dropped, "mangled-option unknown-option invalid-value stray-argument"),
    Kind("Typographic dash", header.typographic_dash, "lookalike-character"),
    Kind("Spaces round `=`", header.spaces_round_equals, "stray-argument invalid-value"),
    Kind("Malformed time", header.bad_time, "invalid-value"),
    Kind("Malformed memory", header.bad_memory, "invalid-value stray-argument"),
    Kind("Malformed `--gres`", header.bad_gres, "invalid-value stray-argument"),
    Kind("Hours written as `HH:MM`", header.seconds_dropped, "time-looks-like-hours"),
    Kind("Memory without its unit", header.memory_unit_dropped, "memory-without-unit"),
    Kind("Command above a directive", header.command_above_directive, "directive-after-command"),
    Kind("Variable in a directive", header.variable_in_directive, "variable-in-directive"),
    Kind("Option set twice", header.option_set_twice, "duplicate-option"),
    Kind("Conflicting options", header.conflicting_options, "conflicting-options"),
    Kind("Array tasks share a log", header.array_shares_log, "array-log-collision"),
    Kind("Windows line ends", header.windows_line_ends, "dos-line-endings"),
    Kind("Shebang missing or not first", header.shebang_not_first, "missing-shebang"),
    Kind("`fi` or `done` dropped", body.block_left_open, "shell-syntax"),
    Kind("Continuation broken", body.continuation_broken, "missing-continuation broken-continuation"),
    Kind("Step with too many nodes", body.step_beyond_nodes, "step-exceeds-allocation"),
    Kind("Step with too many GPUs", body.step_beyond_gpus, "step-exceeds-allocation"),
    Kind("More processes than GPUs", body.more_processes_than_gpus, "processes-exceed-gpus"),
    Kind("Launcher awaits more nodes", body.launcher_awaits_more_nodes, "launcher-nodes-mismatch"),
    Kind("Launcher without `srun`", body.srun_dropped_from_launcher, "launcher-without-srun"),
    Kind("Device beyond the GPUs", body.device_beyond_gpus, "device-index-out-of-range visible-devices-overridden"),
    Kind("Container without `--nv`", body.container_without_gpu, "container-without-gpu"),
    Kind("Background work, no `wait`", body.no_wait, "background-without-wait"),
    Kind("`$SLURM_CPUS_PER_TASK` without `-c`", body.option_behind_variable_removed, "unset-slurm-variable"),
    Kind(
        "BMRC: time or GPUs beyond the partition",
        header.beyond_site,
        "time-over-partition-limit gpus-over-node gpu-type-unavailable",
        is_on_bmrc=True,
    ),
    Kind(
        "BMRC: wrong account or partition",
        header.wrong_for_site,
        "gpu-account-missing gpu-on-cpu-partition unknown-partition",
        is_on_bmrc=True,
    ),
    Kind(
        "BMRC: GPU request removed",
        header.gpu_request_removed_on_site,
        "gpu-partition-without-gpu gpu-account-on-cpu-job gpu-code-without-gpu",
        is_on_bmrc=True,
    ),
    Kind("GPU request removed, no site", header.gpu_request_removed, ""),
    Kind("`--array` removed", body.array_removed, ""),
    Kind("Shell variable misspelt", body.variable_misspelt, ""),
    Kind("Program's name misspelt", body.program_misspelt, ""),
    Kind("Module misspelt, no site", body.module_misspelt, ""),
]
