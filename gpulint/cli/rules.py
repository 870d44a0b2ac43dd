"""`gpulint rules` and `gpulint test`."""

from __future__ import annotations

import os.path
import textwrap
from argparse import Namespace

from gpulint.base.spelling import did_you_mean
from gpulint.checking.config import Configs
from gpulint.checking.rule_examples import failure_of
from gpulint.checking.site_choice import chosen_for_run
from gpulint.cli.terminal import complain
from gpulint.engine.loading import load_rules, rule_files
from gpulint.engine.rule import Rule
from gpulint.errors import GpulintError
from gpulint.report import visible
from gpulint.workspace.workspace import Workspace


def rules(arguments: Namespace) -> int:
    loaded = _rules_in_use(arguments)
    if arguments.id is None:
        width = max(map(len, loaded))
        lines = [_list_entry(rule, width) for rule in loaded.values()]
    elif arguments.id in loaded:
        lines = _description(loaded[arguments.id])
    else:
        raise GpulintError(f"unknown rule `{arguments.id}`{did_you_mean(arguments.id, loaded)}")
    print(*map(visible, lines), sep="\n")
    return 0


def test(arguments: Namespace) -> int:
    workspace = Workspace()
    config = Configs(arguments.config, workspace).of_folder(".")
    folders = (*config.rule_folders, *arguments.rules, *arguments.paths)
    wanted = _real_rule_files(arguments.paths, workspace)
    passed = failed = 0
    for rule in load_rules(folders, workspace).values():
        if wanted and os.path.realpath(rule.path) not in wanted:
            continue
        for warning in rule.warnings:
            complain(f"warning: {warning}")
        if not rule.examples:
            print(visible(f"{rule.path}: {rule.id} has no examples"))
        for example in rule.examples:
            failure = failure_of(rule, example, folders, config.paths("tables"))
            if failure is None:
                passed += 1
            else:
                failed += 1
                print(visible(f"{rule.path}:{example['line']}: {rule.id}: {failure}"))
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)


def _rules_in_use(arguments: Namespace) -> dict[str, Rule]:
    """With those of the site that a config or GPULINT_SITE names."""
    workspace = Workspace()
    config = Configs(arguments.config, workspace).of_folder(".")
    choice = chosen_for_run(None, config, workspace)
    site_folders = []
    if choice and choice.site:
        site_folders = choice.site.data.get("rules", [])
    return load_rules([*config.rule_folders, *arguments.rules], workspace, site_folders)


def _real_rule_files(paths: list[str], workspace: Workspace) -> set[str]:
    files: set[str] = set()
    for path in paths:
        files.update(map(os.path.realpath, rule_files(path, workspace)))
    if paths and not files:
        raise GpulintError(f"{paths[0]}: no rule files here")
    return files


def _list_entry(rule: Rule, width: int) -> str:
    summary = rule.summary
    if not rule.is_enabled:
        summary = f"(off) {summary}"
    return f"{rule.id:{width}}  {rule.severity:7}  {summary}"


def _description(rule: Rule) -> list[str]:
    lines = [f"{rule.id} ({', '.join(rule.traits)})", "", rule.summary]
    if "details" in rule.data:
        lines += ["", *textwrap.wrap(rule.data["details"], 100)]
    return lines + _first_example(rule, "bad", "Reported") + _first_example(rule, "good", "Not reported")


def _first_example(rule: Rule, kind: str, title: str) -> list[str]:
    example = next((example for example in rule.examples if kind in example), None)
    if example is None:
        return []
    if "site" in example:
        title += f" on {example['site']}"
    lines = ["", f"{title}:"]
    lines += [f"    {line}" for line in example[kind].rstrip("\n").split("\n")]
    for name, text in example.get("files", {}).items():
        lines.append(f"  with {name}:")
        lines += [f"    {line}" for line in text.splitlines()]
    return lines
