"""Which executor a run has. It decides what a resource means."""

from __future__ import annotations

import re
from typing import Any

from gpulint.base.tuples import NamedTuple
from gpulint.data.tables import table
from gpulint.frontends.snakemake.settings import Settings
from gpulint.text.symbolic import Text, is_known


class Executor(NamedTuple):
    name: str = ""  # empty if no file names one
    kind: str = "unknown"  # this and the rest are described in table_shape.py
    template: Text | None = None
    template_name: str = ""
    gpu_option: str = "gres"
    is_strict: bool = False
    is_older: bool = False


def executor_of(settings: Settings) -> Executor | None:
    """None if the jobs certainly do not go to Slurm."""
    data = table("snakemake")
    named = settings.word("executor")
    if named is None:
        for name, row in data["older-executors"].items():
            if name in settings:
                return _described(name, row, settings)
        return Executor()
    if not is_known(named.text):
        return Executor()
    if named.text in data["executors"]:
        return _described(named.text, data["executors"][named.text], settings)
    if "slurm" in named.text:  # a site's own variant of the plugin
        return Executor(named.text)
    return None


def _described(name: str, row: dict[str, Any], settings: Settings) -> Executor | None:
    template_name = row.get("template", "")
    template = settings.word(template_name)
    is_slurms = template is not None and "sbatch" in template.text
    if template and not is_slurms and re.search(table("snakemake")["other-schedulers"], template.text):
        return None
    if template_name and template is None:  # it is given elsewhere
        return Executor(name)
    return Executor(
        name=name,
        kind=row["kind"],
        template=template,
        template_name=template_name,
        gpu_option=row.get("gpu-option", "gres"),
        is_strict=row.get("is-strict", False),
        is_older=row.get("is-older", False),
    )
