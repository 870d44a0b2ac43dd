"""Gets and splits what scontrol and sacctmgr print about a cluster."""

from __future__ import annotations

import os.path
import re
import subprocess

from gpulint.base.tuples import NamedTuple
from gpulint.errors import GpulintError
from gpulint.workspace.workspace import Workspace

Row = dict[str, str]
COMMANDS = {
    "partitions.txt": "scontrol -a -o show partition",
    "nodes.txt": "scontrol -a -o show node",
    "config.txt": "scontrol show config",
    "qos.txt": "sacctmgr -P show qos",
    "associations.txt": "sacctmgr -P show assoc",
}
_NOTHING = ("", "(null)", "N/A", "UNLIMITED", "NONE")
_PATIENCE_IN_SECONDS = 120
_MOST_BYTES = 2**29
# scontrol prints keys that start so in every record, late in it.
_LATE_KEYS = {
    "PartitionName": ("Nodes", "State", "TotalNodes", "MaxMemPer"),
    "NodeName": ("RealMemory", "State", "CfgTRES"),
}


class ClusterOutput(NamedTuple):
    partitions: list[Row]
    nodes: list[Row]
    config: Row
    qos: list[Row]
    associations: list[Row]
    folder: str | None  # None for the live cluster
    missing: list[str]  # what could not be had, and why

    def origin(self, name: str) -> str:
        return _origin(name, self.folder)


class _UnusableError(GpulintError):
    """The output is not there, or is not what the command prints. Only partitions and nodes are needed."""


def read_cluster(folder: str | None, workspace: Workspace) -> ClusterOutput:
    """From the files in a folder, or from the live cluster."""
    reader = _Reader(folder, workspace)
    cluster = ClusterOutput(
        partitions=reader.records("partitions.txt", "PartitionName"),
        nodes=reader.records("nodes.txt", "NodeName"),
        config={},
        qos=[],
        associations=[],
        folder=folder,
        missing=[],
    )
    try:
        cluster.config.update(reader.settings("config.txt"))
    except _UnusableError as error:
        cluster.missing.append(str(error))
    for rows, name, column in ((cluster.qos, "qos.txt", "Name"), (cluster.associations, "associations.txt", "Account")):
        try:
            rows.extend(reader.table(name, column))
        except _UnusableError as error:
            cluster.missing.append(str(error))
    return cluster


class _Reader(NamedTuple):
    folder: str | None
    workspace: Workspace

    def records(self, name: str, first_key: str) -> list[Row]:
        text = self._text(name)
        records = [_record(part) for part in re.split(rf"(?m)^(?={first_key}=\S)", text)[1:]]
        if not records:
            raise self._not_its_output(name, text)
        for key in _LATE_KEYS[first_key]:
            lacking = [record for record in records if not any(own.startswith(key) for own in record)]
            if lacking and (len(lacking) < len(records) or key == "Nodes"):
                raise self._cut_short(name, f"the record of {lacking[0][first_key]} has no {key}")
        return [_present(record) for record in records]

    def settings(self, name: str) -> Row:
        text = self._text(name)
        settings = dict(re.findall(r"(?m)^(\w+)[ \t]*=[ \t]*(.*?)[ \t]*$", text))
        if not settings:
            raise self._not_its_output(name, text)
        return _present(settings)

    def table(self, name: str, needed_column: str) -> list[Row]:
        text = self._text(name)
        heading: list[str] = []
        rows = []
        for number, line in enumerate(text.splitlines(), 1):
            cells = [cell.strip() for cell in line.split("|")]
            if not heading:
                if needed_column in cells:  # warnings may come first
                    heading = cells
            elif len(cells) == len(heading):
                rows.append(_present(dict(zip(heading, cells, strict=True))))
            elif line.strip() and not line.startswith("sacctmgr:"):
                raise self._cut_short(name, f"line {number} has {len(cells)} of the {len(heading)} columns")
        if not rows:
            raise self._not_its_output(name, text)
        return rows

    def _text(self, name: str) -> str:
        if self.folder is None:
            return _run(COMMANDS[name])
        try:
            return self.workspace.require(os.path.join(self.folder, name), _MOST_BYTES).text
        except GpulintError as error:
            raise _UnusableError(str(error)) from None

    def _not_its_output(self, name: str, text: str) -> GpulintError:
        complaint = f"{_origin(name, self.folder)}: no records; expected the output of `{COMMANDS[name]}`"
        slurm_error = re.search(r"(?m)^\w+: (?:error|fatal): .{1,200}", text)
        if slurm_error:
            complaint += f", but it says `{slurm_error[0]}`"
        return _UnusableError(complaint)

    def _cut_short(self, name: str, sign: str) -> GpulintError:
        return GpulintError(f"{_origin(name, self.folder)}: cut short: {sign}; save `{COMMANDS[name]}` again")


def _origin(name: str, folder: str | None) -> str:
    if folder is None:
        return f"`{COMMANDS[name]}`"
    return os.path.join(folder, name)


def _run(command: str) -> str:
    try:
        done = subprocess.run(
            command.split(),
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_PATIENCE_IN_SECONDS,
            stdin=subprocess.DEVNULL,
        )
    except FileNotFoundError:
        raise _UnusableError(f"`{command}`: not installed here; run this on the cluster, or use --from DIR") from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise _UnusableError(f"`{command}`: {error}") from None
    if done.returncode:
        raise _UnusableError(f"`{command}` failed: {' '.join((done.stderr or done.stdout).split())[:200]}")
    return done.stdout


def _record(text: str) -> Row:
    """The first value of a key wins, so that free text such as a node's Reason cannot override one."""
    record: Row = {}
    for key, value in re.findall(r"(?<!\S)(\w+)=(\S*)", text):
        record.setdefault(key, value)
    return record


def _present(row: Row) -> Row:
    return {key: value for key, value in row.items() if value not in _NOTHING}


def names_in(text: str | None) -> list[str]:
    """The names in a list that Slurm prints. `ALL` restricts nothing, so it has none."""
    if text is None or text == "ALL":
        return []
    return sorted(text.split(","))
