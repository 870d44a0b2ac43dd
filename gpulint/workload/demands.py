"""What a program asks of its hardware: particular GPUs, CPUs for its workers, and GPU features."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from gpulint.python.program import ALWAYS, SOMETIMES, Program, Statement, Variable
from gpulint.shell.text import Text, show
from gpulint.slurm.request import shared, times
from gpulint.source import Span
from gpulint.tables import table
from gpulint.things import Thing
from gpulint.values import Maybe, Version, known, parse_integer
from gpulint.workload.launches import Launch
from gpulint.workload.programs import Run


class Demand(Thing):
    """Something that a program takes for granted."""

    run: Annotated[Run, "The program."]
    what: Annotated[str, "How the script or the Python says it."]
    amount: Annotated[int, "The highest GPU index, or the number of workers or threads."] = 0
    available: Annotated[Maybe[int], "The GPUs or CPUs that there are for it."] = None
    capability: Annotated[Version | None, "The compute capability that a feature needs."] = None
    instead: Annotated[str, "What does without the feature."] = ""
    is_rank: Annotated[bool, "The GPU index is a process's rank."] = False
    locate: Callable[[], Span]  # a position in Python is slow to find

    @property
    def subject(self) -> Thing:
        return self.run.job

    def place(self, name: str | None = None) -> Span:
        return self.locate()


def devices(run: Run, launch: Launch | None) -> Iterator[Demand]:
    lists = {"CUDA_VISIBLE_DEVICES=": run.listed_devices, "the GPU list ": launch and launch.texts.get("devices")}
    for label, text in lists.items():
        if text and (index := _highest(text.text)) is not None:
            yield Demand(run=run, what=label + text.text, amount=index, available=run.gpus_granted, locate=_at(text))
    program, names = run.program, table("frameworks")
    has_ranks = any(number and number > (known(run.gpus) or number) for number in _rank_counts(run, launch).values())
    pattern = (
        r"cuda:\{?[\w.]*[a-z1-9]|(set_device|\.cuda|[dD]evice)\(\s*[1-9A-Z]|CUDA_VISIBLE_DEVICES|[\"']--(device|gpu)"
    )
    if (
        program is None
        or not isinstance(run.gpus, int)
        or not program.mentions("set_device|cuda|device" if has_ranks else pattern)
    ):
        return
    for call in program.calls(["os.putenv"]):
        value = program.argument(call, 1)
        if program.argument(call, 0) == "CUDA_VISIBLE_DEVICES":
            if call.guard < SOMETIMES and (index := _highest(str(value))) is not None:
                yield Demand(
                    run=run,
                    what=f"CUDA_VISIBLE_DEVICES={value}",
                    amount=index,
                    available=run.gpus_granted,
                    locate=call.span,
                )
            return
    for call in program.calls():
        value = _device_of(program, call, names) if call.guard < SOMETIMES else None
        if isinstance(value, Variable):
            count = _rank_counts(run, launch).get(
                "worker" if value.name.endswith("get_rank") else names["ranks"].get(value.name, "")
            )
            if count:
                yield Demand(
                    run=run, what=value.name, amount=count - 1, available=run.gpus, is_rank=True, locate=call.span
                )
        elif isinstance(value, int):
            yield Demand(run=run, what=f"cuda:{value}", amount=value, available=run.gpus, locate=call.span)


def _at(text: Text) -> Callable[[], Span]:
    return lambda: text.place


def _highest(listing: str) -> int | None:
    return max(map(int, listing.split(","))) if re.fullmatch(r"[0-9]{1,4}(, ?[0-9]{1,4})*", listing) else None


def _rank_counts(run: Run, launch: Launch | None) -> dict[str, int | None]:
    counts: dict[str, Maybe[int]] = {}
    if run.launcher and launch:
        counts = {"local-worker": launch.processes, "worker": times(launch.processes, launch.nodes)}
    elif run.step:
        counts = {"local-task": run.step.tasks_per_node, "task": run.step.tasks}
    counts["local-mpi"] = mpi_processes(run)
    return {name: known(count) for name, count in counts.items()}


def mpi_processes(run: Run) -> Maybe[int]:
    """The ranks that mpirun starts on the fullest node."""
    for _, wrapping in run.wrappers:
        numbers = {name.lstrip("-"): parse_integer(text.text) for name, text in wrapping.options.items() if text}
        if wrapping.spec.get("fans-out"):
            total = numbers.get("np") or numbers.get("n")
            return (
                numbers.get("npernode") or numbers.get("ppn") or numbers.get("N") or shared(total, run.job.node_count)
            )
    return None


def _device_of(program: Program, call: Statement, names: dict[str, Any]) -> int | Variable | None:
    """The GPU that a call names: by index, or by a variable that holds one."""
    first = program.argument(call, 0)
    if call in program.named(names["device-index-calls"]) and isinstance(first, (int, Variable)):
        return first
    if call.name == "torch.device" and first == "cuda":
        index = program.argument(call, 1)
        return index if isinstance(index, (int, Variable)) else None
    is_device_call = call in program.named([*names["device-calls"], *names["device-index-calls"]])
    for value in (first if is_device_call else None, program.argument(call, "device")):
        if isinstance(value, Variable) or (isinstance(value, str) and re.fullmatch("cuda:[0-9]{1,4}", value)):
            return value if isinstance(value, Variable) else int(value[5:])
    return None


def workers(run: Run) -> Iterator[Demand]:
    names = table("frameworks")
    for name in names["thread-variables"]:
        text = run.command.variable(name)
        if text and (count := parse_integer(text.text)):
            yield Demand(run=run, what=f"{name}={count}", amount=count, available=run.cpus, locate=_at(text))
    program = run.program if isinstance(run.cpus, int) else None
    if program is None or not program.mentions("num_workers|set_num_threads"):
        return
    # Parsing is slow, so first see whether any number that could reach the call is large enough.
    numbers = program.numbers_near(r"(?i)work|thread|cpu|nw\b")
    if not any(number > (known(run.cpus) or 0) for number in numbers):
        return
    for pattern, key in names["worker-arguments"].items():
        for call in program.calls([pattern]):
            count = program.argument(call, key)
            if isinstance(count, int) and call.data["guard"] < SOMETIMES:
                what = f"{key}={count}" if isinstance(key, str) else f"{call.name}({count})"
                yield Demand(run=run, what=what, amount=count, available=run.cpus, locate=call.span)


def features(run: Run) -> Iterator[Demand]:
    line = Text.join(" ", run.command.words, run.span)
    for feature in table("frameworks")["features"]:
        match = re.search(feature["options"], line.text) if run.launcher or run.python_call else None
        use = None if match or run.program is None else _use_of(feature, run.program)
        if match or use:
            yield Demand(
                run=run,
                what=show(feature["name"]),
                capability=Version(feature["capability"]),
                instead=feature["instead"],
                locate=use.span if use else _at(line.slice(*match.span()) if match else line),
            )


def _use_of(feature: dict[str, Any], program: Program) -> Statement | None:
    if not program.mentions(r"bf(loat)?16|flash_att|fp8|transformer.engine") or program.mentions(
        "is_bf16_supported|get_device_capability"
    ):
        return None
    uses = [item for item in program.imports() if item.name.partition(".")[0] in feature.get("imports", ())]
    uses += program.calls(feature.get("calls", ()))
    for call in program.calls():
        values = {
            key: program.argument(call, key) for key in feature["arguments"].keys() & call.data["keywords"].keys()
        }
        if (
            any(re.fullmatch(feature["arguments"][key], str(value)) for key, value in values.items())
            and "enabled" not in call.data["keywords"]
        ):
            uses.append(call)
    return next((use for use in uses if use.guard < SOMETIMES), None)


def gpu_need(run: Run) -> Demand | None:
    """The first thing in the program that fails without a GPU, unless the program looks before it leaps."""
    program, names = run.program, table("frameworks")
    if (
        program is None
        or not program.mentions("|".join(["cuda", "gpu", *names["gpu-only-imports"]]))
        or program.mentions(names["cpu-fallback"])
    ):
        return None
    needs = [item for item in program.imports() if item.name.partition(".")[0] in names["gpu-only-imports"]]
    for call in program.calls():
        device = program.argument(call, 0) if call.name.endswith(".to") else program.argument(call, "device")
        is_forced = call in program.named(names["trainers"]) and program.argument(call, "accelerator") in (
            "gpu",
            "cuda",
        )
        if (
            is_forced
            or call in program.named(names["gpu-calls"])
            or (isinstance(device, str) and device.startswith("cuda"))
        ):
            needs.append(call)
    need = next((need for need in needs if need.guard == ALWAYS), None)
    return need and Demand(run=run, what=need.name.removeprefix("?"), locate=need.span)
