"""Variables of Slurm's that look like numbers, and hold a list or a GPU type too."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from gpulint.base.values import known
from gpulint.data.tables import table
from gpulint.python.inputs import Variable
from gpulint.running.things import Count
from gpulint.running.trial import Trial
from gpulint.shell.commands import Command
from gpulint.shell.evaluation.state import Status
from gpulint.shell.syntax import nodes
from gpulint.slurm.batch_environment import value, variable_of
from gpulint.slurm.job import Job
from gpulint.text.source import Span
from gpulint.text.symbolic import Text
from gpulint.workload.runs import Run
from gpulint.workload.workload import Workload

_MAY_NAME_A_TYPE = ("gpus", "gpus-per-node", "gpus-per-task")


def false_counts(work: Workload) -> Iterator[Count]:
    examples = _examples(work.job)
    mentioned = {name: example for name, example in examples.items() if name in work.job.body.mentioned}
    if mentioned and work.job.body.origin:
        yield from _Watch(work, mentioned).counts()
    for run in work.runs:
        yield from _in_python(run, examples)


def _examples(job: Job) -> dict[str, str]:
    """What each such variable holds in this job. The number in a list is made up where it is not known."""
    examples = {}
    for option in _MAY_NAME_A_TYPE:
        setting = job.options.get(option)
        if setting and isinstance(setting.value, str) and ":" in setting.value:
            examples[variable_of(option)] = setting.value
    if job.least_nodes > 1:
        tasks = known(job.tasks_per_node) or 1
        examples["SLURM_TASKS_PER_NODE"] = f"{tasks}(x{job.least_nodes})"
        examples["SLURM_JOB_CPUS_PER_NODE"] = f"{job.least_cpus_per_node}(x{job.least_nodes})"
    return examples


def _in_python(run: Run, examples: dict[str, str]) -> Iterator[Count]:
    if run.step and (known(run.step.node_count) or 1) > 1:
        layout = f"{known(run.step.tasks_per_node) or 1}(x{run.step.node_count})"
        examples = examples | {"SLURM_STEP_TASKS_PER_NODE": layout}
    elif run.step:  # srun describes the step in some of them
        return
    program = run.program
    if program is None or not examples or not program.variable_uses("|".join(examples)):
        return
    for call in program.calls(["int"]):
        given = program.argument(call, 0)
        if not isinstance(given, Variable) or given.name not in examples or given.name in run.job.body.mentioned:
            continue
        if program.reaches(call):
            yield Count(name=given.name, example=examples[given.name], use="int()", span=call.span())


class _Watch(Trial):
    """Each variable holds an unknown of its own. Cutting a part off it gives another, which is not followed."""

    def __init__(self, work: Workload, examples: dict[str, str]) -> None:
        values = {name: value(name) for name in examples}
        super().__init__(work, values)
        self._examples = examples
        self._names = {text.text: name for name, text in values.items()}
        self._found: list[Count] = []

    def counts(self) -> list[Count]:
        self.evaluate()
        for command in self.commands:
            if not command.context.arms and command.name not in ("echo", "printf"):
                self._note_options(command)
                self._note_threads(command)
        return self._found

    def run(self, node: nodes.Node) -> Status:
        if isinstance(node, nodes.Simple | nodes.Arithmetic) and not self.context.arms:
            for inner in nodes.walk(node):
                if isinstance(inner, nodes.Arithmetic):
                    self._note_arithmetic(inner)
        return super().run(node)

    def _note_arithmetic(self, arithmetic: nodes.Arithmetic) -> None:
        names = []
        for part in arithmetic.parts:
            if isinstance(part, nodes.Literal):
                names += re.findall(r"\w+", part.text)
            elif isinstance(part, nodes.Parameter) and not part.prefix and part.operator in ("", "-", ":-"):
                names.append(part.name)
        for operand in filter(None, map(self.variables.text, names)):
            self._note(operand.text, "arithmetic", Span(self.origin, arithmetic.start, arithmetic.end))

    def _note_options(self, command: Command) -> None:
        for before, word in pairwise(command.words):
            option, equals, _ = word.text.partition("=")
            given: Text = word
            if equals:
                given = word.slice(len(option) + 1)
            else:
                option = before.text
            if command.name == "expr":
                self._note(word.text, "expr", word.place)
            elif re.fullmatch(table("running")["count-options"], option):
                self._note(given.text, option, given.place)

    def _note_threads(self, command: Command) -> None:
        for name in table("frameworks")["thread-variables"]:
            if threads := command.variable(name):
                self._note(threads.text, name, threads.place)

    def _note(self, text: str, use: str, span: Span) -> None:
        if name := self._names.get(text):
            self._found.append(Count(name=name, example=self._examples[name], use=use, span=span))
