"""How many workers a program starts, and on how many nodes it expects to be started."""

from __future__ import annotations

import re
from typing import Annotated, Any

from gpulint.python.program import NEVER, SOMETIMES, Program, Statement
from gpulint.shell.text import Text, settled
from gpulint.slurm.job import Job
from gpulint.slurm.request import first_set, times
from gpulint.source import Span
from gpulint.tables import table
from gpulint.things import Thing, fact
from gpulint.values import Maybe, Unknown, known, parse_integer
from gpulint.workload.invocations import Invocation
from gpulint.workload.programs import Run


class Launch(Thing):
    """A launcher such as torchrun, or Python that expects one process for each GPU."""

    name: Annotated[str, "`torchrun`, `accelerate`, `Trainer` and so on."]
    run: Annotated[Run, "The program."]
    is_per_task: Annotated[bool, "It starts no workers itself, but expects srun to start one task for each."] = False
    spreads: Annotated[bool, "It reaches other nodes by itself, or is started on them by mpirun."] = False
    processes: Annotated[Maybe[int], "Workers on each node, one GPU each."] = None
    takes_all_gpus: Annotated[bool, "It starts a worker for every GPU that it sees."] = False
    nodes: Annotated[Maybe[int], "The nodes that it waits for."] = None
    rank: Annotated[Maybe[int], "The node number that it is given, if it needs one."] = None
    process_option: Annotated[str, "The option that sets `processes`."] = ""
    counts_all_nodes: Annotated[bool, "That option counts the workers of all nodes."] = False
    node_option: Annotated[str, "The option that sets `nodes`."] = ""
    rank_option: Annotated[str, "The option that sets `rank`."] = ""
    texts: dict[str, Text]
    call: Statement | None = None

    @property
    def subject(self) -> Thing:
        return self.run.job

    def place(self, name: str | None = None) -> Span:
        text = self.texts.get(name or "")
        return (
            self.call.span() if self.call and name in ("processes", "nodes") else text.place if text else self.run.span
        )

    @fact
    def job(self) -> Job:
        """The job."""
        return self.run.job

    @fact
    def gpus(self) -> Maybe[int]:
        """GPUs that its workers on one node have between them."""
        run = self.run
        if self.is_per_task and run.step and self.job.is_exclusive is False:
            return run.step.gpus_on_node
        return run.gpus

    @fact
    def copies_per_node(self) -> Maybe[int]:
        """How many times srun starts it on a node; 1 without srun."""
        return self.run.step.tasks_per_node if self.run.step else 1

    @fact
    def started_nodes(self) -> Maybe[int]:
        """On how many nodes srun starts it; 1 without srun."""
        return self.run.step.node_count if self.run.step else 1


def find_launches(run: Run) -> list[Launch]:
    if run.launcher:
        return [_from_launcher(run, run.launcher)]
    program, names = run.program, table("frameworks")
    is_under_mpi = any(wrapping.spec.get("fans-out") for _, wrapping in run.wrappers)
    if program is None or is_under_mpi or not isinstance(run.job.gpus, int) or not run.job.gpus:
        return []
    # With one task and nothing said of devices, a Trainer takes what there is.
    is_at_stake = run.job.tasks != 1 or program.findall(r"(?:devices|gpus|num_nodes) *=")
    calls = (
        program.calls(r"(?s)\A(?=.*(?:import|from) (?:pytorch_)?lightning).*\b(?:Trainer|Fabric)\(")
        if is_at_stake
        else []
    )
    trainers = [call for call in calls if call.is_one_of(names["trainers"])]
    is_certain = len(trainers) == 1 and trainers[0].is_unconditional and program.guard(trainers[0]) != NEVER
    launches = [_from_trainer(run, program, trainers[0])] if is_certain else []
    for call in [
        call for call in program.calls(r"distributed\.initialize\(\)") if call.is_one_of(names["one-gpu-per-task"])
    ][:1]:
        if program.guard(call) < SOMETIMES and not (call.data["arguments"] or call.data["keywords"]):
            tasks = run.step.tasks_per_node if run.step else run.job.tasks_per_node
            launches.append(
                Launch(
                    name=call.name,
                    run=run,
                    is_per_task=True,
                    processes=tasks,
                    texts={},
                    call=call,
                    process_option="--ntasks-per-node",
                )
            )
    return launches


def _from_trainer(run: Run, program: Program, call: Statement) -> Launch:
    devices, nodes = (program.argument(call, key) for key in ("devices", "num_nodes"))
    devices = program.argument(call, "gpus") if devices is None else devices
    is_automatic = devices in (None, "auto", -1, "-1")
    if program.argument(call, "accelerator") not in (None, "auto", "gpu", "cuda"):
        devices, is_automatic = Unknown("the accelerator is not a GPU"), False
    # Lightning leaves the tasks to srun unless it is told that it runs interactively.
    is_own_launcher = (
        run.job.name in ("bash", "interactive")
        or bool(program.findall(r"Environment\(|(?:del |pop\().{0,20}SLURM_"))
        or bool(program.argument(call, "plugins"))
    )
    return Launch(
        name=call.name.rpartition(".")[2],
        run=run,
        is_per_task=not is_own_launcher,
        spreads=is_own_launcher,
        processes=None if is_automatic else len(devices) if isinstance(devices, list) else _number(devices),
        takes_all_gpus=is_automatic,
        nodes=1 if nodes is None else _number(nodes),
        process_option="devices",
        node_option="num_nodes",
        texts={},
        call=call,
    )


def _number(value: Any) -> int | Unknown:
    return value if isinstance(value, (int, Unknown)) else Unknown("the Python computes the value as it runs")


def _from_launcher(run: Run, invocation: Invocation) -> Launch:
    spec, given = invocation.spec, invocation.options
    spreads = spec.get("spreads")
    launch = Launch(name=invocation.name, run=run, texts={})
    launch.spreads = any(wrapping.spec.get("fans-out") for _, wrapping in run.wrappers) or (
        spreads is not None
        and not given.keys() & spreads.get("unless", [])
        and bool(given.keys() & spreads.get("with", given.keys()) or "with" not in spreads)
    )

    def read(fact_name: str, names: list[str]) -> Maybe[str]:
        variables = (
            run.command.variable(spec["variables"] + name.upper().replace("-", "_"))
            for name in names
            if "variables" in spec
        )
        text = next((given[name] for name in names if name in given), None) or next(filter(None, variables), None)
        if text:
            launch.texts.setdefault(fact_name, text)
            return settled(text.text)
        if invocation.is_open or spec.get("config") in given:
            return Unknown(f"{invocation.name} may be given --{names[0] if names else '...'} where gpulint cannot see")
        return next((str(spec["defaults"][name]) for name in names if name in spec.get("defaults", ())), None)

    def count(fact_name: str, names: list[str]) -> Maybe[int]:
        text = read(fact_name, names)
        if not isinstance(text, str):
            return text
        launch.takes_all_gpus |= fact_name == "processes" and text in ("gpu", "auto")
        number = parse_integer(text.partition(":")[0])
        return number if number is not None and number >= 0 else None

    is_alone = bool(given.keys() & spec.get("alone", []))
    launch.nodes = count("nodes", spec.get("nodes", []))
    if "total-processes" in spec:
        total, nodes = (
            count("processes", spec["total-processes"]),
            first_set(launch.nodes, 1 if run.job.node_count == 1 else None),
        )
        launch.processes = (
            total // nodes
            if isinstance(total, int) and isinstance(nodes, int) and nodes
            else Unknown("the number of workers is not known")
        )
        launch.counts_all_nodes = True
    else:
        launch.processes = times(*(count("processes", names) for names in spec["processes"]))
    if given.keys() & spec.get("uncounted", []) or (spec.get("one-node-only") and run.job.node_count != 1):
        launch.processes = Unknown(f"{invocation.name} picks its own GPUs")
    rendezvous = spec.get("rendezvous")
    backend = read("backend", [rendezvous["option"]]) if rendezvous else None
    if not is_alone and not launch.spreads:
        needs_rank = backend is None or (rendezvous and known(backend) in rendezvous["ranked"])
        launch.rank = (
            backend if isinstance(backend, Unknown) else count("rank", spec.get("rank", [])) if needs_rank else None
        )
    launch.process_option = _spelling(run, spec.get("total-processes") or spec["processes"][0])
    launch.node_option, launch.rank_option = _spelling(run, spec.get("nodes", [])), _spelling(run, spec.get("rank", []))
    if spec.get("devices") in given:
        launch.texts["devices"] = given[spec["devices"]]
    return launch


def _spelling(run: Run, names: list[str]) -> str:
    """The option as this command spells it, or with underscores, which every version takes."""
    pattern = re.compile("--?(" + "|".join(name.replace("-", "[-_]") for name in names) + ")(?==|$)")
    written = next((match[0] for word in run.command.words if (match := pattern.match(word.text))), None)
    return (written or "--" + names[0].replace("-", "_")) if names else ""
