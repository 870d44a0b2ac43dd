"""The CLI's commands and options, from the table that tools/generate_oci_table.py writes."""

from __future__ import annotations

import functools
from typing import Any

from gpulint.base.tuples import NamedTuple
from gpulint.oci.generated import generated_table


class Option(NamedTuple):
    name: str  # the main one of its spellings
    type: str  # `flag`, `int`, `float`, `json` or `text`
    is_required: bool = False
    choices: tuple[str, ...] = ()
    is_case_sensitive: bool = False  # of the choices
    keys: tuple[str, ...] = ()  # of a JSON object, if they are known


def cli_table() -> dict[str, Any]:
    return generated_table("oci-cli")


def is_covered(path: str) -> bool:
    """Whether the table has this command's options."""
    return path in cli_table()["commands"]


def own_options(path: str) -> dict[str, Any]:
    """A command's entries by main name, without the global ones."""
    entries: dict[str, Any] = cli_table()["commands"].get(path, {}).get("options", {})
    return entries


@functools.cache
def spellings_of(path: str) -> dict[str, Option]:
    """The global options and the command's own, under every spelling."""
    spellings = {}
    for name, entry in (cli_table()["global"] | own_options(path)).items():
        option = Option(
            name,
            entry["type"],
            is_required="required" in entry,
            choices=tuple(entry.get("choices", ())),
            is_case_sensitive="case-sensitive" in entry,
            keys=tuple(entry.get("keys", ())),
        )
        spellings.update(dict.fromkeys(entry["names"], option))
    return spellings


def names_under(path: list[str]) -> list[str]:
    """The services, groups or verbs that may come next, as far as the table has them."""
    level = cli_table()["groups"]
    for name in path:
        level = level.get(name, {}) if isinstance(level, dict) else {}
    return list(level)


def printed_by(path: str) -> object:
    """The shape of the `data` that a command prints, if the table has it."""
    return cli_table()["shapes"].get(cli_table()["commands"].get(path, {}).get("prints"))
