"""Faults in what a job runs. Each function gives the faulty text, or None if the script has no place for its fault."""

import re

from planting.header_faults import misspelt
from planting.script import complaint_of_bash

SRUN = r"^\s*(?:time\s+)?srun\b"
TORCHRUN = r"(?:torchrun|torch\.distributed\.(?:run|launch))\s"
PROCESSES = r"(--nproc[-_]per[-_]node(?:=|\s+))(?:\d+|\"?\$\{?\w+\}?\"?|auto|gpu)(?=\s)"
MACHINES = r"(--(?:nnodes|num_machines)(?:=|\s+))(?:\d+|\"?\$\{?\w+\}?\"?)(?=\s)"
PYTHON = r"^\s*(?:srun\s+)?python[\d.]*\s"


def block_left_open(script, random):
    statement = script.find(r"^\s*(fi|done)\s*$")
    faulty = statement and script.with_lines(statement.start, statement.end)
    return faulty if faulty and complaint_of_bash(faulty) else None


def continuation_broken(script, random):
    before_option = r"[ \t]+\\(\n\s*--?[A-Za-z])"
    statement = script.find(r"^[^\"'(`]*" + before_option)
    return statement and script.with_edit(statement, before_option, random.choice([r"\1", r" \\ \1", r" \\ # why\1"]))


def plain_srun(script, own_options):
    """A step that sets none of these options itself, in a job of one component."""
    statement = script.find(SRUN)
    if not statement or "hetjob" in script.text or re.search(rf"\s(?:{own_options}|--jobid)", statement.text):
        return None
    if re.search(r"srun\s+\"?\$", statement.text):  # the variable may hold them
        return None
    return statement


def step_beyond_nodes(script, random):
    nodes = script.count("nodes")
    statement = nodes and plain_srun(script, "-N|-n|--nodes|--ntasks")
    return statement and script.with_edit(statement, "srun", f"srun --nodes={nodes + 1} --ntasks={nodes + 1}")


def step_beyond_gpus(script, random):
    gpus = script.gpus_per_node
    statement = gpus and plain_srun(script, "--gres|--gpus|-G")
    return statement and script.with_edit(statement, "srun", f"srun --gres=gpu:{gpus * 2}")


def more_processes_than_gpus(script, random):
    gpus = script.gpus_per_node
    statement = gpus and script.find(PROCESSES)
    return statement and script.with_edit(statement, PROCESSES, rf"\g<1>{gpus * 2}")


def launcher_awaits_more_nodes(script, random):
    nodes = script.count("nodes")
    statement = nodes and "--standalone" not in script.text and script.find(MACHINES)
    return script.with_edit(statement, MACHINES, rf"\g<1>{nodes * 2}") if statement else None


def srun_dropped_from_launcher(script, random):
    if (script.count("nodes") or 1) == 1:
        return None
    before_launcher = rf"^(\s*)srun\s(?:\s|\\\n|--?[\w-]+(?:=\S+)?\s)*(?=(?:python\S* -m )?{TORCHRUN})"
    statement = script.find(before_launcher, at_top_level=True)
    if not statement or not re.search(r"--nnodes[= ]+\"?(\$|[2-9]|1\d)", statement.text):
        return None
    return script.with_edit(statement, before_launcher, r"\1")


def device_beyond_gpus(script, random):
    gpus = script.gpus_per_node
    statement = gpus and "CUDA_VISIBLE_DEVICES" not in script.text and script.find(r"^\s*python[\d.]*\s")
    if not statement:
        return None
    return script.with_lines(statement.start, statement.start, f"export CUDA_VISIBLE_DEVICES={gpus}")


def container_without_gpu(script, random):
    flag = r"(\b(?:singularity|apptainer)\s+(?:exec|run)\b[^|;]*?)\s--nv(?=\s)"
    statement = script.gpus_per_node and not re.search("(APPTAINER|SINGULARITY)_NV", script.text) and script.find(flag)
    if not statement or "nvidia-smi" in statement.text:
        return None
    return script.with_edit(statement, flag, r"\1")


def no_wait(script, random):
    """The job's last command is sent to the background, or the `wait` that ends it is dropped."""
    last = script.statements[-1]
    if last.text.strip() == "wait" and script.find(r"[^&]&\s*$") and len(re.findall(r"\bwait\b", script.text)) == 1:
        return script.with_lines(last.start, last.end)
    is_work = re.match(r"(srun|mpirun|python[\d.]*|torchrun|Rscript|singularity|apptainer)\s", last.text)
    if not is_work or re.search(r"[#;&]|<<|\\\s*$", last.text) or "trap" in script.text:
        return None
    return script.with_edit(last, r"\s*\Z", " &") if script.find(rf"\A{re.escape(last.text)}\Z") == last else None


def option_behind_variable_removed(script, random):
    """The script still hands `$SLURM_CPUS_PER_TASK` to a program."""
    directive = script.directive("cpus-per-task")
    is_guarded = re.search(r"SLURM_CPUS_PER_TASK(:?[-=]|.*\])", script.text)
    if not directive or is_guarded or not script.find(r"^[^#=]*\s-[\w@-]+[= ]\"?\$\{?SLURM_CPUS_PER_TASK"):
        return None
    return script.with_directive(directive)


def array_removed(script, random):
    directive = script.directive("array")
    if not directive or not script.find(r"\$\{?SLURM_ARRAY_TASK_ID\b(?!:?-)"):
        return None
    return script.with_directive(directive)


def variable_misspelt(script, random):
    names = re.findall(r"(?m)^(?:export )?([A-Za-z]\w{3,})=", script.text)
    if not names:
        return None
    name = random.choice(names)
    use = rf"(\$\{{?){name}\b"
    statement = script.find(rf"^[^#']*{use}")
    return statement and script.with_edit(statement, use, r"\g<1>" + misspelt(name, random))


def program_misspelt(script, random):
    name = r"([A-Za-z]\w{3,})(?=\.py\b)"
    statement = script.find(PYTHON + r"[^#]*?" + name)
    return statement and script.with_edit(statement, name, lambda match: misspelt(match[1], random))


def module_misspelt(script, random):
    name = r"^(\s*module load\s+)([A-Za-z]{4,})"
    statement = script.find(name)
    return statement and script.with_edit(statement, name, lambda match: match[1] + misspelt(match[2], random))
