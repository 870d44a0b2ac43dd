"""Runs the examples that a rule file carries."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from typing import Any

from gpulint.checking.config import Config, ConfigFile
from gpulint.checking.discovery import claim
from gpulint.checking.fixes import fix_source
from gpulint.checking.one_file import Linter
from gpulint.checking.options import Options
from gpulint.engine.rule import Rule
from gpulint.errors import GpulintError
from gpulint.findings import FileResult
from gpulint.text.source import Source
from gpulint.workspace.workspace import Workspace


def failure_of(
    rule: Rule, example: dict[str, Any], rule_paths: tuple[str, ...] = (), tables: Sequence[str] = ()
) -> str | None:
    """Why an example does not do what it says, or None if it does. `tables` are folders of the project's."""
    kind = next(kind for kind in ("bad", "good", "undecided") if kind in example)
    config = Config(files=(ConfigFile(path="", content=b"", data={"tables": list(tables)}),))
    linter = Linter(_options(rule, example, rule_paths), config, Workspace())

    def check(source: Source) -> FileResult:
        result = linter.check(claim(source))
        return result._replace(
            findings=tuple(finding for finding in result.findings if finding.rule == rule.id),
            doubts=tuple(doubt for doubt in result.doubts if doubt.rule == rule.id),
        )

    with tempfile.TemporaryDirectory() as folder:
        _write_files(folder, example.get("files", {}), rule)
        path = os.path.join(folder, example.get("path", "example.sh"))
        source = Source.decode(path, example[kind].encode(errors="replace"))
        failure = _wrong_verdict(kind, check(source))
        if failure or "fixed" not in example:
            return failure
        fixed, _ = fix_source(source, check, unsafe=True)
    if fixed.raw != example["fixed"] or fixed.mark:
        return f"its fix gives {fixed.raw!r}"
    return None


def _options(rule: Rule, example: dict[str, Any], rule_paths: tuple[str, ...]) -> Options:
    site = example.get("site", "none")
    site_file = os.path.join(os.path.dirname(rule.path), site)
    if os.path.isfile(site_file):
        site = site_file
    return Options(site=site, slurm_version=example.get("slurm-version"), select=(rule.id,), rules=rule_paths)


def _wrong_verdict(kind: str, result: FileResult) -> str | None:
    if result.errors:
        return result.errors[0]
    if result.findings:
        if kind == "bad":
            return None
        return f"it fires on the {kind} example: {result.findings[0].message}"
    if kind == "bad" and result.doubts:
        return f"it does not fire on the bad example; undecided because {result.doubts[0].reason}"
    if kind == "bad":
        return "it does not fire on the bad example"
    if kind == "undecided" and not result.doubts:
        return "it is decided on the undecided example"
    return None


def _write_files(folder: str, files: dict[str, str], rule: Rule) -> None:
    os.mkdir(os.path.join(folder, ".git"))  # keeps the search for files inside the folder
    for name, text in files.items():
        path = os.path.normpath(os.path.join(folder, name))
        if not path.startswith(folder + os.sep):
            raise GpulintError(f"{rule.path}: the example's file `{name}` must be a relative path")
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "w", encoding="utf-8") as file:
            file.write(text)
