"""The options of the commands that read jobs and rules, and the quick reading of a plain command line."""

from __future__ import annotations

import os
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, cast

from gpulint.checking.options import FAIL_LEVELS, FORMATS

if TYPE_CHECKING:
    from argparse import Namespace

OptionTable = dict[str, dict[str, Any]]  # each option's names, with what argparse takes for it

COMMANDS = ("check", "explain", "server", "rules", "sites", "test", "schema", "completion")


def _switch(text: str) -> dict[str, Any]:
    return {"action": "store_true", "default": False, "help": text}


def _value(metavar: str, text: str) -> dict[str, Any]:
    return {"metavar": metavar, "help": text}


def _repeated(metavar: str, text: str) -> dict[str, Any]:
    return {"action": "append", "default": [], "metavar": metavar, "help": text}


RULE_OPTIONS: OptionTable = {
    "--rules": _repeated("DIR", "a folder of your own rules; may be repeated"),
    "--config": _value("FILE", "use this config for every file"),
    "--no-cache": _switch("neither read nor write the cache"),
}


def job_options(formats: tuple[str, ...]) -> OptionTable:
    return {
        "paths": {"nargs": "*", "metavar": "PATH", "help": "files, folders, or - for standard input (default: .)"},
        "--stdin-filename": _value("FILE", "check standard input as if it were this file"),
        "--site": _value("NAME|FILE|none", "the cluster whose policy applies"),
        "--slurm-version": _value("YY.MM", "the Slurm release that reads the scripts"),
        "--sbatch-args": _value("ARGS", "options that job scripts get when they are submitted"),
        "--format": {"choices": formats, "help": "the output format (default: text)"},
        **RULE_OPTIONS,
    }


CHECK_OPTIONS: OptionTable = {
    **job_options(FORMATS),
    "--select": _repeated("IDS", "turn on rules that are off by default: ID,ID,..."),
    "--ignore": _repeated("IDS", "turn off rules: ID,ID,..."),
    "--no-ignores": _switch("pay no heed to ignore comments"),
    "--fail-on": {"choices": FAIL_LEVELS, "help": "the lowest severity that fails (default: warning)"},
    "--fix": _switch("apply the fixes that cannot change cost or placement"),
    "--unsafe-fixes": _switch("apply the other fixes too"),
    "--diff": _switch("show the fixes rather than apply them"),
    "--baseline": _value("FILE", "do not report the findings in this file"),
    "--write-baseline": {
        "nargs": "?",
        "const": "",
        "metavar": "FILE",
        "help": "record today's findings (default: .gpulint-baseline.json)",
    },
    "-v --verbose": _switch("say why each check is undecided, and list every skipped file"),
}


def is_run_by_pre_commit() -> bool:
    return os.environ.get("PRE_COMMIT") == "1"


def with_command(words: list[str]) -> list[str]:
    if words and words[0] in (*COMMANDS, "-h", "--help", "--version"):
        return words
    return ["check", *words]


def read_plain_check(words: list[str]) -> Namespace | None:
    """`check` with nothing but paths and switches, which spares the usual run argparse. None for any other line."""
    command, *rest = words
    given = {word for word in rest if word.startswith("-")}
    switches = _switches()
    if command != "check" or not given <= switches.keys():
        return None
    if is_run_by_pre_commit() and any(map(os.path.isfile, given)):  # it passes the names of files as they are
        return None
    values = {_destination(names): settings.get("default") for names, settings in CHECK_OPTIONS.items()}
    values |= {switches[word]: True for word in given}
    values |= {"command": command, "paths": [word for word in rest if word not in given]}
    return cast("Namespace", SimpleNamespace(**values))


def _switches() -> dict[str, str]:
    """Each name of a switch, with the attribute that it sets."""
    switches = [names for names, settings in CHECK_OPTIONS.items() if settings.get("action") == "store_true"]
    return {name: _destination(names) for names in switches for name in names.split()}


def _destination(names: str) -> str:
    return names.split()[-1].lstrip("-").replace("-", "_")
