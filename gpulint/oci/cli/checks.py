"""Reads one `oci` command line as the CLI does, and notes what it would refuse or drop."""

from __future__ import annotations

import json
from typing import Any

from gpulint.base.spelling import nearest
from gpulint.oci.cli import json_options
from gpulint.oci.cli.documents import Documents
from gpulint.oci.cli.rc_file import read_rc_file
from gpulint.oci.cli.table import Option, cli_table, own_options, spellings_of
from gpulint.oci.cli.usage import Usage
from gpulint.oci.cli.value_checks import check_values
from gpulint.oci.cli.words import Aliases, read_words
from gpulint.shell.commands import Command
from gpulint.text.placeholders import PLACEHOLDER
from gpulint.text.symbolic import Text, is_known


def read_usage(command: Command, documents: Documents) -> Usage | None:
    """None if the command sends nothing."""
    usage = Usage(command, documents)
    read_words(usage, Aliases({}, {}))
    rc_file = read_rc_file(usage)
    if rc_file.aliases.commands or rc_file.aliases.options:  # only the first reading could tell which file has them
        usage = Usage(command, documents)
        read_words(usage, rc_file.aliases)
    if usage.only_describes:
        return None
    usage.is_open |= rc_file.is_open
    _check_names(usage)
    if usage.is_covered:
        _read_json_input(usage)
        usage.options = rc_file.defaults_for(usage) | usage.options
        check_values(usage)
        _check_required(usage)
    if rc_file.may_hide_aliases:
        usage.problems = [problem for problem in usage.problems if problem.kind == "placeholder"]
    return usage


def _check_names(usage: Usage) -> None:
    if len(usage.names) < 2 or not is_known(usage.path) or PLACEHOLDER.search(usage.path):
        return
    service, group = usage.names[0].text, usage.names[1].text
    groups = cli_table()["groups"].get(service)
    if groups is None:
        return
    if group not in groups:
        homes = [f"oci {other} {group}" for other, names in cli_table()["groups"].items() if group in names]
        meant = homes[0] if homes else nearest(group, groups)
        usage.note("oci-unknown-command", usage.names[1], value=group, detail=service, suggestion=meant)
        return
    is_group_covered = any(path.startswith(f"{service} {group} ") for path in cli_table()["commands"])
    if len(usage.names) < 3 or not is_group_covered:
        return
    verb = usage.names[2]
    if verb.text not in groups[group]:
        meant = nearest(verb.text, groups[group])
        usage.note("oci-unknown-command", verb, value=verb.text, detail=f"{service} {group}", suggestion=meant)


def _read_json_input(usage: Usage) -> None:
    if "--from-json" not in usage.options:
        return
    given = usage.document("--from-json")
    if given is None:
        usage.is_open = True
        return
    for key, value in given.items():
        member = usage.member("--from-json", key)
        option = spellings_of(usage.path).get(f"--{key}")
        if option is None:
            _note_dropped_key(key, member.key, usage)
            continue
        argument = _as_argument(value, option)
        if argument is not None and option.name not in usage.options:
            usage.options[option.name] = Text(argument, member.value.place)
            usage.from_json.add(option.name)


def _as_argument(value: Any, option: Option) -> str | None:
    """A value from --from-json as it would stand on the command line."""
    if isinstance(value, list) and option.type != "json":  # an option that may be repeated
        value = next(iter(value), None)
    if value is None or (value is False and option.type == "flag"):
        return None
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False)


def _note_dropped_key(key: str, spelling: Text, usage: Usage) -> None:
    if not json_options.is_meant_as_key(key):
        return
    meant = nearest(f"--{key}", own_options(usage.path), 0.7)
    if meant:
        usage.is_open = True  # so that the option is not called missing as well
        meant = json_options.camel(meant[2:])
    usage.note("oci-dropped-key", spelling, option="--from-json", value=spelling.text, suggestion=meant)


def _check_required(usage: Usage) -> None:
    if usage.is_open or usage.has_unseen_globals:  # those may name an rc file
        return
    spellings = spellings_of(usage.path)
    missing = [name for name in own_options(usage.path) if spellings[name].is_required and name not in usage.options]
    if missing:
        usage.note("oci-missing-option", usage.names[2], option=", ".join(missing))
