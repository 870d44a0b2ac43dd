"""Something that a program takes for granted."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

from gpulint.base.values import Maybe, Version
from gpulint.facts.things import Thing, fact
from gpulint.python.reachability import WITH_GPU
from gpulint.text.assumptions import assumed
from gpulint.text.source import Span
from gpulint.text.symbolic import Text
from gpulint.workload.runs import Run

if TYPE_CHECKING:
    from gpulint.python.modules import Statement


class Demand(Thing):
    """Something that a program takes for granted."""

    run: Annotated[Run, "The program."]
    what: Annotated[str, "How the script or the Python says it."]
    amount: Annotated[int, "The highest GPU index, or the number of workers or threads."] = 0
    available: Annotated[Maybe[int], "The GPUs or CPUs that there are for it."] = None
    capability: Annotated[Version | None, "The compute capability that a feature needs."] = None
    instead: Annotated[str, "What does without the feature."] = ""
    is_rank: Annotated[bool, "The GPU index is a process's rank."] = False
    is_listed: bool = False  # it is in a list of the GPUs to use, and not picked by a call
    where: Text | Statement
    argument: str | int | None = None  # of the statement, which holds the value
    worst_guard: int = WITH_GPU  # the least certain way of getting to the statement that counts
    find_test: Callable[[], bool] | None = None

    @property
    def subject(self) -> Thing:
        return self.run.job

    def place(self, name: str | None = None) -> Span:
        if isinstance(self.where, Text):
            return self.where.place
        if self.run.program is None or self.argument is None:
            return self.where.span()
        return assumed(self.where.span(), *self.run.program.defaults_behind(self.where, self.argument))

    @fact
    def is_in_python(self) -> bool:
        """It is written in the Python, and not in the script."""
        return not isinstance(self.where, Text)

    @fact
    def is_reached(self) -> bool:
        """Every run of the program gets to it."""
        if isinstance(self.where, Text) or self.run.program is None:
            return True
        return self.run.program.reaches(self.where, self.worst_guard)

    @fact
    def is_tested_first(self) -> bool:
        """The Python asks what the hardware has, so it may do without."""
        return self.find_test is not None and self.find_test()

    @property
    def is_certain(self) -> bool:
        return self.is_reached and not self.is_tested_first


def last_option(run: Run, pattern: str) -> Text | None:
    """Where the command line of Python or a launcher has such an option, unless it repeats the option later."""
    if not run.may_be_given(pattern):
        return None
    line = run.line
    for match in re.finditer(pattern, line.text):
        option = re.split("[= ]", match[0])[0]
        if not re.search(f"{option}[= ]", line.text[match.end() :]):
            return line.slice(*match.span())
    return None
