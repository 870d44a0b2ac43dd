"""The GPU features that a program uses: bfloat16, FlashAttention and FP8."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import Any

from gpulint.base.values import Version
from gpulint.data.tables import table
from gpulint.python.modules import Statement
from gpulint.python.program import Program
from gpulint.text.symbolic import Text
from gpulint.workload.demands.demand import Demand, last_option
from gpulint.workload.runs import Run


def feature_uses(run: Run) -> Iterator[Demand]:
    """For each feature, the option that asks for it, or else the first Python that does and is certain to run."""
    for feature in table("frameworks")["features"]:
        where = _find_use(feature, run)
        if where is None:
            continue
        demand = Demand(
            run=run,
            what=feature["name"],
            capability=Version(feature["capability"]),
            instead=feature["instead"],
            where=where,
            find_test=lambda: _asks_what_the_gpu_can_do(run.program),
        )
        if isinstance(where, Statement):
            demand.argument = next(filter(where.given, feature["arguments"]), None)
        yield demand


def is_lacking(use: Demand, oldest: Version) -> bool:
    """A run is certain to use the feature, and a GPU of this capability does not have it."""
    if use.is_in_python and _is_emulated(use) and not use.run.job.site:
        return False
    return use.capability is not None and use.capability > oldest and use.is_certain


def _is_emulated(use: Demand) -> bool:
    return any(feature.get("emulated") for feature in table("frameworks")["features"] if feature["name"] == use.what)


def _asks_what_the_gpu_can_do(program: Program | None) -> bool:
    return program is not None and program.says(table("frameworks")["feature-tests"])


def _find_use(feature: dict[str, Any], run: Run) -> Text | Statement | None:
    if option := last_option(run, feature["options"]):
        return option
    program = run.program
    if program is None:
        return None
    calls = []
    if "calls" in feature:
        calls += program.calls(feature["calls"])
    for keyword, pattern in feature["arguments"].items():
        passing = program.calls_passing([keyword], giving=functools.partial(_is_found, pattern))
        calls += [call for call in passing if re.fullmatch(pattern, str(program.argument(call, keyword)))]
    uses = program.main_imports(feature.get("imports", []))
    uses += [call for call in program.in_order(calls) if _is_in_force(call, program)]
    return next(filter(program.reaches, uses), None)


def _is_found(pattern: str, text: str) -> bool:
    return re.search(pattern, text) is not None


def _is_in_force(call: Statement, program: Program) -> bool:
    """It is neither switched off nor meant for the CPU."""
    devices = [program.argument(call, key) for key in (0, "device", "device_type")]
    if ".cpu." in call.name or "cpu" in devices:
        return False
    return program.argument(call, "enabled") in (None, True)
