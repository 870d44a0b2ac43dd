"""Reads a plan into the calls that applying it would make."""

from __future__ import annotations

import json

from gpulint.facts.problems import Problem
from gpulint.frontends.interface import Context, Reading, job_not_read
from gpulint.frontends.terraform_plan import is_log
from gpulint.frontends.terraform_plan.changes import Change, Json, read_changes
from gpulint.frontends.terraform_plan.disclosure import is_sensitive
from gpulint.frontends.terraform_plan.requests import Planner
from gpulint.oci.history import History
from gpulint.oci.request import CLUSTER, SCALE_FIELD
from gpulint.text.source import Source, Span

_HOW = "run `terraform plan -out PLAN`, then `terraform show -json PLAN | gpulint -`"


class _NotAPlanError(Exception):
    """The message must quote nothing from the file."""


def read(source: Source, context: Context) -> Reading:
    source.is_secret = True
    reading = Reading()
    try:
        plan = _load(source)
    except _NotAPlanError as error:
        reading.errors.append(f"{source.path}: not checked: {error}")
        return reading
    reading.counts_as_checked = True  # a plan that changes no GPU cluster is clean
    changes = read_changes(plan, source)
    history = History()
    for request in Planner(changes).requests():
        history.add(request)
    reading.calls += [call for call in history.calls if not call.request.is_implied]
    reading.problems += [_note_secret(change) for change in changes if _hides_size(change)]
    if plan.get("errored") is True:
        cause = "Terraform failed before it had planned everything"
        reading.problems.append(job_not_read(Span(source, 0, 1), "the rest of this plan", cause, "plan again"))
    return reading


def _load(source: Source) -> Json:
    if is_log(source.text):
        raise _NotAPlanError(f"this is the log of `terraform plan -json`, not a plan; {_HOW}")
    try:
        plan: Json = json.loads(source.text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise _NotAPlanError(f"the plan is cut short or is not valid JSON, at {place}") from None
    except ValueError:
        raise _NotAPlanError("the plan holds a number that is too long to read") from None
    if "values" in plan and "resource_changes" not in plan:
        raise _NotAPlanError(f"this is Terraform's state, not a plan; {_HOW}")
    if not str(plan.get("format_version", "1.")).startswith(("0.", "1.")):
        raise _NotAPlanError("gpulint reads plans of format 1, and this one is newer; upgrade gpulint")
    return plan


def _hides_size(change: Change) -> bool:
    if change.type.operation != f"{CLUSTER} create" or not (change.is_created or change.actions == ["update"]):
        return False
    return is_sensitive(change, "size") or is_sensitive(change, SCALE_FIELD, "target_size")


def _note_secret(change: Change) -> Problem:
    advice = "use nonsensitive() on it, or check it by hand"
    return job_not_read(change.span, f"the size of {change.address}", "the plan marks it as sensitive", advice)
