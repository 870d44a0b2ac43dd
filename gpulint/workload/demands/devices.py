"""The GPUs that a program picks by number."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from gpulint.base.tuples import NamedTuple
from gpulint.base.values import known
from gpulint.data.tables import table
from gpulint.python.inputs import Variable
from gpulint.python.modules import Statement
from gpulint.python.program import Program
from gpulint.python.reachability import BY_CALLBACK
from gpulint.python.skimming import may_spell_number
from gpulint.text.symbolic import Text, as_symbol, show
from gpulint.workload.demands.demand import Demand
from gpulint.workload.demands.ranks import rank_counts
from gpulint.workload.runs import VISIBLE_DEVICES, Run

if TYPE_CHECKING:
    from gpulint.workload.launching.launch import Launch

_COMPARES_GPU_COUNT = r"device_count\(\) <>|<> .*device_count\(\)"


class _Choice(NamedTuple):
    argument: str | int
    device: int | Variable


def device_uses(run: Run, launch: Launch | None, *, seeks_missing: bool = False) -> Iterator[Demand]:
    """With `seeks_missing`, calls that pick a GPU which is there may be left out, which spares most parsing."""
    program = run.program
    own_settings = []
    if program:
        own_settings = program.assignments(VISIBLE_DEVICES)
    if run.listed_devices and not own_settings:
        yield from _in_list(run, f"{VISIBLE_DEVICES}=", run.listed_devices)
    if launch and "devices" in launch.texts:
        yield from _in_list(run, "the GPU list ", launch.texts["devices"])
    if run.usage and (device := run.usage.highest_device()):
        index, option = device
        yield Demand(run=run, what=show(option.text), amount=index, available=run.gpus, where=option, is_listed=True)
    if program is None:
        return
    if len(own_settings) == 1:
        yield from _in_own_setting(run, program, own_settings[0].statement)
    if own_settings or not isinstance(run.gpus, int) or not run.gpus:
        return
    yield from _in_calls(run, program, rank_counts(run, launch), seeks_missing)
    if launch and launch.call:
        yield from _in_framework(launch, launch.call)


def _in_list(run: Run, label: str, text: Text) -> Iterator[Demand]:
    symbol = as_symbol(text.text)
    array = known(run.job.array)
    index = _highest(text.text)
    if symbol and array and symbol.label == "$SLURM_ARRAY_TASK_ID":
        index = array.last
    if index is not None:
        yield Demand(
            run=run, what=label + show(text.text), amount=index, available=run.gpus_granted, where=text, is_listed=True
        )


def _in_own_setting(run: Run, program: Program, setting: Statement) -> Iterator[Demand]:
    listing = program.argument(setting, 1)
    index = _highest(str(listing))
    if index is not None:
        what = f"{VISIBLE_DEVICES}={listing}"
        yield Demand(
            run=run, what=what, amount=index, available=run.gpus_granted, where=setting, argument=1, is_listed=True
        )


def _highest(listing: str) -> int | None:
    if not re.fullmatch(r"[0-9]{1,4}(, ?[0-9]{1,4})*", listing):
        return None
    return max(map(int, listing.split(",")))


def _in_framework(launch: Launch, call: Statement) -> Iterator[Demand]:
    """Lightning and JAX give each task the GPU with its local rank, or with that place in a list."""
    run = launch.run
    count = known(launch.processes)
    demand = Demand(run=run, what="", available=run.gpus, where=call, worst_guard=BY_CALLBACK)
    if launch.listed_gpus:
        demand.what = f"devices={launch.listed_gpus}"
        demand.amount = max(launch.listed_gpus)
        demand.is_listed = True
        yield demand
    elif launch.is_per_task and run.step and count:
        demand.what = f"the local rank in {launch}"
        demand.amount = count - 1
        demand.is_rank = True
        yield demand


def _in_calls(run: Run, program: Program, ranks: dict[str, int], seeks_missing: bool) -> Iterator[Demand]:
    names = table("frameworks")
    giving = None
    if seeks_missing:
        giving = functools.partial(_may_name_missing_gpu, known(run.gpus) or 0, ranks)
    calls = program.calls(names["device-calls"], giving) + program.calls_passing(names["device-arguments"], giving)
    for call in program.in_order(calls):
        choice = _choice_in(program, call)
        if choice is None:
            continue
        argument, device = choice
        demand = Demand(run=run, what="", available=run.gpus, where=call, argument=argument)
        if isinstance(device, int):
            demand.what = f"cuda:{device}"
            demand.amount = device
            demand.find_test = functools.partial(_may_be_replaced, call)
            yield demand
        elif count := device.processes or ranks.get(device.name):
            demand.what = device.name
            demand.amount = count - 1
            demand.is_rank = True
            yield demand


def _may_name_missing_gpu(gpus: int, ranks: dict[str, int], text: str) -> bool:
    """False only if the text has no number beyond the GPUs, and no rank that outgrows them."""
    if may_spell_number(text, least=gpus):
        return True
    return any(count > gpus and name.rpartition(".")[2] in text for name, count in ranks.items())


def _may_be_replaced(call: Statement) -> bool:
    """Naming a device does no harm if the code then counts the GPUs and picks another."""
    return call.name == "torch.device" and call.module.computes(_COMPARES_GPU_COUNT, "device_count")


def _choice_in(program: Program, call: Statement) -> _Choice | None:
    """The GPU that a call names: by index, or by a variable that holds one."""
    for argument, takes_number in _device_arguments(program, call).items():
        device = _index(program.argument(call, argument), takes_number)
        if device is not None:
            return _Choice(argument, device)
    return None


def _device_arguments(program: Program, call: Statement) -> dict[str | int, bool]:
    """The arguments that may hold a device, and whether a bare number there is one."""
    names = table("frameworks")
    if call.name == "torch.device" and program.argument(call, 0) == "cuda":
        return {1: True}
    arguments: dict[str | int, bool] = {}
    if call.is_one_of(names["device-calls"]):
        arguments[0] = not call.name.endswith(".to") or call.module.says("torch")  # units have `.to` too
    for keyword in names["device-arguments"]:
        arguments[keyword] = call.is_one_of(names["device-number-calls"])
    return arguments


def _index(value: Any, takes_number: bool) -> int | Variable | None:
    if isinstance(value, Variable):
        return value
    if isinstance(value, str) and re.fullmatch("cuda:[0-9]{1,4}", value):
        return int(value.removeprefix("cuda:"))
    if isinstance(value, list) and value and all(type(item) is int for item in value):
        value = max(value)
    if takes_number and type(value) is int:
        return value
    return None
