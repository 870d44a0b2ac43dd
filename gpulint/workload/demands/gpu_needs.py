"""What in a program fails without a GPU."""

from __future__ import annotations

from collections.abc import Iterator

from gpulint.data.tables import table
from gpulint.python.modules import Statement
from gpulint.python.program import Program
from gpulint.python.reachability import ALWAYS
from gpulint.text.symbolic import show
from gpulint.workload.demands.demand import Demand
from gpulint.workload.runs import Run


def gpu_uses(run: Run) -> Iterator[Demand]:
    if run.usage:
        if run.usage.needs_gpu:
            yield Demand(run=run, what=show(run.usage.cause.text), where=run.usage.cause)
        return
    program = run.program
    if program is None or {"-h", "--help"} & {*program.arguments}:
        return
    for statement, argument in _statements(program).items():
        yield Demand(
            run=run,
            what=statement.name.removeprefix("?"),
            where=statement,
            argument=argument,
            worst_guard=ALWAYS,
            find_test=lambda: _asks_for_gpu_first(program),
        )


def _asks_for_gpu_first(program: Program) -> bool:
    """Printing or asserting that there is a GPU is no fallback."""
    return any(not call.data["is_only_reported"] for call in program.calls(table("frameworks")["gpu-tests"]))


def _names_cuda(text: str) -> bool:
    return "cuda" in text


def _statements(program: Program) -> dict[Statement, str | int | None]:
    """Each with the argument that names the GPU, if one does."""
    names = table("frameworks")
    found: dict[Statement, str | int | None] = dict.fromkeys(program.main_imports(names["gpu-only-imports"]))
    found |= dict.fromkeys(program.calls(names["gpu-calls"]))

    def take(calls: list[Statement], argument: str | int, *starts: str) -> None:
        for call in calls:
            value = program.argument(call, argument)
            if isinstance(value, str) and value.startswith(starts):
                found[call] = argument

    take(program.calls(["*.to"], _names_cuda), 0, "cuda")
    take(program.calls_passing(["device"], _names_cuda), "device", "cuda")
    take(program.calls(names["trainers"]), "accelerator", "gpu", "cuda")
    for argument in (0, "backend"):
        take(program.calls(["*init_process_group"]), argument, "nccl")
    return {statement: found[statement] for statement in program.in_order(found)}
