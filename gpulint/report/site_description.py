"""A site, as `gpulint sites` shows it."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from gpulint.base.values import Memory, known
from gpulint.report.summary import counted
from gpulint.sites.entries import Limited, Qos, Requirement, Retirable
from gpulint.sites.model import Site
from gpulint.sites.partitions import Nodes, Partition

_WIDTH = 118
_NOT_STATED = "?"
_Row = tuple[str, ...]


def list_of(sites: list[Site]) -> list[str]:
    rows = [(site.name, site.data.get("title", "")) for site in sites]
    return _columns(rows)


def describe(site: Site) -> list[str]:
    title = site.name
    if "title" in site.data:
        title += f": {site.data['title']}"
    sections = [[title], _columns(_about(site)), _partition_table(site), _qos_table(site), _columns(_closing(site))]
    lines = []
    for section in filter(None, sections):
        lines += ["", *section]
    return lines[1:]


def _about(site: Site) -> list[_Row]:
    limits = _limits(site)
    if site.max_time:
        limits.insert(0, f"up to {site.max_time}")
    rows = {
        "source": site.data.get("source"),
        "as of": site.date,
        "Slurm": site.data.get("slurm-version"),
        "must set": _options(site.requirements()),
        "limits": "; ".join(limits),
        "GPU accounts": ", ".join(site.gpu_accounts),
        "GPU aliases": ", ".join(site.gpu_aliases),
        "GPU selectors": ", ".join(f"--gres {name}" for name in site.gres_selectors),
        "most with a GPU": _shares_of_gpus(site),
        "ask first for": ", ".join(f"--{name}" for name in site.restricted_options),
    }
    if site.picks_partition:
        rows["partition"] = "the site picks one if the job names none"
    if site.gpu_partitions_need_gpu:
        rows["GPU partitions"] = "take only jobs that ask for a GPU"
    if site.data.get("internet") is False:
        rows["internet"] = "none on the compute nodes"
    return [(label, text) for label, text in rows.items() if text]


def _closing(site: Site) -> list[_Row]:
    rows = {
        "retired": _retired(list(site.partitions.values())),
        "retired QOS": _retired(list(site.qos.values())),
        _NOT_STATED: "not stated in the site file, so no job is reported against it",
        "file": site.path,
    }
    if "partitions" not in site.complete:
        rows[_NOT_STATED] += "; there may be more partitions"
    return [(label, text) for label, text in rows.items() if text]


def _shares_of_gpus(site: Site) -> str:
    shares = []
    for name in site.data.get("gpu-types", {}):
        gpu = site.gpu(name)
        amounts = list(filter(None, [_counted(gpu.max_cpus, "CPU"), _amount(gpu.max_memory)]))
        if amounts:
            shares.append(f"{name} ({', '.join(amounts)})")
    return ", ".join(shares)


def _retired(entries: list[Retirable]) -> str:
    names = []
    for entry in entries:
        if entry.is_retired and entry.successor:
            names.append(f"{entry} (use {entry.successor})")
        elif entry.is_retired:
            names.append(entry.name)
    return ", ".join(names)


def _partition_table(site: Site) -> list[str]:
    """A line for each kind of node, under which come the partition's limits."""
    rows: list[_Row] = [("partition", "time limit", "nodes", "GPUs a node", "CPUs", "memory")]
    notes: dict[int, str] = {}
    shown: dict[str, list[_Row]] = {}
    for partition in site.partitions.values():
        if partition.is_retired:
            continue
        name = partition.name
        if name == site.default_partition:
            name += " (default)"
        node_rows = _node_rows(partition, site)
        first, *others = _without_repeats(node_rows, shown)
        shown[partition.name] = node_rows
        rows.append((name, str(known(partition.max_time) or _NOT_STATED), *first))
        rows += [("", "", *cells) for cells in others]
        notes[len(rows) - 1] = "; ".join(_notes(partition))
    if len(rows) == 1:
        return []
    lines = []
    for number, line in enumerate(_columns(rows)):
        lines += [line, *_wrapped(notes.get(number, ""), "  - ", "    ")]
    return lines


def _without_repeats(rows: list[_Row], shown: dict[str, list[_Row]]) -> list[_Row]:
    """A long list of nodes that an earlier partition has too is given by that partition's name."""
    for name, earlier in shown.items():
        if len(earlier) > 2 and all(row in rows for row in earlier):
            return [("", f"as in {name}", "", ""), *(row for row in rows if row not in earlier)]
    return rows


def _node_rows(partition: Partition, site: Site) -> list[_Row]:
    if not partition.nodes:
        has_gpus = {True: "some", False: "none", None: _NOT_STATED}[known(partition.has_gpus)]
        return [(_NOT_STATED, has_gpus, _NOT_STATED, _NOT_STATED)]
    counts: dict[_Row, int] = {}
    for nodes in partition.nodes:
        gpus = ", ".join(f"{count} x {name}" for name, count in nodes.gpus.items()) or "none"
        memory = str(nodes.optional("memory", Memory) or _NOT_STATED)
        kind = (
            _bound(nodes, "count"),
            _bound(nodes, "gpus") + gpus,
            _bound(nodes, "cpus") + _cpus(nodes, site),
            _bound(nodes, "memory") + memory,
        )
        counts[kind] = counts.get(kind, 0) + nodes.count
    return [(f"{bound}{count}", *cells) for (bound, *cells), count in counts.items()]


def _bound(nodes: Nodes, figure: str) -> str:
    if figure in nodes.data.get("at-most", ()):
        return "up to "
    return ""


def _cpus(nodes: Nodes, site: Site) -> str:
    if "cpus" not in nodes.data:
        return _NOT_STATED
    if site.data.get("cpus-are-cores"):
        return str(nodes.data["cpus"] // (nodes.data.get("threads-per-core") or 1))
    return str(nodes.data["cpus"])


def _notes(partition: Partition) -> list[str]:
    architectures = {partition.inherited("architecture", nodes) for nodes in partition.nodes}
    architectures = architectures or {partition.inherited("architecture")}
    cpu_partition = partition.data.get("cpu-jobs-go-to")
    notes = {
        "accepts no jobs": partition.is_closed,
        "for interactive work": partition.use == "interactive",
        "Arm CPUs": architectures == {"aarch64"},
        "whole nodes, billed in full": partition.gives_whole_nodes,
        "must be named": partition.data.get("must-be-named"),
        "GPU jobs only": partition.data.get("needs-gpu"),
        f"a job with no GPU goes to {cpu_partition}": cpu_partition,
        f"must set {_options(partition.requirements())}": partition.requirements(),
        f"QOS {', '.join(partition.qos or ())}": partition.qos,
        f"accounts {', '.join(partition.accounts or ())}": partition.accounts,
    }
    return _limits(partition) + [note for note, holds in notes.items() if holds]


def _qos_table(site: Site) -> list[str]:
    rows = [_qos_row(qos) for qos in site.qos.values() if not qos.is_retired]
    if not rows:
        return []
    return _columns([("QOS", "time limit", "limits"), *rows])


def _qos_row(qos: Qos) -> _Row:
    notes = _limits(qos)
    if qos.boost:
        notes.append("higher priority")
    if qos.overrides_partition:
        notes.append("lifts the partition's limits")
    return qos.name, str(qos.max_time or "-"), "; ".join(notes)


def _limits(holder: Limited) -> list[str]:
    least = [
        _counted(holder.min_nodes, "node"),
        _counted(holder.min_gpus, "GPU"),
        _counted(holder.min_cpus, "CPU"),
        _amount(holder.min_memory),
    ]
    most = [
        _counted(holder.max_nodes, "node"),
        _counted(holder.max_gpus, "GPU", f" a {holder.cap_scope}"),
        _counted(holder.max_gpus_per_node, "GPU", " a node"),
        *(f"{name}:{count}" for name, count in holder.max_gpus_by_type.items() if count),
        _amount(holder.max_gpu_time, " of GPU time"),
        _counted(holder.max_cpus, "CPU"),
        _counted(holder.max_cpus_per_node, "CPU", " a node"),
        _amount(holder.max_memory),
        _amount(holder.max_memory_per_node, " a node"),
        _counted(holder.max_queued_jobs, "queued job"),
    ]
    barred = [name for name, count in holder.max_gpus_by_type.items() if not count]
    groups = {"at least": least, "up to": most, "no": barred}
    return [f"{label} {', '.join(filter(None, amounts))}" for label, amounts in groups.items() if any(amounts)]


def _counted(number: int | None, noun: str, tail: str = "") -> str:
    if number is None:
        return ""
    return counted(number, noun) + tail


def _amount(amount: int | None, tail: str = "") -> str:
    if amount is None:
        return ""
    return f"{amount}{tail}"


def _options(requirements: list[Requirement]) -> str:
    return ", ".join("--" + " or --".join(requirement.options) for requirement in requirements)


def _columns(rows: Sequence[_Row]) -> list[str]:
    """The last column is wrapped."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for *cells, last in rows:
        start = "".join(cell.ljust(width + 2) for cell, width in zip(cells, widths, strict=False))
        lines += _wrapped(last, start, " " * len(start)) or [start.rstrip()]
    return lines


def _wrapped(text: str, first_margin: str, margin: str) -> list[str]:
    return textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=first_margin,
        subsequent_indent=margin,
        break_long_words=False,
        break_on_hyphens=False,
    )
