"""Launches that a program's own Python makes: Lightning, JAX, vLLM, `spawn` and torch.distributed."""

from __future__ import annotations

import math

from gpulint.base.values import known, parse_integer
from gpulint.data.tables import table
from gpulint.python.inputs import Variable
from gpulint.python.modules import Statement
from gpulint.python.program import Program
from gpulint.python.reachability import BY_CALLBACK
from gpulint.workload.launching.launch import Launch
from gpulint.workload.launching.lightning import trainer_launch
from gpulint.workload.runs import Run


def python_launches(run: Run, program: Program) -> list[Launch]:
    launches = [find(run, program) for find in (_lightning, _jax, _engine, _process_group, _spawn)]
    return list(filter(None, launches))


def _only_call(program: Program, kind: str) -> Statement | None:
    calls = program.calls(table("frameworks")[kind])
    if len(calls) == 1 and program.reaches(calls[0], BY_CALLBACK):
        return calls[0]
    return None


def _lightning(run: Run, program: Program) -> Launch | None:
    call = _only_call(program, "trainers")
    if call is None:
        return None
    # With one task and nothing said of devices, a Trainer takes what there is.
    is_one_process = run.job.tasks == 1 and not (run.step and run.gpus != 1)
    if is_one_process and not any(map(call.given, ("devices", "gpus", "num_nodes"))):
        return None
    return trainer_launch(run, program, call)


def _spawn(run: Run, program: Program) -> Launch | None:
    """A program that starts its own workers. Only its being started several times on a node tells anything."""
    if run.step is None or (known(run.step.tasks_per_node) or 1) == 1:
        return None
    call = _only_call(program, "spawners")
    if call is None or not program.reaches(call):
        return None
    count = program.argument(call, "nprocs") or program.argument(call, 2)
    launch = Launch(name="spawn", run=run, process_option="nprocs", texts={}, call=call)
    if count == Variable("torch.cuda.device_count"):
        launch.takes_all_gpus = True
    elif isinstance(count, int):
        launch.processes = count
    else:
        return None
    return launch


def _jax(run: Run, program: Program) -> Launch | None:
    call = _only_call(program, "one-gpu-per-task")
    if call is None or call.data["arguments"] or call.data["keywords"] or not program.reaches(call):
        return None
    if run.command.variable("JAX_LOCAL_DEVICE_IDS") or program.says("JAX_LOCAL_DEVICE_IDS"):
        return None
    launch = Launch(name=call.name, run=run, is_per_task=True, process_option="--ntasks-per-node", texts={}, call=call)
    launch.processes = (run.step or run.job).tasks_per_node
    if run.step:
        launch.nodes = run.step.node_count
    return launch


def _engine(run: Run, program: Program) -> Launch | None:
    """vLLM as a library. On several nodes, Ray or vLLM itself spreads the workers."""
    if run.job.node_count != 1:
        return None
    call = _only_call(program, "engines")
    if call is None or program.argument(call, "distributed_executor_backend") == "external_launcher":
        return None
    sizes = [program.argument(call, f"{kind}_parallel_size") or 1 for kind in ("tensor", "pipeline", "data")]
    if not all(isinstance(size, int) for size in sizes):
        return None
    processes = math.prod(sizes)
    # Only too many workers tell anything: the rest of the program may use the other GPUs.
    if not isinstance(run.gpus, int) or processes <= run.gpus:
        return None
    return Launch(name="vllm", run=run, processes=processes, process_option="tensor_parallel_size", texts={}, call=call)


def _process_group(run: Run, program: Program) -> Launch | None:
    """torch.distributed, when it takes its rank from a RANK that is the same in every task."""
    text = run.command.variable("RANK")
    if run.step is None or text is None:
        return None
    rank = parse_integer(text.text)
    if rank is None or program.says("SLURM_PROCID") or program.assignments("RANK"):
        return None
    if program.calls(["os.environ.update"]):
        return None
    call = _only_call(program, "process-groups")
    if call is None or len(call.data["arguments"]) > 2:
        return None
    if program.argument(call, "rank") not in (None, Variable("RANK")):
        return None
    return Launch(
        name="init_process_group",
        run=run,
        is_per_task=True,
        nodes=run.step.node_count,
        rank=rank,
        rank_option="RANK",
        texts={"rank": text},
    )
