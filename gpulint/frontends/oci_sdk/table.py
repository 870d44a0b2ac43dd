"""The SDK's methods and models, from the table that tools/generate_oci_sdk_table.py writes."""

from __future__ import annotations

from typing import Any

from gpulint.base.tuples import NamedTuple
from gpulint.facts.problems import Problem
from gpulint.oci.generated import generated_table
from gpulint.text.source import Span


class Model(NamedTuple):
    name: str
    types: dict[str, str]  # by field
    keys: dict[str, str]  # each field's name in the API
    required: list[str]


class Method(NamedTuple):
    name: str
    operation: str
    parameters: list[str]
    required: list[str]
    keywords: list[str]  # further ones that it takes
    choices: dict[str, list[str]]
    details: dict[str, str] | None  # the `parameter` that takes a `model`
    returns: str | None  # the model of its response's data

    @property
    def is_composite(self) -> bool:
        return "_and_wait_for_" in self.name

    @property
    def is_of_gpu_memory(self) -> bool:
        """The other methods only give these their history, and are not checked for how they are called."""
        return "gpu_memory" in self.name


def sdk_table() -> dict[str, Any]:
    return generated_table("oci-sdk")


def model_named(name: str) -> Model | None:
    entry = sdk_table()["models"].get(name)
    return Model(name, **entry) if entry else None


def method_named(name: str) -> Method | None:
    methods = sdk_table()["methods"]
    if name in methods:
        return Method(name, **methods[name])
    composite = sdk_table()["composites"].get(name)
    if composite is None:
        return None
    method = Method(name, **methods[composite["method"]])
    method = method._replace(parameters=composite["parameters"], required=composite["required"], keywords=[])
    if name.endswith("_work_request"):  # then it may give back the work request
        return method._replace(returns=None)
    return method


def problem(kind: str, span: Span, **details: Any) -> Problem:
    return Problem(kind=kind, span=span, version=sdk_table()["version"], **details)
