"""The threads and data-loading workers that a program starts."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from gpulint.base.tuples import NamedTuple
from gpulint.base.values import parse_integer
from gpulint.data.tables import table
from gpulint.python.modules import Statement
from gpulint.python.program import Program, ValueTest
from gpulint.python.reachability import BY_CALLBACK
from gpulint.python.skimming import may_spell_number
from gpulint.workload.demands.demand import Demand, last_option
from gpulint.workload.runs import Run


class _Count(NamedTuple):
    statement: Statement
    argument: str | int
    wording: str  # `{}` stands for the number


def worker_counts(run: Run, *, seeks_excess: bool) -> Iterator[Demand]:
    """With `seeks_excess`, counts in Python that the CPUs suffice for may be left out, which spares most parsing."""
    yield from _in_environment(run)
    option = last_option(run, rf"(?:{table('frameworks')['worker-options']})[= ][0-9]{{1,4}}\b")
    if option:
        count = int(re.split("[= ]", option.text)[1])
        yield Demand(run=run, what=option.text, amount=count, available=run.cpus, where=option)
    elif run.program and not seeks_excess:
        yield from _in_python(run, run.program, None)
    elif run.program and isinstance(run.cpus, int):
        yield from _in_python(run, run.program, functools.partial(may_spell_number, least=run.cpus + 1))


def _in_environment(run: Run) -> Iterator[Demand]:
    for name in table("frameworks")["thread-variables"]:
        text = run.variable(name)
        if text is None:
            continue
        count = parse_integer(text.text)
        if not count or (run.program and run.program.assignments(name)):
            continue
        yield Demand(run=run, what=f"{name}={count}", amount=count, available=run.cpus, where=text)


def _in_python(run: Run, program: Program, giving: ValueTest | None) -> Iterator[Demand]:
    for statement, argument, wording in _counts(program, giving):
        amount = parse_integer(str(program.argument(statement, argument)))
        if amount is None:
            continue
        yield Demand(
            run=run,
            what=wording.format(amount),
            amount=amount,
            available=run.cpus,
            where=statement,
            argument=argument,
            worst_guard=BY_CALLBACK,
        )


def _counts(program: Program, giving: ValueTest | None) -> Iterator[_Count]:
    names = table("frameworks")
    for use in program.assignments("|".join(names["thread-variables"])):
        yield _Count(use.statement, 1, use.name + "={}")
    for call in program.calls(names["thread-calls"], giving):
        yield _Count(call, 0, call.name + "({})")
    for function, keyword in names["worker-arguments"].items():
        for call in program.calls_passing([keyword], giving):
            if call.is_one_of([function]):
                yield _Count(call, keyword, keyword + "={}")
