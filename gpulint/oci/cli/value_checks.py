"""What the CLI refuses in the value of an option, and the keys of a JSON value that OCI does not know."""

from __future__ import annotations

import re
from typing import Any

from gpulint.base.lazy_regex import regex
from gpulint.base.spelling import nearest
from gpulint.oci.cli import json_options
from gpulint.oci.cli.table import Option, spellings_of
from gpulint.oci.cli.usage import Usage
from gpulint.text.placeholders import PLACEHOLDER
from gpulint.text.symbolic import Text, is_known, show

_NAME_FOR_NUMBER = regex(r"[A-Z_][A-Z0-9_]*|\[.*\]|%\w+%")
_NAME_IN_JSON = regex(r"(?<=[:\s])[A-Z_][A-Z0-9_]*(?=\s*[,}])")
_WHOLE_NUMBER = regex(r"\s*[+-]?\d+(_\d+)*\s*")


def check_values(usage: Usage) -> None:
    for name, text in usage.options.items():
        option = spellings_of(usage.path).get(name) or Option(name, "text")
        _check_value(option, text, usage)
    if "--all" in usage.options and "--limit" in usage.options:
        usage.note("oci-exclusive-options", usage.options["--limit"], option="--limit", detail="--all")


def _check_value(option: Option, text: Text, usage: Usage) -> None:
    value = text.text
    placeholder = _placeholder_in(value, option)
    if placeholder:
        usage.note("placeholder", text.slice(*placeholder.span()), value=show(placeholder[0]))
        return
    given = None
    if option.keys:
        given = usage.document(option.name)
    if given is not None:
        _check_keys(option, given, usage)
        return
    if not value or not is_known(value) or value.startswith("--") or PLACEHOLDER.search(value.replace("{}", "")):
        return
    expected = _what_is_expected(option, value)
    if expected:
        shown = value[:60] if _takes_json(option) else value
        usage.note("oci-invalid-value", text, option=option.name, value=shown, detail=expected)


def _takes_json(option: Option) -> bool:
    return option.type == "json" or option.name == "--from-json"


def _placeholder_in(value: str, option: Option) -> re.Match[str] | None:
    if option.type == "int":
        return PLACEHOLDER.search(value) or _NAME_FOR_NUMBER.fullmatch(value)
    if not _takes_json(option) and option.name != "--query":
        return PLACEHOLDER.search(value)
    if value == "{}":
        return None
    whole = PLACEHOLDER.match(value)  # further in, braces and angle brackets are the document's own
    if whole or option.name == "--query" or json_options.parse(value) is not None:
        return whole
    return _NAME_IN_JSON.search(json_options.with_strings_blanked(value))


def _what_is_expected(option: Option, value: str) -> str | None:
    """None if the CLI takes the value."""
    if option.type == "int" and not _WHOLE_NUMBER.fullmatch(value):
        return "a whole number"
    if option.choices and not _is_a_choice(value, option):
        return "one of " + ", ".join(option.choices)
    if _takes_json(option) and not value.lower().startswith("file://") and json_options.parse(value) is None:
        return "JSON, or file://PATH"
    return None


def _is_a_choice(value: str, option: Option) -> bool:
    if option.is_case_sensitive:
        return value in option.choices
    return value.lower() in [choice.lower() for choice in option.choices]


def _check_keys(option: Option, given: dict[str, Any], usage: Usage) -> None:
    known_keys = [json_options.kebab(key) for key in option.keys]
    for key in given:
        if key in known_keys or not json_options.is_meant_as_key(key):
            continue
        spelling = usage.member(option.name, key).key
        usage.note(
            "oci-forwarded-key",
            spelling,
            option=option.name,
            value=spelling.text,
            suggestion=nearest(json_options.camel(key), option.keys),
            detail=", ".join(option.keys),
        )
