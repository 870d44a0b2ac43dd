"""Traces an unknown shell value back to the OCI call that printed it, through `--query`, jq and other filters."""

from __future__ import annotations

from collections.abc import Callable

from gpulint.base.tuples import NamedTuple
from gpulint.data.tables import table
from gpulint.facts.problems import Problem
from gpulint.oci.cli import jq, jq_command, query_paths
from gpulint.oci.cli.shapes import OTHER_KEYS, UNKNOWN, NoMatchError, Value
from gpulint.oci.cli.table import printed_by
from gpulint.oci.cli.usage import Usage
from gpulint.oci.request import Answer, Request
from gpulint.shell.commands import Command, printer_of
from gpulint.text.symbolic import Text, as_symbol, show

_ENVELOPE = ("etag", "opc-next-page", "opc-work-request-id", "opc-request-id", "opc-total-items")
_DEEPEST_TRACE = 8


class Output(NamedTuple):
    request: Request
    value: Value
    is_quoted: bool  # a string that still has its JSON quotes

    def as_answer(self) -> Answer:
        value = self.value
        return Answer(
            self.request,
            value.field,
            is_number=value.shape == "number",
            is_own_field=value.depth == 1,
            factor=value.factor,
            offset=value.offset,
            is_quoted=self.is_quoted,
        )

    def is_like(self, other: Output | None) -> bool:
        if other is None:
            return False
        return (self.value, self.request.group, self.is_quoted) == (other.value, other.request.group, other.is_quoted)


class Outputs:
    """Give it a script's commands in order, then ask where a value came from."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.has_read_target = False  # the script has looked at a cluster's targetSize
        self._printed: dict[Command, Output] = {}

    def add_call(self, request: Request, usage: Usage) -> None:
        shape = _printed_shape(usage)
        if shape is None:
            return
        self.has_read_target |= "target-size" in usage.command.text
        value = Value({"data": shape, **dict.fromkeys(_ENVELOPE, "string")})
        if "--query" in usage.options:
            value = self._follow(value, usage.options["--query"], "--query", query_paths.follow_query)
        output_format = usage.options.get("--output")
        if output_format and output_format.text != "json":
            return
        may_be_raw = "--raw-output" in usage.options or usage.is_open or usage.has_unseen_globals
        self._printed[usage.command] = Output(request, value, is_quoted=value.shape == "string" and not may_be_raw)

    def add_filter(self, command: Command) -> None:
        if command.name == "jq":
            self._add_jq(command)
            return
        given = self._input_of(command, command.stdin)
        if given is None or isinstance(given.value.shape, dict):
            return
        if command.name in table("oci")["keeping-filters"]:
            self._printed[command] = given
        elif command.name in table("oci")["unquoting-filters"]:
            self._printed[command] = given._replace(is_quoted=False)

    def trace(self, text: str, depth: int = 0) -> Output | None:
        unknown = as_symbol(text.strip())
        if unknown is None or depth > _DEEPEST_TRACE:
            return None
        printer = printer_of(unknown)
        if printer:
            return self._printed.get(printer)
        if unknown.choices:
            return _agreed([self.trace(choice, depth + 1) for choice in unknown.choices])
        if unknown.column:
            lines, number, count = unknown.column
            return _cell(self.trace(lines, depth + 1), number, count)
        if unknown.role == "unquoted":
            quoted = self.trace(unknown.item_of or unknown.sources[0], depth + 1)
            return quoted and quoted._replace(is_quoted=False)
        if unknown.item_of:
            return self.trace(unknown.item_of, depth + 1)
        return None

    def _add_jq(self, command: Command) -> None:
        flags, operands, _ = jq_command.read_invocation(command)
        content = command.stdin
        if len(operands) > 1:
            content = command.written_to(operands[1])
        given = self._input_of(command, content)
        reads_otherwise = any(flag in flags for flag in "snRf")
        if given is None or not operands or reads_otherwise:
            return
        value = self._follow(given.value, operands[0], "jq", jq.follow)
        if "r" in flags:
            self._printed[command] = Output(given.request, value, is_quoted=False)
        else:
            self._printed[command] = Output(given.request, value._replace(columns=()), value.shape == "string")

    def _input_of(self, command: Command, content: Text | None) -> Output | None:
        if content is None:
            return None
        given = self.trace(content.text)
        if given:
            self.has_read_target |= "target-size" in command.text
        return given

    def _follow(self, value: Value, path: Text, tool: str, follow: Callable[[Value, str], Value]) -> Value:
        try:
            return follow(value, path.text)
        except NoMatchError as error:
            problem = Problem(
                kind="oci-no-match",
                span=path.place,
                option=tool,
                value=show(path.text),
                detail=error.detail,
                suggestion=error.suggestion,
            )
            self.problems.append(problem)
            return UNKNOWN


def _agreed(outputs: list[Output | None]) -> Output | None:
    """A value is known if every branch that sets it agrees."""
    first = outputs[0]
    if first and all(first.is_like(other) for other in outputs):
        return first
    return None


def _cell(row: Output | None, number: int, count: int) -> Output | None:
    """One column of a row, unless free text before it may have shifted the columns."""
    if row is None or row.value.shape != "any" or len(row.value.columns) != count:
        return None
    *before, value = row.value.columns[: number + 1]
    if all(_is_one_word(column) for column in before):
        return row._replace(value=value)
    return None


def _is_one_word(value: Value) -> bool:
    return value.shape == "number" or value.field == "id" or value.field.endswith("-id")


def _printed_shape(usage: Usage) -> object:
    awaited = usage.options.get("--wait-for-state")
    if awaited and awaited.text.upper() in ("SUCCEEDED", "FAILED"):  # then it prints the work request
        return None
    if usage.is_covered:
        return printed_by(usage.path)
    # Of other services only the id is known, so no path into their output is ever called wrong.
    resource = {"id": "string", OTHER_KEYS: "any"}
    if usage.path == "iam compartment create":
        return resource
    if usage.path == "iam compartment list" and "--include-root" not in usage.command.text:
        return [resource]
    return None
