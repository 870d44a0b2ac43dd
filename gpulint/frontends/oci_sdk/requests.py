"""Turns a call of one of the SDK's methods into a request."""

from __future__ import annotations

from gpulint.base.spelling import nearest
from gpulint.base.values import Maybe, Unknown
from gpulint.facts.problems import Problem
from gpulint.frontends.oci_sdk.details import Details
from gpulint.frontends.oci_sdk.table import Method, problem
from gpulint.oci.dialect import dialect
from gpulint.oci.order import Order
from gpulint.oci.request import SCALE_FIELD, Request, ScaleConfig, option_for
from gpulint.python.values.machine import Machine
from gpulint.python.values.model import Dotted, Entry, Invocation, as_text, is_constant, is_scalar
from gpulint.text.placed import Value
from gpulint.text.symbolic import Text


def bind(method: Method, call: Invocation) -> dict[str, Value]:
    """The arguments that it takes, by name."""
    arguments = dict(zip(method.parameters, call.arguments, strict=False))
    for name, entry in call.keywords.items():
        if name in method.parameters or name in method.keywords:
            arguments[name] = entry.value
    return arguments


def check_arguments(method: Method, call: Invocation, arguments: dict[str, Value]) -> list[Problem]:
    missing = [name for name in method.required if name not in arguments]
    strays = [name for name in call.keywords if name not in arguments]
    problems = [_unknown_keyword(method, name, call.keywords[name], missing) for name in strays]
    if missing and not (strays or call.has_more_arguments or call.has_more_keywords):
        problems.append(problem("sdk-missing-argument", call.name_span, option=", ".join(missing)))
    for name, choices in method.choices.items():
        given = arguments.get(name)
        if given and is_constant(given) and given.data not in choices:
            problems.append(_wrong_choice(name, given, choices))
    return problems


def _unknown_keyword(method: Method, name: str, entry: Entry, missing: list[str]) -> Problem:
    names = method.parameters + method.keywords
    longer = [other for other in names if other.endswith(f"_{name}")]
    advice = ""
    if name == "wait_for_states" and not method.is_composite:
        advice = f"call {method.name}_and_wait_for_state on a ComputeClientCompositeOperations"
    return problem(
        "sdk-unknown-keyword",
        entry.key,
        value=method.name,
        option=name,
        detail="TypeError" if method.is_composite or missing else "ValueError",
        suggestion=next(iter(longer), None) or nearest(name, names, 0.7),
        advice=advice,
    )


def _wrong_choice(name: str, value: Value, choices: list[str]) -> Problem:
    advice = f"{name} takes one of {', '.join(choices)}"
    return problem(
        "sdk-invalid-value", value.span, option=name, value=f"`{value.data}`", detail="ValueError", advice=advice
    )


def build_request(method: Method, call: Invocation, arguments: dict[str, Value], machine: Machine) -> Request:
    request = Request(
        operation=method.operation,
        options={},
        span=call.span,
        name_span=call.name_span,
        order=Order((machine.moment(call),)),
        dialect=dialect("sdk"),
        problems=[],
        label=method.name,
    )
    fields = dict(arguments)
    if method.details:
        given = fields.pop(method.details["parameter"], Value(None, call.span))
        details = Details(given, method.details["model"], machine, request.problems)
        fields |= details.fields | _shape_in(details)
        request.is_open = details.is_open
        request.scale_config = _scale_config(details.nested(SCALE_FIELD))
    request.options = {option_for(name): _as_option(value) for name, value in fields.items() if _is_given(value)}
    shape = request.options.get("--shape")
    if shape and shape.text in machine.tested:  # a test that gpulint cannot decide may keep it from here
        del request.options["--shape"]
    return request


def _is_given(value: Value) -> bool:
    return value.data is not None and (is_scalar(value) or isinstance(value.data, Dotted))


def _as_option(value: Value) -> Text:
    if isinstance(value.data, float) and value.data.is_integer():
        value = value._replace(data=int(value.data))
    return as_text(value)


def _shape_in(details: Details) -> dict[str, Value]:
    """An instance configuration has it further in."""
    inner = details.nested("instance_details") or details.nested("launch_details")
    if inner:
        return _shape_in(inner)
    return {name: value for name, value in details.fields.items() if name == "shape"}


def _scale_config(details: Details | None) -> Maybe[ScaleConfig]:
    if details is None:
        return None
    unseen = None
    if details.is_open:
        unseen = Unknown("the scale config cannot be read in full")
    config = ScaleConfig(unseen, unseen)
    target, may_downsize = details.fields.get("target_size"), details.fields.get("is_downsize_enabled")
    if target:
        config = config._replace(target=_as_option(target))
    if may_downsize and is_constant(may_downsize):
        return config._replace(may_downsize=bool(may_downsize.data))
    if may_downsize:
        return config._replace(may_downsize=Unknown("is_downsize_enabled is not known"))
    return config
