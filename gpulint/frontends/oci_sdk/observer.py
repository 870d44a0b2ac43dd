"""Watches the calls that a Python file makes, and collects those that reach OCI."""

from __future__ import annotations

import copy

from gpulint.base.spelling import nearest
from gpulint.frontends.interface import Reading
from gpulint.frontends.oci_sdk.details import build_model
from gpulint.frontends.oci_sdk.printed import Json, result_of
from gpulint.frontends.oci_sdk.replies import Items, Replies, Reply, Response
from gpulint.frontends.oci_sdk.requests import bind, build_request, check_arguments
from gpulint.frontends.oci_sdk.table import Method, method_named, model_named, problem, sdk_table
from gpulint.frontends.started_commands import read_started
from gpulint.oci.cli.reader import CliReader
from gpulint.oci.cli.table import printed_by
from gpulint.oci.history import History
from gpulint.python.values import processes
from gpulint.python.values.access import Selection
from gpulint.python.values.calls import name_of
from gpulint.python.values.machine import Machine, Observer
from gpulint.python.values.model import Box, Dotted, Foreign, Invocation, unknown, unknown_text
from gpulint.shell.commands import printer_of
from gpulint.text.placed import Value
from gpulint.workspace.named_files import Files

# How many arguments each takes between the method and the method's own.
_PAGINATORS = {
    "list_call_get_all_results": 0,
    "list_call_get_all_results_generator": 1,
    "list_call_get_up_to_limit": 2,
    "list_call_get_up_to_limit_generator": 3,
}
_OF_PAGINATORS = ("yield_mode", "record_limit", "page_size")
_CLIENTS = {"ComputeClient": "methods", "ComputeClientCompositeOperations": "composites"}


class _Client(Foreign):
    def __init__(self, name: str) -> None:
        self.name = name


class SdkObserver(Observer):
    def __init__(self, files: Files, reading: Reading) -> None:
        self._files = files
        self._reading = reading
        self._cli = CliReader(files, History())
        self._replies: Replies | None = None

    def begin(self) -> None:
        self.finish()
        self._cli = CliReader(self._files, History())
        self._replies = None

    def finish(self) -> None:
        """Other calls of the SDK are checked only in a run that has to do with GPU memory clusters."""
        calls = self._cli.history.calls
        is_relevant = any("gpu-memory" in call.group for call in calls)
        self._reading.calls += [call for call in calls if is_relevant or call.command or call.fabric_shape]
        self._reading.problems += self._cli.problems

    def is_of_interest(self, name: str) -> bool:
        is_starter = any(starter.endswith(f".{name}") for starter in processes.STARTERS)
        return is_starter or "gpumemory" in name.lower().replace("_", "") or method_named(name) is not None

    def call(self, call: Invocation, machine: Machine) -> Value | None:
        return self._call_of_python(call, machine) or self._call_of_sdk(call, machine)

    def _call_of_python(self, call: Invocation, machine: Machine) -> Value | None:
        if call.dotted in processes.STARTERS:
            command = call.argument(0, "args") or unknown(call.span)
            return machine.for_each_alternative(command, lambda one: self._start(one, call, machine), call.span)
        if call.dotted == "json.loads" and call.arguments:
            return self._parse_output(call.arguments[0], call)
        if call.dotted in ("hasattr", "isinstance") and call.arguments and isinstance(call.arguments[0].data, Reply):
            call.arguments[0].data.is_probed = True
        return None

    def _call_of_sdk(self, call: Invocation, machine: Machine) -> Value | None:
        if call.dotted == "oci.wait_until":
            return call.argument(1, "response")
        if call.name in _CLIENTS and call.dotted.startswith("oci."):
            return Value(_Client(call.name), call.span)
        if call.name in _PAGINATORS:
            return self._paginate(call, machine)
        if self._is_unknown_name(call):
            return unknown(call.span)
        if model_named(call.name) or call.dotted.startswith("oci.core.models."):
            return build_model(call, machine, self._reading.problems)
        method = method_named(call.name)
        if method is None or _is_a_wrapper(call):
            return None
        return self._call_method(method, call, machine)

    def _is_unknown_name(self, call: Invocation) -> bool:
        """Notes a GPU memory method that a known client lacks, or such a model that the SDK lacks."""
        client = getattr(call.callee.data, "owner", None)
        if isinstance(client, _Client) and "gpu_memory" in call.name:
            owner, names = client.name, sdk_table()[_CLIENTS[client.name]]
        elif call.dotted == f"oci.core.models.{call.name}" and "GpuMemory" in call.name:
            owner, names = "oci.core.models", sdk_table()["models"]
        else:
            return False
        if call.name in names:
            return False
        meant = nearest(call.name, names)
        self._reading.problems.append(
            problem("sdk-unknown-name", call.name_span, value=call.name, detail=owner, suggestion=meant)
        )
        return True

    def _call_method(self, method: Method, call: Invocation, machine: Machine) -> Value:
        arguments = bind(method, call)
        if method.is_of_gpu_memory:
            self._reading.problems += check_arguments(method, call, arguments)
        parameter = ""
        if method.details:
            parameter = method.details["parameter"]
        given = arguments.get(parameter)
        if given is None:
            return self._send(method, call, arguments, machine)
        return machine.for_each_alternative(
            given, lambda details: self._send(method, call, arguments | {parameter: details}, machine), call.span
        )

    def _send(self, method: Method, call: Invocation, arguments: dict[str, Value], machine: Machine) -> Value:
        self._replies = self._replies or Replies(machine=machine, problems=self._reading.problems)
        request = build_request(method, call, arguments, machine)
        request.heeds_target = self._replies.has_read_target
        self._cli.history.add(request)
        self._reading.problems += request.problems
        return Value(Response(request, self._replies, method.returns), call.span)

    def _paginate(self, call: Invocation, machine: Machine) -> Value | None:
        if not call.arguments:
            return None
        method = method_named(name_of(call.arguments[0]))
        if method is None:
            return None
        collection = model_named(method.returns or "")
        if collection is None or "items" not in collection.types:
            return None
        first = 1 + _PAGINATORS[call.name]
        inner = copy.copy(call)
        inner.arguments = call.arguments[first:]
        inner.keywords = {name: entry for name, entry in call.keywords.items() if name not in _OF_PAGINATORS}
        page = self._call_method(method, inner, machine)
        request, replies, items = page.data.request, page.data.replies, collection.types["items"]
        if not call.name.endswith("_generator"):
            return Value(Response(request, replies, items), call.span)
        mode = call.argument(first - 1, "yield_mode")
        if mode and mode.data == "record":
            return Value(Items(request, replies, items[len("list[") : -1]), call.span)
        if mode and mode.data == "response":
            return Value(Selection(lambda span: page), call.span)
        return None

    def _start(self, command: Value, call: Invocation, machine: Machine) -> Value:
        code = processes.code_of(command, call, machine)
        if code is None:
            return unknown(call.span)
        environment = processes.environment_of(call, machine)
        commands = read_started(code, environment, machine.moment(call), self._cli, self._reading)
        if not commands:
            return unknown(call.span)
        return result_of(call, unknown_text(call.span, producer=commands[-1]))

    def _parse_output(self, text: Value, call: Invocation) -> Value | None:
        printer = printer_of(text.unknown)
        if printer is None:
            return None
        for made in reversed(self._cli.history.calls):
            if made.command is printer and not made.options.keys() & {"query", "output", "wait-for-state"}:
                return Value(Json(made.request, {"data": printed_by(made.name)}), call.span)
        return None


def _is_a_wrapper(call: Invocation) -> bool:
    """A function of the user's own with the name of a method: imported by that name, or inherited."""
    if isinstance(call.callee.data, Dotted):
        return call.name_span.start == call.span.start
    return isinstance(getattr(call.callee.data, "owner", None), Box)
