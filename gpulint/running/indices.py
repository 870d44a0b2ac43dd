"""What the first and the last task of an array pick by their index."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gpulint.base.lazy_regex import regex
from gpulint.running import syntax
from gpulint.running.things import MissingItem
from gpulint.running.trial import Trial
from gpulint.shell.evaluation import storage
from gpulint.shell.syntax import nodes
from gpulint.shell.syntax.grammar import parse
from gpulint.shell.variables import Array
from gpulint.slurm.batch_environment import value
from gpulint.slurm.job import Job
from gpulint.text.source import Origin, Span
from gpulint.text.symbolic import Text
from gpulint.workload.job_commands import is_program
from gpulint.workload.workload import Workload

_INDEX = "SLURM_ARRAY_TASK_ID"
_ITEM = regex(r"\$\{\w+\[(?![@*]\])")
_LINE_ZERO = {"sed": regex(r"0 ?(?:p|q;d|\{p;q;?\})"), "awk": regex(r"NR ?== ?0(?: ?\{.*)?")}


def missing_items(work: Workload, first: int, last: int) -> Iterator[MissingItem]:
    """Those that only one of the two tasks misses, or that they miss differently. Others have another cause."""
    if not _may_miss_items(work.job):
        return
    by_first = _missed_by(work, first)
    by_last = _missed_by(work, last)
    yield from _not_among(by_first, by_last)
    yield from _not_among(by_last, by_first)


def _not_among(items: list[MissingItem], others: list[MissingItem]) -> list[MissingItem]:
    elsewhere = {(other.span.written(), other.index) for other in others}
    return [item for item in items if (item.span.written(), item.index) not in elsewhere]


def _may_miss_items(job: Job) -> bool:
    """Spares two evaluations of a script that neither picks an item of an array nor asks for a line by a number."""
    origins = {command.span.origin for command in job.commands} | {job.body.origin}
    if any(origin and _ITEM.search(origin.text) for origin in origins):
        return True
    return any(command.name in _LINE_ZERO for command in job.commands)


def _missed_by(work: Workload, task: int) -> list[MissingItem]:
    trial = _Task(work, task)
    trial.evaluate()
    programs = [command.number for command in trial.commands if is_program(command) and not command.context.trap]
    last_program = max(programs, default=-1)
    return [item for item, number in trial.missed.items() if number <= last_program and not _is_tested(item.span)]


class _Task(Trial):
    def __init__(self, work: Workload, task: int) -> None:
        super().__init__(work, {_INDEX: value(_INDEX, task)})
        self.task = task
        self.missed: dict[MissingItem, int] = {}  # each with the number of the next command

    def run(self, node: nodes.Node) -> bool | None:
        if not isinstance(node, nodes.Simple) or self.context.arms or self.context.loops:
            return super().run(node)
        if node.name not in ("echo", "printf"):
            for word in nodes.walk([node.assignments, node.words]):
                if isinstance(word, nodes.Parameter):
                    self._note_item(word)
        status = super().run(node)
        if node.name in _LINE_ZERO and node.name not in self.functions:
            self._note_line()
        return status

    def _note_item(self, parameter: nodes.Parameter) -> None:
        if parameter.subscript is None or parameter.operator or parameter.prefix:
            return
        use = Span(self.origin, parameter.start, parameter.end)
        variable = self.variables.get(parameter.name)
        array = variable and variable.value
        if not isinstance(array, Array) or array.is_open or array.is_associative or not array.items:
            return
        subscript = self.joined(parameter.subscript, use).text
        if re.search(r"[@=]|\+\+|--|^\*$", subscript):  # all items, or arithmetic that changes a variable
            return
        index = storage.key_of(self, subscript, False, use)
        if isinstance(index, int) and index >= 0 and index not in array.items:
            item = MissingItem(task=self.task, name=parameter.name, index=index, length=len(array.items), span=use)
            self.missed[item] = len(self.commands)

    def _note_line(self) -> None:
        command = self.commands[-1]
        pattern = _LINE_ZERO.get(command.name)
        script: Text | None = next((word for word in command.words[1:] if not word.text.startswith("-")), None)
        if pattern and script and pattern.fullmatch(script.text):
            self.missed[MissingItem(task=self.task, name=command.name, index=0, span=script.span)] = command.number


def _is_tested(use: Span) -> bool:
    """The script asks whether the value is empty, so it is ready for a task without work."""
    names = _names_given(use)
    for node in _conditions(use.origin):
        if isinstance(node, nodes.Parameter) and (node.name in names or node.start == use.start):
            return True
    return False


def _names_given(use: Span) -> set[str]:
    assignments = [node for node in nodes.walk(parse(use.origin.text).body) if isinstance(node, nodes.Assignment)]
    return {node.name for node in assignments if node.start <= use.start < node.end}


def _conditions(origin: Origin) -> Iterator[object]:
    """All that stands in a test of emptiness or of a file, and every parameter that has a default."""
    for simple in syntax.simples_of(origin):
        if simple.name in ("[", "test") and any(map(_is_unary_test, syntax.literals_of(simple))):
            yield from nodes.walk(simple)
    for node in nodes.walk(parse(origin.text).body):
        if isinstance(node, nodes.Test) and _is_unary_test(node.operator):
            yield from nodes.walk(node)
        elif isinstance(node, nodes.Parameter) and node.operator[-1:] in ("-", "=", "+"):
            yield node


def _is_unary_test(word: str | None) -> bool:
    return re.fullmatch("-[a-z]", word or "") is not None
