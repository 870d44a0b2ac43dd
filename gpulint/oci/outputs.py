"""Traces an unknown shell value back to the OCI call that printed it, through `--query`, jq and other filters."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from gpulint.oci import paths
from gpulint.oci.usage import Usage, cli_table
from gpulint.problems import Problem
from gpulint.shell.commands import Command
from gpulint.shell.files import resolve
from gpulint.shell.text import Text, as_symbol, show
from gpulint.tables import table

_ENVELOPE = ("etag", "opc-next-page", "opc-work-request-id", "opc-request-id", "opc-total-items")
_JQ_OPERANDS = {"--arg": 2, "--argjson": 2, "--slurpfile": 2, "--rawfile": 2, "--indent": 1}


class Output(NamedTuple):
    command: Command  # the oci call
    value: paths.Value
    is_quoted: bool  # a string that still has its JSON quotes


class Outputs:
    """Give it a script's commands in order, then ask where a value came from."""

    def __init__(self) -> None:
        self.printed: dict[Command, Output] = {}
        self.problems: list[Problem] = []

    def add_call(self, command: Command, usage: Usage) -> None:
        model = usage.spec.get("prints") if usage.spec and usage.runs else None
        waits = usage.options.get("--wait-for-state")
        if model is None or (
            waits and waits.text.upper() in ("SUCCEEDED", "FAILED")
        ):  # then it prints the work request
            return
        value = paths.Value({"data": cli_table()["shapes"][model], **dict.fromkeys(_ENVELOPE, "string")})
        if query := usage.options.get("--query"):
            value = self._follow(query, "--query", lambda: paths.follow_query(value, query.text))
        output = usage.options.get("--output")
        if output is None or output.text == "json":
            is_raw = "--raw-output" in usage.options or usage.is_open
            self.printed[command] = Output(command, value, value.shape == "string" and not is_raw)

    def add_filter(self, command: Command) -> None:
        names = table("oci")
        flags, operands = _jq_arguments(command) if command.name == "jq" else ([], [])
        stdin = (
            command.variables.written_at(command.time, resolve(command.folder, operands[1].text))
            if operands[1:]
            else command.stdin
        )
        before = self.trace(stdin.text) if stdin else None
        if before is None:
            return
        if operands and not any(
            re.fullmatch(r"-\w*[snRf]\w*|--(slurp|null-input|raw-input|from-file)", flag) for flag in flags
        ):
            value = self._follow(operands[0], "jq", lambda: paths.follow_jq(before.value, operands[0].text))
            is_raw = any(re.fullmatch(r"-[a-zA-Z]*[rj][a-zA-Z]*|--(raw|join)-output0?", flag) for flag in flags)
            self.printed[command] = Output(before.command, value, value.shape == "string" and not is_raw)
        elif command.name in names["keeping-filters"] + names["unquoting-filters"] and not isinstance(
            before.value.shape, dict
        ):
            self.printed[command] = before._replace(
                is_quoted=before.is_quoted and command.name in names["keeping-filters"]
            )

    def trace(self, text: str, depth: int = 0) -> Output | None:
        found = as_symbol(text.strip())
        if found is None or depth > 8:
            return None
        if found.command:
            return self.printed.get(found.command)
        if found.choices:  # known if every branch that sets it agrees
            outputs = [self.trace(choice, depth + 1) for choice in found.choices]
            first = outputs[0]
            agree = first and all(
                other and other.value == first.value and other.command.words[1:3] == first.command.words[1:3]
                for other in outputs
            )
            return first if agree else None
        source = found.item_of or (found.sources[0] if found.role == "unquoted" else None)
        output = self.trace(source, depth + 1) if source else None
        return output and output._replace(is_quoted=output.is_quoted and found.role != "unquoted")

    def _follow(self, text: Text, tool: str, follow: Callable[[], paths.Value]) -> paths.Value:
        try:
            return follow()
        except paths.NoMatchError as error:
            problem = Problem(
                kind="oci-no-match",
                span=text.place,
                option=tool,
                value=show(text.text),
                detail=error.detail,
                suggestion=error.suggestion,
            )
            self.problems.append(problem)
            return paths.UNKNOWN


def _jq_arguments(command: Command) -> tuple[list[str], list[Text]]:
    flags, operands, skipped = [], [], 0
    for word in command.words[1:]:
        if skipped:
            skipped -= 1
        elif word.text.startswith("-"):
            flags.append(word.text)
            skipped = _JQ_OPERANDS.get(word.text, 0)
        else:
            operands.append(word)
    return flags, operands
