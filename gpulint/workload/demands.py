"""What a program asks of its hardware: particular GPUs, CPUs for its workers, and GPU features."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Annotated, Any

from gpulint.python.program import ALWAYS, NEVER, SOMETIMES, Program, Statement, Variable
from gpulint.shell.text import Text, show
from gpulint.slurm.request import shared, times
from gpulint.source import Span
from gpulint.tables import table
from gpulint.things import Thing
from gpulint.values import Maybe, Version, known, parse_integer
from gpulint.workload.launches import Launch
from gpulint.workload.programs import Run

_DEVICE_NUMBER = (
    r"""(?:cuda:|set_device\(|\.cuda\(|\.[dD]evice\(|cuda["'], *"""
    r"""|(?:gpu|GPU|device|DEVICE)(?:_?(?:id|ID|idx|index|INDEX))? *= *"""
    r"""|--(?:gpu|device)(?:[-_]i\w+)?["'][^)]{0,80}default=)\{?([0-9]+|[A-Z]\w*)\b"""
)
_GLOBAL_RANK_AS_DEVICE = (
    r"""(?:set_device\(|\.cuda\(|\.device\(|cuda:\{)(?:(?:global_)?rank\b|[\w.]*get_rank|int\(os\S*["']RANK)"""
)
_WORKER_NUMBER = r"""(?:orkers|ORKERS|hreads|HREADS)(?:["'][^)]{0,120}?default)?(?: *= *|\(|: int = )(\w+)\b"""
_FEATURE_WORD = r"bf(?:loat)?16|flash_att|fp8|transformer.engine"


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
    if run.program and isinstance(run.gpus, int) and run.gpus:
        yield from _python_devices(run, run.program, run.gpus, _rank_counts(run, launch))


def _python_devices(run: Run, program: Program, gpus: int, ranks: dict[str, int | None]) -> Iterator[Demand]:
    names = table("frameworks")
    for call in program.calls(r"CUDA_VISIBLE_DEVICES[\"']\] *= *[\"']"):
        if call.name == "os.putenv" and program.argument(call, 0) == "CUDA_VISIBLE_DEVICES":
            value = program.argument(call, 1)
            if (index := _highest(str(value))) is not None and program.guard(call) < SOMETIMES:
                yield Demand(
                    run=run,
                    what=f"CUDA_VISIBLE_DEVICES={value}",
                    amount=index,
                    available=run.gpus_granted,
                    locate=call.span,
                )
            return
    # Only a module that names a number or a rank beyond the GPUs is worth parsing.
    patterns = [name for name, kind in names["ranks"].items() if kind != "worker" and (ranks.get(kind) or 0) > gpus]
    patterns += [_GLOBAL_RANK_AS_DEVICE] if (ranks.get("worker") or 0) > gpus else []
    given = re.findall(
        r"(?:cuda:|--\S*(?:gpu|device|cuda)(?:[-_]i\w+)?[= ])([0-9]{1,3})\b", " ".join(program.arguments)
    )
    if any(int(number) >= gpus for number in given):
        patterns.append("add_argument")
    elif any(number >= gpus for number in program.numbers(_DEVICE_NUMBER)):
        patterns.append(_DEVICE_NUMBER)
    for call in program.calls("|".join(patterns)) if patterns else ():
        value = _device_of(program, call, names) if call.is_unconditional else None
        if isinstance(value, Variable):
            count = ranks.get("worker" if value.name.endswith("get_rank") else names["ranks"].get(value.name, "")) or 0
            if count > gpus and program.guard(call) < SOMETIMES:
                yield Demand(run=run, what=value.name, amount=count - 1, available=gpus, is_rank=True, locate=call.span)
        elif isinstance(value, int) and value >= gpus and program.guard(call) < SOMETIMES:
            yield Demand(run=run, what=f"cuda:{value}", amount=value, available=gpus, locate=call.span)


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
    if call.is_one_of(names["device-index-calls"]) and isinstance(first, (int, Variable)):
        return first
    if call.name == "torch.device" and first == "cuda":
        index = program.argument(call, 1)
        return index if isinstance(index, (int, Variable)) else None
    is_device_call = call.is_one_of([*names["device-calls"], *names["device-index-calls"]])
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
    program, cpus = run.program, known(run.cpus)
    if program is None or cpus is None:
        return
    given = re.findall(r"(?:work|thread|cpu|-j)\S*?[= ]([0-9]{1,3})\b", " ".join(program.arguments))
    if not any(int(number) > cpus for number in [*given, *program.numbers(_WORKER_NUMBER)]):
        return
    for call in program.calls("num_workers|set_num_threads"):
        for key in (key for pattern, key in names["worker-arguments"].items() if call.is_one_of([pattern])):
            count = program.argument(call, key)
            if isinstance(count, int) and count > cpus and call.is_unconditional and program.guard(call) != NEVER:
                what = f"{key}={count}" if isinstance(key, str) else f"{call.name}({count})"
                yield Demand(run=run, what=what, amount=count, available=cpus, locate=call.span)


def features(run: Run, oldest: Version) -> Iterator[Demand]:
    """The features that it uses, of those that a GPU of this capability lacks."""
    line = Text.join(" ", run.command.words, run.span)
    for feature in table("frameworks")["features"]:
        if Version(feature["capability"]) <= oldest:
            continue
        match = re.search(feature["options"], line.text) if run.launcher or run.python_call else None
        is_sought = run.job.site or not feature.get("emulated")
        use = _use_of(feature, run.program) if not match and is_sought and run.program else None
        if match or use:
            yield Demand(
                run=run,
                what=show(feature["name"]),
                capability=Version(feature["capability"]),
                instead=feature["instead"],
                locate=use.span if use else _at(line.slice(*match.span()) if match else line),
            )


def _use_of(feature: dict[str, Any], program: Program) -> Statement | None:
    if not program.findall(_FEATURE_WORD) and not re.search(_FEATURE_WORD, " ".join(program.arguments)):
        return None
    if program.findall("is_bf16_supported|get_device_capability"):
        return None
    uses = _imports_of(program, feature.get("imports", []))
    for call in program.calls("|".join([*feature["arguments"], _FEATURE_WORD])):
        keywords = call.data["keywords"].keys()
        values = {key: str(program.argument(call, key)) for key in keywords & feature["arguments"].keys()}
        is_use = any(re.fullmatch(feature["arguments"][key], value) for key, value in values.items())
        if (is_use or call.is_one_of(feature.get("calls", ()))) and program.argument(call, "enabled") in (None, True):
            uses.append(call)
    return next((use for use in uses if use.is_unconditional and program.guard(use) < SOMETIMES), None)


def _imports_of(program: Program, packages: list[str]) -> list[Statement]:
    """The main module's imports of these packages."""
    is_named = packages and program.main.findall("|".join(packages))
    own = takewhile(lambda item: item.module is program.main, program.imports()) if is_named else ()
    return [item for item in own if item.name.partition(".")[0] in packages]


def gpu_need(run: Run) -> Demand | None:
    """The first thing in the program that fails without a GPU, unless the program looks before it leaps."""
    program, names = run.program, table("frameworks")
    if program is None or program.findall(names["cpu-fallback"]):
        return None
    needs = _imports_of(program, names["gpu-only-imports"])
    for call in program.calls("cuda|accelerator|add_argument"):
        device = program.argument(call, 0 if call.name.endswith(".to") else "device")
        is_forced = call.is_one_of(names["trainers"]) and program.argument(call, "accelerator") in ("gpu", "cuda")
        if is_forced or call.is_one_of(names["gpu-calls"]) or (isinstance(device, str) and device.startswith("cuda")):
            needs.append(call)
    need = next((need for need in needs if need.is_unconditional and program.guard(need) == ALWAYS), None)
    return Demand(run=run, what=need.name.removeprefix("?"), locate=need.span) if need else None
