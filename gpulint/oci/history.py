"""Links the calls of a script: which cluster an update means, and which clusters stand on one fabric."""

from __future__ import annotations

from gpulint.oci.calls import Call
from gpulint.oci.outputs import Outputs
from gpulint.oci.usage import Usage
from gpulint.problems import Problem
from gpulint.shell.commands import Command
from gpulint.shell.files import Files
from gpulint.shell.text import as_symbol

_CLUSTER = "compute compute-gpu-memory-cluster"
_CLUSTER_ID = "--compute-gpu-memory-cluster-id"
_LOOK_BACK = 40  # calls of a kind; keeps a long script linear


def read_calls(commands: list[Command], files: Files) -> tuple[list[Call], list[Problem]]:
    outputs, history, calls, problems = Outputs(), _History(), [], []
    for command in commands:
        if command.name != "oci":
            outputs.add_filter(command)
        elif not command.context.in_other_script and (usage := Usage(command, files)).runs:
            outputs.add_call(command, usage)
            call = Call(command=command, usage=usage, outputs=outputs, neighbours=[])
            history.add(call)
            calls.append(call)
            for problem in usage.problems:
                problem.owner = call
            problems += usage.problems
    return calls, problems + outputs.problems


class _History:
    def __init__(self) -> None:
        self.creates: list[Call] = []
        self.deletes: list[Call] = []
        self.terminations: list[Call] = []
        self.updates: dict[object, list[Call]] = {}
        self.first_use: dict[str, int] = {}  # of each cluster id

    def add(self, call: Call) -> None:
        if identity := call.identity(_CLUSTER_ID):
            self.first_use.setdefault(identity, call.command.number)
        if call.name == f"{_CLUSTER} create":
            self._link_create(call)
            self.creates.append(call)
        elif call.name == f"{_CLUSTER} update":
            self._link_update(call)
        elif call.name == f"{_CLUSTER} delete":
            self.deletes.append(call)
        elif call.name == "compute instance terminate":
            self.terminations.append(call)

    def _link_create(self, call: Call) -> None:
        fabric = call.identity("--gpu-memory-fabric-id")
        for other in _before(self.creates, call) if fabric else ():
            if (
                other.identity("--gpu-memory-fabric-id") == fabric
                and not _is_retry(other, call)
                and not self._is_deleted(other, call)
            ):
                call.neighbours.append(other)
                call.shares_fabric = other.shares_fabric = True
        in_open_loop = any(loop.rounds is None for loop in call.command.context.loops)
        call.shares_fabric |= in_open_loop and self._prints_after_loop_start(call)

    def _prints_after_loop_start(self, call: Call) -> bool:
        """Whether each round of a loop makes a compute cluster of its own, as when a fabric is split."""
        output = call.outputs.trace(call.compute_cluster or "")
        return output is not None and bool(output.command.context.loops)

    def _is_deleted(self, create: Call, later: Call) -> bool:
        for delete in _before(self.deletes, later):
            output = delete.outputs.trace(delete.identity(_CLUSTER_ID) or "")
            is_another = (
                output
                and output.command is not create.command
                and any(output.command is c.command for c in self.creates[-_LOOK_BACK:])
            )
            if delete.command.number > create.command.number and not is_another:
                return True
        return False

    def _link_update(self, call: Call) -> None:
        call.creation = self._creation_of(call)
        identity = call.identity(_CLUSTER_ID)
        earlier = self.updates.setdefault(identity or call, [])
        call.previous = next(reversed(_before(earlier, call)), None)
        if call.previous is None or (call.creation and call.creation.command.number > call.previous.command.number):
            call.previous = call.creation
        since = call.previous.command.number if call.previous else -1
        terminations = [other for other in _before(self.terminations, call) if other.command.number > since]
        is_uncounted = any(loop.rounds is None for other in terminations for loop in other.command.context.loops)
        call.terminated = call.hosts_per_fabric if is_uncounted else len(terminations)
        # Computed now, in order, so that a long chain of updates never recurses.
        _ = call.ceiling, call.may_downsize
        if call.amount is not None:
            earlier.append(call)

    def _creation_of(self, call: Call) -> Call | None:
        identity = call.identity(_CLUSTER_ID) or ""
        output = call.outputs.trace(identity)
        creates = _before(self.creates, call)
        if output and (
            exact := [create for create in self.creates[-_LOOK_BACK * 10 :] if create.command is output.command]
        ):
            return exact[0]
        # Otherwise it means the latest cluster, unless the id was there before that, or that one's own id was kept.
        known_since = min(
            self.first_use.get(identity, call.command.number), output.command.number if output else call.command.number
        )
        found = as_symbol(identity)
        is_from_outside = found is None or found.role == "environment"
        creates = [
            create for create in creates if create.command.number < known_since and not self._is_deleted(create, call)
        ]
        creates = [create for create in creates if not (is_from_outside and create.command.context.is_captured)]
        sizes = {str(create.ceiling) for create in creates}
        return creates[-1] if len(sizes) == 1 else None


def _before(calls: list[Call], later: Call) -> list[Call]:
    return [call for call in calls[-_LOOK_BACK:] if call.command.may_precede(later.command)]


def _is_retry(first: Call, second: Call) -> bool:
    """The same words again, in a loop that stops once they succeed."""
    shared = [loop for loop in first.command.context.loops if loop in second.command.context.loops]
    is_same = [word.text for word in first.command.words] == [word.text for word in second.command.words]
    return is_same and any(loop.may_stop for loop in shared)
