"""Follows submitit's executors. An executor's parameters are kept in a box, so that branches merge them."""

from __future__ import annotations

from collections.abc import Hashable

from gpulint.base.lazy import Record
from gpulint.data.tables import table
from gpulint.frontends.interface import Context, Reading
from gpulint.frontends.keywords import UNSETTLED, Given, signature
from gpulint.frontends.python.functions import Functions
from gpulint.frontends.python.settings import Variants, first_keyword, given_of, keywords_of
from gpulint.frontends.submitit.dialect import PREFIX, AutoExecutor, SlurmExecutor, option_of
from gpulint.frontends.submitit.jobs import Submission, add_job
from gpulint.frontends.submitit.parameters import Update, slurm_parameters
from gpulint.frontends.translation import refused_setting
from gpulint.python.values import access
from gpulint.python.values.machine import Machine
from gpulint.python.values.methods import updated
from gpulint.python.values.model import Alternatives, Content, Entry, Invocation, Symbolic, is_constant, unknown
from gpulint.text.placed import Value
from gpulint.text.source import Span

_DIALECTS = {"AutoExecutor": AutoExecutor, "SlurmExecutor": SlurmExecutor}
_SUBMITTING = ("submit", "map_array", "submit_array")
NAMES = (*_DIALECTS, "update_parameters", *_SUBMITTING)


class _Executor(Record):
    box: Value
    dialect: type[SlurmExecutor]
    span: Span  # of its first `update_parameters`, else of its making
    meant: set[str]
    neighbour: Span | None = None
    is_updated: bool = False
    is_used: bool = False  # it was seen to submit
    is_local: bool = False


class Executors:
    def __init__(self, reading: Reading, context: Context, functions: Functions) -> None:
        self._reading = reading
        self._context = context
        self._functions = functions
        self._executors: dict[Hashable, _Executor] = {}  # by the data of the value that stands for each
        self._keywords: dict[Span, str] = {}  # the user's name for a parameter, by its place
        self._submitted: Variants[Submission] = Variants()
        self._prepared: dict[_Executor, Submission] = {}  # each as its last update left it

    def call(self, call: Invocation, machine: Machine) -> Value | None:
        if call.dotted.startswith("submitit.") and call.name in _DIALECTS:
            return self._make(call, machine)
        if call.owner is None or call.name not in NAMES:
            return None
        executors = self._executors_behind(call, call.owner, machine)
        for executor in executors:
            if call.name == "update_parameters":
                self._update(executor, call, machine)
            elif call.name in _SUBMITTING:
                self._submit(executor, call, machine)
        return unknown(call.span) if executors else None

    def finish(self) -> None:
        """An executor that is handed to other code gets a job too, from which nothing is missing."""
        submissions = self._submitted.all()
        places = {submission.span for submission in submissions}
        for executor, submission in self._prepared.items():
            if not executor.is_used and submission.span not in places:
                places.add(submission.span)
                submissions.append(submission)
        for submission in submissions:
            add_job(self._reading, submission, self._context)

    def _executors_behind(self, call: Invocation, owner: Value, machine: Machine) -> list[_Executor]:
        if isinstance(owner.data, Alternatives):
            found = [self._executors.get(value.data) for value in owner.data.values]
            return [executor for executor in found if executor and not executor.is_local]
        if isinstance(owner.data, Symbolic) and owner.data.character not in self._executors:
            self._adopt(owner.data.character, call, machine)
        key = owner.data.character if isinstance(owner.data, Symbolic) else owner.data
        executor = self._executors.get(key)
        return [executor] if executor and not executor.is_local else []

    def _adopt(self, character: str, call: Invocation, machine: Machine) -> None:
        """An executor that was made out of sight shows by its keywords."""
        if call.name == "update_parameters" and any(name.startswith((PREFIX, "timeout_min")) for name in call.keywords):
            box = machine.new_box("object", Content(is_open=True), call.span, "executor")
            self._executors[character] = _Executor(box=box, dialect=AutoExecutor, span=call.name_span, meant=set())

    def _make(self, call: Invocation, machine: Machine) -> Value:
        entries: dict[Hashable, Entry] = {}
        python = call.keywords.get("python") or call.keywords.get(f"{PREFIX}python")
        if python and python.value.data is not None:
            entries["python"] = python
        box = machine.new_box("object", Content(entries=entries), call.span, "executor")
        executor = _Executor(box=box, dialect=_DIALECTS[call.name], span=call.name_span, meant=set())
        self._executors[box.data] = executor
        cluster = call.argument(1, "cluster") if call.name == "AutoExecutor" else None
        if cluster and is_constant(cluster) and not cluster.defaults:
            executor.is_local = cluster.data not in (None, "slurm")
        if not executor.is_local:
            self._check_constructor(executor, call)
        return box

    def _check_constructor(self, executor: _Executor, call: Invocation) -> None:
        parameters = [*slurm_parameters(), *table("submitit")["shared"]]
        for name, entry in call.keywords.items():
            bare = name.removeprefix(PREFIX)
            if bare in parameters:
                consequence = f"submitit stops, because {call.name}() itself takes no `{name}`"
                advice = "pass it to update_parameters"
                self._reading.problems.append(refused_setting(entry.key, name, consequence, advice))
                executor.meant.add(option_of(bare))

    def _update(self, executor: _Executor, call: Invocation, machine: Machine) -> None:
        update = Update(executor.dialect(), self._context.cluster.table("sbatch"))
        update.read(keywords_of(call, machine))
        self._reading.problems += update.problems
        executor.meant |= update.meant
        if not executor.is_updated:
            executor.is_updated = True
            executor.span = call.name_span
            executor.neighbour = first_keyword(call)
        entries: dict[Hashable, Entry] = {}
        for parameter, given in update.parameters.items():
            entries[parameter] = call.keywords[given.name]
            if given.data is UNSETTLED:
                entries[parameter] = Entry(given.key, unknown(given.span))
            self._keywords[given.key] = given.name
        before = machine.content(executor.box) or Content()
        added = Content(entries=entries, is_open=call.has_more_keywords)
        machine.memory.put(executor.box.data, updated(before, added))
        if not machine.doubted or executor not in self._prepared:
            self._prepared[executor] = self._submission(executor, machine)._replace(is_open=True)

    def _submit(self, executor: _Executor, call: Invocation, machine: Machine) -> None:
        executor.is_used = True
        submission = self._submission(executor, machine)._replace(tasks=_tasks_of(call, machine))
        function = call.argument(0, "fn")
        if function and call.name != "submit_array":
            command = self._functions.command_for(function, call.span, machine)
            submission = submission._replace(name=self._functions.name_of(function), command=command)
        identity = (submission.name, signature(submission.parameters), submission.tasks and submission.tasks.data)
        self._submitted.add(call.span, identity, submission, machine)

    def _submission(self, executor: _Executor, machine: Machine) -> Submission:
        content = machine.content(executor.box)
        assert content
        parameters = {}
        for parameter, entry in content.entries.items():
            name = self._keywords.get(entry.key, str(parameter))
            parameters[str(parameter)] = given_of(name, entry, "update_parameters", machine)
        return Submission(
            name="executor",
            span=executor.span,
            dialect=executor.dialect(executor.neighbour),
            parameters=parameters,
            command=None,
            folder=self._functions.folder,
            is_open=content.is_open,
            meant=frozenset(executor.meant),
        )


def _tasks_of(call: Invocation, machine: Machine) -> Given | None:
    """How many tasks its array has. A single one is submitted as a plain job."""
    if call.name == "submit":
        return None
    tasks = Given("", call.name_span, UNSETTLED, call.name_span, call.name)
    lists = call.arguments if call.name == "submit_array" else call.arguments[1:]
    columns = [access.known_items(argument, machine) for argument in lists]
    lengths = [len(column) for column in columns if column is not None]
    if not lengths or len(lengths) < len(columns) or call.has_more_arguments:
        return tasks
    if min(lengths) <= 1:
        return None
    return tasks._replace(data=min(lengths))
