"""Reads a Terraform file, if its module may have to do with GPU memory clusters."""

from __future__ import annotations

import os.path

from gpulint.frontends.interface import Context, Reading, job_not_read
from gpulint.frontends.terraform import CHECK_THE_PLAN, GPU_MEMORY_TYPES
from gpulint.frontends.terraform.survey import Survey, is_relevant_text
from gpulint.text.source import Source, Span


def read(source: Source, context: Context) -> Reading:
    if source.path.endswith(".tf.json"):
        return _read_json_syntax(source)
    folder = os.path.dirname(os.path.abspath(source.path))
    survey = Survey(folder, context.files.workspace)
    if not is_relevant_text(source.text) and not survey.is_relevant(folder):
        return Reading()
    from gpulint.frontends.terraform.roots import read_in_roots  # only now is the parser loaded

    return read_in_roots(context.files, survey)


def _read_json_syntax(source: Source) -> Reading:
    reading = Reading()
    if GPU_MEMORY_TYPES in source.text:
        cause = "gpulint does not read Terraform's JSON syntax"
        reading.problems.append(job_not_read(Span(source, 0, 1), "this configuration", cause, CHECK_THE_PLAN))
    return reading
