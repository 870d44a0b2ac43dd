"""Terraform plans, as `terraform show -json` prints them. They hold secrets, so none of their text is ever shown."""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.frontends.claims import FrontEnd

_LARGEST_PLAN = 128 * 2**20
# Terraform puts format_version first, but jq may have sorted or chosen the keys.
_FIRST_KEYS = {
    "applyable",
    "checks",
    "complete",
    "configuration",
    "errored",
    "format_version",
    "output_changes",
    "planned_values",
    "prior_state",
    "relevant_attributes",
    "resource_changes",
    "resource_drift",
    "terraform_version",
    "timestamp",
    "variables",
}
_LOG_START = regex(r'\s*\{"@level":[^\n]*"@module":\s*"(?:terraform|tofu)\.ui"')
_TERRAFORM_KEYS = ('"terraform_version"', '"resource_changes"', '"planned_values"')


def is_log(text: str) -> bool:
    """What `terraform plan -json` prints, which is easily taken for the plan."""
    return _LOG_START.match(text) is not None


def _may_be_plan(path: str, head: str) -> bool:
    if not head.lstrip().startswith("{"):
        return False
    opening, _, rest = head.partition('"')
    first_key = rest.partition('"')[0]
    return opening.strip() == "{" and (first_key in _FIRST_KEYS or (first_key == "@level" and is_log(head)))


def _claims(path: str, text: str) -> bool:
    return is_log(text) or ('"format_version"' in text and any(key in text for key in _TERRAFORM_KEYS))


FRONT_END = FrontEnd(may_claim=_may_be_plan, claims=_claims, is_exclusive=True, size_limit=_LARGEST_PLAN)
