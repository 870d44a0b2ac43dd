"""Checks that the partitions, QOS, options and files that a site file names exist."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from gpulint.base.spelling import did_you_mean
from gpulint.base.tuples import NamedTuple
from gpulint.data.tables import table
from gpulint.workspace.workspace import Workspace

_Keys = tuple[str | int, ...]
_Data = dict[str, Any]
_KEYS_THAT_NAME_ANOTHER = ("successor", "renamed-to", "shared-partition", "cpu-jobs-go-to")


class Fault(NamedTuple):
    keys: _Keys  # lead to the line
    cause: str
    is_warning: bool = False


def faults_in(own: _Data, data: _Data, workspace: Workspace) -> Iterator[Fault]:
    """`own` is what the file itself says, and `data` includes what it inherits."""
    if "default-partition" in own:
        yield from _unless_listed(own["default-partition"], "partitions", data, ("default-partition",))
    for number, nodes in enumerate(own.get("nodes", [])):
        if "names" not in nodes and "count" not in nodes:
            yield Fault(("nodes", number), "a group of nodes needs `names` or `count`")
        for name in nodes["partitions"]:
            yield from _unless_listed(name, "partitions", data, ("nodes", number, "partitions"))
    for section in ("partitions", "qos"):
        yield from _faults_in_entries(section, own, data)
    yield from _faults_in_options(own, data)
    for key in ("rules", "tables"):
        for number, path in enumerate(own.get(key, [])):
            if not workspace.exists(path):
                yield Fault((key, number), f"`{key}`: there is no {path}")


def _faults_in_entries(section: str, own: _Data, data: _Data) -> Iterator[Fault]:
    for name, entry in own.get(section, {}).items():
        for key in _KEYS_THAT_NAME_ANOTHER:
            if key in entry:
                yield from _unless_listed(entry[key], section, data, (section, name, key))


def _unless_listed(name: str, section: str, data: _Data, keys: _Keys) -> Iterator[Fault]:
    listed = data.get(section, {})
    if name not in listed:
        yield Fault(keys, f"`{section}` has no `{name}`{did_you_mean(name, listed)}")


def _faults_in_options(own: _Data, data: _Data) -> Iterator[Fault]:
    required: dict[_Keys, list[list[str]]] = {("required-options",): own.get("required-options", [])}
    for name, partition in own.get("partitions", {}).items():
        required["partitions", name, "required-options"] = partition.get("required-options", [])
    for keys, requirements in required.items():
        for number, names in enumerate(requirements):
            yield from _unless_options(names, data, (*keys, number))
    # A wrong name here only never matches, so the file stays usable.
    restricted = own.get("restricted-options", {}).get("options", [])
    for number, name in enumerate(restricted):
        for fault in _unless_options([name], data, ("restricted-options", "options", number)):
            yield fault._replace(is_warning=True)


def _unless_options(names: list[str], data: _Data, keys: _Keys) -> Iterator[Fault]:
    slurm = table("slurm-options")
    options = {option["name"] for option in slurm["options"] if "means" not in option}
    options.update(slurm["plugins"]["required"], slurm["plugins"]["optional"])
    options.update(name.removeprefix("--").removesuffix("=") for name in data.get("plugin-options", ()))
    for name in names:
        if name not in options:
            yield Fault(keys, f"`{name}` is not the long name of a Slurm option{did_you_mean(name, options)}")
