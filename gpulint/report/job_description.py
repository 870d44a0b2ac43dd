"""A job as `gpulint explain` lists it: what it asks for, and where each value came from."""

from __future__ import annotations

from typing import Any

from gpulint.base.values import UNLIMITED, Unknown, first_unknown
from gpulint.report import job_outlook
from gpulint.script import Script
from gpulint.slurm.job import Job
from gpulint.slurm.options.setting import Setting
from gpulint.slurm.request import GPU_OPTIONS
from gpulint.text.assumptions import assumptions_of
from gpulint.text.source import Place, Source, Span
from gpulint.text.stray_bytes import readable
from gpulint.text.symbolic import show

Entry = dict[str, Any]


def describe_job(job: Job, script: Script) -> Entry:
    def asked(value: Any, *options: str) -> Any:
        if not job.options.is_open and not job.options.keys() & options:
            return None  # also where a line that Slurm never reads tries to set it
        return _plain(value)

    home, line = script.source, _line_in(script, job.span)
    definition = job.span.written()
    if job.defined_name and definition.source.is_file:  # whichever file of its workflow is being read
        home, line = definition.source, definition.line
    return {
        "path": home.path,
        "line": line,
        "site": job.site and job.site.name,
        "command": job.command_name,
        "language": job.language,
        "unit": job.defined_name and job.dialect.unit,
        "name": job.defined_name or asked(job.name, "job-name"),
        "account": asked(job.account, "account"),
        "partitions": asked(job.partition_names, "partition"),
        "qos": asked(job.qos, "qos"),
        "time_minutes": asked(_minutes(job), "time"),
        "nodes": asked(job.nodes, "nodes"),
        "cpus_per_task": asked(job.cpus_per_task, "cpus-per-task", "tres-per-task"),
        "gpus_per_node": asked(job.gpus_per_node, "gres", "gpus-per-node"),
        "gpus": asked(_gpus(job), *GPU_OPTIONS),
        "mem_per_node_mb": asked(job.memory, "mem"),
        "options": [_setting(setting, home) for setting in job.options.values() if setting.name != "wrap"],
        "defaults": [_default(default) for default in job_outlook.defaults(job)],
        "assumes": list(job.assumptions),
        "gpu_models": _plain(job_outlook.gpu_models(job)),
        "gpu_hours_at_most": _plain(job_outlook.gpu_hours(job)),
    }


def _line_in(script: Script, span: Span) -> int:
    for place in span.places():
        if place.source is script.source:
            return place.line
    return 1


def _plain(value: Any) -> Any:
    if isinstance(value, Unknown):
        return "unknown"
    if isinstance(value, int):
        return int(value)  # not a Duration or a Memory
    return value


def _minutes(job: Job) -> int | Unknown | None:
    if job.time == UNLIMITED:
        return 0
    return job.time


def _gpus(job: Job) -> int | Unknown | None:
    """The fact is a lower bound, which is the number itself only if the nodes are known."""
    if job.gpus_per_node:
        return first_unknown(job.gpus, job.node_count) or job.gpus
    return job.gpus


def _setting(setting: Setting, home: Source) -> Entry:
    written = ""
    if setting.text:
        written = readable(show(setting.text.text))
    where = _where(setting.place().written(), home)
    return {
        "name": setting.name,
        "value": written,
        "read_as": _read_as(setting, written),
        "from": f"{setting.origin}, {where}".rstrip(", "),
        "assumes": assumptions_of(setting.place()),
    }


def _where(place: Place, home: Source) -> str:
    if place.source.path == home.path:
        return f"line {place.line}"
    if place.source.is_file:
        return f"{place.source.path}:{place.line}"
    return place.source.path


def _read_as(setting: Setting, written: str) -> str:
    """What Slurm makes of the value, where that is not plain from how it is written."""
    if isinstance(setting.parsed, Unknown):
        return "unknown"
    if setting.option.type not in ("time", "memory"):
        return ""
    if str(setting.parsed) in (written, written.lstrip("0")):
        return ""
    return str(setting.parsed)


def _default(default: job_outlook.Default) -> Entry:
    return {"name": default.option, "value": str(default.value), "from": f"default of {default.owner}"}
