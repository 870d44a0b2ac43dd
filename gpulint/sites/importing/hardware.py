"""The partitions and nodes of an imported site."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict

from gpulint.base.tuples import NamedTuple
from gpulint.base.values import UNLIMITED
from gpulint.sites import node_lists
from gpulint.sites.format import ARCHITECTURES, gres_count
from gpulint.sites.importing.limits import Entry, minutes, number, stated, tighten
from gpulint.sites.importing.slurm_output import Row, names_in

_CARRIED_LIMITS = ("MaxTime", "MaxNodes", "MinNodes", "MaxCPUsPerNode", "MaxMemPerNode")
# What restricts a partition and a site file cannot say, each with the value that restricts nothing.
_OTHER_RESTRICTIONS = {"AllowGroups": "ALL", "AllocNodes": "ALL", "RootOnly": "NO", "ReqResv": "NO"}
_STATES_THAT_REFUSE = ("INACTIVE", "DRAIN")


def partition_entry(row: Row, config: Row, qos: dict[str, Entry]) -> Entry:
    if "Nodes" not in row:
        return {"retired": True}
    defaults = dict(re.findall(r"(\w+)=(\d+)", config.get("JobDefaults", "") + "," + row.get("JobDefaults", "")))
    entry = {
        "max-time": minutes(row.get("MaxTime")) or int(UNLIMITED),
        "default-time": minutes(row.get("DefaultTime")),
        "min-nodes": _above_one(row, "MinNodes"),
        "max-nodes": number(row, "MaxNodes"),
        "max-cpus-per-node": number(row, "MaxCPUsPerNode"),
        "max-memory-per-node": _memory_limit(row, config),
        "default-cpus-per-gpu": number(defaults, "DefCpuPerGPU"),
        "default-memory-per-gpu": number(defaults, "DefMemPerGPU"),
        "default-memory-per-cpu": number(row, "DefMemPerCPU"),
        "accounts": names_in(row.get("AllowAccounts")),
        "denied-accounts": names_in(row.get("DenyAccounts")),
        "qos": names_in(row.get("AllowQos")),
        "denied-qos": names_in(row.get("DenyQos")),
        "whole-nodes": _gives_whole_nodes(row, config),
        "closed": _is_closed(row),
    }
    entry = stated(entry)
    tighten(entry, qos.get(row.get("QoS", ""), {}))
    return entry


def lost_from_partition(row: Row) -> list[str]:
    lost = [key for key in row if key.startswith(("Max", "Min")) and key not in _CARRIED_LIMITS]
    lost += [key for key, harmless in _OTHER_RESTRICTIONS.items() if row.get(key, harmless) != harmless]
    if row.get("State", "UP") != "UP" and not _is_closed(row):
        lost += [key for key in ("State", "Alternate") if key in row]
    settings = {key: f"{key}={row[key]}" for key in lost}
    if "AllowGroups" in settings:
        settings["AllowGroups"] = "AllowGroups"  # a group may bear its user's name
    return list(settings.values())


def node_groups(rows: list[Row]) -> list[Entry]:
    names_by_description = defaultdict(list)
    for row in rows:
        entry = _node_entry(row)
        if "partitions" in entry:
            names_by_description[json.dumps(entry)].append(row["NodeName"])
    return [
        {"names": node_lists.compress(names), **json.loads(description)}
        for description, names in names_by_description.items()
    ]


def _memory_limit(row: Row, config: Row) -> int | None:
    if "MaxMemPerNode" in row or "MaxMemPerCPU" in row:
        return number(row, "MaxMemPerNode")
    return number(config, "MaxMemPerNode")


def _gives_whole_nodes(row: Row, config: Row) -> bool:
    sharing = row.get("OverSubscribe", "NO")
    if sharing == "EXCLUSIVE" or row.get("Exclusive") in ("NODE", "TOPO") or row.get("ExclusiveTopo") == "YES":
        return True
    return config.get("SelectType") == "select/linear" and sharing == "NO"


def _is_closed(row: Row) -> bool:
    """Slurm sends the jobs of a partition that refuses them to its alternate, if it has one."""
    return row.get("State") in _STATES_THAT_REFUSE and "Alternate" not in row


def _above_one(row: Row, key: str) -> int | None:
    """One is the default, which a site file leaves out."""
    count = number(row, key) or 0
    if count > 1:
        return count
    return None


class _Gres(NamedTuple):
    kind: str
    type: str  # the kind again, if it has none
    amount: int


def _gres_in(text: str) -> list[_Gres]:
    """From `gpu:a100:4(S:0-1),tmp:no_consume:2G`."""
    found = []
    for item in re.sub(r"\([^)]*\)", "", text).split(","):
        fields = [field for field in item.split(":") if field not in ("", "no_consume")]
        if not fields:
            continue
        if len(fields) == 1 or gres_count(fields[-1]) is None:
            fields.append("1")
        found.append(_Gres(kind=fields[0], type=fields[-2], amount=gres_count(fields[-1]) or 0))
    return found


def _node_entry(row: Row) -> Entry:
    gpus: Counter[str] = Counter()
    others: Counter[str] = Counter()
    for gres in _gres_in(row.get("Gres", "")):
        if gres.kind == "gpu":
            gpus[gres.type] += gres.amount
        else:
            others[gres.kind] += gres.amount
    entry: Entry = {
        "partitions": names_in(row.get("Partitions")),
        "gpus": gpus,
        "gres": others,
        "cpus": number(row, "CPUEfctv") or number(row, "CPUTot"),
        "memory": number(row, "RealMemory"),
        "sockets": number(row, "Sockets"),
        "threads-per-core": _above_one(row, "ThreadsPerCore"),
        "features": names_in(row.get("AvailableFeatures") or row.get("Features")),
    }
    if row.get("Arch") in ARCHITECTURES:
        entry["architecture"] = row["Arch"]
    return stated(entry) | {"disk": number(row, "TmpDisk") or 0}
