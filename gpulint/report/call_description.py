"""An OCI call as `gpulint explain` lists it: its options, and what is known of its ids and sizes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gpulint.base.values import Maybe, Unknown, known
from gpulint.report.job_description import Entry
from gpulint.script import Script
from gpulint.text.assumptions import assumptions_of
from gpulint.text.source import Place, Span
from gpulint.text.symbolic import show

if TYPE_CHECKING:  # most scripts have no OCI call, and need not load its readers
    from gpulint.oci.amounts import Amount
    from gpulint.oci.calls import Call


def describe_calls(script: Script) -> list[Entry]:
    return [_describe(call, script) for call in script.calls if not call.request.order.is_speculative]


def _describe(call: Call, script: Script) -> Entry:
    options: dict[str, str | None] = {}
    for name, text in call.request.options.items():
        is_flag = text.text == name
        options[call.dialect.spell(name)] = None if is_flag else show(text.text)
    place = _own_place(call.place(), script)
    return {
        "path": place.source.path,
        "line": place.line,
        "language": call.dialect.name,
        "command": call.name,
        "name": call.request.label or None,
        "options": options,
        "facts": _facts_of_ids(call, script) + _facts_of_sizes(call, script),
        "cluster": _cluster(call),
    }


def _cluster(call: Call) -> Entry | None:
    if call.group != "compute-gpu-memory-cluster" or call.verb not in ("create", "update", "existing"):
        return None
    fabric = call.request.options.get("--gpu-memory-fabric-id")
    if fabric is None and call.creation:
        fabric = call.creation.request.options.get("--gpu-memory-fabric-id")
    cluster = {"size": _hosts(call.amount), "ceiling": _hosts(call.ceiling), "fabric": fabric and show(fabric.text)}
    if call.verb == "update":  # it keeps what the cluster was created with
        cluster |= {name: "unknown" for name, value in cluster.items() if value is None}
    return cluster


def _hosts(amount: Maybe[Amount]) -> int | str | None:
    if amount is None:
        return None
    if isinstance(amount, Unknown):
        return "unknown"
    if amount.is_constant:
        return amount.constant
    if amount.default is None:
        return "unknown"
    return amount.default


def _facts_of_ids(call: Call, script: Script) -> list[str]:
    facts = []
    for identifier in call.identifiers:
        if identifier.origin_place and not script.source.is_secret:
            facts.append(f"{identifier.name} comes from {_where(identifier.origin_place, call, script)}")
        elif isinstance(identifier.type, str):
            facts.append(f"{identifier.name} is a {identifier.type} OCID")
    return facts


def _facts_of_sizes(call: Call, script: Script) -> list[str]:
    if call.verb == "absent":
        return [f"it has no instances{_with(call.assumptions)}"]
    facts = []
    for name, amount in ((call.dialect.size, known(call.amount)), (call.dialect.target_size, known(call.target))):
        if amount:
            facts.append(f"{name} is {_as_formula(amount, call)}{_with(assumptions_of(amount.span))}")
    if call.creation and call.creation.verb == "existing":
        facts.append(f"its size is now {call.creation.amount}")
    elif call.creation:
        where = _where(call.creation.place(), call, script)
        facts.append(f"the cluster is created on {where}, sized for {known(call.ceiling) or 'an unknown number'}")
    return facts


def _with(assumptions: list[str]) -> str:
    if assumptions:
        return f", with {' and '.join(assumptions)}"
    return ""


def _own_place(span: Span, script: Script) -> Place:
    for place in span.places():
        if script.owns(place.source):
            return place
    return Place(script.source, 0, 0)


def _where(span: Span, call: Call, script: Script) -> str:
    """As seen from the call."""
    place = _own_place(span, script)
    if place.source is _own_place(call.place(), script).source:
        return f"line {place.line}"
    return f"line {place.line} of {place.source.path}"


def _as_formula(amount: Amount, call: Call) -> str:
    weights = {
        "the current size": amount.current,
        call.dialect.available_count: amount.available,
        "the fabric's host count": amount.total,
        "an unknown": amount.other,
    }
    terms = []
    for name, weight in weights.items():
        if weight == 1:
            terms.append(name)
        elif weight:
            terms.append(f"{weight:g} x {name}")
    if amount.constant or not terms:
        terms.append(str(amount.constant))
    return " + ".join(terms).replace("+ -", "- ")
