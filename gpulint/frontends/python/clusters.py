"""Follows dask-jobqueue's SLURMCluster, and the functions that its workers are sent."""

from __future__ import annotations

import os.path

from gpulint.frontends.dask.jobs import add_job
from gpulint.frontends.dask.keywords import Cluster
from gpulint.frontends.interface import Context, Reading
from gpulint.frontends.keywords import signature
from gpulint.frontends.python.functions import Functions
from gpulint.frontends.python.settings import Variants, first_keyword, keywords_of
from gpulint.python.values.machine import Machine
from gpulint.python.values.model import Content, Invocation
from gpulint.text.placed import Value
from gpulint.text.source import Span
from gpulint.text.symbolic import Text
from gpulint.workspace.named_files import Files

_CONFIG_FOLDERS = (".", ".dask", "dask", ".config/dask", "conf", "config")
_LARGEST_CONFIG = 2**16
_CLIENTS = ("dask.distributed.Client", "distributed.Client", "distributed.client.Client")
NAMES = ("SLURMCluster",)


class Clusters:
    def __init__(self, reading: Reading, context: Context, functions: Functions) -> None:
        self._reading = reading
        self._context = context
        self._functions = functions
        self._clusters: Variants[Cluster] = Variants()
        self._served_by: dict[object, Span] = {}  # for the box of a cluster or a client, where the cluster is made
        self._commands: dict[Span, dict[str, Text]] = {}
        self._sets_config = False

    def call(self, call: Invocation, machine: Machine) -> Value | None:
        if call.dotted.startswith("dask_jobqueue.") and call.name == "SLURMCluster":
            self._add(call, machine)
            return self._stand_in(call.name_span, call, machine)
        if call.dotted.startswith("dask.config.") and call.name != "get":
            self._sets_config |= _may_set_jobqueue(call, machine)
        first = call.argument(0, "address")
        if call.dotted in _CLIENTS and first and first.data in self._served_by:
            return self._stand_in(self._served_by[first.data], call, machine)
        cluster = self._served_by.get(call.owner.data) if call.owner else None
        if cluster and call.name == "get_client":
            return self._stand_in(cluster, call, machine)
        if cluster and call.name in ("submit", "map") and first:
            command = self._functions.command_for(first, call.span, machine)
            if command:
                self._commands.setdefault(cluster, {})[command.text] = command
        return None

    def finish(self) -> None:
        clusters = self._clusters.all()
        has_config = bool(clusters) and _has_config_file(self._context.files)
        for cluster in clusters:
            commands = list(self._commands.get(cluster.span, {}).values())
            cluster = cluster._replace(commands=commands, has_config=cluster.has_config or has_config)
            add_job(self._reading, cluster, self._context)

    def _add(self, call: Invocation, machine: Machine) -> None:
        keywords = keywords_of(call, machine)
        cluster = Cluster(call.name_span, keywords, first_keyword(call), self._sets_config, [], self._functions.folder)
        self._clusters.add(call.span, signature(keywords), cluster, machine)

    def _stand_in(self, cluster: Span, call: Invocation, machine: Machine) -> Value:
        box = machine.new_box("object", Content(is_open=True), call.span)
        self._served_by[box.data] = cluster
        return box


def _may_set_jobqueue(call: Invocation, machine: Machine) -> bool:
    names: list[object] = list(call.keywords)
    for argument in call.arguments:
        content = machine.content(argument, "dict")
        if content is None or content.is_open:
            return True
        names += content.entries
    return call.has_more_keywords or any(str(name).startswith("jobqueue") for name in names)


def _has_config_file(files: Files) -> bool:
    """Whether the project has a Dask config for Slurm, which its users presumably install."""
    for folder in files.folders:
        for name in _CONFIG_FOLDERS:
            if any("jobqueue:" in text for text in _yaml_texts(os.path.join(folder, name), files)):
                return True
    return False


def _yaml_texts(folder: str, files: Files) -> list[str]:
    names = [name for name in files.workspace.names_in(folder) if name.endswith((".yaml", ".yml"))]
    sources = [files.read_real(os.path.join(folder, name), _LARGEST_CONFIG) for name in names]
    return [source.text for source in sources if source]
