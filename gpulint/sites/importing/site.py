"""Puts an imported site together, with all that it had to leave out."""

from __future__ import annotations

import datetime
import re

from gpulint.base.tuples import NamedTuple
from gpulint.sites.importing import agreement, hardware
from gpulint.sites.importing.accounting import Accounting
from gpulint.sites.importing.limits import Entry, number, stated, the_only
from gpulint.sites.importing.slurm_output import ClusterOutput, Row, names_in

# Slurm's own submit plugins that neither move a job nor change what it asks for.
_PASSIVE_PLUGINS = ("logging", "throttle", "require_timelimit", "pbs")
_PARTITION_ENFORCEMENT = {"ALL": "all", "ANY": "any", "YES": "any"}


class Imported(NamedTuple):
    data: Entry  # as a site file reads: times in minutes, and sizes in megabytes
    left_out: list[str]


def import_site(cluster: ClusterOutput, name: str | None) -> Imported:
    """Raises GpulintError if the output is cut short, or its parts disagree."""
    left_out: list[str] = []
    cluster_name = _cluster_name(cluster)
    accounting = Accounting(cluster, _own_associations(cluster, cluster_name, left_out), left_out)
    agreement.check_partitions(cluster)
    with_hidden_nodes = agreement.partitions_with_hidden_nodes(cluster)
    agreement.check_qos(cluster, accounting.associations)

    qos = accounting.qos()
    partitions = _partitions(cluster, qos, accounting, left_out)
    nodes = _without_partitions(hardware.node_groups(cluster.nodes), with_hidden_nodes)
    left_out += [f"partition {each}: its nodes, some of which Slurm does not show" for each in with_hidden_nodes]
    is_whole = {
        "partitions": True,
        "nodes": not with_hidden_nodes,
        "features": not with_hidden_nodes,
        "qos": bool(qos) and accounting.enforces_names,
        "accounts": accounting.lists_all_accounts(),
    }
    site = {
        "version": 1,
        "name": name or cluster_name or "cluster",
        "source": "gpulint sites import",
        "date": datetime.date.today().isoformat(),
        "cluster-name": name and cluster_name,
        "complete": [key for key in is_whole if is_whole[key]],
        "default-partition": _default_partition(cluster, left_out),
        "default-qos": accounting.common_default_qos(),
        **_settings(cluster.config, left_out),
        "gpu-accounts": accounting.gpu_accounts(_accounts_of_gpu_partitions(partitions, nodes)),
        "partitions": partitions,
        "nodes": nodes,
        "qos": qos,
        "accounts": accounting.accounts(),
    }
    return Imported(stated(site), left_out)


def _cluster_name(cluster: ClusterOutput) -> str | None:
    if "ClusterName" in cluster.config:
        return cluster.config["ClusterName"]
    names = {row["Cluster"] for row in cluster.associations if "Cluster" in row}
    return the_only(names)


def _own_associations(cluster: ClusterOutput, cluster_name: str | None, left_out: list[str]) -> list[Row]:
    """One accounting database may serve several clusters."""
    own = [row for row in cluster.associations if row.get("Cluster") == cluster_name]
    if cluster.associations and not own:
        origin = cluster.origin("associations.txt")
        left_out.append(f"the accounts: nothing in {origin} is known to be of the cluster {cluster_name or 'here'}")
    return own


def _partitions(
    cluster: ClusterOutput, qos: dict[str, Entry], accounting: Accounting, left_out: list[str]
) -> dict[str, Entry]:
    partitions = {}
    for row in cluster.partitions:
        entry = hardware.partition_entry(row, cluster.config, qos)
        lost = hardware.lost_from_partition(row)
        # From 23.02 an allowed account lets in its children too. One with no users of its own is such a parent.
        if not all(map(accounting.has_users, entry.get("accounts", ()))):
            del entry["accounts"]
            lost.append(f"AllowAccounts={row['AllowAccounts']}, which may let in the accounts under them")
        if "QoS" in row and not qos:
            lost.append(f"the limits of QoS={row['QoS']}")
        if lost:
            left_out.append(f"partition {row['PartitionName']}: {', '.join(lost)}")
        partitions[row["PartitionName"]] = entry
    return partitions


def _without_partitions(groups: list[Entry], names: list[str]) -> list[Entry]:
    kept = []
    for group in groups:
        partitions = [name for name in group["partitions"] if name not in names]
        if partitions:
            kept.append(group | {"partitions": partitions})
    return kept


def _submit_plugins(config: Row) -> list[str]:
    return [name.removeprefix("job_submit/") for name in names_in(config.get("JobSubmitPlugins"))]


def _default_partition(cluster: ClusterOutput, left_out: list[str]) -> str | None:
    default = next((row["PartitionName"] for row in cluster.partitions if row.get("Default") == "YES"), None)
    active = [name for name in _submit_plugins(cluster.config) if name not in _PASSIVE_PLUGINS]
    if not active:
        return default
    cause = f"JobSubmitPlugins={','.join(active)}: it may refuse, change or move any job"
    if default:
        cause += f", so the default partition is not trusted; if it holds, add `default-partition: {default}`"
    left_out.append(cause)
    return None


def _settings(config: Row, left_out: list[str]) -> Entry:
    left_out += [f"{key}={config[key]}" for key in ("MaxMemPerCPU", "CliFilterPlugins") if key in config]
    if config and "SLURM_VERSION" not in config:
        left_out.append("the later settings: the config has no SLURM_VERSION, so it may be cut short")
    array_size = number(config, "MaxArraySize")
    scheduler = dict(re.findall(r"(\w+)=(\d+)", config.get("SchedulerParameters", "")))
    settings: Entry = {
        "slurm-version": config.get("SLURM_VERSION", "")[:5],
        "enforce-partition-limits": _PARTITION_ENFORCEMENT.get(config.get("EnforcePartLimits", "")),
        "max-array-index": array_size and array_size - 1,
        "max-array-tasks": number(scheduler, "max_array_tasks"),
        "max-tasks-per-node": number(config, "MaxTasksPerNode"),
        "gres": names_in(config.get("GresTypes")),
    }
    if "require_timelimit" in _submit_plugins(config):
        settings["required-options"] = [["time"]]
    return settings


def _accounts_of_gpu_partitions(partitions: dict[str, Entry], nodes: list[Entry]) -> list[str]:
    """The only accounts that the GPU partitions take, if all take the same."""
    allowed: set[tuple[str, ...]] = set()
    for group in nodes:
        if "gpus" in group:
            allowed.update(tuple(partitions[name].get("accounts", ())) for name in group["partitions"])
    return list(the_only(allowed) or ())
