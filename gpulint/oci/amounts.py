"""Numbers of hosts, as sums of the counts that requests give back."""

from __future__ import annotations

from typing import Annotated

from gpulint.base.values import Maybe, Unknown, parse_integer
from gpulint.data.tables import table
from gpulint.facts.things import Thing
from gpulint.oci.order import Position
from gpulint.oci.request import Answer, Request
from gpulint.shell.evaluation.arithmetic import add
from gpulint.text.source import Span
from gpulint.text.symbolic import Sum, Text, as_symbol, show

# Which of an Amount's weights each field counts towards.
_WEIGHT_OF_FIELD = {
    "size": "current",
    "available-host-count": "available",
    "total-host-count": "total",
    "healthy-host-count": "total",
}


class Amount(Thing):
    """A number of hosts: a constant, plus multiples of counts that earlier calls printed."""

    text: Annotated[str, "The amount as the script has it."]
    constant: Annotated[int, "The constant part."]
    current: Annotated[float, "How many times a cluster's current size is in it."] = 0
    available: Annotated[float, "How many times a fabric's available-host-count is."] = 0
    total: Annotated[float, "How many times its total or healthy count is."] = 0
    other: Annotated[float, "How many times other unknowns are, added up."] = 0
    is_constant: Annotated[bool, "It has no unknown part."]
    default: Annotated[int | None, "What it is when the variable that gives it is not set."] = None
    most: Annotated[int | None, "The largest that it can be, if every branch sets it to a number."] = None
    may_hide_count: Annotated[bool, "Another unknown is, on some branch, a count that a call printed."] = False
    read_at: Annotated[int, "The position, among all commands, of the last call whose count is in it."] = 0
    last_read: Position = ()  # the same, in a form that also orders calls in different pieces of code
    sum: Sum
    span: Span

    def __str__(self) -> str:
        return self.text


def read_amount(text: Text, request: Request) -> Amount | Unknown:
    total = request.number_in(text.text)
    if total is None:
        return Unknown(f"`{show(text.text)[:40]}` is not a number")
    amount = _weighed(total, text, request)
    unknown = as_symbol(text.text)
    if unknown is None:
        return amount
    if unknown.default:
        amount.default = parse_integer(unknown.default.text)
        return amount
    if len(unknown.choices) > 1:
        return _over_branches(amount, unknown.choices, text, request)
    return amount


def difference(first: Maybe[Amount], second: Maybe[Amount]) -> Maybe[int]:
    """How far the first is above the second. 1 or -1 if only the direction is known."""
    if first is None or second is None:
        return None
    if isinstance(first, Unknown):
        return first
    if isinstance(second, Unknown):
        return Unknown("the earlier size is not known")
    gap = add(first.sum, second.sum, -1)
    if gap.terms:
        gap = add(_by_default(first), _by_default(second), -1)
    if not gap.terms:
        return int(gap.constant)
    if first.sum.terms and second.sum.terms:
        weights = [weight for weight in (*gap.terms.values(), gap.constant) if weight]
        if all(weight > 0 for weight in weights):
            return 1
        if all(weight < 0 for weight in weights):
            return -1
    return Unknown(f"{first} and {second} cannot be compared")


def _by_default(amount: Amount) -> Sum:
    if amount.default is None:
        return amount.sum
    return Sum(amount.default, {})


def _over_branches(amount: Amount, choices: tuple[str, ...], text: Text, request: Request) -> Amount:
    """What can be said of an amount that each branch sets in its own way."""
    branches = []
    for choice in choices:
        number = request.number_in(choice)
        if number is None:
            return amount
        branches.append(number)
    varying = [branch for branch in branches if branch.terms]
    if not varying:
        amount.most = max(int(branch.constant) for branch in branches)
    if len(varying) == 1:
        step = _weighed(varying[0], text, request)
        # A step from the current size, kept within bounds, or a count under a bound that no count reaches.
        if step.current > 0 or _is_idle_bound(text, branches):
            step.sum = amount.sum
            return step
    return amount


def _is_idle_bound(text: Text, branches: list[Sum]) -> bool:
    unknown = as_symbol(text.text)
    bounds = [branch.constant for branch in branches if not branch.terms]
    return unknown is not None and unknown.role == "least" and min(bounds) >= table("oci")["hosts-per-fabric"]


def _weighed(total: Sum, text: Text, request: Request) -> Amount:
    amount = Amount(
        text=show(text.text), constant=int(total.constant), is_constant=not total.terms, sum=total, span=text.place
    )
    for term, weight in total.terms.items():
        answer = request.answer_in(term)
        name = _weight_name(answer) if answer else None
        if answer is None or name is None:
            amount.other += weight
            amount.may_hide_count |= _may_hide_count(term, request)
            continue
        setattr(amount, name, getattr(amount, name) + weight * answer.factor)
        amount.constant += int(weight * answer.offset)
        amount.last_read = max(amount.last_read, answer.request.order.position)
        amount.read_at = amount.last_read[-1]
    return amount


def _weight_name(answer: Answer) -> str | None:
    group = answer.request.group
    if not answer.is_number or "gpu-memory" not in group:
        return None
    if answer.field == "length" and group.endswith("instance-summary"):
        return "current"
    return _WEIGHT_OF_FIELD.get(answer.field)


def _may_hide_count(term: str, request: Request) -> bool:
    unknown = as_symbol(term)
    if unknown is None:
        return False
    return any(request.answer_in(part) for part in (*unknown.choices, *unknown.sources))
