"""Finds the pipeline that a file belongs to, and the processes that its workflows call."""

from __future__ import annotations

import os.path
from dataclasses import dataclass, field

from gpulint.base import limits
from gpulint.base.tuples import NamedTuple
from gpulint.errors import LimitError
from gpulint.frontends.nextflow import MAIN_CONFIG, is_pipeline_script
from gpulint.frontends.nextflow.loading import Loader, beside
from gpulint.frontends.nextflow.scripts import ENTRY, PROJECT_FOLDER, Include, Process, Script, script_of
from gpulint.workspace.projects import ancestors

MAIN_SCRIPT = "main.nf"
_MOST_CALLS = 5000


class Call(NamedTuple):
    """A process, as one workflow calls it."""

    process: Process
    alias: str
    qualified_name: str | None  # None if no workflow is seen to call it
    paths: tuple[str, ...]  # the files that lead to it, from the entry script to its own
    has_own_params: bool = False
    is_unused: bool = False  # the pipeline has workflows, and none is seen to call it


class Missing(NamedTuple):
    path: str  # of the file that includes it
    include: Include


@dataclass
class Pipeline:
    calls: list[Call] = field(default_factory=list)
    paths: set[str] = field(default_factory=set)
    missing: list[Missing] = field(default_factory=list)
    has_entry_workflow: bool = False


def folders_above(path: str, loader: Loader) -> list[str]:
    """From the file's folder up to the repository's root, relative if the path is."""
    folders = list(ancestors(os.path.dirname(path) or ".", loader.workspace))
    if os.path.isabs(path):
        return folders
    return [os.path.relpath(folder) for folder in folders]


def inside(folder: str, name: str) -> str:
    return os.path.normpath(os.path.join(folder, name))


def config_folders(path: str, loader: Loader) -> list[str]:
    """The folders above the file that hold a nextflow.config, the nearest first."""
    return [folder for folder in folders_above(path, loader) if loader.exists(inside(folder, MAIN_CONFIG))]


def pipeline_in(root: str, loader: Loader) -> Pipeline:
    """That of every script in the folder that has an entry workflow, or that no other includes."""
    return loader.keep(("pipeline in", root), lambda: _pipeline_in(root, loader))


def pipeline_from(path: str, loader: Loader) -> Pipeline:
    return loader.keep(("pipeline from", path), lambda: _Walk(loader, path).pipeline())


def _pipeline_in(root: str, loader: Loader) -> Pipeline:
    paths = [inside(root, name) for name in loader.workspace.names_in(root) if is_pipeline_script(name)]
    parts = {path: pipeline_from(path, loader) for path in paths}
    whole = Pipeline()
    for path, part in parts.items():
        is_included = any(path in other.paths and other_path not in part.paths for other_path, other in parts.items())
        if part.has_entry_workflow or not is_included:
            whole.calls += part.calls
            whole.paths |= part.paths
            whole.missing += part.missing
    used = {call.process.name for call in whole.calls if not call.is_unused}
    whole.calls = [call for call in whole.calls if not (call.is_unused and call.process.name in used)]
    return whole


class _Caller(NamedTuple):
    paths: tuple[str, ...]
    workflows: tuple[str, ...] = ()  # the names that qualify a process
    has_own_params: bool = False


class _Walk:
    def __init__(self, loader: Loader, entry: str) -> None:
        self.loader = loader
        self.entry = entry
        self.found = Pipeline()
        self.entered: set[tuple[str, str]] = set()
        self.steps = 0

    def pipeline(self) -> Pipeline:
        script = self._script(self.entry)
        caller = _Caller((self.entry,))
        if ENTRY in script.workflows:
            self._workflow(script, ENTRY, caller)
        for name in reversed(script.workflows):  # the others can be run with -entry
            if (self.entry, name) not in self.entered:
                self._workflow(script, name, caller._replace(workflows=(name,)))
        self.found.has_entry_workflow = ENTRY in script.workflows
        self._add_uncalled(are_unused=bool(script.workflows))
        self.found.calls.sort(key=lambda call: (call.paths, call.process.name.start))
        return self.found

    def _add_uncalled(self, *, are_unused: bool) -> None:
        called = {call.process.name for call in self.found.calls}
        for path in sorted(self.found.paths):
            paths = tuple(dict.fromkeys((self.entry, path)))
            for name, process in self._script(path).processes.items():
                if process.name not in called:
                    self.found.calls.append(Call(process, name, None, paths, is_unused=are_unused))

    def _script(self, path: str) -> Script:
        source = self.loader.read(path)
        self.found.paths.add(path)
        return script_of(source.text if source else "")

    def _workflow(self, script: Script, name: str, caller: _Caller) -> None:
        self.entered.add((caller.paths[-1], name))
        for mentioned in script.workflows[name]:
            if mentioned != name:
                self._call(script, mentioned, mentioned, caller)

    def _call(self, script: Script, name: str, alias: str, caller: _Caller) -> None:
        if name in script.processes:
            self._count(caller)
            qualified_name = ":".join((*caller.workflows, alias))
            call = Call(script.processes[name], alias, qualified_name, caller.paths, caller.has_own_params)
            self.found.calls.append(call)
        elif name in script.workflows and alias not in caller.workflows:
            self._count(caller)
            self._workflow(script, name, caller._replace(workflows=(*caller.workflows, alias)))
        elif name in script.includes:
            self._included(script.includes[name], alias, caller)

    def _included(self, include: Include, alias: str, caller: _Caller) -> None:
        if include.path and include.path.startswith("plugin/"):
            return
        path = self._module_path(include, caller.paths[-1])
        if path is None:
            self.found.missing.append(Missing(caller.paths[-1], include))
        elif path not in caller.paths:
            self._count(caller)
            has_own_params = caller.has_own_params or include.has_own_params
            inner = caller._replace(paths=(*caller.paths, path), has_own_params=has_own_params)
            self._call(self._script(path), include.name, alias, inner)

    def _module_path(self, include: Include, includer: str) -> str | None:
        if include.path is None:
            return None
        stem = beside(includer, include.path)
        if include.path.startswith(PROJECT_FOLDER):
            stem = beside(self.entry, "." + include.path.removeprefix(PROJECT_FOLDER))
        for path in (stem, f"{stem}.nf", inside(stem, MAIN_SCRIPT)):
            if self.loader.exists(path) and self.loader.read(path):
                return path
        return None

    def _count(self, caller: _Caller) -> None:
        self.steps += 1
        if self.steps > _MOST_CALLS:
            raise LimitError(f"more than the limit of {_MOST_CALLS} calls of processes and workflows")
        if len(caller.paths) + len(caller.workflows) > limits.NESTING:
            raise LimitError(f"workflows are nested deeper than the limit of {limits.NESTING}")
