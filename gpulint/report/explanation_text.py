"""`gpulint explain` for people to read."""

from __future__ import annotations

from collections.abc import Sequence

from gpulint.base.spelling import listed
from gpulint.report import BOLD, Style, pipeline_table, visible
from gpulint.report.job_description import Entry

_WIDEST_COLUMN = 40  # a longer cell pushes the rest of its own row aside

Row = Sequence[str]


def render(jobs_by_file: list[list[Entry]], calls: list[Entry], style: Style) -> str:
    blocks = []
    for jobs in jobs_by_file:
        blocks += [_job_block(job, style) for job in jobs]
        pipeline = [job for job in jobs if job["unit"]]
        if len(pipeline) > 1:
            blocks.append(_pipeline_block(pipeline, style))
    blocks += [_call_block(call, style) for call in calls]
    if not blocks:
        return "no jobs or OCI calls found\n"
    return "\n".join(blocks)


def _block(title: str, lines: list[str], style: Style) -> str:
    return "\n".join([style.paint(visible(title), BOLD), *map(visible, lines)]) + "\n"


def _call_block(call: Entry, style: Style) -> str:
    lines = [f"  {name} {value or ''}".rstrip() for name, value in call["options"].items()]
    lines += [f"  = {fact}" for fact in call["facts"]]
    if call["cluster"]:
        parts = [_cluster_part(name, value) for name, value in call["cluster"].items()]
        lines.append(f"  = cluster: {', '.join(parts)}")
    return _block(f"{call['path']}:{call['line']}: {_call_name(call)}", lines, style)


def _call_name(call: Entry) -> str:
    if call["language"] == "cli":
        return f"oci {call['command']}"
    if call["language"] == "plan":
        verb = call["command"].split()[-1]
        return f"{call['name']} ({verb})"
    return str(call["name"])


def _cluster_part(name: str, value: object) -> str:
    if value is None:
        return f"{name} not set"
    return f"{name} {value}"


def _job_block(job: Entry, style: Style) -> str:
    rows = [_option_row(option) for option in job["options"] + job["defaults"]]
    if job["gpus"]:
        rows += _gpu_rows(job)
    what = f"{job['command']} job"
    if job["unit"]:
        what = f"{job['unit']} {job['name']}"
    return _block(f"{job['path']}:{job['line']}: {what} ({_site(job)}){_assuming(job)}", _aligned(rows), style)


def _pipeline_block(jobs: list[Entry], style: Style) -> str:
    first = jobs[0]
    title = f"{first['path']}: what each {first['unit']} asks for"
    return _block(title, _aligned(pipeline_table.rows(jobs)), style)


def _assuming(entry: Entry) -> str:
    if not entry.get("assumes"):
        return ""
    return f", with {listed(entry['assumes'])}"


def _site(job: Entry) -> str:
    if job["site"]:
        return f"site: {job['site']}"
    return "no site"


def _option_row(option: Entry) -> Row:
    value = option["value"]
    if option.get("read_as"):
        value += f" (read as {option['read_as']})"
    return f"--{option['name']}", value, option["from"] + _assuming(option)


def _gpu_rows(job: Entry) -> list[Row]:
    hours = job["gpu_hours_at_most"]
    if hours != "unknown":
        hours = f"{hours:g} at most"
    return [("GPUs", str(job["gpus"]), ""), ("GPU models", _gpu_models(job), ""), ("GPU-hours", hours, "")]


def _gpu_models(job: Entry) -> str:
    models = job["gpu_models"]
    if isinstance(models, str):
        return models
    if models:
        return ", ".join(models)
    if job["site"]:
        return "none"
    return "unknown without a site"


def _aligned(rows: list[Row]) -> list[str]:
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
