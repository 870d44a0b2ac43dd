"""Finds the code that a Python command runs."""

from __future__ import annotations

import os.path
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from gpulint.base import limits
from gpulint.data.tables import table
from gpulint.python.codebase import Codebase
from gpulint.python.inputs import ANY_WORDS, Inputs
from gpulint.python.library import Library
from gpulint.python.modules import Module
from gpulint.python.program import Program
from gpulint.shell.commands import Command
from gpulint.text.source import Source
from gpulint.text.symbolic import Text, is_known, symbols_in
from gpulint.workload.python_calls import PythonCall
from gpulint.workspace.named_files import Files, resolve


class ProgramFinder:
    def __init__(self, files: Files, codebases: dict[object, Codebase]) -> None:
        self.files = files
        self.library = Library(files.workspace)
        self._codebases = codebases

    def find(self, call: PythonCall, command: Command) -> Program | None:
        working_folders = self.files.candidates(command.folder)
        if call.project:
            working_folders = [call.project]
        python_path = self._python_path(command)
        main = self._main_module(call, command, working_folders + python_path)
        if main is None:
            return None
        first_folders = working_folders
        if call.kind != "module" and main.folder:
            first_folders = [main.folder]
        # A project is mostly installed where it runs, so its own packages are found from anywhere.
        project = [call.project or self.files.root or "."]
        search_path = [*first_folders, *python_path, *working_folders, *project, f"{project[0]}/src"]
        if call.kind == "module":
            search_path += _import_root(main, call.target.text)
        key = (main, call.entry, *search_path)
        if key not in self._codebases:
            self._codebases[key] = Codebase(
                main, list(dict.fromkeys(search_path)), self.library, self.files.may_read, call.entry
            )
        inputs = Inputs(_arguments(call), lambda name: _variable(command, name))
        return Program(code=self._codebases[key], inputs=inputs)

    def _python_path(self, command: Command) -> list[str]:
        path = command.variable("PYTHONPATH")
        if path is None:
            return []
        folders = []
        for item in filter(None, path.text.split(":")):
            folders += self.files.candidates(resolve(command.folder, item))
        return folders

    def _main_module(self, call: PythonCall, command: Command, folders: list[str]) -> Module | None:
        if call.kind == "code":
            return _inline_module(call.target)
        if call.kind == "module":
            return self._first_module(self._paths_of_module(call, command, folders))
        path = resolve(command.folder, call.target.text)
        if call.kind == "notebook":
            return self._notebook(path, call.target)
        written = command.variables.written_at(command.time, path)
        if written is None:
            return self._first_module(self.files.candidates(path))
        if is_known(written.text[:1]):
            return Module(origin=written, folder=None)
        return None

    def _paths_of_module(self, call: PythonCall, command: Command, folders: list[str]) -> Iterator[str]:
        if not re.fullmatch(r"[\w.]+", call.target.text, re.ASCII):
            return
        stem = call.target.text.replace(".", "/")
        names = [f"{stem}.py", f"{stem}/__main__.py"]
        if call.entry:
            names = [f"{stem}.py", f"{stem}/__init__.py"]
        for folder in folders:
            yield from [f"{folder}/{name}" for name in names]
            yield from [f"{folder}/src/{name}" for name in names]
        for name in names:  # the working folder may be the project's place on the cluster
            yield from self.files.candidates(resolve(command.folder, name))

    def _notebook(self, path: str, name: Text) -> Module | None:
        """What is found in it is shown at its name."""
        source = self.files.read(path)
        if source is None:
            return None
        from gpulint.python.notebooks import notebook_code

        code = notebook_code(source.text)
        if code is None or len(code) > limits.PYTHON_BYTES:
            return None
        return Module(origin=Text(Source("", code).text, name.place), folder=os.path.dirname(source.path) or ".")

    def _first_module(self, paths: Iterable[str]) -> Module | None:
        for path in paths:
            if self.files.workspace.is_file(path) and self.files.may_read(path):
                return self.library.load(path)
        return None


def _inline_module(code: Text) -> Module | None:
    is_all_unknown = len(symbols_in(code.text)) >= len(code.text.strip())
    if is_all_unknown:
        return None
    return Module(origin=code, folder=None)


def _import_root(module: Module, name: str) -> list[str]:
    """The folder under which a module has this dotted name."""
    depth = name.count(".")
    if isinstance(module.origin, Source) and module.origin.path.endswith(("__main__.py", "__init__.py")):
        depth += 1
    return [os.path.normpath(os.path.join(module.folder or ".", *[".."] * depth))]


def _arguments(call: PythonCall) -> list[str]:
    arguments = []
    for before, word in pairwise([call.target, *call.arguments]):
        is_value = before.text.startswith("-")
        if word.splits and not is_known(word.text) and not is_value:
            arguments.append(ANY_WORDS)
        else:
            arguments.append(word.text)
    return arguments


def _variable(command: Command, name: str) -> str | None:
    """A variable that numbers the processes has no one value."""
    text = command.variable(name)
    if text is None or name in table("frameworks")["ranks"]:
        return None
    return text.text
