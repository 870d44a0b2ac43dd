"""The command that stands for a function which a job is sent, so that the workload rules see its code."""

from __future__ import annotations

import os.path
import re

from gpulint.frontends.job_bodies import running_program
from gpulint.python.values.machine import Machine
from gpulint.python.values.model import Box, Class, Dotted, Function, Invocation
from gpulint.python.values.processes import line_of
from gpulint.text.placed import Value
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, show
from gpulint.workspace.named_files import Files

_WRAPPERS = ("functools.partial", "dask.delayed")
_COMMAND = "submitit.helpers.CommandFunction"


class Functions:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._calls: dict[object, Invocation] = {}  # of what is imported, by their place

    @property
    def folder(self) -> str:
        return self._files.home or "."

    def note(self, call: Invocation) -> None:
        """Its result may be what a job is sent."""
        if call.dotted:
            self._calls[call.span.written()] = call

    def command_for(self, function: Value, use: Span, machine: Machine) -> Text | None:
        function = self._unwrapped(function)
        if made_by := self._maker_of(function):
            if made_by.dotted == _COMMAND and made_by.arguments:
                return line_of(made_by.arguments[0], machine)
            function = made_by.callee
        data = function.data
        if isinstance(data, Dotted) and "." in data.name.lstrip("."):
            module, _, name = data.name.rpartition(".")
            return _calling(module.lstrip("."), name, use)
        if isinstance(data, Box) and isinstance(data.made_by, Class):
            return self._own_code(data.made_by.node.name.value, use)
        if isinstance(data, Function):
            return self._own_code(_name_of(data), use)
        return None

    def name_of(self, function: Value) -> str:
        function = self._unwrapped(function)
        made_by = self._maker_of(function)
        data = function.data
        if made_by:
            return made_by.name
        if isinstance(data, Dotted):
            return data.name.rpartition(".")[2]
        if isinstance(data, Box) and isinstance(data.made_by, Class):
            return str(data.made_by.node.name.value)
        if isinstance(data, Function):
            return _name_of(data) or "lambda"
        return show(function.span.places()[-1].text[:40].partition("\n")[0])

    def _maker_of(self, value: Value) -> Invocation | None:
        return self._calls.get(value.span.written())

    def _unwrapped(self, function: Value) -> Value:
        made_by = self._maker_of(function)
        if made_by and made_by.dotted in _WRAPPERS and made_by.arguments:
            return made_by.arguments[0]
        return function

    def _own_code(self, name: str, use: Span) -> Text | None:
        """Importing the file leaves out its `__main__` block, which only the submitting process runs."""
        script = self._files.script
        file_name = os.path.basename(script.path)
        if not script.is_file or not file_name.endswith(".py"):
            return None
        module = file_name.removesuffix(".py")
        command = _calling(module, name, use) if name else None
        return command or running_program(script.path, use)


def _name_of(function: Function) -> str:
    """Empty for a lambda."""
    name = getattr(function.node, "name", None)
    return str(name.value) if name else ""


def _calling(module: str, name: str, use: Span) -> Text | None:
    if not re.fullmatch(r"[A-Za-z_][\w.]*", module, re.ASCII):
        return None
    return Text(f"""python -c 'from {module} import {name}; {name}(*arguments)' "$@\"""", use)
